"""Programs as Python states them: in texts, or as terms."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from logic.builtins.registry import new_program
from logic.limits import deadline
from logic.optimize.statement import ProgramError, Solution, Statement
from logic.syntax.errors import ReadError
from logic.syntax.operators import STANDARD, Operators
from logic.syntax.reader import read_term
from logic.syntax.terms import Term, Var

Part = str | Term
type Constraints = Part | Iterable[Constraints]

OPERATORS = Operators(STANDARD)
OPERATORS.define(700, "xfx", "<=")


class Texts:
    """Reads the texts of one program, in which a name stands for the same variable throughout."""

    def __init__(self) -> None:
        self.variables: dict[str, Var] = {}

    def read(self, part: Any) -> Any:
        if not isinstance(part, str):
            return part
        try:
            term, own = read_term(part, OPERATORS)
        except ReadError as fault:
            reason = f"syntax error at column {fault.column}: {fault.message}"
            raise ProgramError("term", part, reason) from None
        shared = {var: self.variables.setdefault(name, var) for name, var in own.items()}
        return _substituted(term, shared) if shared else term

    def statement(self, objective: Part, constraints: Constraints) -> Statement:
        listed, pending = [], [constraints]
        while pending:
            part = pending.pop()
            if isinstance(part, str | Term) or not isinstance(part, Iterable):
                listed.append(self.read(part))
            else:
                pending += list(part)[::-1]
        return Statement(self.read(objective), listed, cache(new_program))

    def named(self, solution: Solution) -> Solution:
        """The solution with the texts' variables under their names."""
        if solution.values is None:
            return solution
        names = {variable: name for name, variable in self.variables.items()}
        return solution._replace(values={names.get(k, k): v for k, v in solution.values.items()})


def _substituted(term: Any, variables: dict[Var, Var]) -> Any:
    built: list[Any] = []
    pending: list[tuple[Any, bool]] = [(term, False)]
    while pending:
        each, is_ready = pending.pop()
        parts = each.args if type(each) is Term else each if type(each) is list else None
        if parts is None:
            built.append(variables.get(each, each))
        elif is_ready:
            first = len(built) - len(parts)
            items = built[first:]
            built[first:] = [Term(each.name, *items) if type(each) is Term else items]
        else:
            pending += [(each, True), *((inner, False) for inner in reversed(parts))]
    return built[0]


def linear_program(
    objective: Part, constraints: Constraints = (), *, timeout: float | None = None
) -> Solution:
    """Solve `min(Term)` or `max(Term)` under constraints: `A =< B`, `A >= B`, `A = B`,
    `integer(X)` and `binary(X)`. A variable that no constraint bounds may be negative."""
    from logic.optimize.linear import solve_linear

    texts = Texts()
    return texts.named(solve_linear(texts.statement(objective, constraints), deadline(timeout)))


def smooth_program(
    objective: Part,
    constraints: Constraints = (),
    *,
    start: Mapping[Any, float] | None = None,
    seed: int | None = 0,
    timeout: float | None = None,
) -> Solution:
    """As `linear_program`, for smooth terms. The optimum is a local one: that reached from
    `start`, or else the best from several starts that `seed` draws."""
    from logic.optimize.smooth import solve_smooth

    texts = Texts()
    statement = texts.statement(objective, constraints)
    first = {texts.read(unknown): value for unknown, value in (start or {}).items()}
    return texts.named(solve_smooth(statement, first, seed, deadline(timeout)))
