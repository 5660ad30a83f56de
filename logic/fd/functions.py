"""The constraint z = f(x, y), for the functions that are not linear.

Known operands go to the engine's arithmetic, which defines each function. Until then a function
narrows bounds as far as its rule here allows. Under reification a partial function has a Boolean
that says whether it is defined; where it is not, z is 0.
"""

from math import log2
from typing import Any, Final

import cython

from logic.engine.arithmetic import (
    ABS,
    DIV,
    FUNCTION_NUMBERS,
    MAX,
    MIN,
    MOD,
    POWER,
    QUOTIENT,
    REM,
    TIMES,
)
from logic.engine.functions.numbers import gmp
from logic.engine.words import Word
from logic.fd.domains import (
    add_members,
    add_range,
    at_least,
    at_most,
    cap,
    contains,
    fix,
    high,
    is_fixed,
    least,
    low,
    member_from,
    member_up_to,
    remove,
    restrict,
    within,
)
from logic.fd.linear import CONSTANT, RELATION, TRUTH, UNKNOWN, X, Y, truth_of
from logic.fd.numbers import (
    INF,
    SUP,
    Number,
    add,
    calculate,
    floor_divide,
    from_python,
    greater,
    highest_bit,
    is_infinite,
    is_plain,
    less,
    lesser,
    multiply,
    to_python,
)
from logic.fd.state import Solver, field, retire

OPERATION: Final = CONSTANT  # the engine's number for the function
DEFINED: Final = TRUTH
RESULT: Final = RELATION

LONGEST_BOUND: Final = 1 << 14  # bits: a power that is longer serves as no bound

_OF_POSITIVES = (FUNCTION_NUMBERS["msb", 1], FUNCTION_NUMBERS["lsb", 1])
_EXACT_DIVISION = FUNCTION_NUMBERS["rdiv", 2]


@cython.cfunc
@cython.exceptval(-1, check=False)
def is_partial(operation: Word) -> cython.bint:
    if operation in (TIMES, ABS, MIN, MAX):
        return False
    return QUOTIENT <= operation <= POWER or operation in (*_OF_POSITIVES, _EXACT_DIVISION)


@cython.cfunc
def evaluate(solver: Solver, operation: Word, x: Number, y: Number) -> Number:
    """The function's value, or SUP where it has none."""
    if operation == POWER and y < 0:
        return calculate(solver, POWER, x, calculate(solver, MOD, y, 2)) if abs(x) == 1 else SUP
    if QUOTIENT <= operation <= DIV and y == 0:
        return SUP
    if operation > ABS:
        if x <= 0 and operation in _OF_POSITIVES:
            return SUP
        if operation == _EXACT_DIVISION:
            is_exact: cython.bint = y != 0 and calculate(solver, MOD, x, y) == 0
            return calculate(solver, DIV, x, y) if is_exact else SUP
    return calculate(solver, operation, x, y)


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_function(solver: Solver, propagator: Word) -> cython.bint:
    operation: Word = field(solver, propagator + OPERATION)
    x: Word = field(solver, propagator + X)
    y: Word = field(solver, propagator + Y)
    z: Word = field(solver, propagator + RESULT)
    defined: Word = field(solver, propagator + DEFINED)
    divides: cython.bint = QUOTIENT <= operation <= DIV
    if is_fixed(solver, x) and is_fixed(solver, y):
        value: Number = evaluate(solver, operation, low(solver, x), low(solver, y))
        if not (fix(solver, defined, value != SUP) if defined else value != SUP):
            return False
        return fix(solver, z, 0 if value == SUP else value)
    truth: Word = truth_of(solver, defined)
    if truth == UNKNOWN:
        if not contains(solver, y, 0) if divides else operation == POWER and low(solver, y) >= 0:
            return fix(solver, defined, 1)
        return not (divides and is_fixed(solver, y)) or fix(solver, defined, 0)
    if truth == 0:
        return fix(solver, z, 0) and (
            not divides or (fix(solver, y, 0) and retire(solver, propagator))
        )
    if divides and not remove(solver, y, 0):
        return False
    if operation == TIMES:
        return _product(solver, x, y, z)
    if operation == ABS:
        return _absolute(solver, x, z)
    if operation in (MIN, MAX):
        return _extreme(solver, x, y, z, 1 if operation == MIN else -1)
    if operation in (QUOTIENT, DIV):
        return _quotient(solver, x, y, z, operation == DIV)
    if operation in (MOD, REM):
        return _remainder(solver, x, y, z, operation == MOD)
    if operation == POWER:
        return (
            _fixed_power(solver, x, low(solver, y), z)
            if is_fixed(solver, y)
            else _power(solver, x, y, z)
        )
    return True


