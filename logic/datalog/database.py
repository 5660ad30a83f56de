"""A program's facts as sets of rows, and the rules that a goal needs."""

from functools import partial
from typing import Any, NamedTuple

from logic.builtins.listing import SourceNames
from logic.builtins.loader import Sources
from logic.builtins.messages import describe
from logic.builtins.tabling import modes_of
from logic.datalog.hashing import Memory
from logic.datalog.rules import (
    Atom,
    Name,
    NotDatalog,
    Place,
    Rule,
    Rules,
    as_goal,
    atoms,
    substitute,
    variables,
)
from logic.datalog.storage import Rows
from logic.datalog.translation import Translation
from logic.datalog.values import Values, last_change, read_facts
from logic.engine.clauses import clauses_of, decode, position_of
from logic.engine.compiler import single_sided
from logic.engine.convert import forget_variables, to_cell, to_term
from logic.engine.errors import PrologError, existence_error, indicator
from logic.engine.linker import find_definition
from logic.engine.program import Predicate, Program
from logic.syntax.layout import name_variables
from logic.syntax.terms import Term, Var

GOAL = Place("<goal>")
SPARE_VALUES = 1 << 16


class Clause(NamedTuple):
    args: tuple[Any, ...]
    body: Any
    position: tuple[int, int]  # its source's number, and its line


class Stored(NamedTuple):
    """What a predicate had at one generation."""

    generation: int
    facts: Rows
    clauses: list[Clause]  # the others


class Problem(NamedTuple):
    """All that it takes to derive `goal`: a relation has either `rules` or `facts`."""

    goal: Name
    rules: Rules
    facts: dict[Name, Rows]


