"""The steps for goals that are no relations: builtins, negations and aggregates."""

from typing import Any, Final

import cython

from logic.datalog.hashing import BATCH, Codes, Memory, Table, Vector
from logic.datalog.joins import Step, new_batch
from logic.datalog.values import FIRST_ENTRY, NO_CODE, WIDE, Values
from logic.engine.arithmetic import compare_expressions, evaluate
from logic.engine.cells import Cell, argument, has_type, target
from logic.engine.convert import forget_variables, to_cell
from logic.engine.machine import Machine
from logic.engine.unify import IS_EQUAL, IS_LESS, order_of, outcome
from logic.engine.words import Buffer, Word, Words

# What a `Builtin` does.
IDENTICAL: Final = 0
ORDERED: Final = 1
COMPARED: Final = 2
SCREENED: Final = 3  # as COMPARED on small integers; it lets all else pass, and so raises nothing
TYPED: Final = 4
EVALUATED: Final = 5
ADDED: Final = 6  # these three are EVALUATED, for one operator between the two operands
SUBTRACTED: Final = 7
MULTIPLIED: Final = 8

# What a `Subgoal` makes of its answers.
SUM: Final = 0
MIN: Final = 1
MAX: Final = 2
COUNT: Final = 3
SOME: Final = 4
NONE: Final = 5
NO_PARTIAL: Final = 1 << 62
GREATEST_PARTIAL: Final = 1 << 61


@cython.cclass
class Builtin(Step):
    """A test, or `is/2`. `term` is `f(Left, Right, Variable...)`, with a variable an operand.

    `accepted` has a bit for each outcome or type that passes. If `is_plain`, the two operands are
    the operator's own, and small integers do without the engine.
    """

    kind: Word
    accepted: Word
    term: Any
    is_plain: cython.bint
    results: Vector

    def __init__(
        self, memory: Memory, kind: Word, accepted: Word, term: Any, is_plain: cython.bint
    ) -> None:
        self.kind = kind
        self.accepted = accepted
        self.term = term
        self.is_plain = is_plain
        self.results = Vector(memory, BATCH if kind >= EVALUATED else 0)

    @cython.cfunc
    def run(self, rows: Vector, count: Word) -> cython.void:
        machine: Machine = self.context.machine
        inputs: Codes = self.inputs.items
        bottom: Word = machine.top
        term: Cell = 0
        passed: Word = 0
        found: Word
        i: Word
        for i in range(count):
            if self.kind == IDENTICAL:
                found = IS_EQUAL if inputs[2 * i] == inputs[2 * i + 1] else IS_LESS
            elif self.is_plain and max(inputs[2 * i], inputs[2 * i + 1]) < FIRST_ENTRY:
                found = self.on_integers(inputs[2 * i], inputs[2 * i + 1], i)
            elif self.kind == SCREENED:
                found = self.accepted
            else:
                if not term:
                    term = to_cell(machine, self.term)
                    forget_variables(machine)
                found = self.ask_engine(machine, term, i)
            self.parents.words[passed] = self.places.words[passed] = i
            passed += found & self.accepted != 0
        machine.top = bottom
        self.forward(rows, self.results, passed)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def on_integers(self, left: Word, right: Word, row: Word) -> Word:
        if self.kind < EVALUATED:
            return outcome(left, right)
        if self.kind == MULTIPLIED:
            left *= right
        else:
            left += right if self.kind == ADDED else -right
        is_own: cython.bint = -FIRST_ENTRY < left < FIRST_ENTRY
        self.results.items[row] = left if is_own else self.context.values.number_code(WIDE, left)
        return self.accepted

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def ask_engine(self, machine: Machine, term: Cell, row: Word) -> Word:
        values: Values = self.context.values
        top: Word = machine.top
        pressure: Word = machine.symbols.pressure
        j: Word
        for j in range(self.operands.size):
            cell: Cell = values.cell(machine, self.inputs.items[row * self.operands.size + j])
            machine.words[target(machine.words[target(term) + 3 + j])] = cell
        left: Cell = argument(machine.words, term, 0)
        right: Cell = argument(machine.words, term, 1)
        found: Word = self.accepted
        if self.kind >= EVALUATED:
            self.results.items[row] = values.code_of_cell(machine, evaluate(machine, right))
        elif self.kind == COMPARED:
            found = compare_expressions(machine, left, right)
        elif self.kind == ORDERED:
            found = outcome(order_of(machine, left, right), 0)
        elif not has_type(left, self.accepted):
            found = 0
        machine.top = top
        if machine.symbols.pressure > pressure:  # big numbers take time as they take room
            self.context.countdown -= machine.symbols.pressure - pressure
            self.context.spend(0)
        return found


