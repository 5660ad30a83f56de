"""Calls of Prolog closures that nest on one machine, each left open while the next runs.

A call starts above a *level*: a choice point of its own that stops backtracking, and that saves
the variable for the call's result. So an answer stays on the heap as the input of deeper calls,
the collector keeps track of it, and closing a level frees all that was built since.
"""

from typing import Any, Final

import cython

from logic.engine.cells import (
    INTEGER,
    NO_CELL,
    NUMBER_TYPES,
    PAIR,
    Cell,
    argument,
    deref,
    has_type,
    is_variable,
    small_value,
    tag,
)
from logic.engine.control import (
    call_goal,
    clean_up_and_fail,
    enter,
    spread_arguments,
    strip_module,
)
from logic.engine.convert import forget_variables, to_cell, to_term
from logic.engine.errors import error
from logic.engine.images import Image
from logic.engine.layout import CHOICE_HEADER, PREVIOUS, SAVED
from logic.engine.machine import BASE_FRAME, Machine, acquire, rewind, write_choice
from logic.engine.opcodes import AT_EXHAUSTED, AT_FAIL, THEN_ANSWER
from logic.engine.query import SANDBOX_REFILL, Budget, abandon, drive, run_for
from logic.engine.services import ANSWERED, PAUSED
from logic.engine.words import Buffer, Word
from logic.search.run import frontier_overflow
from logic.search.states import State
from logic.syntax.terms import Term, Var

LEAST_STATE_WORDS: Final = 24


