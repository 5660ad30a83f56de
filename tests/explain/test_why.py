"""Proofs. Each expected tree is worked from the program in conftest.py."""

import json
from xml.etree import ElementTree

import pytest

from logic import BudgetExceeded, ExistenceError, Term

SEARCHES = ["dfs", "cut", "bfs", "iddfs", "astar", "ucs", "greedy"]
PATH = ("path(a, c)", 4, [("e(a, b)", 1, []), ("path(b, c)", 3, [("e(b, c)", 2, [])])])
PROOFS = {
    "path(a, c)": PATH,
    "sink(X)": ("sink(c)", 7, [("e(b, c)", 2, []), ("\\+e(c, _A)", "negation", [])]),
    "remote(X)": ("remote(1)", 13, [("m:top(1)", 2, [("m:low(1)", 3, [])])]),
}
BEYOND_DATALOG = {
    "max(1, 2, M)": ("max(1, 2, 2)", 6, []),
    "max(2, 1, M)": ("max(2, 1, 2)", 5, [("2>=1", "builtin", []), ("2=2", "builtin", [])]),
    "kind(a, K)": ("kind(a, inner)", 8, [("e(a, b)", 1, []), ("inner=inner", "builtin", [])]),
    "kind(c, K)": ("kind(c, leaf)", 8, [("leaf=leaf", "builtin", [])]),
    "sources(L)": (
        "sources([a, b])",
        9,
        [("findall(_A, e(_A, _B), [a, b])", "solutions", [("e(a, b)", 1, []), ("e(b, c)", 2, [])])],
    ),
    "listed(X)": (
        "listed(b)",
        10,
        [
            ("member(b, [z, b])", "library", []),
            ("maplist(e(a), [b])", "library", [("e(a, b)", 1, [])]),
        ],
    ),
}


def outline(node):
    where = node["source"]["line"] if node["source"] else node["kind"]
    return node["goal"], where, [outline(child) for child in node["children"]]


@pytest.mark.parametrize("strategy", [*SEARCHES, "datalog"])
def test_every_strategy_gives_the_proof(kb, strategy):
    for goal, expected in (PROOFS | (BEYOND_DATALOG if strategy in SEARCHES else {})).items():
        assert outline(json.loads(kb.why(goal, strategy=strategy).json())) == expected
    assert kb.why("path(c, X)", strategy=strategy) is None
    assert kb.why("path(X, c)", X="b", strategy=strategy).goal == Term("path", "b", "c")


def test_the_proof_is_the_one_that_the_strategy_found(kb):
    kb.load("g :- path(a, c).\ng :- e(a, b).")
    assert [kb.why("g", strategy=s).source.line for s in ("dfs", "bfs")] == [1, 2]


@pytest.mark.parametrize("strategy", SEARCHES)
def test_a_python_predicate_is_placed_in_its_file(kb, strategy):
    step = kb.why("shout(Y)", strategy=strategy).children[1]
    assert (step.goal, step.kind) == (Term("upper", "b", "B"), "python")
    assert step.source.file.endswith("conftest.py")


def test_side_effects_happen_once(kb):
    kb.why("assertz(seen(1)), seen(_)")
    assert len(list(kb.query("seen(X)"))) == 1


@pytest.mark.parametrize("strategy", ["dfs", "bfs"])
def test_a_proof_of_a_hundred_thousand_steps_is_whole(kb, strategy):
    proof = kb.why("count(33333)", strategy=strategy)
    assert sum(1 for _ in proof.walk()) == 100_000
    assert len(str(proof).splitlines()) < 600
    assert proof._repr_html_().count("<details") <= 100


def test_the_tree_has_each_step_with_its_place(kb):
    assert str(kb.why("path(a, c)")).splitlines() == [
        "path(a, c)  % <text>:4",
        "├─ e(a, b)  % <text>:1",
        "└─ path(b, c)  % <text>:3",
        "   └─ e(b, c)  % <text>:2",
    ]


def test_text_stays_text_in_a_picture_and_a_notebook(kb):
    proof = kb.why("atom(X)", X="<b>&</b>")
    for markup in (proof.svg(), proof._repr_html_()):
        assert "atom('<b>&</b>')" in "".join(ElementTree.fromstring(markup).itertext())


def test_errors_and_budgets_are_those_of_a_query(kb):
    with pytest.raises(ExistenceError, match="gone/0"):
        kb.why("gone")
    with pytest.raises(BudgetExceeded):
        kb.why("repeat, fail", steps=1000)
    assert kb.holds("path(a, c)")


def test_prolog_can_ask_too(kb):
    with kb.capture() as printed:
        assert kb.holds("why(e(a, _)), why_not(e(c, _))")
    assert printed.getvalue() == "e(a, b)  % <text>:1\n✗ e(c, _)  % none of its 2 clauses matches\n"
