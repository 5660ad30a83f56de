"""The tracer's ports, beside SWI-Prolog's, and the profiler."""

import re
import subprocess

import pytest

from logic import KnowledgeBase
from logic.explain import Aborted, Tracer

PROGRAM = r"""
p(1). p(2). p(3).
q(2). q(3).
both(X) :- p(X), q(X).
first(X) :- p(X), X > 1, !.
sign(X, S) :- ( X > 0 -> S = plus ; S = minus ).
either(X) :- ( p(X), X > 5 ; q(X) ).
odd(X) :- p(X), \+ q(X).
size([], 0).
size([_|T], N) :- size(T, M), N is M + 1.
"""


def ports(text):
    """Each port with its depth below the first, and its goal with no names for variables."""
    found = re.findall(r"(Call|Exit|Redo|Fail): \((\d+)\) (.*)", text)
    return [
        (port, int(depth) - int(found[0][1]), re.sub(r"\b_\w+", "_", goal).strip())
        for port, depth, goal in found
    ]


@pytest.mark.parametrize(
    "goal",
    [
        "both(X)",
        "both(1)",
        "first(X)",
        "sign(0, S)",
        "either(X)",
        "odd(2)",
        "odd(X)",
        "size([a, b], N)",
    ],
)
def test_the_ports_are_those_of_swi_prolog(goal, tmp_path):
    (file := tmp_path / "p.pl").write_text(f"{PROGRAM}go :- {goal}, atomic(a).\ngo.\n")
    query = "leash(-all), trace, go, notrace"
    command = ["swipl", "-q", "-g", query, "-t", "halt", file]
    theirs = subprocess.run(command, input="", capture_output=True, text=True, timeout=20).stderr
    kb = KnowledgeBase()
    kb.consult(file)
    with kb.capture("user_error") as ours:
        assert kb.holds(query)
    assert ports(ours.getvalue()) == ports(theirs) != []


def keyed(kb, keys):
    """The lines at which the tracer waits, as it is given these keys."""
    lines, keys = [], iter(keys)
    kb.program.state(Tracer).read_key = lambda line: lines.append(line.strip()) or next(keys)
    return lines


def test_skip_hides_the_inside_of_a_call(kb):
    lines = keyed(kb, "sn")
    assert kb.holds("trace, path(a, c)")
    assert lines == ["Call: (1) path(a, c)", "Exit: (1) path(a, c)"]


def test_leap_goes_from_one_spy_point_to_the_next(kb):
    lines = keyed(kb, "llll")
    kb.holds("spy(count/1)")
    assert kb.holds("path(a, c), count(1)")
    assert [line.split(") ")[1] for line in lines] == [
        "count(1)",
        "count(0)",
        "count(0)",
        "count(1)",
    ]
    assert kb.holds("nospy(count/1), nodebug, count(1)")
    assert len(lines) == 4


def test_abort_cannot_be_caught(kb):
    keyed(kb, "ca")
    with pytest.raises(Aborted):
        kb.holds("trace, catch(e(a, _), _, true)")


def profile_of(kb, goal):
    with kb.capture("user_error") as printed:
        assert kb.holds(f"profile(({goal}))")
    rows = [line.split() for line in printed.getvalue().splitlines()[1:]]
    return {row[3]: int(row[0].replace(",", "")) for row in rows}


@pytest.mark.parametrize(
    ("goal", "calls"),
    [
        ("count(1500)", {"count/1": 1501}),
        ("down(5)", {"down/1": 6}),
        ("\\+ path(a, z)", {"path/2": 3, "e/2": 6}),
        ("remote(_), shout(_)", {"m:top/1": 1, "m:low/1": 1, "upper/2": 1}),
        ("listed(_)", {"lists:member/2": 1, "e/2": 2}),
    ],
)
def test_the_profiler_counts_every_call(kb, goal, calls):
    assert profile_of(kb, goal).items() >= calls.items()
    assert profile_of(kb, goal).items() >= calls.items()


def test_the_profiler_lists_first_where_the_time_went(kb):
    kb.load("slow :- count(3), sleep(0.2), e(_, _).")
    assert next(iter(profile_of(kb, "slow"))) == "sleep/1"


def test_a_profiled_loop_runs_in_constant_space():
    kb = KnowledgeBase(stack_limit=1 << 20)
    kb.load("count(0) :- !.\ncount(N) :- M is N - 1, count(M).")
    assert profile_of(kb, "count(100000)")["count/1"] == 100_001


@pytest.mark.parametrize("watched", ["profile({})", "trace, {}, nodebug", "why({})"])
def test_watching_leaves_the_answers_of_tables_as_they_are(kb, watched):
    kb.load(""":- table reach/2.
        reach(X, Y) :- reach(X, Z), arc(Z, Y).
        reach(X, Y) :- arc(X, Y).
        arc(1, 2). arc(2, 3). arc(3, 1). arc(3, 4).""")
    keyed(kb, "c" * 10_000)
    assert kb.once(watched.format("setof(Y, reach(1, Y), L)"))["L"] == [1, 2, 3, 4]
