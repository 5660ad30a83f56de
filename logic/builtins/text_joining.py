"""Joining texts, and splitting them at separators."""

from collections.abc import Iterator
from typing import Any

import cython

from logic.builtins.stream_kinds import fill_sink, open_sink
from logic.builtins.streams import Stream
from logic.builtins.text import (
    AS_ATOM,
    AS_CHARS,
    AS_CODES,
    AS_STRING,
    ATOMIC,
    TEXT,
    check_length,
    need_atomic,
    need_text,
    text_cell,
)
from logic.engine.cells import LIST, NIL, Cell, is_variable, tag
from logic.engine.convert import to_cell, to_term
from logic.engine.errors import domain_error, instantiation_error, type_error
from logic.engine.foreign import CELL, HELD, MACHINE, OUT, TERM, builtin, held, maybe
from logic.engine.machine import Machine
from logic.engine.unify import unify
from logic.engine.walks import list_end
from logic.engine.words import Buffer, Word
from logic.syntax.terms import String


@cython.cfunc
def _concatenations(
    machine: Machine, front: str | None, back: str | None, whole: str | None, form: Word
) -> Any:
    """Solve `Front + Back = Whole` for the builtin's arguments, whose texts these are."""
    position: Word
    text: str
    if whole is None:
        position, text = 2, _concatenate(machine, front, back)
    elif front is not None and back is not None:
        return front + back == whole
    elif front is not None and whole.startswith(front):
        position, text = 1, whole[len(front) :]
    elif back is not None and whole.endswith(back):
        position, text = 0, whole[: len(whole) - len(back)]
    else:
        return front is None and back is None and _divisions(whole, form)
    return unify(machine, held(machine, position), text_cell(machine, text, form))


@cython.cfunc
def _concatenate(machine: Machine, front: str | None, back: str | None) -> str:
    if front is None or back is None:
        raise instantiation_error()
    check_length(machine, len(front) + len(back))
    return front + back


def _divisions(whole: str, form: Word) -> Iterator[Any]:
    make = _MAKERS[form]
    for length in range(len(whole) + 1):
        yield make(whole[:length]), make(whole[length:]), ...


_MAKERS: dict[int, Any] = {
    AS_ATOM: str,
    AS_STRING: String,
    AS_CHARS: list,
    AS_CODES: lambda text: list(map(ord, text)),
}


@cython.cfunc
@cython.inline
def _given(machine: Machine, position: Word) -> str | None:
    cell: Cell = held(machine, position)
    return None if is_variable(cell) else need_atomic(machine, cell, "atomic")


@builtin("atom_concat", MACHINE, *[maybe(HELD)] * 3, solutions=True)
def atom_concat(machine: Machine) -> Any:
    """The atom Whole is Front followed by Back. Given only Whole, it gives every division."""
    front, back = _given(machine, 0), _given(machine, 1)
    return _concatenations(machine, front, back, _given(machine, 2), AS_ATOM)


@builtin("string_concat", MACHINE, *[maybe(HELD)] * 3, solutions=True)
def string_concat(machine: Machine) -> Any:
    """As atom_concat/3, with strings for results."""
    front, back = _given(machine, 0), _given(machine, 1)
    return _concatenations(machine, front, back, _given(machine, 2), AS_STRING)


@builtin("text_concat", MACHINE, maybe(TERM), maybe(TERM), maybe(TERM), solutions=True)
def text_concat(machine: Machine, *parts: Any) -> Any:
    """As atom_concat/3. Results are strings if any argument is one, or else lists if any is one."""
    front, back, whole = [
        None if part is None else need_text(machine, to_cell(machine, part)) for part in parts
    ]
    lists = [part for part in parts if type(part) is list and part]
    form: Word = AS_ATOM
    if String in map(type, parts):
        form = AS_STRING
    elif lists:
        form = AS_CHARS if type(lists[0][0]) is str else AS_CODES
    return _concatenations(machine, front, back, whole, form)


@builtin("atomic_concat", MACHINE, ATOMIC, ATOMIC, OUT)
def atomic_concat(machine: Machine, front: str, back: str) -> str:
    """The atom Whole is Front followed by Back, which must both be given."""
    return _concatenate(machine, front, back)


