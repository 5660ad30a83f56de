"""The limits on time and memory that hold for all the work inside a block.

A query's budget holds in this way inside the Python predicates and the modules' builtins that it
calls. Long work is done in slices, between which Ctrl-C, the budgets and progress get their turn.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from math import inf
from operator import index
from time import monotonic

from logic.engine.query import Budget
from logic.errors import TooLarge
from logic.progress import Progress

SLICE = 1 << 24
"""About how many arithmetic operations one slice holds."""
MEMORY = 1 << 31
"""The bytes that the tables of one computation may take, by default."""
STEPS_SPENT, TIME_SPENT = "the step budget is spent", "the time budget is spent"

RUNNING: ContextVar[tuple[Budget, ...]] = ContextVar("budgets", default=())
_memory = ContextVar("memory", default=MEMORY)


def check_budget(steps: int | None, timeout: float | None) -> None:
    if steps is not None and index(steps) < 0:
        raise ValueError(f"steps must be 0 or more, not {steps}")
    if timeout is not None and not timeout >= 0:
        raise ValueError(f"timeout must be 0 or more, not {timeout}")


def new_budget(steps: int | None, timeout: float | None) -> Budget:
    """What a call's `steps=` and `timeout=` allow, within what the running budgets have left."""
    check_budget(steps, timeout)
    budget = Budget(None if steps is None else index(steps), timeout)
    for outer in RUNNING.get():
        budget.narrow(outer)
    return budget


def deadline(timeout: float | None) -> float:
    """The time, by `monotonic`, when a call's `timeout=` or a running budget is spent."""
    budget = new_budget(None, timeout)
    return monotonic() + budget.seconds if budget.is_timed else inf


def within(budget: Budget | None) -> AbstractContextManager[object]:
    """Make the work in a `with` block obey a running budget, as well as those outside."""
    return RUNNING.set(RUNNING.get() if budget is None else (*RUNNING.get(), budget))


@contextmanager
def time_limit(timeout: float | None) -> Iterator[None]:
    """Any query or computation inside raises `BudgetExceeded` after so many seconds."""
    budget = None
    if timeout is not None:
        budget = new_budget(None, timeout)
        budget.start()
    with within(budget):
        yield


def check_time() -> None:
    """Also lets Ctrl-C into a compiled loop, as any Python function does."""
    for budget in RUNNING.get():
        budget.check()


def slices(
    count: int, cost: int, task: str = "", progress: bool = False
) -> Iterator[tuple[int, int]]:
    """Consecutive ranges that cover `count` items, each of which takes `cost` operations."""
    size = max(1, SLICE // max(1, cost))
    with Progress(task, count, progress) as bar:
        for start in range(0, count, size):
            check_time()
            stop = min(start + size, count)
            yield start, stop
            bar.advance(stop - start)


def memory_limit(size: int | None) -> AbstractContextManager[object]:
    """Let the tables of each computation in a `with` block take so many bytes, unless None."""
    if size is not None and index(size) < 0:
        raise ValueError(f"the memory limit must be 0 or more, not {size}")
    return _memory.set(_memory.get() if size is None else index(size))


def room() -> int:
    """The numbers that the tables of one computation may hold."""
    return _memory.get() // 8


def check_room(cells: int, job: str, cure: str = "") -> None:
    """Refuse a job whose tables would not fit."""
    if 8 * cells > (memory := _memory.get()):
        needed = f"at least {min(8 * cells, 1 << 900) / 2**20:,.6g} MB"
        raise TooLarge(f"{job} needs {needed}, and the limit is {memory / 2**20:,.6g} MB{cure}")


def allowed(size: int) -> int:
    """A stated limit of size, which shrinks with the memory limit."""
    return min(size, size * _memory.get() // MEMORY)
