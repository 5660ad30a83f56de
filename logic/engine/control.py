"""Transfers of control that are not compiled: meta-calls, interrupts, exceptions, cleanup.

Each function leaves `machine.instruction` where the machine is to go on.
"""

from itertools import groupby
from typing import Any, Final

import cython

from logic.engine.cells import (
    ARITY_SHIFT,
    ATOM,
    ATTRIBUTED,
    BARRIER,
    CODE,
    CONTEXT,
    ERROR,
    INDICATOR,
    NIL,
    NO_CELL,
    PAIR,
    QUALIFIED,
    STRUCTURE,
    SYSTEM,
    Cell,
    argument,
    deref,
    first_argument,
    functor,
    functor_arity,
    functor_of,
    has_functor,
    is_compound,
    is_variable,
    kind,
    number_of,
    numbered,
    small,
    small_value,
    tag,
    target,
)
from logic.engine.clauses import to_body
from logic.engine.convert import forget_variables, functor_cell, to_cell, to_term
from logic.engine.errors import representation_error, type_error
from logic.engine.heap import Heap
from logic.engine.images import Image
from logic.engine.layout import (
    ALTERNATIVE,
    CAUGHT,
    ENTRY,
    EXITED,
    FIRST_SLOT,
    FRAME,
    FRAME_HEADER,
    FRAME_SIZE,
    FUNCTOR,
    HANDLER,
    LIVE_PLACES,
    LIVE_REGISTERS,
    MODULE_NAME,
    OUTER,
    PARENT,
    PREVIOUS,
    RETURN,
)
from logic.engine.machine import BASE_CHOICE, Machine
from logic.engine.opcodes import (
    AT_CATCH,
    AT_CLEANUP,
    AT_FAIL,
    AT_PROCEED,
    CACHED_FUNCTOR,
    CACHED_MODULE,
    CACHED_PREDICATE,
    THEN_FAIL,
    THEN_RESUME,
    call_cache_entry,
)
from logic.engine.program import Program
from logic.engine.unify import unify
from logic.engine.words import Buffer, Word, Words, copy_words

BACKTRACE_FRAMES: Final = 64

# The arguments of the term in which an interrupt keeps the registers.
RESUME_AT: Final = 0
RESUME_CONTINUATION: Final = 1
RESUME_BARRIER: Final = 2
RESUME_REGISTERS: Final = 3  # then a register's number and its cell, for each


@cython.cfunc
@cython.inline
def enter(machine: Machine, record: Word) -> cython.void:
    """Call a predicate whose arguments are in the registers."""
    machine.instruction = machine.program.store.words[record + ENTRY]
    machine.arity = functor_arity(machine.program.store.words[record + FUNCTOR])
    machine.barrier = machine.choice
    machine.at_port, machine.callee = True, record
    machine.fuel -= 1


@cython.ccall
def enter_system(machine: Machine, name: str, arguments: tuple[Any, ...]) -> None:
    """Call a predicate of the system on these cells."""
    i: Word
    for i in range(len(arguments)):
        machine.stack[i] = arguments[i]
    key: Cell = functor_cell(machine, name, len(arguments))
    enter(machine, machine.program.predicate_record(machine.program.system.record, key))


@cython.cfunc
@cython.exceptval(-1, check=False)
def strip_qualifiers(machine: Machine, term: Cell) -> Cell:
    steps: Word = 0
    while has_functor(machine.words, term, QUALIFIED):
        name: Cell = argument(machine.words, term, 0)
        if kind(name) != ATOM:
            break
        steps += 1
        if steps > machine.top:
            raise representation_error("acyclic_term")
        machine.context = machine.program.module_record(name)
        term = argument(machine.words, term, 1)
    return term


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def strip_module(machine: Machine, term: Cell, module: Word) -> Cell:
    """The term without its qualifiers. The innermost one's record is left in `machine.context`."""
    term = deref(machine.words, term)
    machine.context = module
    return strip_qualifiers(machine, term) if has_functor(machine.words, term, QUALIFIED) else term


@cython.cfunc
@cython.inline
def goal_functor(heap: Words, goal: Cell, extra: Word) -> Cell:
    """The functor of a goal once it has more arguments, or NO_CELL if it is not callable."""
    if is_compound(goal):
        return functor_of(heap, goal) + (extra << ARITY_SHIFT)
    return functor(goal, extra) if tag(goal) == ATOM else NO_CELL


