"""Opening a query under a strategy. Any but the default loads its module on first use."""

from importlib import import_module
from typing import Any

from logic.engine.program import Module, Program
from logic.engine.query import Budget, Query

DEFAULT_STRATEGY = "dfs"
BOTTOM_UP = "datalog"
STRATEGY_NAMES = (DEFAULT_STRATEGY, "cut", "bfs", "iddfs", "astar", "ucs", "greedy", BOTTOM_UP)


def open_query(
    program: Program,
    module: Module,
    goal: Any,
    template: Any,
    budget: Budget,
    strategy: Any,
    names: list[str],
) -> Any:
    """A `Query`, or an object that is used like one. A trace calls the first items of the
    template by these `names`."""
    if isinstance(strategy, str) and strategy == DEFAULT_STRATEGY:
        return Query(program, module, goal, template, budget)
    if isinstance(strategy, str) and strategy == BOTTOM_UP:
        strategy = import_module("logic.datalog").DatalogStrategy()
    if hasattr(strategy, "open_query"):
        return strategy.open_query(program, module, goal, template, budget)
    proofs = import_module("logic.search.proofs")
    return proofs.ProofQuery(program, module, goal, template, budget, strategy, names)
