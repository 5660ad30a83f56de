"""The incomplete tables of one query, and the order in which their consumers run.

Subgoals lie on a stack in the order of their first calls. One whose call is still running is a
generator, and its `low` is the oldest subgoal that it, or any above it, has waited for. A generator
that has waited for nothing older leads a strongly connected component: all from itself up. It feeds
their consumers until none is behind, and then they are complete together.

An exception leaves generators without a word. So their number is also kept in a heap cell that
backtracking restores, and each operation first discards those past that number.
"""

from typing import Any, Final

import cython

from logic.engine.cells import CONS, NIL, first_argument, small, small_value
from logic.engine.images import Image
from logic.engine.machine import Machine
from logic.engine.tabling.freshness import Reader
from logic.engine.tabling.tables import DISCARDED, INCOMPLETE, Slots, Space, Table, space_of
from logic.engine.tabling.variants import Variant
from logic.engine.words import Word

SUBGOAL_WORDS: Final = 24
CONSUMER_WORDS: Final = 16


@cython.final
@cython.no_gc
@cython.cclass
class Consumer:
    """A suspended call."""

    source: Table  # the one that it reads
    owner: Table  # the one that it finds answers for
    position: Word  # of the first answer that it has not had
    image: Image  # a list: the call's template, the owner's, and the frames, the outermost first
    is_plain: cython.bint  # whether the frames can simply be put back


@cython.final
@cython.no_gc
@cython.cclass
class Subgoal:
    """What a table needs until it is complete."""

    table: Table
    index: Slots | None  # of the answers, once there are more than a few
    has_replaced: cython.bint
    waiting: list[Consumer] | None  # those that have had every answer
    callers: list[Table] | None  # the owners of all its consumers
    used: Word  # what the space has been charged for all this

    # While it is a generator:
    choice: Word
    low: Word
    bag_depth: Word
    outer_reads: Any  # those of the generator that called it
    owner: Table  # the one for which code is running
    consumer: Consumer | None  # the one being fed
    round: list[Consumer] | None  # the next to be fed, the first last
    mark: Word  # the consumers in `behind` from here on are its component's


