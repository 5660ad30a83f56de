"""Evaluation of arithmetic on cells.

Small integers and finite floats are worked on in C, and big integers have a short way for the four
operations. Whatever else, and every error, goes to the table in `functions`, which defines what
each function means.
"""

from typing import Any, Final

import cython

from logic.engine.cells import (
    ATOM,
    BIG_INTEGER,
    FLOAT,
    INTEGER,
    INTEGER_TYPES,
    LIST,
    NIL,
    NO_CELL,
    NUMBER_TYPES,
    STRING,
    STRUCTURE,
    Cell,
    argument,
    deref,
    first_argument,
    float_value,
    functor,
    functor_arity,
    has_type,
    is_small,
    is_variable,
    kind,
    pointer,
    small,
    small_value,
    tag,
    target,
    write_float,
)
from logic.engine.convert import number_cell, to_term
from logic.engine.errors import domain_error, indicator, instantiation_error, type_error
from logic.engine.functions import FUNCTIONS
from logic.engine.functions.numbers import (
    GMP_BITS,
    ArithmeticContext,
    bit_size,
    compare_numbers,
    gmp,
)
from logic.engine.machine import Machine
from logic.engine.sandbox import patrol
from logic.engine.store import find
from logic.engine.unify import IS_EQUAL, IS_GREATER, IS_LESS, IS_UNORDERED, number_value, outcome
from logic.engine.words import Buffer, Word, Words, pop

if cython.compiled:
    from cython.cimports.libc.math import cos, exp, log, pow, sin, sqrt
else:
    from math import cos, exp, log, pow, sin, sqrt

PLUS: Final = 1
MINUS: Final = 2
TIMES: Final = 3
DIVIDE: Final = 4
QUOTIENT: Final = 5
MOD: Final = 6
REM: Final = 7
DIV: Final = 8
POWER: Final = 9
GCD: Final = 10
MIN: Final = 11
MAX: Final = 12
AND: Final = 13
OR: Final = 14
XOR: Final = 15
SHIFT_LEFT: Final = 16
SHIFT_RIGHT: Final = 17
IDENTITY: Final = 18
NEGATE: Final = 19
ABS: Final = 20
SIGN: Final = 21
NOT: Final = 22
TRUNCATE: Final = 23
ROUND: Final = 24
FLOOR: Final = 25
CEILING: Final = 26
TO_FLOAT: Final = 27
SQRT: Final = 28
SIN: Final = 29
COS: Final = 30
EXP: Final = 31
LOG: Final = 32
_IN_C = {
    ("+", 2): PLUS,
    ("-", 2): MINUS,
    ("*", 2): TIMES,
    ("/", 2): DIVIDE,
    ("//", 2): QUOTIENT,
    ("mod", 2): MOD,
    ("rem", 2): REM,
    ("div", 2): DIV,
    ("**", 2): POWER,
    ("^", 2): POWER,
    ("gcd", 2): GCD,
    ("min", 2): MIN,
    ("max", 2): MAX,
    ("/\\", 2): AND,
    ("\\/", 2): OR,
    ("xor", 2): XOR,
    ("<<", 2): SHIFT_LEFT,
    (">>", 2): SHIFT_RIGHT,
    ("+", 1): IDENTITY,
    ("-", 1): NEGATE,
    ("abs", 1): ABS,
    ("sign", 1): SIGN,
    ("\\", 1): NOT,
    ("truncate", 1): TRUNCATE,
    ("round", 1): ROUND,
    ("integer", 1): ROUND,
    ("floor", 1): FLOOR,
    ("ceiling", 1): CEILING,
    ("float", 1): TO_FLOAT,
    ("sqrt", 1): SQRT,
    ("sin", 1): SIN,
    ("cos", 1): COS,
    ("exp", 1): EXP,
    ("log", 1): LOG,
}
_others = (key for key in FUNCTIONS if key not in _IN_C)
FUNCTION_NUMBERS = _IN_C | {key: number for number, key in enumerate(_others, LOG + 1)}
_BY_NUMBER: dict[int, Any] = {n: (FUNCTIONS[key], key[1]) for key, n in FUNCTION_NUMBERS.items()}

COMPARISONS = {
    "<": IS_LESS,
    "=<": IS_LESS | IS_EQUAL,
    "=:=": IS_EQUAL,
    ">=": IS_GREATER | IS_EQUAL,
    ">": IS_GREATER,
    "=\\=": IS_LESS | IS_GREATER | IS_UNORDERED,
}

HALF_WORD: Final = 1 << 30
EXACT_IN_FLOAT: Final = 1 << 53
APPLIED_BETWEEN_PATROLS: Final = 1 << 16
APPLY: Final = -1  # on the work stack, above a function's number and arity
SET_ROUNDING: Final = -9  # there too, above the index of a mode. Neither is the cell of any term.
ROUND_TOWARD = "roundtoward"  # not in the table, since its second argument is no number
ROUNDING_MODES = ("to_nearest", "to_positive", "to_negative", "to_zero")


