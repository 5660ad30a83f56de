"""Evaluation of arithmetic on cells.

Small integers and finite floats are worked on in C. Whatever else, and every error, goes to the
table in `functions`, which defines what each function means.
"""

from typing import Any, Final

import cython

from logic.engine.cells import (
    ATOM,
    FLOAT,
    INTEGER,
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
from logic.engine.errors import indicator, instantiation_error, type_error
from logic.engine.functions import FUNCTIONS, ArithmeticContext, compare_numbers
from logic.engine.machine import Machine
from logic.engine.store import find
from logic.engine.unify import IS_EQUAL, IS_GREATER, IS_LESS, IS_UNORDERED, number_value, outcome
from logic.engine.words import Buffer, Word, Words, pop

if cython.compiled:
    from cython.cimports.libc.math import cos, exp, log, sin, sqrt
else:
    from math import cos, exp, log, sin, sqrt

PLUS: Final = 1
MINUS: Final = 2
TIMES: Final = 3
DIVIDE: Final = 4
QUOTIENT: Final = 5
MOD: Final = 6
REM: Final = 7
MIN: Final = 8
MAX: Final = 9
AND: Final = 10
OR: Final = 11
XOR: Final = 12
SHIFT_LEFT: Final = 13
SHIFT_RIGHT: Final = 14
IDENTITY: Final = 15
NEGATE: Final = 16
ABS: Final = 17
TO_FLOAT: Final = 18
SQRT: Final = 19
SIN: Final = 20
COS: Final = 21
EXP: Final = 22
LOG: Final = 23
_IN_C = {
    ("+", 2): PLUS,
    ("-", 2): MINUS,
    ("*", 2): TIMES,
    ("/", 2): DIVIDE,
    ("//", 2): QUOTIENT,
    ("mod", 2): MOD,
    ("rem", 2): REM,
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
    ("float", 1): TO_FLOAT,
    ("sqrt", 1): SQRT,
    ("sin", 1): SIN,
    ("cos", 1): COS,
    ("exp", 1): EXP,
    ("log", 1): LOG,
}
_others = (key for key in FUNCTIONS if key not in _IN_C)
FUNCTION_NUMBERS = _IN_C | {key: number for number, key in enumerate(_others, len(_IN_C) + 1)}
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
APPLY: Final = -1  # on the work stack, above a function's number and arity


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
    elif function != IDENTITY:
        return NO_CELL
    return small(x) if is_small(x) else NO_CELL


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
    return cython.cast(cython.double, small_value(cell))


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
    order = compare_numbers(number_value(machine, left), number_value(machine, right))
    return IS_UNORDERED if order == 2 else outcome(order, 0)


@cython.cfunc
def is_unary(function: Word) -> cython.bint:
    return IDENTITY <= function <= LOG or (function > LOG and _BY_NUMBER[function][1] == 1)


@cython.cfunc
def apply(machine: Machine, function: Word, a: Cell, b: Cell) -> Cell:
    """A unary or binary function of numbers."""
    top: Word = machine.claim(2)
    result: Cell = calculate(machine.words, top, function, a, b)
    if result != pointer(top, FLOAT):
        machine.top = top
    if result != NO_CELL:
        return result
    if is_unary(function):
        return _compute(machine, function, (number_value(machine, a),))
    return _compute(machine, function, (number_value(machine, a), number_value(machine, b)))


@cython.cfunc
def _compute(machine: Machine, function: Word, operands: tuple[Any, ...]) -> Cell:
    definition = _BY_NUMBER[function][0]
    if definition.contextual:
        operands = (machine.program.state(ArithmeticContext), *operands)
    return number_cell(machine, definition.compute(*operands))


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
    arity: Word
    i: Word
    while work.size:
        cell = pop(work)
        if cell == APPLY:
            key: Cell = pop(work)
            arity = functor_arity(key)
            function: Word = _function_number(machine, key)
            values.size -= arity
            i = values.size
            if 1 <= arity <= 2:
                cell = apply(machine, function, values.words[i + arity - 1], values.words[i])
            else:
                values.size += arity
                cell = _compute(machine, function, _pop_numbers(machine, values, arity))
            values.push(cell)
            continue
        cell = deref(machine.words, cell)
        if has_type(cell, NUMBER_TYPES):
            values.push(cell)
        elif tag(cell) == STRUCTURE or (tag(cell) == ATOM and cell != NIL):
            key = functor(cell, 0) if tag(cell) == ATOM else machine.words[target(cell)]
            if work.size > 4 * machine.top + 4:
                raise type_error("expression", to_term(machine, expression))  # it is cyclic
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
