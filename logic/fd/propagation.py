"""Running propagators until nothing changes.

Changed variables come first, in order of arrival, and run their cheap constraints at once. A costly
propagator waits until no change is left. None is taken to reach its own fixed point: its changes
wake it like any others.

Each step burns the machine's fuel. When that is gone the queues become a backlog on the heap, and
the caller lets the machine pause. So budgets, time limits, Ctrl-C and the collector all get their
turn, however slowly a propagation converges.
"""

from typing import Final

import cython

from logic.engine.cells import small
from logic.engine.words import Word
from logic.fd.booleans import run_gate, run_member
from logic.fd.capacities import run_cardinality, run_cumulative
from logic.fd.distinct import run_circuit, run_different, run_distinct
from logic.fd.domains import low
from logic.fd.functions import run_function
from logic.fd.linear import run_disequality, run_linear, run_offset, run_order, run_same, run_sum
from logic.fd.numbers import Number
from logic.fd.relations import run_element, run_predicate, run_table
from logic.fd.state import (
    CARDINALITY,
    CIRCUIT,
    CUMULATIVE,
    DETAIL,
    DIFFERENT,
    DIFFERS,
    DISTINCT,
    ELEMENT,
    EVENTS,
    FIRST_COSTLY,
    FIXED,
    FUNCTION,
    GATE,
    KIND,
    LINEAR,
    MEMBER,
    NEXT,
    OFFSET,
    ON_CHANGE,
    ON_FIX,
    ORDER,
    PREDICATE,
    QUEUED,
    SAME,
    SUM,
    TABLE,
    WATCHER,
    ZERO,
    Solver,
    empty_queues,
    end_of,
    field,
    link,
    new_block,
    notify,
    schedule,
)
from logic.fd.variables import publish

FAILED: Final = 0
STABLE: Final = 1
PAUSED: Final = 2

GRACE: Final = 256  # steps that a propagation may take with no fuel left


@cython.cfunc
@cython.exceptval(-1, check=False)
def propagate(solver: Solver) -> Word:
    """After PAUSED the caller must `suspend`."""
    floor: Word = min(0, solver.machine.fuel - GRACE)
    holds: cython.bint = not solver.is_refuted
    while holds:
        if solver.machine.fuel < floor:
            return PAUSED
        solver.machine.fuel -= 1
        if solver.next_changed < solver.changed.size:
            solver.next_changed += 1
            holds = _react(solver, solver.changed.words[solver.next_changed - 1])
        elif solver.next_due < solver.agenda.size:
            propagator: Word = solver.agenda.words[solver.next_due]
            solver.next_due += 1
            solver.words[propagator + QUEUED] = ZERO
            solver.machine.fuel -= (end_of(solver, propagator) - propagator) >> 4
            holds = _run(solver, propagator, field(solver, propagator + KIND), 0)
        else:
            break
    empty_queues(solver)
    return STABLE if holds else FAILED


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _react(solver: Solver, variable: Word) -> cython.bint:
    events: Word = field(solver, variable + EVENTS)
    solver.words[variable + EVENTS] = ZERO
    entry: Word
    if events & FIXED:
        value: Number = low(solver, variable)
        entry = field(solver, variable + DIFFERS)
        while entry:
            if not run_disequality(solver, entry, value):
                solver.culprit, solver.source = entry, variable
                return False
            entry = field(solver, entry + NEXT)
        entry = field(solver, variable + ON_FIX)
        while entry:
            if not _wake(solver, field(solver, entry + WATCHER), field(solver, entry + DETAIL)):
                return False
            entry = field(solver, entry + NEXT)
        if not publish(solver, variable, value):
            return False
    entry = field(solver, variable + ON_CHANGE)
    while entry:
        if field(solver, entry + DETAIL) & events:  # noqa: SIM102
            if not _wake(solver, field(solver, entry + WATCHER), 0):
                return False
        entry = field(solver, entry + NEXT)
    return True


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _wake(solver: Solver, propagator: Word, place: Word) -> cython.bint:
    kind: Word = field(solver, propagator + KIND)
    if kind >= FIRST_COSTLY:
        schedule(solver, propagator)
    elif kind:
        solver.machine.fuel -= 1
        return _run(solver, propagator, kind, place)
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def _run(solver: Solver, propagator: Word, kind: Word, place: Word) -> cython.bint:
    solver.culprit, solver.source = propagator, 0
    if kind == ORDER:
        return run_order(solver, propagator)
    elif kind == OFFSET:
        return run_offset(solver, propagator)
    elif kind == SUM:
        return run_sum(solver, propagator)
    elif kind == SAME:
        return run_same(solver, propagator)
    elif kind == GATE:
        return run_gate(solver, propagator)
    elif kind == DIFFERENT:
        return run_different(solver, propagator, place)
    elif kind == LINEAR:
        return run_linear(solver, propagator)
    elif kind == MEMBER:
        return run_member(solver, propagator)
    elif kind == FUNCTION:
        return run_function(solver, propagator)
    elif kind == DISTINCT:
        return run_distinct(solver, propagator)
    elif kind == ELEMENT:
        return run_element(solver, propagator)
    elif kind == TABLE:
        return run_table(solver, propagator)
    elif kind == CARDINALITY:
        return run_cardinality(solver, propagator)
    elif kind == CIRCUIT:
        return run_circuit(solver, propagator)
    elif kind == CUMULATIVE:
        return run_cumulative(solver, propagator)
    elif kind == PREDICATE:
        return run_predicate(solver, propagator)
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def suspend(solver: Solver) -> Word:
    """Move the queues to a record of pairs: a variable and its events, or a propagator and 0."""
    count: Word = solver.changed.size - solver.next_changed + solver.agenda.size - solver.next_due
    backlog: Word = new_block(solver, 2 * count)
    at: Word = backlog + 1
    i: Word
    for i in range(solver.next_changed, solver.changed.size):
        solver.words[at] = link(solver.changed.words[i])
        solver.words[at + 1] = small(field(solver, solver.changed.words[i] + EVENTS))
        at += 2
    for i in range(solver.next_due, solver.agenda.size):
        solver.words[at] = link(solver.agenda.words[i])
        at += 2
    empty_queues(solver)
    return backlog


@cython.cfunc
@cython.exceptval(-1, check=False)
def resume(solver: Solver, backlog: Word) -> Word:
    at: Word
    for at in range(backlog + 1, end_of(solver, backlog), 2):
        if field(solver, at + 1):
            notify(solver, field(solver, at), field(solver, at + 1))
        else:
            schedule(solver, field(solver, at))
    return 0
