"""The solver's records, and its queues.

All that describes a problem is a structure on the machine's heap, named by its index. So
backtracking, the collector, `copy_term/2` and the nodes of a proof search need to know nothing of
constraints. A field is changed through `assign`, which trails it, unless its comment says that it
is loose: a loose field is a hint or a mark, holds no pointer, and survives backtracking.

The `Solver` holds only what lasts for one call: two queues and scratch space. Nothing is collected
during a call, and the queues are empty when it ends. A call that runs out of fuel moves them to the
heap (see `propagation`).
"""

from typing import Final

import cython

from logic.engine.cells import (
    LIST,
    NIL,
    REFERENCE,
    STRUCTURE,
    TRUE,
    Cell,
    functor,
    functor_arity,
    pointer,
    small,
    small_value,
    tag,
    target,
)
from logic.engine.convert import functor_cell
from logic.engine.heap import MARGIN
from logic.engine.machine import Machine
from logic.engine.words import Buffer, Word, Words

# A variable. `domains` explains the first four fields.
BITS: Final = 1
LOW: Final = 2
HIGH: Final = 3
HOLES: Final = 4
EVENTS: Final = 5  # loose: the changes that wait in the queue
DIFFERS: Final = 6  # a chain of disequalities
ON_FIX: Final = 7  # a chain of watches
ON_CHANGE: Final = 8  # a chain of watches
TERM: Final = 9  # the Prolog variable, or NIL
WEIGHT: Final = 10  # loose: what a search knows of its constraints
MARK: Final = 11  # loose: its place in the sum being built
NUDGES: Final = 12  # loose: how often it has changed in this run and stayed infinite
IS_MERGED: Final = 13  # whether a unification has handed its constraints to another
VARIABLE_FIELDS: Final = 13

RAISED: Final = 1
LOWERED: Final = 2
CHANGED: Final = 4  # is part of every event
FIXED: Final = 8
BOUNDS: Final = RAISED | LOWERED

# A watch. Its detail is the events that it waits for or, on the chain ON_FIX, a place in its
# propagator.
NEXT: Final = 1
WATCHER: Final = 2
DETAIL: Final = 3

# A disequality, after NEXT: the other variable is not this one plus SHIFT plus i, for each bit i.
OTHER: Final = 2
SHIFT: Final = 3
PATTERN: Final = 4

# A propagator. Its own fields start at OPERANDS.
KIND: Final = 1
QUEUED: Final = 2  # loose
GOAL: Final = 3  # what to show for it in an answer, or NIL if its kind says so
OPERANDS: Final = 4

# The kinds. The cheap ones run as soon as a change is seen; the others wait until those are done.
RETIRED: Final = 0
ORDER: Final = 1
OFFSET: Final = 2
SUM: Final = 3
SAME: Final = 4
GATE: Final = 5
DIFFERENT: Final = 6
FIRST_COSTLY: Final = 7
LINEAR: Final = 7
MEMBER: Final = 8
FUNCTION: Final = 9
DISTINCT: Final = 10
ELEMENT: Final = 11
TABLE: Final = 12
CARDINALITY: Final = 13
CIRCUIT: Final = 14
CUMULATIVE: Final = 15
PREDICATE: Final = 16

# What a seal is for.
OF_VARIABLE: Final = 1
OF_BACKLOG: Final = 2
OF_STEP: Final = 3

ZERO: Final = 6  # the cell of the integer 0, which also stands for no record


@cython.final
@cython.cclass
class Solver:
    """A program's. `attach` it to the running machine before use."""

    machine: Machine
    words: Words  # the machine's heap: `claim` keeps it up to date
    changed: Buffer  # variables with events, from `next_changed` on
    next_changed: Word
    agenda: Buffer  # propagators to run, from `next_due` on
    next_due: Word
    run: Word  # counts the calls that start from a change made outside
    culprit: Word  # the propagator or disequality that ran last
    source: Word  # the variable whose change it ran for
    ranges: Buffer  # (first, last) pairs: a set being put together
    kept: Buffer  # the same, for `domains` alone
    scratch: Buffer  # for the running propagator
    items: Buffer  # the arguments of the constraint being posted
    work: Buffer  # the stacks of `expressions` and `formulas`
    terms: Buffer
    forms: Buffer
    conditions: Buffer
    tasks: Buffer
    vocabulary: Word  # the holder of a table in the store, from functors to their meanings
    owner: Cell  # the atom that names the attribute
    alternative: Word  # the code at which a choice point of the search resumes
    is_prolog: cython.bint  # else variables have no terms, and any operand may be an expression
    is_refuted: cython.bint  # what is being posted cannot hold
    next_step: Word
    nodes: Word
    failures: Word

    def __init__(self) -> None:
        self.changed, self.agenda = Buffer(), Buffer()
        self.ranges, self.kept, self.scratch, self.items = Buffer(), Buffer(), Buffer(), Buffer()
        self.work, self.terms, self.forms = Buffer(), Buffer(), Buffer()
        self.conditions, self.tasks = Buffer(), Buffer()
        self.next_changed = self.next_due = self.run = self.culprit = self.source = 0
        self.vocabulary = self.owner = self.alternative = self.next_step = 0
        self.nodes = self.failures = 0
        self.is_prolog, self.is_refuted = True, False


