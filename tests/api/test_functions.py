"""Python functions as predicates."""

import itertools
import operator
from typing import Any

import numpy as np
import pytest

from logic import (
    BudgetExceeded,
    InstantiationError,
    PrologPermissionError,
    ResourceError,
    Term,
    Var,
)


def test_a_test_a_function_and_a_generator(kb, rows_of):
    @kb.predicate
    def even(n):
        return np.int64(n) % 2 == 0

    @kb.function
    def square(n):
        return n * n

    @kb.function(name="below")
    def count_to(n):
        yield from range(n)

    assert rows_of(kb, "below(5, X), even(X), square(X, Y)") == [(0, 0), (2, 4), (4, 16)]
    assert not kb.holds("square(2, 5)")
    assert square(3) == 9


def test_each_default_gives_another_arity(kb):
    kb.function(lambda a, b=10: a + b, name="add")
    kb.function(operator.mul)
    kb.function(max, arity=4)
    assert kb.holds("add(1, 11), add(1, 2, 3), mul(2, 3, 6), max(1, 3, 2, 3)")


def test_a_generator_is_lazy_and_is_closed_by_a_cut(kb):
    events = []

    @kb.function
    def natural():
        try:
            for n in itertools.count():
                events.append(n)
                yield n
        finally:
            events.append("closed")

    assert kb.once("natural(X), X > 1, !, true") == {"X": 2}
    assert events == [0, 1, 2, "closed"]


def test_a_function_may_query_again(kb):
    kb.load("fact(0, 1) :- !.  fact(N, F) :- step(N, F).")
    kb.function(lambda n: n * kb.once("fact(N, F)", N=n - 1)["F"], name="step")
    assert kb.once("fact(10, F)")["F"] == 3628800


def test_endless_recursion_through_python_is_an_exception(kb):
    kb.predicate(lambda: kb.holds("again"), name="again")
    with pytest.raises((RecursionError, ResourceError)):  # by whose frame met the limit
        kb.holds("again")


def test_a_query_inside_a_function_is_held_to_the_outer_budget(kb):
    kb.predicate(lambda: kb.holds("repeat, fail"), name="spin")
    with pytest.raises(BudgetExceeded):
        kb.holds("catch(spin, _, true)", steps=1000)


@pytest.mark.parametrize("strategy", ["dfs", "bfs"])
@pytest.mark.parametrize("goal", ["broken(_)", "findall(X, late(X), _)"])
def test_an_exception_reaches_the_caller_as_itself(kb, goal, strategy):
    fault = KeyError("mine")

    @kb.function
    def broken():
        raise fault

    @kb.function
    def late():
        yield 1
        broken()

    with pytest.raises(KeyError) as raised:
        kb.holds(goal, strategy=strategy)
    assert raised.value is fault
    assert raised.traceback[-1].name == "broken"
    assert kb.holds(f"catch({goal}, error(python_error('KeyError', _), _), true)")


def test_an_argument_must_be_bound_unless_its_annotation_says_otherwise(kb):
    @kb.function
    def wrap(items: list[Any], anything: int | Var) -> Term:
        return Term("w", anything)

    assert kb.holds("wrap([], X, w(Y)), X == Y")
    with pytest.raises(InstantiationError, match="wrap/3"):
        kb.holds("wrap(_, 1, _)")


def test_a_function_replaces_a_function_but_never_clauses(kb):
    kb.load("p(1).  q(X) :- f(X).")
    for value in (1, 2):
        kb.function(lambda: value, name="f")  # noqa: B023
        assert kb.once("q(X)") == {"X": value}
    for name in ("p", "atom"):
        with pytest.raises(PrologPermissionError):
            kb.function(lambda: 2, name=name)
    with pytest.raises(PrologPermissionError):
        kb.add_facts("f", [3])
    assert kb.holds("p(1), f(2)")


async def waits():
    pass


def yields():
    yield


@pytest.mark.parametrize(
    ("function", "cure"),
    [(waits, "asynchronous"), (yields, "kb.function"), (lambda: 1, "name="), (print, "arity=")],
)
def test_a_function_that_cannot_be_a_test_is_refused(kb, function, cure):
    with pytest.raises(TypeError, match=cure):
        kb.predicate(function)


def test_a_proof_names_the_line_of_a_function(kb):
    kb.predicate(lambda n: n > 0, name="positive")
    kb.load("ok(N) :- positive(N).")
    assert __file__ in str(kb.why("ok(1)").children[0].source)
