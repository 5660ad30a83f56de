"""Exponentiation, which is exact wherever the operands and the flags allow."""

import math
from typing import Any

from logic.engine.functions.numbers import (
    GMP_BITS,
    ArithmeticContext,
    check_size,
    checked,
    directed,
    exact,
    gmp,
    is_integer,
    pole,
    ratio,
    to_float,
)
from logic.engine.functions.table import evaluable


@evaluable("**", 2, contextual=True)
@evaluable("^", 2, contextual=True)
def power(context: ArithmeticContext, base: Any, exponent: Any) -> Any:
    if exponent == 0 or (type(base) is not float and base == 1):
        return 1
    if type(base) is not float and base == 0:
        if exponent < 0:
            return pole(context, math.inf, "**", 2)
        return 0 if exponent > 0 else checked(context, exponent)
    if type(base) is float or type(exponent) is float:
        return _float_power(context, base, exponent)
    if not is_integer(exponent):
        root = _exact_root(base, exponent.denominator)
        if root is None:
            return _float_power(context, base, exponent)
        return _exact_power(context, root, exponent.numerator)
    if exponent < 0 and base != -1 and is_integer(base) and not context.prefer_rationals:
        return _float_power(context, base, exponent)
    return _exact_power(context, base, exponent)


def _exact_power(context: ArithmeticContext, base: Any, exponent: Any) -> Any:
    if base == -1:
        return -1 if exponent & 1 else 1
    if exponent < 0:
        base, exponent = ratio(1, base), -exponent
    check_size(context, exponent)
    exponent = int(exponent)
    bits = exponent * math.log2(int(abs(base.numerator) * base.denominator))
    check_size(context, bits)
    if type(base) is int and bits > GMP_BITS:
        base = gmp().mpz(base)
    return exact(base**exponent)


def _exact_root(number: Any, degree: Any) -> Any:
    """The root if it is an integer or a rational, or else None."""
    if number < 0 and not degree & 1:
        return None
    roots = []
    for part in (abs(number.numerator), number.denominator):
        root, is_exact = gmp().iroot(part, min(degree, part.bit_length()))
        if not is_exact:
            return None
        roots.append(root)
    return ratio(-roots[0] if number < 0 else roots[0], roots[1])


def _float_power(context: ArithmeticContext, base: Any, exponent: Any) -> float:
    is_root = type(exponent) is not float and exponent.denominator != 1
    x = base if is_root and type(base) is float else to_float(context, base)
    y = to_float(context, exponent)
    is_odd = type(exponent) is not float and exponent.numerator & 1
    if x == 0 and y < 0:
        return pole(context, math.copysign(math.inf, x if is_odd and not is_root else 1), "**", 2)
    if x < 0 and is_root:
        if not exponent.denominator & 1:
            return checked(context, math.nan)
        magnitude = _float_power(context, -x, exponent)
        return -magnitude if is_odd else magnitude
    if context.float_rounding != "to_nearest":
        return checked(context, directed(context, "pow", (x, y)))
    try:
        result = math.pow(x, y)
    except OverflowError:
        result = -math.inf if x < 0 and y % 2 == 1 else math.inf
    except ValueError:
        result = math.nan
    return checked(context, result)
