"""Unification and the standard order of terms. Both end on cyclic terms."""

from math import copysign
from typing import Any, Final

import cython

from logic.engine.cells import (
    ATOM,
    ATTRIBUTED,
    FLOAT,
    INTEGER,
    NIL,
    NUMBER_TYPES,
    OBJECT,
    OPAQUE,
    REFERENCE,
    STRING,
    Cell,
    deref,
    first_argument,
    float_value,
    functor_arity,
    functor_name,
    functor_of,
    has_type,
    is_compound,
    is_variable,
    is_word,
    kind,
    number_of,
    small_value,
    tag,
    target,
)
from logic.engine.convert import to_term
from logic.engine.errors import error
from logic.engine.heap import CYCLES_RAISE, Heap, begin_walk, bind, revisited
from logic.engine.walks import occurs
from logic.engine.words import Buffer, Word, Words
from logic.syntax.terms import Term

# Outcomes of a comparison as bits, so that a test such as `=<` is a mask.
IS_LESS: Final = 1
IS_EQUAL: Final = 2
IS_GREATER: Final = 4
IS_UNORDERED: Final = 8

VARIABLE_RANK: Final = 0
NUMBER_RANK: Final = 1
STRING_RANK: Final = 2
BLOB_RANK: Final = 3
NIL_RANK: Final = 4
ATOM_RANK: Final = 5
COMPOUND_RANK: Final = 6


@cython.cfunc
@cython.inline
def outcome(left: Word, right: Word) -> Word:
    return 1 << ((left >= right) + (left > right))


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def unify_inline(heap: Heap, words: Words, left: Cell, right: Cell) -> cython.bint:
    """`unify` without the occurs check, and with no call for the common cases."""
    left = deref(words, left)
    right = deref(words, right)
    if left == right:
        return True
    if tag(left) == REFERENCE and (not is_variable(right) or right < left):
        bind(heap, words, left, right)
        return True
    if tag(right) == REFERENCE:
        bind(heap, words, right, left)
        return True
    if is_word(left) and is_word(right):
        return False
    return unify(heap, left, right)


@cython.ccall
@cython.exceptval(-1, check=False)
def unify(heap: Heap, left: Cell, right: Cell) -> cython.bint:
    """Unify two terms. A failure may leave bindings, which backtracking undoes."""
    words: Words = heap.words
    left_next: Word = 0
    right_next: Word = 0
    remaining: Word = 0
    begin_walk(heap)
    while True:
        left = deref(words, left)
        right = deref(words, right)
        if left == right:
            pass
        elif is_variable(left) or is_variable(right):
            if not is_variable(left) or (is_variable(right) and _yields(right, left)):
                left, right = right, left
            if heap.occurs_check and is_compound(right) and occurs(heap, left, right):
                if heap.occurs_check == CYCLES_RAISE:
                    raise error(Term("occurs_check", to_term(heap, left), to_term(heap, right)))
                return False
            bind(heap, words, left, right)
        elif tag(left) != tag(right) or is_word(left):
            return False
        elif is_compound(left):
            functor: Cell = functor_of(words, left)
            if functor != functor_of(words, right):
                return False
            if not revisited(heap, left, right):
                if remaining:
                    _postpone(heap.work, left_next, right_next, remaining)
                left_next, right_next = first_argument(left), first_argument(right)
                remaining = functor_arity(functor)
        elif not _same_constant(heap, left, right):
            return False
        if remaining == 0:
            if heap.work.size == 0:
                return True
            heap.work.size -= 3
            left_next = heap.work.words[heap.work.size]
            right_next = heap.work.words[heap.work.size + 1]
            remaining = heap.work.words[heap.work.size + 2]
        left, right = words[left_next], words[right_next]
        left_next += 1
        right_next += 1
        remaining -= 1


@cython.ccall
@cython.exceptval(-2, check=False)
def compare(heap: Heap, left: Cell, right: Cell) -> Word:
    """-1, 0 or 1 as `left` comes before, with or after `right` in the standard order."""
    words: Words = heap.words
    left_next: Word = 0
    right_next: Word = 0
    remaining: Word = 0
    begin_walk(heap)
    while True:
        left = deref(words, left)
        right = deref(words, right)
        if left == right:
            pass
        elif tag(left) == INTEGER and tag(right) == INTEGER:
            return -1 if left < right else 1
        elif is_compound(left) and is_compound(right):
            functor: Cell = functor_of(words, left)
            other: Cell = functor_of(words, right)
            if functor != other:
                if functor_arity(functor) != functor_arity(other):
                    return -1 if functor_arity(functor) < functor_arity(other) else 1
                return _compare_leaves(heap, functor_name(functor), functor_name(other))
            if not revisited(heap, left, right):
                if remaining:
                    _postpone(heap.work, left_next, right_next, remaining)
                left_next, right_next = first_argument(left), first_argument(right)
                remaining = functor_arity(functor)
        else:
            order: Word = _compare_leaves(heap, left, right)
            if order:
                return order
        if remaining == 0:
            if heap.work.size == 0:
                return 0
            heap.work.size -= 3
            left_next = heap.work.words[heap.work.size]
            right_next = heap.work.words[heap.work.size + 1]
            remaining = heap.work.words[heap.work.size + 2]
        left, right = words[left_next], words[right_next]
        left_next += 1
        right_next += 1
        remaining -= 1