@cython.cfunc
@cython.inline
def is_small_product(x: Word, y: Word) -> cython.bint:
    if -HALF_WORD <= x < HALF_WORD and -HALF_WORD < y < HALF_WORD:
        return True
    estimate: cython.double = cython.cast(cython.double, x) * cython.cast(cython.double, y)
    return -1e18 < estimate < 1e18


@cython.cfunc
@cython.exceptval(check=False)
def calculate(heap: Words, top: Word, function: Word, a: Cell, b: Cell) -> Cell:
    """A function of dereferenced cells, or NO_CELL if that takes more than C has.

    A unary function gets its operand twice. A float result is written at `top`.
    """
    if tag(a) == INTEGER and tag(b) == INTEGER and function < TO_FLOAT:
        return _on_integers(function, small_value(a), small_value(b))
    if not (_is_exact(a) and _is_exact(b)):
        return NO_CELL
    x: cython.double = _as_float(heap, a)
    y: cython.double = _as_float(heap, b)
    if function == PLUS:
        x += y
    elif function == MINUS:
        x -= y
    elif function == TIMES:
        x *= y
    elif function == DIVIDE and y != 0:
        x /= y
    elif function == IDENTITY:
        return a
    elif function == NEGATE:
        x = -x
    elif function == ABS:
        x = abs(x)
    elif function == SQRT and x >= 0:
        x = sqrt(x)
    elif function == SIN and x - x == 0:
        x = sin(x)
    elif function == COS and x - x == 0:
        x = cos(x)
    elif function == EXP and x < 700:
        x = exp(x)
    elif function == LOG and x > 0:
        x = log(x)
    elif function == POWER and 0 < abs(y) <= 10 and 1e-30 < abs(x) < 1e30:
        if a == small(1) or (x < 0 and tag(b) == FLOAT):
            return NO_CELL
        x = pow(x, y)
    elif TRUNCATE <= function <= CEILING and abs(x) < 1e18:
        return small(_to_integer(function, x))
    elif function in (MIN, MAX) and (x < y or x > y):
        return a if (x < y) == (function == MIN) else b
    elif function != TO_FLOAT:
        return NO_CELL
    return write_float(heap, top, x) if x - x == 0 else NO_CELL


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _on_integers(function: Word, x: Word, y: Word) -> Cell:
    if function == PLUS:
        x += y
    elif function == MINUS:
        x -= y
    elif function == TIMES and is_small_product(x, y):
        x *= y
    elif function == QUOTIENT and y != 0:
        x = cython.cdiv(x, y)
    elif function == MOD and y != 0:
        x %= y
    elif function == REM and y != 0:
        x -= y * cython.cdiv(x, y)
    elif function == DIV and y != 0:
        x //= y
    elif function == POWER and y >= 0:
        return _integer_power(x, y)
    elif function == GCD:
        while y:
            x, y = y, cython.cmod(x, y)
        x = abs(x)
    elif function == MIN:
        x = min(x, y)
    elif function == MAX:
        x = max(x, y)
    elif function == AND:
        x &= y
    elif function == OR:
        x |= y
    elif function == XOR:
        x ^= y
    elif function == SHIFT_LEFT and 0 <= y < 60 and abs(x) >> (60 - y) == 0:
        x <<= y
    elif function == SHIFT_RIGHT and y >= 0:
        x >>= min(y, 63)
    elif function == NEGATE:
        x = -x
    elif function == ABS:
        x = abs(x)
    elif function == SIGN:
        x = (x > 0) - (x < 0)
    elif function == NOT:
        x = ~x
    elif function != IDENTITY and function < TRUNCATE:
        return NO_CELL
    return small(x) if is_small(x) else NO_CELL


@cython.cfunc
@cython.exceptval(check=False)
def _integer_power(base: Word, exponent: Word) -> Cell:
    result: Word = 1
    while exponent:
        if exponent & 1:
            if not is_small_product(result, base):
                return NO_CELL
            result *= base
        exponent >>= 1
        if exponent:
            if not is_small_product(base, base):
                return NO_CELL
            base *= base
    return small(result)


@cython.cfunc
@cython.exceptval(check=False)
def _to_integer(function: Word, x: cython.double) -> Word:
    whole: Word = cython.cast(cython.longlong, x)
    fraction: cython.double = x - cython.cast(cython.double, whole)
    if function == ROUND:
        return whole + (fraction >= 0.5) - (fraction <= -0.5)
    return whole + (function == CEILING and fraction > 0) - (function == FLOOR and fraction < 0)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_exact(cell: Cell) -> cython.bint:
    """Whether the cell is a number that a double holds exactly."""
    return tag(cell) == FLOAT or (tag(cell) == INTEGER and abs(small_value(cell)) < EXACT_IN_FLOAT)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _as_float(heap: Words, cell: Cell) -> cython.double:
    if tag(cell) == FLOAT:
        return float_value(heap, cell)
    return small_value(cell)


