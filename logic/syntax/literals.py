"""The values of number tokens and quoted tokens. Each function takes the token and its offset."""

import math
from typing import Any

from logic.syntax.errors import ReadError
from logic.syntax.terms import Term

# Python can be set to refuse longer decimal integers, and is quadratic on them.
SHORT_DIGITS = 640
ESCAPES = dict(zip("abefnrstv\\'\"`", "\a\b\x1b\f\n\r \t\v\\'\"`", strict=True))
RADIXES = {"0b": 2, "0o": 8, "0x": 16}
HEXADECIMAL = "0123456789abcdefABCDEF"
OCTAL = "01234567"


def _digits(digits: str, base: int) -> int:
    digits = "".join(digits.replace("_", " ").split())
    if len(digits) <= SHORT_DIGITS:
        return int(digits, base)
    import gmpy2

    if not digits.isascii():
        digits = "".join(str(int(digit)) for digit in digits)
    return int(gmpy2.mpz(digits, base))


def integer(token: str, offset: int) -> int:
    return _digits(token, 10)


def radix(token: str, offset: int) -> int:
    prefix, quote, digits = token.partition("'")
    base = int(prefix) if quote else RADIXES[token[:2]]
    digits = digits if quote else token[2:]
    message = f"expected only digits of base {base} in this number"
    if not digits[:1].isalnum() or int(digits[0], 36) >= base:
        raise ReadError("illegal_number", message, offset)
    if any(digit.isalnum() and int(digit, 36) >= base for digit in set(digits)):
        raise ReadError("operator_expected", message, offset)
    return _digits("0" + digits, base)


def rational(token: str, offset: int) -> Any:
    from fractions import Fraction

    numerator, denominator = (_digits(part, 10) for part in token.split("r"))
    if denominator == 0:
        raise ReadError("illegal_number", "a rational's denominator cannot be 0", offset)
    value = Fraction(numerator, denominator)
    return value.numerator if value.denominator == 1 else value


def real(token: str, offset: int) -> float:
    if token.endswith("Inf"):
        return math.inf
    if token.endswith("NaN"):
        if not 1 < float(token[:-3]) < 2:
            raise ReadError("numeric constant out of range", "write NaN as 1.5NaN", offset)
        return math.nan
    value = float(token)
    if value == math.inf:
        raise ReadError("float_overflow", "this number is too large for a float", offset)
    return value


def character(token: str, offset: int) -> int:
    if token[2] != "\\":
        return ord(token[2])
    if token[3:] == "\n":
        return ord("\n")
    try:
        text, end = _escape(token, 2, offset)
    except ReadError as error:
        raise ReadError("illegal_number", error.message, offset) from None
    if not text or end < len(token):
        raise ReadError("illegal_number", "expected one character after 0'", offset)
    return ord(text)


NUMBERS = {
    "INTEGER": integer,
    "RADIX": radix,
    "RATIONAL": rational,
    "FLOAT": real,
    "CHARACTER": character,
}


def unquote(token: str, offset: int) -> str:
    """The text between the quotes, with its escape sequences replaced."""
    quote, body = token[0], token[1:-1]
    pieces = []
    position = 0
    while (backslash := body.find("\\", position)) >= 0:
        pieces.append(body[position:backslash].replace(quote * 2, quote))
        text, position = _escape(body, backslash, offset + 1)
        pieces.append(text)
    pieces.append(body[position:].replace(quote * 2, quote))
    return "".join(pieces)


def _span(text: str, position: int, characters: str) -> int:
    while position < len(text) and text[position] in characters:
        position += 1
    return position


def _escape(text: str, start: int, offset: int) -> tuple[str, int]:
    """What the escape sequence at `start` stands for, and where it ends."""
    letter, after = text[start + 1 : start + 2], start + 2
    offset += start
    if letter in ESCAPES:
        return ESCAPES[letter], after
    if letter == "c":
        return "", _span(text, after, " \t\n\v\f\r")
    if letter == "\n" or text.startswith("\r\n", start + 1):
        return "", _span(text, text.index("\n", start) + 1, " \t\v\f\r")
    if letter in ("u", "U"):
        size = 4 if letter == "u" else 8
        if _span(text[after : after + size], 0, HEXADECIMAL) < size:
            message = f"expected {size} hexadecimal digits after \\{letter}"
            raise ReadError("Illegal \\u or \\U sequence", message, offset)
        return _from_code(int(text[after : after + size], 16), offset), after + size
    first, digits, base = (after, HEXADECIMAL, 16) if letter == "x" else (start + 1, OCTAL, 8)
    end = _span(text, first, digits)
    if end == first:
        message = "unknown escape sequence; write \\\\ for a backslash"
        raise ReadError(Term("undefined_char_escape", letter), message, offset)
    return _from_code(int(text[first:end], base), offset), end + text.startswith("\\", end)


def _from_code(code: int, offset: int) -> str:
    if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        raise ReadError("Illegal character code", "no Unicode character has this code", offset)
    return chr(code)
