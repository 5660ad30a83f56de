"""Long work is done in slices, between which Ctrl-C, time budgets and progress get their turn."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from logic.engine.query import Budget
from logic.probability.checks import amount
from logic.progress import Progress

SLICE = 1 << 24
"""About how many arithmetic operations one slice holds."""

_budgets: ContextVar[tuple[Budget, ...]] = ContextVar("budgets", default=())


@contextmanager
def within(budget: Budget | None) -> Iterator[None]:
    """Make the work inside obey a running budget, as well as those outside."""
    token = _budgets.set(_budgets.get() if budget is None else (*_budgets.get(), budget))
    try:
        yield
    finally:
        _budgets.reset(token)


@contextmanager
def time_limit(timeout: float | None) -> Iterator[None]:
    """Any computation of this package inside raises `BudgetExceeded` after so many seconds."""
    budget = None
    if timeout is not None:
        budget = Budget(None, amount(timeout, "timeout"))
        budget.start()
    with within(budget):
        yield


def narrowed(budget: Budget) -> Budget:
    """A budget of one's own, held to the running ones."""
    for outer in _budgets.get():
        if outer is not budget:
            budget.narrow(outer)
    return budget


def check_time() -> None:
    for budget in _budgets.get():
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
