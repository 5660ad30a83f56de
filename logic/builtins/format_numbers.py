"""The digits of the numeric `format/2` directives."""

from typing import Any, Final

import cython

WORD_LIMIT = cython.declare(object, 1 << 63)
ROOM: Final = 64  # for the digits of a word in binary, or in decimal with separators, and a sign


@cython.cfunc
def _digits(magnitude: Any, radix: cython.Py_ssize_t = 10) -> str:
    """Python's own conversion refuses long integers, and knows few radixes."""
    if radix == 10 and magnitude < WORD_LIMIT:
        return str(magnitude)
    import gmpy2

    return str(gmpy2.mpz(magnitude).digits(radix))


@cython.cfunc
@cython.cdivision(True)
def _word_text(
    value: cython.longlong, radix: cython.int, group: cython.Py_ssize_t, separator: str
) -> str:
    """An integer that fits a machine word, written from its last digit to its first."""
    room: bytearray = bytearray(ROOM)
    text: cython.p_uchar = room
    at: cython.Py_ssize_t = ROOM
    rest: cython.longlong = abs(value)
    count: cython.Py_ssize_t = 0
    while rest or not count:
        if group and count and count % group == 0:
            at -= 1
            text[at] = ord(separator)
        digit: cython.int = rest % radix
        rest //= radix
        at -= 1
        count += 1
        text[at] = digit + (ord("0") if digit < 10 else ord("a") - 10)
    if value < 0:
        at -= 1
        text[at] = ord("-")
    written: str = text[at:ROOM].decode("ascii")
    return written


@cython.cfunc
def _grouped(digits: str, size: cython.Py_ssize_t, separator: str) -> str:
    if size == 0 or len(digits) <= size:
        return digits
    first: cython.Py_ssize_t = (len(digits) - 1) % size + 1
    groups = [digits[:first]]
    while first < len(digits):
        groups.append(digits[first : first + size])
        first += size
    return separator.join(groups)


@cython.ccall
def decimal_text(
    value: Any, decimals: cython.Py_ssize_t, group: cython.Py_ssize_t, separator: str
) -> str:
    """An integer with a point before its last decimals, and the digits before that in groups."""
    if type(value) is int and not decimals and -WORD_LIMIT < value < WORD_LIMIT:
        return _word_text(value, 10, group, separator)
    digits: str = _digits(abs(value))
    fraction = ""
    if decimals:
        digits = digits.rjust(decimals + 1, "0")
        digits, fraction = digits[:-decimals], "." + digits[-decimals:]
    return ("-" if value < 0 else "") + _grouped(digits, group, separator) + fraction


@cython.ccall
def radix_text(value: Any, radix: cython.Py_ssize_t) -> str:
    if -WORD_LIMIT < value < WORD_LIMIT:
        return _word_text(value, radix, 0, ",")
    return ("-" if value < 0 else "") + _digits(abs(value), radix)


@cython.ccall
def float_text(value: Any, style: str, precision: cython.Py_ssize_t) -> str:
    """A number in one of C's styles `e`, `f`, `g`, `E` and `G`.

    Rationals and integers wider than a machine word are exact, with halves rounded away from zero.
    """
    if type(value) is float or (type(value) is int and -WORD_LIMIT <= value < WORD_LIMIT):
        return format(float(value), f".{precision}{style}")
    from gmpy2 import mpq

    magnitude = abs(mpq(value))
    if style == "f":
        text = _fixed(magnitude, precision)
    elif style in "eE":
        mantissa, exponent = _scientific(magnitude, precision)
        text = f"{mantissa}{style}{exponent:+03d}"
    else:
        text = _general(magnitude, max(precision, 1), "e" if style == "g" else "E")
    return "-" + text if value < 0 else text


def _scaled(magnitude: Any, exponent: int) -> Any:
    from gmpy2 import mpq

    return magnitude * mpq(10) ** exponent


def _fixed(magnitude: Any, decimals: int) -> str:
    return decimal_text((2 * _scaled(magnitude, decimals) + 1) // 2, decimals, 0, "")


def _scientific(magnitude: Any, decimals: int) -> tuple[str, int]:
    exponent = len(_digits(magnitude.numerator)) - len(_digits(magnitude.denominator))
    if _scaled(magnitude, -exponent) < 1:
        exponent -= 1
    mantissa = _fixed(_scaled(magnitude, -exponent), decimals)
    if mantissa.startswith("10"):
        return _fixed(1, decimals), exponent + 1
    return mantissa, exponent


def _general(magnitude: Any, significant: int, letter: str) -> str:
    text, exponent = _scientific(magnitude, significant - 1)
    suffix = f"{letter}{exponent:+03d}"
    if -4 <= exponent < significant:
        text, suffix = _fixed(magnitude, significant - 1 - exponent), ""
    return (text.rstrip("0").rstrip(".") if "." in text else text) + suffix
