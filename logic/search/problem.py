"""A state-space problem, and a solution to one."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

from logic.search.protocol import Statistics

Successors = Callable[[Any], Iterable[tuple[Any, Any]]]
Heuristic = Callable[[Any], Any]


class Problem:
    """Find a path from `start` to a state that passes `is_goal`.

    `successors(state)` yields `(state, cost)` pairs, and `heuristic(state)` estimates the cost
    still to pay. Under `cut`, a state that passes `commits` prunes its waiting siblings.
    Bidirectional search needs the `goals` listed, and `predecessors`, the arcs reversed.
    """

    def __init__(
        self,
        start: Any,
        successors: Successors,
        is_goal: Callable[[Any], object],
        heuristic: Heuristic | None = None,
        *,
        commits: Callable[[Any], object] | None = None,
        goals: Collection[Any] | None = None,
        predecessors: Successors | None = None,
    ) -> None:
        optional = {"heuristic": heuristic, "commits": commits, "predecessors": predecessors}
        given = {name: function for name, function in optional.items() if function is not None}
        for name, function in {"successors": successors, "is_goal": is_goal, **given}.items():
            if not callable(function):
                raise TypeError(f"{name} must be a function of a state, not {function!r}")
        self.start = start
        self.successors = successors
        self.is_goal = is_goal
        self.heuristic = heuristic
        self.commits = commits
        self.goals = goals
        self.predecessors = predecessors


class Path(NamedTuple):
    """The states from the start to a goal, their cost, and the work done to find them."""

    states: list[Any]
    cost: Any
    statistics: Statistics

    @property
    def expanded(self) -> int:
        return self.statistics.expanded

    @property
    def depth(self) -> int:
        return len(self.states) - 1

    @property
    def branching_factor(self) -> float:
        return effective_branching_factor(self.statistics.generated, self.depth)


def effective_branching_factor(nodes: int, depth: int) -> float:
    """The b of a uniform tree this deep with this many nodes: b + b² + … + b^depth = nodes."""
    if depth == 0:
        return 0.0
    low, high = 0.0, float(nodes ** (1 / depth))
    while low < (middle := (low + high) / 2) < high:
        total = depth if middle == 1 else middle * (middle**depth - 1) / (middle - 1)
        low, high = (middle, high) if total < nodes else (low, middle)
    return high