@cython.cfunc
@cython.exceptval(check=False)
def compare_quickly(heap: Words, a: Cell, b: Cell) -> Word:
    """The outcome of comparing dereferenced cells, or 0 if that takes more than C has."""
    if not (_is_exact(a) and _is_exact(b)):
        return 0
    x: cython.double = _as_float(heap, a)
    y: cython.double = _as_float(heap, b)
    return IS_LESS if x < y else IS_GREATER if x > y else IS_EQUAL if x == y else IS_UNORDERED


@cython.ccall
def compare_expressions(machine: Machine, left: Cell, right: Cell) -> Word:
    """IS_LESS, IS_EQUAL, IS_GREATER or IS_UNORDERED."""
    left = evaluate(machine, left)
    right = evaluate(machine, right)
    order: Word = compare_quickly(machine.words, left, right)
    if order:
        return order
    if tag(left) == INTEGER and tag(right) == INTEGER:
        return outcome(small_value(left), small_value(right))
    order = compare_numbers(number_value(machine, left), number_value(machine, right))
    return IS_UNORDERED if order == 2 else outcome(order, 0)


@cython.cfunc
def is_unary(function: Word) -> cython.bint:
    return IDENTITY <= function <= LOG or (function > LOG and _BY_NUMBER[function][1] == 1)


@cython.cfunc
def apply(machine: Machine, function: Word, a: Cell, b: Cell) -> Cell:
    """A unary or binary function of numbers."""
    result: Cell
    if function <= MOD and has_type(a, INTEGER_TYPES) and has_type(b, INTEGER_TYPES):
        result = _on_any_integers(machine, function, a, b)
        if result != NO_CELL:
            return result
    top: Word = machine.claim(2)
    result = calculate(machine.words, top, function, a, b)
    if result != pointer(top, FLOAT):
        machine.top = top
    if result != NO_CELL:
        return result
    if is_unary(function):
        return _compute(machine, function, (number_value(machine, a),))
    return _compute(machine, function, (number_value(machine, a), number_value(machine, b)))


