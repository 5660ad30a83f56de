"""Prolog terms as the states of a search, and Prolog predicates as its functions."""

from typing import Any, Final

import cython

from logic.builtins.messages import show
from logic.engine.cells import (
    CALL_GOAL,
    NUMBER_TYPES,
    OBJECT,
    OPAQUE,
    PAIR,
    REFERENCE,
    STRUCTURE,
    Cell,
    argument,
    deref,
    first_argument,
    functor,
    functor_arity,
    functor_name,
    has_type,
    is_pointer,
    is_variable,
    kind,
    pointer,
    tag,
    target,
)
from logic.engine.convert import forget_variables, to_term
from logic.engine.errors import representation_error, type_error
from logic.engine.heap import Heap
from logic.engine.images import Image, load_image
from logic.engine.limits import enforce
from logic.engine.machine import Machine, acquire
from logic.engine.opcodes import AT_FAIL
from logic.engine.program import Program
from logic.engine.query import Budget, abandon, drive, start
from logic.engine.store import Store
from logic.engine.words import Buffer, Word, Words, copy_words
from logic.search.nodes import settle
from logic.search.run import frontier_overflow
from logic.search.steps import SCRAMBLE

LARGEST_STATE: Final = 1 << 22  # cells; a cyclic term has no end
LEAST_ARC_WORDS: Final = 24
HASH_BITS: Final = (1 << 60) - 1


@cython.final
@cython.no_gc_clear
@cython.cclass
class State:
    """A term as an image without sharing or attributes, which is the same for all its variants."""

    _program: Program
    _store: Store  # the program may have been emptied by the time that this is freed
    _address: Word
    _size: Word
    _hash: Word

    def __init__(self, machine: Machine, term: Cell) -> None:
        self._program, self._size, self._hash = machine.program, 0, 0
        self._store = machine.program.store
        out: Buffer = _unshared_image(machine, term)
        i: Word
        for i in range(out.size):
            part: Word = out.words[i]
            if tag(part) == OBJECT and kind(part) <= OPAQUE:
                part = hash(_value(machine.program, part))
            self._hash = ((self._hash ^ self._hash >> 31) * SCRAMBLE + part) & HASH_BITS
        self._address = self._store.allocate(out.size)
        self._size = out.size
        copy_words(self._store.words, self._address, out.words, 0, out.size)

    def __dealloc__(self) -> None:
        if self._size:
            self._store.free(self._address, self._size)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return False
        twin: State = other
        if self._size != twin._size or self._program is not twin._program:
            return False
        i: Word
        for i in range(self._size):
            left: Cell = self._store.words[self._address + i]
            right: Cell = self._store.words[twin._address + i]
            if left == right:
                continue
            if tag(left) != OBJECT or kind(left) != kind(right) or kind(left) > OPAQUE:
                return False
            if _value(self._program, left) != _value(self._program, right):
                return False
        return True

    def __sizeof__(self) -> int:
        return 48 + 8 * self._size

    def __repr__(self) -> str:
        return show(self._program, self.term())

    @cython.ccall
    def load(self, heap: Heap) -> Cell:
        root: Word = load_image(heap, self._store.words, self._address, self._size)
        return heap.words[root]

    def term(self) -> Any:
        heap: Heap = self._program.workspace
        heap.top = 1
        try:
            return to_term(heap, self.load(heap))
        finally:
            forget_variables(heap)


@cython.cfunc
def _value(program: Program, cell: Cell) -> Any:
    value = program.symbols.unbox(cell)
    return id(value) if kind(cell) == OPAQUE else value


@cython.cfunc
def _unshared_image(heap: Heap, term: Cell) -> Buffer:
    words: Words = heap.words
    variables: dict[Any, Any] = {}
    out: Buffer = heap.scratch
    out.size = 0
    out.push(term)
    scan: Word = 0
    while scan < out.size:
        cell: Cell = deref(words, out.words[scan])
        if is_variable(cell):
            cell = pointer(variables.setdefault(cell, scan), REFERENCE)
        elif is_pointer(cell):
            size: Word = 1 + functor_arity(words[target(cell)]) if tag(cell) == STRUCTURE else 2
            copy: Word = out.extend(size)
            if copy > LARGEST_STATE:
                raise representation_error("max_state_size")
            copy_words(out.words, copy, words, target(cell), size)
            cell = pointer(copy, tag(cell))
        out.words[scan] = cell
        scan += 1
    return out


