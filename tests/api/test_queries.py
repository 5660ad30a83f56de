"""Queries that nest, interleave, share threads and are abandoned; and their errors."""

import gc
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import logic
from logic import BudgetExceeded, Halt, KnowledgeBase, LoadError, PrologError, Term, Var

GUARDED = "setup_call_cleanup(true, between(1, inf, X), assertz(cleaned))"


def test_knowledge_bases_share_nothing(kb):
    kb.load(":- op(700, xfx, likes). a likes b. :- nb_setval(v, 1), set_prolog_flag(mine, 1).")
    other = KnowledgeBase()
    for goal in ("current_predicate(likes/2)", "current_op(_, _, likes)", "nb_current(v, _)"):
        assert kb.holds(goal)
        assert not other.holds(goal)
    assert not other.holds("current_prolog_flag(mine, _)")


def test_queries_nest_and_interleave(kb):
    kb.add_facts("n", [1, 2, 3])
    nested = [(a["X"], b["Y"]) for a in kb.query("n(X)") for b in kb.query("n(Y), Y > X", **a)]
    assert nested == [(1, 2), (1, 3), (2, 3)]
    zipped = zip(kb.query("between(7, inf, X)"), kb.query("n(X)"), strict=False)
    assert [(a["X"], b["X"]) for a, b in zipped] == [(7, 1), (8, 2), (9, 3)]


def test_threads_query_and_change_one_knowledge_base(kb):
    kb.load("sum(0, 0) :- !.  sum(N, S) :- M is N - 1, sum(M, T), S is T + N.")

    def work(n):
        kb.add_facts("seen", [n])
        return kb.once("sum(N, S), assertz(done(N))", N=30_000 + n)["S"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(16))) == [sum(range(30_001 + n)) for n in range(16)]
    for name in ("seen", "done"):
        assert len(list(kb.query(Term(name, Var("X"))))) == 16


def test_an_endless_query_does_not_shut_other_threads_out(kb):
    kb.add_facts("stop", [], arity=1)
    started = threading.Event()
    kb.predicate(lambda: started.set() or True, name="started")
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(kb.once, "started, repeat, stop(X)", timeout=60)
        started.wait()
        kb.add_facts("stop", ["now"])
        assert waiting.result() == {"X": "now"}


def test_a_query_can_move_to_another_thread(kb):
    answers = kb.query("between(1, 3, X)")
    next(answers)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(list, answers).result() == [{"X": 2}, {"X": 3}]


def leave_a_loop(kb):
    for _ in kb.query(GUARDED):
        break


def leave_a_block(kb):
    with kb.query(GUARDED) as answers:
        next(answers)
    return answers


def leave_a_cycle(kb):
    cycle = [kb.query(GUARDED)]
    cycle.append(cycle)
    next(cycle[0])
    del cycle
    gc.collect()


def run_out_of_steps(kb):
    with pytest.raises(BudgetExceeded):
        kb.holds(f"{GUARDED}, fail", steps=1000)


@pytest.mark.parametrize("leave", [leave_a_loop, leave_a_block, leave_a_cycle, run_out_of_steps])
def test_an_abandoned_query_runs_its_cleanup_once(kb, leave):
    _still_held = leave(kb)
    assert len(list(kb.query("cleaned"))) == 1


def test_ctrl_c_stops_a_query_and_leaves_the_knowledge_base_usable(kb):
    kb.predicate(lambda: bool(signal.setitimer(signal.ITIMER_REAL, 0.01)), name="arm")
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            kb.holds(f"catch(({GUARDED}, (X == 1 -> arm), fail), _, true)")
    finally:
        signal.signal(signal.SIGALRM, earlier)
    assert kb.holds("cleaned")


@pytest.mark.parametrize(
    ("goal", "kind"),
    [
        ("atom_length(_, _)", logic.InstantiationError),
        ("X is a + 1", logic.PrologTypeError),
        ("length(_, -1)", logic.DomainError),
        ("nowhere", logic.ExistenceError),
        ("assertz(atom(_))", logic.PrologPermissionError),
        ("X is 1 / 0", logic.EvaluationError),
        ("X = f(X), assertz(p(X))", logic.RepresentationError),
        ("X is 9 ** (9 ** 99)", logic.ResourceError),
        ("term_to_atom(_, 'f(')", logic.PrologSyntaxError),
        ("throw(mine)", PrologError),
    ],
)
def test_an_error_has_the_type_of_its_ball_and_can_be_pickled(kb, goal, kind):
    with pytest.raises(PrologError) as raised:
        kb.once(goal)
    again = pickle.loads(pickle.dumps(raised.value))
    assert type(raised.value) is type(again) is kind
    assert str(again) == str(raised.value)


def test_an_error_carries_the_prolog_stack(kb):
    kb.load("a :- b(1), nl.  b(X) :- c(X), nl.  c(X) :- Y is X / 0, print(Y).")
    with pytest.raises(logic.EvaluationError) as raised:
        kb.holds("a")
    assert raised.value.stack == [Term("/", "c", 1), Term("/", "b", 1), Term("/", "a", 0)]
    assert "c/1, b/1, a/0" in raised.value.__notes__[0]


def test_a_syntax_error_is_never_passed_over(kb):
    with pytest.raises(LoadError, match=r"<text>:2:\d+: syntax error"):
        kb.load("p(1).\np(2 a).")


def test_halt_is_an_exception_that_catch_cannot_stop(kb):
    with pytest.raises(Halt) as raised:
        kb.holds("catch(halt(3), _, true)")
    assert raised.value.status == 3
    with pytest.raises(Halt):
        kb.load(":- initialization(halt).")
    assert kb.holds("true")


def test_a_directive_is_held_to_the_default_timeout():
    with pytest.raises(BudgetExceeded):
        KnowledgeBase(timeout=0.02).load(":- repeat, fail.")


def test_output_is_captured_in_nested_blocks(kb, capsys):
    with kb.capture() as outer, kb.capture("user_error") as errors:
        kb.holds("write(a), format(user_error, 'oops', [])")
        with kb.capture() as inner:
            kb.holds("format(user_output, '~w', [é])")
        kb.holds("writeln(b)")
    kb.holds("write(free)")
    assert [each.getvalue() for each in (outer, inner, errors)] == ["ab\n", "é", "oops"]
    assert tuple(capsys.readouterr()) == ("free", "")


def test_each_thread_captures_its_own_output(kb):
    together = threading.Barrier(3)

    def work(n):
        with kb.capture() as text:
            together.wait()
            kb.holds("write(N)", N=n)
            together.wait()
        return text.getvalue()

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(work, range(3))) == ["0", "1", "2"]


MILLION_QUERIES = """
from resource import RUSAGE_SELF, getrusage
from logic import KnowledgeBase, Term

kb = KnowledgeBase()
kb.load("p(X, f(X)). p(_, other).")
kb.function(lambda x: x, name="same")

def ask(start, stop):
    for n in range(start, stop):
        kb.once("p(X, Y)", X=f"atom {n}")
        next(kb.query("p(X, Y)", X=object()))
        kb.holds("same(X, _)", X=n << 70)
        kb.holds("assertz(q(X)), retract(q(X))", X=n)
    return getrusage(RUSAGE_SELF).ru_maxrss

print(ask(0, 50_000), ask(50_000, 300_000))
"""


@pytest.mark.memory
def test_a_million_queries_leave_memory_flat():
    printed = subprocess.check_output([sys.executable, "-c", MILLION_QUERIES], text=True)
    before, after = map(int, printed.split())
    assert after < 1.1 * before
