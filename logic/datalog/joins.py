"""A rule's body as a chain of steps, and the loop that runs chains to a fixed point.

A step takes a batch of rows, one column for each variable still needed. For every result it notes
the row that it came from and, if it binds variables, where their values lie. `forward` then
gathers the columns of the next batch. So each loop is short and does one thing, and nothing is
interpreted row by row but arithmetic, which the engine does.
"""

from collections.abc import Callable
from typing import Any, Final

import cython

from logic.datalog.hashing import BATCH, Codes, Memory, Vector
from logic.datalog.storage import (
    RUN_ENTRIES,
    RUN_LENGTH,
    RUN_PREVIOUS,
    Index,
    Rows,
    Sieve,
    buffer_of,
    project,
)
from logic.datalog.values import Values
from logic.engine.machine import Machine
from logic.engine.query import Budget
from logic.engine.words import Buffer, Word, Words

PAUSE_EVERY: Final = 1 << 16  # rows
TRIAL_ROWS: Final = 1 << 16
MOST_DISTINCT: Final = 1 << 21

# Which rows of a growing relation a join sees.
ALL: Final = 0
OLD: Final = 1
NEW: Final = 2


@cython.final
@cython.cclass
class Context:
    """What the steps of one evaluation share. A step of the budget is a row that enters a step."""

    memory: Memory
    values: Values
    machine: Machine
    budget: Budget
    pause: Any  # called now and then, for the clock, signals, other threads and progress
    countdown: Word
    derived: Word
    rounds: Word
    rule: Any  # the one that is running

    def __init__(
        self, values: Values, machine: Machine, budget: Budget, pause: Callable[[], None]
    ) -> None:
        self.memory = values.memory
        self.values = values
        self.machine = machine
        self.budget = budget
        self.pause = pause
        self.countdown = self.derived = self.rounds = 0
        self.rule = None

    @cython.cfunc
    def spend(self, rows: Word) -> cython.void:
        self.budget.steps -= rows
        self.countdown -= rows + 16
        if self.countdown < 0 or self.budget.steps < 0:
            self.countdown = PAUSE_EVERY
            self.pause()


@cython.cclass
class Step:
    """`wire` says what a step reads and what it passes on."""

    context: Context
    next: Step | None
    width: Word  # of the rows that come in
    operands: Buffer  # what it reads of each
    inputs: Vector  # their values
    kept: Buffer  # the columns that go on
    taken: Buffer  # then these of the values that it binds
    parents: Buffer  # for each result, the number of its row
    places: Buffer  # and where those values start
    output: Vector

    def wire(
        self, context: Context, width: int, operands: list[int], kept: list[int], taken: list[int]
    ) -> None:
        self.context = context
        self.next = None
        self.width = width
        self.operands = buffer_of(operands)
        self.kept = buffer_of(kept)
        self.taken = buffer_of(taken)
        self.inputs = Vector(context.memory)
        self.output = Vector(context.memory)
        self.parents = new_batch()
        self.places = new_batch()

    @cython.cfunc
    def push(self, rows: Vector, count: Word) -> cython.void:
        self.context.spend(count)
        self.inputs.size = 0
        self.inputs.extend(count * self.operands.size)
        project(self.inputs.items, rows.items, 0, self.width, count, self.operands)
        self.run(rows, count)

    @cython.cfunc
    def run(self, rows: Vector, count: Word) -> cython.void:
        raise NotImplementedError

    @cython.cfunc
    def forward(self, rows: Vector, bound: Vector, count: Word) -> cython.void:
        """Pass on the results in `parents` and `places`."""
        if not count or self.next is None:
            return
        width: Word = self.kept.size + self.taken.size
        self.output.size = 0
        self.output.extend(count * width)
        _gather(self.output.items, 0, width, count, rows.items, self.parents, self.width, self.kept)
        first: Word = self.kept.size
        _gather(self.output.items, first, width, count, bound.items, self.places, 1, self.taken)
        self.next.push(self.output, count)


@cython.cfunc
def new_batch() -> Buffer:
    buffer: Buffer = Buffer()
    buffer.extend(BATCH)
    return buffer


@cython.cfunc
@cython.exceptval(check=False)
def _gather(
    output: Codes,
    first: Word,
    width: Word,
    count: Word,
    source: Codes,
    rows: Buffer,
    stride: Word,
    columns: Buffer,
) -> cython.void:
    chosen: Words = rows.words
    i: Word
    j: Word
    for j in range(columns.size):
        column: Word = columns.words[j]
        for i in range(count):
            output[width * i + first + j] = source[stride * chosen[i] + column]