@cython.cfunc
def _magnitude(solver: Solver, variable: Word) -> Number:
    """The greatest absolute value."""
    return greater(solver, -low(solver, variable), high(solver, variable))


@cython.cfunc
def _least_magnitude(solver: Solver, variable: Word) -> Number:
    return lesser(solver, member_from(solver, variable, 0), -member_up_to(solver, variable, 0))


@cython.cfunc
def _least_product(solver: Solver, x: Word, y: Word, sign: Word) -> Number:
    """The lower bound of the product, or of its negation."""
    first: Number = least(solver, x, sign)
    last: Number = -least(solver, x, -sign)
    y_low: Number = low(solver, y)
    y_high: Number = high(solver, y)
    return lesser(
        solver,
        lesser(solver, multiply(solver, first, y_low), multiply(solver, first, y_high)),
        lesser(solver, multiply(solver, last, y_low), multiply(solver, last, y_high)),
    )


@cython.cfunc
@cython.exceptval(-1, check=False)
def _product(solver: Solver, x: Word, y: Word, z: Word) -> cython.bint:
    if not within(solver, z, _least_product(solver, x, y, 1), -_least_product(solver, x, y, -1)):
        return False
    return _factor(solver, x, y, z) and _factor(solver, y, x, z)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _factor(solver: Solver, x: Word, y: Word, z: Word) -> cython.bint:
    """Narrow x in x * y = z."""
    may_vanish: cython.bint = contains(solver, z, 0)
    if may_vanish and contains(solver, y, 0):
        return True
    solver.ranges.size = 0
    sign: Word
    for sign in range(-1, 2, 2):
        nearest: Number = _nearest(solver, y, sign)
        if nearest != SUP:
            farthest: Number = -least(solver, y, -sign)
            first: Number = least(solver, z, sign)
            last: Number = -least(solver, z, -sign)
            first = -floor_divide(solver, -first, farthest if first >= 0 else nearest)
            add_range(solver, first, floor_divide(solver, last, nearest if last >= 0 else farthest))
    return restrict(solver, x) and (may_vanish or remove(solver, x, 0))


@cython.cfunc
def _nearest(solver: Solver, variable: Word, sign: Word) -> Number:
    """The least magnitude among the members of one sign, or SUP."""
    return member_from(solver, variable, 1) if sign > 0 else -member_up_to(solver, variable, -1)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _absolute(solver: Solver, x: Word, z: Word) -> cython.bint:
    return at_least(solver, z, 0) and _reflect(solver, z, x) and _reflect(solver, x, z)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _reflect(solver: Solver, variable: Word, model: Word) -> cython.bint:
    """Keep the values that are members of the model but for their sign."""
    solver.ranges.size = 0
    add_members(solver, model, -1, 0)
    add_members(solver, model, 1, 0)
    return restrict(solver, variable)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _extreme(solver: Solver, x: Word, y: Word, z: Word, sign: Word) -> cython.bint:
    """The minimum or, of the negations, the maximum."""
    first: Number = lesser(solver, least(solver, x, sign), least(solver, y, sign))
    last: Number = -greater(solver, least(solver, x, -sign), least(solver, y, -sign))
    if not (cap(solver, z, -sign, -first) and cap(solver, z, sign, last)):
        return False
    first, last = least(solver, z, sign), -least(solver, z, -sign)
    return (
        cap(solver, x, -sign, -first)
        and cap(solver, y, -sign, -first)
        and (not less(solver, last, least(solver, y, sign)) or cap(solver, x, sign, last))
        and (not less(solver, last, least(solver, x, sign)) or cap(solver, y, sign, last))
    )


