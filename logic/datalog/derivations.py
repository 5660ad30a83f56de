"""The proof of a derived fact.

An explained run notes, for each fact, the rule and the values that first derived it. Those rest on
facts of earlier rounds alone, so a proof is never circular, and no other is less deep within a
stratum. It is read as far as it is looked at, from relations that no longer change.
"""

from functools import partial
from typing import Any

import numpy as np

from logic.datalog.database import Database, Problem
from logic.datalog.evaluation import Evaluation
from logic.datalog.planner import rule_variables
from logic.datalog.rules import (
    Atom,
    Literal,
    Name,
    Nested,
    Rule,
    Test,
    as_goal,
    substitute,
    variables,
)
from logic.datalog.storage import Rows
from logic.datalog.translation import UNBOUND
from logic.datalog.values import read_facts
from logic.engine.control import image_of
from logic.engine.query import Budget
from logic.explain.places import Place, clause_place
from logic.explain.proofs import Proof, Reading
from logic.syntax.terms import Var

ANSWERS_SHOWN = 100  # of an aggregate

Codes = dict[Var, int]


def derivation(
    database: Database, goal: Any, module: str, skipped: int, budget: Budget, progress: bool
) -> Proof | None:
    """The proof of a goal's first answer. Its first `skipped` goals only bind inputs."""
    answer = variables(goal)
    problem = database.query_problem(goal, answer, module)
    positions = {name: _positions(database, name) for name in problem.facts}
    evaluation = Evaluation(database, budget, progress, is_explained=True)
    rows = evaluation.run(problem)
    if not rows.size:
        return None
    reader = _Derivations(evaluation, positions)
    row = rows.as_array()[0].tolist()
    steps = reader.steps(*reader.witness(problem.goal, row))[skipped:]
    for _ in range(skipped):
        goal = goal.args[1]
    pairs = zip(answer, map(database.values.term, row), strict=True)
    solved = substitute(goal, {v: value for v, value in pairs if value is not UNBOUND})
    return reader.reading.rooted(reader.cell(solved), steps)


def _positions(database: Database, name: Name) -> Rows:
    """A predicate's facts, each with the number of its source and its line."""
    rows = Rows(database.values.memory, name.arity + 2)
    predicate = database.predicate(name)
    if predicate is not None and name.role != "table":
        read_facts(database.values, database.program, predicate, rows)
    rows.seal()
    return rows


class _Derivations:
    def __init__(self, evaluation: Evaluation, positions: dict[Name, Rows]) -> None:
        self.database = evaluation.database
        self.values = evaluation.database.values
        self.relations = evaluation.relations
        self.witnesses = evaluation.witnesses
        self.positions = positions
        self.reading = Reading(self.database.program)
        for own in self.witnesses.values():
            for rows in own.values():
                rows.seal()

    def cell(self, term: Any) -> int:
        return self.reading.log.load(image_of(self.database.program, term))

    def witness(self, name: Name, row: list[int]) -> tuple[Rule, Codes]:
        """The rule that first derived a fact, and the values of its variables."""
        found = ((rule, rows.matching(row)) for rule, rows in self.witnesses[name].items())
        rule, codes = next((rule, codes) for rule, codes in found if codes is not None)
        return rule, dict(zip(rule_variables(rule), codes, strict=True))

    def steps(self, rule: Rule, codes: Codes) -> list[Proof]:
        written = (each for each in rule.body if not _is_guard(each))
        return [self.step(rule, literal, codes) for literal in written]

    def step(self, rule: Rule, literal: Literal, codes: Codes) -> Proof:
        if isinstance(literal, Atom):
            row = [codes[a] if type(a) is Var else self.values.code(a) for a in literal.args]
            return self.fact(literal.relation, row)
        term = as_goal(literal.name, literal.args) if isinstance(literal, Test) else literal.goal
        goal = self.cell(substitute(term, {v: self.values.term(c) for v, c in codes.items()}))
        if isinstance(literal, Test) or literal.operation == "none":
            kind = "builtin" if isinstance(literal, Test) else "negation"
            return Proof(self.reading, goal, "user", kind, None, [])
        answers = self.answers(rule, literal, codes)
        is_condition = literal.operation == "some"
        shown = answers[: 1 if is_condition else ANSWERS_SHOWN]
        steps = [step for answer in shown for step in self.steps(*answer)]
        if is_condition:
            return self.reading.rooted(goal, steps)
        proof = Proof(self.reading, goal, "user", "solutions", None, steps)
        proof.is_partial = len(shown) < len(answers)
        return proof

    def fact(self, name: Name, row: list[int]) -> Proof:
        goal = self.cell(as_goal(name.name, map(self.values.term, row)))
        if name in self.positions:
            number, line = self.positions[name].matching(row) or (0, 0)
            place = clause_place(self.database.program, number, line)
            return Proof(self.reading, goal, name.module, "fact", place, [])
        rule, codes = self.witness(name, row)
        match rule.body:
            case (*_, Atom(Name(role="facts" | "table") as given, _)):
                return self.fact(given, row)
        place = Place(*rule.place) if rule.place.line else None
        steps = partial(self.steps, rule, codes)
        return Proof(self.reading, goal, name.module, "rule", place, steps)

    def answers(self, rule: Rule, nested: Nested, codes: Codes) -> list[tuple[Rule, Codes]]:
        """The first instances of a nested goal's branches, one more than is shown."""
        given = Atom(Name("given", len(nested.outer), role="wanted"), nested.outer)
        row = np.array([[codes[variable] for variable in nested.outer]], np.int32)
        facts = self.relations | {given.relation: Rows(self.values.memory, row.size).extended(row)}
        found: list[tuple[Rule, Codes]] = []
        for branch in nested.branches:
            own = rule_variables(Rule(given, body := (given, *branch.body), rule.place))
            name = Name("instance", len(own), role="goal")
            instance = Rule(Atom(name, tuple(own)), body, rule.place)
            evaluation = Evaluation(self.database, Budget(), progress=False)
            rows = evaluation.run(Problem(name, {name: [instance]}, facts)).as_array()
            for first in rows[: ANSWERS_SHOWN + 1].tolist():
                found.append((instance, dict(zip(own, first, strict=True))))
        return found


def _is_guard(literal: Literal) -> bool:
    return isinstance(literal, Atom) and literal.relation.role == "wanted"
