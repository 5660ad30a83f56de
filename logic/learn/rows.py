"""From answers to arrays, with no Python value made for a number or an atom.

The same code reads a row from the heap and from a stored fact. A fact is an image, whose pointers
count from its own start, so every read has a `base`; that of the heap is 0.
"""

from math import inf, isfinite
from typing import Any, Final

import cython
import numpy as np

from logic.buffers import Doubles, doubles
from logic.engine.cells import (
    ATOM,
    FLOAT,
    INTEGER,
    INTEGER_TYPES,
    LIST,
    NIL,
    NUMBER_TYPES,
    REFERENCE,
    Cell,
    argument,
    deref,
    float_value,
    functor_arity,
    functor_of,
    has_type,
    is_compound,
    is_variable,
    is_word,
    kind,
    number_of,
    pointer,
    small_value,
    tag,
    target,
)
from logic.engine.control import strip_module
from logic.engine.convert import forget_variables, to_cell, to_term
from logic.engine.errors import resource_error
from logic.engine.heap import Heap
from logic.engine.layout import (
    CHAIN_LIVE,
    CLAUSE_COUNT,
    CLAUSES,
    CODE_OF,
    DEATH,
    IMAGE,
    NEVER,
    NODE_NEXT,
    NOT_COMPILED,
)
from logic.engine.linker import definition
from logic.engine.machine import Machine
from logic.engine.opcodes import WATCH
from logic.engine.program import Predicate, Program
from logic.engine.symbols import Symbols
from logic.engine.walks import first_variable, list_end
from logic.engine.words import Buffer, Word, Words
from logic.learn.errors import at_answer, shown
from logic.syntax.terms import Term

WIDEST: Final = 1 << 24  # features; a list that goes on past this may be cyclic
EXACT_IN_FLOAT: Final = 1 << 53
FEW_ROWS: Final = 256
ROOMY_WORDS: Final = 1 << 23  # reserved past FEW_ROWS: pages cost nothing until they are written
PYTHON_ROW_WORDS: Final = 1 << 30

# What a column holds.
UNDECIDED: Final = 0
NUMBERS: Final = 1
CATEGORIES: Final = 2


