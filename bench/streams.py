"""Formatted output and character I/O, beside SWI-Prolog."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.measure import RUNS, Row

PROGRAM = """
timed(Job) :-
    statistics(cputime, Start), once(Job), flush_output, statistics(cputime, End),
    format(user_error, "~6f", [End - Start]).

lines(S) :- forall(between(1, 200000, N), format(S, "line ~d of text~n", [N])).
reading(Goal) :- setup_call_cleanup(open(data, read, S), call(Goal, S), close(S)).
characters(S) :- get_char(S, C), ( C == end_of_file -> true ; characters(S) ).
strings(S) :- read_line_to_string(S, L), ( L == end_of_file -> true ; strings(S) ).
rest --> [_], !, rest.
rest --> [].

small_writes :- forall(between(1, 500000, _), ( write(a), nl )).
put_characters :- forall(between(1, 1000000, _), put_char(a)).
plain_format :- forall(between(1, 300000, N), format("~w and ~a: ~d~n", [x, y, N])).
columns :- forall(between(1, 200000, N), format("~w~t~10|~t~2f~12+ ~D~n", [item, N, N])).
format_to_atom :- forall(between(1, 300000, N), format(atom(_), "~w-~d", [x, N])).
format_with_print :- forall(between(1, 100000, N), format("~p~n", [f(N)])).
captures :- forall(between(1, 200000, N), with_output_to(string(_), write(N))).
write_a_file :- setup_call_cleanup(open(data, write, S), lines(S), close(S)).
read_characters :- reading(characters).
read_lines :- reading(strings).
grammar_over_a_file :- phrase_from_file(rest, data).
"""
JOBS = (
    *("small_writes", "put_characters", "plain_format", "columns", "format_to_atom"),
    *("format_with_print", "captures", "write_a_file", "read_characters", "read_lines"),
    "grammar_over_a_file",
)


def seconds(system: str, job: str, folder: str) -> float:
    command = [system, "-q", "-g", f"timed({job})", "-t", "halt", "jobs.pl"]
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "cwd": folder}
    return min(float(subprocess.run(command, check=True, **options).stderr) for _ in range(RUNS))


def rows() -> Iterator[Row]:
    ours = str(Path(sys.executable).with_name("logic"))
    with TemporaryDirectory() as folder:
        Path(folder, "jobs.pl").write_text(PROGRAM)
        for job in JOBS:
            times = seconds(ours, job, folder), seconds("swipl", job, folder)
            yield Row(job.replace("_", " "), "SWI-Prolog", *times)
