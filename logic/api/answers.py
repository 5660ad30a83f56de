"""The answers of a query."""

from collections.abc import Iterator
from typing import Any, Self

import cython

from logic.api.errors import explained
from logic.api.goals import Goal
from logic.engine.cells import Cell, argument, deref, target
from logic.engine.convert import forget_variables, to_cell, to_term
from logic.engine.errors import PrologError
from logic.engine.machine import Machine
from logic.engine.program import Program
from logic.engine.query import Budget, Query, has_residuals, start, with_residuals
from logic.extras import require
from logic.syntax.terms import Var


class Answer(dict[str, Any]):
    """The values of a goal's variables, by name or by `Var`. It is true even when there are none.

    `cost` is that of the answer's proof under any strategy but the default, which counts none.
    """

    cost: Any = None

    def __bool__(self) -> bool:
        return True

    def __missing__(self, key: Any) -> Any:
        if type(key) is Var:
            return self[key.name]
        raise KeyError(key)

    @property
    def residuals(self) -> list[Any]:
        """The goals that still wait on the answer's variables, such as `dif(X, a)`."""
        goals: list[Any] = self.__dict__.get("_residuals", [])
        return goals


@cython.final
@cython.cclass
class Answers:
    """A lazy stream of answers. Closing or dropping it runs the goal's cleanup handlers."""

    program: Program
    names: list[str]  # of the variables that each answer has
    _query: Any
    _given: dict[str, Any] | None  # the inputs without variables, which answers repeat

    def __init__(self, query: Any, names: list[str]) -> None:
        """The answers of what `open_query` gave, whose template is a list."""
        self.program, self.names, self._query, self._given = query.program, names, query, None

    def __iter__(self) -> Iterator[Answer]:
        return self

    def __next__(self) -> Answer:
        answer: Answer | None = self.take(False)
        if answer is None:
            raise StopIteration
        return answer

    @cython.ccall
    def take(self, is_last: cython.bint) -> Any:
        """The next answer, or None."""
        if type(self._query) is not Query:
            return self._take_by_strategy(is_last)
        self.program.enter()
        try:
            return self.read(is_last)
        finally:
            self.program.leave()

    @cython.cfunc
    def read(self, is_last: cython.bint) -> Any:
        """`take` for a `Query`, with the lock held."""
        query: Query = self._query
        try:
            machine: Machine | None = query.step()
            if machine is None:
                return None
            try:
                return self._answer(machine, query.budget)
            finally:
                query.has_answered = not is_last
                query.settle(machine)
        except PrologError as error:
            failure = explained(self.program, error)
        raise failure

    @cython.cfunc
    def _answer(self, machine: Machine, budget: Budget) -> Any:
        answer = _new_dict(Answer)
        values: dict[str, Any] = cython.cast(dict, answer)
        given = self._given
        rest: Cell = deref(machine.words, machine.answer())
        for name in self.names:
            if given is not None and name in given:
                values[name] = given[name]
            else:
                values[name] = to_term(machine, machine.words[target(rest)])
            rest = deref(machine.words, machine.words[target(rest) + 1])
        if machine.exported and has_residuals(machine):
            copies, answer._residuals = with_residuals(machine, machine.answer(), budget)
            answer.update(zip(self.names, copies, strict=True))
        return answer

    def _take_by_strategy(self, is_last: bool) -> Any:
        query = self._query
        try:
            values = next(query, None)
            if values is None:
                return None
            answer: Any = Answer(zip(self.names, values, strict=True))
            answer.cost = getattr(query, "cost", None)
            answer._residuals = getattr(query, "residuals", [])
            return answer
        except PrologError as error:
            failure = explained(self.program, error)
        finally:
            if is_last:
                query.close()
        raise failure

    @property
    def statistics(self) -> Any:
        """The `logic.search.Statistics` so far, under any strategy but the default."""
        return getattr(self._query, "statistics", None)

    @property
    def is_finished(self) -> bool:
        """Whether it is known, without more search, that there are no more answers."""
        if type(self._query) is Query:
            return self._query.machine is None
        return not getattr(self._query, "is_open", True)

    def to_frame(self) -> Any:
        """The remaining answers as a pandas data frame, with a column for each variable."""
        pandas = require("pandas", "frames")
        rows = [tuple(answer.values()) for answer in self]
        columns = {}
        for place, name in enumerate(self.names):
            values = [row[place] for row in rows]
            is_uniform = set(map(type, values)) in ({int}, {float}, {str}, {bool})
            columns[name] = pandas.Series(values, dtype=None if is_uniform else object)
        return pandas.DataFrame(columns, index=range(len(rows)))

    def close(self) -> None:
        self._query.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


@cython.cfunc
def open_answers(
    program: Program, goal: Goal, names: list[str], inputs: dict[str, Any], budget: Budget
) -> Answers:
    """Start a goal in Prolog's own order, with the lock held."""
    query: Query = Query.__new__(Query)
    machine: Machine = query.begin(program, budget)
    answers: Answers = Answers.__new__(Answers)
    answers.program, answers.names, answers._query, answers._given = program, names, query, None
    try:
        both: Cell = goal.image.load(machine)
        variables: Cell = argument(machine.words, both, 1)
        if inputs or len(names) < len(goal.names):
            variables = _bind(machine, goal, names, inputs, variables)
            answers._given = None if machine.imported else inputs
            forget_variables(machine)
        start(machine, argument(machine.words, both, 0), program.user, variables)
    except BaseException:
        query.settle(machine)
        raise
    return answers


@cython.cfunc
@cython.exceptval(-1, check=False)
def _bind(
    machine: Machine, goal: Goal, names: list[str], inputs: dict[str, Any], variables: Cell
) -> Cell:
    """Give variables their inputs. The result is the list of those that answers show."""
    hides: cython.bint = len(names) < len(goal.names)
    shown: Cell = variables
    last: Cell = 0
    rest: Cell = variables
    for name in goal.names:
        if name in inputs:
            value: Cell = to_cell(machine, inputs[name])
            machine.words[target(argument(machine.words, rest, 0))] = value
        following: Cell = argument(machine.words, rest, 1)
        if not (hides and name.startswith("_")):
            last = rest
        elif last:
            machine.words[target(last) + 1] = following
        else:
            shown = following
        rest = following
    return shown


_new_dict: Any = dict.__new__
