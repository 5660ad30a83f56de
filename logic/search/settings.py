"""What a strategy for proofs can be given: its order, and its costs and estimates."""

from collections.abc import Callable
from typing import Any, NamedTuple

from logic.engine.errors import domain_error, type_error
from logic.engine.linker import find_definition
from logic.engine.program import Module, Program
from logic.engine.query import Budget, solve_once
from logic.search.frontiers import (
    AStar,
    BreadthFirst,
    Cut,
    DepthFirst,
    Greedy,
    UniformCost,
    empty_frontier,
)
from logic.search.protocol import Observer
from logic.syntax.terms import Term, Var

# `dfs` reaches this table only when it is watched. `cut` visits the same nodes in the same order.
PROOF_STRATEGIES: dict[str, Callable[[], Any]] = {
    "dfs": Cut,
    "cut": Cut,
    "bfs": BreadthFirst,
    "iddfs": DepthFirst,
    "astar": AStar,
    "ucs": UniformCost,
    "greedy": Greedy,
}


class ProofStrategy(NamedTuple):
    """A strategy for `kb.query`, with its settings.

    `order` is a name or a frontier. `cost(goal)` is the cost of the step that has just resolved a
    goal, and `estimate(goal)` the least that an open goal will cost. Either gives None for a goal
    that it does not know. `depth` limits the steps of a proof. `observer` gets each `Event`.
    """

    order: Any = "astar"
    cost: Callable[[Any], Any] | None = None
    estimate: Callable[[Any], Any] | None = None
    depth: int | None = None
    observer: Observer | None = None


def proof_frontier(order: Any) -> Any:
    if not isinstance(order, str):
        return empty_frontier(order)
    if order not in PROOF_STRATEGIES:
        known = ", ".join(PROOF_STRATEGIES)
        raise ValueError(f"unknown strategy {order!r}; the strategies are {known}")
    return PROOF_STRATEGIES[order]()


def pricing(settings: ProofStrategy, program: Program, module: Module, budget: Budget) -> Any:
    """The functions for a step's cost and a goal's estimate, each None if there is none."""
    cost = settings.cost or _declared(program, module, "step_cost", budget)
    estimate = settings.estimate or _declared(program, module, "goal_estimate", budget)
    return cost and _checked(cost, 1), estimate and _checked(estimate, 0 if cost else 1)


def _declared(program: Program, module: Module, name: str, budget: Budget) -> Any:
    """The program's own `step_cost/2` or `goal_estimate/2`, if it has one."""
    if find_definition(program, module, name, 2) is None:
        return None
    return from_closure(program, module, name, budget)


def from_closure(program: Program, module: Module, closure: Any, budget: Budget) -> Any:
    """A cost or estimate given by `call(Closure, Goal, Amount)`.

    An answer that binds a variable of the goal is about some other goal, so it does not count.
    """

    def amount(goal: Any) -> Any:
        result, before, after = Var(), Var(), Var()
        unbound = Term("error", "instantiation_error", Var())
        steps = Term("==", before, after)
        for step in (
            Term("term_variables", before, after),
            Term("catch", Term("call", closure, goal, result), unbound, "fail"),
            Term("term_variables", goal, before),
        ):
            steps = Term(",", step, steps)
        return solve_once(program, module, steps, result, budget)

    return amount


def _checked(function: Callable[[Any], Any], default: int) -> Callable[[Any], Any]:
    def amount(goal: Any) -> Any:
        value = function(goal)
        if value is None:
            return default
        try:
            is_valid = value >= 0
        except TypeError:
            raise type_error("number", value) from None
        if not is_valid:
            raise domain_error("not_less_than_zero", Term("-", goal, value))
        return value

    return amount
