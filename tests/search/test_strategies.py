import heapq
import random
import subprocess
import sys
from collections import deque
from fractions import Fraction
from itertools import count, pairwise
from math import inf

import numpy as np
import pytest
from scipy.sparse import csgraph

from logic.engine.errors import BudgetExceeded, PrologError
from logic.search import STRATEGIES, ArcTable, NegativeCost, Problem, Search, solve

NEEDED = {"beam": {"width": 100}, "dls": {"depth": 10**9}, "smastar": {"nodes": 10**6}}
OPTIMAL = ["ucs", "astar", "idastar", "rbfs", "smastar", "branch_and_bound", "bidirectional"]


def run(problem, strategy, **options):
    return Search(problem, strategy, **NEEDED.get(strategy, {}) | options)


class RandomGraph:
    """Loops, parallel and free arcs, several goals, and an admissible but inconsistent estimate."""

    def __init__(self, seed, most=14):
        r = random.Random(seed)
        size = r.randint(1, most)
        cost = r.choice([lambda: r.randint(0, 2), lambda: r.randint(1, 20), r.random])
        self.arcs = [(r.randrange(size), r.randrange(size), cost()) for _ in range(2 * size)]
        self.goals = r.sample(range(size), r.randint(1, min(size, 3)))
        self.matrix = np.full((size, size), inf)
        for tail, head, amount in self.arcs:
            self.matrix[tail, head] = min(self.matrix[tail, head], amount)
        sparse = csgraph.csgraph_from_dense(self.matrix, null_value=inf)
        self.distance = csgraph.dijkstra(sparse)
        self.hops = csgraph.dijkstra(sparse, unweighted=True)[0]
        estimates = [d * r.choice([0.01, 0.5, 1]) for d in self.distance[:, self.goals].min(axis=1)]
        table = ArcTable(self.arcs, states=range(size))
        self.tabled = table.problem(0, *self.goals, heuristic=estimates.__getitem__)
        self.problem = Problem(
            0,
            lambda state: [(head, c) for tail, head, c in self.arcs if tail == state],
            self.goals.__contains__,
            estimates.__getitem__,
            goals=self.goals,
            predecessors=lambda state: [(tail, c) for tail, head, c in self.arcs if head == state],
        )
        self.least = {g: self.distance[0, g] for g in self.goals if self.distance[0, g] < inf}

    def simple_paths(self, states=(0,), cost=0):
        if states[-1] in self.goals:
            yield list(states), cost
        for head, step in self.problem.successors(states[-1]):
            if head not in states:
                yield from self.simple_paths((*states, head), cost + step)


GRAPHS = [RandomGraph(seed) for seed in range(300)]
SMALL_GRAPHS = [RandomGraph(seed, 7) for seed in range(150)]


@pytest.mark.parametrize("strategy", OPTIMAL)
def test_optimal_strategies_give_every_goal_at_scipys_distance_nearest_first(strategy):
    for graph in GRAPHS:
        for problem in (graph.problem, graph.tabled):
            paths = list(run(problem, strategy))
            assert {path.states[-1]: path.cost for path in paths} == pytest.approx(graph.least)
            assert [path.cost for path in paths] == pytest.approx(sorted(graph.least.values()))
            for path in paths:
                assert path.states[0] == 0
                assert sum(graph.matrix[arc] for arc in pairwise(path.states)) == pytest.approx(
                    path.cost
                )


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_graph_search_gives_each_reachable_goal_once(strategy):
    for graph in GRAPHS:
        ends = [path.states[-1] for path in run(graph.problem, strategy)]
        assert sorted(ends) == sorted(graph.least)


@pytest.mark.parametrize("strategy", ["bfs", "iddfs"])
def test_the_shallowest_path_comes_first(strategy):
    for graph in GRAPHS:
        depths = [path.depth for path in run(graph.problem, strategy)]
        assert depths == sorted(graph.hops[goal] for goal in graph.least)


