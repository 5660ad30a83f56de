"""A world whose actions may have several results, and plans that succeed whichever comes."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

from logic.search.and_or import Graph
from logic.search.conditional import ConditionalPlan
from logic.search.protocol import check_functions
from logic.search.run import DEFAULT_MEMORY, Run


@dataclass(frozen=True)
class UncertainWorld:
    """`actions(state)` yields what can be done, and `results(state, action)` each state that it may
    lead to. An action with no result cannot be taken.

    An agent that does not see the state gets `percept(state)`; or, from a sensor that can err, any
    one of `percepts(state)`.
    """

    actions: Callable[[Any], Iterable[Hashable] | None]
    results: Callable[[Any, Any], Iterable[Hashable] | None]
    is_goal: Callable[[Any], object]
    _: KW_ONLY
    percept: Callable[[Any], Hashable] | None = None
    percepts: Callable[[Any], Iterable[Hashable]] | None = None

    def __post_init__(self) -> None:
        check_functions(self)
        if self.percept and self.percepts:
            raise TypeError("give percept or percepts, not both")

    def moves(self, state: Any) -> Iterator[tuple[Any, dict[Any, Any]]]:
        """Each action that can be taken, with its results as the keys and values of a dict."""
        actions = self.actions(state)
        for action in () if actions is None else actions:
            results = self.results(state, action)
            if results is not None and (outcomes := {each: each for each in results}):
                yield action, outcomes


def and_or_search(
    world: UncertainWorld,
    start: Hashable,
    strategy: str = "bfs",
    *,
    cyclic: bool = False,
    steps: int | None = None,
    timeout: float | None = None,
    memory: int | None = DEFAULT_MEMORY,
) -> ConditionalPlan | None:
    """A plan that reaches a goal whatever the results, for an agent that sees each state; or None.

    Under `bfs` it has the fewest actions in the worst case, and `dfs` gives the first in the order
    of the actions. With `cyclic` it may loop, and then succeeds unless a result stays away forever.
    The budgets are those of `Search`.
    """
    graph = Graph({start: start}, world.moves, world.is_goal, Run(steps, timeout, memory))
    return graph.plan(strategy, cyclic)
