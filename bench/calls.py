"""Calls between Python and Prolog, against janus and pyswip. Each system gets its own process.

janus needs a later SWI-Prolog than the oracle, so its rows appear only if JANUS_HOME names the home
directory of one: see docs/performance.md.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from time import process_time
from typing import Any

from bench.measure import RUNS, Row

N = 100_000
RULES = """
ping(0) :- !.
ping(N) :- {call}, M is N - 1, ping(M).
:- dynamic row/2, item/2.
:- forall(between(1, 100000, K), (V is K * 2, assertz(item(K, V)))).
"""
NUMBERS = list(range(N))
ROWS = [(n, f"name{n % 1000}") for n in range(N)]
TINY, LOOK_UP, ANSWER = "a tiny query", "a look-up with an input", "an answer"
CALLBACK, BULK = "a call into Python", "100,000 facts in bulk"
LIST_IN, LIST_OUT = "a 100,000-item list in", "a 100,000-item list out"
Jobs = dict[str, tuple[int, Callable[[], Any]]]  # how many operations a function does


def following(n: int) -> int:
    return n + 1


def ours() -> Jobs:
    from logic import KnowledgeBase

    kb = KnowledgeBase()
    kb.function(following)
    kb.load(RULES.format(call="following(N, _)"))
    return {
        TINY: (N, lambda: sum(kb.once("X = 1")["X"] for _ in NUMBERS)),
        LOOK_UP: (N, lambda: sum(kb.once("item(K, V)", K=k + 1)["V"] for k in NUMBERS)),
        ANSWER: (N, lambda: sum(answer["V"] for answer in kb.query("item(K, V)"))),
        CALLBACK: (N, lambda: kb.holds(f"ping({N})")),
        BULK: (1, lambda: kb.add_facts("row", ROWS) == N),
        LIST_IN: (1, lambda: kb.once("length(_L, N)", _L=NUMBERS)["N"]),
        LIST_OUT: (1, lambda: len(kb.once(f"numlist(1, {N}, L)")["L"])),
    }


def janus() -> Jobs:
    os.environ["SWI_HOME_DIR"] = os.environ["JANUS_HOME"]
    from janus_swi import consult, query, query_once

    consult("rules", RULES.format(call="py_call('__main__':following(N), _)"))
    adding = "forall(member(_K-_V, Rows), assertz(row(_K, _V)))"
    return {
        TINY: (N, lambda: sum(query_once("X = 1")["X"] for _ in NUMBERS)),
        LOOK_UP: (N, lambda: sum(query_once("item(K, V)", {"K": k + 1})["V"] for k in NUMBERS)),
        ANSWER: (N, lambda: sum(answer["V"] for answer in query("item(K, V)"))),
        CALLBACK: (N, lambda: query_once(f"ping({N})")["truth"]),
        BULK: (1, lambda: query_once(adding, {"Rows": ROWS})["truth"]),
        LIST_IN: (1, lambda: query_once("length(L, N)", {"L": NUMBERS})["N"]),
        LIST_OUT: (1, lambda: len(query_once(f"numlist(1, {N}, L)")["L"])),
    }


def pyswip() -> Jobs:
    from pyswip import Prolog, registerForeign

    def once(goal: str) -> Any:
        return [*Prolog.query(goal, maxresult=1)][0]  # noqa: RUF015 - the query must be used up

    registerForeign(lambda n, result: result.unify(following(n)), name="following", arity=2)
    text = RULES.format(call="following(N, _)")
    once(f"open_string({json.dumps(text)}, _S), load_files(rules, [stream(_S)])")
    few = NUMBERS[:2000]
    return {
        TINY: (len(few), lambda: sum(once("X = 1")["X"] for _ in few)),
        LOOK_UP: (len(few), lambda: sum(once(f"item({k + 1}, V)")["V"] for k in few)),
        ANSWER: (len(few), lambda: len([*Prolog.query("item(K, V)", maxresult=len(few))])),
        CALLBACK: (len(few), lambda: once(f"ping({len(few)})")),
    }


def measured(jobs: Jobs) -> Iterator[tuple[str, tuple[float, Any]]]:
    for job, (count, function) in jobs.items():
        times = []
        for _ in range(RUNS):
            start, result = process_time(), function()
            times.append((process_time() - start) / count * 1e6)
        yield job, (min(times), result)


def timings(system: str) -> dict[str, Any]:
    return dict(json.loads(subprocess.check_output([sys.executable, "-m", __name__, system])))


def updates(size: int) -> float:
    """The microseconds of one update and one look-up, among so many facts."""
    from logic import KnowledgeBase

    kb = KnowledgeBase()
    kb.add_facts("item", ((key, 0) for key in range(size)))

    def alternate() -> None:
        for key in range(0, size, size // 1000):
            kb.holds("retract(item(K, _)), assertz(item(K, 1))", K=key)
            kb.once("item(K, V)", K=key)

    return dict(measured({"": (1000, alternate)}))[""][0]


def rows() -> Iterator[Row]:
    own = timings("ours")
    for peer in ["janus", "pyswip"] if "JANUS_HOME" in os.environ else ["pyswip"]:
        for job, (time, result) in timings(peer).items():
            if peer == "janus" and result != own[job][1]:
                raise AssertionError(f"{job}: we gave {own[job][1]}, janus gave {result}")
            yield Row(job, peer, own[job][0], time, "µs")
    job = "an update and a look-up among a million facts"
    yield Row(job, "the same among 1,000", updates(1_000_000), updates(1000), "µs")


if __name__ == "__main__":
    systems = {"ours": ours, "janus": janus, "pyswip": pyswip}
    print(json.dumps(list(measured(systems[sys.argv[1]]()))))
