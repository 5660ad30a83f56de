import json

import pytest

from logic import Term


def test_a_goal_with_an_answer_has_no_reason_to_fail(kb):
    assert kb.why_not("path(a, c)") is None


def test_each_clause_names_the_goal_that_stopped_it(kb):
    first, second = kb.why_not("path(X, a)", X="b").clauses
    assert (first.source.line, first.stopped_by[0].goal) == (3, Term("e", "b", "a"))
    assert (second.source.line, second.stopped_by[0].goal) == (4, Term("path", "c", "a"))


def test_a_clause_that_a_cut_kept_from_being_tried_says_so(kb):
    assert [clause.outcome for clause in kb.why_not("max(2, 1, 1)").clauses] == ["stopped", "cut"]


@pytest.mark.parametrize(
    ("goal", "ending"),
    [
        ("sink(b)", ["✗ \\+e(b, _)  % the goal has a proof", "✓ e(b, c)  % <text>:2"]),
        ("kind(a, leaf)", ["✓ e(a, b)", "✗ leaf=inner"]),
        ("listed(z)", ["✗ maplist(e(a), [z])", "✗ e(a, z)  % none of its 2 clauses matches"]),
        ("remote(2)", ["✗ m:low(2)  % its one clause does not match"]),
        ("forall(e(_, X), e(X, _))", ["✓ e(b, c)", "✗ e(c, _)  % none of its 2 clauses matches"]),
    ],
)
def test_a_failure_is_followed_to_its_cause(kb, goal, ending):
    lines = [line.lstrip("│├└─ ") for line in kb.why_not(goal).lines()]
    assert lines[-len(ending) :] == ending


def test_a_python_predicate_can_be_the_cause(kb):
    assert "upper(b, z)  % fails in Python" in str(kb.why_not("shout(z)"))


def test_the_depth_bounds_the_tree(kb):
    report = str(kb.why_not("path(a, z)", depth=1))
    assert "deeper than was asked for" in report
    assert "e(b, z)" not in report


def test_a_spent_budget_is_not_taken_for_no(kb):
    kb.load("loop :- loop.")
    report = kb.why_not("loop", steps=5000)
    assert not report.is_decided
    assert json.loads(report.json())["holds"] is None


def test_a_clause_is_shown_with_the_names_that_it_was_written_with(kb):
    assert "path(X, Y) :- e(X, Z), path(Z, Y)  % <text>:4" in str(kb.why_not("path(c, a)"))