@cython.final
@cython.cclass
class Caller:
    """Calls closures on states, on a machine of its own. The closures stay on its heap as roots,
    so one that holds a large term costs no more than another."""

    _machine: Machine | None
    _budget: Budget

    def __init__(self, outer: Machine) -> None:
        self._machine = acquire(outer.program)
        self._budget = outer.budget

    def close(self) -> None:
        machine, self._machine = self._machine, None
        if machine is not None:
            abandon(machine)

    @cython.cfunc
    def _open_machine(self) -> Machine:
        if self._machine is None:
            raise RuntimeError("the search is closed")
        return self._machine

    def keep(self, closure: Image) -> int:
        """Take in a closure, qualified with its module; give the number to call it by."""
        machine: Machine = self._open_machine()
        return machine.roots.push(closure.load(machine))

    def arcs(self, closure: Word, backwards: cython.bint, state: State) -> list[Any]:
        """The `(state, cost)` for each answer of `call(Closure, From, To, Cost)`."""
        machine: Machine = self._open_machine()
        here: Cell = state.load(machine)
        there: Cell = machine.new_variable()
        cost: Cell = machine.new_variable()
        goal: Cell = _call(machine, closure, 3)
        at: Word = first_argument(goal) + 1
        machine.words[at + backwards], machine.words[at + 1 - backwards] = here, there
        machine.words[at + 2] = cost
        self._start(goal, machine.new_pair(PAIR, there, cost))
        arcs: list[Any] = []
        while drive(machine, self._budget):
            amount = _number(machine, argument(machine.words, machine.answer(), 1))
            arcs.append((State(machine, argument(machine.words, machine.answer(), 0)), amount))
            if len(arcs) * LEAST_ARC_WORDS > machine.max_words:
                raise frontier_overflow(8 * machine.max_words)
            machine.instruction = AT_FAIL
        return arcs

    def holds(self, closure: Word, state: State) -> bool:
        """Whether `call(Closure, State)` succeeds."""
        return self._once(closure, state, False) is not None

    def amount(self, closure: Word, state: State) -> Any:
        """The number that `call(Closure, State, Amount)` gives, or 0 if it fails."""
        return self._once(closure, state, True) or 0

    @cython.cfunc
    def _once(self, closure: Word, state: State, has_result: cython.bint) -> Any:
        machine: Machine = self._open_machine()
        here: Cell = state.load(machine)
        result: Cell = machine.new_variable()
        goal: Cell = _call(machine, closure, 1 + has_result)
        machine.words[first_argument(goal) + 1] = here
        if has_result:
            machine.words[first_argument(goal) + 2] = result
        once: Cell = machine.new_compound(functor(machine.symbols.atom("once"), 1))
        machine.words[first_argument(once)] = goal
        self._start(once, result)
        found = None
        while drive(machine, self._budget):
            found = _number(machine, deref(machine.words, machine.answer())) if has_result else True
            machine.instruction = AT_FAIL
        return found

    @cython.cfunc
    def _start(self, goal: Cell, answer: Cell) -> cython.void:
        """Each goal runs until it fails, which takes its bindings off the closures."""
        machine: Machine = self._open_machine()
        self._budget.check()
        settle(machine)
        start(machine, goal, machine.program.system, answer)
        enforce(machine)  # a short call never pauses, which is when an alarm would go off


@cython.cfunc
def _call(machine: Machine, closure: Word, extra: Word) -> Cell:
    """`call(Closure, ...)`, whose other arguments are still to be filled in."""
    goal: Cell = machine.new_compound(functor(functor_name(CALL_GOAL), 1 + extra))
    machine.words[first_argument(goal)] = machine.roots.words[closure]
    return goal


@cython.cfunc
def _number(heap: Heap, cell: Cell) -> Any:
    value = to_term(heap, cell)
    if not has_type(cell, NUMBER_TYPES) or value != value:
        forget_variables(heap)
        raise type_error("number", value)
    return value
