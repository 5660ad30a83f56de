"""Predicates on numbers, beside `is/2`: relations on integers, parts of floats, and seeds."""

import math
import sys
from collections.abc import Iterator
from typing import Any

import cython

from logic.engine.arithmetic import FUNCTION_NUMBERS, ROUND_TOWARD
from logic.engine.cells import (
    INTEGER,
    INTEGER_TYPES,
    RATIONAL_TYPES,
    Cell,
    has_type,
    is_small,
    is_variable,
    small,
    small_value,
    tag,
)
from logic.engine.convert import number_cell, to_term
from logic.engine.errors import domain_error, evaluation_error, instantiation_error, type_error
from logic.engine.foreign import CELL, HELD, MACHINE, NUMBER, OUT, TERM, builtin, held, maybe
from logic.engine.foreign import INTEGER as AN_INTEGER
from logic.engine.functions.numbers import ArithmeticContext, gmp, nearest_float, zero_divisor
from logic.engine.machine import Machine
from logic.engine.unify import number_value, unify
from logic.engine.words import Word
from logic.syntax.terms import Term, Var, is_compound

FUNCTION_KEYS = (*FUNCTION_NUMBERS, (ROUND_TOWARD, 2))
GENERATOR_STATE = "<625I"  # the words of a Mersenne Twister, and its position in them


@cython.cfunc
def _check_integer(machine: Machine, cell: Cell) -> None:
    if not (is_variable(cell) or has_type(cell, INTEGER_TYPES)):
        raise type_error("integer", to_term(machine, cell))


@cython.cfunc
def _check_natural(machine: Machine, cell: Cell) -> None:
    if tag(cell) == INTEGER and small_value(cell) >= 0:
        return
    _check_integer(machine, cell)
    if not is_variable(cell) and number_value(machine, cell) < 0:
        raise domain_error("not_less_than_zero", to_term(machine, cell))


@cython.cfunc
def _unify_sum(machine: Machine, result: Cell, left: Cell, sign: Word, right: Cell) -> cython.bint:
    if is_variable(left) or is_variable(right):
        raise instantiation_error()
    if tag(left) == INTEGER and tag(right) == INTEGER:
        total: Word = small_value(left) + sign * small_value(right)
        if is_small(total):
            return unify(machine, result, small(total))
    value = number_value(machine, left) + sign * number_value(machine, right)
    return unify(machine, result, number_cell(machine, value))


@builtin("succ", MACHINE, HELD, HELD)
def successor(machine: Machine) -> bool:
    """After is one more than the natural number Before. Either may be unbound."""
    before: Cell = held(machine, 0)
    after: Cell = held(machine, 1)
    _check_natural(machine, before)
    _check_natural(machine, after)
    if is_variable(before):
        return after != small(0) and _unify_sum(machine, before, after, -1, small(1))
    return _unify_sum(machine, after, before, 1, small(1))


@builtin("plus", MACHINE, HELD, HELD, HELD)
def plus(machine: Machine) -> bool:
    """Total is the sum of the integers Left and Right. Any one may be unbound."""
    left: Cell = held(machine, 0)
    right: Cell = held(machine, 1)
    total: Cell = held(machine, 2)
    _check_integer(machine, left)
    _check_integer(machine, right)
    _check_integer(machine, total)
    if is_variable(left):
        return _unify_sum(machine, left, total, -1, right)
    if is_variable(right):
        return _unify_sum(machine, right, total, -1, left)
    return _unify_sum(machine, total, left, 1, right)


@builtin("divmod", MACHINE, CELL, CELL, CELL, CELL)
def divide(machine: Machine, dividend: Cell, divisor: Cell, quotient: Cell, rest: Cell) -> bool:
    """Quotient is `Dividend div Divisor`, and Remainder is `Dividend mod Divisor`."""
    _check_integer(machine, dividend)
    _check_integer(machine, divisor)
    if is_variable(dividend) or is_variable(divisor):
        raise instantiation_error()
    if divisor == small(0):
        raise zero_divisor("divmod", 2)
    whole, left_over = divmod(number_value(machine, dividend), number_value(machine, divisor))
    return unify(machine, quotient, number_cell(machine, whole)) and unify(
        machine, rest, number_cell(machine, left_over)
    )


