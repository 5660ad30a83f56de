"""Cells to Python values and back. `logic.syntax.terms` lists the values.

A heap remembers which `Var` stands for which variable until `forget_variables`, so terms that go
out and come back within one builtin keep their variables. A cyclic term goes out as SWI-Prolog
prints it: `@(Template, [Var = Part, ...])`. A Python list that holds itself comes in as a cyclic
term, and a numpy array as a list.
"""

from numbers import Integral, Rational, Real
from sys import modules
from typing import Any, Final

import cython

from logic.engine.cells import (
    ATOM,
    BIG_INTEGER,
    FLOAT,
    INTEGER,
    LIST,
    MAX_ARITY,
    NIL,
    NO_CELL,
    OPAQUE,
    RATIONAL,
    SMALL_MAX,
    SMALL_MIN,
    STRING,
    STRUCTURE,
    Cell,
    deref,
    first_argument,
    float_value,
    functor,
    functor_arity,
    is_compound,
    is_variable,
    kind,
    number_of,
    pointer,
    small,
    small_value,
    tag,
    target,
)
from logic.engine.errors import representation_error
from logic.engine.functions import from_python, to_python
from logic.engine.heap import Heap, begin_walk, revisited
from logic.engine.sandbox import check_written_size
from logic.engine.walks import cycle_entries, list_end
from logic.engine.words import Buffer, Word, Words, pop
from logic.syntax.terms import String, Term, Var, compound, prepend

SMALL_TERM: Final = 128  # compounds and list cells
BUILD: Final = -1  # on the work stack, above a compound and the height of its parts


@cython.ccall
def to_term(heap: Heap, cell: Cell) -> Any:
    cell = deref(heap.words, cell)
    if not is_compound(cell):
        return _leaf(heap, cell)
    heap.countdown = SMALL_TERM
    term = _small(heap, cell)
    if heap.countdown >= 0:
        return term
    term = _compound(heap, cell, None)
    if term is None:
        term = _with_sharing(heap, cell)
    machine: Any = heap
    if type(heap) is not Heap and machine.program.sandboxed:
        check_written_size(term, 8 * heap.max_words)
    return term


@cython.cfunc
def _with_sharing(heap: Heap, cell: Cell) -> Any:
    entries: dict[Cell, Any] = {
        entry: Var(f"S_{n}") for n, entry in enumerate(cycle_entries(heap, cell), 1)
    }
    built = dict(entries)
    term = built[cell] if cell in built else _compound(heap, cell, built)
    if not entries:
        return term
    parts = [Term("=", var, _compound(heap, entry, built)) for entry, var in entries.items()]
    return Term("@", term, parts)


@cython.ccall
def to_terms(heap: Heap, cell: Cell) -> Any:
    """As `to_term`, but a list stays a list even if some of its elements are cyclic."""
    term = to_term(heap, cell)
    if type(term) is Term and tag(deref(heap.words, cell)) == LIST:
        items: Buffer = Buffer()
        if list_end(heap, cell, items) == NIL:
            return [to_term(heap, items.words[i]) for i in range(items.size)]
    return term


@cython.cfunc
def _small(heap: Heap, cell: Cell) -> Any:
    """Convert by recursion, which is quicker. The result is void once the countdown is negative."""
    words: Words = heap.words
    cell = deref(words, cell)
    if not is_compound(cell):
        return _leaf(heap, cell)
    heap.countdown -= 1
    if heap.countdown < 0:
        return None
    if tag(cell) == LIST:
        items: list[Any] = []
        while tag(cell) == LIST and heap.countdown >= 0:
            heap.countdown -= 1
            items.append(_small(heap, words[target(cell)]))
            cell = deref(words, words[target(cell) + 1])
        return items if cell == NIL or heap.countdown < 0 else prepend(items, _small(heap, cell))
    name: str = heap.symbols.name(words[target(cell)])
    arity: Word = functor_arity(words[target(cell)])
    at: Word = first_argument(cell)
    if arity == 1:
        return compound(name, (_small(heap, words[at]),))
    if arity == 2:
        return compound(name, (_small(heap, words[at]), _small(heap, words[at + 1])))
    heap.countdown -= arity
    if heap.countdown < 0:
        return None
    if arity == 3 or arity == 4:
        one, two = _small(heap, words[at]), _small(heap, words[at + 1])
        three = _small(heap, words[at + 2])
        if arity == 3:
            return compound(name, (one, two, three))
        return compound(name, (one, two, three, _small(heap, words[at + 3])))
    items = []
    i: Word
    for i in range(arity):
        items.append(_small(heap, words[at + i]))
    return compound(name, tuple(items))


