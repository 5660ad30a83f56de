"""Text in cells: reading it from atoms, strings, numbers and lists, and giving it back."""

from typing import Any, Final

import cython

from logic.builtins.stream_kinds import open_list
from logic.engine.cells import (
    ATOM,
    INTEGER,
    LIST,
    NIL,
    NUMBER_TYPES,
    STRING,
    Cell,
    has_type,
    is_compound,
    is_variable,
    kind,
    small_value,
    tag,
)
from logic.engine.convert import to_cell, to_term
from logic.engine.errors import instantiation_error, resource_error, type_error
from logic.engine.foreign import Kind, text_kind
from logic.engine.machine import Machine
from logic.engine.unify import number_value, unify
from logic.engine.walks import list_end
from logic.engine.words import Buffer, Word, Words
from logic.syntax.writer import format_number

LAST_CODE: Final = 0x10FFFF

# The forms that text can be given in.
AS_ATOM: Final = 0
AS_STRING: Final = 1
AS_CODES: Final = 2
AS_CHARS: Final = 3


@cython.ccall
def atomic_text(machine: Machine, cell: Cell) -> str | None:
    """The text of an atom, a string or a number."""
    text: str
    if kind(cell) == ATOM:
        text = machine.symbols.name(cell)
    elif kind(cell) == STRING:
        text = machine.symbols.unbox(cell)
    elif tag(cell) == INTEGER:
        text = f"{small_value(cell)}"
    elif has_type(cell, NUMBER_TYPES):
        text = format_number(number_value(machine, cell))
    else:
        return None
    return text


@cython.ccall
@cython.boundscheck(False)
def list_text(machine: Machine, cell: Cell) -> str | None:
    """The text of a list of codes or a list of characters."""
    codes: Buffer = machine.scratch
    codes.size = 0
    if list_end(machine, cell, codes) != NIL or _to_codes(machine, codes) < codes.size:
        return None
    words: Words = codes.words
    size: Word = codes.size
    widest: Word = 0
    i: Word
    for i in range(size):
        widest |= words[i]
    if widest > 0xFF or not cython.compiled:
        return "".join([chr(words[i]) for i in range(size)])
    narrow: cython.p_uchar = cython.cast(cython.p_uchar, words)  # packed where they lie
    for i in range(size):
        narrow[i] = words[i]
    text: str = narrow[:size].decode("latin-1")
    return text


@cython.cfunc
@cython.exceptval(-1, check=False)
@cython.boundscheck(False)
def _to_codes(machine: Machine, items: Buffer) -> Word:
    """Replace cells by their codes, up to the first that is not like the others; count them."""
    words: Words = items.words
    are_characters: cython.bint = False
    i: Word
    for i in range(items.size):
        item: Cell = words[i]
        if tag(item) == INTEGER and not are_characters and 0 <= small_value(item) <= LAST_CODE:
            words[i] = small_value(item)
        elif kind(item) == ATOM and (are_characters or i == 0):
            name: str = machine.symbols.name(item)
            if len(name) != 1:
                return i
            words[i] = ord(name[0])
            are_characters = True
        else:
            return i
    return items.size


@cython.ccall
def any_text(machine: Machine, cell: Cell) -> str | None:
    if tag(cell) == LIST or cell == NIL:
        return list_text(machine, cell)
    return atomic_text(machine, cell)


@cython.ccall
def not_text(machine: Machine, cell: Cell, expected: str) -> Any:
    """The error for a term that is no text. In a list, it blames the first wrong element."""
    if tag(cell) != LIST:
        return type_error(expected, to_term(machine, cell))
    items: Buffer = Buffer()
    end: Cell = list_end(machine, cell, items)
    has_characters: cython.bint = items.size > 0 and kind(items.words[0]) == ATOM
    good: Word = _to_codes(machine, items)
    if good < items.size:
        element = "character" if has_characters and good else "character_code"
        return type_error(element, to_term(machine, items.words[good]))
    if is_variable(end):
        return instantiation_error()
    return type_error(expected, to_term(machine, cell))


@cython.ccall
def need_atomic(machine: Machine, cell: Cell, expected: str) -> str:
    text: str | None = atomic_text(machine, cell)
    if text is None:
        if expected == "atomic" and not is_compound(cell):
            expected = "atom"
        raise type_error(expected, to_term(machine, cell))
    return text


@cython.ccall
def need_spelling(machine: Machine, cell: Cell) -> str:
    """The text of a string, or of a list of codes or characters."""
    text: str | None = (
        atomic_text(machine, cell) if kind(cell) == STRING else list_text(machine, cell)
    )
    if text is None:
        raise not_text(machine, cell, "list")
    return text


@cython.ccall
def need_text(machine: Machine, cell: Cell) -> str:
    text: str | None = any_text(machine, cell)
    if text is None:
        raise not_text(machine, cell, "text")
    return text


@cython.ccall
@cython.exceptval(-1, check=False)
def check_length(machine: Machine, length: Word) -> Word:
    """Refuse a text that would not fit in the stacks, before it is built."""
    if length > machine.program.stack_limit:
        raise resource_error("memory")
    return length


@cython.ccall
def text_cell(machine: Machine, text: str, form: Word) -> Cell:
    if form == AS_STRING:
        return machine.new_sized(text, STRING, len(text))
    if form != AS_ATOM:
        return open_list(machine, text, form == AS_CHARS, NIL)
    return machine.symbols.atom(text)


@cython.ccall
@cython.exceptval(-1, check=False)
def unify_text(machine: Machine, cell: Cell, text: str, form: Word) -> cython.bint:
    """Unify a term with a text in the given form. The same text in a like form will also do."""
    if not is_variable(cell):
        given: str | None
        if form < AS_CODES:
            return need_atomic(machine, cell, "atom" if form == AS_ATOM else "string") == text
        if tag(cell) != LIST:
            return need_spelling(machine, cell) == text
        if (given := list_text(machine, cell)) is not None:
            return given == text
    return unify(machine, cell, text_cell(machine, text, form))


def atomic_kind(expected: str) -> Kind:
    """The kind of an atom, string or number. Any other term is not of the `expected` type."""

    def convert(machine: Machine, term: Any) -> str:
        if type(term) is int:
            return format_number(term)
        return need_atomic(machine, to_cell(machine, term), expected)

    return text_kind("atomic", convert)


def _text_of_term(machine: Machine, term: Any) -> str:
    cell: Cell = to_cell(machine, term)
    if has_type(cell, NUMBER_TYPES):
        raise type_error("text", term)
    return need_text(machine, cell)


ATOMIC = atomic_kind("atomic")
TEXT = text_kind("text", _text_of_term)
