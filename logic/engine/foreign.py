"""Builtins written in Python: how they are declared, and how the machine calls them.

`logic/builtins/README.md` is the guide to writing one.
"""

from collections.abc import Callable
from typing import Any, Final

import cython

from logic.engine.cells import (
    ATOM as ATOM_TAG,
)
from logic.engine.cells import (
    INTEGER_TYPES,
    NIL,
    NUMBER_TYPES,
    OPAQUE,
    STRING,
    Cell,
    deref,
    has_type,
    is_variable,
    kind,
    tag,
)
from logic.engine.control import throw_from
from logic.engine.convert import forget_variables, to_cell, to_term
from logic.engine.errors import PrologError, builtin_context, instantiation_error, type_error
from logic.engine.layout import MODULE as MODULE_OF
from logic.engine.layout import PREVIOUS, SAVED, STUB, TARGET
from logic.engine.machine import Machine, take
from logic.engine.opcodes import AT_FAIL, AT_NEXT_SOLUTION, AT_PROCEED, BUILTIN, EXIT
from logic.engine.sandbox import patrol
from logic.engine.unify import unify
from logic.engine.walks import list_end
from logic.engine.words import Buffer, Word, Words, copy_words
from logic.syntax.terms import Term, Var, compound, is_compound

AS_CELL: Final = 0
AS_TERM: Final = 1
AS_ATOM: Final = 2
AS_INTEGER: Final = 3
AS_NUMBER: Final = 4
AS_ITEMS: Final = 5
AS_TEXT: Final = 6
AS_RESULT_STRING: Final = 7
AS_RESULT: Final = 8
AS_RESULT_CELL: Final = 9
AS_HELD: Final = 10
AS_MACHINE: Final = 11
AS_MODULE: Final = 12

# A builtin may take far longer than a call, so it burns more fuel, and the driver looks sooner.
BUILTIN_FUEL: Final = 64


@cython.final
@cython.cclass
class Kind:
    """How one argument reaches a builtin. `convert(machine, value)` refines what `form` gives."""

    name: str
    form: Word
    convert: Any
    is_optional: cython.bint

    def __init__(self, name: str, form: Word, convert: Any = None, optional: bool = False) -> None:
        self.name = name
        self.form = form
        self.convert = convert
        self.is_optional = optional

    def refined(self, name: str, convert: Callable[[Machine, Any], Any]) -> Kind:
        return Kind(name, self.form, convert)


CELL = Kind("term", AS_CELL)
TERM = Kind("term", AS_TERM)
ATOM = Kind("atom", AS_ATOM)
INTEGER = Kind("integer", AS_INTEGER)
NUMBER = Kind("number", AS_NUMBER)
ITEMS = Kind("list", AS_ITEMS)
OUT = Kind("term", AS_RESULT)
OUT_CELL = Kind("term", AS_RESULT_CELL)
OUT_STRING = Kind("string", AS_RESULT_STRING)
HELD = Kind("term", AS_HELD)
MACHINE = Kind("machine", AS_MACHINE)
MODULE = Kind("module", AS_MODULE)


def maybe(inner: Kind) -> Kind:
    """An argument that comes in as None when it is unbound, and is also a result."""
    return Kind(inner.name, inner.form, inner.convert, True)


def text_kind(name: str, convert: Callable[[Machine, Any], Any]) -> Kind:
    """A kind that takes an atom or string as its text, and any other term through `convert`."""
    return Kind(name, AS_TEXT, convert)


@cython.final
@cython.cclass
class Parameter:
    """A kind, and the Prolog argument that it applies to."""

    kind: Kind
    position: Word
    is_cell: cython.bint  # whether a result is one
    is_raw: cython.bint  # whether an input needs no look

    def __init__(self, argument: Kind, position: Word) -> None:
        self.kind = argument
        self.position = position
        self.is_cell = argument.form in (AS_CELL, AS_RESULT_CELL)
        self.is_raw = self.is_cell and argument.convert is None and not argument.is_optional


