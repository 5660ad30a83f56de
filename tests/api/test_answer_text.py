import subprocess

import pytest

from logic import KnowledgeBase, Term
from repl.answers import as_json, as_text, as_top_level

GOALS = [
    "true",
    "X = Y, Y = Z",
    "X = f(Y, Z, Y, _, _W, _W)",
    "X = 1, Y = 1, Z = 1.0",
    "length(L, 2)",
    "length(L, 2), M = [L]",
    "dif(X, Y), freeze(Z, writeln(a))",
    "dif(_X, a)",
    "dif(f(X, _), f(a, b))",
    "X = f(X)",
    "numlist(1, 20, L)",
    "X = (a :- b), Y = \"s\", Z = 'a b', W = (a, b), V = (-)",
    "when(ground(X + Y), true)",
    "put_attr(X, a, 1)",
]


def test_an_answer_reads_as_in_swi_prologs_top_level():
    typed = "".join(f"{goal}.\n" for goal in GOALS)
    shown = subprocess.run(["swipl", "-q"], input=typed, capture_output=True, text=True).stdout
    kb = KnowledgeBase()
    ours = [as_top_level(kb, kb.once(goal, underscored=True)) + "." for goal in GOALS]
    assert ours == shown.strip().split("\n\n")


@pytest.mark.parametrize("strategy", ["dfs", "bfs"])
def test_residual_goals_share_the_answers_variables(kb, strategy):
    first, second = kb.query("member(X, [f(Y), b]), dif(X, f(a))", strategy=strategy)
    assert first["X"] == Term("f", first["Y"])
    assert first.residuals in (
        [Term("dif", first["X"], Term("f", "a"))],
        [Term("dif", first["Y"], "a")],
    )
    assert second.residuals == []


def test_residual_goals_are_part_of_each_form(kb):
    answer = kb.once("dif(X, a), Y = 1")
    assert as_text(kb, answer) == "Y = 1, dif(X, a)"
    assert as_json(kb, answer) == '{"X": "X", "Y": 1, "residuals": ["dif(X, a)"]}'
