"""Asking a program. It is compiled because a small query costs less than a few Python calls."""

from operator import index
from typing import Any, Final

import cython

from logic.api.answers import Answer, Answers, open_answers
from logic.api.callbacks import Callers
from logic.api.errors import explained
from logic.api.goals import Goal, Goals, unknown_input, with_inputs
from logic.api.strategies import DEFAULT_STRATEGY, open_query
from logic.engine.errors import resource_error
from logic.engine.heap import StackOverflow
from logic.engine.limits import UNLIMITED
from logic.engine.program import Program
from logic.engine.query import Budget
from logic.engine.words import Word
from logic.limits import RUNNING, check_budget
from logic.syntax.terms import Term

# Aliases, since Cython would hold an argument to the exact type that an annotation names.
Question = str | Term
Steps = int | None
Seconds = float | None

ALL: Final = 0
FIRST: Final = 1
WHETHER: Final = 2


@cython.cclass
class Queries:
    """The part of a `KnowledgeBase` that answers. `timeout` is the default for each query."""

    program: Program
    timeout: Any
    _goals: Goals
    _callers: Callers

    def __init__(self, program: Program, timeout: Seconds) -> None:
        self.program, self.timeout = program, timeout
        self._goals = Goals(program)
        self._callers = program.state(Callers)
        self.budget(None, None)

    def query(
        self,
        goal: Question,
        /,
        *,
        strategy: Any = DEFAULT_STRATEGY,
        steps: Steps = None,
        timeout: Seconds = None,
        underscored: Any = False,
        **inputs: Any,
    ) -> Answers:
        """The goal's answers, found as they are asked for.

        Keywords give values to the goal's variables, as data. `steps` limits the calls made and
        `timeout` the seconds spent, over all answers; past either, `BudgetExceeded` is raised.
        `strategy` is the order of search: a name, a `Frontier` or a `ProofStrategy`. Answers leave
        out the variables that start with an underscore, unless `underscored` is true.
        """
        answers: Answers = self._ask(goal, inputs, strategy, steps, timeout, underscored, ALL)
        return answers

    def once(
        self,
        goal: Question,
        /,
        *,
        strategy: Any = DEFAULT_STRATEGY,
        steps: Steps = None,
        timeout: Seconds = None,
        underscored: Any = False,
        **inputs: Any,
    ) -> Answer | None:
        """The first answer, or None. Takes what `query` does."""
        first: Answer | None = self._ask(goal, inputs, strategy, steps, timeout, underscored, FIRST)
        return first

    def holds(
        self,
        goal: Question,
        /,
        *,
        strategy: Any = DEFAULT_STRATEGY,
        steps: Steps = None,
        timeout: Seconds = None,
        **inputs: Any,
    ) -> bool:
        """Whether the goal has an answer. Takes what `query` does."""
        return self._ask(goal, inputs, strategy, steps, timeout, False, WHETHER) is not None

    @cython.ccall
    def budget(self, steps: Any, timeout: Any) -> Budget:
        """What a query may spend. One that a Python predicate makes is held to its caller's too."""
        outer: Budget | None = self._callers.budget()
        if outer is not None and steps is None and timeout is None and _running()[-1:] == (outer,):
            return outer
        if timeout is None:
            timeout = self.timeout
        if steps is not None or timeout is not None:
            check_budget(steps, timeout)
        budget: Budget = Budget.__new__(Budget)
        budget.steps = UNLIMITED if steps is None else min(index(steps), UNLIMITED)
        budget.is_timed, budget.running = timeout is not None, 0
        budget.seconds = budget.deadline = 0.0 if timeout is None else timeout
        for outer in _running():
            budget.narrow(outer)
        return budget

    @cython.cfunc
    def _ask(
        self,
        question: Any,
        inputs: dict[str, Any],
        strategy: Any,
        steps: Any,
        timeout: Any,
        underscored: Any,
        wanted: Word,
    ) -> Any:
        program: Program = self.program
        program.enter()
        try:
            budget: Budget = self.budget(steps, timeout)
            goal: Goal = self._goals.prepare(question)
            for name in inputs:
                if name not in goal.variables:
                    raise unknown_input(name, question)
            names: list[str] = goal.names if underscored else goal.shown
            answers: Answers
            if isinstance(strategy, str) and strategy == DEFAULT_STRATEGY:
                answers = open_answers(program, goal, names, inputs, budget)
                if wanted == WHETHER:
                    answers.names = _NO_NAMES
                return answers if wanted == ALL else answers.read(True)
            answers = self._by_strategy(goal, names, inputs, budget, strategy)
        except StackOverflow:
            raise explained(program, resource_error("stack")) from None
        finally:
            program.leave()
        return answers if wanted == ALL else answers.take(True)

    def _by_strategy(
        self, goal: Goal, names: list[str], inputs: dict[str, Any], budget: Budget, strategy: Any
    ) -> Answers:
        program, term = self.program, with_inputs(goal.term, goal.variables, inputs, goal.term)
        template = [goal.variables[name] for name in names]
        query = open_query(program, program.user, term, template, budget, strategy, names)
        return Answers(query, names)


_NO_NAMES: list[str] = []
_running: Any = RUNNING.get
