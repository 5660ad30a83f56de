"""Datalog against single-threaded DuckDB and clingo.

We and DuckDB start from loaded tables. Our time includes reading the rules and building every
index. clingo's includes reading the facts, so against it ours includes loading them too.
"""

import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any, NamedTuple

import clingo
import duckdb
import numpy as np

from bench.measure import RUNS, Row
from bench.prolog import LOGIC, run
from logic.datalog import Datalog

MEMORY_TARGET = 500


class Job(NamedTuple):
    """`rules` define `result`, whose size is the checksum. They serve clingo too."""

    name: str
    tables: dict[str, Any]
    rules: str
    sql: str
    with_clingo: bool = True


def graph(nodes: int, edges: int, seed: int = 1) -> Any:
    r, found = random.Random(seed), set()
    while len(found) < edges:
        found.add((r.randrange(nodes), r.randrange(nodes)))
    return np.array(list(found))


def closure(name: str, edges: Any, with_clingo: bool = True) -> Job:
    return Job(
        f"closure, {name}",
        {"e": edges},
        "result(X, Y) :- e(X, Y). result(X, Y) :- result(X, Z), e(Z, Y).",
        "WITH RECURSIVE t(a, b) AS (FROM e UNION SELECT t.a, e.b FROM t JOIN e ON t.b = e.a) "
        "SELECT count(*) FROM t",
        with_clingo,
    )