@cython.cfunc
@cython.inline
def spread_arguments(stack: Words, heap: Words, goal: Cell, extra: Word) -> cython.void:
    """Put a goal's arguments in the registers, followed by the `extra` ones from register 1 on."""
    i: Word
    if is_compound(goal) and functor_arity(functor_of(heap, goal)):
        arity: Word = functor_arity(functor_of(heap, goal))
        for i in range(extra, 0, -1):
            stack[arity + i - 1] = stack[i]
        copy_words(stack, 0, heap, first_argument(goal), arity)
    else:
        copy_words(stack, 0, stack, 1, extra)


@cython.ccall
@cython.exceptval(-1, check=False)
def call_goal(machine: Machine, goal: Cell, module: Word, extra: Word) -> Word:
    """Call a goal, adding the `extra` arguments that are in the registers from 1 on."""
    goal = strip_module(machine, goal, module)
    heap: Words = machine.words
    key: Cell = goal_functor(heap, goal, extra)
    if has_functor(heap, goal, QUALIFIED):
        raise type_error("atom", to_term(machine, argument(heap, goal, 0)))
    if key == NO_CELL:
        raise type_error("callable", to_term(machine, goal))
    record: Word = machine.program.predicate_record(machine.context, key)
    code: Words = machine.program.store.words
    name: Cell = code[machine.context + MODULE_NAME]
    cached: Word = call_cache_entry(name, key)
    code[cached + CACHED_MODULE], code[cached + CACHED_FUNCTOR] = name, key
    code[cached + CACHED_PREDICATE] = record
    spread_arguments(machine.stack, heap, goal, extra)
    enter(machine, record)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def qualify(machine: Machine, module: Word, arguments: Word) -> Word:
    """Qualify with a module the registers that have a bit in `arguments`."""
    name: Cell = machine.program.store.words[module + MODULE_NAME]
    i: Word = 0
    while arguments >> i:
        if arguments >> i & 1:
            cell: Cell = deref(machine.words, machine.stack[i])
            if not has_functor(machine.words, cell, QUALIFIED):
                cell = machine.new_pair(QUALIFIED, name, cell)
            elif has_functor(machine.words, argument(machine.words, cell, 1), QUALIFIED):
                cell = strip_module(machine, cell, module)
                innermost: Cell = machine.program.store.words[machine.context + MODULE_NAME]
                cell = machine.new_pair(QUALIFIED, innermost, cell)
            machine.stack[i] = cell
        i += 1
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def call_control(machine: Machine, key: Cell, module: Word) -> Word:
    """Run a control construct whose two parts are in the registers, with a cut of its own."""
    body: Cell = to_body(machine, machine.new_pair(key, machine.stack[0], machine.stack[1]))
    machine.stack[0] = body
    machine.stack[1] = machine.program.store.words[module + MODULE_NAME]
    machine.stack[2] = numbered(machine.choice, BARRIER)
    key = functor_cell(machine, "$solve", 3)
    enter(machine, machine.program.predicate_record(machine.program.system.record, key))
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def interrupt(machine: Machine, operand: Word, resume_at: Word) -> Word:
    """Put the running clause aside, so that the next call made returns to `resume_at`.

    `operand` is the address of the instruction's liveness operand, or 0 at a port.
    """
    code: Words = machine.program.store.words
    live: Word = code[operand]
    count: Word = code[live + LIVE_REGISTERS] if operand else machine.arity
    state: Cell = machine.new_compound(functor(NIL, RESUME_REGISTERS + 2 * count))
    at: Word = first_argument(state)
    heap: Words = machine.words
    heap[at + RESUME_AT] = numbered(resume_at, CODE)
    heap[at + RESUME_CONTINUATION] = numbered(machine.continuation, CODE)
    heap[at + RESUME_BARRIER] = numbered(machine.barrier, BARRIER) if operand else NIL
    i: Word
    for i in range(count):
        register: Word = code[live + LIVE_PLACES + i] if operand else i
        heap[at + RESUME_REGISTERS + 2 * i] = small(register)
        heap[at + RESUME_REGISTERS + 2 * i + 1] = machine.stack[register]
    has_frame: cython.bint = operand != 0 and code[live + FRAME_SIZE] != 0
    frame: Word = machine.push_frame(
        FRAME_HEADER + 1, operand + 1 if has_frame else machine.continuation
    )
    machine.stack[frame + FIRST_SLOT] = state
    machine.continuation = THEN_RESUME
    return 0