@cython.final
@cython.cclass
class Builtin:
    name: str
    arity: Word
    number: Word
    kinds: tuple[Any, ...]
    function: Any
    inputs: list[Parameter]
    results: list[Parameter]
    has_solutions: cython.bint
    takes_machine: cython.bint  # and nothing else
    is_control: cython.bint
    is_safe: cython.bint

    @property
    def is_inline(self) -> bool:
        """Whether compiled code may run it in the middle of a clause, with no call."""
        return not (self.has_solutions or self.is_control)


BUILTINS: dict[tuple[str, int], Builtin] = {}
_NUMBERED = cython.declare(list, [])  # of each Builtin


def _declarer(is_safe: bool) -> Any:
    def declare(name: str, *kinds: Kind, solutions: bool = False, control: bool = False) -> Any:
        def register(function: Any) -> Any:
            entry: Builtin = Builtin()
            entry.name, entry.kinds, entry.function = name, kinds, function
            entry.arity, entry.inputs, entry.results = 0, [], []
            for argument in kinds:
                if not AS_RESULT_STRING <= argument.form <= AS_HELD:
                    entry.inputs.append(Parameter(argument, entry.arity))
                if argument.is_optional or AS_RESULT_STRING <= argument.form < AS_HELD:
                    entry.results.append(Parameter(argument, entry.arity))
                entry.arity += argument.form < AS_MACHINE
            entry.has_solutions, entry.is_control, entry.is_safe = solutions, control, is_safe
            entry.takes_machine = [each.kind for each in entry.inputs] == [MACHINE]
            entry.number = len(_NUMBERED)
            if BUILTINS.setdefault((name, entry.arity), entry) is not entry:
                raise ValueError(f"{name}/{entry.arity} is declared twice")
            _NUMBERED.append(entry)
            return function

        return register

    return declare


builtin: Callable[..., Callable[[Any], Any]] = _declarer(True)
host_builtin: Callable[..., Callable[[Any], Any]] = _declarer(False)


@cython.cfunc
@cython.exceptval(-1, check=False)
@cython.boundscheck(False)
@cython.wraparound(False)
def run_builtin(machine: Machine) -> Word:
    """Run the BUILTIN instruction or the ENTER_BUILTIN stub that the machine stands at."""
    code: Words = machine.program.store.words
    p: Word = machine.instruction
    is_inline: cython.bint = code[p] in (BUILTIN, EXIT)
    entry: Builtin = cython.cast(
        Builtin, _NUMBERED[code[p + 2 if is_inline else p - STUB + TARGET]]
    )
    arguments: Words = machine.arguments.words  # which starts with room for any builtin's
    machine.arguments.size = entry.arity
    if is_inline:
        i: Word
        for i in range(entry.arity):
            arguments[i] = take(machine, code[p + 4 + i])
        machine.instruction, machine.context = p + 4 + entry.arity, code[p + 3]
    else:
        copy_words(arguments, 0, machine.stack, 0, entry.arity)
        machine.instruction, machine.context = AT_PROCEED, code[p - STUB + MODULE_OF]
        machine.fuel += 1  # the call has counted it
    machine.fuel -= BUILTIN_FUEL
    machine.granted -= BUILTIN_FUEL - 1
    if machine.program.sandboxed:
        patrol(machine)
    try:
        function = entry.function
        result = function(machine) if entry.takes_machine else _invoke(machine, entry)
        holds: cython.bint
        if not entry.has_solutions:
            holds = _deliver(machine, entry, result) if entry.results else result is not False
        elif result is True or result is False:
            holds = result is True
        elif type(result) is tuple and len(result) <= 1:
            holds = len(result) == 1 and _deliver(machine, entry, result[0])
        else:
            solutions: Solutions = Solutions.__new__(Solutions)
            holds = solutions.start(machine, entry, result)
        if not holds:
            machine.instruction = AT_FAIL
    except PrologError as error:  # caught here, as each function that it leaves adds to its cost
        throw_from(machine, error, entry.name, entry.arity)
    if len(machine.imported):
        forget_variables(machine)
    return 0