@cython.final
@cython.cclass
class Closures:
    """The closures, qualified with their modules, are called by the `number` of their name."""

    _machine: Machine
    _budget: Budget
    _names: list[Any]
    _records: Buffer  # of each closure's predicate, once it has been called
    _levels: Buffer
    _is_fresh: cython.bint  # whether the last level's call has yet to start
    _is_open: cython.bint

    def __init__(self, outer: Machine, closures: dict[str, Any]) -> None:
        images = [Image(outer.program.store, outer, to_cell(outer, c)) for c in closures.values()]
        self._machine, self._budget = acquire(outer.program), outer.budget
        self._names, self._records, self._levels = list(closures), Buffer(), Buffer()
        self._is_fresh, self._is_open = False, True
        image: Image
        for image in images:
            self._machine.roots.push(image.load(self._machine))
            self._records.push(0)

    def release(self) -> None:
        if self._is_open:
            self._is_open = False
            abandon(self._machine)

    @cython.ccall
    def number(self, name: Any) -> Word:
        """-1 if there is no such closure."""
        return self._names.index(name) if name in self._names else -1

    def begin(self, image: Image) -> None:
        """Add a level with a term that keeps its constraints."""
        self._push(image.load(self._machine))

    @cython.cfunc
    def visit(self, state: State) -> None:
        self._push(NO_CELL)
        cell: Cell = state.load(self._machine)
        self._hold(cell)

    @cython.cfunc
    @cython.inline
    def _push(self, saved: Cell) -> None:
        machine: Machine = self._machine
        machine.frame, machine.continuation = BASE_FRAME, THEN_ANSWER
        level: Word = machine.choice + CHOICE_HEADER + 1
        if level > machine.stack_capacity:
            machine.reserve_stack(CHOICE_HEADER + 1)
        write_choice(machine, machine.stack, level, AT_EXHAUSTED, BASE_FRAME, machine.top, 1)
        machine.stack[level + SAVED] = saved
        self._levels.push(level)

    @cython.cfunc
    @cython.inline
    def _hold(self, cell: Cell) -> None:
        self._machine.stack[self._levels.words[self._levels.size - 1] + SAVED] = cell

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def current(self) -> Cell:
        """The term of the last level."""
        level: Word = self._levels.words[self._levels.size - 1]
        return deref(self._machine.words, self._machine.stack[level + SAVED])

    @cython.cfunc
    def state(self) -> State:
        return State(self._machine, self.current())

    @cython.cfunc
    def open(self, closure: Word, first: Cell, second: Cell) -> None:
        """Add a level for the last argument of a call. Either input may be NO_CELL, for none."""
        machine: Machine = self._machine
        self._push(NO_CELL)
        result: Cell = machine.new_variable()
        self._hold(result)
        count: Word = 1 + (first != NO_CELL) + (second != NO_CELL)
        machine.stack[1], machine.stack[2] = first, second
        machine.stack[count] = result
        self._call(closure, count)

    @cython.cfunc
    @cython.inline
    def _call(self, closure: Word, count: Word) -> None:
        """The arguments are in the registers from 1 on."""
        machine: Machine = self._machine
        goal: Cell = machine.roots.words[closure]
        record: Word = self._records.words[closure]
        if record:
            spread_arguments(machine.stack, machine.words, goal, count)
            enter(machine, record)
        else:
            call_goal(machine, goal, machine.program.user.record, count)
            self._records.words[closure] = machine.callee
            machine.roots.words[closure] = strip_module(machine, goal, machine.context)
        self._is_fresh = True

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def advance(self) -> cython.bint:
        """Go to the next answer of the last level's call, or close it if there is none.

        Most calls are short, and need no driver. A long one meets the budget and then gets one.
        """
        if not self._is_fresh:
            self._machine.instruction = AT_FAIL
        self._is_fresh = False
        status: Word = run_for(self._machine, SANDBOX_REFILL, self._budget)
        if status == ANSWERED:
            return True
        if status == PAUSED:
            self._budget.check()
        if (status == PAUSED or self._machine.ball is not None) and drive(
            self._machine, self._budget
        ):
            return True
        self.close()
        return False

    @cython.cfunc
    def close(self) -> None:
        machine: Machine = self._machine
        self._levels.size -= 1
        level: Word = self._levels.words[self._levels.size]
        while machine.cleanup > level:
            clean_up_and_fail(machine, "!")
            machine.continuation = THEN_ANSWER
            drive(machine, self._budget)
        machine.choice = level
        machine.top = rewind(machine, machine.words, machine.stack)
        machine.choice = machine.stack[level + PREVIOUS]

    @cython.cfunc
    def amount(self, closure: Word) -> Any:
        """The number that a closure first gives for the last level's term."""
        self.open(closure, self.current(), NO_CELL)
        if not self.advance():
            raise self._unanswered(closure, True)
        cell: Cell = self.current()
        value = small_value(cell) if tag(cell) == INTEGER else self._number(closure, cell)
        self.close()
        return value

    @cython.cfunc
    def first(self, closure: Word, first: Cell, second: Cell) -> State:
        self.open(closure, first, second)
        if not self.advance():
            raise self._unanswered(closure, first != NO_CELL)
        state: State = self.state()
        self.close()
        return state

    @cython.cfunc
    def weighted(self, closure: Word) -> list[Any]:
        """The `(state, number)` for each answer of `call(Closure, Term, State, Number)`."""
        machine: Machine = self._machine
        here: Cell = self.current()
        self._push(NO_CELL)
        pair: Cell = machine.new_pair(PAIR, machine.new_variable(), machine.new_variable())
        self._hold(pair)
        machine.stack[1] = here
        machine.stack[2] = argument(machine.words, pair, 0)
        machine.stack[3] = argument(machine.words, pair, 1)
        self._call(closure, 3)
        found: list[Any] = []
        while self.advance():
            weight = self._number(closure, argument(machine.words, self.current(), 1))
            self._gather(
                found, (State(machine, argument(machine.words, self.current(), 0)), weight)
            )
        return found

    def all_states(self, closure: Word, state: State) -> list[Any]:
        """The Next of each answer of `call(Closure, State, Next)`."""
        found: list[Any] = []
        self.visit(state)
        self.open(closure, self.current(), NO_CELL)
        while self.advance():
            self._gather(found, self.state())
        self.close()
        return found

    def amount_for(self, closure: Word, given: Any) -> Any:
        """The Amount of `call(Closure, Given, Amount)`, for a state or a number."""
        self._budget.check()
        if isinstance(given, State):
            self.visit(given)
        else:
            self._push(NO_CELL)
            self._hold(to_cell(self._machine, given))
        value = self.amount(closure)
        self.close()
        return value

    def drawn(self, closure: Word, *given: Any) -> State:
        """The first result for up to two states. The last given is a generator, and is left out."""
        machine: Machine = self._machine
        self._push(NO_CELL)
        second: Cell = cython.cast(State, given[1]).load(machine) if len(given) > 2 else NO_CELL
        first: Cell = cython.cast(State, given[0]).load(machine) if len(given) > 1 else NO_CELL
        self._hold(first if first != NO_CELL else machine.new_variable())
        state: State = self.first(closure, first, second)
        self.close()
        return state

    @cython.cfunc
    def _gather(self, found: list[Any], item: Any) -> None:
        found.append(item)
        if len(found) * LEAST_STATE_WORDS > self._machine.max_words:
            raise frontier_overflow(8 * self._machine.max_words)

    @cython.cfunc
    def _number(self, closure: Word, cell: Cell) -> Any:
        value = to_term(self._machine, cell)
        if has_type(cell, NUMBER_TYPES) and value == value:
            return value
        formal = "instantiation_error" if is_variable(cell) else Term("type_error", "number", value)
        raise self._fault(formal, f"the {self._names[closure]} must give a number")

    @cython.cfunc
    def _unanswered(self, closure: Word, has_input: cython.bint) -> Any:
        name = self._names[closure]
        culprit = to_term(self._machine, self.current()) if has_input else "state"
        return self._fault(Term("existence_error", name, culprit), f"the {name} predicate failed")

    @cython.cfunc
    def _fault(self, formal: Any, detail: Any) -> Any:
        forget_variables(self._machine)
        return error(formal, Term("context", Var(), detail))
