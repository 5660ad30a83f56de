"""Delimited continuations, and choice points as terms."""

import cython

from logic.engine.cells import (
    BARRIER,
    DELIMITER,
    NO_CELL,
    Cell,
    argument,
    numbered,
)
from logic.engine.continuations import capture_frame, delimiter_of, frames_as_goal, reinstate_frame
from logic.engine.convert import to_term
from logic.engine.errors import error, existence_error, indicator
from logic.engine.foreign import CELL, INTEGER, MACHINE, OUT, OUT_CELL, builtin
from logic.engine.layout import (
    PARENT,
    PREVIOUS,
    RETURN,
)
from logic.engine.machine import BASE_CHOICE, Machine
from logic.engine.opcodes import THEN_ANSWER, THEN_FAIL
from logic.engine.unify import unify
from logic.engine.words import Buffer, Word, Words
from logic.syntax.terms import String, Term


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
        delimiter: Cell = delimiter_of(machine, frame, continuation)
        if delimiter != NO_CELL:
            goal: Cell = frames_as_goal(machine, items)
            continuation, frame = stack[frame + RETURN], stack[frame + PARENT]
            mark: Word = machine.begin_trial()
            is_taken: cython.bint = unify(machine, argument(machine.words, delimiter, 0), ball)
            if is_taken:
                machine.continuation, machine.frame = continuation, frame
                return unify(machine, argument(machine.words, delimiter, 1), goal)
            machine.end_trial(mark)
            items.size = 0
            items.push(machine.new_pair(DELIMITER, goal, delimiter))
            continue
        frame = capture_frame(machine, items, frame, continuation)
        continuation, frame = stack[frame + RETURN], stack[frame + PARENT]
    context = Term("context", indicator("shift", 1), String("No matching reset/1 call"))
    raise error(Term("existence_error", "reset", to_term(machine, ball)), context)


@builtin("$reinstate", MACHINE, CELL, control=True)
def reinstate(machine: Machine, captured: Cell) -> None:
    """Goes on in a captured frame."""
    reinstate_frame(machine, captured)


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
