"""Textbook problems with known answers, from Python and from the bundled knowledge bases."""

from collections import Counter
from itertools import combinations

import pytest

from logic import KnowledgeBase
from logic.csp import Model
from logic.search import Search, solve


def loaded(name):
    kb = KnowledgeBase()
    kb.consult(f"kb/{name}.pl")
    return kb


def queens(n):
    model = Model()
    rows = model.vars(n, range(1, n + 1))
    for slope in (0, 1, -1):
        model.all_different(row + slope * column for column, row in enumerate(rows))
    return model


def test_eight_queens_have_92_solutions_24_up_to_rotation_and_12_up_to_reflection():
    boards = [tuple(solution.values()) for solution in queens(8).solutions(order="first")]
    assert (len(boards), queens(8).count(), boards[0]) == (92, 92, (1, 5, 8, 6, 3, 7, 2, 4))

    def turns(board):
        for _ in range(4):
            board = tuple(8 - board.index(row) for row in range(1, 9))
            yield board

    assert len({min(turns(board)) for board in boards}) == 24
    assert len({min(*turns(board), *turns(board[::-1])) for board in boards}) == 12
    found = [tuple(answer["Rows"]) for answer in loaded("queens").query("queens(8, Rows)")]
    assert sorted(found) == boards


def test_filling_columns_without_attacks_gives_2057_states():
    by_depth = [8, 42, 140, 344, 568, 550, 312, 92]
    search = queens(8).solutions("backtracking")
    assert (len(list(search)), search.statistics.by_depth) == (92, by_depth)
    problem, depths = queens(8).problem(), Counter()
    states = [problem.start]
    for state in states:
        depths[len(state)] += 1
        states += [successor for successor, _ in problem.successors(state)]
    assert (list(depths.values()), len(states)) == ([1, *by_depth], 2057)
    assert solve(problem, "dfs").states[-1] == (1, 5, 8, 6, 3, 7, 2, 4)


def test_eight_queens_on_any_free_squares_can_be_placed_in_178_trillion_orders():
    squares = [64 - placed for placed in range(8)]
    model = Model()
    for free in squares:
        model.var(range(free))
    assert model.count() == 178_462_987_637_760


@pytest.mark.parametrize("strategy", ["dfs", "bfs", "iddfs", "ucs", "astar", "greedy"])
def test_any_frontier_can_drive_a_model(strategy):
    found = {path.states[-1] for path in Search(queens(4).problem(), strategy)}
    assert found == {(2, 4, 1, 3), (3, 1, 4, 2)}


def test_the_delivery_robot_has_one_schedule_which_arc_consistency_finds():
    model = Model()
    a, b, c, d, e = model.vars("ABCDE", range(1, 5))
    for constraint in (b != 3, c != 2, a != b, b != c, b != d, c < d, a == d):
        model.require(constraint)
    for task in (a, b, c, d):
        model.require(e < task)
    assert list(model.arc_consistent().values()) == [[4], [2], [3], [4], [1]]
    assert [list(found.values()) for found in model.solutions()] == [[4, 2, 3, 4, 1]]
    work = model.compare()
    assert {statistics.solutions for statistics in work.values()} == {1}
    assert work["generate_and_test"].assignments == 1024
    assert (work["backtracking"].by_depth, work["backtracking"].assignments) == (
        [4, 9, 21, 6, 1],
        164,
    )
    answers = loaded("delivery").query("schedule(A, B, C, D, E)")
    assert [list(answer.values()) for answer in answers] == [[4, 2, 3, 4, 1]]


def colouring(name, colours):
    kb, model = loaded("colouring"), Model()
    regions = kb.once("regions(Map, Regions)", Map=name)["Regions"]
    colour = dict(zip(regions, model.vars(regions, colours), strict=True))
    for answer in kb.query("border(Map, A, B)", Map=name):
        if {answer["A"], answer["B"]} <= colour.keys():
            model.require(colour[answer["A"]] != colour[answer["B"]])
    return model


@pytest.mark.parametrize(("colours", "count"), [(2, 0), (3, 18), (4, 768)])
def test_australia_has_the_known_colourings(colours, count):
    assert colouring("australia", "rgby"[:colours]).count() == count
    goal = "colouring(australia, Colours, _)"
    assert len(list(loaded("colouring").query(goal, Colours=list("rgby"[:colours])))) == count


def test_the_48_states_need_four_colours_and_have_12_trillion_colourings():
    three = colouring("usa", range(3))
    assert (len(three.variables), len(three.constraints)) == (48, 105)
    assert (three.solve(), three.count()) == (None, 0)
    assert colouring("usa", range(4)).count() == 12_811_591_729_152
    assert not loaded("colouring").holds("colouring(usa, [a, b, c], _)")


def test_the_southern_states_need_three_colours():
    assert len(colouring("south", "ab").constraints) == 28
    assert [colouring("south", range(k)).count() for k in (2, 3, 4)] == [0, 12, 294_912]
    groups = {"green": "al ar ky md nc", "yellow": "de fl la ok sc tn wv", "blue": "ga ms tx va"}
    expected = {state: colour for colour, states in groups.items() for state in states.split()}
    for method in ("propagation", "backtracking"):
        first = colouring("south", groups).solve(method, order="first")
        assert {variable.name: colour for variable, colour in first.items()} == expected
    pairs = loaded("colouring").once("colouring(south, C, Map)", C=list(groups))["Map"]
    assert dict(pair.args for pair in pairs) == expected


def test_the_crossword_has_one_filling_and_its_transpose():
    kb, model = loaded("crossword"), Model()
    expected = [["bee", "oaf", "art"], ["boa", "ear", "eft"]]
    assert [answer["Across"] for answer in kb.query("crossword(Across, _)")] == expected
    words = kb.once("words(Words)")["Words"]
    across, down = model.vars(3, words), model.vars(3, words)
    model.all_different(across + down)
    for i, row in enumerate(across):
        for j, column in enumerate(down):
            model.require(lambda a, d, i=i, j=j: a[j] == d[i], row, column)
    assert sorted([found[row] for row in across] for found in model.solutions()) == expected


@pytest.mark.parametrize(("k", "guests"), [(1, range(1, 10)), (2, range(1, 7)), (3, [])])
def test_the_largest_party_has_everyone_know_and_not_know_k_others(k, guests):
    known = {(int(a), int(b)) for a, b in "12 13 17 18 23 27 34 37 45 46 47 56 57 67 78 89".split()}
    model = Model()
    comes = dict(enumerate(model.vars(9, range(2)), 1))
    for person, invited in comes.items():
        for pairs in (known, set(combinations(comes, 2)) - known):
            others = sum(comes[sum(pair) - person] for pair in pairs if person in pair)
            model.require((invited == 1).implies(others >= k))
    best = model.maximize(sum(comes.values()))
    assert [person for person in comes if best.solution[comes[person]]] == list(guests)
    assert (best.value, best.is_optimal) == (len(guests), True)


def test_the_bundled_sudoku_has_one_solution_and_the_job_shop_takes_44():
    (answer,) = loaded("sudoku").query("puzzle(hard, Rows), sudoku(Rows)")
    lines = [*answer["Rows"], *zip(*answer["Rows"], strict=True)]
    assert all(sorted(line) == list(range(1, 10)) for line in lines)
    assert loaded("jobshop").once("schedule(_, Makespan)")["Makespan"] == 44
