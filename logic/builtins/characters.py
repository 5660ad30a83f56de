"""Classifying characters, and changing case."""

from collections.abc import Iterator
from typing import Any, Final

import cython

from logic.builtins.character_classes import (
    PROPERTIES,
    RELATIONS,
    lower_case,
    lower_code,
    upper_case,
    upper_code,
)
from logic.builtins.streams import END_OF_FILE
from logic.builtins.text import AS_ATOM, AS_STRING, ATOMIC, LAST_CODE, unify_text
from logic.engine.cells import (
    ATOM,
    INTEGER,
    STRUCTURE,
    Cell,
    argument,
    functor_arity,
    functor_of,
    is_variable,
    kind,
    small,
    small_value,
    tag,
)
from logic.engine.convert import to_term
from logic.engine.errors import domain_error, instantiation_error, type_error
from logic.engine.foreign import HELD, MACHINE, builtin, held, maybe
from logic.engine.machine import Machine
from logic.engine.unify import unify
from logic.engine.words import Word
from logic.syntax.terms import Term, Var

_HOLDS = ((..., ...),)
ASCII: Final = 128
# For each class that has been asked about, its answer for each code.
_ASCII_PROPERTIES = cython.declare(dict, {})
_ASCII_RELATIONS = cython.declare(dict, {})


@builtin("upcase_atom", MACHINE, ATOMIC, HELD)
def upcase_atom(machine: Machine, text: str) -> bool:
    """The atom Upper is Text in upper case."""
    return unify_text(machine, held(machine, 1), _upper(text), AS_ATOM)


@builtin("downcase_atom", MACHINE, ATOMIC, HELD)
def downcase_atom(machine: Machine, text: str) -> bool:
    """The atom Lower is Text in lower case."""
    return unify_text(machine, held(machine, 1), _lower(text), AS_ATOM)


@builtin("string_upper", MACHINE, ATOMIC, HELD)
def string_upper(machine: Machine, text: str) -> bool:
    """The string Upper is Text in upper case."""
    return unify_text(machine, held(machine, 1), _upper(text), AS_STRING)


@builtin("string_lower", MACHINE, ATOMIC, HELD)
def string_lower(machine: Machine, text: str) -> bool:
    """The string Lower is Text in lower case."""
    return unify_text(machine, held(machine, 1), _lower(text), AS_STRING)


@cython.cfunc
def _upper(text: str) -> str:
    return text.upper() if text.isascii() else upper_case(text)


@cython.cfunc
def _lower(text: str) -> str:
    return text.lower() if text.isascii() else lower_case(text)


@builtin("char_type", MACHINE, maybe(HELD), maybe(HELD), solutions=True)
def char_type(machine: Machine) -> Any:
    """Char is of a Type such as `alpha`, `digit(Weight)` or `upper(Lower)`."""
    return _classify_arguments(machine, True)


@builtin("code_type", MACHINE, maybe(HELD), maybe(HELD), solutions=True)
def code_type(machine: Machine) -> Any:
    """As char_type/2, with character codes for results."""
    return _classify_arguments(machine, False)


@cython.cfunc
def _classify_arguments(machine: Machine, as_characters: cython.bint) -> Any:
    """The usual questions, on an ASCII character, are answered from a table."""
    character: Cell = held(machine, 0)
    category: Cell = held(machine, 1)
    code: Word = small_value(character) if tag(character) == INTEGER else -1
    if kind(character) == ATOM and len(machine.symbols.name(character)) == 1:
        code = ord(machine.symbols.name(character)[0])
    values: list[Any] | None
    if 0 <= code < ASCII and kind(category) == ATOM:
        values = _ASCII_PROPERTIES.get(machine.symbols.name(category))
        if values is not None:
            return values[code]
    elif 0 <= code < ASCII and tag(category) == STRUCTURE:
        key: Cell = functor_of(machine.words, category)
        values = _ASCII_RELATIONS.get(machine.symbols.name(key))
        if values is not None and functor_arity(key) == 1:
            result: Cell = argument(machine.words, category, 0)
            if values[code] is None and is_variable(result):
                return False
            if is_variable(result):
                value: Word = values[code]
                is_shown = as_characters and not RELATIONS[machine.symbols.name(key)].is_weight
                cell: Cell = machine.symbols.character(value) if is_shown else small(value)
                return unify(machine, result, cell)
    return _classify(
        None if is_variable(character) else to_term(machine, character),
        None if is_variable(category) else to_term(machine, category),
        _as_character if as_characters else int,
    )


