"""A machine: the heap, the stack and the registers of one open query."""

from typing import Any, Final

import cython

from logic.engine.cells import NIL, Cell, tag
from logic.engine.heap import FIRST_CAPACITY, Heap, undo
from logic.engine.layout import (
    ALTERNATIVE,
    CHOICE_HEADER,
    CONTINUATION,
    FRAME,
    FRAME_HEADER,
    HEAP_TOP,
    PARENT,
    PREVIOUS,
    REGISTERS,
    RETURN,
    SAVED,
    SAVED_COUNT,
    TRAIL_TOP,
)
from logic.engine.opcodes import AT_EXHAUSTED, FRESH, THEN_ANSWER, fetch, locate, source_place
from logic.engine.program import Program
from logic.engine.words import Buffer, Word, Words, allocate, release, resize

FIRST_STACK: Final = REGISTERS + 256
BASE_FRAME: Final = REGISTERS + FRAME_HEADER
BASE_CHOICE: Final = BASE_FRAME + CHOICE_HEADER + 1  # saves the query's answer term
NURSERY: Final = 1 << 16  # words of heap below which no collection is worth it
KEPT_CAPACITY: Final = 2 * NURSERY  # what an idle machine may hold on to
KEPT_MACHINES: Final = 8


@cython.final
@cython.cclass
class Machine(Heap):
    """The registers are the first words of `stack`, which moves when it grows."""

    program: Program
    number: Word  # its position in `program.machines`
    stack: Words
    stack_capacity: Word
    instruction: Word
    continuation: Word
    frame: Word
    choice: Word
    barrier: Word  # the choice point that was newest when the running predicate was called
    cleanup: Word  # the newest choice point with a cleanup handler, or 0
    at_port: cython.bint  # whether it stands at a call or return, with `arity` registers live
    arity: Word
    callee: Word  # the record of the predicate last called at a port
    context: Word  # a builtin's calling module, and then the one that `strip_module` last found
    fuel: Word  # calls left before it returns to its driver
    granted: Word  # the fuel that it was given, less what went on other things than calls
    collect_at: Word
    arguments: Buffer  # of the running builtin
    roots: Buffer  # more cells for the collector to keep and move
    bags: list[Buffer]  # the solutions of the open `findall/3` calls, as images
    bag_depth: Word
    ball: Any  # the Image of an exception that nothing caught
    locals: dict[Any, Any]  # see `local`
    budget: Any

    def __init__(self, program: Program) -> None:
        Heap.__init__(self, program.symbols, 0)
        self.program = program
        self.stack_capacity = FIRST_STACK
        self.stack = allocate(FIRST_STACK)
        self.arguments, self.roots = Buffer(), Buffer()
        self.bags, self.locals = [], {}
        self.reset()

    def __dealloc__(self) -> None:
        release(self.stack)

    @cython.ccall
    def reset(self) -> None:
        """Empty the machine."""
        if self.capacity > KEPT_CAPACITY:
            self.set_capacity(FIRST_CAPACITY)
        if self.stack_capacity > KEPT_CAPACITY:
            self.stack = resize(self.stack, FIRST_STACK)
            self.stack_capacity = FIRST_STACK
        self.work.clear()
        self.scratch.clear()
        self.bags.clear()
        self.locals.clear()
        self.top = self.trail_top = 1
        self.collect_at = NURSERY
        self.limit = self.floor = self.wake_from = self.cleanup = self.bag_depth = 0
        self.fuel = self.granted = self.arity = self.roots.size = self.arguments.size = 0
        self.ball = self.budget = None
        self.at_port, self.callee = False, 0
        self.frame = self.choice = BASE_FRAME
        self.stack[BASE_FRAME + PARENT] = 0
        self.stack[BASE_FRAME + RETURN] = self.continuation = THEN_ANSWER
        self.push_choice(AT_EXHAUSTED, 1)
        self.stack[BASE_CHOICE + PREVIOUS] = 0
        self.stack[BASE_CHOICE + SAVED] = NIL
        self.barrier = BASE_CHOICE

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def reserve_stack(self, size: Word) -> Word:
        """Make room for a record; give its name."""
        end: Word = max(self.frame, self.choice) + size
        if end > self.stack_capacity:
            capacity: Word = min(2 * end, max(self.max_words, end + FIRST_STACK))
            self.stack = resize(self.stack, capacity)
            self.stack_capacity = capacity
            self.limit = 0  # the next call checks the memory limit
        return end

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def push_frame(self, size: Word, continuation: Word) -> Word:
        """Push a frame that returns to `continuation`. The caller fills its slots."""
        frame: Word = self.reserve_stack(size)
        self.stack[frame + PARENT] = self.frame
        self.stack[frame + RETURN] = continuation
        self.frame = frame
        return frame

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def push_choice(self, alternative: Word, count: Word) -> Word:
        """Push a choice point. The caller fills in the `count` cells that it saves."""
        choice: Word = self.reserve_stack(CHOICE_HEADER + count)
        write_choice(self, self.stack, choice, alternative, self.frame, self.top, count)
        return choice

    @cython.cfunc
    @cython.exceptval(check=False)
    def restore(self, choice: Word) -> cython.void:
        """Go back to the state that a choice point saved, and leave it the newest."""
        self.choice = choice
        self.top = rewind(self, self.words, self.stack)
        self.frame = self.stack[choice + FRAME]

    @cython.ccall
    def local(self, factory: Any) -> Any:
        """This query's one `factory(machine)`, whose `release()` is called when the query ends."""
        found = self.locals.get(factory)
        if found is None:
            found = self.locals[factory] = factory(self)
        return found

    @cython.ccall
    def answer(self) -> Cell:
        """The term that the query was started with, as now instantiated."""
        return self.stack[BASE_CHOICE + SAVED]

    @cython.ccall
    def is_deterministic(self) -> cython.bint:
        return self.choice == BASE_CHOICE


