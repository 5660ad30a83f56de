"""The profiler: the calls of each predicate, and the time that it takes itself.

The clock is read at each call and each exit, and the time since the last reading goes to the
predicate that was running. Which one that is, `library/system/profiler.pl` keeps in a variable that
backtracking restores. Clauses run compiled, so what the compiler puts in line, such as arithmetic,
counts as its clause's time.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from logic.builtins.messages import show
from logic.builtins.stream_table import Streams
from logic.engine.errors import indicator
from logic.engine.foreign import ATOM, CELL, INTEGER, MACHINE, OUT, builtin
from logic.engine.machine import Machine
from logic.engine.program import Program
from logic.explain.diversion import Wrappers
from logic.explain.log import key_of_goal
from logic.syntax.terms import Term

ROWS_SHOWN = 25


class Profile:
    """A program's counts. Predicates are numbered from 1, and 0 stands for the query itself."""

    def __init__(self) -> None:
        self.users = 0  # a profile begun inside another is a part of that
        self.numbers: dict[tuple[str, str, int], int] = {}
        self.calls, self.seconds = [0], [0.0]
        self.clock = 0.0

    def begin(self, program: Program) -> None:
        self.users += 1
        if self.users == 1:
            self.calls, self.seconds = [0] * len(self.calls), [0.0] * len(self.calls)
            program.state(Wrappers).begin(program)
            self.clock = perf_counter()

    def end(self, program: Program) -> None:
        """Stop, and print the table on the error stream."""
        self.users -= 1
        if self.users == 0:
            program.state(Wrappers).end()
            errors = program.state(Streams).error
            errors.write("\n" * bool(errors.column) + "".join(self._lines(program)))

    def _lines(self, program: Program) -> Iterator[str]:
        rows = [(self.seconds[n], self.calls[n], key) for key, n in self.numbers.items()]
        rows = sorted((row for row in rows if row[1]), reverse=True)
        total = sum(self.seconds[1:]) or 1.0
        yield f"{'calls':>12} {'seconds':>9} {'share':>6}  predicate\n"
        for seconds, calls, (home, name, arity) in rows[:ROWS_SHOWN]:
            is_plain = home == "user" or program.module(home).is_system
            term = indicator(name, arity) if is_plain else Term(":", home, indicator(name, arity))
            yield f"{calls:12,} {seconds:9.3f} {seconds / total:6.1%}  {show(program, term)}\n"
        if rest := rows[ROWS_SHOWN:]:
            seconds, calls = sum(row[0] for row in rest), sum(row[1] for row in rest)
            yield f"{calls:12,} {seconds:9.3f} {seconds / total:6.1%}  {len(rest):,} others\n"


@contextmanager
def profiling(program: Program) -> Iterator[None]:
    """Profile the queries of a block. The table is printed however the block ends."""
    profile: Profile = program.state(Profile)
    with program:
        profile.begin(program)
    try:
        yield
    finally:
        with program:
            profile.end(program)


@builtin("$begin_profile", MACHINE)
def begin_profile(machine: Machine) -> None:
    """Counts calls until '$end_profile'/0."""
    machine.program.state(Profile).begin(machine.program)


@builtin("$end_profile", MACHINE)
def end_profile(machine: Machine) -> None:
    """Undoes one '$begin_profile'/0."""
    profile: Profile = machine.program.state(Profile)
    if profile.users:
        profile.end(machine.program)


@builtin("$profiling", MACHINE)
def is_profiling(machine: Machine) -> bool:
    """Calls are being counted."""
    return bool(machine.program.state(Profile).users)


@builtin("$profile_call", MACHINE, INTEGER, ATOM, CELL, OUT)
def profile_call(machine: Machine, running: int, home: str, goal: int) -> int:
    """The Running predicate calls Goal, whose predicate is in Home and has this Number."""
    profile_exit(machine, running)
    profile: Profile = machine.program.state(Profile)
    number = profile.numbers.setdefault((home, *key_of_goal(machine, goal)), len(profile.calls))
    if number == len(profile.calls):
        profile.calls.append(0)
        profile.seconds.append(0.0)
    profile.calls[number] += 1
    profile.clock = perf_counter()
    return number


@builtin("$profile_exit", MACHINE, INTEGER)
def profile_exit(machine: Machine, running: int) -> None:
    """The Running predicate has had the time since the clock was last read."""
    now = perf_counter()
    profile: Profile = machine.program.state(Profile)
    profile.seconds[running] += now - profile.clock
    profile.clock = now
