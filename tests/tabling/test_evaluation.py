"""Worked problems, loops that have no answer, and evaluations that are cut short or overlap."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from logic import BudgetExceeded, KnowledgeBase, PrologError, ResourceError, Term

STRATEGIES = ["dfs", "cut", "bfs", "iddfs", "astar"]
RING = """
    :- table left/2, right/2.
    left(X, Y) :- left(X, Z), edge(Z, Y).
    left(X, Y) :- edge(X, Y).
    right(X, Y) :- edge(X, Z), right(Z, Y).
    right(X, Y) :- edge(X, Y).
"""


def ring(kb, size):
    kb.load(RING)
    kb.add_facts("edge", [(n, (n + 1) % size) for n in range(size)])
    return list(range(size))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_p2_looping_rules_end_with_the_least_model(kb, strategy):
    kb.load(":- table i/0, p/0. :- dynamic q/0. i :- p, q. i :- r. p :- i. r.")
    assert not kb.holds("p, q", strategy=strategy)
    assert [goal for goal in "ipqr" if kb.holds(goal, strategy=strategy)] == ["i", "p", "r"]


def test_p6_a_left_recursive_ancestor_has_six_pairs(kb, values):
    kb.load(RING + "edge(1, 2). edge(1, 3). edge(2, 4). edge(3, 5).")
    assert values(kb, "left(A, B), X = [A, B]") == [[1, 2], [1, 3], [1, 4], [1, 5], [2, 4], [3, 5]]


def test_s3_tasmania_is_not_among_the_six_regions_reached(kb, values):
    kb.load("""
        :- table reach/2, steps(_, _, min).
        reach(X, X).
        reach(X, Z) :- next(X, Y), reach(Y, Z).
        steps(X, X, 0).
        steps(X, Z, N) :- steps(X, Y, M), next(Y, Z), N is M + 1.
        next(X, Y) :- border(X, Y) ; border(Y, X).
    """)
    borders = "wa-nt nt-q q-nsw nsw-v wa-sa sa-nsw nt-sa sa-v sa-q"
    kb.add_facts("border", [tuple(pair.split("-")) for pair in borders.split()])
    assert not kb.holds("reach(wa, t)")
    assert kb.once("aggregate_all(count, current_table(_, _), N)")["N"] == 6
    layers = [values(kb, "steps(v, X, N), N =:= Layer", Layer=n) for n in range(4)]
    assert layers == [["v"], ["nsw", "sa"], ["nt", "q", "wa"], []]


def test_the_bundled_knowledge_base_follows_a_revocation(kb, values):
    kb.consult(Path(__file__).parents[2] / "kb" / "access.pl")
    assert values(kb, "may_read(X, payroll)") == ["ana", "ben"]
    assert values(kb, "distance(cy, staff, X)") == [3]
    assert values(kb, "retract(member_of(ana, finance)), may_read(X, payroll)") == ["ben"]


@pytest.mark.parametrize(
    "negation",
    ["tnot(win(Y))", "\\+ win(Y)", "not(win(Y))", "( win(Y) -> fail ; true )", "lost(Y)"],
)
def test_a_loop_through_negation_is_an_error_that_shows_it(kb, negation):
    kb.load(f"""
        :- table win/1.
        win(X) :- move(X, Y), {negation}.
        lost(X) :- win(X), !, fail.
        lost(_).
    """)
    kb.add_facts("move", [("a", "b"), ("b", "c"), ("c", "a"), ("x", "y")])
    for _ in range(2):
        with pytest.raises(PrologError, match=r"negation: win\(c\) -> win\(a\) -> win\(b\) -> win"):
            kb.holds("win(a)")
    assert kb.holds("win(x)")
    kb.remove_facts("move", [("c", "a")])
    assert [node for node in "abc" if kb.holds("win(X)", X=node)] == ["b"]


@pytest.mark.parametrize(
    "goal",
    [
        "findall(Y, t(Y), L), length(L, X)",
        "aggregate_all(count, t(_), X)",
        "aggregate_all(max(Y), t(Y), X)",
        "setof(Y, t(Y), [X|_])",
        "forall(t(Y), Y > 0), X = 2",
        "Goal = (\\+ t(_)), call(Goal), X = 2",
        "Goal = (t(_) -> X = 2 ; X = 3), call(Goal)",
        "( t(_) *-> X = 2 ; X = 3 )",
        "include([Y]>>(t(Z), Z = Y), [1, 2], [X|_])",
        "ignore(t(X))",
    ],
)
def test_no_conclusion_is_drawn_from_an_incomplete_table(kb, goal):
    kb.load(f":- table t/1. t(X) :- {goal}. t(1).")
    with pytest.raises(PrologError) as raised:
        kb.holds("t(_)")
    assert raised.value.term.args[0].name == "loop_through"


DIAMOND = "e(a, b). e(a, c). e(b, d). e(c, d). e(b, c). e(d, e). :- table ways(_, sum). ways(a, 1)."


@pytest.mark.parametrize(
    "body", ["ways(Y, N), e(Y, X)", "ways(Y, M), ways(a, K), e(Y, X), N is M * K"]
)
def test_a_sum_that_would_count_twice_is_an_error(kb, body):
    kb.load(f"{DIAMOND} ways(X, N) :- {body}.")
    with pytest.raises(PrologError, match=r"before it was finished.*ways\(.* -> ways\("):
        kb.holds("ways(_, _)")


def test_a_sum_may_recurse_through_finished_sums(kb, values):
    kb.load(f"{DIAMOND} ways(X, N) :- e(Y, X), ways(Y, N).")
    assert values(kb, "ways(_, X)") == [1, 1, 2, 3, 3]
    kb.load(":- table t(_, sum). t(a, 1). t(X, N) :- t(a, N), e(a, Y), e(Y, X).")
    assert values(kb, "t(_, X)") == [1, 1, 2]


def test_tnot_of_a_plain_predicate_says_what_to_do(kb):
    kb.load("p(1).")
    with pytest.raises(PrologError, match=r"^tnot/1: .* p/1 \(table it"):
        kb.holds("tnot(p(2))")


def test_an_exception_leaves_no_half_filled_table(kb, values):
    armed = [True]
    kb.load("""
        :- table t/1, u/1, safe/1.
        t(0).
        t(X) :- u(Y), Y < 5, X is Y + 1, ( X =:= 3, armed -> throw(oops) ; true ).
        u(X) :- t(X).
        safe(X) :- catch(t(X), oops, X = caught).
    """)

    @kb.predicate(name="armed")
    def is_armed() -> bool:
        return armed[0]

    assert values(kb, "safe(X)") == ["caught"]
    assert values(kb, "catch(t(_), X, true), catch(u(_), X, true)") == ["oops"]
    armed[0] = False
    assert values(kb, "u(X)") == values(kb, "t(X)") == list(range(6))


@pytest.mark.parametrize("name", ["left", "right"])
def test_a_budget_spent_at_any_step_leaves_no_half_filled_table(kb, values, name):
    nodes = ring(kb, 4)
    spent = 0
    for steps in range(60):
        kb.holds("abolish_all_tables")
        try:
            kb.holds(f"{name}(0, _)", steps=steps)
        except BudgetExceeded:
            spent += 1
        assert values(kb, f"{name}(2, X)") == values(kb, f"{name}(0, X)") == nodes
    assert 5 < spent < 60


def test_a_time_limit_stops_an_endless_table(values):
    kb = KnowledgeBase()
    kb.load(":- table n/1. n(0). n(X) :- n(Y), X is Y + 1.")
    with pytest.raises(BudgetExceeded):
        kb.holds("n(_)", timeout=0.02)
    assert values(kb, "catch(call_with_time_limit(0.02, n(_)), X, true)") == ["time_limit_exceeded"]


@pytest.mark.parametrize(
    "clauses",
    [
        "t(0). t(X) :- t(Y), X is Y + 1.",
        "t(0). t(s(X)) :- t(X).",
        "t(X) :- t(f(X)).",
        "t(_) :- between(1, inf, N), u(N), fail. u(N) :- t(_), N > 0.",
        "t(a). t(X) :- t(Y), atom_concat(Y, a, X).",
        "t(1). t(X) :- t(Y), X is Y * 1000.",
    ],
)
def test_an_infinite_table_ends_in_a_resource_error(values, clauses):
    kb = KnowledgeBase(stack_limit=4 << 20)
    kb.load(f":- table t/1, u/1. {clauses}")
    nodes = ring(kb, 50)
    for _ in range(2):
        with pytest.raises(ResourceError):
            kb.holds("t(_)", timeout=10)
    assert values(kb, "right(0, X)") == nodes


def test_complete_tables_give_way_to_new_ones():
    kb = KnowledgeBase(stack_limit=2 << 20)
    kb.load(":- table twice/2. twice(X, Y) :- Y is 2 * X.")
    total = kb.once("aggregate_all(sum(Y), (between(1, 50000, X), twice(X, Y)), S)")["S"]
    assert total == 50_000 * 50_001


def test_a_cyclic_term_is_refused(kb):
    kb.load(":- table t/1. t(_).")
    assert kb.holds("X = f(X), catch(t(X), error(type_error(acyclic_term, _), _), Y = 1), Y == 1")


def test_a_chain_of_calls_may_be_long():
    kb = KnowledgeBase()
    kb.load(RING)
    kb.add_facts("edge", [(n, (n + 1) % 50_000) for n in range(50_000)])
    assert not kb.holds("right(0, nowhere)")


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_gives_each_answer_once(values, strategy):
    kb = KnowledgeBase()
    nodes = ring(kb, 60)
    assert values(kb, "(left(0, X) ; right(0, X))", strategy=strategy) == sorted(nodes * 2)


@pytest.mark.parametrize("strategy", ["bfs", "iddfs", "astar"])
def test_an_endless_table_does_not_starve_a_fair_strategy(strategy):
    kb = KnowledgeBase()
    kb.load("""
        :- table n/1.
        n(0).
        n(X) :- n(Y), X is Y + 1.
        goal(X) :- n(X), X < 0.
        goal(X) :- length(L, 3), maplist(=(a), L), X = L.
    """)
    assert kb.once("goal(X)", strategy=strategy, steps=10**6)["X"] == ["a"] * 3


def test_a_query_inside_an_evaluation_fills_its_own_table(kb, values):
    kb.load(":- table t/1. t(0). t(X) :- t(Y), Y < 3, peek(Y), X is Y + 1.")
    seen = []

    @kb.predicate
    def peek(number) -> bool:
        if number == 1 and not seen:
            seen.append(None)
            seen.append(values(kb, "t(X)"))
        return True

    assert values(kb, "t(X)") == seen[1] == [0, 1, 2, 3]


def test_a_change_during_an_evaluation_is_seen_by_the_next_query(kb, values):
    kb.load(
        ":- table t/1. :- dynamic f/1. f(1). t(X) :- f(X). t(_) :- \\+ f(2), assertz(f(2)), fail."
    )
    assert values(kb, "t(X)") == [1]
    assert values(kb, "t(X)") == [1, 2]


def test_threads_fill_the_same_tables_while_another_abolishes_them(values):
    kb = KnowledgeBase()
    nodes = ring(kb, 150)

    def work(number):
        if number % 4 == 3:
            return kb.holds("abolish_all_tables, asserta(edge(0, 1))") and nodes
        return values(kb, f"right({number}, X)" if number % 2 else f"left(Y, X), Y == {number}")

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert all(found == nodes for found in pool.map(work, range(24)))
    finally:
        sys.setswitchinterval(interval)


def test_python_objects_are_told_apart_by_identity(kb):
    kb.load(":- table wrap/2. wrap(X, box(X)).")
    for item in (object(), object()):
        assert kb.once("wrap(X, Y)", X=item)["Y"] == Term("box", item)