@cython.cfunc
@cython.inline
def write_choice(
    machine: Machine,
    stack: Words,
    choice: Word,
    alternative: Word,
    frame: Word,
    top: Word,
    count: Word,
) -> cython.void:
    stack[choice + PREVIOUS] = machine.choice
    stack[choice + ALTERNATIVE] = alternative
    stack[choice + FRAME] = frame
    stack[choice + CONTINUATION] = machine.continuation
    stack[choice + HEAP_TOP] = top
    stack[choice + TRAIL_TOP] = machine.trail_top
    stack[choice + SAVED_COUNT] = count
    machine.choice = choice
    machine.boundary = top


@cython.cfunc
@cython.inline
def rewind(machine: Machine, heap: Words, stack: Words) -> Word:
    """Undo all since the newest choice point; give the heap's new top."""
    choice: Word = machine.choice
    undo(machine, heap, stack[choice + TRAIL_TOP])
    machine.continuation = stack[choice + CONTINUATION]
    machine.wake_from = 0
    machine.boundary = max(stack[choice + HEAP_TOP], machine.floor)
    return machine.boundary


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def take(machine: Machine, source: Word) -> Cell:
    """The value of an instruction's source, which may be FRESH."""
    if tag(source) != FRESH:
        return fetch(machine.stack, machine.frame, source)
    variable: Cell = machine.new_variable()
    machine.stack[locate(source_place(source), machine.frame)] = variable
    return variable


@cython.cfunc
@cython.inline
def cut(machine: Machine, stack: Words, barrier: Word) -> cython.void:
    """Drop the choice points above a barrier. Walking down makes a stale barrier harmless."""
    choice: Word = machine.choice
    while choice > barrier:
        choice = stack[choice + PREVIOUS]
    machine.choice = choice


@cython.ccall
def acquire(program: Program) -> Machine:
    """An empty machine, whose cells keep atoms alive until it is given to `relinquish`."""
    machine: Machine = program.idle.pop() if program.idle else Machine(program)
    machine.max_words = program.stack_limit // 8
    machine.occurs_check = program.occurs_check
    machine.number = len(program.machines)
    program.machines.append(machine)
    return machine


@cython.ccall
def relinquish(machine: Machine) -> None:
    program: Program = machine.program
    for local in machine.locals.values():
        local.release()
    last: Machine = program.machines.pop()
    if last is not machine:
        last.number = machine.number
        program.machines[last.number] = last
    if len(program.idle) < KEPT_MACHINES:
        machine.reset()
        program.idle.append(machine)
