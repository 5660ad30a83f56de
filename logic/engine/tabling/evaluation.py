"""The machine's tabling instructions: SLG resolution with local scheduling.

The first call of a variant pushes a choice point and runs the clauses with a continuation that adds
an answer and fails. A call of an incomplete table is captured, up to that continuation, as a
consumer, and fails too. When the machine is back at the choice point, it resumes the consumers that
are behind (`subgoals` says which), and last of all gives the complete table's answers to the
caller. So no answer leaves a component before it is complete, and a cut or a negation in the
caller can do it no harm.

A template is a compound of the call's variables, and then its moded arguments. A call without any
can have only one answer, so its table is complete as soon as it has that.
"""

from typing import Final

import cython

from logic.engine import opcodes as op
from logic.engine.cells import (
    CAPTURED,
    CONS,
    LIST,
    NIL,
    Cell,
    argument,
    deref,
    first_argument,
    functor,
    functor_name,
    is_variable,
    small,
    small_value,
    tag,
    target,
)
from logic.engine.continuations import reinstate_frame
from logic.engine.control import enter_system
from logic.engine.convert import to_term
from logic.engine.errors import uninstantiation_error
from logic.engine.images import Image
from logic.engine.layout import FIRST_SLOT, PREVIOUS, SAVED, TABLE_STUB
from logic.engine.linker import clauses_entry
from logic.engine.machine import Machine
from logic.engine.opcodes import (
    AT_FAIL,
    AT_FEED_CONSUMER,
    AT_NEXT_ANSWER,
    AT_PROCEED,
    AT_SCHEDULE,
    THEN_ADD_ANSWER,
)
from logic.engine.program import Predicate
from logic.engine.tabling.answers import (
    add_answer,
    match_answer,
    note_summed,
    push_ending,
    write_argument,
)
from logic.engine.tabling.subgoals import (
    CONSUMER_WORDS,
    SUBGOAL_WORDS,
    Consumer,
    Evaluator,
    Subgoal,
)
from logic.engine.tabling.suspension import capture_rest, loop_error, obstacle
from logic.engine.tabling.tables import (
    BY_GOAL,
    INCOMPLETE,
    NO_MODES,
    REPLACED,
    SIZE_BITS,
    SPARE_WORDS,
    TABLE_WORDS,
    Declaration,
    Table,
)
from logic.engine.tabling.variants import Variant, hash_run
from logic.engine.words import Buffer, Word, Words, copy_words

# What the choice points save.
TEMPLATE: Final = SAVED
HANDLE: Final = SAVED - 1
POSITION: Final = SAVED - 2

_latest = cython.declare(Evaluator, None)