@cython.cfunc
def _on_any_integers(machine: Machine, function: Word, a: Cell, b: Cell) -> Cell:
    """The everyday operations on integers of any size, or NO_CELL to leave one to the table."""
    if tag(a) == INTEGER and tag(b) == INTEGER:
        if function == DIVIDE:
            return _divide(machine, small_value(a), small_value(b))
        result: Cell = _on_integers(function, small_value(a), small_value(b))
        if result != NO_CELL:
            return result
    if machine.program.sandboxed:
        patrol(machine)
    x = number_value(machine, a)
    y = number_value(machine, b)
    if function == PLUS:
        return _integer_cell(machine, x + y)
    if function == MINUS:
        return _integer_cell(machine, x - y)
    if function == TIMES and bit_size(x) + bit_size(y) <= _context(machine).max_bits:
        return _integer_cell(machine, x * y)
    if function == MOD and b != small(0):
        return _integer_cell(machine, x % y)
    if function == QUOTIENT and b != small(0) and (x < 0) is (y < 0):
        return _integer_cell(machine, x // y)
    return NO_CELL


@cython.cfunc
def _divide(machine: Machine, x: Word, y: Word) -> Cell:
    context: ArithmeticContext = _context(machine)
    if y == 0 or context.iso or context.prefer_rationals or max(abs(x), abs(y)) >= EXACT_IN_FLOAT:
        return NO_CELL
    if x % y == 0:
        return small(x // y)
    return machine.new_float(cython.cast(cython.double, x) / cython.cast(cython.double, y))


@cython.cfunc
def _integer_cell(machine: Machine, number: Any) -> Cell:
    bits: Word = bit_size(number)
    if bits <= 60:
        value: Word = number if type(number) is int else int(number)
        return small(value)
    if bits == 61:  # the least small integer is among these
        return number_cell(machine, number)
    if bits > GMP_BITS and type(number) is int:
        number = gmp().mpz(number)
    return machine.new_sized(number, BIG_INTEGER, bits >> 3)


@cython.cfunc
@cython.inline
def _context(machine: Machine) -> ArithmeticContext:
    context: ArithmeticContext = machine.program.state(ArithmeticContext)
    return context


@cython.cfunc
def _compute(machine: Machine, function: Word, operands: tuple[Any, ...]) -> Cell:
    if machine.program.sandboxed:
        patrol(machine)
    definition = _BY_NUMBER[function][0]
    if definition.contextual:
        return number_cell(machine, definition.compute(_context(machine), *operands))
    return number_cell(machine, definition.compute(*operands))


@cython.cfunc
def _compute_rounded(
    machine: Machine, function: Word, operands: tuple[Any, ...], mode: Word
) -> Cell:
    context: ArithmeticContext = _context(machine)
    context.float_rounding = ROUNDING_MODES[mode]
    try:
        return _compute(machine, function, operands)
    finally:
        context.float_rounding = ROUNDING_MODES[0]


@cython.cfunc
def _rounding_mode(machine: Machine, cell: Cell) -> Word:
    mode = to_term(machine, cell)
    if type(mode) is not str:
        raise type_error("atom", mode)
    if mode not in ROUNDING_MODES:
        raise domain_error("round", mode)
    return ROUNDING_MODES.index(mode)


@cython.ccall
def evaluate(machine: Machine, expression: Cell) -> Cell:
    """The number that an expression stands for.

    Arguments go from right to left and before their function, which decides the error to raise.
    """
    cell: Cell = deref(machine.words, expression)
    if has_type(cell, NUMBER_TYPES):
        return cell
    work: Buffer = machine.work
    values: Buffer = machine.scratch
    work.size = values.size = 0
    work.push(cell)
    rounding: Word = 0
    applied: Word = 0
    arity: Word
    i: Word
    while work.size:
        cell = pop(work)
        if cell == SET_ROUNDING:
            rounding = pop(work)
            continue
        if cell == APPLY:
            applied += 1
            if applied % APPLIED_BETWEEN_PATROLS == 0:  # shared parts can make it all but endless
                patrol(machine)
            key: Cell = pop(work)
            arity = functor_arity(key)
            function: Word = _function_number(machine, key)
            values.size -= arity
            i = values.size
            if 1 <= arity <= 2 and not rounding:
                cell = apply(machine, function, values.words[i + arity - 1], values.words[i])
            else:
                values.size += arity
                operands = _pop_numbers(machine, values, arity)
                cell = _compute_rounded(machine, function, operands, rounding)
            values.push(cell)
            continue
        cell = deref(machine.words, cell)
        if has_type(cell, NUMBER_TYPES):
            values.push(cell)
        elif tag(cell) == STRUCTURE or (tag(cell) == ATOM and cell != NIL):
            key = functor(cell, 0) if tag(cell) == ATOM else machine.words[target(cell)]
            if work.size > 4 * machine.top + 4:
                raise type_error("expression", to_term(machine, expression))  # it is cyclic
            if functor_arity(key) == 2 and machine.symbols.name(key) == ROUND_TOWARD:
                outer: Word = rounding
                rounding = _rounding_mode(machine, argument(machine.words, cell, 1))
                work.push(outer)
                work.push(SET_ROUNDING)
                work.push(argument(machine.words, cell, 0))
                continue
            work.push(key)
            work.push(APPLY)
            for i in range(functor_arity(key)):
                work.push(machine.words[first_argument(cell) + i])
        else:
            values.push(_character_code(machine, cell))
    return values.words[0]


@cython.cfunc
def _pop_numbers(machine: Machine, values: Buffer, count: Word) -> tuple[Any, ...]:
    return tuple([number_value(machine, pop(values)) for _ in range(count)])


@cython.cfunc
def _function_number(machine: Machine, key: Cell) -> Word:
    table: Word = machine.program.function_table
    value: Word = find(machine.program.store.words, table, key)
    if not value:
        name, arity = machine.symbols.name(key), functor_arity(key)
        if (name, arity) not in FUNCTION_NUMBERS:
            raise type_error("evaluable", indicator(name, arity))
        value = machine.program.store.entry(table, key)
        machine.program.store.words[value] = FUNCTION_NUMBERS[name, arity]
    return machine.program.store.words[value]


@cython.cfunc
def _character_code(machine: Machine, cell: Cell) -> Cell:
    """The value of `[C]` or `"c"`; any other term that is no expression is an error."""
    if is_variable(cell):
        raise instantiation_error()
    text: Any
    if tag(cell) == LIST:
        code: Cell = argument(machine.words, cell, 0)
        if tag(code) == ATOM and len(machine.symbols.name(code)) == 1:
            code = small(ord(machine.symbols.name(code)))
        if tag(code) != INTEGER or code < 0:
            raise type_error("character", to_term(machine, code))
        if argument(machine.words, cell, 1) == NIL:
            return code
    if kind(cell) == STRING and len(text := machine.symbols.unbox(cell)) == 1:
        return small(ord(text))
    expected: Any = [] if tag(cell) == LIST or kind(cell) == STRING else "evaluable"
    raise type_error(expected, to_term(machine, cell))
