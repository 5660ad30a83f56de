"""What all programs share: an objective and constraints taken apart, their faults, their result."""

from collections.abc import Callable
from math import inf, isnan
from typing import Any, Literal, NamedTuple

from logic.engine.arithmetic import FUNCTION_NUMBERS
from logic.engine.errors import PrologError
from logic.engine.program import Program
from logic.engine.query import solve_once
from logic.errors import InputError
from logic.syntax.terms import String, Term, Var, variable_counts
from logic.syntax.writer import write_term

SENSES = {"min": 1, "max": -1}
# What Left - Right is multiplied by to be at most 0; 0 stands for an equation.
RELATIONS = {"=<": 1, "<=": 1, ">=": -1, "=": 0, "=:=": 0, "==": 0}
CONSTANTS = ("pi", "inf")


class ProgramError(InputError):
    """`culprit` is a term that cannot stand where it does. `expected` names what can."""

    def __init__(self, expected: str, culprit: Any, reason: str) -> None:
        super().__init__(expected, culprit, reason)
        self.expected, self.culprit, self.reason = expected, culprit, reason

    def __str__(self) -> str:
        return f"{write_term(self.culprit, quoted=True, max_depth=12)}: {self.reason}"


class Solution(NamedTuple):
    """It is true if there is an optimum. Otherwise only `status` says anything.

    `duals` has, for each constraint, how fast `value` rises with its right side. `multipliers` has
    the same as Karush-Kuhn-Tucker multipliers, which are never negative for an inequality. Both
    are None for an integer program.
    """

    status: Literal["optimal", "infeasible", "unbounded"]
    value: Any = None
    values: dict[Any, Any] | None = None
    duals: list[float] | None = None
    multipliers: list[float] | None = None

    def __bool__(self) -> bool:
        return self.status == "optimal"


class Statement:
    """`sense` is 1 to minimise and -1 to maximise. `rows` has each relation as a term, and
    `sides` its entry in RELATIONS. `unknowns` numbers the variables as they are met."""

    def __init__(self, objective: Any, constraints: Any, program: Callable[[], Program]) -> None:
        if type(objective) is not Term or objective.name not in SENSES or len(objective.args) != 1:
            raise ProgramError("objective", objective, "an objective is min(Term) or max(Term)")
        self.sense, self.objective = SENSES[objective.name], objective.args[0]
        self._program = program
        self.unknowns: dict[Any, int] = {}
        self.rows: list[Term] = []
        self.sides: list[int] = []
        self.integers: list[Any] = []
        self.binaries: list[Any] = []
        pending = [constraints]
        while pending:
            part = pending.pop()
            if type(part) is list:
                pending += part[::-1]
            elif type(part) is Term and part.name in RELATIONS and len(part.args) == 2:
                self.rows.append(part)
                self.sides.append(RELATIONS[part.name])
            elif type(part) is Term and part.name == "," and len(part.args) == 2:
                pending += part.args[::-1]
            else:
                self._declare(part)

    def _declare(self, constraint: Any) -> None:
        match constraint:
            case Term("integer" | "binary" as kind, (which,)):
                chosen = self.integers if kind == "integer" else self.binaries
                chosen += which if type(which) is list else [which]
            case Term("<" | ">" | "=\\=" | "\\=", (_, _)):
                reason = "a strict relation need have no optimum; use =<, >= or ="
                raise ProgramError("constraint", constraint, reason)
            case _:
                reason = "a constraint is A =< B, A >= B, A = B, integer(X) or binary(X)"
                raise ProgramError("constraint", constraint, reason)

    def column(self, unknown: Any) -> int:
        """The number of a variable: a Prolog one, an atom, or a ground term such as x(1, 2)."""
        if type(unknown) is Var:
            return self.unknowns.setdefault(unknown, len(self.unknowns))
        if type(unknown) is list or isinstance(unknown, String):
            raise ProgramError("evaluable", unknown, "this is neither a number nor a variable")
        number = self.unknowns.get(unknown)
        if number is None:
            if unknown == "e":
                reason = "this may be a variable or a constant; rename it, or write exp(1)"
                raise ProgramError("variable_name", unknown, reason)
            if type(unknown) is Term and (
                variable_counts(unknown) or not unknown.name.isidentifier()
            ):
                reason = "this is neither an arithmetic function nor the ground name of a variable"
                raise ProgramError("evaluable", unknown, reason)
            if not isinstance(unknown, Term | str) or is_operation(unknown):
                raise ProgramError("variable", unknown, "this is not a variable")
            number = self.unknowns[unknown] = len(self.unknowns)
        return number

    def evaluate(self, term: Any) -> float:
        """The value of a term without variables, as is/2 gives it."""
        program, result = self._program(), Var()
        try:
            value = solve_once(program, program.system, Term("is", result, term), result, None)
        except PrologError as fault:
            reason = f"this has no value ({fault.term.args[0]})"
            raise ProgramError("evaluable", term, reason) from None
        return as_float(value)

    def solution(self, value: Any, point: list[Any], duals: list[float] | None) -> Solution:
        multipliers = None
        if duals is not None:
            duals = [dual + 0.0 for dual in duals]
            pairs = zip(duals, self.sides, strict=True)
            multipliers = [0.0 - self.sense * (side or 1) * dual for dual, side in pairs]
        values = dict(zip(self.unknowns, point, strict=True))
        return Solution("optimal", value, values, duals, multipliers)


def is_operation(term: Any) -> bool:
    """Whether it is an arithmetic function of its arguments, or a named constant."""
    if type(term) is Term:
        return (term.name, len(term.args)) in FUNCTION_NUMBERS or summands(term) is not None
    return type(term) is str and term in CONSTANTS


def summands(term: Term) -> list[Any] | None:
    """The list of `sum(List)`."""
    is_sum = term.name == "sum" and len(term.args) == 1 and type(term.args[0]) is list
    return term.args[0] if is_sum else None


def as_float(number: Any) -> float:
    try:
        value = float(number)
    except OverflowError:
        value = inf if number > 0 else -inf
    if isnan(value):
        raise ProgramError("number", number, "this is not a number")
    return value