def _as_character(code: Word) -> str:
    return "end_of_file" if code == END_OF_FILE else chr(code)


@cython.cfunc
def _code(character: Any) -> Word:
    if isinstance(character, str) and len(character) == 1:
        return ord(character)
    if character == "end_of_file":
        return END_OF_FILE
    if type(character) is not int or character < END_OF_FILE:
        raise type_error("character", character)
    if character > LAST_CODE:
        raise domain_error("character", character)
    return character


@cython.cfunc
def _classify(character: Any, category: Any, show: Any) -> Any:
    """The solutions (Char, Type), where `show` gives the form of a code."""
    if category is None:
        if character is None:
            raise instantiation_error()
        return _categories(_code(character), show)
    if type(category) is str and category in PROPERTIES:
        if character is None:
            return _members(PROPERTIES[category], show)
        return _HOLDS if _has_property(_code(character), category) else ()
    if category == "end_of_file":
        is_end = character is None or _code(character) == END_OF_FILE
        return ((show(END_OF_FILE) if character is None else ..., ...),) if is_end else ()
    if type(category) is Term and len(category.args) == 1 and category.name in RELATIONS:
        return _relate(character, category.name, category.args[0], show)
    raise type_error("char_type", category)


@cython.cfunc
def _has_property(code: Word, name: str) -> cython.bint:
    if name not in _ASCII_PROPERTIES:
        _ASCII_PROPERTIES[name] = [bool(PROPERTIES[name].holds(chr(c))) for c in range(ASCII)]
    return code != END_OF_FILE and PROPERTIES[name].holds(chr(code))


def _members(category: Any, show: Any) -> Iterator[Any]:
    return ((show(code), ...) for code in category.among if category.holds(chr(code)))


def _categories(code: Word, show: Any) -> Iterator[Any]:
    if code == END_OF_FILE:
        yield ..., "end_of_file"
        return
    for name in PROPERTIES:
        if _has_property(code, name):
            yield ..., name
    for name in RELATIONS:
        yield from _relate(code, name, Var(), show)


@cython.cfunc
def _relate(character: Any, name: str, given: Any, show: Any) -> Any:
    relation = RELATIONS[name]
    if name not in _ASCII_RELATIONS:
        _ASCII_RELATIONS[name] = [relation.value(c) for c in range(ASCII)]
    if type(given) is Var:
        given = None
    elif not relation.is_weight:
        given = _code(given)
    elif type(given) is not int:
        return ()
    if given == END_OF_FILE:
        return ()
    if character is None:
        if given is None or relation.inverse is None:
            return _pairs(name, given, show)
        found = relation.inverse(given)
        return () if found is None else ((show(found), ...),)
    code: Word = _code(character)
    value = None if code == END_OF_FILE else relation.value(code)
    if value is None:
        return ()
    if given is None:
        return ((..., Term(name, value if relation.is_weight else show(value))),)
    is_other_case = (name == "to_lower" and lower_code(given) == code) or (
        name == "to_upper" and upper_code(given) == code
    )
    return _HOLDS if given == value or is_other_case else ()


def _pairs(name: str, given: Any, show: Any) -> Iterator[Any]:
    relation = RELATIONS[name]
    for code in relation.among:
        value = relation.value(code)
        if value is not None and given in (None, value):
            yield show(code), Term(name, value if relation.is_weight else show(value))
