"""One goal on many rows, on each kind of executor."""

import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pandas as pd
import pytest

from logic import BudgetExceeded, EvaluationError, KnowledgeBase

WORKERS = 2
ROWS = [{"N": n} for n in range(12)]


@pytest.fixture(scope="module", params=["none", "threads", "processes", "dask"])
def executor(request, tmp_path_factory):
    if request.param == "none":
        yield None
    elif request.param == "threads":
        with ThreadPoolExecutor(WORKERS) as pool:
            yield pool
    elif request.param == "processes":
        with ProcessPoolExecutor(WORKERS, get_context("spawn")) as pool:
            yield pool
    else:
        from distributed import Client, LocalCluster

        local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        folder = str(tmp_path_factory.mktemp("dask"))
        with (
            LocalCluster(n_workers=WORKERS, local_directory=folder, **local) as cluster,
            Client(cluster) as client,
        ):
            yield client.get_executor()


def test_each_row_gets_its_answers_in_order(kb, executor):
    kb.load("divisor(N, D) :- between(1, N, D), divides(D, N).")
    kb.predicate(lambda d, n: kb.holds("N mod D =:= 0", N=n, D=d), name="divides")
    found = kb.map("divisor(N, D)", ROWS, executor=executor)
    assert found == [
        [{"N": n, "D": d} for d in range(1, n + 1) if n % d == 0] for n in range(len(ROWS))
    ]
    kb.load("divisor(_, late).")
    assert kb.map("divisor(0, D)", [{}], executor=executor) == [[{"D": "late"}]]
    assert kb.map("divisor(N, D)", [], executor=executor) == []


def test_a_row_does_not_see_what_another_changed(kb, executor):
    kb.add_facts("seen", [], arity=1)
    for change in ("\\+ seen(_), assertz(seen(N))", "\\+ nb_current(v, _), nb_setval(v, N)"):
        assert kb.map(change, ROWS, executor=executor) == [[row] for row in ROWS]
    assert not kb.holds("seen(_) ; nb_current(v, _)")


def test_a_worker_builds_the_knowledge_base_at_most_once(executor, tmp_path):
    log = str(tmp_path / "builds")

    class Logged(KnowledgeBase):
        def __setstate__(self, state):
            super().__setstate__(state)
            with open(log, "a") as file:
                print(os.getpid(), file=file)

    open(log, "w").close()
    Logged().map("succ(N, M)", ROWS, executor=executor, chunk_size=1)
    builds = (tmp_path / "builds").read_text().split()
    if isinstance(executor, ThreadPoolExecutor):
        assert 1 <= len(builds) <= WORKERS
    else:
        assert len(set(builds)) == len(builds)
        assert bool(builds) == (executor is not None)


def test_errors_and_budgets_reach_the_caller(kb, executor):
    with pytest.raises(EvaluationError, match="division by zero"):
        kb.map("X is 1 / N", ROWS, executor=executor)
    with pytest.raises(BudgetExceeded):
        kb.map("repeat, N < 0", ROWS[:2], executor=executor, steps=100)


def test_a_frame_gives_the_rows_and_a_limit_cuts_each_short(kb):
    found = kb.map("between(N, inf, X)", pd.DataFrame({"N": [1, 5]}), limit=2)
    assert [[answer["X"] for answer in row] for row in found] == [[1, 2], [5, 6]]


def test_a_row_must_name_its_variables(kb):
    with pytest.raises(TypeError, match="row 1 is not a mapping"):
        kb.map("succ(N, M)", [(1,)])
