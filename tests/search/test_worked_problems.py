"""The textbook problems S1 to S11, whose answers were worked out apart from this code."""

from itertools import islice

import pytest

from logic.engine.errors import BudgetExceeded
from logic.search import (
    ArcTable,
    BestFirst,
    BreadthFirst,
    DepthFirst,
    Landmarks,
    NegativeCycle,
    PatternDatabase,
    Problem,
    Search,
    bellman_ford,
    check_estimate,
    distances,
    effective_branching_factor,
    maximum,
    solve,
    spanning_tree,
    tour,
)


def visited(problem, strategy, **options):
    events = []
    solve(problem, strategy, observer=events.append, **options)
    return [event.node.state for event in events if event.kind in ("expand", "answer")]


def route(path):
    return "".join(path.states), path.cost


@pytest.mark.parametrize(("kind", "order"), [(BreadthFirst, "abcd"), (DepthFirst, "cdab")])
def test_s1_children_join_the_back_or_the_front(kind, order):
    frontier = kind()
    frontier.add(["a", "b"])
    frontier.add(["c", "d"])
    assert "".join(frontier) == order
    assert "".join(frontier.pop() for _ in range(len(frontier))) == order


def multiples_of(divisor):
    return Problem(1, lambda n: [(3 * n, 1), (3 * n + 1, 1)], lambda n: n % divisor == 0)


def test_s2_breadth_first_finds_the_goals_that_depth_first_runs_past():
    assert visited(multiples_of(13), "bfs") == [1, 3, 4, 9, 10, 12, 13]
    goals = [path.states[-1] for path in islice(Search(multiples_of(13), "bfs"), 6)]
    assert goals == [13, 39, 91, 117, 247, 273]
    with pytest.raises(BudgetExceeded):
        solve(multiples_of(13), "dfs", steps=1000)
    assert [solve(multiples_of(9), name).states[-1] for name in ("dfs", "bfs")] == [9, 9]


BORDERS = "WA-NT NT-Q Q-NSW NSW-V WA-SA SA-NSW NT-SA SA-V SA-Q"


def test_s3_graph_search_says_no_where_tree_search_diverges():
    table = ArcTable((pair.split("-") for pair in BORDERS.split()), directed=False, states=["T"])
    assert distances(table, "V") == {"V": 0, "SA": 1, "NSW": 1, "WA": 2, "NT": 2, "Q": 2}
    with pytest.raises(BudgetExceeded):
        solve(table.problem("WA", "T"), "dfs", mode="tree", steps=1000)
    search = Search(table.problem("WA", "T"), "dfs")
    assert list(search) == []
    assert search.statistics.expanded == 6


def test_s4_each_strategy_returns_its_own_path(compared):
    assert route(solve(compared, "bfs")) == ("SAG", 13)
    assert route(solve(compared, "ucs")) == route(solve(compared, "astar")) == ("SABCG", 8)
    assert visited(compared, "ucs") == list("SADBCG")
    assert "D" not in visited(compared, "astar")
    assert route(solve(compared, "greedy")) == ("SBCG", 9)
    assert route(solve(compared, "astar", weight=5)) == ("SBCG", 9)
    events = []
    assert route(solve(compared, "idastar", observer=events.append)) == ("SABCG", 8)
    assert [event.detail for event in events if event.kind == "bound"] == [6, 7, 8]


@pytest.mark.parametrize(
    "strategy", ["astar", "idastar", "rbfs", BestFirst(lambda node: node.cost + node.estimate)]
)
def test_s5_an_admissible_estimate_is_enough(graph_problem, strategy):
    problem = graph_problem("SA 1, SB 3, AB 1, BG 3", {"A": 4})
    assert route(solve(problem, strategy)) == ("SABG", 5)
    assert check_estimate(problem) == (None, ("A", "B", 1, 4))


def test_s6_the_first_meeting_is_not_the_best(graph_problem):
    problem = graph_problem("SC 3, CG 3, SG 5", both_ways=True)
    assert route(solve(problem, "bidirectional")) == ("SG", 5)


def test_s7_bellman_ford_takes_negative_arcs_and_reports_a_negative_cycle():
    arcs = [("S", "A", 2), ("S", "B", 3), ("B", "A", -2), ("A", "G", 2)]
    assert bellman_ford(ArcTable(arcs), "S") == {"S": 0, "A": 1, "B": 3, "G": 3}
    with pytest.raises(NegativeCycle) as caught:
        bellman_ford(ArcTable([*arcs, ("A", "B", 1)]), "S")
    assert caught.value.cycle in (list("ABA"), list("BAB"))


ROADS = "Tal Jax 164,Jax Orl 141,Orl Tam 85,Tam Tal 275,Tam Mia 280,Orl Mia 236,Jax Mia 347"