def test_a_depth_limit_finds_every_goal_within_it_and_says_if_it_hid_any():
    for graph in GRAPHS:
        search = Search(graph.problem, "dls", depth=2)
        found = {path.states[-1] for path in search}
        assert found == {goal for goal in graph.goals if graph.hops[goal] <= 2}
        assert found == graph.least.keys() or not search.statistics.exhaustive


@pytest.mark.parametrize("strategy", sorted(set(STRATEGIES) - {"bidirectional"}))
def test_acyclic_search_gives_every_simple_path(strategy):
    for graph in SMALL_GRAPHS:
        paths = [(path.states, path.cost) for path in run(graph.problem, strategy, mode="acyclic")]
        assert sorted(paths) == sorted(graph.simple_paths())


@pytest.mark.parametrize("mode", ["graph", "acyclic"])
@pytest.mark.parametrize("room", [1, 2, 3, 4, 6])
def test_smastar_finds_the_cheapest_path_that_fits_its_memory(room, mode):
    for graph in GRAPHS:
        fitting = [cost for states, cost in graph.simple_paths() if len(states) <= room]
        path = solve(graph.problem, "smastar", nodes=room, mode=mode, steps=10**5)
        assert (path.cost if path else inf) == pytest.approx(min(fitting, default=inf))
        assert not path or path.statistics.largest_frontier <= room + len(graph.arcs)


def test_weighted_astar_stays_within_its_weight_of_the_optimum():
    for graph in GRAPHS:
        for problem in (graph.problem, graph.tabled):
            if path := solve(problem, "astar", weight=3):
                assert path.cost <= 3 * min(graph.least.values()) + 1e-9


@pytest.mark.parametrize("strategy", ["ucs", "astar", "greedy"])
def test_a_table_is_searched_in_the_same_order_as_its_arcs_given_by_a_function(strategy):
    for graph in GRAPHS:
        ours, theirs = (
            [(path.states, *path.statistics[:2]) for path in Search(problem, strategy)]
            for problem in (graph.tabled, graph.problem)
        )
        assert ours == theirs


class Queue(deque):
    add = deque.extend
    pop = deque.popleft


class Stack(list):
    def add(self, nodes):
        self.extend(reversed(nodes))


class Cheapest:
    def __init__(self):
        self.heap = []

    def add(self, nodes):
        for node in nodes:
            heapq.heappush(self.heap, (node.cost + node.estimate, node))

    def pop(self):
        return heapq.heappop(self.heap)[1]

    def __len__(self):
        return len(self.heap)


def test_a_users_frontier_searches_like_the_built_in_one_of_the_same_order():
    reused = Cheapest()
    for graph in GRAPHS:
        if path := solve(graph.problem, reused):
            assert path.cost == pytest.approx(min(graph.least.values()))
        blind = Problem(0, graph.problem.successors, graph.problem.is_goal)
        for frontier, name in ((Queue, "bfs"), (Stack(), "dfs")):
            assert [p[:2] for p in Search(blind, frontier)] == [p[:2] for p in Search(blind, name)]


def test_a_commit_node_prunes_its_siblings_and_nothing_older(graph_problem):
    arcs = "SA 1, SD 1, AB 1, AC 1, CG 1, DG 5"
    problem = graph_problem(arcs, commits=lambda state: state == "B")
    assert solve(problem, "dfs").states == list("SACG")
    assert solve(problem, "cut").states == list("SDG")


def test_a_narrow_beam_can_lose_the_goal_and_says_so(graph_problem):
    problem = graph_problem("SA 1, SB 2, BG 1")
    search = Search(problem, "beam", width=1)
    assert list(search) == []
    assert not search.statistics.exhaustive
    assert solve(problem, "beam", width=2).states == list("SBG")


def endless(successors=lambda n: [(2 * n, 1), (2 * n + 1, 1)]):
    return Problem(1, successors, lambda n: n == 0, goals=[0], predecessors=lambda n: [(n - 1, 1)])


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("budget", [{"steps": 200}, {"timeout": 0.01}])
def test_a_spent_budget_is_never_no(strategy, budget):
    problem = endless()
    search = run(problem, strategy, **budget)
    for _ in range(2):
        with pytest.raises(BudgetExceeded):
            next(search)