class _Shortcut:
    """Keeps a query's evaluator in `_latest`, which spares each instruction a look-up."""

    def __init__(self, machine: Machine) -> None:
        self.evaluator = Evaluator(machine)

    def take(self) -> Evaluator:
        global _latest
        _latest = self.evaluator
        return self.evaluator

    def release(self) -> None:
        global _latest
        _latest = None
        self.evaluator.release()


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_tabling(machine: Machine, opcode: Word) -> Word:
    evaluator: Evaluator | None = _latest  # read once: another thread may take it
    if evaluator is None or evaluator.machine is not machine:
        evaluator = cython.cast(Evaluator, machine.local(_Shortcut).take())
    if opcode == op.NEXT_ANSWER:
        return _next_answer(machine, evaluator.variant)
    evaluator.settle(opcode == op.SCHEDULE)
    if opcode == op.TABLED_CALL:
        return _call(machine, evaluator)
    generator: Subgoal = evaluator.generators[-1]
    if opcode == op.FEED_CONSUMER:
        return _feed(machine, evaluator.variant, cython.cast(Consumer, generator.consumer))
    if opcode == op.SCHEDULE:
        return _schedule(machine, evaluator, generator)
    return add_answer(machine, evaluator, generator, opcode == op.REPLACE_ANSWER)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _call(machine: Machine, evaluator: Evaluator) -> Word:
    """Call the tabled predicate at whose stub the machine stands."""
    predicate: Predicate = machine.program.predicate_at(machine.instruction - TABLE_STUB)
    declaration: Declaration = evaluator.space.declarations[predicate]
    variant: Variant = evaluator.variant
    run: Buffer = variant.run
    run.size = variant.variables.size = 0
    run.push(small(declaration.number))
    i: Word
    for i in range(predicate.arity):
        if declaration.modes[i] is None:
            write_argument(machine, variant, machine.stack[i])
    variant.unmark(machine)
    template: Cell = _template(machine, variant.variables, declaration, False)
    hashed: Word = hash_run(machine.symbols, run.words, 0, run.size)
    table: Table | None = evaluator.space.find(run, hashed, evaluator.query, evaluator.evaluation)
    if table is not None:
        if table.state != INCOMPLETE and evaluator.space.watch.readers:
            evaluator.space.watch.note(table.reads)
        return _consume(machine, evaluator, table, template)
    entry: Word = predicate.entry or clauses_entry(machine.program, predicate)
    evaluator.space.take(TABLE_WORDS + SUBGOAL_WORDS + run.size + SPARE_WORDS)
    generator: Subgoal = evaluator.begin(evaluator.space.create(declaration, run, hashed))
    generator.choice = machine.push_choice(AT_SCHEDULE, 1)
    machine.stack[generator.choice + TEMPLATE] = template
    evaluator.run_for(generator, generator.table)
    if declaration.joining != NO_MODES:
        template = _template(machine, variant.variables, declaration, True)
    push_ending(machine, THEN_ADD_ANSWER, template)
    machine.barrier, machine.instruction = machine.choice, entry
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _template(
    machine: Machine, variables: Buffer, declaration: Declaration, is_own: cython.bint
) -> Cell:
    """The caller's template, or the clauses' own, for which each moded argument is made new."""
    template: Cell = machine.new_compound(functor(NIL, variables.size + len(declaration.moded)))
    at: Word = first_argument(template) + variables.size
    copy_words(machine.words, first_argument(template), variables.words, 0, variables.size)
    i: Word
    for i in range(0 if declaration.joining == NO_MODES else len(declaration.modes)):
        if declaration.modes[i] is not None:
            cell: Cell = (
                machine.new_variable() if is_own else deref(machine.words, machine.stack[i])
            )
            if not is_variable(cell):
                raise uninstantiation_error(to_term(machine, cell))
            machine.words[at] = machine.stack[i] = cell
            at += 1
    return template


@cython.cfunc
@cython.exceptval(-1, check=False)
def _consume(machine: Machine, evaluator: Evaluator, table: Table, template: Cell) -> Word:
    """Give a call the answers of its table, now or when they come."""
    machine.instruction = AT_FAIL
    if table.state == INCOMPLETE:
        return _suspend(machine, evaluator, table, template)
    if table.start == table.size:
        return 0
    following: Word = table.start + (table.words[table.start] & SIZE_BITS)
    if following < table.size:
        handle: Cell = table.as_cell(machine)
        choice: Word = machine.push_choice(AT_NEXT_ANSWER, 3)
        machine.stack[choice + TEMPLATE], machine.stack[choice + HANDLE] = template, handle
        machine.stack[choice + POSITION] = small(following)
    return _give(machine, evaluator.variant, table, table.start, template)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _next_answer(machine: Machine, variant: Variant) -> Word:
    stack: Words = machine.stack
    choice: Word = machine.choice
    table: Table = machine.symbols.unbox(stack[choice + HANDLE])
    position: Word = small_value(stack[choice + POSITION])
    following: Word = position + (table.words[position] & SIZE_BITS)
    stack[choice + POSITION] = small(following)
    if following == table.size:
        machine.choice = stack[choice + PREVIOUS]
    return _give(machine, variant, table, position, stack[choice + TEMPLATE])


