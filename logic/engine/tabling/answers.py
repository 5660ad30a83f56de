"""Adding an answer to a table, joining it with an earlier one under modes, and reading it."""

from typing import Any, Final

import cython

from logic.engine.cells import (
    CONS,
    INTEGER,
    NIL,
    Cell,
    argument,
    deref,
    first_argument,
    functor_arity,
    is_functor,
    is_word,
    tag,
    target,
)
from logic.engine.control import enter_system
from logic.engine.convert import to_cell
from logic.engine.layout import FIRST_SLOT, FRAME_HEADER
from logic.engine.machine import Machine, cut
from logic.engine.opcodes import AT_FAIL, THEN_FAIL, THEN_REPLACE_ANSWER
from logic.engine.tabling.subgoals import Consumer, Evaluator, Subgoal
from logic.engine.tabling.suspension import loop_error
from logic.engine.tabling.tables import (
    BY_GOAL,
    INCOMPLETE,
    KEEP_FIRST,
    KEEP_GREATEST,
    KEEP_LEAST,
    LOW_HALF,
    REPLACED,
    SIZE_BITS,
    Declaration,
    Slots,
    Table,
    first_slot,
    next_slot,
)
from logic.engine.tabling.variants import Variant, hash_run, same_run
from logic.engine.unify import unify_inline
from logic.engine.words import Buffer, Word, copy_words

UNINDEXED_WORDS: Final = 24  # answers that take no more are searched in order


class _Summed(dict[Any, Any]):
    """The answers of incomplete tables that a sum rests on, each by its table and its end, with
    the table that has the sum. Nothing can be taken out of a sum, so these may not be replaced."""

    def __init__(self, machine: Machine) -> None:
        super().__init__()

    def release(self) -> None:
        self.clear()


def note_summed(machine: Machine, generator: Subgoal) -> None:
    """Note that the table being filled has a use for the answer that its consumer was given."""
    consumer: Consumer | None = generator.consumer
    if consumer is not None and "sum" in generator.owner.declaration.moded:
        machine.local(_Summed)[consumer.source, consumer.position] = generator.owner


