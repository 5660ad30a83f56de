"""The builtins under `library(optimize)`."""

from collections.abc import Callable
from typing import Any

from logic.bridge import served
from logic.engine.errors import error, indicator, instantiation_error
from logic.engine.foreign import INTEGER, ITEMS, MACHINE, OUT, TERM, builtin, host_builtin
from logic.engine.machine import Machine
from logic.limits import deadline
from logic.optimize.statement import ProgramError, Solution, Statement
from logic.syntax.terms import Term, Var, is_compound


def _solved(
    machine: Machine, name: str, problem: Any, solve: Callable[[Statement, float], Solution]
) -> Any:
    """`optimal(Value, Pairs, Duals, Multipliers)`, `infeasible` or `unbounded`."""
    try:
        solution = solve(Statement(problem[0], problem[1], lambda: machine.program), deadline(None))
    except ProgramError as fault:
        if type(fault.culprit) is Var:
            raise instantiation_error() from None
        formal = Term("type_error", fault.expected, fault.culprit)
        raise error(formal, Term("context", indicator(name, 3), fault.reason)) from None
    if solution.values is None:
        return solution.status
    pairs = [Term("=", *pair) for pair in solution.values.items()]
    prices = ["none" if each is None else each for each in (solution.duals, solution.multipliers)]
    return Term("optimal", solution.value, pairs, *prices)


@builtin("$linear_program", MACHINE, TERM, ITEMS, OUT)
@served
def linear_program(machine: Machine, objective: Any, constraints: list[Any]) -> Any:
    """Outcome is that of a linear or integer program."""
    from logic.optimize.linear import solve_linear

    return _solved(machine, "linear_program", (objective, constraints), solve_linear)


# One step of this solver can outlast a sandbox's time, and its memory is not counted.
@host_builtin("$smooth_program", MACHINE, TERM, ITEMS, ITEMS, INTEGER, OUT)
@served
def smooth_program(
    machine: Machine, objective: Any, constraints: list[Any], start: list[Any], seed: int
) -> Any:
    """Outcome is that of a smooth program."""
    from logic.optimize.smooth import solve_smooth

    def solve(statement: Statement, until: float) -> Solution:
        for pair in start:
            if not is_compound(pair, "=", 2) or type(pair.args[0]) is list:
                raise ProgramError("start", pair, "a start is a list of Variable = Number")
        return solve_smooth(statement, dict(pair.args for pair in start), seed, until)

    return _solved(machine, "smooth_program", (objective, constraints), solve)
