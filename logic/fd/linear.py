"""Linear constraints: a general form, and special ones for two and three variables.

A reified one has a Boolean variable in its field TRUTH. With none there, it just holds.
"""

from typing import Final

import cython

from logic.engine.cells import small
from logic.engine.words import Word
from logic.fd.domains import (
    at_least,
    at_most,
    cap,
    contains,
    fix,
    high,
    is_fixed,
    keep_bits,
    least,
    low,
    meets,
    mirror,
    remove,
    shifted,
    within,
)
from logic.fd.holes import WIDTH, span_bits
from logic.fd.numbers import (
    INF,
    SUP,
    Number,
    add,
    equal,
    floor_divide,
    highest_bit,
    is_plain,
    less,
    load,
    lowest_bit,
    multiply,
)
from logic.fd.state import (
    BITS,
    DIFFERS,
    LOW,
    NEXT,
    OPERANDS,
    OTHER,
    PATTERN,
    SHIFT,
    Solver,
    assign,
    end_of,
    field,
    link,
    new_record,
    retire,
)

# ORDER: x =< y + constant.  SAME: x = y + constant, or not, as the relation says.
# OFFSET: x = sign * y + constant.  SUM: x + y = z + constant.
# LINEAR: from TERMS on, coefficients and variables whose sum has the relation to the constant.
CONSTANT: Final = OPERANDS
TRUTH: Final = OPERANDS + 1
SIGN: Final = TRUTH
RELATION: Final = OPERANDS + 2
X: Final = OPERANDS + 3
Y: Final = OPERANDS + 4
Z: Final = TRUTH
BINARY_FIELDS: Final = 5
TERMS: Final = X

EQUAL: Final = 0
UNEQUAL: Final = 1
AT_MOST: Final = 2

UNKNOWN: Final = 2

MODEST: Final = 1 << 20  # a sum of up to so many products of such numbers cannot wrap


@cython.cfunc
@cython.inline
def truth_of(solver: Solver, boolean: Word) -> Word:
    """0, 1 or UNKNOWN. No variable stands for 1."""
    if not boolean:
        return 1
    return low(solver, boolean) if is_fixed(solver, boolean) else UNKNOWN


@cython.cfunc
@cython.exceptval(-1, check=False)
def conclude(solver: Solver, propagator: Word, holds: Word) -> cython.bint:
    """Retire a propagator whose relation is now known to hold, or not to."""
    boolean: Word = field(solver, propagator + TRUTH)
    return (fix(solver, boolean, holds) if boolean else holds != 0) and retire(solver, propagator)


@cython.cfunc
@cython.exceptval(-1, check=False)
def add_disequality(solver: Solver, variable: Word, other: Word, shift: Word) -> Word:
    """Note on one side that `other` is not `variable + shift`, which is a plain number.

    It joins the last such note if that is of the same pair, so both cost one step.
    """
    entry: Word = field(solver, variable + DIFFERS)
    if entry and field(solver, entry + OTHER) == other:
        by: Word = shift - field(solver, entry + SHIFT)
        pattern: Word = field(solver, entry + PATTERN)
        if 0 <= by < WIDTH:
            return assign(solver, entry + PATTERN, small(pattern | shifted(1, by)))
        if 0 < -by < WIDTH - highest_bit(pattern):
            assign(solver, entry + SHIFT, small(shift))
            return assign(solver, entry + PATTERN, small(pattern << -by | 1))
    entry = new_record(solver, PATTERN)
    solver.words[entry + NEXT] = solver.words[variable + DIFFERS]
    solver.words[entry + OTHER] = link(other)
    solver.words[entry + SHIFT] = small(shift)
    solver.words[entry + PATTERN] = small(1)
    return assign(solver, variable + DIFFERS, link(entry))


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def run_disequality(solver: Solver, entry: Word, value: Number) -> cython.bint:
    other: Word = field(solver, entry + OTHER)
    pattern: Word = field(solver, entry + PATTERN)
    if field(solver, other + BITS) and is_plain(value):
        by: Word = value + field(solver, entry + SHIFT) - field(solver, other + LOW)
        return keep_bits(solver, other, ~shifted(pattern, by))
    return remove_pattern(solver, other, add(solver, value, field(solver, entry + SHIFT)), pattern)