def same_generation() -> Job:
    return Job(
        "same generation",
        {"e": np.array([((i - 1) // 2, i) for i in range(1, 2047)])},
        "result(X, Y) :- e(P, X), e(P, Y), X \\== Y. "
        "result(X, Y) :- result(A, B), e(A, X), e(B, Y).",
        "WITH RECURSIVE s(a, b) AS (SELECT x.b, y.b FROM e x JOIN e y ON x.a = y.a AND x.b <> y.b "
        "UNION SELECT x.b, y.b FROM s JOIN e x ON s.a = x.a JOIN e y ON s.b = y.a) "
        "SELECT count(*) FROM s",
    )


def points_to(variables: int) -> Job:
    """Andersen's analysis. Most statements stay within a function of 100 variables."""
    generator = np.random.default_rng(1)

    def statements(share: float) -> Any:
        left = generator.integers(0, variables, int(share * variables))
        near = left // 100 * 100 + generator.integers(0, 100, len(left))
        far = generator.integers(0, variables, len(left))
        right = np.where(generator.random(len(left)) < 0.01, far, near)
        return np.unique(np.column_stack([left, right]), axis=0)

    shares = {"address": 0.3, "copy": 0.7, "fetches": 0.12, "stores": 0.12}
    return Job(
        f"points-to, {variables:,} variables",
        {name: statements(share) for name, share in shares.items()},
        "result(P, O) :- address(P, O). "
        "result(P, O) :- copy(P, Q), result(Q, O). "
        "result(P, O) :- fetches(P, Q), result(Q, R), result(R, O). "
        "result(R, O) :- stores(P, Q), result(P, R), result(Q, O).",
        # `t` has the last round's news, and `recurring.t` all that is known.
        "WITH RECURSIVE t(a, b) AS (FROM address UNION ("
        "SELECT c.a, t.b FROM copy c JOIN t ON c.b = t.a UNION ALL "
        "SELECT f.a, y.b FROM fetches f JOIN t x ON f.b = x.a JOIN recurring.t y ON x.b = y.a "
        "UNION ALL "
        "SELECT f.a, y.b FROM fetches f JOIN recurring.t x ON f.b = x.a JOIN t y ON x.b = y.a "
        "UNION ALL "
        "SELECT x.b, y.b FROM stores s JOIN t x ON s.a = x.a JOIN recurring.t y ON s.b = y.a "
        "UNION ALL "
        "SELECT x.b, y.b FROM stores s JOIN recurring.t x ON s.a = x.a JOIN t y ON s.b = y.a"
        ")) SELECT count(*) FROM t",
    )


def triangles(name: str, edges: Any, with_clingo: bool = True) -> Job:
    edges = np.unique(np.sort(edges[edges[:, 0] != edges[:, 1]]), axis=0)
    return Job(
        f"triangles, {name}",
        {"e": edges},
        "result(X, Y, Z) :- e(X, Y), e(Y, Z), e(X, Z).",
        "SELECT count(*) FROM e x JOIN e y ON x.b = y.a JOIN e z ON z.a = x.a AND z.b = y.b",
        with_clingo,
    )


def reachability(edges: Any) -> Job:
    return Job(
        "reachability, 2,000,000 edges",
        {"e": edges},
        "result(Y) :- e(1, Y). result(Y) :- result(X), e(X, Y).",
        "WITH RECURSIVE t(a) AS (SELECT b FROM e WHERE a = 1 "
        "UNION SELECT e.b FROM t JOIN e ON t.a = e.a) SELECT count(*) FROM t",
        with_clingo=False,
    )


def degrees(edges: Any) -> Job:
    return Job(
        "count by group, 2,000,000 edges",
        {"e": edges},
        "result(X, N) :- aggregate(count, Y^e(X, Y), N).",
        "SELECT count(*) FROM (SELECT a, count(*) AS n FROM e GROUP BY a) WHERE n > 0",
        with_clingo=False,
    )


def by_us(job: Job) -> tuple[float, float, int]:
    """The seconds to load and to derive, and the checksum."""
    datalog, start = Datalog(progress=False), process_time()
    for name, table in job.tables.items():
        datalog.add_facts(name, table)
    loaded = process_time()
    datalog.kb.load(job.rules)
    size = len(datalog.relation("result"))
    return loaded - start, process_time() - loaded, size


def by_duckdb(job: Job) -> tuple[float, int]:
    with duckdb.connect(config={"threads": 1}) as database:
        for name, table in job.tables.items():
            database.register("given", dict(zip("ab", table.T.astype(np.int32, "C"), strict=True)))
            database.execute(f"CREATE TABLE {name} AS FROM given")
        start = process_time()
        [(size,)] = database.execute(job.sql).fetchall()
        return process_time() - start, size


def by_clingo(job: Job) -> tuple[float, int]:
    facts = [f"{name}({a},{b})." for name, table in job.tables.items() for a, b in table.tolist()]
    text = "".join(facts) + job.rules.replace("\\==", "!=")
    control, start = clingo.Control(), process_time()
    control.add(text)
    control.ground()
    return process_time() - start, len(control.symbolic_atoms) - len(facts)


def job_rows(job: Job) -> Iterator[Row]:
    ours, theirs = zip(*((by_us(job), by_duckdb(job)) for _ in range(RUNS)), strict=True)
    peers = [("DuckDB", min(each[1] for each in ours), *min(theirs))]
    if job.with_clingo:
        peers.append(("clingo", min(each[0] + each[1] for each in ours), *by_clingo(job)))
    for peer, our_seconds, their_seconds, size in peers:
        if size != ours[0][2]:
            raise AssertionError(f"{job.name}: we gave {ours[0][2]}, {peer} gave {size}")
        yield Row(f"{job.name}: {size:,} rows", peer, our_seconds, their_seconds)


def process_row(job: Job, prefix: str = "") -> Row:
    """Whole processes, from a CSV file to another. A prefix makes atoms of the numbers."""
    with TemporaryDirectory() as folder:
        rules, given, result = (Path(folder, name) for name in ("r.pl", "e.csv", "result.csv"))
        lines = (f"{prefix}{a},{prefix}{b}\n" for a, b in job.tables["e"].tolist())
        given.write_text("a,b\n" + "".join(lines))
        sql = (
            f"SET threads = 1; CREATE TABLE e AS FROM read_csv('{given}', header = true); "
            f"COPY ({job.sql.replace('count(*)', '*')}) TO '{result}' (HEADER false)"
        ).replace("a = 1", f"a = '{prefix}1'")
        rules.write_text(job.rules.replace("e(1,", f"e({prefix}1,"))
        command = [*LOGIC, "datalog", str(rules), "--facts", f"e={given}", "--header"]
        peer = [sys.executable, "-c", "import duckdb, sys; duckdb.execute(sys.argv[1])", sql]
        runs = [(run([*command, "--output", "result"]), run(peer)) for _ in range(RUNS)]
        if sorted(runs[0][0].printed.split()) != sorted(result.read_text().split()):
            raise AssertionError(f"{job.name}: the two files differ")
    ours, theirs = (min(each.seconds for each in side) for side in zip(*runs, strict=True))
    return Row(f"process, {job.name}{', atoms' * bool(prefix)}", "DuckDB", ours, theirs)


def memory_row(name: str, edges: str) -> Row:
    """The peak size of a process that derives a closure."""
    script = (
        "import numpy as np; from logic.datalog import Datalog; "
        f"d = Datalog({closure('', None).rules!r}); g = np.random.default_rng(1); "
        f"d.add_facts('e', {edges}); size = len(d.relation('result')); "
        "print(size, open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    size, kilobytes = map(int, subprocess.check_output([sys.executable, "-c", script]).split())
    return Row(f"memory, {name}: {size:,} rows", "target", kilobytes / 1000, MEMORY_TARGET, "MB")


def rows() -> Iterator[Row]:
    generator = np.random.default_rng(1)
    children = np.arange(1, 200_000)
    tree = np.column_stack([children, generator.integers(0, children)])
    skewed = (50_000 * generator.random((300_000, 2)) ** 3).astype(int)
    pairs = generator.permutation(np.unique(generator.integers(0, 500_000**2, 2_000_000)))
    large = np.column_stack(np.divmod(pairs, 500_000))
    for job in (
        closure("1,000 nodes", graph(1000, 5000)),
        closure("2,000 nodes", graph(2000, 10_000), with_clingo=False),
        closure("sparse", generator.permutation(200_000)[tree], with_clingo=False),
        same_generation(),
        points_to(100_000),
        triangles("uniform", graph(3000, 100_000)),
        triangles("skewed", generator.permutation(50_000)[skewed], with_clingo=False),
        reachability(large),
        degrees(large),
    ):
        yield from job_rows(job)
    yield process_row(closure("1,000 nodes", graph(1000, 5000)))
    yield process_row(reachability(large))
    yield process_row(reachability(large), "n")
    yield memory_row("dense closure", "g.integers(0, 3200, (16_000, 2))")
    forest = "np.column_stack([(n := np.arange(1, 800_000)), g.integers(0, n)])"
    yield memory_row("sparse closure", f"g.permutation(800_000)[{forest}]")