@cython.cfunc
@cython.exceptval(check=False)
def resume(machine: Machine) -> cython.void:
    """Undo `interrupt`."""
    heap: Words = machine.words
    state: Cell = machine.stack[machine.frame + FIRST_SLOT]
    at: Word = first_argument(state)
    i: Word
    for i in range(at + RESUME_REGISTERS, at + functor_arity(heap[target(state)]), 2):
        machine.stack[small_value(heap[i])] = heap[i + 1]
    machine.instruction = number_of(heap[at + RESUME_AT])
    machine.continuation = number_of(heap[at + RESUME_CONTINUATION])
    machine.frame = machine.stack[machine.frame + PARENT]
    machine.barrier = machine.choice
    if heap[at + RESUME_BARRIER] != NIL:
        while machine.barrier > number_of(heap[at + RESUME_BARRIER]):
            machine.barrier = machine.stack[machine.barrier + PREVIOUS]


@cython.cfunc
@cython.exceptval(-1, check=False)
def wake(machine: Machine, operand: Word) -> Word:
    """Interrupt the instruction at hand, to run the hooks of newly bound attributed variables."""
    bindings: Cell = take_bindings(machine)
    interrupt(machine, operand, machine.instruction)
    enter_system(machine, "$wake", (bindings,))
    return 0


@cython.cfunc
def take_bindings(machine: Machine) -> Cell:
    """The list of `Attributes-Value` for the bindings not yet woken, which `'$wake'/1` takes."""
    pairs: Buffer = machine.scratch
    pairs.size = 0
    i: Word
    for i in range(machine.wake_from, machine.trail_top):
        variable: Cell = machine.trail[i]
        if tag(variable) == ATTRIBUTED:
            attributes: Cell = machine.words[target(variable) + 1]
            pairs.push(machine.new_pair(PAIR, attributes, machine.words[target(variable)]))
    machine.wake_from = 0
    return machine.new_list(pairs, NIL)


@cython.cfunc
@cython.exceptval(check=False)
def pop_cleanup(machine: Machine) -> Cell:
    """Cut away the newest choice point that has a cleanup handler; give the handler."""
    choice: Word = machine.cleanup
    machine.choice = machine.stack[choice + PREVIOUS]
    machine.cleanup = small_value(machine.stack[choice + OUTER])
    return machine.stack[choice + HANDLER]


@cython.cfunc
@cython.exceptval(-1, check=False)
def clean_up_for_cut(machine: Machine, operand: Word) -> Word:
    """Interrupt a cut, to run the newest of the handlers that it would drop."""
    handler: Cell = pop_cleanup(machine)
    interrupt(machine, operand, machine.instruction)
    enter_system(machine, "$run_cleanup", (handler, machine.symbols.atom("!")))
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def clean_up_and_fail(machine: Machine, reason: str) -> Word:
    """Run the newest handler, then backtrack."""
    machine.frame = machine.stack[machine.cleanup + FRAME]
    handler: Cell = pop_cleanup(machine)
    machine.continuation = THEN_FAIL
    enter_system(machine, "$run_cleanup", (handler, machine.symbols.atom(reason)))
    return 0


@cython.ccall
def image_of(program: Program, term: Any) -> Image:
    """A Python value as an image."""
    heap: Heap = program.workspace
    heap.top = 1
    forget_variables(heap)
    try:
        return Image(program.store, heap, to_cell(heap, term))
    finally:
        forget_variables(heap)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _may_catch(machine: Machine, catcher: Cell, ball: Image) -> cython.bint:
    """Whether the catcher fits the ball before the goal's bindings are undone, as SWI-Prolog asks.

    A heap that has overflowed may have no room for the question.
    """
    if is_variable(deref(machine.words, catcher)) or machine.top > machine.max_words // 2:
        return True
    catcher = deref(machine.words, catcher)
    image: Words = machine.program.store.words
    root: Cell = image[ball.address]
    if tag(root) == STRUCTURE and not has_functor(
        machine.words, catcher, image[ball.address + target(root)]
    ):
        return False
    copy: Cell = ball.load(machine)
    mark: Word = machine.begin_trial()
    fits: cython.bint = unify(machine, copy, catcher)
    machine.end_trial(mark)
    return fits


class Backtrace(list[int]):
    """The addresses at which a machine stood, and was to go on, when it threw an uncaught ball."""

    def __init__(self, machine: Any) -> None:
        pass

    def release(self) -> None:
        pass

    def predicates(self, program: Any) -> list[Any]:
        """Their indicators. One that made its last call is gone, and a recursion counts once."""
        owners = [owner for owner in map(program.owner, self) if owner is not None]
        shown = [p.indicator for p in owners if not (p.module.is_system or p.name[:1] == "$")]
        return [indicator for indicator, _ in groupby(shown)]