@cython.cfunc
@cython.inline
@cython.exceptval(-2, check=False)
def order_of(heap: Heap, left: Cell, right: Cell) -> Word:
    """As `compare` for dereferenced cells, without a call when both are small integers."""
    if tag(left) == INTEGER and tag(right) == INTEGER:
        return (left > right) - (left < right)
    return compare(heap, left, right)


@cython.ccall
@cython.inline
def number_value(heap: Heap, cell: Cell) -> Any:
    """A number cell as the Python number that arithmetic works on."""
    if tag(cell) == INTEGER:
        return small_value(cell)
    if tag(cell) == FLOAT:
        return float_value(heap.words, cell)
    return heap.symbols.unbox(cell)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _yields(variable: Cell, other: Cell) -> cython.bint:
    """Which of two variables gets bound: a plain one before an attributed one, else the younger."""
    if tag(variable) != tag(other):
        return tag(other) == ATTRIBUTED
    return variable > other


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _postpone(work: Buffer, left: Word, right: Word, count: Word) -> Word:
    if work.size + 3 > work.capacity:
        work.size = work.extend(3)
    work.words[work.size] = left
    work.words[work.size + 1] = right
    work.words[work.size + 2] = count
    work.size += 3
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _same_constant(heap: Heap, left: Cell, right: Cell) -> cython.bint:
    """Equality of two different cells that are both FLOAT or both OBJECT."""
    words: Words = heap.words
    if tag(left) == FLOAT:
        return (
            words[target(left)] == words[target(right)]
            and words[target(left) + 1] == words[target(right) + 1]
        )
    if kind(left) != kind(right) or kind(left) > OPAQUE:
        return False
    if kind(left) == OPAQUE:
        return heap.symbols.unbox(left) is heap.symbols.unbox(right)
    return bool(heap.symbols.unbox(left) == heap.symbols.unbox(right))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _rank(cell: Cell) -> Word:
    if tag(cell) == ATOM:
        return NIL_RANK if cell == NIL else ATOM_RANK
    if has_type(cell, NUMBER_TYPES):
        return NUMBER_RANK
    if tag(cell) == OBJECT:
        return STRING_RANK if kind(cell) == STRING else BLOB_RANK
    return VARIABLE_RANK if is_variable(cell) else COMPOUND_RANK


@cython.cfunc
@cython.exceptval(-2, check=False)
def _compare_leaves(heap: Heap, left: Cell, right: Cell) -> Word:
    """The order of two different cells that are not both compound."""
    rank: Word = _rank(left)
    a: Any
    b: Any
    if rank != _rank(right):
        return -1 if rank < _rank(right) else 1
    if rank == ATOM_RANK:
        return -1 if _precedes(heap.symbols.name(left), heap.symbols.name(right)) else 1
    if rank == NUMBER_RANK:
        return _compare_numbers(heap, left, right)
    if rank == STRING_RANK:
        a, b = heap.symbols.unbox(left), heap.symbols.unbox(right)
    elif rank == BLOB_RANK and kind(left) == OPAQUE and kind(right) == OPAQUE:
        a, b = id(heap.symbols.unbox(left)), id(heap.symbols.unbox(right))
    elif rank == BLOB_RANK:
        a, b = (kind(left), number_of(left)), (kind(right), number_of(right))
    else:
        return -1 if left < right else 1
    return -1 if a < b else 0 if a == b else 1


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
@cython.boundscheck(False)
@cython.wraparound(False)
def _precedes(left: str, right: str) -> cython.bint:
    """`left < right`, which for short names costs less than Python's call."""
    i: Word
    for i in range(min(len(left), len(right))):
        ours: cython.Py_UCS4 = left[i]
        theirs: cython.Py_UCS4 = right[i]
        if ours != theirs:
            return ours < theirs
    return len(left) < len(right)


@cython.cfunc
@cython.exceptval(-2, check=False)
def _compare_numbers(heap: Heap, left: Cell, right: Cell) -> Word:
    """By value, with NaN first, a float before an equal integer, and -0.0 before 0.0."""
    if tag(left) == FLOAT and tag(right) == FLOAT:
        x: cython.double = float_value(heap.words, left)
        y: cython.double = float_value(heap.words, right)
        if x < y or x > y:
            return -1 if x < y else 1
    a, b = number_value(heap, left), number_value(heap, right)
    if a != a or b != b:
        return int(a == a) - int(b == b)
    if a != b:
        return -1 if a < b else 1
    if tag(left) == FLOAT and tag(right) == FLOAT:
        return int(copysign(1, a) - copysign(1, b)) // 2
    return (tag(right) == FLOAT) - (tag(left) == FLOAT)