@cython.final
@cython.cclass
class Evaluator(Reader):
    """One query's. Its `reads` are those of the newest generator."""

    machine: Machine
    space: Space
    variant: Variant
    query: Word
    evaluation: Word  # the number of the outermost call under way, or 0
    birth: Word
    root: Word  # among the machine's roots: a pair whose head is the number of generators
    subgoals: list[Subgoal]
    generators: list[Subgoal]
    behind: list[Consumer]  # those that have answers to catch up on

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.space = space_of(machine.program)
        self.variant = Variant()
        self.query = self.space.new_number()
        self.reads = self.evaluation = self.birth = 0
        self.subgoals, self.generators, self.behind = [], [], []
        self.root = machine.roots.push(machine.new_pair(CONS, small(0), NIL))
        machine.freeze()

    def release(self) -> None:
        self.abort(0)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def settle(self, more: Word) -> Word:
        """Discard the generators that the machine has left. It is in `more` than its cell says."""
        machine: Machine = self.machine
        depth: Word = small_value(machine.words[first_argument(machine.roots.words[self.root])])
        return self.abort(depth + more) if depth + more < len(self.generators) else 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def run_for(self, generator: Subgoal, owner: Table) -> Word:
        """Note that code is to run within the newest generator, until it fails back to that."""
        machine: Machine = self.machine
        generator.owner = owner
        cell: Word = first_argument(machine.roots.words[self.root])
        return machine.assign(cell, small(len(self.generators)))

    @cython.cfunc
    def begin(self, table: Table) -> Subgoal:
        """Make a new table's subgoal the newest generator."""
        space: Space = self.space
        if not self.generators:
            self.evaluation, self.birth = space.new_number(), space.program.store.generation
            space.evaluations.add(self.evaluation)
            space.watch.readers.append(self)
        table.evaluation, table.position = self.evaluation, len(self.subgoals)
        table.birth = table.checked = self.birth
        subgoal: Subgoal = Subgoal.__new__(Subgoal)
        subgoal.table = subgoal.owner = table
        subgoal.index = subgoal.waiting = subgoal.callers = subgoal.consumer = subgoal.round = None
        subgoal.has_replaced, subgoal.used = False, SUBGOAL_WORDS
        subgoal.low, subgoal.mark = table.position, len(self.behind)
        subgoal.bag_depth = self.machine.bag_depth
        subgoal.outer_reads, self.reads = self.reads, 0
        self.subgoals.append(subgoal)
        self.generators.append(subgoal)
        space.watch.restart(space.program)
        return subgoal

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def end(self) -> Word:
        """Take off the newest generator. Its caller stands on all that it has read."""
        generator: Subgoal = self.generators.pop()
        if self.reads is not generator.outer_reads:
            self.reads |= generator.outer_reads
        if not self.generators:
            space: Space = self.space
            space.evaluations.remove(self.evaluation)
            space.watch.readers.remove(self)
            space.watch.restart(space.program)
            self.reads = self.evaluation = 0
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def abort(self, depth: Word) -> Word:
        """Keep only so many generators, and discard the incomplete tables that the others made."""
        if depth >= len(self.generators):
            return 0
        oldest: Subgoal = self.generators[depth]
        while len(self.generators) > depth:
            self.end()
        del self.behind[oldest.mark :]
        wasted: Word = 0
        while len(self.subgoals) > oldest.table.position:
            subgoal: Subgoal = self.subgoals.pop()
            self.space.used -= subgoal.used
            if subgoal.table.state == INCOMPLETE:
                subgoal.table.state = DISCARDED
                wasted += subgoal.table.capacity
        if 4 * wasted > self.space.used:
            self.space.sweep_at = 0
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def park(self, consumer: Consumer) -> Word:
        """Put a consumer where it will be found when it has answers to catch up on."""
        if consumer.position < consumer.source.size:
            self.behind.append(consumer)
            return 0
        subgoal: Subgoal = self.subgoals[consumer.source.position]
        if subgoal.waiting is None:
            subgoal.waiting = []
        subgoal.waiting.append(consumer)
        return 0

    @cython.cfunc
    def next_consumer(self, leader: Subgoal) -> Consumer | None:
        """First come, first served: each then finds more answers, and better ones, at a time."""
        while leader.round or len(self.behind) > leader.mark:
            if not leader.round:
                leader.round = self.behind[leader.mark :]
                leader.round.reverse()
                del self.behind[leader.mark :]
            consumer: Consumer = leader.round.pop()
            if consumer.owner.state == INCOMPLETE:
                return consumer
        return None

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def hand_over(self, generator: Subgoal) -> Word:
        """End a generator that has waited for an older subgoal, whose leader will finish it."""
        if generator.round:
            self.behind.extend(generator.round)
        generator.round = None
        self.end()
        caller: Subgoal = self.generators[-1]
        caller.low = min(caller.low, generator.low)
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def complete(self, leader: Subgoal) -> Word:
        """End a generator whose component has no consumer behind."""
        while len(self.subgoals) > leader.table.position:
            subgoal: Subgoal = self.subgoals[-1]
            if subgoal.table.state == INCOMPLETE:
                if subgoal.has_replaced:
                    subgoal.table.drop_replaced()
                self.space.publish(subgoal.table, self.reads, self.query)
            self.space.used -= subgoal.used
            self.subgoals.pop()
        return self.end()

    @cython.cfunc
    def callers(self) -> dict[Any, Any]:
        """For each subgoal's table, those that have called it."""
        subgoal: Subgoal
        found = {subgoal.table: list(subgoal.callers or ()) for subgoal in self.subgoals}
        caller: Subgoal
        for caller, subgoal in zip(self.generators, self.generators[1:], strict=False):
            found[subgoal.table].append(caller.owner)
        return found