@cython.cfunc
@cython.inline
def attach(solver: Solver, machine: Machine) -> cython.void:
    solver.machine = machine
    solver.words = machine.words


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def claim(solver: Solver, count: Word) -> Word:
    """Take undefined cells from the top of the heap."""
    top: Word = solver.machine.top
    if top + count + MARGIN > solver.machine.capacity:
        solver.machine.claim(count)
        solver.words = solver.machine.words
    solver.machine.top = top + count
    return top


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def assign(solver: Solver, index: Word, cell: Cell) -> Word:
    """`Heap.assign`, with no call."""
    if index < solver.machine.boundary:
        entry: Word = claim(solver, 2)
        words: Words = solver.words
        words[entry] = pointer(index, REFERENCE)
        words[entry + 1] = words[index]
        at: Word = solver.machine.trail_top
        solver.machine.trail_top = at + 1
        solver.machine.trail[at] = pointer(entry, LIST)
    solver.words[index] = cell
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def push(buffer: Buffer, word: Word) -> Word:
    """`Buffer.push`, with no call while there is room."""
    at: Word = buffer.size
    if at == buffer.capacity:
        return buffer.push(word)
    buffer.size = at + 1
    buffer.words[at] = word
    return at


@cython.cfunc
@cython.inline
def field(solver: Solver, index: Word) -> Word:
    """The small integer or the record that a field holds."""
    return solver.words[index] >> 3


@cython.cfunc
@cython.inline
def link(record: Word) -> Cell:
    return pointer(record, STRUCTURE) if record else ZERO


@cython.cfunc
@cython.inline
def end_of(solver: Solver, record: Word) -> Word:
    """The index after a record's last field."""
    return record + 1 + functor_arity(solver.words[record])


@cython.cfunc
@cython.inline
def holds_variable(solver: Solver, index: Word) -> cython.bint:
    cell: Cell = solver.words[index]
    return tag(cell) == STRUCTURE and solver.words[target(cell)] == functor(NIL, VARIABLE_FIELDS)


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def new_record(solver: Solver, fields: Word) -> Word:
    """A structure whose fields the caller must fill in."""
    record: Word = claim(solver, 1 + fields)
    solver.words[record] = functor(TRUE, fields)
    return record


@cython.cfunc
@cython.exceptval(-1, check=False)
def new_block(solver: Solver, fields: Word) -> Word:
    """A structure of zeros, of any size that a term can have."""
    functor_cell(solver.machine, "true", fields)  # for its check of the size
    record: Word = new_record(solver, fields)
    i: Word
    for i in range(record + 1, record + 1 + fields):
        solver.words[i] = ZERO
    return record


@cython.cfunc
@cython.exceptval(-1, check=False)
def new_propagator(solver: Solver, kind: Word, operands: Word) -> Word:
    """A propagator that is due to run, with zeros for its own fields."""
    propagator: Word = new_record(solver, OPERANDS - 1 + operands)
    i: Word
    for i in range(propagator + QUEUED, propagator + OPERANDS + operands):
        solver.words[i] = ZERO
    solver.words[propagator + KIND] = small(kind)
    solver.words[propagator + GOAL] = NIL
    schedule(solver, propagator)
    return propagator


@cython.cfunc
@cython.exceptval(-1, check=False)
def watch(solver: Solver, propagator: Word, place: Word, variable: Word, events: Word) -> Word:
    """Put a variable in a propagator's field, and have the propagator run on these events."""
    solver.words[propagator + place] = link(variable)
    if variable:
        chain: Word = ON_FIX if events == FIXED else ON_CHANGE
        add_watch(solver, variable + chain, propagator, place if events == FIXED else events)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def add_watch(solver: Solver, chain: Word, propagator: Word, detail: Word) -> Word:
    entry: Word = new_record(solver, DETAIL)
    solver.words[entry + NEXT] = solver.words[chain]
    solver.words[entry + WATCHER] = link(propagator)
    solver.words[entry + DETAIL] = small(detail)
    return assign(solver, chain, link(entry))


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def schedule(solver: Solver, propagator: Word) -> Word:
    if solver.words[propagator + QUEUED] == ZERO:
        push(solver.agenda, propagator)
        solver.words[propagator + QUEUED] = small(1)
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def notify(solver: Solver, variable: Word, events: Word) -> Word:
    waiting: Word = small_value(solver.words[variable + EVENTS])
    if not waiting:
        push(solver.changed, variable)
    solver.words[variable + EVENTS] = small(waiting | events)
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def retire(solver: Solver, propagator: Word) -> cython.bint:
    """Note that a constraint now holds whatever happens. Always true."""
    assign(solver, propagator + KIND, small(RETIRED))
    return True


@cython.cfunc
@cython.inline
def ensure(solver: Solver, holds: cython.bint) -> cython.void:
    """Note a failure while posting, which goes on so that it still finds any error."""
    if not holds:
        solver.is_refuted = True


@cython.cfunc
@cython.inline
def empty_queues(solver: Solver) -> cython.void:
    i: Word
    for i in range(solver.next_changed, solver.changed.size):
        solver.words[solver.changed.words[i] + EVENTS] = ZERO
    for i in range(solver.next_due, solver.agenda.size):
        solver.words[solver.agenda.words[i] + QUEUED] = ZERO
    solver.next_changed = solver.changed.size = solver.next_due = solver.agenda.size = 0
    solver.is_refuted = False
