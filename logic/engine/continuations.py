"""Capturing frames as terms, and putting them back.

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
from logic.engine.errors import type_error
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
    RETURN,
)
from logic.engine.machine import Machine
from logic.engine.opcodes import AT_CATCH, THEN_RESUME
from logic.engine.words import Buffer, Word, Words

ADOPTED: Final = 1 << 6


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def live_slot(code: Words, live: Word, position: Word) -> Word:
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
        cell: Cell = machine.stack[frame + live_slot(code, live, i)]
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
def delimiter_of(machine: Machine, frame: Word, continuation: Word) -> Cell:
    """If the frame is that of a `reset/3`, its `'$delimiter'(Ball, Continuation)`."""
    code: Words = machine.program.store.words
    live: Word = code[continuation - 1]
    if code[live + LIVE_SLOTS] != 1:
        return NO_CELL
    delimiter: Cell = deref(machine.words, machine.stack[frame + live_slot(code, live, 0)])
    return delimiter if has_functor(machine.words, delimiter, DELIMITER) else NO_CELL


@cython.cfunc
@cython.exceptval(-1, check=False)
def capture_frame(machine: Machine, items: Buffer, frame: Word, continuation: Word) -> Word:
    """Add a frame to those in `items`; give the outermost frame that this took."""
    stack: Words = machine.stack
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
    return frame


@cython.cfunc
@cython.exceptval(-1, check=False)
def frames_as_goal(machine: Machine, items: Buffer) -> Cell:
    frames: Cell = machine.new_list(items, NIL)
    goal: Cell = machine.new_compound(functor_cell(machine, "call_continuation", 1))
    machine.words[first_argument(goal)] = frames
    return goal


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _adopted(machine: Machine, cell: Cell) -> Cell:
    return numbered(machine.choice, BARRIER | ADOPTED) if kind(cell) == BARRIER else cell


@cython.cfunc
@cython.exceptval(-1, check=False)
def reinstate_frame(machine: Machine, captured: Cell) -> Word:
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
        reinstate_frame(machine, argument(machine.words, captured, 2))
    elif functor_arity(key) != 1 + count:
        raise type_error("continuation", to_term(machine, captured))
    frame: Word = machine.push_frame(code[live + FRAME_SIZE], machine.continuation)
    i: Word
    for i in range(count):
        cell: Cell = _adopted(machine, argument(machine.words, captured, 1 + i))
        machine.stack[frame + live_slot(code, live, i)] = cell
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
