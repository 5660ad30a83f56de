"""Parts of a text: by position, by search, and by pattern."""

from collections.abc import Iterator
from typing import Any

import cython

from logic.builtins.character_classes import lower_case
from logic.builtins.text import AS_ATOM, AS_STRING, TEXT, atomic_kind, need_atomic, text_cell
from logic.builtins.wildcards import matches
from logic.engine.cells import INTEGER as SMALL
from logic.engine.cells import Cell, is_variable, small, small_value, tag
from logic.engine.errors import domain_error, representation_error
from logic.engine.foreign import (
    HELD,
    INTEGER,
    ITEMS,
    MACHINE,
    OUT,
    OUT_STRING,
    builtin,
    held,
    input_value,
    maybe,
)
from logic.engine.machine import Machine
from logic.engine.unify import unify
from logic.engine.words import Word
from logic.syntax.terms import Term

ATOM_TEXT = atomic_kind("atom")
SIZE = maybe(INTEGER)


@cython.cfunc
def _size(value: Any) -> Word:
    """A position or a length, or -1 if it is not given."""
    if value is None:
        return -1
    if value < 0:
        raise domain_error("not_less_than_zero", value)
    if value > _LARGEST_SIZE:
        raise representation_error("size_t")
    size: Word = value
    return size


_LARGEST_SIZE: Any = 2**61


@cython.final
@cython.no_gc
@cython.freelist(4)
@cython.cclass
class Parts:
    """The solutions (Before, Length, After, Part) of `sub_atom/5`, in order.

    A size that is not given is -1. `start` and `count` are those of the next candidate.
    """

    text: str
    wanted: str | None
    length: Word
    after: Word
    start: Word
    last_start: Word
    count: Word

    def __iter__(self) -> Parts:
        return self

    def __next__(self) -> tuple[Any, ...]:
        size: Word = len(self.text)
        start: Word = self.start
        if self.wanted is not None and start <= self.last_start:
            start = self.text.find(self.wanted, start, self.last_start + self.length)
        if not 0 <= start <= self.last_start:
            raise StopIteration
        count: Word = self.count
        if self.length >= 0:
            count = self.length
        elif self.after >= 0:
            count = size - start - self.after
        if self.length < 0 and self.after < 0 and start + count < size:
            self.count += 1
        else:
            self.start, self.count = start + 1, 0
        part = self.text[start : start + count] if self.wanted is None else ...
        return start, count, size - start - count, part


@cython.cfunc
def _parts(text: str, before: Word, length: Word, after: Word, wanted: Any) -> Any:
    if wanted is not None:
        if length >= 0 and length != len(wanted):
            return ()
        length = len(wanted)
    parts: Parts = Parts.__new__(Parts)
    parts.text, parts.wanted = text, wanted
    parts.length, parts.after, parts.count = length, after, 0
    parts.last_start = len(text) - max(length, 0) - max(after, 0)
    parts.start = max(before, 0)
    if length >= 0 and after >= 0:
        parts.start = max(parts.start, parts.last_start)
    if before >= 0:
        parts.last_start = min(parts.last_start, before)
    return parts


@cython.cfunc
@cython.inline
@cython.exceptval(-2, check=False)
def _held_size(machine: Machine, position: Word) -> Word:
    cell: Cell = held(machine, position)
    if tag(cell) == SMALL and cell > 0:
        return small_value(cell)
    return -1 if is_variable(cell) else _size(input_value(machine, INTEGER, cell))


@cython.cfunc
def _sub_text(machine: Machine, expected: str, form: Word) -> Any:
    text: str = need_atomic(machine, held(machine, 0), expected)
    before: Word = _held_size(machine, 1)
    length: Word = _held_size(machine, 2)
    after: Word = _held_size(machine, 3)
    part: Cell = held(machine, 4)
    if not is_variable(part):
        return _parts(text, before, length, after, need_atomic(machine, part, expected))
    if (before < 0) + (length < 0) + (after < 0) > 1:
        return _parts(text, before, length, after, None)
    missing: Word = len(text) - max(before, 0) - max(length, 0) - max(after, 0)
    before, length = missing if before < 0 else before, missing if length < 0 else length
    return (
        missing >= 0
        and unify(machine, held(machine, 1), small(before))
        and unify(machine, held(machine, 2), small(length))
        and unify(machine, held(machine, 3), small(len(text) - before - length))
        and unify(machine, part, text_cell(machine, text[before : before + length], form))
    )


@builtin("sub_atom", MACHINE, HELD, *[maybe(HELD)] * 4, solutions=True)
def sub_atom(machine: Machine) -> Any:
    """Part has Length characters, and stands in Atom with Before and After others around it."""
    return _sub_text(machine, "atom", AS_ATOM)


@builtin("sub_string", MACHINE, HELD, *[maybe(HELD)] * 3, OUT_STRING, solutions=True)
def sub_string(machine: Machine) -> Any:
    """As sub_atom/5, with a string for Part."""
    return _sub_text(machine, "string", AS_STRING)


@builtin("sub_atom_icasechk", TEXT, SIZE, TEXT)
def sub_atom_icasechk(text: str, start: Any, part: str) -> int | None:
    """Part first occurs in Text at Start. Its lower-case letters match either case."""
    given: Word = _size(start)
    lowered, wanted = lower_case(text), lower_case(part)
    end: Word = len(text) if given < 0 else given + len(part)
    found: Word = lowered.find(wanted, max(given, 0), end)
    while found >= 0:
        if all(c in (text[found + i], lowered[found + i]) for i, c in enumerate(part)):
            return found
        found = lowered.find(wanted, found + 1, end)
    return None


@builtin("atom_prefix", ATOM_TEXT, maybe(ATOM_TEXT), solutions=True)
def atom_prefix(text: str, prefix: Any) -> Iterator[Any]:
    """Atom starts with Prefix."""
    for solution in _parts(text, 0, -1, -1, prefix):
        yield solution[3]


@builtin("string_code", MACHINE, maybe(HELD), TEXT, OUT, solutions=True)
def string_code(machine: Machine, text: str) -> Any:
    """Code is at Index in Text, counted from 1. It fails if there is none."""
    position: Word = _held_size(machine, 0)
    if position < 0:
        return enumerate(map(ord, text), 1)
    return 1 <= position <= len(text) and unify(
        machine, held(machine, 2), small(ord(text[position - 1]))
    )


@builtin("get_string_code", INTEGER, TEXT, OUT)
def get_string_code(index: Any, text: str) -> int:
    """As string_code/3, but an Index out of range is an error."""
    if not 1 <= index <= len(text):
        raise domain_error(Term("range", 1, len(text)), index)
    return ord(text[index - 1])


@builtin("wildcard_match", TEXT, TEXT)
@builtin("wildcard_match", TEXT, TEXT, ITEMS)
def wildcard_match(pattern: str, text: str, options: Any = ()) -> bool:
    """Text fits a Pattern with `?`, `*`, `[a-z]` and `{a,b}`. An option is `case_sensitive(B)`."""
    if Term("case_sensitive", "false") in options:
        pattern, text = lower_case(pattern), lower_case(text)
    return matches(pattern, text)