@cython.cfunc
@cython.exceptval(-1, check=False)
def remove_pattern(solver: Solver, variable: Word, origin: Number, pattern: Word) -> cython.bint:
    while pattern:
        if not remove(solver, variable, add(solver, origin, lowest_bit(pattern))):
            return False
        pattern &= pattern - 1
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_order(solver: Solver, propagator: Word) -> cython.bint:
    x: Word = field(solver, propagator + X)
    y: Word = field(solver, propagator + Y)
    constant: Number = load(solver, propagator + CONSTANT)
    truth: Word = truth_of(solver, field(solver, propagator + TRUTH))
    if truth == 0:
        x, y, constant = y, x, add(solver, -constant, -1)
    if not less(solver, add(solver, low(solver, y), constant), high(solver, x)):
        return conclude(solver, propagator, truth != 0)
    limit: Number = add(solver, high(solver, y), constant)
    if truth == UNKNOWN:
        return not less(solver, limit, low(solver, x)) or conclude(solver, propagator, 0)
    return at_most(solver, x, limit) and at_least(solver, y, add(solver, low(solver, x), -constant))


@cython.cfunc
@cython.exceptval(-1, check=False)
def _equate(solver: Solver, x: Word, y: Word, sign: Word, constant: Number) -> cython.bint:
    back: Number = -constant if sign > 0 else constant
    return mirror(solver, x, y, sign, constant) and mirror(solver, y, x, sign, back)


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_offset(solver: Solver, propagator: Word) -> cython.bint:
    x: Word = field(solver, propagator + X)
    y: Word = field(solver, propagator + Y)
    sign: Word = field(solver, propagator + SIGN)
    return _equate(solver, x, y, sign, load(solver, propagator + CONSTANT))


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_same(solver: Solver, propagator: Word) -> cython.bint:
    x: Word = field(solver, propagator + X)
    y: Word = field(solver, propagator + Y)
    constant: Number = load(solver, propagator + CONSTANT)
    truth: Word = truth_of(solver, field(solver, propagator + TRUTH))
    if_equal: Word = field(solver, propagator + RELATION) == EQUAL
    if truth == if_equal:
        return _equate(solver, x, y, 1, constant)
    if not meets(solver, x, y, constant):
        return conclude(solver, propagator, 1 - if_equal)
    if truth == UNKNOWN:
        is_known: cython.bint = is_fixed(solver, x) and is_fixed(solver, y)
        return not is_known or conclude(solver, propagator, if_equal)
    if is_fixed(solver, y):
        retire(solver, propagator)
        return remove(solver, x, add(solver, low(solver, y), constant))
    if is_fixed(solver, x):
        retire(solver, propagator)
        return remove(solver, y, add(solver, low(solver, x), -constant))
    return True


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _between(
    solver: Solver, variable: Word, first: Number, last: Number, constant: Number
) -> cython.bint:
    """`within`, for bounds that are still to be moved by a constant."""
    if field(solver, variable + BITS) and is_plain(first) and is_plain(last) and is_plain(constant):
        origin: Number = field(solver, variable + LOW) - constant
        return keep_bits(solver, variable, span_bits(first - origin, last - origin))
    return within(solver, variable, add(solver, first, constant), add(solver, last, constant))


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_sum(solver: Solver, propagator: Word) -> cython.bint:
    x: Word = field(solver, propagator + X)
    y: Word = field(solver, propagator + Y)
    z: Word = field(solver, propagator + Z)
    constant: Number = load(solver, propagator + CONSTANT)
    x_low: Number = low(solver, x)
    x_high: Number = high(solver, x)
    y_low: Number = low(solver, y)
    y_high: Number = high(solver, y)
    if not _between(solver, z, add(solver, x_low, y_low), add(solver, x_high, y_high), -constant):
        return False
    z_low: Number = low(solver, z)
    z_high: Number = high(solver, z)
    return _between(
        solver, x, add(solver, z_low, -y_high), add(solver, z_high, -y_low), constant
    ) and _between(solver, y, add(solver, z_low, -x_high), add(solver, z_high, -x_low), constant)


@cython.cfunc
def _least_sum(solver: Solver, propagator: Word, sign: Word, skipped: Word) -> Number:
    """The lower bound of the sum or of its negation, without the term at one index."""
    total: Number = 0
    at: Word
    for at in range(propagator + TERMS, end_of(solver, propagator), 2):
        if at != skipped:
            factor: Number = sign * load(solver, at)
            bound: Number = least(solver, field(solver, at + 1), factor)
            total = add(solver, total, multiply(solver, abs(factor), bound))
    return total