@cython.cfunc
def _rounded(solver: Solver, x: Number, y: Number, floors: cython.bint) -> Number:
    return floor_divide(solver, x, y) if floors or x >= 0 else -floor_divide(solver, -x, y)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _quotient(solver: Solver, x: Word, y: Word, z: Word, floors: cython.bint) -> cython.bint:
    solver.ranges.size = 0
    sign: Word
    for sign in range(-1, 2, 2):
        nearest: Number = _nearest(solver, y, sign)
        if nearest != SUP:
            farthest: Number = -least(solver, y, -sign)
            first: Number = least(solver, x, sign)
            last: Number = -least(solver, x, -sign)
            first = _rounded(solver, first, farthest if first >= 0 else nearest, floors)
            add_range(
                solver, first, _rounded(solver, last, nearest if last >= 0 else farthest, floors)
            )
    if not restrict(solver, z):
        return False
    # x is y * z plus a remainder, which has the sign of y if the quotient is floored, else of x.
    first, last = _least_product(solver, y, z, 1), -_least_product(solver, y, z, -1)
    remainder: Number = add(solver, _magnitude(solver, y), -1)
    may_fall: cython.bint = low(solver, y) < 0 if floors else first <= 0
    may_rise: cython.bint = high(solver, y) > 0 if floors else last >= 0
    first = add(solver, first, -remainder) if may_fall else first
    if not within(solver, x, first, add(solver, last, remainder) if may_rise else last):
        return False
    smallest: Number = low(solver, z) if floors else _least_magnitude(solver, z)
    limit: Number = floor_divide(solver, _magnitude(solver, x), smallest) if smallest > 0 else SUP
    return within(solver, y, -limit, limit)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _remainder(solver: Solver, x: Word, y: Word, z: Word, floors: cython.bint) -> cython.bint:
    """Its sign is that of y if the quotient is floored, else that of x."""
    sign: Word
    for sign in range(-1, 2, 2):
        last: Number = add(
            solver, -least(solver, y, -sign) if floors else _magnitude(solver, y), -1
        )
        if not floors or least(solver, x, sign) >= 0:
            last = lesser(solver, last, -least(solver, x, -sign))
        if not cap(solver, z, sign, max(last, 0)):
            return False
        first: Number = least(solver, z, sign)
        if first > 0 and not cap(solver, y if floors else x, -sign, add(solver, -first, -floors)):
            return False
    if low(solver, y) > 0 and is_fixed(solver, y) and (floors or low(solver, x) >= 0):
        return _residue(solver, x, low(solver, y), z)
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def _residue(solver: Solver, x: Word, modulus: Number, z: Word) -> cython.bint:
    """Move x's bounds to the nearest values whose residues z has."""
    bound: Number = low(solver, x)
    if bound != INF:
        residue: Number = calculate(solver, MOD, bound, modulus)
        wanted: Number = member_from(solver, z, residue)
        if wanted == SUP:
            wanted = add(solver, modulus, low(solver, z))
        if not at_least(solver, x, add(solver, bound, add(solver, wanted, -residue))):
            return False
    bound = high(solver, x)
    if bound == SUP:
        return True
    residue = calculate(solver, MOD, bound, modulus)
    wanted = member_up_to(solver, z, residue)
    if wanted == INF:
        wanted = add(solver, high(solver, z), -modulus)
    start: Number = add(solver, bound, -residue)  # of the last period
    if not at_most(solver, x, add(solver, start, wanted)):
        return False
    first: Number = add(solver, low(solver, x), -start)
    return first < 0 or within(solver, z, first, residue)