@cython.cfunc
def _compound(heap: Heap, cell: Cell, built: dict[Cell, Any] | None) -> Any:
    """Convert a compound. Without `built` to keep shared parts in, give None on meeting any."""
    words: Words = heap.words
    work: Buffer = heap.work
    parts: list[Any] = []
    root: Cell = cell
    begin_walk(heap)
    work.push(cell)
    while work.size:
        cell = pop(work)
        if cell == BUILD:
            height: Word = pop(work)
            cell = pop(work)
            items: list[Any] = parts[height:]
            del parts[height:]
            if tag(cell) == LIST:
                tail = items.pop()
                parts.append(items if type(tail) is list and not tail else prepend(items, tail))
            else:
                parts.append(compound(heap.symbols.name(words[target(cell)]), tuple(items)))
            if built is not None:
                built.setdefault(cell, parts[-1])
            continue
        cell = deref(words, cell)
        if not is_compound(cell):
            parts.append(_leaf(heap, cell))
            continue
        if built is None and revisited(heap, cell, NO_CELL):
            return None
        if built is not None and cell != root and cell in built:
            parts.append(built[cell])
            continue
        root = NO_CELL
        work.push(cell)
        work.push(len(parts))
        work.push(BUILD)
        low: Word = work.size
        if tag(cell) == STRUCTURE:
            index: Word
            for index in range(functor_arity(words[target(cell)])):
                work.push(words[first_argument(cell) + index])
        else:
            while True:
                work.push(words[target(cell)])
                cell = deref(words, words[target(cell) + 1])
                if tag(cell) != LIST or (built is not None and cell in built):
                    break
                if built is None and revisited(heap, cell, NO_CELL):
                    return None
            work.push(cell)
        high: Word = work.size - 1
        while low < high:
            work.words[low], work.words[high] = work.words[high], work.words[low]
            low += 1
            high -= 1
    return parts[0]


@cython.cfunc
@cython.inline
def _leaf(heap: Heap, cell: Cell) -> Any:
    if tag(cell) == ATOM:
        return [] if cell == NIL else heap.symbols.name(cell)
    if tag(cell) == INTEGER:
        return small_value(cell)
    if tag(cell) == FLOAT:
        return float_value(heap.words, cell)
    if is_variable(cell):
        variable = heap.exported.get(cell)
        if variable is None:
            variable = heap.exported[cell] = Var(f"_{target(cell)}")
            heap.imported[variable] = cell
        return variable
    if kind(cell) == STRING:
        return _STRING(heap.symbols.unbox(cell))
    if kind(cell) == OPAQUE:
        return heap.symbols.unbox(cell)
    if kind(cell) == BIG_INTEGER or kind(cell) == RATIONAL:
        return to_python(heap.symbols.unbox(cell))
    return number_of(cell)


@cython.ccall
def to_cell(heap: Heap, value: Any) -> Cell:
    if not _has_parts(value):
        return _leaf_cell(heap, value)
    pending: list[Any] = []
    places: Buffer = heap.work
    begin_walk(heap)
    laid_out: dict[Any, Any] | None = None  # by identity, once some part has come twice
    root: Cell = _block(heap, value, pending, places)
    while pending:
        place: Word = pop(places)
        part = pending.pop()
        cell: Cell
        if laid_out is not None and id(part) in laid_out:
            cell = laid_out[id(part)][1]
        else:
            cell = _block(heap, part, pending, places)
            if laid_out is not None:
                laid_out[id(part)] = (part, cell)
            elif heap.countdown > 0:
                heap.countdown -= 1
            elif revisited(heap, id(part), NO_CELL):
                laid_out = {}
        heap.words[place] = cell
    return root


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _has_parts(value: Any) -> cython.bint:
    if type(value) is Term:
        return True
    if type(value) is str or type(value) is int or type(value) is float or type(value) is Var:
        return False
    return len(value) > 0 if isinstance(value, list) else _is_array(value) and value.ndim > 0


