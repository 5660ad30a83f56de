import io
from xml.etree import ElementTree

import pytest

from logic.search import STRATEGIES, Problem, Search, SearchTree, Trace, solve

NEEDED = {"beam": {"width": 2}, "dls": {"depth": 3}, "smastar": {"nodes": 5}}


def traced(problem, strategy):
    output = io.StringIO()
    solve(problem, strategy, observer=Trace(output))
    return [" ".join(line.split()) for line in output.getvalue().splitlines()]


def test_the_trace_shows_the_frontier_in_the_order_that_it_will_leave(compared):
    assert traced(compared, "astar") == [
        "1 expand S (0+6) frontier: empty",
        "2 expand A (1+5) frontier: B (4+4) D (2+9)",
        "prune B (4+4): a better path is found",
        "3 expand B (3+4) frontier: D (2+9) G (13)",
        "4 expand C (5+2) frontier: D (2+9) G (13)",
        "prune G (13): a better path is found",
        "answer G (8) frontier: D (2+9)",
    ]


def test_the_trace_does_not_pass_control_characters_to_the_terminal():
    problem = Problem("\x1b[2J\n", lambda _: [], lambda _: True)
    assert traced(problem, "bfs") == ["answer \\x1b[2J\\n frontier: empty"]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_expanded_node_was_added_and_is_counted(compared, strategy):
    events = []
    search = Search(compared, strategy, observer=events.append, **NEEDED.get(strategy, {}))
    path = next(search)
    waiting = set()
    for kind, node, *_ in events:
        if kind == "add":
            waiting.add(node)
        elif kind == "expand":
            waiting.remove(node)
    assert [event.kind for event in events].count("expand") == path.expanded
    assert (events[-1].kind, events[-1].node.state) == ("answer", "G")


def test_the_picture_numbers_expansions_and_marks_what_was_pruned(compared):
    tree = SearchTree()
    solve(compared, "astar", observer=tree)
    root = ElementTree.fromstring(tree.diagram().svg())
    texts = [element.text for element in root.iter("{http://www.w3.org/2000/svg}text")]
    assert {"1. S", "2. A", "3. B", "4. C", "D", "G"} <= set(texts)
    assert texts.count("a better path is found") == 2


def test_the_picture_of_a_large_search_says_what_it_leaves_out():
    tree = SearchTree(limit=10)
    solve(Problem(0, lambda n: [(n + 1, 1)], lambda n: n == 99), "bfs", observer=tree)
    assert len(tree.diagram().nodes) == 10
    assert "90 more nodes" in tree.diagram().dot()
