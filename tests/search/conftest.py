import pytest

from logic.search import Problem


@pytest.fixture
def graph_problem():
    """Makes a problem from arcs written as "SA 1, AG 2", with one letter for a state."""

    def make(text, estimates=None, *, both_ways=False, start="S", goal="G", **more):
        arcs = [(ends[0], ends[1], int(cost)) for ends, cost in map(str.split, text.split(","))]
        arcs += [(head, tail, cost) for tail, head, cost in arcs if both_ways]
        return Problem(
            start,
            lambda state: sorted((head, cost) for tail, head, cost in arcs if tail == state),
            lambda state: state == goal,
            estimates and (lambda state: estimates.get(state, 0)),
            goals=[goal],
            predecessors=lambda state: [(tail, cost) for tail, head, cost in arcs if head == state],
            **more,
        )

    return make


@pytest.fixture
def compared(graph_problem):
    """Worked problem S4."""
    estimates = {"S": 6, "A": 5, "B": 4, "C": 2, "D": 9}
    return graph_problem("SA 1, SB 4, SD 2, AB 2, AG 12, BC 2, CG 3, DG 11", estimates)
