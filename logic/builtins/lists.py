"""Measuring, searching and sorting lists."""

from typing import Any, Final

import cython

from logic.engine.cells import (
    LIST,
    NIL,
    PAIR,
    Cell,
    argument,
    functor_arity,
    functor_of,
    has_functor,
    is_compound,
    is_variable,
    is_word,
    pointer,
    small,
    tag,
)
from logic.engine.convert import to_term
from logic.engine.errors import (
    PrologError,
    domain_error,
    error,
    type_error,
)
from logic.engine.foreign import (
    ATOM,
    CELL,
    HELD,
    MACHINE,
    OUT_CELL,
    TERM,
    builtin,
    held,
    input_value,
    proper_list,
    with_context,
)
from logic.engine.foreign import INTEGER as AN_INTEGER
from logic.engine.heap import StackOverflow, unbound
from logic.engine.machine import Machine
from logic.engine.unify import order_of, unify
from logic.engine.walks import list_end
from logic.engine.words import Buffer, Word, Words, copy_words
from logic.syntax.terms import Term

SHORT_RUN: Final = 8  # sorted by insertion
SKIP_BATCH: Final = 1 << 16  # so that a search of a cyclic list can be interrupted
_ORDERS = {"@<": (1, True), "@=<": (1, False), "@>": (-1, True), "@>=": (-1, False)}
_ORDERS |= {name.removeprefix("@"): order for name, order in _ORDERS.items()}


@builtin("$measure", MACHINE, HELD, HELD, HELD, HELD)
def measure(machine: Machine) -> bool:
    """Checks the arguments of length/2. List has Count elements before Tail."""
    items: Cell = held(machine, 0)
    length: Cell = held(machine, 1)
    end: Cell = list_end(machine, items, None)
    count: Word = machine.length
    try:
        if not is_variable(length) and (wanted := input_value(machine, AN_INTEGER, length)) < 0:
            raise domain_error("not_less_than_zero", wanted)
        if end != NIL and not is_variable(end):
            raise type_error("list", to_term(machine, items))
    except PrologError as raised:
        raise with_context(raised, "length", 2) from None
    return (
        end != length
        and unify(machine, held(machine, 2), small(count))
        and unify(machine, held(machine, 3), end)
    )


@builtin("$variables", MACHINE, AN_INTEGER, OUT_CELL)
def variables(machine: Machine, length: Any) -> int | None:
    """List has Length new variables."""
    if length <= 0:
        return NIL if length == 0 else None
    if length > machine.max_words:
        raise StackOverflow
    count: Word = length
    start: Word = machine.claim(2 * count)
    i: Word
    for i in range(start, start + 2 * count, 2):
        unbound(machine.words, i)
        machine.words[i + 1] = pointer(i + 2, LIST)
    machine.words[start + 2 * count - 1] = NIL
    return pointer(start, LIST)


@builtin("$skip_list", MACHINE, HELD, HELD, HELD)
def skip_list(machine: Machine) -> bool:
    """List has Length elements before Tail, which is a list cell only if List is cyclic."""
    end: Cell = list_end(machine, held(machine, 1), None)
    length: Cell = small(machine.length)
    return unify(machine, held(machine, 0), length) and unify(machine, held(machine, 2), end)


@builtin("$skip_unlike", MACHINE, HELD, HELD, HELD)
def skip_unlike(machine: Machine) -> bool:
    """Rest is List from about its first element that unifies with Item."""
    item: Cell = held(machine, 0)
    items: Cell = held(machine, 1)
    heap: Words = machine.words
    _: Word
    for _ in range(SKIP_BATCH):
        if tag(items) != LIST:
            break
        other: Cell = argument(heap, items, 0)
        if other == item:
            break
        if not (is_word(item) and is_word(other)):
            mark: Word = machine.begin_trial()
            unifies: cython.bint = unify(machine, item, other)
            machine.end_trial(mark)
            if unifies:
                break
        items = argument(heap, items, 1)
    return unify(machine, held(machine, 2), items)


@builtin("msort", MACHINE, HELD, HELD)
def msort(machine: Machine) -> bool:
    """Sorted is List in the standard order, with duplicates kept."""
    return unify(machine, held(machine, 1), _sorted(machine, held(machine, 0), [], 1, False))


@builtin("sort", MACHINE, HELD, HELD)
def sort(machine: Machine) -> bool:
    """Sorted is List in the standard order, without duplicates."""
    return unify(machine, held(machine, 1), _sorted(machine, held(machine, 0), [], 1, True))