@cython.cclass
class Join(Step):
    """Each row of a relation that has the operands in the index's columns, or with no index each
    row. With `once`, one match is as good as many."""

    relation: Rows
    index: Index | None
    view: Word
    once: cython.bint
    runs: Buffer
    filled: Word

    def __init__(self, relation: Rows, index: Index | None, view: Word) -> None:
        self.relation = relation
        self.index = index
        self.view = view
        self.once = False
        self.runs = new_batch()

    @cython.cfunc
    def run(self, rows: Vector, count: Word) -> cython.void:
        relation: Rows = self.relation
        index: Index | None = self.index
        i: Word
        self.filled = 0
        if index is None:
            start: Word = relation.old if self.view == NEW else 0
            end: Word = relation.old if self.view == OLD else relation.visible
            for i in range(count):
                _emit(
                    self,
                    rows,
                    i,
                    relation.codes,
                    start * relation.width,
                    end - start,
                    relation.width,
                )
            self.forward(rows, relation.codes, self.filled)
            return
        index.refresh(relation)
        index.newest_runs(self.inputs.items, count, self.runs.words)
        runs: Vector = index.runs
        width: Word = len(index.others)
        lowest: Word = index.news if self.view == NEW else 1
        for i in range(count):
            run: Word = self.runs.words[i]
            if self.view == OLD and run >= index.news:
                run = runs.items[run + RUN_PREVIOUS]
            while run >= lowest:
                _emit(self, rows, i, runs, run + RUN_ENTRIES, runs.items[run + RUN_LENGTH], width)
                run = 0 if self.once else runs.items[run + RUN_PREVIOUS]
        self.forward(rows, runs, self.filled)


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _emit(
    join: Join, rows: Vector, parent: Word, source: Vector, place: Word, count: Word, width: Word
) -> Word:
    """Note `count` matches of a row, which lie in `source` from `place` on."""
    parents: Words = join.parents.words
    places: Words = join.places.words
    filled: Word = join.filled
    left: Word = min(count, 1) if join.once else count
    j: Word
    while left:
        count = min(left, BATCH - filled)
        for j in range(count):
            parents[filled + j] = parent
            places[filled + j] = place + j * width
        place += count * width
        filled += count
        left -= count
        if filled == BATCH:
            join.forward(rows, source, filled)
            filled = 0
    join.filled = filled
    return 0


@cython.cclass
class Fork(Step):
    """Where two atoms would bind the same variables, sends each row to the chain that lists the
    matches of the one with fewer and only checks the other. So a cycle of joins, as in a triangle,
    is not slowed by values that have very many matches.

    The operands are the key of the first index and then that of the second.
    """

    joins: tuple[Any, Any]
    other: Step | None  # the chain that starts with the second atom
    keys: Vector
    lengths: Buffer

    def __init__(self, first: Join, second: Join) -> None:
        self.joins = first, second
        self.other = None
        self.keys = Vector(first.relation.memory)
        self.lengths = new_batch()

    def set_other(self, chain: Step) -> None:
        self.other = chain

    @cython.cfunc
    def run(self, rows: Vector, count: Word) -> cython.void:
        first: Words = self.lengths.words
        second: Words = self.places.words
        self.measure(self.joins[1], self.measure(self.joins[0], 0, count, first), count, second)
        side: Word
        i: Word
        for side in range(2):
            passed: Word = 0
            for i in range(count):
                self.parents.words[passed] = i
                passed += (min(first[i], second[i]) > 0) & ((second[i] < first[i]) == side)
            self.forward(rows, rows, passed)
            self.next, self.other = self.other, self.next

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def measure(self, join: Join, start: Word, count: Word, lengths: Words) -> Word:
        """Count each row's matches, by the key that starts at this operand. Give its width."""
        index: Index = cython.cast(Index, join.index)
        width: Word = index.table.width
        self.keys.size = 0
        self.keys.extend(count * width)
        i: Word
        j: Word
        stride: Word = self.operands.size
        for j in range(width):
            for i in range(count):
                self.keys.items[width * i + j] = self.inputs.items[stride * i + start + j]
        index.refresh(join.relation)
        index.newest_runs(self.keys.items, count, lengths)
        for i in range(count):
            lengths[i] = index.runs.items[lengths[i] + RUN_LENGTH]
        return width


