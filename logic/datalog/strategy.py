"""Bottom-up evaluation as a strategy of `kb.query`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from logic.datalog.database import Database
from logic.datalog.derivations import derivation
from logic.datalog.evaluation import Evaluation, Observer
from logic.datalog.relation import Relation
from logic.datalog.rules import substitute, variables
from logic.datalog.translation import UNBOUND
from logic.engine.program import Module, Program
from logic.engine.query import Budget
from logic.explain import Proof


@dataclass(frozen=True)
class DatalogStrategy:
    """What `strategy="datalog"` means. An `observer` is called with each `Round`."""

    observer: Observer | None = None
    progress: bool = True

    def open_query(
        self, program: Program, module: Module, goal: Any, template: Any, budget: Budget
    ) -> DatalogQuery:
        return DatalogQuery(self, program, module.name, goal, template, budget)


@dataclass
class DatalogQuery:
    """Used as a `Query` is. All answers are derived when the first is asked for."""

    strategy: DatalogStrategy
    program: Program
    module: str
    goal: Any
    template: list[Any]
    budget: Budget
    answers: Iterator[Any] | None = None

    def __iter__(self) -> DatalogQuery:
        return self

    def __next__(self) -> Any:
        if self.answers is None:
            self.close()  # an error ends it
            self.answers = self._derive()
        assert self.answers is not None
        return next(self.answers)

    def close(self) -> None:
        self.answers = iter(())

    def derivation(self, skipped: int) -> Proof | None:
        """The proof of the first answer, without the first goals, which only bind inputs."""
        progress = self.strategy.progress
        with _borrowed(self.program) as database:
            return derivation(database, self.goal, self.module, skipped, self.budget, progress)

    def _derive(self) -> Iterator[Any]:
        template, strategy = self.template, self.strategy
        answer = variables(template)
        with _borrowed(self.program) as database:
            problem = database.query_problem(self.goal, answer, self.module)
            evaluation = Evaluation(database, self.budget, strategy.progress, strategy.observer)
            relation = Relation("answer", database.values, evaluation.run(problem).as_array())
        heads = (rule.head.args for rule in problem.rules[problem.goal])
        if template == answer and all(arg is not UNBOUND for args in heads for arg in args):
            return iter(relation)
        pairs = (zip(answer, row, strict=True) for row in relation)
        return (substitute(template, {v: x for v, x in row if x is not UNBOUND}) for row in pairs)


class _Shelf(list[Database]):
    """Where a program's database lies between queries."""


@contextmanager
def _borrowed(program: Program) -> Iterator[Database]:
    """The program's database, which may take what a query's stacks may. The program's lock is let
    go now and then, so a query of another thread that finds it gone makes one of its own."""
    with program:
        shelf: _Shelf = program.state(_Shelf)
        database = shelf.pop() if shelf else Database(program, program.stack_limit)
        database.values.memory.limit = program.stack_limit
        yield database
        if not database.is_littered():
            shelf[:] = [database]