@cython.final
@cython.cclass
class Rows:
    """Each row is a list of features, followed by `extras` more values: a target, then a weight.

    The first `count` rows of `features` and `others` are filled. A category is stored as its index
    in `categories`, which all columns share. `expected` tells for each feature whether it is one.
    """

    count: Word
    width: Word
    extras: Word
    features: Any
    others: Any
    categories: list[Any]
    is_whole: cython.bint  # whether no target is a fraction
    fault: Any
    _kinds: Buffer
    _cells: Buffer  # of the row at hand
    _codes: dict[Any, Any]
    _atom_codes: Buffer  # by atom number: a guess, as atoms are freed and their numbers reused
    _capacity: Word
    _features: Doubles
    _others: Doubles

    def __init__(self, extras: Word, expected: Any = None) -> None:
        self.extras, self.width, self.fault = extras, -1, None
        self.count = self._capacity = 0
        self.features = self.others = None
        self.categories, self._codes, self.is_whole = [], {}, True
        self._kinds, self._cells, self._atom_codes = Buffer(), Buffer(), Buffer()
        if expected is not None:
            self._set_width(len(expected))
            for column, is_category in enumerate(expected):
                self._kinds.words[column] = CATEGORIES if is_category else NUMBERS

    def has_categories(self, column: Word) -> bool:
        return self._kinds.words[column] == CATEGORIES

    @cython.cfunc
    def _set_width(self, width: Word) -> None:
        self.width = width
        column: Word
        for column in range(width + self.extras):
            self._kinds.push(NUMBERS if column > width else UNDECIDED)

    @cython.cfunc
    def _reserve(self, capacity: Word, most_words: Word) -> None:
        capacity = min(capacity, most_words // (self.width + self.extras))
        if capacity <= self.count:
            raise resource_error("memory")
        features, others = np.empty((capacity, self.width)), np.empty((capacity, self.extras))
        if self.count:
            features[: self.count] = self.features[: self.count]
            others[: self.count] = self.others[: self.count]
        self.features, self.others, self._capacity = features, others, capacity
        self._features, self._others = doubles(features), doubles(others)

    def extend(self, rows: Any) -> None:
        """Add Python values: for each row a list of its features and then its extras."""
        heap: Heap = Heap(Symbols(), PYTHON_ROW_WORDS)
        for row in rows:
            heap.top = 1
            cell: Cell = to_cell(heap, row)
            self.add(heap, cell, cell if self.extras else argument(heap.words, cell, 0))

    @cython.cfunc
    def add(self, heap: Heap, row: Cell, answer: Cell) -> None:
        """`row` is `[Features|Extras]`. An error shows `answer`."""
        words: Words = heap.words
        cells: Buffer = self._cells
        features: Cell = argument(words, row, 0)
        cells.size = 0
        if not _gather(cells, words, 0, features) or not cells.size:
            raise self._shapeless(heap, features, answer)
        if self.width < 0:
            self._set_width(cells.size)
        if cells.size != self.width:
            reason = f"it has {cells.size} features, where {self.width} are expected"
            formal = Term("domain_error", Term("length", self.width), to_term(heap, features))
            raise self._refuse(heap, answer, reason, formal)
        _gather(cells, words, 0, argument(words, row, 1))
        if cells.size != self.width + self.extras:
            raise self._shapeless(heap, row, answer)
        if self.count == self._capacity:
            roomy: Word = ROOMY_WORDS // cells.size if self.count >= FEW_ROWS else 1
            self._reserve(max(4 * self.count, roomy), heap.max_words)
        column: Word = self._put_plain(heap.symbols, words, 0, 0)
        while column < cells.size:
            self._put_other(heap, column, cells.words[column], answer)
            column = self._put_plain(heap.symbols, words, 0, column + 1)
        self.count += 1

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def _put(self, column: Word, holds: Word, value: cython.double) -> cython.bint:
        if self._kinds.words[column] != holds:
            if self._kinds.words[column] != UNDECIDED:
                return False
            self._kinds.words[column] = holds
        if column < self.width:
            self._features[self.count * self.width + column] = value
        else:
            self._others[self.count * self.extras + column - self.width] = value
        return True

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _put_plain(self, symbols: Symbols, words: Words, base: Word, start: Word) -> Word:
        """Store the row's floats, small integers and atoms from a column on. Give the column of
        the first cell that is none of those or is at fault, or else the row's length."""
        cells: Words = self._cells.words
        kinds: Words = self._kinds.words
        features: Doubles = self._features
        width: Word = self.width
        first: Word = self.count * width
        value: cython.double
        column: Word
        for column in range(start, self._cells.size):
            cell: Cell = cells[column]
            holds: Word = NUMBERS
            if tag(cell) == FLOAT:
                value = float_value(words, cell + pointer(base, 0))
                if value - value != 0:
                    return column
                if column == width:
                    self.is_whole = False
            elif tag(cell) == INTEGER and abs(small_value(cell)) <= EXACT_IN_FLOAT:
                value = small_value(cell)
            elif kind(cell) == ATOM:
                holds, value = CATEGORIES, self._atom_code(symbols, cell)
            else:
                return column
            if column < width and kinds[column] == holds:
                features[first + column] = value
            elif not self._put(column, holds, value):
                return column
        return self._cells.size

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _atom_code(self, symbols: Symbols, atom: Cell) -> Word:
        guesses: Buffer = self._atom_codes
        while guesses.size <= number_of(atom):
            guesses.push(-1)
        name = symbols.name(atom)
        code: Word = guesses.words[number_of(atom)]
        if code < 0 or self.categories[code] is not name:
            code = guesses.words[number_of(atom)] = self._code(name)
        return code

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _code(self, value: Any) -> Word:
        code: Word = self._codes.setdefault((type(value), value), len(self.categories))
        if code == len(self.categories):
            self.categories.append(value)
        return code

    @cython.cfunc
    def _put_other(self, heap: Heap, column: Word, cell: Cell, answer: Cell) -> None:
        place = f"feature {column + 1}"
        if column >= self.width:
            place = "the target" if column == self.width else "the weight"
        if first_variable(heap, cell):
            raise self._refuse(heap, answer, f"{place} is unbound", "instantiation_error")
        value = to_term(heap, cell)
        if has_type(cell, NUMBER_TYPES):
            if not isfinite(number := _as_float(value)):
                formal = Term("domain_error", "finite_number", value)
                raise self._refuse(heap, answer, f"{place} is not a finite number", formal)
            if column == self.width:
                self.is_whole = self.is_whole and has_type(cell, INTEGER_TYPES) and number == value
            if self._put(column, NUMBERS, number):
                return
        elif not isinstance(value, (str, bool, Term)):
            reason = f"{place} is {shown(value)}, which is neither a number nor a category"
            raise self._refuse(heap, answer, reason, Term("type_error", "category", value))
        elif self._put(column, CATEGORIES, self._code(value)):
            return
        wanted = "category" if self._kinds.words[column] == CATEGORIES else "number"
        reason = f"{place} is {shown(value)}, where a {wanted} is expected"
        raise self._refuse(heap, answer, reason, Term("type_error", wanted, value))

    @cython.cfunc
    def _shapeless(self, heap: Heap, features: Cell, answer: Cell) -> Any:
        if is_variable(list_end(heap, features, None)):
            return self._refuse(heap, answer, "the features are unbound", "instantiation_error")
        formal = Term("type_error", "non_empty_list", to_term(heap, features))
        return self._refuse(heap, answer, "the features must be a list of one or more", formal)

    @cython.cfunc
    def _refuse(self, heap: Heap, answer: Cell, reason: Any, formal: Any) -> Any:
        self.fault = at_answer(self.count + 1, to_term(heap, answer), reason, formal)
        forget_variables(heap)
        return self.fault

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def scan(self, machine: Machine, row: Cell, goal: Cell) -> cython.bint:
        """Read the answers straight from the store, if the goal picks from a table of facts.

        At anything unusual, faults included, it is false and has added nothing.
        """
        program: Program = machine.program
        goal = strip_module(machine, goal, program.user.record)
        if not is_compound(goal) or program.store.words[WATCH] or self.count:
            return False
        key: Cell = functor_of(machine.words, goal)
        predicate: Predicate | None = definition(program, program.module_at(machine.context), key)
        if predicate is None or predicate.properties or predicate.meta:
            return False
        places: Buffer = Buffer()
        constants: Buffer = Buffer()
        if not _plan(machine.words, row, goal, places, constants):
            return False
        is_listed: cython.bint = is_variable(argument(machine.words, row, 0))
        if not self._scan(machine, predicate.record, places, constants, is_listed):
            self.count = 0
        return self.count > 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _scan(
        self,
        machine: Machine,
        record: Word,
        places: Buffer,
        constants: Buffer,
        is_listed: cython.bint,
    ) -> cython.bint:
        store: Words = machine.program.store.words
        symbols: Symbols = machine.symbols
        cells: Buffer = self._cells
        following: Word = store[record + CLAUSES + CHAIN_LIVE]
        i: Word
        while following:
            clause: Word = following
            base: Word = clause + IMAGE
            following = store[clause + NODE_NEXT]
            if store[clause + DEATH] != NEVER:
                continue
            if store[clause + CODE_OF] >= NOT_COMPILED:
                return False
            is_match: cython.bint = True
            for i in range(0, constants.size, 2):
                if is_variable(store[base + constants.words[i]]):
                    return False
                is_match = is_match and store[base + constants.words[i]] == constants.words[i + 1]
            if not is_match:
                continue
            cells.size = 0
            if is_listed and not _gather(cells, store, base, store[base + places.words[0]]):
                return False
            for i in range(is_listed, places.size):
                cells.push(store[base + places.words[i]])
            if self.width < 0 and cells.size > self.extras:
                self._set_width(cells.size - self.extras)
            if cells.size != self.width + self.extras or self.width < 0:
                return False
            if self.count == self._capacity:
                self._reserve(store[record + CLAUSE_COUNT], machine.max_words)
            if self._put_plain(symbols, store, base, 0) < cells.size:
                return False
            self.count += 1
        return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def _plan(words: Words, row: Cell, goal: Cell, places: Buffer, constants: Buffer) -> cython.bint:
    """Find the goal's argument for each part of the row, and each constant with its position."""
    positions: dict[Any, Any] = {}
    i: Word
    for i in range(functor_arity(functor_of(words, goal))):
        cell: Cell = argument(words, goal, i)
        if is_word(cell):
            constants.push(i)
            constants.push(cell)
        elif tag(cell) != REFERENCE or positions.setdefault(cell, i) != i:
            return False
    if is_variable(argument(words, row, 0)):
        places.push(argument(words, row, 0))
    elif not _gather(places, words, 0, argument(words, row, 0)):
        return False
    _gather(places, words, 0, argument(words, row, 1))
    for i in range(places.size):
        if places.words[i] not in positions:
            return False
        places.words[i] = positions[places.words[i]]
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def _gather(cells: Buffer, words: Words, base: Word, rest: Cell) -> cython.bint:
    """Add the elements of a list, and tell whether it is one. An image needs no dereferencing."""
    while tag(rest) == LIST and cells.size < WIDEST:
        item: Cell = words[base + target(rest)]
        rest = words[base + target(rest) + 1]
        if not base:
            item, rest = deref(words, item), deref(words, rest)
        cells.push(item)
    return rest == NIL


def _as_float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return inf