@cython.cfunc
def _raised(solver: Solver, base: Number, exponent: Number, outward: cython.bint) -> Number:
    """A bound on a power of a base that is not negative: above it if `outward`, else below."""
    if exponent == 0 or base <= 1:
        return 1 if exponent == 0 else base
    if base != SUP and exponent <= LONGEST_BOUND:
        length: Word = highest_bit(base) if is_plain(base) else to_python(solver, base).bit_length()
        if length * exponent <= LONGEST_BOUND:
            return calculate(solver, POWER, base, exponent)
    return SUP if outward else base


@cython.cfunc
def _root(solver: Solver, value: Number, degree: Number) -> Number:
    """The root of a number that is not negative, rounded down."""
    if value <= 1 or value == SUP or degree == 1:
        return value
    if not is_plain(value):
        whole: Any = to_python(solver, value)
        if degree > whole.bit_length():
            return 1
        return from_python(solver, int(gmp().iroot(whole, degree)[0]))
    root: Number = 1
    step: Number = cython.cast(Number, 1) << (highest_bit(value) // degree)
    while step:
        if _raised(solver, root + step, degree, True) <= value:
            root += step
        step >>= 1
    return root


@cython.cfunc
def _root_above(solver: Solver, value: Number, degree: Number) -> Number:
    return add(solver, _root(solver, add(solver, value, -1), degree), 1) if value > 0 else 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _fixed_power(solver: Solver, x: Word, exponent: Number, z: Word) -> cython.bint:
    if exponent <= 0:
        return fix(solver, z, 1) if exponent == 0 else _unit(solver, x) and _unit(solver, z)
    if calculate(solver, MOD, exponent, 2) == 0:
        first: Number = _raised(solver, _least_magnitude(solver, x), exponent, False)
        if not within(solver, z, first, _raised(solver, _magnitude(solver, x), exponent, True)):
            return False
        first = _root_above(solver, low(solver, z), exponent)
        last: Number = _root(solver, high(solver, z), exponent)
        solver.ranges.size = 0
        add_range(solver, -last, -first)
        add_range(solver, first, last)
        return restrict(solver, x)
    sign: Word
    for sign in range(-1, 2, 2):
        last = -least(solver, x, -sign)
        last = (
            _raised(solver, last, exponent, True)
            if last >= 0
            else -_raised(solver, -last, exponent, False)
        )
        if not cap(solver, z, sign, last):
            return False
        last = -least(solver, z, -sign)
        last = _root(solver, last, exponent) if last >= 0 else -_root_above(solver, -last, exponent)
        if not cap(solver, x, sign, last):
            return False
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def _unit(solver: Solver, variable: Word) -> cython.bint:
    return within(solver, variable, -1, 1) and remove(solver, variable, 0)


@cython.cfunc
def _logarithm(solver: Solver, value: Number, base: Number) -> Number:
    """The greatest exponent with which a base above 1 does not pass a positive value."""
    if is_infinite(value) or is_infinite(base):
        return SUP if value == SUP else 0
    guess: Number = int(log2(to_python(solver, value)) / log2(to_python(solver, base)) + 0.5)
    return guess - less(solver, value, calculate(solver, POWER, base, guess))


@cython.cfunc
@cython.exceptval(-1, check=False)
def _power(solver: Solver, x: Word, y: Word, z: Word) -> cython.bint:
    if not (contains(solver, x, 1) or contains(solver, x, -1) or at_least(solver, y, 0)):
        return False
    last: Number = _raised(solver, max(_magnitude(solver, x), 1), max(high(solver, y), 0), True)
    first: Number = -last if low(solver, x) < 0 else 0
    if low(solver, x) > 0:
        first = _raised(solver, low(solver, x), max(low(solver, y), 0), False)
    if not within(solver, z, first, last):
        return False
    smallest: Number = _least_magnitude(solver, x)
    if smallest < 2:
        return True
    largest: Number = _magnitude(solver, z)
    if largest == 0 or not at_most(solver, y, _logarithm(solver, largest, smallest)):
        return False
    smallest = _least_magnitude(solver, z)
    if smallest < 2 or _magnitude(solver, x) == SUP:
        return True
    below: Number = _logarithm(solver, add(solver, smallest, -1), _magnitude(solver, x))
    return at_least(solver, y, below + 1)
