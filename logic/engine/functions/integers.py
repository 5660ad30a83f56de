"""The functions of integers: division, bits, divisors and `random/1`."""

import math
from typing import Any

import cython

from logic.engine.functions.numbers import (
    GMP_BITS,
    MAX_BITS,
    ArithmeticContext,
    bit_size,
    check_size,
    function_error,
    gmp,
    is_integer,
    wrong_type,
    zero_divisor,
)
from logic.engine.functions.table import evaluable
from logic.syntax.terms import Term


@cython.cfunc
def _integer(number: Any, name: str, arity: cython.int) -> Any:
    if not is_integer(number):
        raise wrong_type("integer", number, name, arity)
    return number


@cython.cfunc
def _at_least(least: cython.int, number: Any, name: str, arity: cython.int) -> Any:
    """The integer, if it is not below `least`, which is 0 or 1."""
    if _integer(number, name, arity) < least:
        domain = "not_less_than_one" if least else "not_less_than_zero"
        raise function_error(Term("domain_error", domain, int(number)), name, arity)
    return number


@cython.cfunc
def _check_division(dividend: Any, divisor: Any, name: str) -> cython.void:
    _integer(dividend, name, 2)
    if not _integer(divisor, name, 2):
        raise zero_divisor(name, 2)


@evaluable("//", 2)
def truncating_division(dividend: Any, divisor: Any) -> Any:
    _check_division(dividend, divisor, "//")
    return dividend // divisor if (dividend < 0) is (divisor < 0) else -(-dividend // divisor)


@evaluable("rem", 2)
def remainder(dividend: Any, divisor: Any) -> Any:
    _check_division(dividend, divisor, "rem")
    return dividend % (divisor if (dividend < 0) is (divisor < 0) else -divisor)


@evaluable("div", 2)
def flooring_division(dividend: Any, divisor: Any) -> Any:
    _check_division(dividend, divisor, "div")
    return dividend // divisor


@evaluable("mod", 2)
def modulo(dividend: Any, divisor: Any) -> Any:
    _check_division(dividend, divisor, "mod")
    return dividend % divisor


@evaluable("gcd", 2)
def greatest_common_divisor(left: Any, right: Any) -> Any:
    _integer(left, "gcd", 2)
    _integer(right, "gcd", 2)
    return (math if type(left) is int and type(right) is int else gmp()).gcd(left, right)


@evaluable("lcm", 2, contextual=True)
def least_common_multiple(context: ArithmeticContext, left: Any, right: Any) -> Any:
    check_size(context, bit_size(_integer(left, "lcm", 2)) + bit_size(_integer(right, "lcm", 2)))
    return (math if type(left) is int and type(right) is int else gmp()).lcm(left, right)


@evaluable("powm", 3, contextual=True)
def modular_power(context: ArithmeticContext, base: Any, exponent: Any, modulus: Any) -> Any:
    for number in (base, exponent, modulus):
        _integer(number, "powm", 3)
    _at_least(0, base, "powm", 3)
    _at_least(0, exponent, "powm", 3)
    _at_least(1, modulus, "powm", 3)
    if context.max_bits < MAX_BITS:  # a sandbox, where the work too must be bounded
        check_size(context, bit_size(exponent) * (bit_size(modulus) / 256) ** 1.5)
    return gmp().powmod(base, exponent, modulus)


@evaluable("/\\", 2)
def bitwise_and(left: Any, right: Any) -> Any:
    return _integer(left, "/\\", 2) & _integer(right, "/\\", 2)


@evaluable("\\/", 2)
def bitwise_or(left: Any, right: Any) -> Any:
    return _integer(left, "\\/", 2) | _integer(right, "\\/", 2)


@evaluable("xor", 2)
def bitwise_xor(left: Any, right: Any) -> Any:
    return _integer(left, "xor", 2) ^ _integer(right, "xor", 2)


@evaluable("\\", 1)
def bitwise_not(number: Any) -> Any:
    return ~_integer(number, "\\", 1)


@cython.cfunc
def _shift(context: ArithmeticContext, number: Any, leftwards: Any) -> Any:
    size: cython.longlong = bit_size(number)
    if leftwards <= 0 or not size:
        return number >> int(min(abs(leftwards), size))
    check_size(context, size + leftwards)
    return (gmp().mpz(number) if leftwards > GMP_BITS else number) << int(leftwards)


@evaluable("<<", 2, contextual=True)
def shift_left(context: ArithmeticContext, number: Any, places: Any) -> Any:
    return _shift(context, _integer(number, "<<", 2), _integer(places, "<<", 2))


@evaluable(">>", 2, contextual=True)
def shift_right(context: ArithmeticContext, number: Any, places: Any) -> Any:
    return _shift(context, _integer(number, ">>", 2), -_integer(places, ">>", 2))


@evaluable("msb", 1)
def most_significant_bit(number: Any) -> Any:
    return bit_size(_at_least(1, number, "msb", 1)) - 1


@evaluable("lsb", 1)
def least_significant_bit(number: Any) -> Any:
    return bit_size(_at_least(1, number, "lsb", 1) & -number) - 1


@evaluable("popcount", 1)
def population_count(number: Any) -> Any:
    return _at_least(0, number, "popcount", 1).bit_count()


@evaluable("getbit", 2)
def get_bit(number: Any, place: Any) -> Any:
    _integer(number, "bit", 2)
    _integer(place, "bit", 2)
    if _at_least(0, place, "bit", 2) >= bit_size(_at_least(0, number, "bit", 2)):
        return 0
    return number >> int(place) & 1 if type(number) is int else int(number.bit_test(place))


@evaluable("random", 1, contextual=True, pure=False)
def random_below(context: ArithmeticContext, limit: Any) -> Any:
    if type(limit) is not int or limit < 1:
        limit = int(_at_least(1, limit, "random", 1))
    bits, draw = limit.bit_length(), context.generator.getrandbits
    while (number := draw(bits)) >= limit:  # as `randrange` does, in half its time
        pass
    return number
