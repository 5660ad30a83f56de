"""The facade: rules from a knowledge base, facts from it or from arrays, relations out."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

from logic.api.errors import explained
from logic.api.goals import with_inputs
from logic.api.knowledge_base import KnowledgeBase
from logic.datalog.database import GOAL, Database, Problem
from logic.datalog.derivations import derivation
from logic.datalog.evaluation import Evaluation, Observer
from logic.datalog.inputs import encode
from logic.datalog.relation import Relation
from logic.datalog.rules import DatalogError, Name, NotDatalog
from logic.datalog.storage import Rows
from logic.datalog.translation import UNBOUND
from logic.engine.errors import PrologError
from logic.engine.query import Budget
from logic.explain import Proof
from logic.syntax.terms import Var

DEFAULT_MEMORY = 4 << 30


class Datalog:
    """Evaluates the rules of a knowledge base bottom-up, as they are at the time of each call.

    `rules` is a `KnowledgeBase`, or the text for a new one. `memory` limits the bytes of the
    relations and their indexes. `progress` allows a bar on a terminal.
    """

    def __init__(
        self,
        rules: KnowledgeBase | str = "",
        *,
        memory: int = DEFAULT_MEMORY,
        progress: bool = True,
    ) -> None:
        if not isinstance(rules, KnowledgeBase | str):
            raise TypeError(
                f"rules are a text or a KnowledgeBase, not {rules!r}; for a file, use .kb.consult()"
            )
        self.kb = KnowledgeBase() if isinstance(rules, str) else rules
        if isinstance(rules, str):
            self.kb.load(rules)
        self._database = Database(self.kb.program, int(min(memory, 1 << 62)))
        self._progress = progress
        self._lock = RLock()
        self._finished: dict[Name, Rows] = {}
        self._generation = -1

    def add_facts(self, name: str, data: Any, **reading: Any) -> None:
        """Add the rows of an array, a data frame, an iterable or a CSV or TSV file.

        They are kept as columns, and the knowledge base does not see them. A file is read by
        `logic.api.tables.read_table`, which takes the keywords.
        """
        with self._session() as database:
            codes = encode(database, name, data, **reading)
            arities = [codes.shape[1]] if codes.shape[1] else database.arities(name)
            self._finished.clear()
            if not arities:
                database.empty.add(name)
            for arity in arities:
                rows = database.tables.get(Name(name, arity)) or Rows(database.values.memory, arity)
                database.tables[Name(name, arity)] = rows.extended(codes)

    def relation(
        self,
        name: str,
        *,
        steps: int | None = None,
        timeout: float | None = None,
        observer: Observer | None = None,
    ) -> Relation:
        """All facts of a predicate: `"path"`, or `"path/2"` if the name has several arities.

        `steps` limits the rows joined and `timeout` the seconds; past either, `BudgetExceeded` is
        raised. An `observer` is called with each `Round`.
        """
        with self._session() as database:
            problem = database.relation_problem(*self._indicator(name))
            codes = self._run(problem, self.kb.budget(steps, timeout), observer)
            return Relation(problem.goal.name, database.values, codes)

    def query(
        self,
        goal: str,
        /,
        *,
        steps: int | None = None,
        timeout: float | None = None,
        observer: Observer | None = None,
        **inputs: Any,
    ) -> Relation:
        """The answers of a goal, with a column for each named variable that it binds.

        Only what they need is derived. Other keywords give values to variables, as data.
        """
        with self._session() as database:
            term, named = self._goal(goal, inputs)
            problem = database.query_problem(term, list(named.values()), "user")
            heads = [rule.head.args for rule in problem.rules[problem.goal]]
            columns = {}
            for place, name in enumerate(named):
                is_unbound = {head[place] is UNBOUND for head in heads}
                if len(is_unbound) > 1:
                    reason = f"unsafe variable {name}: only some alternatives give it a value"
                    raise NotDatalog(GOAL, reason, term)
                if True not in is_unbound:
                    columns[name] = place
            codes = self._run(problem, self.kb.budget(steps, timeout), observer)
            if len(columns) < len(named):
                codes = codes[:, list(columns.values())]
            return Relation("answer", database.values, codes, list(columns))

    def why(
        self, goal: str, /, *, steps: int | None = None, timeout: float | None = None, **inputs: Any
    ) -> Proof | None:
        """How the goal's first answer was derived, or None if it has none."""
        with self._session() as database:
            term, _ = self._goal(goal, inputs)
            budget = self.kb.budget(steps, timeout)
            return derivation(database, term, "user", len(inputs), budget, self._progress)

    def _run(self, problem: Problem, budget: Budget, observer: Observer | None) -> Any:
        generation = self.kb.program.store.generation
        if generation != self._generation or observer is not None:
            self._finished.clear()
        self._generation = generation
        evaluation = Evaluation(self._database, budget, self._progress, observer)
        return evaluation.run(problem, self._finished).as_array()

    def _goal(self, goal: str, inputs: dict[str, Any]) -> tuple[Any, dict[str, Var]]:
        term, variables = self.kb._parse(goal)
        term = with_inputs(term, variables, inputs, goal)
        return term, {name: v for name, v in variables.items() if not name.startswith("_")}

    def _indicator(self, text: str) -> tuple[str, int]:
        if match := re.fullmatch(r"(.+)/(\d{1,3})", text):
            return match[1], int(match[2])
        arities = self._database.arities(text)
        if len(arities) > 1:
            choices = " or ".join(f"{text}/{arity}" for arity in arities)
            raise DatalogError(f"{text} has several arities; say which: {choices}")
        if not arities and text not in self._database.empty:
            raise self._database.unknown(text, None, None)
        return text, arities[0] if arities else 1

    @contextmanager
    def _session(self) -> Iterator[Database]:
        with self._lock, self.kb.program:
            try:
                yield self._database
            except PrologError as error:
                raise explained(self.kb.program, error) from None