@cython.cfunc
def _joined(machine: Machine, items: Cell, separator: str) -> str | None:
    """The elements of a list with a separator between them, or None if any is unbound."""
    cells: Buffer = machine.scratch
    cells.size = 0
    end: Cell = list_end(machine, items, cells)
    texts: list[str] = []
    length: Word = 0
    i: Word
    for i in range(cells.size):
        item: Cell = cells.words[i]
        if is_variable(item):
            return None
        text: str = need_atomic(machine, item, "text")
        length += len(text) + len(separator)
        check_length(machine, length)
        texts.append(text)
    if is_variable(end):
        return None
    if end != NIL:
        raise type_error("list", to_term(machine, end))
    return separator.join(texts)


@cython.cfunc
def _unify_texts(machine: Machine, cell: Cell, texts: list[str], form: Word) -> cython.bint:
    cells: Buffer = machine.scratch
    cells.size = 0
    for text in texts:
        cells.push(text_cell(machine, text, form))
    return unify(machine, cell, machine.new_list(cells, NIL))


@cython.cfunc
def _join(machine: Machine, items: Cell, whole: Cell, form: Word) -> cython.bint:
    text: str | None = _joined(machine, items, "")
    if text is None:
        raise instantiation_error()
    return unify(machine, whole, text_cell(machine, text, form))


@cython.cfunc
def _join_or_split(
    machine: Machine, items: Cell, between: Cell, whole: Cell, form: Word
) -> cython.bint:
    separator: str = need_atomic(machine, between, "text")
    text: str | None = _joined(machine, items, separator)
    if text is not None:
        return unify(machine, whole, text_cell(machine, text, form))
    if not separator and not is_variable(whole):
        raise domain_error("non_empty_atom", to_term(machine, between))
    pieces = need_atomic(machine, whole, "atomic").split(separator)
    return _unify_texts(machine, items, pieces, AS_ATOM)


@builtin("atomic_list_concat", MACHINE, HELD, HELD)
@builtin("concat_atom", MACHINE, HELD, HELD)
def join_to_atom(machine: Machine) -> bool:
    """Atom joins the atoms, strings and numbers of List."""
    return _join(machine, held(machine, 0), held(machine, 1), AS_ATOM)


@builtin("atomic_list_concat", MACHINE, HELD, HELD, HELD)
@builtin("concat_atom", MACHINE, HELD, HELD, HELD)
def join_or_split_atom(machine: Machine) -> bool:
    """Atom joins List with Separator between its elements. If List is not known, Atom is split."""
    return _join_or_split(machine, held(machine, 0), held(machine, 1), held(machine, 2), AS_ATOM)


@builtin("atomics_to_string", MACHINE, HELD, HELD)
def join_to_string(machine: Machine) -> bool:
    """As atomic_list_concat/2, with a string for result."""
    return _join(machine, held(machine, 0), held(machine, 1), AS_STRING)


@builtin("atomics_to_string", MACHINE, HELD, HELD, HELD)
def join_or_split_string(machine: Machine) -> bool:
    """As atomic_list_concat/3, with a string for the joined text."""
    return _join_or_split(machine, held(machine, 0), held(machine, 1), held(machine, 2), AS_STRING)


@builtin("split_string", MACHINE, TEXT, TEXT, TEXT, HELD)
def split_string(machine: Machine, text: str, separators: str, padding: str) -> bool:
    """Parts lie between the characters of Separators in Text, less any Padding at their ends.

    A separator that is also padding takes the padding after it along, so runs of it count once.
    """
    parts: Cell = held(machine, 3)
    if not (is_variable(parts) or tag(parts) == LIST or parts == NIL):
        raise type_error("list", to_term(machine, parts))
    if separators and not padding:
        for other in separators[1:]:
            text = text.replace(other, separators[0])
        return _unify_texts(machine, parts, text.split(separators[0]), AS_STRING)
    text = text.strip(padding)
    fields: list[str] = []
    start: cython.Py_ssize_t = 0
    i: cython.Py_ssize_t = 0
    while i < len(text):
        i += 1
        if _has(separators, text[i - 1]):
            fields.append(text[start : i - 1].strip(padding))
            if _has(padding, text[i - 1]):
                while i < len(text) and _has(padding, text[i]):
                    i += 1
            start = i
    fields.append(text[start:].strip(padding))
    return _unify_texts(machine, parts, fields, AS_STRING)


@cython.cfunc
@cython.inline
def _has(characters: str, character: cython.Py_UCS4) -> cython.bint:
    return character in characters


@builtin("normalize_space", MACHINE, CELL, ATOMIC)
def normalize_space(machine: Machine, sink: Cell, text: str) -> bool:
    """Writes Text to a Sink such as `atom(A)`, trimmed, and with one space for each run of them."""
    stream: Stream = open_sink(machine, sink)
    stream.write(" ".join(text.split()))
    return fill_sink(machine, sink, stream)
