"""What a strategy for proofs can be given: its order, and its costs and estimates."""

from collections.abc import Callable
from typing import Any, NamedTuple

from logic.engine.linker import find_definition
from logic.engine.program import Module, Program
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
from logic.syntax.terms import Term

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
UNPRICED = ("dfs", "cut", "bfs", "iddfs")
STEP_COST, GOAL_ESTIMATE = "step_cost", "goal_estimate"


class ProofStrategy(NamedTuple):
    """A strategy for `kb.query`, with its settings.

    `order` is a name or a frontier. `cost(goal)` is the cost of the step that has just resolved a
    goal, and `estimate(goal)` the least that an open goal will cost. Either gives None for a goal
    that it does not know, and either may instead name a predicate of the goal and the amount.
    `depth` limits the steps of a proof. `observer` gets each `Event`.
    """

    order: Any = "astar"
    cost: Callable[[Any], Any] | str | Term | None = None
    estimate: Callable[[Any], Any] | str | Term | None = None
    depth: int | None = None
    observer: Observer | None = None


def proof_frontier(order: Any) -> Any:
    if not isinstance(order, str):
        return empty_frontier(order)
    if order not in PROOF_STRATEGIES:
        known = ", ".join(PROOF_STRATEGIES)
        raise ValueError(f"unknown strategy {order!r}; the strategies are {known}")
    return PROOF_STRATEGIES[order]()


def price_sources(settings: ProofStrategy, program: Program, module: Module) -> tuple[Any, Any]:
    """What gives a step's cost and a goal's estimate, each None if nothing does.

    An order that ignores costs does not call the program's own `step_cost/2` or `goal_estimate/2`,
    which in a program not written for `astar` may mean something else.
    """

    def chosen(given: Any, name: str) -> Any:
        if given is not None or (isinstance(settings.order, str) and settings.order in UNPRICED):
            return given
        return None if find_definition(program, module, name, 2) is None else name

    return chosen(settings.cost, STEP_COST), chosen(settings.estimate, GOAL_ESTIMATE)
