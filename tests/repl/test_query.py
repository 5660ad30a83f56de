"""`logic query` and `logic why`."""

import json
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

FAMILY = "kb/family.pl"


@pytest.mark.parametrize("command", ["query", "why"])
@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ([FAMILY, "parent(tom, X)"], 0),
        ([FAMILY, "parent(jim, X)"], 1),
        ([FAMILY, "parnet(tom, X)"], 2),
        ([FAMILY, "parent(tom"], 2),
        (["missing.pl", "true"], 2),
        (["p.pl", "p(1)"], 2),
        (["true", "--steps", "-1"], 2),
        (["repeat, fail", "--steps", "1000"], 3),
        (["repeat, fail", "--timeout", "0.05"], 3),
    ],
)
def test_the_exit_status_says_how_it_ended(logic, command, arguments, status):
    done = logic(command, *arguments, program="p(1).\np(2 x).\n")
    assert done.status == status
    if status == 2:
        assert (done.out, bool(done.err)) == ("", True)


@pytest.mark.parametrize(
    ("options", "printed"),
    [
        ([], "X = 1, Y = 'a,b'\nX = 2, Y = f(x)\n"),
        (["--limit", "1"], "X = 1, Y = 'a,b'\n"),
        (["--json"], '{"X": 1, "Y": "a,b"}\n{"X": 2, "Y": "f(x)"}\n'),
        (["--csv"], 'X,Y\n1,"a,b"\n2,f(x)\n'),
    ],
)
def test_answers_come_in_the_form_asked_for(logic, options, printed):
    done = logic("query", "member(X-Y, [1-'a,b', 2-f(x)])", *options)
    assert done.out.splitlines() == printed.splitlines()


def test_control_c_ends_a_query_after_the_answers_so_far():
    command = [sys.executable, "-m", "repl", "query", "X = 1 ; repeat, fail"]
    with subprocess.Popen(command, stdout=-1, stderr=-1, text=True) as process:
        assert process.stdout.readline() == "X = 1\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=20) == ("", "interrupted\n")
    assert process.returncode == 130


def test_a_query_is_profiled(logic):
    done = logic("query", FAMILY, "grandparent(tom, X)", "--profile")
    calls = {row[-1]: row[0] for row in map(str.split, done.err.splitlines()[1:])}
    assert calls == {"grandparent/2": "1", "parent/2": "3"}


def test_a_proof_is_printed_as_json_and_drawn(logic):
    done = logic("why", FAMILY, "mother(X, bob)", "--json", "--svg", "out.svg")
    assert [c["goal"] for c in json.loads(done.out)["children"]] == [
        "parent(pam, bob)",
        "female(pam)",
    ]
    assert "female(pam)" in "".join(ElementTree.parse("out.svg").getroot().itertext())


def test_a_proof_rests_on_facts_from_a_table(logic):
    Path("e.csv").write_text("a,1\nb,2\n")
    done = logic(
        "why", "p.pl", "p(b)", "--facts", "e=e.csv", "--no-header", program="p(X) :- e(X, _)."
    )
    assert done.out == "p(b)  % p.pl:1\n└─ e(b, 2)  % asserted\n"


def test_the_command_exits_without_a_fit_that_outlasts_its_budget():
    rows = "between(1, 60000, A), B is A*A mod 977, C is (A*B + A//7) mod 13 mod 2"
    warm = "use_module(library(learn)), fit(svm, [N]-N, between(0, 1, N), _)"
    goal = f"{warm}, fit(svm, [A, B]-C, ({rows}), _)"
    command = [sys.executable, "-m", "repl", "query", goal, "--timeout", "2"]
    assert subprocess.run(command, capture_output=True, timeout=30).returncode == 3
