"""Conversions among atoms, strings, numbers and lists of codes or characters."""

import cython

from logic.builtins.streams import ENCODINGS
from logic.builtins.text import (
    AS_ATOM,
    AS_CHARS,
    AS_CODES,
    AS_STRING,
    LAST_CODE,
    any_text,
    list_text,
    need_atomic,
    need_spelling,
    need_text,
    not_text,
    unify_text,
)
from logic.engine.cells import (
    ATOM,
    INTEGER,
    INTEGER_TYPES,
    NUMBER_TYPES,
    STRING,
    Cell,
    has_type,
    is_variable,
    kind,
    small,
    small_value,
    tag,
)
from logic.engine.convert import to_cell, to_term
from logic.engine.errors import (
    domain_error,
    error,
    representation_error,
    type_error,
)
from logic.engine.foreign import ATOM as AN_ATOM
from logic.engine.foreign import CELL, HELD, MACHINE, builtin, held
from logic.engine.machine import Machine
from logic.engine.unify import unify
from logic.engine.words import Word
from logic.syntax.reader import parse_number
from logic.syntax.terms import Term


@builtin("atom_length", MACHINE, HELD, HELD)
@builtin("string_length", MACHINE, HELD, HELD)
def text_length(machine: Machine) -> bool:
    """Text has Length characters."""
    text: Cell = held(machine, 0)
    length: Cell = held(machine, 1)
    count: Word = len(need_text(machine, text))
    if not (is_variable(length) or has_type(length, INTEGER_TYPES)):
        raise type_error("integer", to_term(machine, length))
    return unify(machine, length, small(count))


@cython.cfunc
def _spell_atom(machine: Machine, atom: Cell, spelling: Cell, form: Word) -> cython.bint:
    if is_variable(atom):
        return unify_text(machine, atom, need_spelling(machine, spelling), AS_ATOM)
    return unify_text(machine, spelling, need_atomic(machine, atom, "atom"), form)


@builtin("atom_codes", MACHINE, HELD, HELD)
def atom_codes(machine: Machine) -> bool:
    """Codes are the character codes of Atom."""
    return _spell_atom(machine, held(machine, 0), held(machine, 1), AS_CODES)


@builtin("atom_chars", MACHINE, HELD, HELD)
def atom_chars(machine: Machine) -> bool:
    """Chars are the characters of Atom."""
    return _spell_atom(machine, held(machine, 0), held(machine, 1), AS_CHARS)


@cython.cfunc
def _spell_string(machine: Machine, string: Cell, spelling: Cell, form: Word) -> cython.bint:
    if is_variable(string):
        return unify_text(machine, string, need_spelling(machine, spelling), AS_STRING)
    return unify_text(machine, spelling, need_text(machine, string), form)


@builtin("string_codes", MACHINE, HELD, HELD)
def string_codes(machine: Machine) -> bool:
    """Codes are the character codes of String."""
    return _spell_string(machine, held(machine, 0), held(machine, 1), AS_CODES)


@builtin("string_chars", MACHINE, HELD, HELD)
def string_chars(machine: Machine) -> bool:
    """Chars are the characters of String."""
    return _spell_string(machine, held(machine, 0), held(machine, 1), AS_CHARS)


@builtin("atom_string", MACHINE, HELD, HELD)
def atom_string(machine: Machine) -> bool:
    """Atom and String have the same text."""
    atom: Cell = held(machine, 0)
    string: Cell = held(machine, 1)
    text: str | None = any_text(machine, atom)
    other: str | None = any_text(machine, string)
    if text is not None:
        return unify_text(machine, string, text, AS_STRING) if other is None else text == other
    if other is not None:
        return unify_text(machine, atom, other, AS_ATOM)
    if is_variable(atom):
        raise type_error("string", to_term(machine, string))
    raise type_error("atom", to_term(machine, atom))


@builtin("text_to_string", MACHINE, HELD, HELD)
def text_to_string(machine: Machine) -> bool:
    """String has the text of an atom, a string, or a list of codes or characters."""
    text: Cell = held(machine, 0)
    string: Cell = held(machine, 1)
    if has_type(text, NUMBER_TYPES):
        raise not_text(machine, text, "text")
    return unify_text(machine, string, need_text(machine, text), AS_STRING)


@builtin("collation_key", MACHINE, HELD, HELD)
def collation_key(machine: Machine) -> bool:
    """Key sorts as Text does, which is by character code in every locale."""
    return unify_text(
        machine, held(machine, 1), _name_or_string(machine, held(machine, 0)), AS_STRING
    )


@cython.cfunc
def _name_or_string(machine: Machine, cell: Cell) -> str:
    if kind(cell) != ATOM and kind(cell) != STRING:
        raise type_error("atom", to_term(machine, cell))
    return need_text(machine, cell)


