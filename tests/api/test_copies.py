"""Copies, pickles and what-if blocks: each must keep, or bring back, all that a program knows."""

import copy
import pickle
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from logic import ExistenceError, KnowledgeBase

PROGRAM = """
:- use_module(library(assoc)).
:- op(700, xfx, likes).
:- dynamic empty/1, counter/1.
:- meta_predicate twice(0).
:- set_prolog_flag(prefer_rationals, true), set_prolog_flag(double_quotes, codes).
:- X = f(X, Y), dif(Y, a), nb_setval(knot, X), recordz(key, X), flag(visits, _, 7).
:- assertz(counter(0), Reference), assertz(where(Reference)), gensym(g, _).
ann likes 'Bob'.
twice(G) :- G, G.
size(0, S) => S = none.
size(_, S) => S = some.
append(mine, mine, mine).
:- table even/1.
even(0).
even(N) :- even(M), M < 6, N is M + 2.
"""
MODULE = ":- module(lists, [shown/1]).  shown(X) :- hidden(X).  hidden(1r3)."
CHECKS = [
    "ann likes 'Bob', \\+ empty(_), twice(true), size(0, none), \\+ size(0, some)",
    'X is 1 / 3, shown(X), \\+ current_predicate(hidden/1), "a" == [97]',
    "nb_getval(knot, X), X = f(Z, Y), Z == X, \\+ Y = a, Y = b",
    "recorded(key, X), X = f(Z, Y), Z == X, \\+ Y = a",
    "flag(visits, 7, 7), gensym(g, g2), empty_assoc(_), append(_, _, mine), last([1], 1)",
    "where(Reference), erase(Reference), \\+ counter(_)",
    "findall(N, even(N), Ns), msort(Ns, [0, 2, 4, 6])",
    "double(2, 4)",
]


def double(n):
    return 2 * n


def fill(kb):
    kb.load(MODULE)
    kb.load(PROGRAM)
    kb.function(double)


def pickled(kb):
    return pickle.loads(pickle.dumps(kb))


@pytest.mark.parametrize("duplicate", [KnowledgeBase.copy, copy.deepcopy, pickled])
def test_a_copy_knows_the_same_and_is_independent(kb, duplicate):
    fill(kb)
    other = duplicate(duplicate(kb))
    for each in (other, kb):  # the checks change it, so each passes only once
        assert [check for check in CHECKS if not each.holds(check)] == []


def test_a_copy_knows_its_files(kb, rows_of, tmp_path):
    (file := tmp_path / "p.pl").write_text("\n\np(1).\nq.\n")
    kb.consult(file)
    other = pickled(kb)
    assert other.why("p(1)").source == kb.why("p(1)").source
    file.write_text("p(2).")
    other.consult(file)
    assert rows_of(other, "p(X)") == [(2,)]
    assert not other.holds("current_predicate(q/0)")


def test_a_copy_shares_python_objects(kb):
    kb.add_facts("lock", [lock := threading.Lock()])
    assert kb.copy().once("lock(L)")["L"] is lock


def test_a_copy_keeps_the_limits():
    other = pickled(KnowledgeBase(sandbox=True, timeout=2, stack_limit=1 << 20))
    assert (other.timeout, other.program.sandboxed) == (2, True)
    assert other.holds("current_prolog_flag(stack_limit, 1048576)")


def test_a_pickle_of_another_format_is_refused(kb):
    blank, arguments, state = kb.__reduce__()
    with pytest.raises(ValueError, match="format 99"):
        blank(*arguments).__setstate__(state | {"format": 99})


def test_a_pickle_does_not_depend_on_what_has_been_compiled(kb):
    kb.load("p(X) :- q(X).  q(1).")
    assert kb.holds("q(1)")
    before = pickle.dumps(kb)
    assert kb.holds("p(1)")
    assert pickle.dumps(kb) == before


def test_what_if_undoes_a_whole_load_and_can_do_it_again(kb):
    for _ in range(2):
        with kb.what_if():
            fill(kb)
            assert [check for check in CHECKS if not kb.holds(check)] == []
        assert not kb.holds(
            "current_op(_, _, likes) ; nb_current(knot, _) ; recorded(key, _) ; get_flag(visits, 7)"
            " ; current_predicate(shown/1) ; current_predicate(double/2) ; X is 1 / 3, rational(X)"
        )
        assert kb.holds('append([1], [2], [1, 2]), string("a")')
        with pytest.raises(ExistenceError):
            kb.holds("even(_)")


def test_what_if_brings_back_what_was_removed(kb):
    fill(kb)
    with pytest.raises(ZeroDivisionError), kb.what_if():  # noqa: PT012
        assert all(kb.holds(check) for check in CHECKS)
        kb.holds("abolish((likes)/2), op(0, xfx, likes), nb_delete(knot), flag(visits, _, 0)")
        kb.function(lambda n: 0, name="double")
        kb.load("even(1).  succ(_, never).")
        raise ZeroDivisionError
    assert [check for check in CHECKS if not kb.holds(check)] == []
    assert kb.holds("succ(1, 2)")


def test_what_if_undoes_a_file_that_was_loaded_again(kb, rows_of, tmp_path):
    (file := tmp_path / "p.pl").write_text("p(1).")
    kb.consult(file)
    file.write_text("p(2).")
    with kb.what_if():
        kb.consult(file)
        assert rows_of(kb, "p(X)") == [(2,)]
    assert rows_of(kb, "p(X)") == [(1,)]
    kb.consult(file)
    assert rows_of(kb, "p(X)") == [(2,)]


def test_a_library_first_loaded_in_a_block_still_works_after_it(kb):
    with kb.what_if():
        kb.holds("use_module(library(plunit)), use_module(library(debug))")
    kb.load(":- use_module(library(plunit)). :- begin_tests(t). test(a) :- fail. :- end_tests(t).")
    with kb.capture("user_error"):
        assert not kb.holds("run_tests")
    assert kb.holds("catch(assertion(fail), error(assertion_error(_, _), _), true)")


@pytest.mark.parametrize("seed", range(4))
def test_nested_blocks_agree_with_a_list(kb, rows_of, seed):
    rng = random.Random(seed)
    kb.add_facts("p", [], arity=2)

    def change(model, depth):
        for _ in range(40):
            key, row, choice = rng.randrange(8), (rng.randrange(8), rng.randrange(8)), rng.random()
            if choice < 0.4:
                kb.add_facts("p", [row])
                model = [*model, row]
            elif choice < 0.6:
                kb.holds("asserta(p(X, Y))", X=row[0], Y=row[1])
                model = [row, *model]
            elif choice < 0.88:
                kb.holds("retractall(p(X, _))", X=key)
                model = [each for each in model if each[0] != key]
            elif depth:
                with kb.what_if():
                    change(model, depth - 1)
            assert rows_of(kb, "p(X, Y)") == model
            assert rows_of(kb, "p(X, Y)", Y=key) == [each for each in model if each[1] == key]

    change([], 2)


def test_another_thread_neither_sees_a_block_nor_loses_its_own_change(kb, rows_of):
    kb.add_facts("p", ["old"])

    def work():
        kb.add_facts("p", ["real"])
        return rows_of(kb, "p(X)")

    with ThreadPoolExecutor(1) as pool:
        with kb.what_if():
            kb.add_facts("p", ["supposed"])
            other = pool.submit(work)
            kb.holds("sleep(0.02)")
        assert other.result() == rows_of(kb, "p(X)") == [("old",), ("real",)]