@cython.cclass
class Member(Step):
    """The rows whose operands are a row of the relation, or those whose are not.

    Once a finished relation has been asked in vain often enough, it gets a sieve.
    """

    relation: Rows
    is_negated: cython.bint
    is_finished: cython.bint
    balance: Word  # the rows that were absent, less those that were there
    sieve: Sieve | None
    absent: Buffer

    def __init__(self, relation: Rows, is_negated: cython.bint, is_finished: cython.bint) -> None:
        self.relation = relation
        self.is_negated, self.is_finished = is_negated, is_finished
        self.balance = 0
        self.sieve = None
        self.absent = new_batch()

    @cython.cfunc
    def run(self, rows: Vector, count: Word) -> cython.void:
        present: Words = self.places.words if self.is_negated else self.parents.words
        asked: Word = count
        i: Word
        if self.sieve is not None:
            asked = self.sieve.candidates(self.inputs.items, count, present)
        else:
            for i in range(count):
                present[i] = i
        missing: Word = self.relation.sift(self.inputs.items, asked, self.absent.words, False)
        found: Word = _remove(present, asked, self.absent.words, missing)
        self.balance += count - 2 * found
        if self.sieve is None and self.is_finished and self.balance > self.relation.size // 4:
            self.sieve = Sieve(self.relation)
        if self.is_negated:
            for i in range(count):
                self.parents.words[i] = i
            found = _remove(self.parents.words, count, present, found)
        self.forward(rows, rows, found)


@cython.cfunc
@cython.exceptval(check=False)
def _remove(items: Words, count: Word, places: Words, size: Word) -> Word:
    """Close up a list without the items at these places, which rise. Give its new length."""
    passed: Word = 0
    i: Word
    for i in range(count):
        items[i - passed] = items[i]
        passed += (passed < size) & (places[passed] == i)
    return count - size


@cython.cclass
class Insert(Step):
    """Adds the operands to a relation as a row. The rows that gave a new one go on."""

    relation: Rows

    def __init__(self, relation: Rows) -> None:
        self.relation = relation

    @cython.cfunc
    def run(self, rows: Vector, count: Word) -> cython.void:
        added: Word = self.relation.sift(self.inputs.items, count, self.parents.words, True)
        self.forward(rows, rows, added)


@cython.cclass
class Distinct(Step):
    """Drops the rows that have come before, as they may once a variable is no longer needed. It
    stops looking when that saves little, or would take much memory."""

    seen: Rows | None
    offered: Word

    def __init__(self, seen: Rows) -> None:
        self.seen = seen
        self.offered = 0

    @cython.cfunc
    def run(self, rows: Vector, count: Word) -> cython.void:
        seen: Rows | None = self.seen
        if seen is None:
            cython.cast(Step, self.next).push(rows, count)
            return
        self.offered += count
        added: Word = seen.sift(self.inputs.items, count, self.parents.words, True)
        is_futile: cython.bint = seen.size > TRIAL_ROWS and 64 * seen.size > 63 * self.offered
        if is_futile or seen.size > MOST_DISTINCT:
            self.seen = None
        self.forward(rows, rows, added)


@cython.final
@cython.cclass
class Task:
    """A rule, with one of its goals held to the last round's news if it is recursive.

    `plan()` gives its chain. It is asked again whenever the relations that the rule joins have
    come to other orders of size.
    """

    rule: Any
    head: Rows
    sources: list[Any]
    plan: Any
    chains: dict[Any, Any]

    def __init__(self, rule: Any, head: Rows, sources: list[Any], plan: Callable[[], Any]) -> None:
        self.rule = rule
        self.head = head
        self.sources = sources
        self.plan = plan
        self.chains = {}

    @cython.cfunc
    def run(self, context: Context) -> cython.void:
        sizes: Word = 0
        source: Rows
        for source in self.sources:
            if not source.visible:
                return
            sizes = (sizes * 257 + _magnitude(source.visible)) & ((1 << 30) - 1)
            sizes = sizes * 17 + _magnitude(source.visible - source.old)
        context.rule = self.rule
        chain: Step | None = self.chains.get(sizes)
        if chain is None:
            chain = self.chains[sizes] = self.plan()
        before: Word = self.head.size
        chain.push(chain.output, 1)
        context.derived += self.head.size - before


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _magnitude(size: Word) -> Word:
    digits: Word = 0
    while size >= 64:
        size >>= 3
        digits += 1
    return digits


def fixed_point(
    context: Context, due: list[Any], readers: dict[Any, Any], watch: Callable[[Any], None] | None
) -> None:
    """Run the tasks that are due, then those that read what they changed, until nothing changes."""
    changed: list[Any] = []
    task: Task
    rows: Rows
    context.rounds = 0
    while due or changed:
        context.rounds += 1
        for task in due:
            task.run(context)
        for rows in changed:
            rows.old = rows.visible
        changed = []
        for task in due:
            if task.head.size > task.head.visible:
                task.head.visible = task.head.size
                changed.append(task.head)
        if changed and watch is not None:
            watch(changed)
        due = [task for rows in changed for task in readers[rows]]
