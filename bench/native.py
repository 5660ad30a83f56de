"""The classic programs against GNU Prolog's compiler, which makes native code of them."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.measure import Row
from bench.prolog import LOGIC, PROGRAMS, TIMED, command, race_commands

MAIN = """
timed_top :- cpu_time(A), top, cpu_time(B), T is (B - A) / 1000, nl, write(T), nl.
:- initialization(timed_top).
"""
# In KB. It never collects garbage.
STACKS = ["--global-size", "1000000", "--local-size", "200000", "--trail-size", "200000"]


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        source, native = Path(folder, "program.pl"), Path(folder, "program")
        for program in sorted((PROGRAMS / "core").glob("*.pl")):
            source.write_text(program.read_text() + MAIN)
            subprocess.run(["gplc", "--no-top-level", *STACKS, "-o", native, source], check=True)
            ours = command(LOGIC, TIMED.format("top"), program)
            yield race_commands(program.stem, "gplc", ours, [str(native)])
