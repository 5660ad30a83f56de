"""Regular expressions against Python's `re`."""

import re
import warnings
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logic import TooLarge
from logic.automata import Automaton, RegexError

quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)

CHARACTERS = ["a", "b", "é", ".", r"\d", r"\W", r"\.", r"\n", r"\x61"]
SETS = ["[ab]", "[^a]", "[a-c1]", "[]a]", "[a-]", r"[^\D]", r"[\Sa]"]
QUANTIFIERS = ["*", "+", "?", "*?", "{2}", "{,2}", "{1,2}", "{2,}", "{0}"]
expressions = st.recursive(
    st.sampled_from([*CHARACTERS, *SETS, ""]),
    lambda inner: (
        st.builds("{}{}".format, inner, inner)
        | st.builds("({}|{})".format, inner, inner)
        | st.builds("(?:{}){}".format, inner, st.sampled_from(QUANTIFIERS))
    ),
    max_leaves=6,
)


def assert_agrees(pattern, symbols):
    nfa = Automaton.from_regex(pattern.pattern)
    dfa = nfa.minimize()
    for length in range(4):
        for word in map("".join, product(symbols, repeat=length)):
            assert nfa.accepts(word) == dfa.accepts(word) == bool(pattern.fullmatch(word)), word


@quick
@given(expressions)
def test_an_expression_accepts_what_re_matches(text):
    assert_agrees(re.compile(text, re.ASCII), "ab1.\né")


@settings(quick, max_examples=500)
@given(st.text("a1()[]{},|*+?^$-\\.d", max_size=7))
def test_any_text_is_refused_or_means_what_it_does_to_re(text):
    try:
        Automaton.from_regex(text)
    except RegexError:
        return
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        assert_agrees(re.compile(text, re.ASCII), sorted(set(text))[:5])


@pytest.mark.parametrize(
    ("text", "position", "cause"),
    [
        ("(ab", 3, "never closed"),
        ("ab)", 2, "closes no group"),
        ("a[bc", 1, "never closed"),
        ("*a", 0, "nothing to repeat"),
        ("a**", 2, "nothing to repeat"),
        ("a{3,2}", 1, "first count is above"),
        ("[az-a]", 2, "z-a is not a range"),
        (r"(a)\1", 3, "back-references"),
        (r"a\b", 1, r"escape \\b"),
        ("a\\", 1, "backslash"),
        ("(?=a)", 0, "look-around"),
        ("a^b", 1, "anchor"),
        ("a$b", 1, "anchor"),
    ],
)
def test_a_malformed_expression_is_refused_with_place_and_cause(text, position, cause):
    with pytest.raises(RegexError, match=cause) as caught:
        Automaton.from_regex(text)
    assert caught.value.position == position
    assert str(caught.value).endswith(f"\n  {text}\n  {' ' * position}^")


def test_deep_nesting_does_not_recurse():
    assert Automaton.from_regex("(" * 5000 + "a" + ")*" * 5000).accepts("aaa")


def test_an_expression_that_expands_too_far_is_refused():
    with pytest.raises(TooLarge, match="2,000,000"):
        Automaton.from_regex("(a{9999}){9999}")
