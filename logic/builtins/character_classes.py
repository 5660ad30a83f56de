"""The classes of `char_type/2`, on character codes, and case conversion.

They follow a C library's UTF-8 locale, whatever the locale of the process. Case maps one
character to one character, so `ß` has no upper case and a final sigma gets no special form.
"""

import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

from logic.syntax import tokens

CODES = range(0x110000)
ASCII = range(128)
NO_BREAK_SPACES = "\xa0\u2007\u202f"
SEPARATOR_CONTROLS = "\x1c\x1d\x1e\x1f\x85"
CLOSING_BRACKETS = {ord(pair[0]): ord(pair[1]) for pair in ("()", "[]", "{}")}


def upper_code(code: int) -> int:
    for mapped in (chr(code).upper(), chr(code).title()):
        if len(mapped) == 1:
            return ord(mapped)
    return code


def lower_code(code: int) -> int:
    return ord(chr(code).lower()[0])


def upper_case(text: str) -> str:
    mapped = text.upper()
    return mapped if len(mapped) == len(text) else "".join(chr(upper_code(ord(c))) for c in text)


def lower_case(text: str) -> str:
    return text.replace("İ", "i").replace("Σ", "\N{GREEK SMALL LETTER SIGMA}").lower()


def _is_alphabetic(character: str) -> bool:
    if character.isalpha() or character.isascii():
        return character.isalpha()
    category = unicodedata.category(character)
    if category == "Mn":
        # Vowel signs count as letters, and accents do not.
        return unicodedata.combining(character) == 0 or 9 < unicodedata.combining(character) < 200
    return category in ("Nl", "Nd", "Mc") or character.isupper() or character.islower()


def _is_alphanumeric(character: str) -> bool:
    return character.isdecimal() or _is_alphabetic(character)


def _is_space(character: str) -> bool:
    return character.isspace() and character not in NO_BREAK_SPACES + SEPARATOR_CONTROLS


def _is_printable(character: str) -> bool:
    return unicodedata.category(character) not in ("Cc", "Zl", "Zp", "Cn", "Cs")


def _is_graphic(character: str) -> bool:
    return _is_printable(character) and not _is_space(character)


def _continues_identifier(character: str) -> bool:
    shape = tokens.shape(character)
    return shape.isalnum() or shape in ("_", tokens.MARK)


class Property(NamedTuple):
    """A class of characters. Only the codes in `among` can belong to it."""

    holds: Callable[[str], bool]
    among: Iterable[int] = CODES


def _one_of(characters: str) -> Property:
    return Property(characters.__contains__, sorted(map(ord, characters)))


PROPERTIES = {
    "alnum": Property(_is_alphanumeric),
    "alpha": Property(_is_alphabetic),
    "csym": Property(lambda c: c == "_" or _is_alphanumeric(c)),
    "csymf": Property(lambda c: c == "_" or _is_alphabetic(c)),
    "prolog_var_start": Property(lambda c: c == "_" or tokens.shape(c).isupper()),
    "prolog_atom_start": Property(lambda c: tokens.shape(c).islower()),
    "prolog_identifier_continue": Property(_continues_identifier),
    "prolog_symbol": Property(lambda c: tokens.shape(c) in "+-*/\\^<>=~:.?@#$&" + tokens.SYMBOL),
    "decimal": Property(str.isdecimal),
    "ascii": Property(str.isascii, ASCII),
    "white": _one_of(" \t"),
    "cntrl": Property(lambda c: unicodedata.category(c) in ("Cc", "Zl", "Zp"), range(0x202A)),
    "digit": _one_of("0123456789"),
    "space": Property(_is_space, range(0x3001)),
    "print": Property(_is_printable),
    "graph": Property(_is_graphic),
    "lower": Property(lambda c: c.islower() or upper_code(ord(c)) != ord(c)),
    "upper": Property(lambda c: c.isupper() or c.istitle()),
    "punct": Property(lambda c: _is_graphic(c) and not _is_alphanumeric(c)),
    "end_of_line": _one_of("\n\v\f\r"),
    "newline": _one_of("\n"),
    "period": _one_of(".?!"),
    "quote": _one_of("'\"`"),
}


class Relation(NamedTuple):
    """A class that pairs each of its codes with a value: a weight, or else another code.

    `inverse` gives the one code that goes with a value, where there is just one.
    """

    value: Callable[[int], int | None]
    inverse: Callable[[int], int | None] | None = None
    is_weight: bool = False
    among: Iterable[int] = CODES


def _within(case: str, convert: Callable[[int], int]) -> Callable[[int], int | None]:
    return lambda code: convert(code) if PROPERTIES[case].holds(chr(code)) else None


def _digits(digits: str) -> Relation:
    weights = {ord(form): weight for weight, c in enumerate(digits) for form in (c.upper(), c)}
    codes = {weight: code for code, weight in weights.items()}
    return Relation(weights.get, codes.get, True, sorted(weights))


RELATIONS = {
    "upper": Relation(_within("upper", lower_code), _within("lower", upper_code)),
    "lower": Relation(_within("lower", upper_code), _within("upper", lower_code)),
    "to_lower": Relation(upper_code, lower_code),
    "to_upper": Relation(lower_code, upper_code),
    "paren": Relation(CLOSING_BRACKETS.get, among=CLOSING_BRACKETS),
    "decimal": Relation(lambda code: unicodedata.decimal(chr(code), None), is_weight=True),
    "digit": _digits("0123456789"),
    "xdigit": _digits("0123456789abcdef"),
}
