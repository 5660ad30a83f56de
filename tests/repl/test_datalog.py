"""`logic datalog`"""

import os
import pty
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "repl", "datalog"]
RULES = """\
path(X, Y) :- edge(X, Y).
path(X, Y) :- path(X, Z), edge(Z, Y).
loop(X) :- path(X, X).
n(0).
n(X) :- n(Y), X is Y + 1.
unsafe(X, _Any) :- edge(X, _).
"""


@pytest.fixture
def command(tmp_path):
    (tmp_path / "rules.pl").write_text(RULES)
    (tmp_path / "edges.csv").write_text("from,to\na,b\nb,c\n")
    return [*COMMAND, tmp_path / "rules.pl", "--facts", f"edge={tmp_path / 'edges.csv'}"]


@pytest.mark.parametrize(
    ("options", "status", "printed", "remark"),
    [
        ("--output path", 0, "a,b\nb,c\na,c\n", ""),
        ("--output path --count --trace", 0, "3\n", "round 2: path(a,c)"),
        ("--query path(b,To)", 0, "To\nc\n", ""),
        ("--output loop", 1, "", ""),
        ("--output unsafe", 2, "", "rules.pl:6: unsafe variable _Any"),
        ("--output path --facts edge=absent.csv", 2, "", "absent.csv: No such file"),
        ("--output n --steps 100", 3, "", "budget"),
        ("--why path(c,a)", 1, "", "false"),
    ],
)
def test_results_remarks_and_exit_statuses(command, options, status, printed, remark):
    done = subprocess.run([*command, *options.split()], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (status, printed)
    assert remark in done.stderr if remark else not done.stderr


def test_a_fact_derived_from_a_table_is_explained(command):
    printed = subprocess.check_output([*command, "--why", "path(a, c)"], text=True)
    assert all(step in printed for step in ("path(a, b)", "edge(a, b)", "edge(b, c)"))


def test_a_long_run_shows_progress_on_a_terminal(command):
    screen, terminal = pty.openpty()
    subprocess.run([*command, "--output", "n", "--timeout", "1.3"], stderr=terminal)
    os.close(terminal)
    shown = b""
    while b"round" not in shown:
        shown += os.read(screen, 1 << 16)  # raises at the end of the output
    os.close(screen)
    assert b"deriving" in shown
