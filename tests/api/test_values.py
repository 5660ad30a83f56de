"""Values go in as data and come out whole."""

import datetime
import decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logic import KnowledgeBase, String, Term, Var

KB = KnowledgeBase()
NON_INTEGERS = st.fractions().filter(lambda fraction: fraction.denominator > 1)
TEXTS = st.text(st.characters()) | st.sampled_from(["[]", "X", "a). halt. p(", "\0", "\ud800"])
LEAVES = TEXTS | TEXTS.map(String) | st.integers() | st.floats() | NON_INTEGERS
VALUES = st.recursive(
    LEAVES,
    lambda parts: st.lists(parts) | st.builds(lambda n, a: Term(n, *a), TEXTS, st.lists(parts)),
    max_leaves=12,
)


def through_a_clause(kb, value):
    return kb.once("assertz(kept(X)), retract(kept(Y))", X=value)["Y"]


@given(VALUES)
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
def test_a_value_comes_back_as_it_went_in(value):
    assert repr(through_a_clause(KB, value)) == repr(value)


def test_integers_and_fractions_are_exact_at_any_size(kb):
    assert kb.once("Y is X * X", X=10**5000)["Y"] == 10**10000
    assert kb.once("Y is X + 1r6", X=Fraction(1, 3))["Y"] == Fraction(1, 2)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (np.int64(1), "1"),
        (np.uint64(2**64 - 1), str(2**64 - 1)),
        (np.float32(0.5), "0.5"),
        (np.str_("a b"), "'a b'"),
        (np.array(3), "3"),
        (np.arange(4).reshape(2, 2), "[[0, 1], [2, 3]]"),
        (np.array([]), "[]"),
        (Fraction(4, 2), "2"),
    ],
    ids=repr,
)
def test_numpy_values_are_the_terms_that_they_look_like(kb, value, text):
    kb.load(f"p({text}).")
    assert kb.holds("p(X)", X=value)


@pytest.mark.parametrize(
    "value",
    [object(), None, True, (1, 2), {}, b"a", len, decimal.Decimal(1), datetime.date.min, 1j],
    ids=lambda value: type(value).__name__,
)
def test_any_other_object_passes_through_as_itself(kb, value):
    assert through_a_clause(kb, Term("box", [value])).args[0][0] is value


def test_variables_keep_their_sharing(kb):
    answer = kb.once("X = f(A, B, A), L = [1|B]")
    a, b = answer["A"], answer["B"]
    assert a is not b
    assert (answer["X"], answer["L"]) == (Term("f", a, b, a), Term("[|]", 1, b))
    assert kb.once("X = f(1, _, Y), L = [_, 2]", X=answer["X"], L=answer["L"])["X"].args[1] == [2]


def test_a_term_a_hundred_thousand_deep_goes_in_and_out(kb):
    term = 0
    for _ in range(100_000):
        term = Term("s", term)
    assert kb.once("X = s(Y)", X=term)["Y"] == term.args[0]


def test_terms_print_as_prolog_and_match(kb):
    term = kb.once("X = point(1 + 2, 'A b', \"s\", [a])")["X"]
    assert str(term) == "point(1+2,'A b',\"s\",[a])"
    match term:
        case Term("point", [Term("+", [left, _]), str(label), String(), [item]]):
            matched = left, label, item
    assert matched == (1, "A b", "a")


def test_a_goal_can_be_a_term(kb):
    x, n = Var("X"), Var("N")
    goal = Term(",", Term("member", x, ["it's", "B"]), Term("atom_length", x, n))
    assert [(answer[x], answer["N"]) for answer in kb.query(goal)] == [("it's", 4), ("B", 1)]
    assert kb.once(goal, N=1)[x] == "B"


def test_an_input_needs_a_variable(kb):
    with pytest.raises(TypeError, match="no variable Z"):
        kb.once("X = Y", Z=1)


def test_answers_make_a_data_frame(kb):
    frame = pd.DataFrame({"X": ["a", "b"], "Y": [1, 2]})
    kb.add_facts("p", frame)
    pd.testing.assert_frame_equal(kb.query("p(X, Y)").to_frame(), frame)