@cython.cfunc
@cython.inline
def held(machine: Machine, position: Word) -> Cell:
    """The running builtin's argument, counted from 0, dereferenced."""
    return deref(machine.words, machine.arguments.words[position])


@cython.ccall
def with_context(error: Any, name: str, arity: Word) -> Any:
    """Name the builtin in an error that does not yet say where it came from."""
    if not is_compound(error.args[0], "error", 2):
        return error
    ball: Term = error.args[0]
    culprit, message = ball.args[1], None
    if is_compound(culprit, "context", 2):
        culprit, message = cython.cast(Term, culprit).args
    if type(culprit) is Var and cython.cast(Var, culprit).name == "_":
        error.args = (compound("error", (ball.args[0], builtin_context(name, arity, message))),)
    return error


@cython.cfunc
@cython.inline
@cython.boundscheck(False)
@cython.wraparound(False)
def _invoke(machine: Machine, entry: Builtin) -> Any:
    """Call the function. The usual counts are spelled out, so that no tuple is made for them."""
    function = entry.function
    module: Word = machine.context
    inputs: list[Parameter] = entry.inputs
    count: Word = len(inputs)
    if not 1 <= count <= 5:
        return function(*[_input(machine, each, module) for each in inputs])
    first = _input(machine, inputs[0], module)
    if count == 1:
        return function(first)
    second = _input(machine, inputs[1], module)
    if count == 2:
        return function(first, second)
    third = _input(machine, inputs[2], module)
    if count == 3:
        return function(first, second, third)
    fourth = _input(machine, inputs[3], module)
    if count == 4:
        return function(first, second, third, fourth)
    return function(first, second, third, fourth, _input(machine, inputs[4], module))


@cython.cfunc
@cython.inline
def _input(machine: Machine, parameter: Parameter, module: Word) -> Any:
    if parameter.kind.form == AS_MACHINE:
        return machine
    if parameter.kind.form == AS_MODULE:
        return machine.program.module_at(module)
    cell: Cell = deref(machine.words, machine.arguments.words[parameter.position])
    if parameter.is_raw:
        return cell
    return input_value(machine, parameter.kind, cell)


@cython.ccall
def input_value(machine: Machine, argument: Kind, cell: Cell) -> Any:
    """A dereferenced cell as a kind passes it."""
    form: Word = argument.form
    value: Any
    if is_variable(cell) and argument.is_optional:
        return None
    is_text: cython.bint = form == AS_TEXT
    if is_text and tag(cell) == ATOM_TAG and cell != NIL:
        return machine.symbols.name(cell)
    if is_text and kind(cell) == STRING:
        return machine.symbols.unbox(cell)
    if form == AS_CELL:
        value = cell
    elif (
        (form == AS_ATOM and kind(cell) != ATOM_TAG)
        or (form == AS_INTEGER and not has_type(cell, INTEGER_TYPES))
        or (form == AS_NUMBER and not has_type(cell, NUMBER_TYPES))
    ):
        expected = "atom" if form == AS_ATOM else "integer" if form == AS_INTEGER else "number"
        raise type_error(expected, to_term(machine, cell))
    else:
        if form == AS_ITEMS:
            proper_list(machine, cell, None)
        value = to_term(machine, cell)
        if form == AS_ITEMS and type(value) is not list:
            raise type_error("acyclic_term", value)
    return value if argument.convert is None else argument.convert(machine, value)


