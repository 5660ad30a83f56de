"""Tables under what-if blocks, copies, pickles, `map` and the sandbox."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from logic import BudgetExceeded, KnowledgeBase, PrologError

RULES = """
:- table path/2, cost(_, _, min), route(_, _, lattice(shorter)).
:- dynamic edge/2.
path(X, Y) :- path(X, Z), edge(Z, Y).
path(X, Y) :- edge(X, Y).
cost(X, Y, 1) :- edge(X, Y).
cost(X, Y, N) :- cost(X, Z, M), edge(Z, Y), N is M + 1.
route(X, Y, [Y]) :- edge(X, Y).
route(X, Y, [Y|R]) :- route(X, Z, R), edge(Z, Y).
shorter(A, B, C) :- length(A, N), length(B, M), ( N =< M -> C = A ; C = B ).
edge(1, 2). edge(2, 3). edge(3, 1).
"""


def state(kb, values):
    return [values(kb, goal) for goal in ("path(1, X)", "cost(1, 3, X)", "route(1, 3, X)")]


AT_FIRST = [[1, 2, 3], [2], [[3, 2]]]
WITH_A_SHORT_CUT = [[1, 2, 3, 4], [1], [[3]]]
CHANGE = "assertz(edge(1, 3)), assertz(edge(3, 4))"


@pytest.mark.parametrize("duplicate", [KnowledgeBase.copy, lambda k: pickle.loads(pickle.dumps(k))])
def test_a_copy_has_the_declarations_and_tables_of_its_own(kb, values, duplicate):
    kb.load(RULES)
    assert state(kb, values) == AT_FIRST
    unfinished = kb.query("path(X, Y)")
    next(unfinished)
    other = duplicate(duplicate(kb))
    assert state(other, values) == AT_FIRST
    other.holds(CHANGE)
    assert state(other, values) == WITH_A_SHORT_CUT
    assert state(kb, values) == AT_FIRST
    assert len(list(unfinished)) == 8


def test_no_table_outlives_the_what_if_block_that_it_saw(kb, values):
    kb.load(RULES)
    for _ in range(2):
        with kb.what_if():
            kb.holds(CHANGE)
            assert state(kb, values) == WITH_A_SHORT_CUT
        assert state(kb, values) == AT_FIRST
        with kb.what_if():
            kb.load("path(1, far).")
            assert "far" in {answer["X"] for answer in kb.query("path(1, X)")}
        assert state(kb, values) == AT_FIRST


@pytest.mark.parametrize(
    ("change", "within"),
    [("table(p(max))", [3]), ("untable(p/1)", [1, 1, 2, 3]), ("table(p/1)", [1, 2, 3])],
)
def test_what_if_undoes_a_change_of_declaration(kb, values, change, within):
    kb.load(":- table p(min). p(2). p(1). p(3). p(1).")
    with kb.what_if():
        kb.holds(change)
        assert values(kb, "p(X)") == within
    assert values(kb, "p(X)") == values(kb.copy(), "p(X)") == [1]


def test_what_if_undoes_a_first_declaration(kb, values):
    kb.load("p(1). p(1).")
    with kb.what_if():
        kb.holds("table(p/1)")
        assert values(kb, "p(X)") == [1]
    assert values(kb, "p(X)") == [1, 1]


def test_each_row_of_a_map_starts_from_the_same_facts():
    kb = KnowledgeBase()
    kb.load(RULES)
    rows = [{"N": n} for n in range(4, 10)]
    with ThreadPoolExecutor(2) as pool:
        for executor in (None, pool):
            found = kb.map("assertz(edge(3, N)), path(1, X)", rows, executor=executor)
            assert [{a["X"] for a in each} for each in found] == [{1, 2, 3, r["N"]} for r in rows]


def test_a_sandbox_bounds_its_tables(values):
    kb = KnowledgeBase(sandbox=True, memory_limit=16 << 20)
    kb.load(RULES + ":- table n/1. n(0). n(X) :- n(Y), X is Y + 1.")
    with pytest.raises((PrologError, BudgetExceeded), match=r"memory|table"):
        kb.holds("n(_)")
    assert state(kb, values) == AT_FIRST