@cython.cfunc
def _unify_numeral(machine: Machine, number: Cell, numeral: Cell, form: Word) -> cython.bint:
    if not has_type(number, NUMBER_TYPES):
        raise type_error("number", to_term(machine, number))
    return unify_text(machine, numeral, need_text(machine, number), form)


@cython.cfunc
def _unify_number(machine: Machine, number: Cell, numeral: str) -> cython.bint:
    value = parse_number(numeral)
    return value is not None and unify(machine, number, to_cell(machine, value))


@cython.cfunc
def _is_spelled(machine: Machine, number: Cell, spelling: Cell) -> cython.bint:
    """Whether to go from the spelling to the number, rather than the other way."""
    if not has_type(number, NUMBER_TYPES):
        return is_variable(number)
    return kind(spelling) == STRING or list_text(machine, spelling) is not None


@cython.cfunc
def _spell_number(machine: Machine, number: Cell, spelling: Cell, form: Word) -> cython.bint:
    if not _is_spelled(machine, number, spelling):
        return _unify_numeral(machine, number, spelling, form)
    value = parse_number(need_spelling(machine, spelling).lstrip())
    if value is None:
        raise error(Term("syntax_error", "illegal_number"))
    return unify(machine, number, to_cell(machine, value))


@builtin("number_codes", MACHINE, HELD, HELD)
def number_codes(machine: Machine) -> bool:
    """Codes spell Number, perhaps after white space. Other text is a syntax error."""
    return _spell_number(machine, held(machine, 0), held(machine, 1), AS_CODES)


@builtin("number_chars", MACHINE, HELD, HELD)
def number_chars(machine: Machine) -> bool:
    """Chars spell Number, perhaps after white space. Other text is a syntax error."""
    return _spell_number(machine, held(machine, 0), held(machine, 1), AS_CHARS)


@builtin("number_string", MACHINE, HELD, HELD)
def number_string(machine: Machine) -> bool:
    """String spells Number. It fails on other text."""
    number: Cell = held(machine, 0)
    string: Cell = held(machine, 1)
    if _is_spelled(machine, number, string):
        return _unify_number(machine, number, need_spelling(machine, string))
    return _unify_numeral(machine, number, string, AS_STRING)


@builtin("atom_number", MACHINE, HELD, HELD)
def atom_number(machine: Machine) -> bool:
    """Atom spells Number. It fails on other text."""
    atom: Cell = held(machine, 0)
    number: Cell = held(machine, 1)
    if is_variable(atom):
        return _unify_numeral(machine, number, atom, AS_ATOM)
    return _unify_number(machine, number, _name_or_string(machine, atom))


@builtin("name", MACHINE, HELD, HELD)
def name(machine: Machine) -> bool:
    """Codes spell Atomic, which is a number if they can be read as one, and else an atom."""
    atomic: Cell = held(machine, 0)
    codes: Cell = held(machine, 1)
    if not _is_spelled(machine, atomic, codes):
        if has_type(atomic, NUMBER_TYPES) or kind(atomic) in (ATOM, STRING):
            return unify_text(machine, codes, need_text(machine, atomic), AS_CODES)
        raise type_error("atomic", to_term(machine, atomic))
    text: str = need_spelling(machine, codes)
    value = parse_number(text)
    return unify(machine, atomic, to_cell(machine, text if value is None else value))


@builtin("char_code", MACHINE, HELD, HELD)
def char_code(machine: Machine) -> bool:
    """Code is the Unicode code point of Char."""
    char: Cell = held(machine, 0)
    code: Cell = held(machine, 1)
    point: Word = small_value(code) if tag(code) == INTEGER else -1
    if not is_variable(code) and (not 0 <= point <= LAST_CODE or 0xD800 <= point <= 0xDFFF):
        expected = "character_code" if has_type(code, INTEGER_TYPES) else "integer"
        raise type_error(expected, to_term(machine, code))
    if is_variable(char) and not is_variable(code):
        return unify(machine, char, machine.symbols.character(point))
    text: str = machine.symbols.name(char) if kind(char) == ATOM else ""
    if len(text) != 1:
        raise type_error("character", to_term(machine, char))
    return unify(machine, code, small(ord(text[0])))


@builtin("string_bytes", MACHINE, CELL, CELL, AN_ATOM)
def string_bytes(machine: Machine, string: Cell, octets: Cell, encoding: str) -> bool:
    """Bytes is the list of the bytes of String in an Encoding such as `utf8`."""
    if encoding not in ENCODINGS:
        raise domain_error("encoding", encoding)
    codec = ENCODINGS[encoding][0]
    try:
        if is_variable(string):
            decoded: str = need_text(machine, octets).encode("latin-1").decode(codec)
            return unify_text(machine, string, decoded, AS_STRING)
        encoded: bytes = need_text(machine, string).encode(codec)
    except UnicodeError:
        raise representation_error("encoding") from None
    return unify_text(machine, octets, encoded.decode("latin-1"), AS_CODES)
