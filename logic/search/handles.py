"""A search that Prolog has open, and works on in slices."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from logic.bridge import FAULTS, as_prolog_error, instance_of, worded
from logic.engine.errors import (
    PrologError,
    permission_error,
)
from logic.engine.foreign import (
    MACHINE,
    OUT_CELL,
    builtin,
    with_context,
)
from logic.engine.machine import Machine
from logic.search.arguments import as_prolog_errors
from logic.search.observers import Watcher
from logic.syntax.terms import Term


@contextmanager
def checking_settings() -> Iterator[None]:
    try:
        yield
    except FAULTS as fault:
        raise as_prolog_error(fault) from None
    except (ValueError, TypeError) as fault:
        raise worded(Term("domain_error", "search_setting", str(fault)), fault) from None


class Handle:
    """An open search. `advance(machine)` gives a cell to unify, None to be asked again, or `...`
    at the end. It is closed by the cleanup handler of the predicate that opened it."""

    def __init__(
        self,
        predicate: tuple[str, int],
        advance: Callable[[Machine], Any],
        close: Callable[[], None],
        watcher: Watcher | None,
    ) -> None:
        self.advance, self.close, self.watcher = advance, close, watcher
        self.predicate, self.is_open = predicate, True


HANDLE = instance_of("search", Handle)


@builtin("$next_result", MACHINE, HANDLE, OUT_CELL)
def next_result(machine: Machine, handle: Handle) -> Any:
    """Result is the search's next, or `end`. Fails if the search needs more time."""
    if not handle.is_open:
        raise permission_error("resume", "search", handle)
    handle.is_open = False
    try:
        with as_prolog_errors():
            result = handle.advance(machine)
    except PrologError as raised:
        raise with_context(raised, *handle.predicate) from None
    finally:
        handle.is_open = True
    return machine.symbols.atom("end") if result is ... else result


@builtin("$close_search", HANDLE)
def close_search(handle: Handle) -> None:
    """Frees a search, and saves its picture."""
    if handle.is_open:
        handle.is_open = False
        handle.close()
        try:
            if handle.watcher is not None:
                handle.watcher.finish()
        except FAULTS as fault:
            raise as_prolog_error(fault) from None


def end_turn(outer: Machine) -> None:
    """Have a query go back to its driver, whose budgets and alarms a slice of search has used."""
    outer.granted -= outer.fuel
    outer.fuel = 0
