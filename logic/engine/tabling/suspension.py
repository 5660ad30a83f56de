"""Suspending a call of an incomplete table, and refusing to where that would give a wrong answer.

A suspended call fails for now. That misleads whatever draws a conclusion from its failure: a
negation, an else branch, a clause after one with a cut, a collection of all solutions. A table is
incomplete only while it depends on the goal that is running, so each of those is a real loop.
"""

from collections import deque
from typing import Any

import cython

from logic.engine import opcodes as op
from logic.engine.cells import (
    BARRIER,
    DELIMITER,
    NO_CELL,
    Cell,
    deref,
    number_of,
    numbered,
)
from logic.engine.continuations import capture_frame, delimiter_of, frames_as_goal, live_slot
from logic.engine.errors import error
from logic.engine.layout import ALTERNATIVE, LIVE_SLOTS, PARENT, PREVIOUS, RETURN
from logic.engine.machine import Machine
from logic.engine.opcodes import THEN_ADD_ANSWER, THEN_ANSWER, THEN_FAIL
from logic.engine.program import Predicate
from logic.engine.words import Buffer, Word, Words
from logic.syntax.terms import Term

# Their predicates count or gather solutions in a term that backtracking does not restore.
_GATHERING_MODULES = {"aggregate", "solution_sequences", "$solutions"}


@cython.cfunc
def obstacle(machine: Machine, bag_depth: Word) -> Any:
    """What forbids suspending the running call, "negation" or "aggregation", or None."""
    if machine.bag_depth != bag_depth:
        return "aggregation"
    frame: Word = machine.frame
    continuation: Word = machine.continuation
    while continuation != THEN_ADD_ANSWER:
        if continuation in (THEN_ANSWER, THEN_FAIL):  # in a cleanup handler or a lattice's join
            return "aggregation"
        owner: Predicate | None = machine.program.owner(continuation)
        if owner is not None:
            if owner.module.name in _GATHERING_MODULES:
                return "aggregation"
            if _commits(machine, owner, frame, continuation):
                return "negation"
        continuation, frame = machine.stack[frame + RETURN], machine.stack[frame + PARENT]
    return None


@cython.cfunc
@cython.exceptval(-1, check=False)
def _commits(machine: Machine, owner: Predicate, frame: Word, continuation: Word) -> cython.bint:
    """Whether a frame has yet to cut away an alternative that stands for "otherwise".

    A tabled predicate's other clauses do not: its answers are those of all of them.
    """
    code: Words = machine.program.store.words
    stack: Words = machine.stack
    live: Word = code[continuation - 1]
    i: Word
    for i in range(code[live + LIVE_SLOTS]):
        cell: Cell = deref(machine.words, stack[frame + live_slot(code, live, i)])
        barrier: Word = number_of(cell)
        if cell != numbered(barrier, BARRIER) or machine.choice <= barrier:
            continue
        oldest: Word = machine.choice  # of those that the cut would remove
        while stack[oldest + PREVIOUS] > barrier:
            oldest = stack[oldest + PREVIOUS]
        if oldest == barrier + 1:  # a BRANCH's own
            if not _fails(code, stack[oldest + ALTERNATIVE] + 2):
                return True
        elif oldest < frame and not owner.module.is_system:
            is_negation: cython.bint = code[continuation] == op.CUT and _fails(
                code, continuation + 3
            )
            if is_negation or "tabled" not in owner.properties:
                return True
    return False


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _fails(code: Words, address: Word) -> cython.bint:
    return code[address] == op.FAIL or (
        code[address] == op.JUMP and code[address + 1] == op.AT_FAIL
    )


@cython.cfunc
@cython.exceptval(-1, check=False)
def capture_rest(machine: Machine, items: Buffer) -> Word:
    """Put in `items` the frames up to the one that adds an answer, and give that one."""
    frame: Word = machine.frame
    continuation: Word = machine.continuation
    items.size = 0
    while continuation != THEN_ADD_ANSWER:
        delimiter: Cell = delimiter_of(machine, frame, continuation)
        if delimiter == NO_CELL:
            frame = capture_frame(machine, items, frame, continuation)
        else:
            goal: Cell = frames_as_goal(machine, items)
            items.size = 0
            items.push(machine.new_pair(DELIMITER, goal, delimiter))
        continuation, frame = machine.stack[frame + RETURN], machine.stack[frame + PARENT]
    return frame


def loop_error(program: Any, kind: str, callers: dict[Any, Any], caller: Any, called: Any) -> Any:
    """The error for one table's call of another, with a shortest way back by `callers`."""
    leads_to: dict[Any, Any] = {caller: None}
    pending = deque([caller])
    while pending and called not in leads_to:
        table = pending.popleft()
        for other in callers.get(table, ()):
            if other not in leads_to:
                leads_to[other] = table
                pending.append(other)
    loop = [caller]
    while called is not None:
        loop.append(called)
        called = leads_to.get(called)
    return error(Term("loop_through", kind, [table.goal(program) for table in loop]))