@cython.cfunc
def _is_array(value: Any) -> cython.bint:
    """Whether it is a numpy array of what a list can hold without loss."""
    numpy = modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.ndarray) and value.dtype.kind in "biufUTO"


@cython.cfunc
@cython.boundscheck(False)
@cython.wraparound(False)
def _block(heap: Heap, value: Any, pending: list[Any], places: Buffer) -> Cell:
    """Lay out one compound or list. Its parts that have parts are left pending."""
    index: Word
    i: Word
    if type(value) is not Term:
        if type(value) is not list:
            value = list(value) if isinstance(value, list) else value.tolist()
        items: list[Any] = value
        if not items:
            return NIL
        index = heap.claim(2 * len(items))
        for i in range(len(items)):
            heap.words[index + 2 * i + 1] = pointer(index + 2 * i + 2, LIST)
            _place(heap, items[i], index + 2 * i, pending, places)
        heap.words[index + 2 * len(items) - 1] = NIL
        return pointer(index, LIST)
    term: Term = value
    cell: Cell = heap.new_compound(functor_cell(heap, term.name, len(term.args)))
    for i in range(len(term.args)):
        _place(heap, term.args[i], first_argument(cell) + i, pending, places)
    return cell


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _place(heap: Heap, value: Any, index: Word, pending: list[Any], places: Buffer) -> Word:
    if _has_parts(value):
        pending.append(value)
        return places.push(index)
    cell: Cell = _leaf_cell(heap, value)
    heap.words[index] = cell
    return 0


@cython.ccall
def functor_cell(heap: Heap, name: str, arity: Word) -> Cell:
    if arity > MAX_ARITY:
        raise representation_error("max_arity")
    return functor(heap.symbols.atom(name), arity)


@cython.cfunc
def _leaf_cell(heap: Heap, value: Any) -> Cell:
    if type(value) is str:
        return heap.symbols.atom(value)
    if type(value) is int or type(value) is float:
        return number_cell(heap, value)
    if type(value) is Var:
        known: int | None = heap.imported.get(value)
        if known is not None:
            return known
        cell: Cell = heap.new_variable()
        heap.imported[value] = cell
        return cell
    if isinstance(value, list):
        return NIL
    if isinstance(value, str):
        text: str = str.__str__(value)
        if isinstance(value, String):
            return heap.new_object(text, STRING)
        return heap.symbols.atom(text)
    numpy = modules.get("numpy")
    if numpy is not None and isinstance(value, (numpy.generic, numpy.ndarray)):
        if value.dtype.kind not in "biufUT":
            return heap.new_object(value, OPAQUE)
        value = value.item()
        if type(value) is str:
            return heap.symbols.atom(value)
    if isinstance(value, Real) and not isinstance(value, bool):
        if isinstance(value, Integral):
            return number_cell(heap, int(value))
        return number_cell(
            heap, from_python(value) if isinstance(value, Rational) else float(value)
        )
    return heap.new_object(value, OPAQUE)


@cython.ccall
def number_cell(heap: Heap, number: Any) -> Cell:
    """The cell for a number of a type that arithmetic works on."""
    if type(number) is float:
        return heap.new_float(number)
    if type(number) is not int and number.denominator != 1:
        return heap.new_object(number, RATIONAL)
    if _LEAST <= number <= _GREATEST:
        value: Word = number if type(number) is int else int(number)
        return small(value)
    return heap.new_object(number, BIG_INTEGER)


@cython.ccall
def forget_variables(heap: Heap) -> None:
    if heap.imported:
        heap.imported.clear()
        heap.exported.clear()


_STRING = cython.declare(type, String)
_LEAST = cython.declare(object, SMALL_MIN)
_GREATEST = cython.declare(object, SMALL_MAX)
