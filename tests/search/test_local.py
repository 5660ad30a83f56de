"""Local search, against worked problems L1 and L2."""

from collections import Counter
from functools import cache
from itertools import combinations, pairwise, product

import pytest

from logic import BudgetExceeded, KnowledgeBase, PrologError
from logic.search import Landscape, local_search
from logic.search.local import STRATEGIES
from logic.search.local_strategies import acceptance

N = 6
PAIRS = list(combinations(range(N), 2))


@cache
def attacks(board):
    return sum(abs(board[a] - board[b]) in (0, b - a) for a, b in PAIRS)


def moves(board):
    return [(*board[:c], r, *board[c + 1 :]) for c in range(N) for r in range(N) if r != board[c]]


QUEENS = Landscape(attacks, moves, random_state=lambda r: tuple(r.choices(range(N), k=N)), target=0)
RULES = """
:- use_module(library(search)).
flip([B|Bs], [C|Bs]) :- C is 1 - B.
flip([B|Bs], [B|Cs]) :- flip(Bs, Cs).
bits(Bs) :- length(Bs, 12), maplist([B]>>random_between(0, 1, B), Bs).
word(_, high).
"""


def test_l1_hill_climbing_solves_one_board_in_ten():
    @cache
    def success(board):
        if attacks(board) == 0:
            return 1
        near = moves(board)
        lowest = min(map(attacks, near))
        best = [each for each in near if attacks(each) == lowest < attacks(board)]
        return sum(map(success, best)) / len(best) if best else 0

    exact = sum(map(success, product(range(N), repeat=N))) / N**N
    assert (exact, 1 / exact) == pytest.approx((0.101827, 9.82054), rel=1e-5)
    runs = [local_search(QUEENS, seed=seed, restarts=500).runs for seed in range(600)]
    assert sum(runs) / len(runs) == pytest.approx(1 / exact, rel=0.12)  # three standard errors


@pytest.mark.parametrize(
    ("temperature", "chance"), [(10, 0.818731), (1, 0.135335), (0.5, 0.0183156)]
)
def test_l2_annealing_accepts_a_worse_move(temperature, chance):
    assert acceptance(2, temperature) == pytest.approx(chance, rel=1e-5)
    uphill = Landscape(lambda n: 2 * n, lambda n: [n + 1])
    found = local_search(uphill, "annealing", 0, seed=1, temperature=temperature, cooling=1)
    assert (len(found.history) - 1) / 10_000 == pytest.approx(chance, abs=0.012)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_seed_fixes_the_history_which_ends_at_the_best(strategy):
    found, again, other = (local_search(QUEENS, strategy, seed=n, restarts=99) for n in (1, 1, 2))
    assert found == again != other
    assert found.cost == attacks(found.state) == 0
    assert found.history[-1].state == found.state
    assert all(step.cost == attacks(step.state) for step in found.history)


@pytest.mark.parametrize("strategy", ["steepest", "stochastic", "first_choice"])
def test_a_climb_goes_down_by_single_moves_and_sideways_only_if_allowed(strategy):
    solved = Counter()
    for seed, sideways in product(range(40), (0, 50)):
        found = local_search(QUEENS, strategy, seed=seed, sideways=sideways)
        solved[sideways] += found.cost == 0
        for before, after in pairwise(found.history):
            assert after.state in moves(before.state)
            assert after.cost < before.cost + bool(sideways)
    assert solved[50] > 2 * solved[0]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_each_strategy_runs_over_rules(strategy):
    kb = KnowledgeBase()
    kb.load(RULES)
    options = "[seed(3), target(0), random_state(bits), history(History)]"
    goal = f"local_search({strategy}, flip, sum_list, _, Best, Cost, {options})"
    answer = kb.once(goal)
    assert (answer["Best"], answer["Cost"]) == ([0] * 12, 0)
    assert answer["History"][0].args[:2] == (1, 0)
    assert answer == kb.once(goal)


def test_bad_settings_and_spent_budgets():
    with pytest.raises(TypeError, match="steepest has no option width"):
        local_search(QUEENS, width=3)
    with pytest.raises(ValueError, match="needs random_state"):
        local_search(Landscape(attacks, moves))
    with pytest.raises(BudgetExceeded):
        local_search(QUEENS, "annealing", steps=10, seed=1)
    kb = KnowledgeBase()
    kb.load(RULES)
    with pytest.raises(PrologError, match="cost must give a number"):
        kb.once("local_search(beam, flip, word, [0], _, _)")
    with pytest.raises(PrologError, match="the strategies are"):
        kb.once("local_search(tabu, flip, sum_list, [0], _, _)")
    with pytest.raises(BudgetExceeded):
        kb.once("local_search(steepest, succ, [N, C]>>(C is -N), 0, _, _)", timeout=0.05)
