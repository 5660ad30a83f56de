"""What the functors in a constraint mean. A function's meaning is the engine's number for it."""

from typing import Final

import cython

from logic.engine.arithmetic import FUNCTION_NUMBERS
from logic.engine.cells import ATOM, STRUCTURE, Cell, functor, tag, target
from logic.engine.program import Program
from logic.engine.store import find
from logic.engine.words import Word
from logic.fd.booleans import AND, IFF, IMPLIED, IMPLIES, OR, XOR
from logic.fd.state import Solver

WRAPPER: Final = 255  # #(X), which says that X is an integer; functions lie below

EQ: Final = 256
NE: Final = 257
LE: Final = 258
GT: Final = 259
LT: Final = 260
GE: Final = 261
IN: Final = 262
NOT: Final = 263
CONNECTIVE: Final = 272  # plus its truth table

INS: Final = 300
ALL_DIFFERENT: Final = 301
ALL_DISTINCT: Final = 302
SUM_OF: Final = 303
SCALAR_PRODUCT: Final = 304
ELEMENT_OF: Final = 305
TUPLES_IN: Final = 306
GLOBAL_CARDINALITY: Final = 307
CIRCUIT_OF: Final = 308
CUMULATIVE_OF: Final = 309

INTERVAL: Final = 320
NO_BOTTOM: Final = 321
NO_TOP: Final = 322

_BINARY = "+ - * // div mod rem ^ min max /\\ \\/ xor << >> rdiv".split()
_UNARY = "- abs \\ msb lsb popcount".split()
FUNCTIONS = {
    **{(name, 2): FUNCTION_NUMBERS[name, 2] for name in _BINARY},
    **{(name, 1): FUNCTION_NUMBERS[name, 1] for name in _UNARY},
}
COMPARISONS = {"#=": EQ, "#\\=": NE, "#=<": LE, "#>": GT, "#<": LT, "#>=": GE}
CONNECTIVES = {"#/\\": AND, "#\\/": OR, "#\\": XOR, "#<==>": IFF, "#==>": IMPLIES, "#<==": IMPLIED}
MEANINGS = {
    **FUNCTIONS,
    **{(name, 2): meaning for name, meaning in COMPARISONS.items()},
    **{(name, 0): meaning for name, meaning in COMPARISONS.items()},
    **{(name, 2): CONNECTIVE + table for name, table in CONNECTIVES.items()},
    ("#", 1): WRAPPER,
    ("?", 1): WRAPPER,
    ("in", 2): IN,
    ("#\\", 1): NOT,
    ("ins", 2): INS,
    ("all_different", 1): ALL_DIFFERENT,
    ("all_distinct", 1): ALL_DISTINCT,
    ("sum", 3): SUM_OF,
    ("scalar_product", 4): SCALAR_PRODUCT,
    ("element", 3): ELEMENT_OF,
    ("tuples_in", 2): TUPLES_IN,
    ("global_cardinality", 2): GLOBAL_CARDINALITY,
    ("circuit", 1): CIRCUIT_OF,
    ("cumulative", 2): CUMULATIVE_OF,
    ("..", 2): INTERVAL,
    ("inf", 0): NO_BOTTOM,
    ("sup", 0): NO_TOP,
}


@cython.cfunc
def new_solver(program: Program) -> Solver:
    """Its atoms are kept alive by being in the store."""
    solver: Solver = Solver()
    solver.owner = program.symbols.atom("clpfd")
    solver.vocabulary = program.store.write([0, solver.owner])
    for (name, arity), number in MEANINGS.items():
        key: Cell = program.symbols.atom(name)
        entry: Word = program.store.entry(solver.vocabulary, functor(key, arity) if arity else key)
        program.store.words[entry] = number
    return solver


@cython.cfunc
@cython.inline
def meaning(solver: Solver, term: Cell) -> Word:
    """That of a compound term, or 0."""
    return look_up(solver, solver.words[target(term)]) if tag(term) == STRUCTURE else 0


@cython.cfunc
@cython.inline
def atom_meaning(solver: Solver, term: Cell) -> Word:
    return look_up(solver, term) if tag(term) == ATOM else 0


@cython.cfunc
@cython.inline
def look_up(solver: Solver, key: Cell) -> Word:
    entry: Word = find(solver.machine.program.store.words, solver.vocabulary, key)
    return solver.machine.program.store.words[entry] if entry else 0
