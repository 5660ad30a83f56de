"""Instructions that build, match and evaluate terms."""

from typing import Any, Final

import cython

from logic.engine import opcodes as op
from logic.engine.arithmetic import FUNCTION_NUMBERS, IDENTITY, MINUS, MOD, PLUS, QUOTIENT, TIMES
from logic.engine.cells import (
    CONS,
    FLOAT,
    INTEGER,
    SMALL_MIN,
    Cell,
    is_word,
    small,
    small_value,
    tag,
    target,
)
from logic.engine.compiler.goals import parts, survey
from logic.engine.compiler.instructions import (
    LIVE_BEFORE,
    READ,
    READ_SOURCE,
    WRITE,
    WRITE_SOURCE,
    Instruction,
    Register,
    operand,
)
from logic.engine.convert import forget_variables, functor_cell, to_cell
from logic.engine.foreign import BUILTINS
from logic.engine.heap import MARGIN, Heap
from logic.engine.images import write_image
from logic.engine.program import Program
from logic.engine.words import Buffer, Word
from logic.syntax.terms import Term, Var

# Terms with more nodes are copied from an image, which also bounds the recursion here.
LARGE_GROUND: Final = 24
LARGE: Final = 120


@cython.cclass
class TermCompiler:
    """`homes` has the register of each variable that has occurred on the path being compiled."""

    program: Program
    heap: Heap
    code: list[Any]
    homes: dict[Any, Register]
    claimed: Word  # heap cells used since the margin was last renewed

    def __init__(self, program: Program) -> None:
        self.program = program
        self.heap = program.workspace
        self.code = []
        self.homes = {}
        self.claimed = 0

    @cython.cfunc
    def emit(self, opcode: Word, operands: list[Any]) -> Instruction:
        instruction: Instruction = Instruction(opcode, operands)
        self.code.append(instruction)
        return instruction

    @cython.cfunc
    def produce(self, opcode: Word, operands: list[Any], cells: Word) -> Register:
        """Emit an instruction whose last operand is a new register, and which uses some heap."""
        self.claim(cells)
        register: Register = Register()
        self.emit(opcode, [*operands, operand(WRITE, register)])
        return register

    @cython.cfunc
    def claim(self, cells: Word) -> None:
        self.claimed += cells
        if self.claimed > MARGIN:
            self.emit(op.RESERVE, [])
            self.claimed = cells

    @cython.cfunc
    def is_new(self, term: Any) -> cython.bint:
        return type(term) is Var and term not in self.homes

    @cython.cfunc
    def load(self, term: Any) -> Register:
        """A register that holds the term."""
        if type(term) is Var:
            if term not in self.homes:
                self.homes[term] = self.produce(op.PUT_VARIABLE, [], 1)
            return self.homes[term]
        split = parts(term)
        if split is None:
            cell: Cell = to_cell(self.heap, term)
            if tag(cell) != FLOAT:
                return self.produce(op.PUT_CONSTANT, [cell], 0)
            halves = [self.heap.words[target(cell)], self.heap.words[target(cell) + 1]]
            return self.produce(op.PUT_FLOAT, halves, 2)
        variables: list[Any] = []
        if survey(term, variables) > (LARGE if variables else LARGE_GROUND):
            return self.load_image(term, list(dict.fromkeys(variables)))
        key: Cell = functor_cell(self.heap, split[0], len(split[1]))
        sources = self.sources(split[1])
        if key == CONS:
            return self.produce(op.PUT_LIST, sources, 2)
        return self.produce(op.PUT_STRUCTURE, [key, *sources], 1 + len(sources))

    @cython.cfunc
    def load_image(self, term: Any, variables: list[Any]) -> Register:
        """Copy a large term whole, and then tie its variables to the clause's."""
        out: Buffer = self.heap.scratch
        root: Cell = to_cell(self.heap, Term("-", term, variables) if variables else term)
        forget_variables(self.heap)
        out.size = 0
        out.push(root)
        write_image(self.heap, out, 0, False)
        image = [out.words[i] for i in range(out.size)]
        whole: Register = self.produce(op.PUT_IMAGE, [len(image), *image], 0)
        if not variables:
            return whole
        result, rest = Var(), Var()
        self.match(Term("-", result, rest), whole)
        for variable in variables:
            head, tail = Var(), Var()
            self.match(Term("[|]", head, tail), self.homes[rest])
            self.unify(variable, head)
            rest = tail
        return self.homes[result]

    @cython.cfunc
    def source(self, term: Any) -> Any:
        """An operand that is a constant or a register to read."""
        if type(term) is not Var and type(term) is not float and parts(term) is None:
            return to_cell(self.heap, term)
        return operand(READ_SOURCE, self.load(term))

    @cython.cfunc
    def sources(self, terms: Any) -> list[Any]:
        """Operands for the arguments of a compound or builtin, which makes their new variables."""
        built = [None if type(term) is Var else self.source(term) for term in terms]
        i: Word
        for i in range(len(built)):
            if built[i] is None:
                built[i] = self.variable_source(terms[i])
        return built

    @cython.cfunc
    def variable_source(self, variable: Any) -> Any:
        if variable in self.homes:
            return operand(READ_SOURCE, self.homes[variable])
        self.homes[variable] = Register()
        return operand(WRITE_SOURCE, self.homes[variable])

    @cython.cfunc
    def match(self, term: Any, register: Register) -> None:
        """Unify a register with a term."""
        if self.is_new(term):
            self.homes[term] = register
            return
        here = operand(READ, register)
        split = parts(term)
        if split is None and type(term) is not Var and is_word(to_cell(self.heap, term)):
            self.emit(op.GET_CONSTANT, [here, to_cell(self.heap, term)])
        elif self.program.occurs_check:
            number = BUILTINS["$unify", 2].number
            pair = [operand(READ_SOURCE, register), self.source(term)]
            self.emit(op.BUILTIN, [before(), number, self.program.system.record, *pair])
        elif split is None or survey(term, []) > LARGE:
            self.emit(op.GET_VALUE, [here, operand(READ, self.load(term))])
        else:
            self.match_compound(functor_cell(self.heap, split[0], len(split[1])), split[1], here)

    @cython.cfunc
    def match_compound(self, key: Cell, args: Any, here: Any) -> None:
        sources: list[Any] = []
        nested: list[Any] = []
        for term in args:
            if type(term) is Var:
                sources.append(self.variable_source(term))
            elif type(term) is float or parts(term) is not None:
                nested.append((term, Register()))
                sources.append(operand(WRITE_SOURCE, nested[-1][1]))
            else:
                sources.append(self.source(term))
        self.claim(1 + len(sources))
        if key == CONS:
            self.emit(op.GET_LIST, [here, *sources])
        else:
            self.emit(op.GET_STRUCTURE, [here, key, *sources])
        for term, register in nested:
            self.match(term, register)

    @cython.cfunc
    def unify(self, left: Any, right: Any) -> None:
        """Load the side that is more likely to exist, and match the other."""
        if self.is_new(left) or (type(left) is not Var and not self.is_new(right)):
            left, right = right, left
        self.match(right, self.load(left))

    @cython.cfunc
    def evaluate(self, term: Any) -> Register:
        """A register that holds an expression's value."""
        if type(term) is int or type(term) is float:
            return self.load(term)
        if self.is_function(term):
            return self.expression(term)
        register: Register = self.load(term)
        return self.calculate(op.FUNCTION, register, operand(READ_SOURCE, register), IDENTITY)

    @cython.cfunc
    def is_function(self, term: Any) -> cython.bint:
        if type(term) is not Term or not 1 <= len(term.args) <= 2:
            return False
        return (term.name, len(term.args)) in FUNCTION_NUMBERS and survey(term, []) <= LARGE

    @cython.cfunc
    def expression(self, term: Any) -> Register:
        """A register that holds an expression or its value."""
        if not self.is_function(term):
            return self.load(term)
        function: Word = FUNCTION_NUMBERS[term.name, len(term.args)]
        left, right = term.args[0], term.args[-1]
        if function in (PLUS, TIMES) and type(left) is int:
            left, right = right, left
        first: Register = self.expression(left)
        if len(term.args) == 1:
            return self.calculate(op.FUNCTION, first, operand(READ_SOURCE, first), function)
        second = self.numeric_source(right)
        opcode: Word = op.MULTIPLY if function == TIMES else op.FUNCTION
        if type(second) is not int:
            opcode = _WITH_REGISTER.get(function, opcode)
        elif function == PLUS or (function == MINUS and right != SMALL_MIN):
            opcode, function, second = (
                op.ADD_CONSTANT,
                PLUS,
                small(right if function == PLUS else -right),
            )
        elif small_value(second) > 0:
            opcode = _WITH_POSITIVE.get(function, opcode)
        return self.calculate(opcode, first, second, function)

    @cython.cfunc
    def numeric_source(self, term: Any) -> Any:
        """A small integer's cell, or a register with an expression."""
        if type(term) is int and tag(to_cell(self.heap, term)) == INTEGER:
            return small(term)
        return operand(READ_SOURCE, self.expression(term))

    @cython.cfunc
    def calculate(self, opcode: Word, first: Register, second: Any, function: Word) -> Register:
        return self.produce(opcode, [before(), operand(READ, first), second, function], 2)


@cython.cfunc
def before() -> Any:
    return operand(LIVE_BEFORE, ())


_WITH_REGISTER = {PLUS: op.ADD, MINUS: op.SUBTRACT, MOD: op.MODULO}
_WITH_POSITIVE = {MOD: op.MODULO_CONSTANT, QUOTIENT: op.QUOTIENT_CONSTANT}
