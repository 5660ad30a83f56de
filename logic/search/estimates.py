"""Ways to make an admissible estimate, and a check of one."""

from array import array
from collections.abc import Callable, Iterable
from math import inf, isclose
from typing import Any, NamedTuple

from logic.limits import check_room, check_time
from logic.search.graphs import cost_matrix, distances, reachable
from logic.search.problem import Heuristic, Problem, Successors
from logic.search.space import checked_estimate
from logic.search.tables import ArcTable, LandmarkDistance


def maximum(first: Heuristic, *others: Heuristic) -> Heuristic:
    """The largest of several estimates, which is admissible or consistent if they all are."""
    heuristics = (first, *others)
    return lambda state: max([heuristic(state) for heuristic in heuristics])


class Landmarks:
    """Distances to and from a few states, which bound the distance between any two.

    Give the `landmarks`, or a `count` of them to be picked, each as far as can be from the others.
    """

    def __init__(
        self, table: ArcTable, landmarks: Iterable[Any] | None = None, *, count: int = 8
    ) -> None:
        import numpy as np
        from scipy.sparse.csgraph import connected_components, dijkstra

        table.forbid_negative_costs()
        matrix = cost_matrix(table)
        numbers = [] if landmarks is None else [table.number(state) for state in landmarks]
        check_room(4 * (len(numbers) or count) * len(table.states), "the table of landmarks")
        if landmarks is None and len(table.states):
            parts = connected_components(matrix, directed=False)[1]
            seed = int(np.argmax(parts == np.bincount(parts).argmax()))
            for _ in range(count):
                check_time()
                gaps = dijkstra(matrix, directed=False, indices=numbers or [seed], min_only=True)
                numbers.append(int(np.argmax(np.where(gaps < inf, gaps, -1))))
        numbers = list(dict.fromkeys(numbers))
        potentials = [dijkstra(matrix.T, indices=numbers), -dijkstra(matrix, indices=numbers)]
        self.table = table
        self.landmarks = [table.states[number] for number in numbers]
        self._potentials = array("d", np.vstack(potentials).T.tobytes())

    def distance_to(self, goal: Any) -> Heuristic:
        """A consistent estimate of the distance to the goal."""
        return LandmarkDistance(self.table, self._potentials, goal)


class PatternDatabase:
    """A consistent estimate: the exact distance in a simpler problem, worked out beforehand.

    `pattern(state)` gives the state of the simpler problem. `goals` and `predecessors` belong to
    that problem; where every move can be undone at the same cost, its successors will do.
    """

    def __init__(
        self,
        pattern: Callable[[Any], Any],
        goals: Iterable[Any],
        predecessors: Successors,
        **budgets: Any,
    ) -> None:
        goals = list(goals)
        self.pattern = pattern
        self.distances = distances(reachable(goals, predecessors, **budgets), *goals)

    def __call__(self, state: Any) -> Any:
        return self.distances.get(self.pattern(state), inf)


class Overestimate(NamedTuple):
    """A state whose estimate is more than its distance from the nearest goal."""

    state: Any
    estimate: Any
    distance: Any


class Inconsistency(NamedTuple):
    """An arc along which the estimate falls by more than the cost."""

    tail: Any
    head: Any
    cost: Any
    fall: Any


class EstimateReport(NamedTuple):
    """The worst counter-example of each kind, or None where there is none."""

    overestimate: Overestimate | None
    inconsistency: Inconsistency | None

    @property
    def admissible(self) -> bool:
        return self.overestimate is None

    @property
    def consistent(self) -> bool:
        return self.inconsistency is None


def check_estimate(problem: Problem, **budgets: Any) -> EstimateReport:
    """Test a problem's heuristic on every state that its start reaches."""
    if problem.heuristic is None:
        raise ValueError("the problem has no heuristic to check")
    table = reachable([problem.start], problem.successors, **budgets)
    estimates = {state: checked_estimate(problem.heuristic, state) for state in table.states}
    exact = distances(table.reversed(), *filter(problem.is_goal, table.states))
    overestimates = (
        Overestimate(state, estimates[state], distance)
        for state, distance in exact.items()
        if _exceeds(estimates[state], distance)
    )
    inconsistencies = (
        Inconsistency(tail, head, cost, estimates[tail] - estimates[head])
        for tail, head, cost in table
        if _exceeds(estimates[tail], cost + estimates[head])
    )
    return EstimateReport(
        max(overestimates, key=lambda fault: fault.estimate - fault.distance, default=None),
        max(inconsistencies, key=lambda fault: fault.fall - fault.cost, default=None),
    )


def _exceeds(amount: Any, limit: Any) -> bool:
    return bool(amount > limit) and not isclose(amount, limit, rel_tol=1e-12, abs_tol=1e-12)
