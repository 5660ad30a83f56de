"""Python functions as predicates.

Each is an ordinary static predicate with the property "foreign" and the one clause
`Head :- '$call_python'(Callback, Head)`. The program's lock is let go while the function runs.
"""

from collections.abc import Callable
from threading import get_ident
from types import GeneratorType
from typing import Any

import cython

from logic.engine.cells import OPAQUE, Cell, argument, functor_arity, functor_of, is_compound, kind
from logic.engine.control import enter_system
from logic.engine.convert import to_cell, to_term
from logic.engine.errors import (
    BudgetExceeded,
    Halt,
    PrologError,
    error,
    indicator,
    type_error,
)
from logic.engine.foreign import HELD, MACHINE, builtin, held
from logic.engine.machine import Machine
from logic.engine.program import Program
from logic.engine.query import Budget
from logic.engine.tabling.freshness import note_outside_read
from logic.engine.unify import unify
from logic.engine.words import Word
from logic.limits import RUNNING
from logic.syntax.terms import Term, Var

PROPERTY = "foreign"


@cython.final
@cython.cclass
class Callers:
    """The budgets of the limited queries that are now in a Python predicate, by thread."""

    budgets: dict[Any, Any]

    def __init__(self) -> None:
        self.budgets = {}

    @cython.ccall
    def budget(self) -> Any:
        return self.budgets.get(get_ident()) if self.budgets else None


@cython.final
@cython.cclass
class Callback:
    """A function of `count` arguments. Those at the places `needed` must be bound."""

    function: Any
    name: str
    count: Word
    has_result: cython.bint
    needed: tuple[int, ...]

    def __init__(
        self,
        function: Callable[..., Any],
        name: str,
        count: Word,
        has_result: cython.bint,
        needed: tuple[int, ...],
    ) -> None:
        self.function, self.name, self.count = function, name, count
        self.has_result, self.needed = has_result, needed

    def __reduce__(self) -> tuple[Any, ...]:
        return Callback, (self.function, self.name, self.count, self.has_result, self.needed)

    def __prolog_text__(self) -> str:
        return f"<python>({getattr(self.function, '__qualname__', self.name)})"

    @cython.cfunc
    def error(self, formal: Any) -> Any:
        where = indicator(self.name, self.count + self.has_result)
        return error(formal, Term("context", where, Var()))

    @cython.cfunc
    def run(self, machine: Machine, function: Any, arguments: tuple[Any, ...]) -> Any:
        """Call Python. An exception becomes a ball, which `explained` opens if none catches it."""
        program: Program = machine.program
        budget: Budget | None = machine.budget
        budgets: dict[Any, Any] | None = None
        if budget is not None and budget.is_limited():
            budget.check()
            budgets = program.state(Callers).budgets
            outer = budgets.get(get_ident())
            budgets[get_ident()] = budget
            token = RUNNING.set((*RUNNING.get(), budget))
        try:
            program.leave()
            return function(*arguments)
        except PrologError, BudgetExceeded, Halt:
            raise
        except Exception as raised:
            raise self.error(Term("python_error", type(raised).__name__, raised)) from None
        finally:
            program.enter()
            if budgets is not None:
                RUNNING.reset(token)
                budgets[get_ident()] = outer
                if outer is None:
                    del budgets[get_ident()]


@cython.final
@cython.cclass
class Yields:
    """A generator under way, and the `Var`s that it was given."""

    callback: Callback
    generator: Any
    variables: list[Var]


@cython.cfunc
def _unboxed(machine: Machine, expected: Any) -> Any:
    cell: Cell = held(machine, 0)
    if kind(cell) != OPAQUE or type(machine.symbols.unbox(cell)) is not expected:
        raise type_error("python_predicate", to_term(machine, cell))
    return machine.symbols.unbox(cell)


@cython.cfunc
def _arguments(machine: Machine, head: Cell, count: Word) -> tuple[Any, ...]:
    if count == 1:
        return (to_term(machine, argument(machine.words, head, 0)),)
    if count == 2:
        first = to_term(machine, argument(machine.words, head, 0))
        return first, to_term(machine, argument(machine.words, head, 1))
    return tuple([to_term(machine, argument(machine.words, head, i)) for i in range(count)])


@builtin("$call_python", MACHINE, HELD, HELD, control=True)
def call_python(machine: Machine) -> bool:
    """Calls a Python function on the arguments of Head."""
    callback: Callback = _unboxed(machine, Callback)
    head: Cell = held(machine, 1)
    arity: Word = functor_arity(functor_of(machine.words, head)) if is_compound(head) else 0
    if arity != callback.count + callback.has_result:
        raise type_error("python_goal", to_term(machine, head))
    arguments = _arguments(machine, head, callback.count)
    if machine.imported:
        for place in callback.needed:
            if type(arguments[place]) is Var:
                raise callback.error("instantiation_error")
    note_outside_read(machine.program)
    result = callback.run(machine, callback.function, arguments)
    if not callback.has_result:
        return result is True or (result is not False and callback.run(machine, bool, (result,)))
    last: Cell = argument(machine.words, head, callback.count)
    if type(result) is not GeneratorType:
        return unify(machine, last, to_cell(machine, result))
    yields: Yields = Yields.__new__(Yields)
    yields.callback, yields.generator, yields.variables = callback, result, list(machine.imported)
    variables: Cell = to_cell(machine, yields.variables)
    enter_system(machine, "$yielded", (machine.new_object(yields, OPAQUE), variables, last))
    return True


@builtin("$next_yield", MACHINE, HELD, HELD, HELD)
def next_yield(machine: Machine) -> bool:
    """Value is the next of a generator, whose `Var`s stand for Variables. Fails at its end."""
    yields: Yields = _unboxed(machine, Yields)
    value = yields.callback.run(machine, next, (yields.generator, _ENDED))
    if value is _ENDED:
        return False
    if yields.variables and not unify(
        machine, to_cell(machine, yields.variables), held(machine, 1)
    ):
        return False
    return unify(machine, held(machine, 2), to_cell(machine, value))


@builtin("$end_yields", MACHINE, HELD)
def end_yields(machine: Machine) -> None:
    """Closes a generator, which runs its `finally` clauses."""
    yields: Yields = _unboxed(machine, Yields)
    yields.generator.close()


_ENDED = object()
