import pickle
import random
from itertools import combinations, pairwise, permutations
from math import cos, dist, inf, sin, tau

import numpy as np
import pytest
from scipy.sparse import csgraph, csr_array

from logic.engine.errors import BudgetExceeded
from logic.search import (
    ArcTable,
    Landmarks,
    NegativeCycle,
    Search,
    all_distances,
    check_estimate,
    distances,
    solve,
    spanning_tree,
    tour,
)


def random_tables(number, *, least_cost=0, density=2, most=7):
    for seed in range(number):
        r = random.Random(seed)
        size = r.randint(2, most)
        arcs = [
            (r.randrange(size), r.randrange(size), r.randint(least_cost, 9))
            for _ in range(density * size)
        ]
        matrix = np.full((size, size), inf)
        for tail, head, cost in arcs:
            matrix[tail, head] = min(matrix[tail, head], cost)
        yield ArcTable(arcs, states=range(size)), matrix


def floyd_warshall(matrix):
    matrix = np.minimum(matrix, np.where(np.eye(len(matrix)), 0, inf))
    for middle in range(len(matrix)):
        matrix = np.minimum(matrix, matrix[:, [middle]] + matrix[middle])
    return matrix


def test_distances_match_floyd_warshall_or_come_with_a_real_negative_cycle():
    cycles = 0
    for table, matrix in random_tables(200, least_cost=-2):
        exact = floyd_warshall(matrix)
        if exact.diagonal().min() < 0:
            cycles += 1
            with pytest.raises(NegativeCycle) as caught:
                all_distances(table)
            assert caught.value.cycle[0] == caught.value.cycle[-1]
            assert sum(matrix[arc] for arc in pairwise(caught.value.cycle)) < 0
            continue
        rows = {a: {b: d for b, d in enumerate(row) if d < inf} for a, row in enumerate(exact)}
        assert all_distances(table) == rows
        assert distances(table, 0) == rows[0]
    assert 20 < cycles < 180


def test_rounding_makes_no_negative_cycle():
    table = ArcTable([(0, 1, 0.3), (1, 2, -0.1), (2, 0, -0.2)])
    assert all_distances(table)[0] == pytest.approx({0: 0, 1: 0.3, 2: 0.2})


def test_a_spanning_forest_weighs_what_kruskals_does_even_with_free_and_negative_arcs():
    for table, _ in random_tables(100, least_cost=-3):
        parts, costs = {state: {state} for state in table.states}, []
        for tail, head, cost in sorted(table, key=lambda arc: arc[2]):
            if head not in parts[tail]:
                joined = parts[tail] | parts[head]
                parts.update(dict.fromkeys(joined, joined))
                costs.append(cost)
        assert [cost for _, _, cost in spanning_tree(table)] == costs
        assert set(spanning_tree(table)) <= set(table)


@pytest.mark.parametrize("revisit", [False, True])
def test_an_exact_tour_is_the_best_permutation(revisit):
    for table, matrix in random_tables(60, density=4):
        costs = floyd_warshall(matrix) if revisit else matrix
        orders = ((0, *middle, 0) for middle in permutations(range(1, len(matrix))))
        least = min(sum(costs[arc] for arc in pairwise(order)) for order in orders)
        found = tour(table, revisit=revisit)
        assert (found.cost if found else inf) == least
        assert not found or sum(costs[arc] for arc in pairwise(found.states)) == least


def test_a_heuristic_tour_is_whole_and_near_the_optimum_when_costs_differ_by_direction():
    ratios = []
    for table, matrix in random_tables(30, least_cost=1, density=12, most=11):
        found, costs = tour(table, 1, revisit=True, exact=False), floyd_warshall(matrix)
        assert sorted(found.states[1:]) == table.states
        assert found.cost == sum(costs[arc] for arc in pairwise(found.states))
        ratios.append(found.cost / tour(table, revisit=True).cost)
    assert 1 <= min(ratios) <= np.mean(ratios) < 1.1


def test_a_large_tour_of_points_on_a_circle_goes_round_it():
    angles = np.random.default_rng(1).random(100) * tau
    points = {angle: (cos(angle), sin(angle)) for angle in angles}
    arcs = [(a, b, dist(points[a], points[b])) for a, b in combinations(points, 2)]
    found = tour(ArcTable(arcs, directed=False), min(angles))
    assert not found.optimal
    assert found.states[1:-1] in (sorted(angles)[1:], sorted(angles)[:0:-1])


def test_a_heuristic_that_finds_no_tour_does_not_claim_that_there_is_none():
    star = ArcTable([(0, leaf) for leaf in range(1, 30)], directed=False)
    with pytest.raises(BudgetExceeded, match="revisited"):
        tour(star)
    assert tour(star, revisit=True).cost == 58
    with pytest.raises(ValueError, match="at most 22 states, not 30"):
        tour(star, exact=True)


def test_landmarks_are_consistent_on_one_way_and_disconnected_graphs():
    for table, matrix in random_tables(60, most=12):
        problem = table.problem(0, 1, heuristic=Landmarks(table, count=3).distance_to(1))
        assert check_estimate(problem) == (None, None)
        path = solve(problem)
        assert (path.cost if path else inf) == floyd_warshall(matrix)[0, 1]


def test_a_sparse_matrix_is_a_table_that_survives_pickling():
    matrix = csr_array(np.random.default_rng(1).integers(0, 9, (30, 30)) // 7 * 1.5)
    table = pickle.loads(pickle.dumps(ArcTable.from_matrix(matrix)))
    found = {p.states[-1]: p.cost for p in Search(table.problem(0, is_goal=lambda _: True), "ucs")}
    assert found == dict(enumerate(csgraph.dijkstra(matrix, indices=0)))


def test_two_searches_of_one_table_can_take_turns():
    table = ArcTable(pairwise(range(5)), directed=False)
    left, right = (Search(table.problem(end, *range(5)), "ucs") for end in (0, 4))
    ends = [(a.states[-1], b.states[-1]) for a, b in zip(left, right, strict=True)]
    assert ends == [(0, 4), (1, 3), (2, 2), (3, 1), (4, 0)]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ArcTable([(1, 2, "far")]), r"number for the cost, not \(1, 2, 'far'\)"),
        (lambda: ArcTable([([], 2)]), "hashable"),
        (lambda: ArcTable([(1, 2, 3, 4)]), r"\(tail, head, cost\)"),
        (lambda: ArcTable([(1, 2, float("nan"))]), "from 1 to 2 is not a number"),
        (lambda: ArcTable([(1, 2)]).problem(1, 3), "3 is not a state"),
        (lambda: ArcTable.numbered([0], {0: 0}, [0], [1], [1]), "between 0 and 0"),
    ],
)
def test_a_malformed_table_names_its_fault(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()