@cython.cclass
class Subgoal(Step):
    """A negation or an aggregate. Its goal reads finished relations, so it is run once for each
    group, or value of the operands, and the result is kept.

    A branch gets rows of a group's operands and its place in the batch, and ends in `Collect`.
    Small integers are combined in `partials`, and other numbers by `combine(total, number)`.
    """

    branches: list[Any]
    operation: Word
    combine: Any
    groups: Table
    seeds: Vector
    counts: Buffer
    partials: Buffer
    totals: list[Any]
    results: Vector

    def __init__(self, memory: Memory, width: Word, operation: Word, combine: Any) -> None:
        self.operation = operation
        self.branches = []
        self.combine = combine
        self.groups = Table(memory, width)
        self.seeds = Vector(memory)
        self.counts = new_batch()
        self.partials = new_batch()
        self.totals = []
        self.results = Vector(memory)

    @cython.cfunc
    def run(self, rows: Vector, count: Word) -> cython.void:
        groups: Words = self.places.words
        self.groups.number(self.inputs.items, count, groups, True)
        if self.groups.count > self.results.size:
            self.solve(count)
        passed: Word = 0
        i: Word
        for i in range(count):
            self.parents.words[passed] = i
            groups[passed] = groups[i]
            passed += self.results.items[groups[i]] != NO_CODE
        self.forward(rows, self.results, passed)

    @cython.cfunc
    def solve(self, count: Word) -> cython.void:
        """Work out the results of the batch's new groups."""
        width: Word = self.groups.width
        new: Word = self.groups.count - self.results.size
        first: Word = self.results.extend(new)
        self.seeds.size = 0
        self.seeds.extend(new * (width + 1))
        i: Word
        j: Word
        for i in range(count):
            place: Word = self.places.words[i] - first
            if place >= 0:
                for j in range(width):
                    self.seeds.items[place * (width + 1) + j] = self.inputs.items[i * width + j]
                self.seeds.items[place * (width + 1) + width] = place
                self.counts.words[place] = 0
                self.partials.words[place] = NO_PARTIAL
        self.totals[:] = [None] * new
        branch: Step
        for branch in self.branches:
            branch.push(self.seeds, new)
        for i in range(new):
            self.results.items[first + i] = self.result(i)

    @cython.cfunc
    def result(self, place: Word) -> Word:
        """The code of a group's value, or NO_CODE if it fails."""
        values: Values = self.context.values
        count: Word = self.counts.words[place]
        partial: Word = self.partials.words[place]
        if self.operation in (SOME, NONE):
            return 0 if (count > 0) == (self.operation == SOME) else NO_CODE
        if self.operation == COUNT or not count:
            return NO_CODE if self.operation in (MIN, MAX) else values.number_code(WIDE, count)
        total = self.totals[place]
        if total is None:
            return values.number_code(WIDE, partial)
        return values.code(total if partial == NO_PARTIAL else self.combine(total, partial))


@cython.cclass
class Collect(Step):
    """Counts a subgoal's answers. Its operands are a group's place and any number to combine."""

    operation: Word
    counts: Buffer
    partials: Buffer
    totals: list[Any]
    combine: Any

    def __init__(self, subgoal: Subgoal) -> None:
        self.operation = subgoal.operation
        self.partials = subgoal.partials
        self.counts = subgoal.counts
        self.totals = subgoal.totals
        self.combine = subgoal.combine

    @cython.cfunc
    def run(self, rows: Vector, count: Word) -> cython.void:
        width: Word = self.operands.size
        i: Word
        for i in range(count):
            place: Word = self.inputs.items[width * i]
            self.counts.words[place] += 1
            if width == 1:
                continue
            code: Word = self.inputs.items[width * i + 1]
            partial: Word = self.partials.words[place]
            if code < FIRST_ENTRY and partial == NO_PARTIAL:
                self.partials.words[place] = code
            elif code >= FIRST_ENTRY or abs(partial) > GREATEST_PARTIAL:
                number = self.context.values.term(code)
                self.totals[place] = self.combine(self.totals[place], number)
            elif self.operation == SUM:
                self.partials.words[place] = partial + code
            elif (code < partial) == (self.operation == MIN):
                self.partials.words[place] = code