def test_a_step_is_one_expansion(compared):
    assert solve(compared, "ucs", steps=5).expanded == 5
    with pytest.raises(BudgetExceeded, match="step budget"):
        solve(compared, "ucs", steps=4)


@pytest.mark.parametrize(
    "problem", [endless(), endless(lambda n: ((m, 1) for m in count(1)))], ids=["deep", "wide"]
)
@pytest.mark.parametrize("mode", ["graph", "tree"])
def test_a_frontier_that_outgrows_its_memory_is_a_resource_error(problem, mode):
    with pytest.raises(PrologError) as caught:
        solve(problem, "bfs", mode=mode, memory=10**6)
    assert caught.value.term.args[0].name == "resource_error"


@pytest.mark.parametrize("strategy", ["dfs", "astar", "idastar", "rbfs", "smastar"])
@pytest.mark.parametrize("mode", ["graph", "acyclic"])
def test_a_long_path_needs_no_recursion(strategy, mode):
    length = 200_000 if strategy == "dfs" else 5000
    line = Problem(0, lambda n: [(n + 1, 1)], lambda n: n == length, lambda n: length - n)
    assert next(run(line, strategy, mode=mode)).cost == length


def test_costs_keep_their_kind():
    thirds = Problem(0, lambda n: [(n + 1, Fraction(1, 3))], lambda n: n == 2)
    for strategy in ("ucs", "idastar", "branch_and_bound"):
        assert solve(thirds, strategy).cost == Fraction(2, 3)


def test_an_unknown_strategy_lists_the_known_ones(compared):
    with pytest.raises(ValueError, match=r"'best'.*dfs, bfs, cut, .*rbfs"):
        solve(compared, "best")


@pytest.mark.parametrize(
    ("strategy", "options", "message"),
    [
        ("beam", {}, "needs the option width"),
        ("bfs", {"width": 2}, "no option 'width'"),
        ("beam", {"width": 0}, "1 or more"),
        ("astar", {"weight": -1}, "0 or more"),
        ("bfs", {"steps": -1}, "steps must be"),
        ("bfs", {"mode": "forest"}, "graph, acyclic, tree"),
        (object(), {}, "add, pop and __len__"),
        (type("Lossy", (Stack,), {"pop": lambda self: None}), {}, "Lossy gave back None"),
    ],
)
def test_a_wrong_option_names_its_cause(compared, strategy, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        solve(compared, strategy, **options)


@pytest.mark.parametrize("strategy", OPTIMAL)
def test_a_negative_cost_is_refused_where_it_would_mislead(graph_problem, strategy):
    table = ArcTable([("S", "A", -1), ("A", "G", 1)])
    for problem in (graph_problem("SA -1, AG 1"), table.problem("S", "G")):
        with pytest.raises(NegativeCost, match="from 'S' to 'A' has the negative cost -1"):
            next(run(problem, strategy))
        assert solve(problem, "bfs").cost == 0


def test_an_unhashable_state_is_named_and_tree_search_takes_it():
    problem = Problem([], lambda state: [([*state, 1], 1)], lambda state: len(state) == 2)
    with pytest.raises(TypeError, match=r"the state \[\] .*unhashable.*mode='tree'"):
        solve(problem, "bfs")
    assert solve(problem, "bfs", mode="tree").states[-1] == [1, 1]


@pytest.mark.parametrize(
    ("arcs", "estimate", "message"),
    [
        ([2], 0, r"\(state, cost\) pairs"),
        ([(2, "far")], 0, r"number for the cost, not \(2, 'far'\)"),
        ([(2, float("nan"))], 0, "cost from 1 to 2 is not a number"),
        ([], None, "estimate for 1 must be a number"),
        ([], float("nan"), "estimate for 1 is not a number"),
    ],
)
def test_a_malformed_arc_or_estimate_is_named(arcs, estimate, message):
    with pytest.raises((TypeError, ValueError), match=message):
        solve(Problem(1, lambda _: arcs, lambda _: False, lambda _: estimate))


def test_importing_search_loads_no_heavy_library():
    code = "import sys, logic.search; print({'numpy', 'scipy'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