@cython.cfunc
def _note_backtrace(machine: Machine) -> None:
    addresses = machine.local(Backtrace)
    addresses[:] = [machine.instruction, machine.continuation]
    frame: Word = machine.frame
    while frame and len(addresses) < BACKTRACE_FRAMES:
        addresses.append(machine.stack[frame + RETURN])
        frame = machine.stack[frame + PARENT]


@cython.cfunc
@cython.exceptval(check=False)
def _keep_exited(machine: Machine, choice: Word) -> cython.void:
    """Undoing bindings must not bring back to life the handlers that a ball is about to pass.

    They are those from `choice` to the first that is running. NIL marks where this has been done.
    """
    stack: Words = machine.stack
    while choice != BASE_CHOICE:
        if stack[choice + ALTERNATIVE] in (AT_CATCH, AT_CLEANUP):
            exited: Cell = deref(machine.words, stack[choice + EXITED])
            if exited == NIL or is_variable(exited):
                return
            stack[choice + EXITED] = NIL
        choice = stack[choice + PREVIOUS]


@cython.ccall
def throw(machine: Machine, ball: Image) -> None:
    """Unwind to the next cleanup handler, or to the `catch/3` that takes the ball.

    If there is neither, the machine fails for good with the ball in `machine.ball`.
    """
    stack: Words = machine.stack
    choice: Word = machine.choice
    machine.at_port = False
    machine.wake_from = 0
    while choice != BASE_CHOICE:
        alternative: Word = stack[choice + ALTERNATIVE]
        if alternative in (AT_CATCH, AT_CLEANUP):
            is_running: cython.bint = is_variable(deref(machine.words, stack[choice + EXITED]))
            if is_running and alternative == AT_CATCH:
                is_running = _may_catch(machine, stack[choice + HANDLER], ball)
            if alternative == AT_CLEANUP and not is_running:
                _keep_exited(machine, choice)
            if is_running or alternative == AT_CLEANUP:
                machine.restore(choice)
            if alternative == AT_CLEANUP:
                machine.frame = stack[choice + FRAME]
                machine.continuation = THEN_FAIL
                handler: Cell = pop_cleanup(machine)
                reason = machine.symbols.atom("exception" if is_running else "external_exception")
                enter_system(machine, "$unwind", (handler, reason, ball.load(machine)))
                return
            if is_running and unify(machine, ball.load(machine), stack[choice + HANDLER]):
                machine.choice = stack[choice + PREVIOUS]
                machine.bag_depth = small_value(stack[choice + OUTER])
                unify(machine, stack[choice + CAUGHT], NIL)
                machine.instruction = AT_PROCEED
                return
        choice = stack[choice + PREVIOUS]
    _note_backtrace(machine)
    machine.choice = BASE_CHOICE
    machine.ball = ball
    machine.instruction = AT_FAIL


@cython.ccall
def throw_error(machine: Machine, error: Any) -> None:
    """Throw a `PrologError`'s term."""
    forget_variables(machine)
    throw(machine, image_of(machine.program, error.term))


@cython.ccall
def throw_from(machine: Machine, error: Any, name: str, arity: Word) -> None:
    """`throw_error` for a builtin, which is named if the error does not say where it came from."""
    forget_variables(machine)
    heap: Heap = machine.program.workspace
    heap.top = 1
    try:
        ball: Cell = to_cell(heap, error.args[0])
        place: Word = _context_place(heap, ball)
        if place:
            indicator: Cell = heap.new_pair(INDICATOR, heap.symbols.atom(name), small(arity))
            cell: Cell = heap.new_pair(QUALIFIED, SYSTEM, indicator)
            if place == first_argument(ball) + 1:
                cell = heap.new_pair(CONTEXT, cell, heap.new_variable())
            heap.words[place] = cell
        throw(machine, Image(machine.program.store, heap, ball))
    finally:
        forget_variables(heap)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _context_place(heap: Heap, ball: Cell) -> Word:
    """The index of the `_` in a new `error(Formal, _)` or `error(Formal, context(_, Message))`."""
    if not has_functor(heap.words, ball, ERROR):
        return 0
    place: Word = first_argument(ball) + 1
    if has_functor(heap.words, heap.words[place], CONTEXT):
        place = first_argument(heap.words[place])
    return place if is_variable(heap.words[place]) else 0