def test_s8_florida_has_its_tour_distances_tree_and_landmark():
    roads = [(a, b, int(miles)) for a, b, miles in map(str.split, ROADS.split(","))]
    table = ArcTable(roads, directed=False)
    best = ["Orl", "Jax", "Tal", "Tam", "Mia", "Orl"]
    assert tour(table, "Orl") in ((best, 1096, True), (best[::-1], 1096, True))
    detour = ArcTable([road for road in roads if road[:2] != ("Tam", "Mia")], directed=False)
    assert tour(detour, "Orl").cost == 1107
    assert {tour(table, city).cost for city in table.states} == {1096}
    assert distances(table, "Tal") == {"Tal": 0, "Jax": 164, "Tam": 275, "Orl": 305, "Mia": 511}
    assert sum(miles for _, _, miles in spanning_tree(table)) == 626
    estimate = Landmarks(table, ["Jax"]).distance_to("Mia")
    assert estimate("Orl") == 206
    assert check_estimate(table.problem("Orl", "Mia", heuristic=estimate)) == (None, None)
    by_way_of_jax = table.problem("Orl", "Mia", heuristic=lambda city: 488 * (city == "Orl"))
    assert check_estimate(by_way_of_jax).overestimate == ("Orl", 488, 236)


SOLVED = "012345678"
BESIDE = [[b for b in range(9) if abs(a // 3 - b // 3) + abs(a % 3 - b % 3) == 1] for a in range(9)]


def slides(board):
    blank = board.index("0")
    for square in BESIDE[blank]:
        tiles = list(board)
        tiles[blank], tiles[square] = tiles[square], "0"
        yield "".join(tiles), 1


def misplaced(board):
    return sum(tile not in ("0", home) for tile, home in zip(board, SOLVED, strict=True))


def manhattan(board):
    tiles = [(at, int(tile)) for at, tile in enumerate(board) if tile != "0"]
    return sum(abs(at // 3 - tile // 3) + abs(at % 3 - tile % 3) for at, tile in tiles)


def puzzle(board, heuristic=manhattan):
    return Problem(board, slides, SOLVED.__eq__, heuristic, goals=[SOLVED], predecessors=slides)


@pytest.mark.parametrize(
    ("strategy", "options"),
    [(name, {}) for name in ("astar", "idastar", "rbfs", "bidirectional")]
    + [("smastar", {"nodes": 1000}), ("branch_and_bound", {"bound": 30})],
)
def test_s9_optimal_strategies_solve_the_8_puzzle_in_the_fewest_moves(strategy, options):
    assert solve(puzzle("312645780"), strategy, **options).cost == 4
    assert solve(puzzle("724506831"), strategy, **options).cost == 26


def test_s9_half_the_boards_are_solvable_and_the_hardest_take_31_moves():
    assert (misplaced("724506831"), manhattan("724506831")) == (8, 18)
    assert solve(puzzle("876041253")).cost == solve(puzzle("806547231")).cost == 31
    search = Search(puzzle("021345678"), "bfs")
    assert list(search) == []
    assert search.statistics.expanded == 181_440


def test_s9_pattern_databases_save_work_and_keep_the_optimum():
    def database(others):
        blur = str.maketrans(others, "****")
        return PatternDatabase(lambda b: b.translate(blur), [SOLVED.translate(blur)], slides)

    better = solve(puzzle("724506831", maximum(manhattan, database("1234"), database("5678"))))
    assert better.cost == 26
    assert better.expanded < solve(puzzle("724506831")).expanded / 2


@pytest.mark.parametrize(("strategy", "generated"), [("bfs", 111_110), ("iddfs", 123_450)])
def test_s10_iterative_deepening_generates_little_more_than_breadth_first(strategy, generated):
    def digits(word):
        return [(word + digit, 1) for digit in "0123456789" if len(word) < 5]

    path = solve(Problem("", digits, "99999".__eq__), strategy, mode="tree")
    assert path.statistics.generated == generated


def test_s10_the_effective_branching_factor_inverts_the_size_of_a_uniform_tree():
    assert effective_branching_factor(52, 5) == pytest.approx(1.91673, rel=1e-5)
    assert effective_branching_factor(111_110, 5) == pytest.approx(10)
    assert effective_branching_factor(10**6, 10**6) == pytest.approx(1)


def test_s11_the_simple_strategies_are_special_cases_of_best_first(compared):
    assert visited(multiples_of(13), "ucs") == visited(multiples_of(13), "bfs")
    compared.heuristic = None
    assert visited(compared, BestFirst(lambda node: -node.depth)) == visited(compared, "dfs")
    assert visited(compared, "astar") == visited(compared, "ucs")
