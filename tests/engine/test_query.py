import _thread
import threading

import pytest

from logic import BudgetExceeded

ENDLESS = [
    "loop",
    "repeat, fail",
    "catch(loop, _, true)",
    "_G = call(_G), _G",
    "between(1, inf, _), fail",
]


@pytest.mark.parametrize("goal", ENDLESS)
@pytest.mark.parametrize("budget", [{"steps": 200}, {"timeout": 0.02}], ids=["steps", "time"])
def test_a_spent_budget_stops_any_loop_and_cannot_be_caught(kb, goal, budget):
    kb.load("loop :- loop.")
    with pytest.raises(BudgetExceeded):
        kb.holds(goal, **budget)


def test_ctrl_c_stops_a_query_and_runs_its_cleanup_handler(kb):
    kb.load("loop :- loop.  :- dynamic cleaned/0.")
    kb.holds("call_cleanup(true, true)")
    timer = threading.Timer(0.5, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        kb.holds("call_cleanup(loop, assertz(cleaned))")
    timer.join()
    assert kb.holds("cleaned")


def test_queries_interleave(kb):
    pairs = zip(kb.query("between(1, 3, X)"), kb.query("member(X, [a, f(b), c])"), strict=True)
    assert [(a["X"], str(b["X"])) for a, b in pairs] == [(1, "a"), (2, "f(b)"), (3, "c")]
