"""The functions that give exact numbers: rounding to an integer, and rationals."""

import math
from collections.abc import Callable
from typing import Any

from logic.engine.errors import evaluation_error
from logic.engine.functions.numbers import (
    ArithmeticContext,
    bit_size,
    check_size,
    checked,
    ratio,
    wrong_type,
    zero_divisor,
)
from logic.engine.functions.table import evaluable


def _half_away_from_zero(number: Any) -> Any:
    whole = int(number)
    if 2 * abs(number - whole) < 1:
        return whole
    return whole + 1 if number > 0 else whole - 1


def _declare_rounding(name: str, to_integer: Callable[[Any], Any]) -> None:
    @evaluable(name, 1)
    def rounded(number: Any) -> Any:
        if type(number) is float and not math.isfinite(number):
            return number
        return to_integer(number) if type(number) is float or number.denominator != 1 else number


_declare_rounding("integer", _half_away_from_zero)
_declare_rounding("round", _half_away_from_zero)
_declare_rounding("truncate", int)
_declare_rounding("floor", math.floor)
_declare_rounding("ceiling", math.ceil)
_declare_rounding("ceil", math.ceil)


@evaluable("float_integer_part", 1, contextual=True)
def integer_part(context: ArithmeticContext, number: Any) -> Any:
    return checked(context, math.modf(number)[1]) if type(number) is float else int(number)


@evaluable("float_fractional_part", 1, contextual=True)
def fractional_part(context: ArithmeticContext, number: Any) -> Any:
    return checked(context, math.modf(number)[0]) if type(number) is float else number - int(number)


def _rational(number: Any, name: str, arity: int) -> Any:
    if type(number) is float:
        raise wrong_type("rational", number, name, arity)
    return number


@evaluable("numerator", 1)
def numerator(number: Any) -> Any:
    return _rational(number, "numerator", 1).numerator


@evaluable("denominator", 1)
def denominator(number: Any) -> Any:
    return _rational(number, "denominator", 1).denominator


@evaluable("rdiv", 2, contextual=True)
def rational_division(context: ArithmeticContext, dividend: Any, divisor: Any) -> Any:
    _rational(dividend, "rdiv", 2)
    if not _rational(divisor, "rdiv", 2):
        raise zero_divisor("/", 2)
    check_size(context, bit_size(dividend) + bit_size(divisor))
    return ratio(dividend, divisor)


def _integer_ratio(number: float) -> tuple[int, int]:
    if not math.isfinite(number):
        raise evaluation_error("undefined" if math.isnan(number) else "rational_overflow")
    return number.as_integer_ratio()


@evaluable("rational", 1)
def rational(number: Any) -> Any:
    return ratio(*_integer_ratio(number)) if type(number) is float else number


@evaluable("rationalize", 1)
def rationalize(number: Any) -> Any:
    """The first convergent of the continued fraction that reads back as the same float."""
    if type(number) is not float:
        return number
    dividend, divisor = _integer_ratio(number)
    top, bottom, last_top, last_bottom = 1, 0, 0, 1
    while not bottom or top / bottom != number:
        (term, divisor), dividend = divmod(dividend, divisor), divisor
        top, last_top = term * top + last_top, top
        bottom, last_bottom = term * bottom + last_bottom, bottom
    return ratio(top, bottom)
