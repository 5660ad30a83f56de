"""Proofs through tables."""

import random

import pytest

from logic import KnowledgeBase, Term


def check_path_proof(proof, edges, above=()):
    """Each step follows from its children by a rule for paths, and none rests on itself."""
    start, end = proof.goal.args
    assert proof.goal not in above
    if proof.goal.name == "edge":
        assert (proof.kind, (start, end) in edges) == ("fact", True)
        return
    stops = [stop for child in proof.children for stop in child.goal.args]
    assert [start, *stops[1::2]] == [*stops[::2], end] != [start]
    for child in proof.children:
        check_path_proof(child, edges, (*above, proof.goal))


@pytest.mark.parametrize("strategy", ["dfs", "bfs"])
@pytest.mark.parametrize(
    "body", ["path(X, Y), edge(Y, Z)", "edge(X, Y), path(Y, Z)", "path(X, Y), other(Y, Z)"]
)
def test_each_path_of_a_cyclic_graph_has_a_proof_that_is_not_circular(kb, body, strategy):
    chance = random.Random(1)
    edges = {(chance.randrange(6), chance.randrange(6)) for _ in range(9)}
    kb.load(f":- table path/2. path(X, Z) :- {body}. path(X, Y) :- edge(X, Y).")
    kb.load("other(X, Y) :- path(X, Y).")
    kb.add_facts("edge", sorted(edges))
    for answer in list(kb.query("path(X, Y)"))[::3]:
        proof = kb.why("path(X, Y), Y == End", X=answer["X"], End=answer["Y"], strategy=strategy)
        assert proof.children[0].goal == Term("path", answer["X"], answer["Y"])
        check_path_proof(proof.children[0], edges)


def test_a_proof_goes_through_negation_and_a_minimum_and_follows_the_facts(kb):
    kb.consult("kb/access.pl")
    steps = kb.why("may_read(ana, handbook)").children
    assert [step.kind for step in steps] == ["fact", "rule", "fact", "negation"]

    def memberships():
        steps = kb.why("distance(ben, staff, N)").walk()
        return [step.goal.args[1] for step in steps if step.goal.name == "member_of"]

    assert memberships() == ["audit", "finance", "staff"]
    kb.add_facts("member_of", [("audit", "staff")])
    assert memberships() == ["audit", "staff"]


def test_a_general_answer_is_shown_as_it_was_used(kb):
    kb.load(":- table p/2, q/1. p(X, X) :- q(X). q(_).")
    assert kb.why("p(A, B), A = 1").children[0].children[0].goal == Term("q", 1)


def test_an_answer_that_no_one_clause_gave_is_a_leaf(kb):
    kb.load(":- table total(sum), big/0. total(1). total(2). big :- total(N), N > 2.")
    total = kb.why("big").children[0]
    assert (total.goal, total.kind, total.children) == (Term("total", 3), "tabled", [])


def test_shared_and_long_proofs_are_not_copied():
    kb = KnowledgeBase()
    kb.load(":- table f/1. f(0). f(N) :- N > 0, M is N - 1, f(M), f(M).")
    proof = kb.why("f(5000)")
    for _ in range(5000):
        proof = proof.children[-1]
    assert (proof.goal, proof.kind) == (Term("f", 0), "fact")
    assert kb.copy().why("f(1)").children[-1].goal == Term("f", 0)
