"""The kinds of number, the flags that govern them, and conversion and comparison across kinds.

An integer is an `int` or a `gmpy2.mpz`, and a rational is a `gmpy2.mpq` whose denominator is not
1. gmpy2 is slow to import, so it waits until an integer outgrows `GMP_BITS` or a rational appears.
It would turn a mix of its numbers and floats into `mpfr`, so floats are always converted first.
"""

import math
from typing import Any, Final

import cython

from logic.engine.errors import (
    PrologError,
    error,
    evaluation_error,
    indicator,
    resource_error,
)
from logic.syntax.terms import Term, Var

UNORDERED: Final = 2
GMP_BITS: Final = 1024
MAX_BITS: Final = 1 << 31

_gmpy2: Any = None
_mpz = cython.declare(object, None)


@cython.final
@cython.cclass
class ArithmeticContext:
    """What one knowledge base adds to arithmetic: Prolog flags, a size limit and randomness."""

    prefer_rationals: cython.bint
    iso: cython.bint
    float_overflow: str
    float_zero_div: str
    float_undefined: str
    float_rounding: str
    max_bits: cython.longlong
    _generator: Any

    def __init__(self) -> None:
        self.prefer_rationals = False
        self.iso = False
        self.float_overflow = "error"
        self.float_zero_div = "error"
        self.float_undefined = "error"
        self.float_rounding = "to_nearest"
        self.max_bits = MAX_BITS
        self._generator = None

    @property
    def generator(self) -> Any:
        """The `random.Random` behind `random/1` and `random_float/0`."""
        if self._generator is None:
            import random

            self._generator = random.Random()
        return self._generator


@cython.ccall
def gmp() -> Any:
    """The module `gmpy2`."""
    global _gmpy2, _mpz
    if _gmpy2 is None:
        import gmpy2

        _mpz = gmpy2.mpz
        _gmpy2 = gmpy2
    return _gmpy2


@cython.ccall
def is_integer(number: Any) -> cython.bint:
    kind: Any = type(number)
    if kind is int or kind is _mpz:
        return True
    return kind is not float and kind is gmp().mpz


@cython.ccall
def bit_size(number: Any) -> cython.longlong:
    """The bits in an integer, or in both parts of a rational."""
    bits: cython.longlong
    if type(number) is _mpz:
        bits = len(number)  # far quicker than `bit_length`, but 1 for zero
        return bits if bits > 1 else 1 if number else 0
    if is_integer(number):
        return int(number.bit_length())
    return bit_size(number.numerator) + bit_size(number.denominator)


@cython.ccall
def check_size(context: ArithmeticContext, bits: Any) -> cython.void:
    """Refuse a result of this many bits before it is computed: GMP aborts if it cannot allocate."""
    if bits > context.max_bits:
        raise resource_error("stack")


@cython.ccall
def exact(number: Any) -> Any:
    """An integer or rational result in the form that is best to go on with."""
    kind: Any = type(number)
    if kind is int:
        return gmp().mpz(number) if number.bit_length() > GMP_BITS else number
    if kind is _mpz or number.denominator != 1:
        return number
    return number.numerator


@cython.ccall
def ratio(numerator: Any, denominator: Any) -> Any:
    return exact(gmp().mpq(numerator, denominator))


@cython.ccall
def checked(context: ArithmeticContext, value: cython.double) -> cython.double:
    """The float itself, unless the flags make its kind an error."""
    if value - value == 0:
        return value
    if value != value:
        if context.float_undefined == "error":
            raise evaluation_error("undefined")
    elif context.float_overflow == "error":
        raise evaluation_error("float_overflow")
    return value


@cython.ccall
def nearest_float(number: Any) -> cython.double:
    """The nearest float, which may be infinite."""
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


@cython.ccall
def to_float(context: ArithmeticContext, number: Any) -> cython.double:
    """An operand as a float."""
    if type(number) is not float and context.float_rounding != "to_nearest":
        return checked(context, directed(context, "mpfr", (number,)))
    return checked(context, nearest_float(number))


@cython.ccall
def directed(context: ArithmeticContext, operation: str, operands: tuple[Any, ...]) -> Any:
    """The float from an operation of gmpy2, rounded the way `roundtoward/2` asked."""
    library = gmp()
    modes = {
        "to_positive": library.RoundUp,
        "to_negative": library.RoundDown,
        "to_zero": library.RoundToZero,
    }
    with library.context(library.ieee(64), round=modes[context.float_rounding]):
        exactly = [library.mpfr(operand) for operand in operands]
        result = (pow if operation == "pow" else getattr(library, operation))(*exactly)
        return float(result[0] if operation == "lgamma" else result)


@cython.ccall
def compare_numbers(left: Any, right: Any) -> cython.int:
    """-1, 0, 1 or `UNORDERED`. Beside a float, any other number counts as the nearest float."""
    if type(left) is float:
        right = nearest_float(right)
    elif type(right) is float:
        left = nearest_float(left)
    if left == right:
        return 0
    if left < right:
        return -1
    return 1 if left > right else UNORDERED


@cython.ccall
def to_python(number: Any) -> Any:
    """A number as an `int`, a `float` or a `Fraction`."""
    if type(number) is int or type(number) is float:
        return number
    if is_integer(number):
        return int(number)
    from fractions import Fraction

    return Fraction(int(number.numerator), int(number.denominator))


@cython.ccall
def from_python(number: Any) -> Any:
    """An `int`, a `float` or a `Fraction` as the functions take it."""
    if type(number) is int or type(number) is float:
        return number
    if number.denominator == 1:
        return int(number.numerator)
    return ratio(number.numerator, number.denominator)


def function_error(formal: Any, name: str, arity: int) -> PrologError:
    return error(formal, Term("context", indicator(name, arity), Var()))


def wrong_type(expected: str, number: Any, name: str, arity: int) -> PrologError:
    return function_error(Term("type_error", expected, to_python(number)), name, arity)


def zero_divisor(name: str, arity: int) -> PrologError:
    return function_error(Term("evaluation_error", "zero_divisor"), name, arity)


def pole(context: ArithmeticContext, infinity: float, name: str, arity: int) -> float:
    """The result of a float division by zero."""
    if context.float_zero_div == "error":
        raise zero_divisor(name, arity)
    return infinity