@builtin("keysort", MACHINE, HELD, HELD)
def keysort(machine: Machine) -> bool:
    """Sorted has the Key-Value pairs by key; those with equal keys stay in order."""
    return unify(machine, held(machine, 1), _sorted(machine, held(machine, 0), None, 1, False))


@builtin("sort", MACHINE, TERM, ATOM, CELL, OUT_CELL)
def sort_by(machine: Machine, key: Any, order: str, items: Cell) -> Cell:
    """Sorts by argument Key (0: the whole term), or by a path. Order is @<, @=<, @> or @>=."""
    path = key if type(key) is list else [] if type(key) is int and key == 0 else [key]
    for step in path:
        if type(step) is not int:
            raise type_error("sort_key", key)
        if step < 1:
            raise domain_error("not_less_than_one", step)
    if order not in _ORDERS:
        raise domain_error("order", order)
    return _sorted(machine, items, path, _ORDERS[order][0], _ORDERS[order][1])


@cython.cfunc
@cython.inline
@cython.exceptval(-2, check=False)
def _order(machine: Machine, left: Cell, right: Cell) -> Word:
    """`order_of`, which for two pairs looks at once at the part that settles it."""
    heap: Words = machine.words
    if has_functor(heap, left, PAIR) and has_functor(heap, right, PAIR):
        a: Cell = argument(heap, left, 0)
        b: Cell = argument(heap, right, 0)
        if a == b:
            left, right = argument(heap, left, 1), argument(heap, right, 1)
        elif is_word(a):
            left, right = a, b
    return order_of(machine, left, right)


@cython.cfunc
def _key(machine: Machine, item: Cell, path: list[Any] | None) -> Cell:
    """The part of an item to sort by. No path means the key of a pair."""
    if path is None:
        if not has_functor(machine.words, item, PAIR):
            raise type_error("pair", to_term(machine, item))
        return argument(machine.words, item, 0)
    for step in path:
        if not is_compound(item):
            raise type_error("compound", to_term(machine, item))
        if step > functor_arity(functor_of(machine.words, item)):
            raise error(Term("existence_error", "argument", step, to_term(machine, item)))
        item = argument(machine.words, item, step - 1)
    return item


@cython.cfunc
def _sorted(
    machine: Machine, items: Cell, path: list[Any] | None, direction: Word, unique: cython.bint
) -> Cell:
    """A stable merge sort of (key, item) pairs of cells."""
    elements: Buffer = machine.scratch
    elements.size = 0
    count: Word = proper_list(machine, items, elements)
    size: Word = 2 * count
    elements.extend(3 * count)
    pairs: Words = elements.words
    i: Word
    for i in range(count - 1, -1, -1):
        pairs[2 * i + 1] = pairs[i]
    for i in range(count):
        pairs[2 * i] = _key(machine, pairs[2 * i + 1], path)
    _merge_sort(machine, pairs, 0, size, size, direction)
    elements.size = 0
    previous: Cell = NIL
    for i in range(0, size, 2):
        key: Cell = pairs[i]
        if not (unique and i and _order(machine, previous, key) == 0):
            pairs[elements.size] = pairs[i + 1]
            elements.size += 1
        previous = key
    return machine.new_list(elements, NIL)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _merge_sort(
    machine: Machine, pairs: Words, low: Word, high: Word, spare: Word, direction: Word
) -> Word:
    """Sort the pairs from `low` to `high`, using the room from `spare` on."""
    i: Word
    j: Word
    if high - low <= 2 * SHORT_RUN:
        for i in range(low + 2, high, 2):
            key: Cell = pairs[i]
            item: Cell = pairs[i + 1]
            j = i
            while j > low and _order(machine, pairs[j - 2], key) == direction:
                pairs[j], pairs[j + 1] = pairs[j - 2], pairs[j - 1]
                j -= 2
            pairs[j], pairs[j + 1] = key, item
        return 0
    middle: Word = low + ((high - low) >> 2 << 1)
    _merge_sort(machine, pairs, low, middle, spare, direction)
    _merge_sort(machine, pairs, middle, high, spare, direction)
    if _order(machine, pairs[middle - 2], pairs[middle]) != direction:
        return 0
    copy_words(pairs, spare, pairs, low, middle - low)
    end: Word = spare + middle - low
    i, j = spare, middle
    while i < end and j < high:
        later: Word = 2 * (_order(machine, pairs[i], pairs[j]) == direction)
        source: Word = j if later else i
        pairs[low], pairs[low + 1] = pairs[source], pairs[source + 1]
        i, j, low = i + 2 - later, j + later, low + 2
    copy_words(pairs, low, pairs, i, end - i)
    return 0
