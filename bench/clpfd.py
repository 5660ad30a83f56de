"""library(clpfd) beside SWI-Prolog's, and beside GNU Prolog's solver compiled to native code."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.measure import RUNS, Row
from bench.prolog import LOGIC, PROGRAMS, TIMED, prove, race_folder, run

JOBS = PROGRAMS / "finite_domains.pl"
GOALS = {
    "all 11-queens": "all_queens(11)",
    "all 12-queens": "all_queens(12)",
    "first 100-queens": "first_queens(100)",
    "Golomb ruler of 9 marks": "golomb(9)",
    "all magic squares of order 4": "magic_squares",
    "alphabet cipher, 20 times": "cipher(20)",
}
OURS = """
:- use_module(library(clpfd)).
domain(Xs, Low, High) :- Xs ins Low..High.
first_fail(Xs) :- labeling([ff], Xs).
"""
GNU = """
domain(Xs, Low, High) :- fd_domain(Xs, Low, High).
all_different(Xs) :- fd_all_different(Xs).
label(Xs) :- fd_labeling(Xs).
first_fail(Xs) :- fd_labeling(Xs, [variable_method(ff)]).
main :-
    argument_list([Text]), atom_concat(Text, '.', Clause), read_term_from_atom(Clause, Goal, []),
    cpu_time(A), call(Goal), cpu_time(B), T is (B - A) / 1000, nl, write(T), nl.
:- initialization(main).
"""


def timed(printed: str) -> tuple[str, float]:
    text, _, seconds = printed.rstrip().rpartition("\n")
    return text.strip(), float(seconds)


def rows() -> Iterator[Row]:
    yield from race_folder("clpfd")
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs, native = (Path(folder, name) for name in ("ours.pl", "gnu.pl", "gnu"))
        ours.write_text(OURS + JOBS.read_text())
        theirs.write_text(GNU + JOBS.read_text())
        subprocess.run(["gplc", "--no-top-level", "-o", native, theirs], check=True)
        for job, goal in GOALS.items():
            pairs = [
                (
                    timed(prove(LOGIC, TIMED.format(goal), ours).printed),
                    timed(run([str(native), goal]).printed),
                )
                for _ in range(RUNS)
            ]
            (text, seconds), (peer_text, peer_seconds) = map(min, zip(*pairs, strict=True))
            if text != peer_text:
                raise AssertionError(f"{job}: we printed {text!r}, GNU Prolog {peer_text!r}")
            yield Row(job, "GNU Prolog", seconds, peer_seconds)
