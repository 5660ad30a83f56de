import gc
import weakref

import pytest

from logic import KnowledgeBase, PrologError

NESTING = "nest(0, T, T) :- !.  nest(N, A, T) :- M is N - 1, nest(M, f(A, x), T)."


def test_a_loop_that_makes_garbage_runs_in_a_small_stack(size):
    kb = KnowledgeBase(stack_limit=size // 10 + 65536)
    kb.load("loop(0) :- !.  loop(N) :- length(L, 9), use(L-N), M is N - 1, loop(M).  use(_).")
    assert kb.holds("loop(N)", N=size)


def test_assignments_in_a_loop_do_not_pile_up_on_the_trail(size):
    kb = KnowledgeBase(stack_limit=size // 10 + 65536)
    kb.load("loop(0, _) :- !.  loop(N, T) :- setarg(1, T, f(N, N, N)), M is N - 1, loop(M, T).")
    assert (
        kb.once("T = t(a), ( true ; true ), loop(N, T), T = t(f(Last, _, _))", N=size)["Last"] == 1
    )


@pytest.mark.parametrize(
    "program",
    [
        "runaway(X) :- runaway(X), other(X).",
        "runaway(X) :- runaway([X|X]).",
        "runaway(X) :- runaway(X).  runaway(_).",
    ],
    ids=["frames", "heap", "choice points"],
)
def test_runaway_recursion_is_a_catchable_error_that_names_the_predicate(program):
    kb = KnowledgeBase(stack_limit=100_000)
    kb.load(program)
    assert kb.holds("catch(runaway(a), error(resource_error(_), _), true)")
    with pytest.raises(PrologError, match="runaway/1"):
        kb.holds("runaway(a)")


def test_deep_terms_crash_nothing(size):
    kb = KnowledgeBase()
    kb.load(NESTING)
    goal = """nest(N, a, _A), nest(N, _V, _B), copy_term(_B, _C), _A = _C, _A @> _B, ground(_A),
        assertz(kept(_A)), garbage_collect, kept(_K), _K == _A, term_variables(_B, [_]),
        term_to_atom(_A, _Text), atom_length(_Text, Length),
        term_to_atom(_Read, _Text), _Read == _A"""
    assert kb.once(goal, N=size)["Length"] == len("a") + size * len("f(,x)")


def test_cyclic_terms_unify_compare_and_copy(kb):
    assert kb.holds("_X = f(_X, _X), _Y = f(f(_Y, _X), _Y), _X = _Y, _X == _Y")
    assert kb.holds(
        "_X = [V|_X], copy_term(_X, _Y), cyclic_term(_Y), _Y = [W, U|_], W == U, W \\== V"
    )
    assert kb.holds("_X = f(_X), findall(_X, true, [_Y]), _X == _Y, \\+ is_list(_X), ground(_X)")


def test_atoms_that_nothing_mentions_are_freed(kb):
    kb.holds("atom_concat(kept, 1, A), assertz(holder(A)), garbage_collect_atoms")
    before = kb.once("statistics(atoms, N)")["N"]
    kb.holds("forall(between(1, 300, N), atom_concat(dropped, N, _))")
    assert kb.once("garbage_collect_atoms, statistics(atoms, N)")["N"] < before + 100
    assert kb.once("holder(A)")["A"] == "kept1"


def test_a_python_object_is_freed_with_the_last_clause_that_holds_it(kb):
    class Thing:
        pass

    thing = Thing()
    watcher = weakref.ref(thing)
    kb.holds("assertz(holder(X))", X=thing)
    del thing
    kb.holds("garbage_collect_atoms")
    assert kb.once("holder(X)")["X"] is watcher() is not None
    kb.holds("retractall(holder(_))")
    kb.program.idle.clear()  # a pooled machine's dead registers count until they are overwritten
    kb.holds("garbage_collect_clauses")
    gc.collect()
    assert watcher() is None


def test_a_clause_goes_on_running_after_it_is_erased_and_its_space_reused(kb):
    kb.load(
        """:- dynamic once_only/1.
        once_only(X) :- retract((once_only(_) :- _)), garbage_collect_clauses,
            assertz((filler(Y) :- Y = [a, b, c], atom(d))), filler(_), X = done(1.5)."""
    )
    assert str(kb.once("once_only(X)")["X"]) == "done(1.5)"
