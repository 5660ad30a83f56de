"""The strategies by name, and the functions that run one on a problem."""

from collections.abc import Callable, Iterator
from typing import Any

from logic.search import drivers
from logic.search.frontiers import (
    AStar,
    Beam,
    BreadthFirst,
    Cut,
    DepthFirst,
    Greedy,
    Node,
    UniformCost,
    empty_frontier,
)
from logic.search.problem import Path, Problem
from logic.search.protocol import Frontier, Observer, Statistics, check_option
from logic.search.run import DEFAULT_MEMORY
from logic.search.smastar import memory_bounded_astar
from logic.search.space import Space
from logic.search.sweep import sweep_table
from logic.search.tables import TableProblem

Strategy = str | Frontier | Callable[[], Frontier]

FRONTIERS: dict[str, Callable[..., Any]] = {
    "dfs": DepthFirst,
    "bfs": BreadthFirst,
    "cut": Cut,
    "ucs": UniformCost,
    "greedy": Greedy,
    "astar": AStar,
    "beam": Beam,
}
DRIVERS: dict[str, Callable[..., Iterator[Node]]] = {
    "dls": drivers.depth_limited,
    "iddfs": drivers.iterative_deepening,
    "idastar": drivers.iterative_deepening_astar,
    "rbfs": drivers.recursive_best_first,
    "smastar": memory_bounded_astar,
    "branch_and_bound": drivers.branch_and_bound,
    "bidirectional": drivers.bidirectional,
}
STRATEGIES = (*FRONTIERS, *DRIVERS)

# The one option that a strategy takes, and whether it must be given.
OPTIONS = {
    "astar": ("weight", False),
    "beam": ("width", True),
    "dls": ("depth", True),
    "smastar": ("nodes", True),
    "branch_and_bound": ("bound", False),
}


class Search:
    """The solutions of a problem, found one at a time as they are asked for.

    `mode` is `"graph"` (one path to each state), `"acyclic"` (every path that does not cross
    itself) or `"tree"` (every path). More than `steps` expansions or `timeout` seconds raise
    `BudgetExceeded`, and more than about `memory` bytes of nodes raise a resource error.
    `observer` is called with each `Event`. Any other keyword is an option of the strategy.
    """

    def __init__(
        self,
        problem: Problem,
        strategy: Strategy = "astar",
        *,
        mode: str = "graph",
        steps: int | None = None,
        timeout: float | None = None,
        memory: int | None = DEFAULT_MEMORY,
        observer: Observer | None = None,
        **options: Any,
    ) -> None:
        _check_strategy(strategy, options)
        self._space = space = Space(
            problem, mode, steps=steps, timeout=timeout, memory=memory, observer=observer
        )
        self._failure: BaseException | None = None
        if isinstance(strategy, str) and strategy in DRIVERS:
            self._nodes = DRIVERS[strategy](space, **options)
            return
        if isinstance(strategy, str):
            frontier = FRONTIERS[strategy](**options)
        else:
            frontier = empty_frontier(strategy)
        best_first = type(frontier) in (AStar, UniformCost, Greedy)
        if isinstance(problem, TableProblem) and best_first and mode == "graph" and not observer:
            self._nodes = sweep_table(space, frontier)
        else:
            self._nodes = drivers.explore(space, frontier)

    @property
    def statistics(self) -> Statistics:
        return self._space.statistics()

    def __iter__(self) -> Search:
        return self

    def __next__(self) -> Path:
        if self._failure is not None:
            raise self._failure
        self._space.resume()
        try:
            node = next(self._nodes)
        except BaseException as failure:
            # A search that was cut short must not later seem to have run out of solutions.
            self._failure = failure
            raise
        finally:
            self._space.pause()
        self._space.report(node)
        return Path([step.state for step in node.lineage()], node.cost, self.statistics)


def solve(problem: Problem, strategy: Strategy = "astar", **options: Any) -> Path | None:
    """The first solution that the strategy finds, or None. The options are those of `Search`."""
    return next(Search(problem, strategy, **options), None)


def _check_strategy(strategy: Strategy, options: dict[str, Any]) -> None:
    option, required = None, False
    if isinstance(strategy, str):
        if strategy not in STRATEGIES:
            known = ", ".join(STRATEGIES)
            raise ValueError(f"unknown strategy {strategy!r}; the strategies are {known}")
        option, required = OPTIONS.get(strategy, (None, False))
    if required and option not in options:
        raise TypeError(f"the strategy {strategy!r} needs the option {option}=")
    for name, value in options.items():
        if name != option:
            raise TypeError(f"the strategy {strategy!r} has no option {name!r}")
        check_option(name, value)
