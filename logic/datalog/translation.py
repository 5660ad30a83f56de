"""From a Prolog clause to Datalog rules, or to a refusal that says why there are none.

Disjunctions are multiplied out, so a clause gives a rule for each way through its body. A goal
that lacks a value waits for the goal that gives it. That must not change what Prolog makes of a
ground call, so a negation, which does not complain of an unbound variable, may wait only for a
variable of the head.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from logic.datalog.rules import (
    Atom,
    Branch,
    Literal,
    Name,
    Nested,
    NotDatalog,
    Place,
    Rule,
    Test,
    as_goal,
    substitute,
    variables,
)
from logic.engine.arithmetic import COMPARISONS
from logic.engine.cells import TYPE_TESTS
from logic.engine.functions import FUNCTIONS
from logic.engine.program import Program
from logic.engine.unify import IS_EQUAL, IS_GREATER, IS_LESS
from logic.syntax.terms import Term, Var, is_compound
from logic.syntax.writer import write_term

MOST_BRANCHES = 4096
MOST_GOALS = 200
MOST_NESTING = 40

IDENTITIES = {"=": IS_EQUAL, "==": IS_EQUAL, "\\=": IS_LESS, "\\==": IS_LESS, "dif": IS_LESS}
ORDERS = {"@<": IS_LESS, "@=<": IS_LESS | IS_EQUAL, "@>": IS_GREATER, "@>=": IS_GREATER | IS_EQUAL}
TYPES = {name: mask for name, mask in TYPE_TESTS.items() if "var" not in name}
ARITHMETIC = {"is", *COMPARISONS}
TESTS = {(name, 2) for name in (*IDENTITIES, *ORDERS, *ARITHMETIC)} | {(name, 1) for name in TYPES}
PATIENT = {"=", "dif", *ARITHMETIC}  # in Prolog these wait for a value, or raise an error
UNBOUND = object()  # in an answer, stands for a variable that the goal leaves unbound

Resolver = Callable[[str, str, int], Name | None]
"""The relation that a module, name and arity mean, or None for a builtin or library predicate."""


@dataclass(frozen=True, eq=False)
class Goal:
    """One goal of a conjunction. `kind` is atom, test or an operation of `Nested`."""

    kind: str
    module: str
    term: Any
    inner: Any = None
    value: Any = 0
    distinct: Any = None
    result: Any = 0
    is_condition: bool = False

    @property
    def name(self) -> str:
        return str(self.term.name if type(self.term) is Term else self.term)

    @property
    def args(self) -> tuple[Any, ...]:
        return tuple(self.term.args) if type(self.term) is Term else ()

    def exposed(self) -> list[Var]:
        """Its variables, but for those that may be its own business."""
        return variables(self.term if self.inner is None else self.result)

    def needs(self, shared: set[Var]) -> list[Var]:
        if self.inner is not None:
            return [v for v in variables(self.inner, self.value, self.distinct) if v in shared]
        return variables(*self.args[self.name == "is" :]) if self.kind == "test" else []

    def is_ready(self, bound: set[Var], shared: set[Var]) -> bool:
        if self.kind == "test" and self.name == "=":
            return any(bound.issuperset(variables(side)) for side in self.args)
        return bound.issuperset(self.needs(shared))

    def replaced(self, values: dict[Var, Any]) -> Goal:
        fields = ("term", "inner", "value", "distinct", "result")
        return replace(self, **{f: substitute(getattr(self, f), values) for f in fields})


class Translation:
    """Of one clause or query."""

    def __init__(self, program: Program, resolve: Resolver, place: Place) -> None:
        self.program = program
        self.resolve = resolve
        self.place = place
        self.branches = 0

    def rules(self, head: Atom, body: Any, module: str) -> Iterator[Rule]:
        goal = as_goal(head.relation.name, head.args)
        self.check_arguments(goal, head.args)
        given = variables(*head.args)
        for goals in self.alternatives(body, module, 0):
            literals, values = self.conjunction(goals, set(), given, 0)
            self.check_bound(given, goals, set(), goal)
            args = tuple(substitute(arg, values) for arg in head.args)
            yield Rule(Atom(head.relation, args), literals, self.place)

    def query(self, answer: Atom, goal: Any, module: str) -> Iterator[Rule]:
        """As `rules`, but the variables of the answer are unbound at first, and may stay so."""
        for goals in self.alternatives(goal, module, 0):
            literals, values = self.conjunction(goals, set(), [], 0)
            exposed = {variable for goal in goals for variable in goal.exposed()}
            args = tuple(substitute(v, values) if v in exposed else UNBOUND for v in answer.args)
            yield Rule(Atom(answer.relation, args), literals, self.place)

    def alternatives(self, body: Any, module: str, depth: int) -> Iterator[list[Goal]]:
        """Each way through a body."""
        if depth > MOST_NESTING:
            self.refuse(f"goals are nested more than {MOST_NESTING} deep", "nesting")
        ways: list[tuple[list[Goal], list[Any]]] = [([], [(module, body)])]
        while ways:
            goals, pending = ways.pop()
            while pending:
                item = pending.pop()
                if isinstance(item, Goal):
                    goals.append(item)
                    continue
                choices = self.expand(*item)
                self.branches += max(len(choices) - 1, 0)
                if self.branches > MOST_BRANCHES or len(goals) > MOST_GOALS:
                    limits = f"{MOST_GOALS} goals or {MOST_BRANCHES:,} alternatives"
                    self.refuse(f"the rule has more than {limits}; split it", "size")
                if not choices:
                    break
                ways += [(goals[:], pending + other[::-1]) for other in choices[:0:-1]]
                pending += choices[0][::-1]
            else:
                yield goals

    def expand(self, module: str, term: Any) -> list[list[Any]]:
        """A goal's alternatives, each a list of `Goal`s and of (module, term) yet to expand."""

        def condition(kind: str, inner: Any) -> Goal:
            shown = inner if kind == "some" else Term("\\+", inner)
            return Goal(kind, module, shown, inner, is_condition=kind == "some")

        match term:
            case Term(",", (first, second)):
                return [[(module, first), (module, second)]]
            case Term(";", (Term("->", (test, then)), otherwise)):
                return [
                    [condition("some", test), (module, then)],
                    [condition("none", test), (module, otherwise)],
                ]
            case Term(";" | "|", (first, second)):
                return [[(module, first)], [(module, second)]]
            case Term("->", (test, then)):
                return [[condition("some", test), (module, then)]]
            case Term(":", (str(home), inner)):
                return [[(home, inner)]]
            case "true" | "fail" | "false" if type(term) is str:
                return [[]] if term == "true" else []
        if type(term) not in (str, Term):
            self.outside(term)
        goal = Goal("atom", module, term)
        if self.resolve(module, goal.name, len(goal.args)) is not None:
            self.check_arguments(term, goal.args)
            return [[goal]]
        match term:
            case Term("\\+" | "not" | "tnot", (inner,)):
                return [[Goal("none", module, term, inner)]]
            case Term("once", (inner,)):
                return [[condition("some", inner)]]
            case Term("forall", (test, action)):
                return [[Goal("none", module, term, Term(",", test, Term("\\+", action)))]]
            case Term("aggregate_all", (template, inner, result)):
                return [[self.aggregate(goal, template, inner, None, result)]]
            case Term("aggregate_all", (template, distinct, inner, result)):
                return [[self.aggregate(goal, template, inner, variables(distinct), result)]]
            case Term("aggregate", (template, inner, result)):
                own = [template]
                while is_compound(inner, "^", 2):
                    own, inner = [*own, inner.args[0]], inner.args[1]
                groups = substitute(inner, {v: Var(v.name) for v in variables(*own)})
                return [[(module, groups), self.aggregate(goal, template, inner, None, result)]]
        if (goal.name, len(goal.args)) not in TESTS:
            self.outside(term)
        if goal.name in ARITHMETIC:
            self.check_expressions(*goal.args[goal.name == "is" :])
        if goal.name == "is" or goal.name not in ARITHMETIC:
            self.check_arguments(term, goal.args[:1] if goal.name == "is" else goal.args)
        return [[replace(goal, kind="test")]]

    def aggregate(self, goal: Goal, template: Any, inner: Any, distinct: Any, result: Any) -> Goal:
        match template:
            case "count":
                kind, value = "count", 0
            case Term("sum" | "min" | "max" as kind, (value,)):
                self.check_expressions(value)
            case _:
                reason = "is outside Datalog, whose aggregates are count, sum, min and max"
                self.refuse(f"{self.show(template)} {reason}", template)
        self.check_arguments(goal.term, [result])
        distinct = None if distinct is None else variables(distinct, value)
        return Goal(kind, goal.module, goal.term, inner, value, distinct, result)

    def conjunction(
        self, goals: list[Goal], outer: set[Var], given: list[Var], depth: int
    ) -> tuple[tuple[Literal, ...], dict[Var, Any]]:
        """The literals, in an order that can run, and the values that `=` gives to variables.

        The `outer` variables have values already. The `given` ones have in a ground call.
        """
        shared = outer.union(given, *(goal.exposed() for goal in goals))
        self.check_conditions(goals, outer, given)
        ordered = [goal for goal, _ in self.settle(goals, set(outer), shared)]
        for goal, lacked in self.settle(goals, outer.union(given), shared):
            if lacked and (goal.kind != "test" or goal.name not in PATIENT):
                self.refuse(
                    f"{self.show(goal.term)} comes before the goal that gives {lacked[0]} its "
                    "value, which in Prolog means something else; move it after that goal",
                    goal.term,
                )
        values = _equalities(goals, outer)
        shared = set(variables(substitute(list(shared), values)))
        literals = (self.literal(goal.replaced(values), shared, depth) for goal in ordered)
        return tuple(literals), values

    def settle(
        self, goals: list[Goal], bound: set[Var], shared: set[Var]
    ) -> Iterator[tuple[Goal, list[Var]]]:
        """Each goal as soon as it can run, with the variables that it had to wait for."""
        waiting: dict[Goal, list[Var]] = {}
        for goal in goals:
            waiting[goal] = [variable for variable in goal.needs(shared) if variable not in bound]
            while ready := next((each for each in waiting if each.is_ready(bound, shared)), None):
                bound.update(ready.exposed())
                yield ready, waiting.pop(ready)
        for goal in waiting:
            self.unsafe(next(v for v in goal.needs(shared) if v not in bound), goal.term)

    def literal(self, goal: Goal, shared: set[Var], depth: int) -> Literal:
        if goal.kind == "test":
            return Test(goal.name, goal.args)
        if goal.kind == "atom":
            relation = self.resolve(goal.module, goal.name, len(goal.args))
            assert relation is not None
            return Atom(relation, goal.args)
        outer = goal.needs(shared)
        branches = []
        for goals in self.alternatives(goal.inner, goal.module, depth + 1):
            body, values = self.conjunction(goals, set(outer), [], depth + 1)
            self.check_bound(variables(goal.value, goal.distinct), goals, set(outer), goal.term)
            own = goal.replaced(values)
            distinct = None if own.distinct is None else tuple(own.distinct)
            branches.append(Branch(body, own.value, distinct))
        return Nested(goal.kind, tuple(outer), tuple(branches), goal.result, goal.term)

    def check_bound(self, wanted: list[Var], goals: list[Goal], outer: set[Var], term: Any) -> None:
        bound = outer.union(*(goal.exposed() for goal in goals))
        for variable in wanted:
            if variable not in bound:
                self.unsafe(variable, term)

    def check_conditions(self, goals: list[Goal], outer: set[Var], given: list[Var]) -> None:
        """A condition commits to its first answer, and a set has no first."""
        for place, goal in enumerate(goals):
            if goal.is_condition:
                known = outer.union(*(earlier.exposed() for earlier in goals[:place]))
                later = variables(given, *(later.term for later in goals[place + 1 :]))
                for variable in variables(goal.inner):
                    if variable not in known and variable in later:
                        self.refuse(
                            f"the condition {self.show(goal.inner)} is outside Datalog: it would "
                            f"give {variable} only its first value",
                            goal.inner,
                        )

    def check_arguments(self, goal: Any, args: Any) -> None:
        for arg in args:
            if type(arg) is not Var and (inside := variables(arg)):
                self.refuse(
                    f"{self.show(arg)} in {self.show(goal)} is outside Datalog, where an argument "
                    f"is a variable or a constant: it has the variable {inside[0]} inside",
                    goal,
                )

    def check_expressions(self, *expressions: Any) -> None:
        pending = list(expressions)
        while pending:
            part = pending.pop()
            if type(part) in (str, Term):
                name, args = (part, ()) if type(part) is str else (part.name, part.args)
                function = FUNCTIONS.get((name, len(args)))
                if function is None:
                    self.refuse(f"{name}/{len(args)} is not an arithmetic function", part)
                if not function.pure:
                    self.refuse(f"{name}/{len(args)} is outside Datalog: its value varies", part)
                pending += args

    def unsafe(self, variable: Var, term: Any) -> NoReturn:
        self.refuse(
            f"unsafe variable {variable} in {self.show(term)}: no positive goal gives it a value",
            term,
        )

    def outside(self, term: Any) -> NoReturn:
        cure = "to run it, use tabling or another strategy"
        self.refuse(
            f"{'the cut' if term == '!' else self.show(term)} is outside Datalog; {cure}", term
        )

    def refuse(self, reason: str, culprit: Any) -> NoReturn:
        raise NotDatalog(self.place, reason, culprit)

    def show(self, term: Any) -> str:
        names = {variable: variable.name for variable in variables(term)}
        operators = self.program.user.operators
        return write_term(
            term,
            operators,
            quoted=True,
            max_depth=12,
            spacing="next_argument",
            variable_names=names,
        )


def _equalities(goals: list[Goal], outer: set[Var]) -> dict[Var, Any]:
    """A substitution that makes `=` and `==` true where it can, so that they are joins."""
    values: dict[Var, Any] = {}
    for goal in goals:
        if goal.kind == "test" and goal.name in ("=", "=="):
            left, right = (
                values.get(side, side) if type(side) is Var else side for side in goal.args
            )
            for variable, value in ((left, right), (right, left)):
                if type(variable) is Var and variable not in outer and variable is not value:
                    values = {v: value if old is variable else old for v, old in values.items()}
                    values[variable] = value
                    break
    return values
