"""Delimited continuations, and choice points as terms.

A captured frame is `'$cont'(Code, Slot...)`: its continuation, and the slots that the liveness
record before that lists. Frames are put back one at a time, so capturing again while a continuation
runs does not copy the frames that are still to come. A barrier means nothing on another stack: it
is replaced by the newest choice point, with the bit ADOPTED so that nothing takes that one for its
own. A `catch/3` or `reset/3` that is captured becomes a new one around the frames inside it.

An interrupted clause that has a frame is captured as `'$cont'(Code, Registers, Frame)`, since the
two share their barriers.
"""

from typing import Final

import cython

from logic.engine.cells import (
    BARRIER,
    CAPTURED,
    CODE,
    DELIMITER,
    NIL,
    NO_CELL,
    STRUCTURE,
    Cell,
    argument,
    deref,
    first_argument,
    functor,
    functor_arity,
    functor_name,
    has_functor,
    kind,
    number_of,
    numbered,
    tag,
    target,
)
from logic.engine.control import RESUME_CONTINUATION
from logic.engine.convert import functor_cell, to_term
from logic.engine.errors import error, existence_error, indicator, type_error
from logic.engine.foreign import CELL, INTEGER, MACHINE, OUT, OUT_CELL, builtin
from logic.engine.layout import (
    ALTERNATIVE,
    CAUGHT,
    CONTINUATION,
    FIRST_SLOT,
    FRAME,
    FRAME_SIZE,
    HANDLER,
    LIVE_PLACES,
    LIVE_REGISTERS,
    LIVE_SLOTS,
    PARENT,
    PREVIOUS,
    RETURN,
)
from logic.engine.machine import BASE_CHOICE, Machine
from logic.engine.opcodes import AT_CATCH, THEN_ANSWER, THEN_FAIL, THEN_RESUME
from logic.engine.unify import unify
from logic.engine.words import Buffer, Word, Words
from logic.syntax.terms import String, Term

ADOPTED: Final = 1 << 6


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _slot(code: Words, live: Word, position: Word) -> Word:
    return code[live + LIVE_PLACES + code[live + LIVE_REGISTERS] + position]


@cython.cfunc
@cython.exceptval(-1, check=False)
def _capture(machine: Machine, frame: Word, continuation: Word, extra: Word) -> Cell:
    """One frame as a term, with `extra` arguments left to fill."""
    code: Words = machine.program.store.words
    live: Word = code[continuation - 1]
    count: Word = code[live + LIVE_SLOTS]
    term: Cell = machine.new_compound(functor(CAPTURED, 1 + count + extra))
    at: Word = first_argument(term)
    machine.words[at] = numbered(continuation, CODE)
    i: Word
    for i in range(count):
        cell: Cell = machine.stack[frame + _slot(code, live, i)]
        machine.words[at + 1 + i] = deref(machine.words, cell)
    return term


@cython.cfunc
@cython.exceptval(check=False)
def _catch_of(machine: Machine, frame: Word, captured: Cell) -> Word:
    """The choice point of the `catch/3` whose frame this is, or 0."""
    stack: Words = machine.stack
    i: Word
    for i in range(1, functor_arity(machine.words[target(captured)])):
        cell: Cell = machine.words[first_argument(captured) + i]
        choice: Word = number_of(cell)
        if (
            cell == numbered(choice, BARRIER)
            and frame < choice <= machine.choice
            and stack[choice + ALTERNATIVE] == AT_CATCH
            and stack[choice + FRAME] == frame
        ):
            return choice if deref(machine.words, stack[choice + CAUGHT]) == cell else 0
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _guard(machine: Machine, items: Buffer, choice: Word) -> Word:
    """Replace the frames so far by `'$caught'(Frames, Catcher, Frame)`, where Frame recovers."""
    stack: Words = machine.stack
    recovery: Cell = _capture(machine, stack[choice + FRAME], stack[choice + CONTINUATION], 0)
    i: Word
    for i in range(functor_arity(machine.words[target(recovery)])):
        if machine.words[first_argument(recovery) + i] == numbered(choice, BARRIER):
            machine.words[first_argument(recovery) + i] = NIL  # as throw/1 would leave it
    inner: Cell = machine.new_list(items, NIL)
    item: Cell = machine.new_compound(functor_cell(machine, "$caught", 3))
    machine.words[first_argument(item)] = inner
    machine.words[first_argument(item) + 1] = stack[choice + HANDLER]
    machine.words[first_argument(item) + 2] = recovery
    items.size = 0
    return items.push(item)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _delimiter_of(machine: Machine, frame: Word, continuation: Word) -> Cell:
    """If the frame is that of a `reset/3`, its `'$delimiter'(Ball, Continuation)`."""
    code: Words = machine.program.store.words
    live: Word = code[continuation - 1]
    if code[live + LIVE_SLOTS] != 1:
        return NO_CELL
    delimiter: Cell = deref(machine.words, machine.stack[frame + _slot(code, live, 0)])
    return delimiter if has_functor(machine.words, delimiter, DELIMITER) else NO_CELL