@cython.cfunc
@cython.exceptval(-1, check=False)
def _give(machine: Machine, variant: Variant, table: Table, position: Word, template: Cell) -> Word:
    """Return to the caller with one answer. That counts as a call."""
    machine.instruction = AT_FAIL
    if match_answer(machine, variant, table, position, template):
        machine.instruction = AT_PROCEED
        machine.at_port, machine.arity = True, 0
        machine.fuel -= 1
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _suspend(machine: Machine, evaluator: Evaluator, table: Table, template: Cell) -> Word:
    generator: Subgoal = evaluator.generators[-1]
    kind = obstacle(machine, generator.bag_depth)
    if kind is not None:
        raise loop_error(machine.program, kind, evaluator.callers(), generator.owner, table)
    if generator.owner.declaration.joining == BY_GOAL:
        note_summed(machine, generator)
    items: Buffer = machine.scratch
    ending: Word = capture_rest(machine, items)
    consumer: Consumer = Consumer.__new__(Consumer)
    consumer.source, consumer.owner, consumer.position = table, generator.owner, table.start
    consumer.is_plain = True
    frames: Cell = NIL
    i: Word
    for i in range(items.size):
        consumer.is_plain &= functor_name(machine.words[target(items.words[i])]) == CAPTURED
        frames = machine.new_pair(CONS, items.words[i], frames)
    if not consumer.is_plain:
        frames = machine.new_list(items, NIL)
    frames = machine.new_pair(CONS, machine.stack[ending + FIRST_SLOT], frames)
    consumer.image = Image(machine.program.store, machine, machine.new_pair(CONS, template, frames))
    subgoal: Subgoal = evaluator.subgoals[table.position]
    evaluator.space.take(CONSUMER_WORDS + consumer.image.size)
    subgoal.used += CONSUMER_WORDS + consumer.image.size
    if subgoal.callers is None:
        subgoal.callers = []
    subgoal.callers.append(consumer.owner)
    generator.low = min(generator.low, table.position)
    return evaluator.park(consumer)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _schedule(machine: Machine, evaluator: Evaluator, generator: Subgoal) -> Word:
    """Back at a generator's choice point: resume a consumer, or else return to the caller."""
    if generator.consumer is not None:
        evaluator.park(generator.consumer)
        generator.consumer = None
    if generator.low < generator.table.position:
        evaluator.hand_over(generator)
    else:
        generator.consumer = evaluator.next_consumer(generator)
        if generator.consumer is not None:
            evaluator.run_for(generator, generator.consumer.owner)
            return _resume(machine, evaluator.variant, generator.consumer)
        evaluator.complete(generator)
    template: Cell = machine.stack[machine.choice + TEMPLATE]
    machine.choice = machine.stack[machine.choice + PREVIOUS]
    return _consume(machine, evaluator, generator.table, template)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _resume(machine: Machine, variant: Variant, consumer: Consumer) -> Word:
    """Put a consumer's frames back, once for all the answers that it has to catch up on."""
    parts: Cell = consumer.image.load(machine)
    template: Cell = argument(machine.words, parts, 0)
    parts = argument(machine.words, parts, 1)
    push_ending(machine, THEN_ADD_ANSWER, argument(machine.words, parts, 0))
    frames: Cell = argument(machine.words, parts, 1)
    while consumer.is_plain and tag(frames) == LIST:
        reinstate_frame(machine, argument(machine.words, frames, 0))
        frames = argument(machine.words, frames, 1)
    choice: Word = machine.push_choice(AT_FEED_CONSUMER, 2)
    machine.stack[choice + TEMPLATE], machine.stack[choice + HANDLE] = template, frames
    return _feed(machine, variant, consumer)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _feed(machine: Machine, variant: Variant, consumer: Consumer) -> Word:
    """Give a consumer its next answer. A cut in it only sends the machine back to the scheduler."""
    table: Table = consumer.source
    choice: Word = machine.choice
    while consumer.position < table.size:
        position: Word = consumer.position
        consumer.position += table.words[position] & SIZE_BITS
        if not table.words[position] & REPLACED:
            _give(machine, variant, table, position, machine.stack[choice + TEMPLATE])
            if machine.at_port and not consumer.is_plain:
                enter_system(machine, "call_continuation", (machine.stack[choice + HANDLE],))
            return 0
    machine.choice = machine.stack[choice + PREVIOUS]
    machine.instruction = AT_FAIL
    return 0
