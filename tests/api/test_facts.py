import numpy as np
import pandas as pd
import pytest

from logic import PrologError, PrologPermissionError, Term, Var
from logic.api.facts import changed_since

PAIRS = [("a", 1), ("b", 2)]


@pytest.mark.parametrize(
    "source",
    [
        PAIRS,
        zip("ab", np.arange(1, 3), strict=True),
        [["a", 1], ["b", 2]],
        dict(PAIRS),
        [{"k": "a", "v": 1}, {"v": 2, "k": "b"}],
        np.array(PAIRS, dtype=object),
        np.array(PAIRS, dtype=[("k", "U1"), ("v", "i4")]),
        pd.DataFrame(PAIRS),
    ],
    ids=lambda source: type(source).__name__,
)
def test_facts_come_from_any_table(kb, rows_of, source):
    assert kb.add_facts("p", source) == 2
    assert repr(rows_of(kb, "p(X, Y)")) == repr(PAIRS)


def test_a_frame_keeps_the_type_of_each_column(kb):
    kb.add_facts("p", pd.DataFrame({"n": [1], "x": [0.5]}))
    assert kb.holds("p(1, 0.5)")


def test_a_lone_value_is_a_row(kb, rows_of):
    kb.add_facts("p", ["tom", 1, Term("f", 1)])
    kb.add_facts("p", np.array([7]))
    assert rows_of(kb, "p(X)") == [("tom",), (1,), (Term("f", 1),), (7,)]


def test_a_path_is_read_as_a_table(kb, tmp_path):
    (tmp_path / "agents.csv").write_text("name,code\nbond,007\n")
    kb.add_facts("agent", tmp_path / "agents.csv")
    assert kb.holds("agent(bond, '007')")


def test_facts_join_those_of_a_file(kb, rows_of):
    kb.load("p(1).  q(X) :- p(X).")
    assert rows_of(kb, "q(X)") == [(1,)]
    kb.add_facts("p", [2])
    assert rows_of(kb, "q(X)") == [(1,), (2,)]


def test_an_arity_defines_a_predicate_without_rows(kb):
    kb.add_facts("p", [], arity=2)
    assert not kb.holds("p(_, _)")


def test_a_built_in_takes_no_facts(kb):
    with pytest.raises(PrologPermissionError):
        kb.add_facts("atom_length", PAIRS)


def test_rows_are_patterns_for_removal(kb, rows_of):
    kb.load("p(a, 1). p(a, 2). p(b, 1). p(b, 1). p(c, 3). p(a, X) :- X = 9.")
    assert kb.remove_facts("p", [("a", Var()), ("b", 1), ("z", 0)]) == 4
    assert rows_of(kb, "p(X, Y)") == [("c", 3), ("a", 9)]
    assert kb.remove_facts("unknown", PAIRS) == 0


def failing_rows():
    yield ("c", 3)
    raise OSError


def endless():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("rows", "error"),
    [
        (failing_rows, OSError),
        (lambda: [("c", 3), ("d",)], ValueError),
        (lambda: [("c", 3), ("d", endless())], PrologError),
    ],
)
def test_a_bulk_change_that_fails_changes_nothing(kb, rows_of, rows, error):
    kb.load("p(a, 1). p(b, 2).")
    for name in ("p", "new"):
        with pytest.raises(error):
            kb.add_facts(name, rows())
    assert rows_of(kb, "p(X, Y)") == PAIRS
    assert not kb.holds("predicate_property(p(_, _), dynamic) ; current_predicate(new/2)")


def test_an_open_query_does_not_see_a_bulk_change(kb):
    kb.add_facts("p", [1, 2, 3])
    answers = kb.query("p(X)")
    next(answers)
    kb.add_facts("p", [4])
    kb.remove_facts("p", [2])
    assert [answer["X"] for answer in answers] == [2, 3]


def test_each_change_moves_the_predicates_generation(kb):
    def generation():
        return kb.program.store.generation

    for change in (kb.add_facts, kb.remove_facts):
        before = generation()
        change("p", PAIRS)
        assert "p" in [predicate.name for predicate in changed_since(kb.program, before)]
