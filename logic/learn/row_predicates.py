"""The builtins that fill `Rows`. One runs for every answer, so they work on cells."""

from typing import Any

import cython

from logic.bridge import as_prolog_error
from logic.engine.cells import LIST, OPAQUE, Cell, kind, tag
from logic.engine.convert import to_term
from logic.engine.errors import type_error
from logic.engine.foreign import HELD, MACHINE, builtin, held
from logic.engine.machine import Machine
from logic.learn.errors import DataError
from logic.learn.rows import Rows


@cython.cfunc
def _rows(machine: Machine) -> Rows:
    cell: Cell = held(machine, 0)
    found: Any = machine.symbols.unbox(cell) if kind(cell) == OPAQUE else None
    if type(found) is not Rows:
        raise type_error("rows", to_term(machine, cell))
    if tag(held(machine, 1)) != LIST:
        raise type_error("list", to_term(machine, held(machine, 1)))
    return found


@builtin("$add_row", MACHINE, HELD, HELD, HELD)
def add_row(machine: Machine) -> bool:
    """Adds to Rows the Row for an Answer."""
    try:
        _rows(machine).add(machine, held(machine, 1), held(machine, 2))
    except DataError as fault:
        raise as_prolog_error(fault) from None
    return True


@builtin("$scan_facts", MACHINE, HELD, HELD, HELD)
def scan_facts(machine: Machine) -> bool:
    """Adds to Rows the Row for each answer of Goal. Fails unless those are plain facts."""
    return _rows(machine).scan(machine, held(machine, 1), held(machine, 2))