class Database:
    """Keeps the rows of a predicate, and their indexes, for as long as it does not change.

    `tables` has the rows that were given as arrays, and are no clauses of the program.
    """

    def __init__(self, program: Program, memory: int) -> None:
        self.program = program
        self.values = Values(Memory(memory))
        self.stored: dict[Predicate, Stored] = {}
        self.tables: dict[Name, Rows] = {}
        self.empty: set[str] = set()  # tables with no rows to tell their arity

    def relation_problem(self, name: str, arity: int) -> Problem:
        goal = self.resolve("user", name, arity, None)
        if goal is None:
            raise NotDatalog(GOAL, f"{name}/{arity} is outside Datalog", indicator(name, arity))
        return self.gather(Problem(goal, {}, {}), [goal])

    def query_problem(self, goal: Any, answer: list[Var], module: str) -> Problem:
        name = Name("answer", len(answer), role="goal")
        head = Atom(name, tuple(answer))
        rules = list(self.translation(GOAL).query(head, self.normal(goal), module))
        return self.gather(Problem(name, {name: rules}, {}), _read_by(rules))

    def gather(self, problem: Problem, pending: list[Name]) -> Problem:
        while pending:
            name = pending.pop()
            if name in problem.rules or name in problem.facts:
                continue
            predicate = self.predicate(name)
            if predicate is not None:
                self.check_declarations(name, predicate)
            stored = self.read(predicate) if predicate is not None else None
            parts = {"facts": stored.facts if stored else None, "table": self.tables.get(name)}
            given = {name._replace(role=r): rows for r, rows in parts.items() if rows and rows.size}
            clauses = stored.clauses if stored else ()
            rules = [rule for clause in clauses for rule in self.rules(name, clause)]
            if not rules and len(given) == 1:
                problem.facts[name] = given.popitem()[1]
                continue
            pending += _read_by(rules)
            problem.facts.update(given)
            args = tuple(Var() for _ in range(name.arity))
            copies = [Rule(Atom(name, args), (Atom(part, args),), GOAL) for part in given]
            problem.rules[name] = copies + rules
        return problem

    def check_declarations(self, name: Name, predicate: Predicate) -> None:
        """Refuse a predicate whose answers are not all those of its clauses."""
        if any(modes_of(self.program, predicate) or ()):
            reason = "is tabled with modes, which is outside Datalog; use an aggregate, or"
        elif single_sided.PROPERTY in predicate.properties:
            reason = "has => rules, which are outside Datalog; use"
        else:
            return
        for first in clauses_of(self.program, predicate)[:1]:
            place = self.place(name, *position_of(self.program, first))
            raise NotDatalog(place, f"{name} {reason} another strategy", predicate.indicator)

    def place(self, name: Name, number: int, line: int) -> Place:
        source = self.program.state(Sources).numbered[number]
        return Place(source.name, line) if number else Place(f"a clause of {name}")

    def rules(self, name: Name, clause: Clause) -> list[Rule]:
        head, place = Atom(name, clause.args), self.place(name, *clause.position)
        try:
            return list(self.translation(place).rules(head, clause.body, name.module))
        except NotDatalog:  # refuse it again, in the words in which it was written
            self.name_variables(name, clause)
        return list(self.translation(place).rules(head, clause.body, name.module))

    def name_variables(self, name: Name, clause: Clause) -> None:
        head, module = as_goal(name.name, clause.args), self.program.module(name.module)
        term = head if clause.body == "true" else Term(":-", head, clause.body)
        names = SourceNames(self.program).of(term, module, *clause.position)
        for variable, written in (names or name_variables(term)).items():
            variable.name = written

    def translation(self, place: Place) -> Translation:
        return Translation(self.program, partial(self.resolve, place=place), place)

    def resolve(self, module: str, name: str, arity: int, place: Place | None) -> Name | None:
        predicate = find_definition(self.program, self.program.module(module), name, arity)
        if predicate is not None and not _is_built_in(predicate):
            return Name(predicate.name, arity, predicate.module.name)
        if Name(name, arity) in self.tables or name in self.empty:
            return Name(name, arity)
        if predicate is None:
            raise self.unknown(name, arity, place)
        return None

    def unknown(self, name: str, arity: int | None, place: Place | None) -> PrologError:
        error = existence_error("procedure", indicator(name, arity or 0))
        error.message = describe(self.program, error.term)
        if arity is None:
            error.message = error.message.replace("/0", "", 1)
        for table in self.tables:
            if table.name == name:
                columns = f"{table.arity} column{'s' * (table.arity != 1)}"
                error.message = f"unknown procedure {name}/{arity}; its table has {columns}"
        error.message = f"{place}: {error.message}" if place else error.message
        return error

    def predicate(self, name: Name) -> Predicate | None:
        predicate = self.program.predicate(self.program.module(name.module), name.name, name.arity)
        return predicate if predicate.is_defined else None

    def arities(self, name: str) -> list[int]:
        """Those of the user's predicates and tables of this name."""
        own = (p for p in self.program.user.predicates.values() if p.name == name)
        arities = {p.arity for p in own if (p.imported or p).is_defined}
        return sorted(arities | {table.arity for table in self.tables if table.name == name})

    def read(self, predicate: Predicate) -> Stored:
        generation = last_change(self.program, predicate)
        stored = self.stored.pop(predicate, None)
        if stored is None or stored.generation != generation:
            stored, facts = None, Rows(self.values.memory, predicate.arity)
            others = read_facts(self.values, self.program, predicate, facts)
            facts.seal()
            stored = Stored(generation, facts, [self.clause(predicate, each) for each in others])
        self.stored[predicate] = stored
        return stored

    def clause(self, predicate: Predicate, address: int) -> Clause:
        *args, body = decode(self.program, predicate, address)
        return Clause(tuple(args), body, position_of(self.program, address))

    def normal(self, term: Any) -> Any:
        """A term with Python's values as the engine takes them: numpy's numbers as plain ones."""
        heap = self.program.workspace
        heap.top = 1
        copy = to_term(heap, to_cell(heap, Term("f", term))).args[0]
        forget_variables(heap)
        return substitute(copy, dict(zip(variables(copy), variables(term), strict=True)))

    def drop_indexes(self) -> None:
        """After an interruption, which may have left one half built."""
        for rows in (*self.tables.values(), *(stored.facts for stored in self.stored.values())):
            rows.indexes.clear()

    def is_littered(self) -> bool:
        """Whether most constants are those of old facts and past results."""
        needed = sum(stored.facts.codes.size for stored in self.stored.values())
        return len(self.values) > 2 * needed + SPARE_VALUES


def _read_by(rules: list[Rule]) -> list[Name]:
    return [atom.relation for rule in reversed(rules) for atom, _ in atoms(rule.body)]


def _is_built_in(predicate: Predicate) -> bool:
    is_library = predicate.file is not None and predicate.file.is_library
    is_python = "foreign" in predicate.properties
    return bool(is_python or predicate.builtin or predicate.module.is_system or is_library)