@cython.cfunc
@cython.exceptval(-1, check=False)
def _cap_sum(solver: Solver, propagator: Word, sign: Word, limit: Number) -> cython.bint:
    """Keep the sum, or its negation, from passing a limit."""
    slack: Number = add(solver, limit, -_least_sum(solver, propagator, sign, 0))
    if slack < 0:
        return False
    at: Word
    for at in range(propagator + TERMS, end_of(solver, propagator), 2):
        factor: Number = sign * load(solver, at)
        variable: Word = field(solver, at + 1)
        bound: Number = least(solver, variable, factor)
        if bound == INF:  # only this term can be capped, and only if no other is like it
            slack = add(solver, limit, -_least_sum(solver, propagator, sign, at))
            return cap(solver, variable, factor, floor_divide(solver, slack, abs(factor)))
        room: Number = add(solver, -least(solver, variable, -factor), -bound)
        if slack != SUP and less(solver, slack, multiply(solver, room, abs(factor))):
            bound = add(solver, bound, floor_divide(solver, slack, abs(factor)))
            if not cap(solver, variable, factor, bound):
                return False
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def _balance(solver: Solver, propagator: Word, constant: Number) -> Word:
    """Both caps of an equation at once, in machine words. UNKNOWN if its numbers are too large."""
    end: Word = end_of(solver, propagator)
    if end - propagator > MODEST or not is_plain(constant):
        return UNKNOWN
    above: Word = constant  # how far the sum may rise from its least value
    below: Word = -constant  # and fall from its greatest
    widest: Word = 0
    at: Word
    for at in range(propagator + TERMS, end, 2):
        factor: Number = load(solver, at)
        first: Number = low(solver, field(solver, at + 1))
        last: Number = high(solver, field(solver, at + 1))
        if abs(factor) | abs(first) | abs(last) >= MODEST:
            return UNKNOWN
        above -= min(factor * first, factor * last)
        below += max(factor * first, factor * last)
        widest = max(widest, abs(factor) * (last - first))
    if above < 0 or below < 0:
        return False
    if widest <= min(above, below):
        return True
    for at in range(propagator + TERMS, end, 2):
        factor = load(solver, at)
        variable: Word = field(solver, at + 1)
        first, last = low(solver, variable), high(solver, variable)
        if abs(factor) * (last - first) > min(above, below):
            rise: Word = above if factor > 0 else below
            fall: Word = below if factor > 0 else above
            if abs(factor) > 1:
                rise, fall = cython.cdiv(rise, abs(factor)), cython.cdiv(fall, abs(factor))
            if not _between(solver, variable, last - fall, first + rise, 0):
                return False
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def _watch_last(solver: Solver, propagator: Word, truth: Word, if_equal: Word) -> cython.bint:
    """An equation that need not hold: act once at most one variable is open."""
    last: Word = 0
    at: Word
    for at in range(propagator + TERMS, end_of(solver, propagator), 2):
        if not is_fixed(solver, field(solver, at + 1)):
            if last:
                return True
            last = at
    rest: Number = _least_sum(solver, propagator, 1, last)
    rest = add(solver, load(solver, propagator + CONSTANT), -rest)
    if not last:
        return conclude(solver, propagator, if_equal if rest == 0 else 1 - if_equal)
    factor: Number = load(solver, last)
    variable: Word = field(solver, last + 1)
    value: Number = floor_divide(solver, rest if factor > 0 else -rest, abs(factor))
    if not (
        equal(solver, multiply(solver, value, factor), rest) and contains(solver, variable, value)
    ):
        return conclude(solver, propagator, 1 - if_equal)
    return truth == UNKNOWN or (remove(solver, variable, value) and retire(solver, propagator))


@cython.cfunc
@cython.exceptval(-1, check=False)
def run_linear(solver: Solver, propagator: Word) -> cython.bint:
    constant: Number = load(solver, propagator + CONSTANT)
    relation: Word = field(solver, propagator + RELATION)
    truth: Word = truth_of(solver, field(solver, propagator + TRUTH))
    if relation == AT_MOST:
        sign: Word = 1
        if truth == 0:
            sign, constant = -1, add(solver, -constant, -1)
        if truth != UNKNOWN and not _cap_sum(solver, propagator, sign, constant):
            return False
        if not less(solver, constant, -_least_sum(solver, propagator, -sign, 0)):
            return conclude(solver, propagator, truth != 0)
        if truth == UNKNOWN and less(solver, constant, _least_sum(solver, propagator, 1, 0)):
            return conclude(solver, propagator, 0)
        return True
    if_equal: Word = relation == EQUAL
    if truth == if_equal:
        verdict: Word = _balance(solver, propagator, constant)
        if verdict != UNKNOWN:
            return verdict != 0
        return _cap_sum(solver, propagator, 1, constant) and _cap_sum(
            solver, propagator, -1, -constant
        )
    if truth == UNKNOWN and (
        less(solver, constant, _least_sum(solver, propagator, 1, 0))
        or less(solver, -constant, _least_sum(solver, propagator, -1, 0))
    ):
        return conclude(solver, propagator, 1 - if_equal)
    return _watch_last(solver, propagator, truth, if_equal)