@builtin("shift", MACHINE, CELL, control=True)
@builtin("shift_for_copy", MACHINE, CELL, control=True)
def shift(machine: Machine, ball: Cell) -> bool:
    """Returns from the innermost reset/3 that takes Ball, giving it what was left to do."""
    stack: Words = machine.stack
    frame: Word = machine.frame
    continuation: Word = machine.continuation
    items: Buffer = machine.scratch
    items.size = 0
    while continuation not in (THEN_ANSWER, THEN_FAIL):
        delimiter: Cell = _delimiter_of(machine, frame, continuation)
        if delimiter != NO_CELL:
            frames: Cell = machine.new_list(items, NIL)
            goal: Cell = machine.new_compound(functor_cell(machine, "call_continuation", 1))
            machine.words[first_argument(goal)] = frames
            continuation, frame = stack[frame + RETURN], stack[frame + PARENT]
            mark: Word = machine.begin_trial()
            if unify(machine, argument(machine.words, delimiter, 0), ball):
                machine.continuation, machine.frame = continuation, frame
                return unify(machine, argument(machine.words, delimiter, 1), goal)
            machine.end_trial(mark)
            items.size = 0
            items.push(machine.new_pair(DELIMITER, goal, delimiter))
            continue
        has_frame: cython.bint = continuation == THEN_RESUME and stack[frame + RETURN] != number_of(
            argument(machine.words, stack[frame + FIRST_SLOT], RESUME_CONTINUATION)
        )
        item: Cell = _capture(machine, frame, continuation, has_frame)
        if has_frame:
            continuation, frame = stack[frame + RETURN], stack[frame + PARENT]
            own: Cell = _capture(machine, frame, continuation, 0)
            machine.words[first_argument(item) + 2] = own
        choice: Word = _catch_of(machine, frame, item)
        if choice:
            _guard(machine, items, choice)
        else:
            items.push(item)
        continuation, frame = stack[frame + RETURN], stack[frame + PARENT]
    context = Term("context", indicator("shift", 1), String("No matching reset/1 call"))
    raise error(Term("existence_error", "reset", to_term(machine, ball)), context)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _adopted(machine: Machine, cell: Cell) -> Cell:
    return numbered(machine.choice, BARRIER | ADOPTED) if kind(cell) == BARRIER else cell


@cython.cfunc
@cython.exceptval(-1, check=False)
def _push(machine: Machine, captured: Cell) -> Word:
    """Put a frame back, and make it the one to return to."""
    code: Words = machine.program.store.words
    key: Cell = machine.words[target(captured)] if tag(captured) == STRUCTURE else NIL
    address: Cell = NIL
    if functor_name(key) == CAPTURED and functor_arity(key):
        address = argument(machine.words, captured, 0)
    if kind(address) != CODE:
        raise type_error("continuation", to_term(machine, captured))
    live: Word = code[number_of(address) - 1]
    count: Word = code[live + LIVE_SLOTS]
    if number_of(address) == THEN_RESUME and functor_arity(key) == 3:
        _push(machine, argument(machine.words, captured, 2))
    elif functor_arity(key) != 1 + count:
        raise type_error("continuation", to_term(machine, captured))
    frame: Word = machine.push_frame(code[live + FRAME_SIZE], machine.continuation)
    i: Word
    for i in range(count):
        cell: Cell = _adopted(machine, argument(machine.words, captured, 1 + i))
        machine.stack[frame + _slot(code, live, i)] = cell
    if number_of(address) == THEN_RESUME:
        state: Cell = _resumable(machine, argument(machine.words, captured, 1))
        if functor_arity(key) == 2:
            returning: Cell = numbered(machine.continuation, CODE)
            machine.words[first_argument(state) + RESUME_CONTINUATION] = returning
        machine.stack[frame + FIRST_SLOT] = state
    machine.continuation = number_of(address)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _resumable(machine: Machine, state: Cell) -> Cell:
    """A copy of the registers that an interrupt put aside, for this stack."""
    if tag(state) != STRUCTURE:
        raise type_error("continuation", to_term(machine, state))
    copy: Cell = machine.new_compound(machine.words[target(state)])
    i: Word
    for i in range(functor_arity(machine.words[target(state)])):
        cell: Cell = _adopted(machine, argument(machine.words, state, i))
        machine.words[first_argument(copy) + i] = cell
    return copy


@builtin("$reinstate", MACHINE, CELL, control=True)
def reinstate(machine: Machine, captured: Cell) -> None:
    """Goes on in a captured frame."""
    _push(machine, captured)


@builtin("prolog_current_choice", MACHINE, OUT, control=True)
def prolog_current_choice(machine: Machine) -> int:
    """Choice stands for the newest choice point, for prolog_cut_to/1."""
    return machine.choice


@builtin("$barrier", MACHINE, INTEGER, OUT_CELL)
def barrier(machine: Machine, wanted: object) -> Cell:
    """Barrier is that of a choice point that still exists."""
    choice: Word = machine.choice
    while choice >= BASE_CHOICE:
        if choice == wanted:
            return numbered(choice, BARRIER)
        choice = machine.stack[choice + PREVIOUS]
    raise existence_error("choice", wanted)
