"""Unifying a constrained variable with a term."""

import cython

from logic.engine.cells import Cell, is_variable, small
from logic.engine.words import Word
from logic.fd.domains import fix, mirror
from logic.fd.linear import CONSTANT, UNEQUAL
from logic.fd.numbers import load, lowest_bit
from logic.fd.state import (
    DETAIL,
    DIFFERS,
    IS_MERGED,
    KIND,
    NEXT,
    ON_CHANGE,
    ON_FIX,
    OPERANDS,
    OTHER,
    PATTERN,
    SHIFT,
    WATCHER,
    ZERO,
    Solver,
    add_watch,
    assign,
    end_of,
    ensure,
    field,
    link,
    retire,
    schedule,
)
from logic.fd.sums import add_term, is_linear, post_sum, read_sum, read_truth
from logic.fd.variables import adopt, integer_of, known_record


@cython.cfunc
@cython.exceptval(-1, check=False)
def unified(solver: Solver, record: Word, value: Cell) -> Word:
    """The record's Prolog variable has been bound to this."""
    if not is_variable(value):
        ensure(solver, fix(solver, record, integer_of(solver, value)))
        return 0
    heir: Word = known_record(solver, value)
    if not heir:
        adopt(solver, value, record)
    elif heir != record:
        _merge(solver, record, heir)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _merge(solver: Solver, record: Word, heir: Word) -> Word:
    """Hand a record's constraints to another. Disequalities that lead to it do no harm."""
    ensure(solver, mirror(solver, heir, record, 1, 0))
    assign(solver, record + IS_MERGED, small(1))
    solver.terms.size = 0
    entry: Word = field(solver, record + DIFFERS)
    while entry:
        other: Word = field(solver, entry + OTHER)
        pattern: Word = 0 if field(solver, other + IS_MERGED) else field(solver, entry + PATTERN)
        while pattern:
            add_term(solver, 1, other)
            add_term(solver, -1, heir)
            post_sum(solver, 0, UNEQUAL, field(solver, entry + SHIFT) + lowest_bit(pattern), 0)
            pattern &= pattern - 1
        entry = field(solver, entry + NEXT)
    assign(solver, record + DIFFERS, ZERO)
    _move_watches(solver, record, heir, ON_FIX)
    return _move_watches(solver, record, heir, ON_CHANGE)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _move_watches(solver: Solver, record: Word, heir: Word, chain: Word) -> Word:
    """A linear constraint on both variables is posted again, as it may now be simpler."""
    entry: Word = field(solver, record + chain)
    assign(solver, record + chain, ZERO)
    while entry:
        propagator: Word = field(solver, entry + WATCHER)
        kind: Word = field(solver, propagator + KIND)
        if kind and _replace(solver, propagator, record, heir) and is_linear(kind):
            relation: Word = read_sum(solver, propagator)
            truth: Word = read_truth(solver, propagator)
            retire(solver, propagator)
            post_sum(solver, 0, relation, load(solver, propagator + CONSTANT), truth)
        elif kind:
            add_watch(solver, heir + chain, propagator, field(solver, entry + DETAIL))
            schedule(solver, propagator)
        entry = field(solver, entry + NEXT)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _replace(solver: Solver, propagator: Word, record: Word, heir: Word) -> cython.bint:
    """Put the heir in the record's places; give whether it now has more than one."""
    places: Word = 0
    at: Word
    for at in range(propagator + OPERANDS, end_of(solver, propagator)):
        if solver.words[at] == link(record):
            assign(solver, at, link(heir))
        places += solver.words[at] == link(heir)
    return places > 1
