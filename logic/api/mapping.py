"""One goal on many rows of inputs, here or on an executor's workers.

Every row starts from the knowledge base as it was when `map` was called, so its answers do not
depend on which worker had it, or on the rows before it.
"""

import os
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import islice
from pickle import loads
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from logic.api.answers import Answer
from logic.api.savepoints import savepoint

if TYPE_CHECKING:
    from logic.api.knowledge_base import KnowledgeBase

CHUNKS_A_WORKER: Final = 4
KEPT_BASES: Final = 4  # in each worker process

Inputs = list[dict[str, Any]]
Results = list[list[Answer]]


class Job(NamedTuple):
    goal: Any
    limit: int | None
    options: dict[str, Any]

    def run(self, kb: KnowledgeBase, rows: Inputs) -> Results:
        results = []
        with savepoint(kb.program) as start:
            for row in rows:
                with kb.query(self.goal, **self.options, **row) as answers:
                    results.append(list(islice(answers, self.limit)))
                start.restore_if_changed()
        return results


def as_inputs(rows: Any) -> Inputs:
    """Mappings from the names of variables to values, or the rows of a data frame."""
    if hasattr(rows, "itertuples"):
        return list(rows.to_dict("records"))
    listed = list(rows.iter_rows(named=True) if hasattr(rows, "iter_rows") else rows)
    for number, row in enumerate(listed, 1):
        if not isinstance(row, Mapping):
            raise TypeError(f"row {number} is not a mapping from variables to values: {row!r}")
    return [dict(row) for row in listed]


def spread(
    kb: KnowledgeBase, job: Job, rows: Inputs, executor: Executor, chunk_size: int | None
) -> Results:
    if chunk_size is None:
        workers = getattr(executor, "_max_workers", None) or max(8, os.cpu_count() or 1)
        chunk_size = -(-len(rows) // (CHUNKS_A_WORKER * workers))
    chunks = [rows[start : start + chunk_size] for start in range(0, len(rows), chunk_size)]
    if isinstance(executor, ThreadPoolExecutor):
        return _gather(executor, chunks, _in_thread, kb.__reduce__(), threading.local(), job)
    from cloudpickle import dumps

    return _gather(executor, chunks, _in_process, dumps(kb), job)


def _gather(
    executor: Executor, chunks: Iterable[Inputs], task: Callable[..., Results], *shared: Any
) -> Results:
    futures = []
    try:
        for chunk in chunks:
            futures.append(executor.submit(task, *shared, chunk))
        return [answers for future in futures for answers in future.result()]
    finally:
        for future in futures:
            future.cancel()


def _in_thread(reduced: tuple[Any, ...], own: threading.local, job: Job, rows: Inputs) -> Results:
    if not hasattr(own, "kb"):
        blank, arguments, state = reduced
        kb = blank(*arguments)
        kb.__setstate__(state)
        own.kb = kb
    return job.run(own.kb, rows)


_built: dict[bytes, KnowledgeBase] = {}  # by the digest of their pickles, the last used last
_building = threading.Lock()


def _in_process(pickled: bytes, job: Job, rows: Inputs) -> Results:
    from hashlib import blake2b

    digest = blake2b(pickled).digest()
    with _building:
        kb = _built[digest] = _built.pop(digest) if digest in _built else loads(pickled)
        if len(_built) > KEPT_BASES:
            del _built[next(iter(_built))]
    return job.run(kb, rows)
