"""What is Datalog and what is refused; budgets, rounds and proofs; the strategy."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from logic import BudgetExceeded, ExistenceError, KnowledgeBase, PrologError, ResourceError, Term
from logic.datalog import Datalog, DatalogError, NotDatalog

PATH = "path(X, Y) :- path(X, Z), edge(Z, Y).\npath(X, Y) :- edge(X, Y).\n"
CHAIN = ":- dynamic edge/2. edge(1, 2). edge(2, 3). edge(3, 4).\n"
ENDLESS = "n(0).\nn(X) :- n(Y), X is Y + 1.\n"


def values(kb, goal, **options):
    return sorted(answer["X"] for answer in kb.query(goal, strategy="datalog", **options))


def test_p2_looping_rules_have_their_least_model():
    kb = KnowledgeBase()
    kb.consult("kb/loops.pl")
    truths = [kb.holds(goal, strategy="datalog") for goal in ("i", "p", "r", "q", "p, q")]
    assert truths == [True, True, True, False, False]


def test_p6_a_left_recursive_ancestor_has_six_pairs():
    datalog = Datalog(PATH)
    datalog.add_facts("edge", parents := {(1, 2), (1, 3), (2, 4), (3, 5)})
    assert set(datalog.relation("path")) == parents | {(1, 4), (1, 5)}


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("p(X, Who) :- e(X, _).", "unsafe variable Who"),
        ("p(X, X).", "unsafe variable X"),
        ("p(X, Y) :- e(X, _), \\+ e(X, Y).", "unsafe variable Y"),
        ("p(X, Y) :- e(X, Y), X < Limit, Limit > 0.", "unsafe variable Limit"),
        ("p(X, Y) :- e(X, Y) ; e(X, _).", "unsafe variable Y"),
        ("p(X, Y) :- e(X, Y), \\+ q(X).", "recursion through negation: p/2 -> q/1 -> p/2"),
        ("p(X, N) :- e(X, _), aggregate_all(count, q(_), N).", "through an aggregate: p/2 -> q/1"),
        ("p(X, Y) :- e(X, Y), !.", "the cut is outside Datalog"),
        ("p(X, f(Y)) :- e(X, Y).", "f(Y) in p(X, f(Y)) is outside Datalog"),
        ("p(X, Y) :- e(X, Y), write(X).", "write(X) is outside Datalog"),
        ("p(X, Y) :- e(X, _), member(Y, [a]).", "member(Y, [a]) is outside Datalog"),
        ("p(X, Y) :- e(X, Y), call(Y).", "call(Y) is outside Datalog"),
        ("p(X, Y) :- e(X, _), Y is random(9).", "its value varies"),
        ("p(X, Y) :- e(X, _), aggregate_all(bag(Z), e(Z, _), Y).", "count, sum, min and max"),
        ("p(X, Y) :- e(X, _), ( e(_, Y) -> true ; Y = 0 ).", "only its first value"),
        (":- table p(_, min). p(X, Y) :- e(X, Y).", "p/2 is tabled with modes"),
        ("p(X, Y) => e(X, Y).", "p/2 has => rules"),
        ("p(X, Y) :- e(X, Y)" + ", (e(X, X) ; true)" * 13 + ".", "4,096 alternatives"),
    ],
)
def test_a_refusal_comes_first_and_names_the_line_and_the_cause(tmp_path, rule, cause):
    path = tmp_path / "rules.pl"
    path.write_text(f"e(1, 2).\nq(X) :- p(X, _).\n{rule}\n")
    datalog, rounds = Datalog(), []
    datalog.kb.consult(path)
    with pytest.raises(NotDatalog) as refusal:
        datalog.relation("p", observer=rounds.append)
    assert "rules.pl:3: " in str(refusal.value)
    assert cause in str(refusal.value)
    assert (refusal.value.line, rounds) == (3, [])


def test_a_refusal_can_come_back_from_another_process():
    with pytest.raises(NotDatalog) as refusal:
        Datalog("p(_).").relation("p")
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


def test_an_unknown_relation_is_an_error_that_suggests_a_name():
    datalog = Datalog(CHAIN + PATH + "far(X) :- pahh(1, X). two(1). two(1, 2).")
    with pytest.raises(ExistenceError, match=r":4: unknown procedure pahh/2; did you mean path/2"):
        datalog.relation("far")
    with pytest.raises(ExistenceError, match="unknown procedure egde"):
        datalog.relation("egde")
    with pytest.raises(DatalogError, match="two/1 or two/2"):
        datalog.relation("two")


def test_an_arithmetic_error_names_its_rule_unless_a_guard_comes_first():
    datalog = Datalog("v(0). v(2).\nbad(Y) :- v(X), Y is 4 / X.\nok(Y) :- v(X), X > 0, Y is 4 / X.")
    with pytest.raises(PrologError, match=r":2: .*zero"):
        datalog.relation("bad")
    assert list(datalog.relation("ok")) == [(2,)]


def test_an_endless_relation_ends_at_a_budget_or_the_memory_limit():
    datalog = Datalog(ENDLESS + CHAIN + PATH, memory=1 << 20)
    for budget in {"steps": 1000}, {"timeout": 0.001}:
        with pytest.raises(BudgetExceeded):
            datalog.relation("n", **budget)
    with pytest.raises(ResourceError, match=r":2: the memory limit .* n/1"):
        datalog.relation("n")
    assert len(datalog.relation("path")) == 6


def test_a_budget_spent_at_any_step_leaves_no_half_derived_relation():
    for steps in range(30):
        datalog = Datalog(CHAIN + PATH + "twice(X, Z) :- path(X, Y), path(Y, Z).")
        with pytest.raises(BudgetExceeded):
            datalog.relation("twice", steps=steps // 2)
        assert set(datalog.relation("twice")) == {(1, 3), (1, 4), (2, 4)}


@pytest.mark.parametrize("body", ["path(X, Z), edge(Z, Y)", "edge(X, Z), path(Z, Y)"])
def test_a_bound_argument_derives_only_what_it_needs(body):
    datalog = Datalog(f"path(X, Y) :- {body}. path(X, Y) :- edge(X, Y).")
    datalog.add_facts("edge", [(n, n + 1) for n in range(3000)])
    assert len(datalog.query("path(0, Y)", steps=100_000)) == 3000
    assert len(datalog.query("path(X, 3000)", steps=100_000)) == 3000
    with pytest.raises(BudgetExceeded):
        datalog.relation("path", steps=100_000)


def test_each_round_has_the_paths_of_one_length():
    rounds = []
    Datalog(CHAIN + PATH).relation("path", observer=rounds.append)
    lengths = [[end - start for start, end in each.facts[0]] for each in rounds]
    assert lengths == [[1, 1, 1], [2, 2], [3]]
    assert str(rounds[2]) == "stratum 1, round 3: path(1,4)"


def test_a_proof_goes_down_to_the_facts_of_arrays_and_of_files():
    datalog = Datalog(CHAIN + PATH)
    datalog.add_facts("edge", [(4, 1), (4, 5)])
    proof = datalog.why("path(X, 5)", X=3)
    assert [child.goal for child in proof.children] == [Term("path", 3, 4), Term("edge", 4, 5)]
    assert proof.source.line == 2
    assert datalog.why("path(5, _)") is None


def test_the_strategy_follows_changes_what_if_and_copies():
    kb = KnowledgeBase()
    kb.load(CHAIN + PATH)
    assert values(kb, "path(2, X)") == [3, 4]
    with kb.what_if():
        kb.add_facts("edge", [(4, 1)])
        other = pickle.loads(pickle.dumps(kb))
        assert values(kb, "path(2, X)") == [1, 2, 3, 4]
    assert values(kb, "path(From, X)", From=2) == [3, 4]
    assert values(other, "path(2, X)") == [1, 2, 3, 4]


def test_threads_share_a_knowledge_base():
    kb = KnowledgeBase()
    kb.load(PATH)
    kb.add_facts("edge", [(n, (n + 1) % 400) for n in range(400)])

    def count(_):
        return values(kb, "aggregate_all(count, path(_, _), X)")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count, range(8))) == [[160_000]] * 8


def test_a_sandbox_stops_an_endless_relation():
    kb = KnowledgeBase(sandbox=True, timeout=0.1)
    kb.load(ENDLESS + "big(2). big(X) :- big(Y), X is Y * Y.")
    for goal in "n(X)", "big(X)":
        with pytest.raises((BudgetExceeded, ResourceError)):
            values(kb, goal)


def test_the_bundled_rules_give_what_tabling_gives():
    kb = KnowledgeBase()
    kb.consult("kb/packages.pl")
    for goal in "needs(shop, X)", "in_cycle(X)", "exposed(X, _)", "unused(X)", "weight(shop, X)":
        assert values(kb, goal) == sorted({answer["X"] for answer in kb.query(goal)}) != []
