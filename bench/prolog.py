"""Running Prolog programs as whole processes, ours and SWI-Prolog's, and what that took."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bench.measure import RUNS, Row

LOGIC = [str(Path(sys.executable).with_name("logic"))]
SWIPL = ["swipl", "-O"]
PROGRAMS = Path(__file__).with_name("programs")
TIMED = "statistics(cputime,A), {}, statistics(cputime,B), T is B-A, format('~n~6f~n',[T])"
LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\0", usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(status != 0)
"""


class Usage(NamedTuple):
    printed: str
    seconds: float  # of CPU, for the whole process
    megabytes: float


def run(command: list[str]) -> Usage:
    """A child starts with its parent's peak memory, so a small process stands in between."""
    launcher = [sys.executable, "-S", "-c", LAUNCHER, *command]
    done = subprocess.run(launcher, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True)
    printed, _, figures = done.stdout.decode().rpartition("\0")
    return Usage(printed, *map(float, figures.split()))


def prove(system: list[str], goal: str, *files: Path) -> Usage:
    return run([*system, "-q", "-g", goal, "-t", "halt", *map(str, files)])


def race_goal(job: str, goal: str, *files: Path) -> Row:
    """The best CPU time that each system reports for a goal. Both must print the same."""
    seconds: tuple[list[float], list[float]] = ([], [])
    printed = set()
    for _ in range(RUNS):
        for system, times in zip((LOGIC, SWIPL), seconds, strict=True):
            text, _, time = (
                prove(system, TIMED.format(goal), *files).printed.rstrip().rpartition("\n")
            )
            printed.add(text)
            times.append(float(time))
    if len(printed) > 1:
        raise AssertionError(f"{job}: the two systems printed {printed}")
    return Row(job, "swipl -O", min(seconds[0]), min(seconds[1]))


def race_folder(name: str) -> Iterator[Row]:
    for program in sorted((PROGRAMS / name).glob("*.pl")):
        yield race_goal(program.stem, "top", program)
