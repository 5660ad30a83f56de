"""The functions that take any kind of number: the four operations, signs and extremes."""

import math
from typing import Any

import cython

from logic.engine.functions.numbers import (
    UNORDERED,
    ArithmeticContext,
    bit_size,
    check_size,
    checked,
    compare_numbers,
    directed,
    exact,
    is_integer,
    pole,
    ratio,
    to_float,
    zero_divisor,
)
from logic.engine.functions.table import evaluable


@cython.cfunc
def _rounded(
    context: ArithmeticContext,
    nearest: cython.double,
    operation: str,
    x: cython.double,
    y: cython.double,
) -> cython.double:
    if context.float_rounding == "to_nearest":
        return checked(context, nearest)
    return checked(context, directed(context, operation, (x, y)))


@cython.cfunc
def _summand(context: ArithmeticContext, number: Any) -> cython.double:
    return number if type(number) is float else to_float(context, number)


@cython.cfunc
def _bounded(context: ArithmeticContext, result: Any) -> Any:
    """A sum or quotient of rationals can be as large as the two together."""
    if not is_integer(result):
        check_size(context, bit_size(result))
    return exact(result)


@evaluable("+", 2, contextual=True)
def add(context: ArithmeticContext, left: Any, right: Any) -> Any:
    if type(left) is float or type(right) is float:
        x: cython.double = _summand(context, left)
        y: cython.double = _summand(context, right)
        return _rounded(context, x + y, "add", x, y)
    return _bounded(context, left + right)


@evaluable("-", 2, contextual=True)
def subtract(context: ArithmeticContext, left: Any, right: Any) -> Any:
    if type(left) is float or type(right) is float:
        x: cython.double = _summand(context, left)
        y: cython.double = _summand(context, right)
        return _rounded(context, x - y, "sub", x, y)
    return _bounded(context, left - right)


@evaluable("*", 2, contextual=True)
def multiply(context: ArithmeticContext, left: Any, right: Any) -> Any:
    if type(left) is float or type(right) is float:
        x: cython.double = _summand(context, left)
        y: cython.double = _summand(context, right)
        return _rounded(context, x * y, "mul", x, y)
    check_size(context, bit_size(left) + bit_size(right))
    return exact(left * right)


@evaluable("/", 2, contextual=True)
def divide(context: ArithmeticContext, left: Any, right: Any) -> Any:
    if type(right) is float and math.isinf(right):
        return checked(context, (left or 0.0) / right) if type(left) is float else 0
    if type(left) is not float and type(right) is not float and not context.iso:
        if not right:
            if left:
                return pole(context, math.inf if left > 0 else -math.inf, "/", 2)
            if context.float_undefined == "error":
                raise zero_divisor("/", 2)
            return math.nan
        if context.prefer_rationals or not (is_integer(left) and is_integer(right)):
            return _bounded(context, ratio(left, right))
        quotient, remainder = divmod(left, right)
        if not remainder:
            return quotient
    x: cython.double = to_float(context, left)
    y: cython.double = to_float(context, right)
    if y != 0:
        return _rounded(context, x / y, "div", x, y)
    signed: cython.double = x * math.copysign(math.inf, y)
    if x == 0 or not math.isfinite(x):
        return checked(context, signed)
    return pole(context, signed, "/", 2)


@evaluable("-", 1)
def negate(number: Any) -> Any:
    return number if number != number else -number


@evaluable("+", 1)
@evaluable("eval", 1)
def identity(number: Any) -> Any:
    return number


@evaluable("abs", 1)
def absolute(number: Any) -> Any:
    return abs(number)


@evaluable("sign", 1)
def sign(number: Any) -> Any:
    if number != number:
        return number
    unit = (number > 0) - (number < 0)
    return float(unit) if type(number) is float else unit


@cython.cfunc
def _is_negative(number: Any) -> cython.bint:
    return math.copysign(1, number) < 0 if type(number) is float else number < 0


@evaluable("copysign", 2)
def copy_sign(magnitude: Any, model: Any) -> Any:
    return -abs(magnitude) if _is_negative(model) else abs(magnitude)


@cython.cfunc
def _extreme(left: Any, right: Any, wanted: cython.int) -> Any:
    """Of equal numbers, -0.0 is the lesser zero, and otherwise a float wins."""
    order: cython.int = compare_numbers(left, right)
    if order == UNORDERED:
        return right if left != left else left
    if order == 0:
        order = _is_negative(right) - _is_negative(left)
    if order == 0:
        return left if type(left) is float else right
    return left if order == wanted else right


@evaluable("max", 2)
def maximum(left: Any, right: Any) -> Any:
    return _extreme(left, right, 1)


@evaluable("min", 2)
def minimum(left: Any, right: Any) -> Any:
    return _extreme(left, right, -1)
