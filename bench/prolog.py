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


def command(system: list[str], goal: str, *files: Path) -> list[str]:
    return [*system, "-q", "-g", goal, "-t", "halt", *map(str, files)]


def prove(system: list[str], goal: str, *files: Path) -> Usage:
    return run(command(system, goal, *files))


def race_commands(job: str, peer: str, ours: list[str], theirs: list[str]) -> Row:
    """The best CPU time that each command prints as its last line. The rest must be the same."""
    pairs = [(run(ours), run(theirs)) for _ in range(RUNS)]
    printed = {
        usage.printed.rstrip().rpartition("\n")[0].strip() for pair in pairs for usage in pair
    }
    if len(printed) > 1:
        raise AssertionError(f"{job}: the two systems printed {printed}")
    sides = list(zip(*pairs, strict=True))
    inner = [min(float(usage.printed.split()[-1]) for usage in side) for side in sides]
    whole = [min(usage.seconds for usage in side) for side in sides]
    memory = " and ".join(f"{side[0].megabytes:.0f}" for side in sides)
    return Row(job, peer, *inner, note=f"process {whole[1] / whole[0]:.1f}x; {memory} MB")


def race_goal(job: str, goal: str, *files: Path) -> Row:
    commands = (command(system, TIMED.format(goal), *files) for system in (LOGIC, SWIPL))
    return race_commands(job, "swipl -O", *commands)


def race_folder(name: str) -> Iterator[Row]:
    for program in sorted((PROGRAMS / name).glob("*.pl")):
        yield race_goal(program.stem, "top", program)
