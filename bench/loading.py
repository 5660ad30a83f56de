"""Start-up, consulting, and memory."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.measure import Row
from bench.prolog import LOGIC, SWIPL, prove, race_goal, run

START_UPS = 15
GARBAGE = (
    "loop(0) :- !.\nloop(N) :- length(L, 3), f(L, N) = T, use(T), M is N - 1, loop(M).\nuse(_).\n"
)


def facts(count: int) -> str:
    return "".join(f"sale({n}, customer{n * 7919 % 5000}, {n * n % 997}).\n" for n in range(count))


def rules(count: int) -> str:
    body = "X > 0, Y is X - 1, ( member(Y, L) -> step{1}(Y, L, Z) ; Z = f(X, Y) )"
    return "".join(f"step{{0}}(X, [_|L], Z) :- {body}.\n".format(n, n + 1) for n in range(count))


def rows() -> Iterator[Row]:
    query = [*LOGIC, "query", "kb/family.pl", "ancestor(tom, X)", "--limit", "1"]
    commands = (query, [sys.executable, "-c", "import lark"])
    ours, theirs = (min(run(command).seconds for _ in range(START_UPS)) for command in commands)
    yield Row("start-up to a first answer", 'python -c "import lark"', ours, theirs)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "program.pl")
        for job, text in (("100,000 facts", facts(100_000)), ("10,000 rules", rules(10_000))):
            path.write_text(text)
            yield race_goal(f"consult {job}", f"consult('{path}')")
        jobs = (
            ("a million facts, looked up by key", facts(1_000_000), "sale(999999, _, _)"),
            ("a million steps that make garbage", GARBAGE, "loop(1_000_000)"),
            ("ten million steps that make garbage", GARBAGE, "loop(10_000_000)"),
        )
        for job, text, goal in jobs:
            path.write_text(text)
            ours, theirs = (prove(system, goal, path).megabytes for system in (LOGIC, SWIPL))
            yield Row(f"peak memory: {job}", "swipl -O", ours, theirs, "MB")