@builtin("nth_integer_root_and_remainder", AN_INTEGER, AN_INTEGER, OUT, OUT)
def integer_root(degree: Any, number: Any) -> tuple[Any, Any]:
    """`Root ** N + Remainder` is Integer, for the Root that is largest in size."""
    if degree < 1:
        raise domain_error("not_less_than_one", degree)
    if number < 0 and degree % 2 == 0:
        raise evaluation_error("undefined")
    root, rest = gmp().iroot_rem(abs(number), min(degree, number.bit_length() + 1))
    return (-int(root), -int(rest)) if number < 0 else (int(root), int(rest))


@builtin("rational", MACHINE, CELL, OUT, OUT)
def rational_parts(machine: Machine, number: Cell) -> tuple[Any, Any] | None:
    """Number is an integer or a rational with this Numerator and Denominator."""
    if not has_type(number, RATIONAL_TYPES):
        return None
    value = number_value(machine, number)
    return int(value.numerator), int(value.denominator)


@builtin("float_class", TERM, OUT)
def float_class(number: Any) -> str:
    """The Class of Float is `nan`, `infinite`, `zero`, `subnormal` or `normal`."""
    if type(number) is not float:
        raise type_error("float", number)
    if not math.isfinite(number):
        return "nan" if math.isnan(number) else "infinite"
    return "zero" if not number else "subnormal" if abs(number) < sys.float_info.min else "normal"


@builtin("float_parts", NUMBER, OUT, OUT, OUT)
def float_parts(number: Any) -> tuple[Any, ...]:
    """Float is `Mantissa * Base ** Exponent`, where Base is 2 and Mantissa is from 0.5 up to 1."""
    mantissa, exponent = math.frexp(nearest_float(number))
    return mantissa, 2, exponent


@builtin("bounded_number", maybe(NUMBER), maybe(NUMBER), NUMBER)
def bounded_number(low: Any, high: Any, number: Any) -> tuple[Any, Any] | None:
    """`Low < Number < High`. A bound that is not given becomes the nearest of its kind."""
    below: Any
    above: Any
    if type(number) is int:
        below, above = number - 1, number + 1
    elif math.isfinite(middle := nearest_float(number)):
        below, above = math.nextafter(middle, -math.inf), math.nextafter(middle, math.inf)
    else:
        return None
    low, high = below if low is None else low, above if high is None else high
    return (low, high) if low < number < high else None


@builtin("current_arithmetic_function", maybe(TERM), solutions=True)
def current_arithmetic_function(head: Any) -> Any:
    """Head is the most general term of an evaluable function."""
    if head is None:
        return _function_heads()
    if type(head) not in (str, Term):
        raise type_error("callable", head)
    key = (head, 0) if type(head) is str else (head.name, len(head.args))
    return [...] if key in FUNCTION_KEYS else []


def _function_heads() -> Iterator[Any]:
    for name, arity in FUNCTION_KEYS:
        yield Term(name, *[Var() for _ in range(arity)]) if arity else name


@builtin("set_random", MACHINE, TERM)
def set_random(machine: Machine, option: Any) -> None:
    """Restarts the random numbers from `seed(Integer)`, `seed(random)` or `state(State)`."""
    import struct

    if type(option) is not Term or len(option.args) != 1:
        raise type_error("random_option", option)
    generator = machine.program.state(ArithmeticContext).generator
    value = option.args[0]
    if option.name == "seed":
        if type(value) is not int and value != "random":
            raise type_error("seed", value)
        generator.seed(None if value == "random" else value)
    elif option.name == "state":
        try:
            packed = int.to_bytes(value, struct.calcsize(GENERATOR_STATE))
            generator.setstate((generator.VERSION, struct.unpack(GENERATOR_STATE, packed), None))
        except TypeError, ValueError, OverflowError:
            raise type_error("state", value) from None
    else:
        raise domain_error("random_option", option)


@builtin("random_property", MACHINE, maybe(TERM))
def random_property(machine: Machine, option: Any) -> Any:
    """`state(State)` is where the random numbers are now, as set_random/1 takes it."""
    import struct

    if option is not None and not is_compound(option, "state", 1):
        return None
    words = machine.program.state(ArithmeticContext).generator.getstate()[1]
    return Term("state", int.from_bytes(struct.pack(GENERATOR_STATE, *words)))
