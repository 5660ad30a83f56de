"""`logic FILE -g GOAL -t GOAL`, beside SWI-Prolog."""

import subprocess
import sys
from pathlib import Path

import pytest

ARGV = "current_prolog_flag(argv, A), print(A), nl"
SCRIPT = ":- initialization(main, main).\nmain(Arguments) :- print(Arguments), nl.\n"
PHASES = """:- initialization(writeln(program), program).
:- initialization(writeln(loaded), after_load).
:- initialization(writeln(now), now).
:- at_halt(writeln(first)).
:- at_halt(writeln(second)).
"""


def script(body):
    return f":- initialization(main, main).\nmain :- {body}.\n"


@pytest.mark.parametrize(
    ("program", "arguments"),
    [
        ("", ["-g", "writeln(a)", "-g", "writeln(b)", "-t", "halt", "p.pl"]),
        ("", ["-g", "fail", "-g", "writeln(b)", "-t", "halt"]),
        ("", ["-g", "throw(oops)", "-t", "halt"]),
        ("", ["-g", "foo(", "-t", "halt"]),
        ("", ["-g", "halt(7)"]),
        ("", ["-t", "fail"]),
        ("", ["-t", "writeln(top)"]),
        ("", ["-g", "halt", "missing.pl"]),
        ("", ["-g", ARGV, "-t", "halt", "p.pl", "--", "a"]),
        ("", ["-g", ARGV, "-t", "halt", "p.pl", "a", "b.pl"]),
        ("p(1).\np(2 x).\np(3).\n", ["-g", "forall(p(X), writeln(X))", "-t", "halt", "p.pl"]),
        (SCRIPT, ["p.pl"]),
        (SCRIPT, ["p.pl", "a", "--flag", "b", "--", "-c"]),
        (SCRIPT, ["-g", "writeln(first)", "p.pl", "a"]),
        (SCRIPT, ["-t", "writeln(last)", "p.pl", "a"]),
        (script("fail"), ["p.pl"]),
        (script("atom_length(_, _)"), ["p.pl"]),
        (script("halt(4)"), ["p.pl"]),
        (PHASES, ["-g", "writeln(goal)", "-t", "halt", "p.pl"]),
    ],
)
def test_output_and_status_are_those_of_swi_prolog(logic, program, arguments):
    ours = logic("-q", *arguments, program=program)
    theirs = subprocess.run(
        ["swipl", "-q", *arguments], input="", capture_output=True, text=True, timeout=20
    )
    assert (ours.out, ours.status) == (theirs.stdout, theirs.returncode)


def test_options_may_follow_the_files(logic):
    Path("q.pl").write_text("q(2).")
    done = logic("p.pl", "q.pl", "-g", "p(X), q(Y), writeln(X-Y)", "-t", "halt", program="p(1).")
    assert done.out == "1-2\n"


def test_an_unknown_option_is_refused(logic):
    done = logic("--nonsense")
    assert done.status == 2
    assert "--nonsense" in done.err


def test_the_version_is_printed(logic):
    from logic import __version__

    assert logic("--version").out == f"logic {__version__}\n"


def test_running_a_goal_imports_no_terminal_library():
    command = [sys.executable, "-X", "importtime", "-m", "repl", "kb/family.pl"]
    done = subprocess.run([*command, "-g", "true", "-t", "halt"], capture_output=True, text=True)
    imported = {line.split()[-1].split(".")[0] for line in done.stderr.splitlines()}
    assert "logic" in imported
    assert not imported & {"prompt_toolkit", "rich", "numpy"}


def test_a_profile_is_printed_even_if_the_program_halts(logic):
    program = "count(0).\ncount(N) :- N > 0, M is N - 1, count(M).\n"
    done = logic("p.pl", "--profile", "-g", "count(99), halt(3)", program=program)
    [row] = [line.split() for line in done.err.splitlines() if "count/1" in line]
    assert (done.status, row[0]) == (3, "100")
