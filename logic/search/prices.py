"""The cost of a proof's step and the estimate for an open goal, given in Python or in Prolog."""

from typing import Any

import cython

from logic.engine.cells import (
    CALL_GOAL,
    NIL,
    PAIR,
    REFERENCE,
    Cell,
    argument,
    first_argument,
    functor,
    functor_name,
    is_variable,
    pointer,
)
from logic.engine.control import image_of
from logic.engine.convert import forget_variables, to_term
from logic.engine.errors import PrologError, domain_error, type_error
from logic.engine.images import Image, load_image, write_image
from logic.engine.machine import Machine, acquire
from logic.engine.opcodes import AT_FAIL
from logic.engine.program import Module, Program
from logic.engine.query import Budget, abandon, drive, start
from logic.engine.words import Buffer, Word
from logic.search.goals import BARRIER, GOAL, REST, UNSEEN, field
from logic.syntax.terms import Term, is_compound


@cython.final
@cython.cclass
class Price:
    """An amount for each goal: `source(goal)` if that is a Python function, and otherwise the first
    answer of `call(Source, Goal, Amount)`. A goal for which there is none gets the `default`."""

    _function: Any
    _closure: Image | None
    _module: Module
    _budget: Budget
    _default: Any

    def __init__(
        self, program: Program, module: Module, budget: Budget, source: Any, default: int
    ) -> None:
        if not (callable(source) or isinstance(source, str | Term)):
            raise TypeError(
                f"a cost or estimate is a function or a predicate's name, not {source!r}"
            )
        self._function = source
        self._closure = None if callable(source) else image_of(program, source)
        self._module, self._budget, self._default = module, budget, default

    @cython.cfunc
    def of(self, machine: Machine, goal: Cell) -> Any:
        if self._closure is None:
            value = self._function(_exported(machine, goal))
        else:
            value = self._asked(machine, self._closure, goal)
        if value is None:
            return self._default
        try:
            is_valid = value >= 0
        except TypeError:
            raise type_error("number", value) from None
        if not is_valid:
            raise domain_error("non_negative_cost", Term("-", _exported(machine, goal), value))
        return value

    @cython.cfunc
    def of_all(self, machine: Machine, goals: Cell) -> Any:
        """The sum over a list of goals, no part of which is shelved."""
        total: Any = 0
        while goals != NIL:
            if field(machine.words, goals, BARRIER) != UNSEEN:
                total += self.of(machine, argument(machine.words, goals, GOAL))
            goals = argument(machine.words, goals, REST)
        return total

    @cython.cfunc
    def _asked(self, source: Machine, closure: Image, goal: Cell) -> Any:
        """An answer that binds a variable of the goal is about some other goal, so it does not
        count. Nor does a closure that needs the value of one."""
        machine: Machine = acquire(source.program)
        try:
            _start(machine, self._module, closure, source, goal)
            while drive(machine, self._budget):
                if _are_distinct_variables(machine, argument(machine.words, machine.answer(), 1)):
                    return _exported(machine, argument(machine.words, machine.answer(), 0))
                machine.instruction = AT_FAIL
        except PrologError as raised:
            ball = raised.term
            if not is_compound(ball, "error", 2) or ball.args[0] != "instantiation_error":
                raise
        finally:
            abandon(machine)
        return None


@cython.cfunc
def _start(
    machine: Machine, module: Module, closure: Image, source: Machine, goal: Cell
) -> cython.void:
    """Call the closure on a copy of the source's goal. The answer is `Amount-Variables`."""
    out: Buffer = source.scratch
    out.size = 0
    out.push(goal)
    write_image(source, out, 0, False)
    base: Word = load_image(machine, out.words, 0, out.size)
    variables: Cell = NIL
    i: Word
    for i in range(base, base + out.size):
        if machine.words[i] == pointer(i, REFERENCE):
            variables = machine.new_pair(PAIR, pointer(i, REFERENCE), variables)
    name: Cell = closure.load(machine)
    amount: Cell = machine.new_variable()
    call: Cell = machine.new_compound(functor(functor_name(CALL_GOAL), 3))
    at: Word = first_argument(call)
    machine.words[at], machine.words[at + 1] = name, machine.words[base]
    machine.words[at + 2] = amount
    start(machine, call, module, machine.new_pair(PAIR, amount, variables))


@cython.cfunc
def _are_distinct_variables(machine: Machine, chain: Cell) -> cython.bint:
    seen: set[Any] = set()
    while chain != NIL:
        cell: Cell = argument(machine.words, chain, 0)
        if not is_variable(cell) or cell in seen:
            return False
        seen.add(cell)
        chain = argument(machine.words, chain, 1)
    return True


@cython.cfunc
def _exported(machine: Machine, cell: Cell) -> Any:
    term = to_term(machine, cell)
    forget_variables(machine)
    return term