@cython.cfunc
@cython.exceptval(-1, check=False)
def proper_list(machine: Machine, cell: Cell, items: Buffer | None) -> Word:
    """Check that a term is a list, put its elements in `items`, and give its length."""
    end: Cell = list_end(machine, cell, items)
    if is_variable(end):
        raise instantiation_error()
    if end != NIL:
        raise type_error("list", to_term(machine, cell))
    return machine.length


@cython.cfunc
@cython.exceptval(-1, check=False)
@cython.boundscheck(False)
@cython.wraparound(False)
def _deliver(machine: Machine, entry: Builtin, result: Any) -> cython.bint:
    """Unify the result arguments with what a builtin gave."""
    count: Word = len(entry.results)
    if count == 0:
        return result is not False
    if result is None:
        return False
    values: tuple[Any, ...] = () if count == 1 else tuple(result)
    if count > 1 and len(values) < count:
        raise TypeError(f"{entry.name}/{entry.arity} gave {len(values)} results, not {count}")
    i: Word
    for i in range(count):
        parameter: Parameter = entry.results[i]
        value = result if count == 1 else values[i]
        if value is not ...:
            cell: Cell
            if parameter.is_cell:
                cell = value
            elif parameter.kind.form == AS_RESULT_STRING:
                cell = machine.new_sized(value, STRING, len(value))
            elif type(value) is str:
                cell = machine.symbols.atom(value)
            else:
                cell = to_cell(machine, value)
            if not unify(machine, machine.arguments.words[parameter.position], cell):
                return False
    return True


@cython.final
@cython.freelist(8)
@cython.cclass
class Solutions:
    """A builtin's remaining solutions. It keeps one in hand, so the last leaves no choice point.

    The choice point saves this object, the arguments, and the variables that went in as `Var`s.
    """

    entry: Builtin
    remaining: Any
    upcoming: Any
    variables: list[Any]

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def start(self, machine: Machine, entry: Builtin, results: Any) -> cython.bint:
        self.entry, self.remaining = entry, iter(results)
        result = next(self.remaining, _DONE)
        if result is _DONE:
            return False
        self.upcoming = next(self.remaining, _DONE)
        if self.upcoming is not _DONE:
            self.variables = list(machine.imported)
            handle: Cell = machine.new_sized(self, OPAQUE, 0)
            arity: Word = self.entry.arity
            choice: Word = machine.push_choice(AT_NEXT_SOLUTION, 1 + arity + len(self.variables))
            machine.stack[choice + SAVED] = handle
            i: Word
            for i in range(arity):
                machine.stack[choice + SAVED - 1 - i] = machine.arguments.words[i]
            for i in range(len(self.variables)):
                machine.stack[choice + SAVED - 1 - arity - i] = machine.imported[self.variables[i]]
        return _deliver(machine, self.entry, result)


@cython.cfunc
@cython.exceptval(-1, check=False)
def next_solution(machine: Machine) -> cython.bint:
    """Go on with the builtin in the newest choice point."""
    choice: Word = machine.choice
    solutions: Solutions = machine.symbols.unbox(machine.stack[choice + SAVED])
    entry: Builtin = solutions.entry
    machine.fuel -= BUILTIN_FUEL
    machine.granted -= BUILTIN_FUEL - 1
    machine.arguments.size = 0
    i: Word
    for i in range(entry.arity):
        machine.arguments.push(machine.stack[choice + SAVED - 1 - i])
    for i in range(len(solutions.variables)):
        machine.imported[solutions.variables[i]] = machine.stack[
            choice + SAVED - 1 - entry.arity - i
        ]
    result = solutions.upcoming
    try:
        solutions.upcoming = next(solutions.remaining, _DONE)
        if solutions.upcoming is _DONE:
            machine.choice = machine.stack[choice + PREVIOUS]
        return _deliver(machine, entry, result)
    except PrologError as error:
        raise with_context(error, entry.name, entry.arity) from None
    finally:
        if len(machine.imported):
            forget_variables(machine)


_DONE = cython.declare(object, object())