def _check_not_summed(machine: Machine, evaluator: Evaluator, table: Table, old: Word) -> None:
    owner = machine.local(_Summed).get((table, old + (table.words[old] & SIZE_BITS)))
    if owner is not None:
        raise loop_error(machine.program, "unfinished_sum", evaluator.callers(), owner, table)


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def write_argument(machine: Machine, variant: Variant, cell: Cell) -> Word:
    cell = deref(machine.words, cell)
    return variant.run.push(cell) if is_word(cell) else variant.write(machine, cell)


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def push_ending(machine: Machine, continuation: Word, template: Cell) -> Word:
    """Have what runs next end by adding this answer. No `shift/1` gets past the frame."""
    frame: Word = machine.push_frame(FRAME_HEADER + 1, THEN_FAIL)
    machine.stack[frame + FIRST_SLOT] = template
    machine.continuation = continuation
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def match_answer(
    machine: Machine, variant: Variant, table: Table, position: Word, template: Cell
) -> cython.bint:
    """Unify a template with an answer."""
    variant.position = position + 1
    variant.variables.size = 0
    first: Word = first_argument(template)
    i: Word
    for i in range(first, first + functor_arity(machine.words[target(template)])):
        cell: Cell = table.words[variant.position]
        if is_word(cell) and not is_functor(cell):
            variant.position += 1
        else:
            cell = variant.read(machine, table.words)
        if not unify_inline(machine, machine.words, machine.words[i], cell):
            return False
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def add_answer(
    machine: Machine, evaluator: Evaluator, generator: Subgoal, is_joined: cython.bint
) -> Word:
    """Add the template in the frame to the table for which code is running, and fail."""
    machine.instruction = AT_FAIL
    table: Table = generator.owner
    if table.state != INCOMPLETE:
        return 0
    if table.declaration.joining == BY_GOAL and generator.consumer is not None:
        note_summed(machine, generator)
    template: Cell = machine.stack[machine.frame + FIRST_SLOT]
    count: Word = functor_arity(machine.words[target(template)])
    keys: Word = count - len(table.declaration.moded)
    variant: Variant = evaluator.variant
    run: Buffer = variant.run
    run.size = variant.variables.size = 0
    key_size: Word = 0
    i: Word
    for i in range(count):
        write_argument(machine, variant, machine.words[first_argument(template) + i])
        if i < keys:
            key_size = run.size
    if variant.variables.size:
        variant.unmark(machine)
    subgoal: Subgoal = evaluator.subgoals[table.position]
    hashed: Word = 0 if subgoal.index is None else hash_run(machine.symbols, run.words, 0, key_size)
    old: Word = _find_answer(machine, subgoal, run, key_size, hashed)
    if old:
        if keys == count or (is_joined and _is_same(machine, table, old, run)):
            return 0
        if is_joined:
            _check_not_summed(machine, evaluator, table, old)
        elif not _improves(machine, evaluator, table, old, template):
            return 0
    _append(machine, evaluator, subgoal, key_size, hashed, old)
    if count == 0:
        evaluator.space.publish(table, evaluator.reads, evaluator.query)
        if machine.cleanup < generator.choice:
            cut(machine, machine.stack, generator.choice)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _is_same(machine: Machine, table: Table, position: Word, run: Buffer) -> cython.bint:
    if table.words[position] & SIZE_BITS != 1 + run.size:
        return False
    return same_run(machine.symbols, run.words, table.words, position + 1, run.size)


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _has_key(
    machine: Machine, table: Table, position: Word, run: Buffer, size: Word
) -> cython.bint:
    """Whether this answer has the key, and has not been replaced."""
    if table.words[position] >> 31 != size << 1:
        return False
    return same_run(machine.symbols, run.words, table.words, position + 1, size)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _find_answer(machine: Machine, subgoal: Subgoal, run: Buffer, size: Word, hashed: Word) -> Word:
    """The position of the answer whose key is the start of the run, or 0."""
    table: Table = subgoal.table
    index: Slots | None = subgoal.index
    position: Word = table.start
    if index is None:
        while position < table.size and not _has_key(machine, table, position, run, size):
            position += table.words[position] & SIZE_BITS
        return position if position < table.size else 0
    slot: Word = first_slot(index, hashed)
    while index.words[slot]:
        position = index.words[slot] & LOW_HALF
        if index.words[slot] >> 32 == hashed and _has_key(machine, table, position, run, size):
            return position
        slot = next_slot(index, slot)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _append(
    machine: Machine,
    evaluator: Evaluator,
    subgoal: Subgoal,
    key_size: Word,
    hashed: Word,
    old: Word,
) -> Word:
    """Add the run as an answer, in place of the one at `old` if there is one."""
    table: Table = subgoal.table
    run: Buffer = evaluator.variant.run
    position: Word = table.size
    if position + 1 + run.size > table.capacity:
        evaluator.space.reserve(table, 1 + run.size)
    elif evaluator.space.borrowed:
        evaluator.space.take(0)
    table.words[position] = key_size << 32 | 1 + run.size
    copy_words(table.words, position + 1, run.words, 0, run.size)
    index: Slots | None = subgoal.index
    if index is not None and old:
        index.replace(hashed, old, position)
    elif index is not None:
        if index.is_full():
            evaluator.space.take(index.size)
            subgoal.used += index.size
        index.add(hashed, position)
    table.size += 1 + run.size
    if old:
        table.words[old] |= REPLACED
        subgoal.has_replaced = True
    if subgoal.waiting:
        evaluator.behind.extend(subgoal.waiting)
        subgoal.waiting = None
    if index is None and table.size - table.start > UNINDEXED_WORDS and position > table.start:
        subgoal.index = table.index_answers(machine.symbols)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _improves(
    machine: Machine, evaluator: Evaluator, table: Table, old: Word, template: Cell
) -> cython.bint:
    """Whether the new answer is plainly to replace the old. Else a goal may be set to join them."""
    declaration: Declaration = table.declaration
    if declaration.joining == KEEP_FIRST:
        return False
    key_size: Word = table.words[old] >> 32
    before: Cell = table.words[old + 1 + key_size]
    after: Cell = evaluator.variant.run.words[key_size]
    if declaration.joining in (KEEP_LEAST, KEEP_GREATEST) and tag(before) == tag(after) == INTEGER:
        return after < before if declaration.joining == KEEP_LEAST else after > before
    earlier: Cell = _with_new_values(machine, template, len(declaration.moded))
    joined: Cell = _with_new_values(machine, template, len(declaration.moded))
    match_answer(machine, evaluator.variant, table, old, earlier)
    push_ending(machine, THEN_REPLACE_ANSWER, joined)
    answers: list[Any] = [
        _values(machine, each, len(declaration.moded)) for each in (earlier, template, joined)
    ]
    enter_system(machine, "$join_answers", (to_cell(machine, declaration.moded), *answers))
    return False


@cython.cfunc
@cython.exceptval(-1, check=False)
def _with_new_values(machine: Machine, template: Cell, moded: Word) -> Cell:
    copy: Cell = machine.new_compound(machine.words[target(template)])
    count: Word = functor_arity(machine.words[target(template)])
    i: Word
    for i in range(count):
        is_key: cython.bint = i < count - moded
        cell: Cell = argument(machine.words, template, i) if is_key else machine.new_variable()
        machine.words[first_argument(copy) + i] = cell
    return copy


@cython.cfunc
@cython.exceptval(-1, check=False)
def _values(machine: Machine, template: Cell, moded: Word) -> Cell:
    """The list of a template's moded arguments."""
    count: Word = functor_arity(machine.words[target(template)])
    values: Cell = NIL
    i: Word
    for i in range(count - 1, count - 1 - moded, -1):
        values = machine.new_pair(CONS, argument(machine.words, template, i), values)
    return values
