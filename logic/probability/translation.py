"""From a probabilistic program to the Prolog program that grounds it.

A predicate is *uncertain* if it has an annotated clause or calls an uncertain one. It becomes a
tabled predicate that holds of whatever is true in some world, with one more argument: the atom's
number in the ground program. Each clause ends by adding its instance to that program. A negation of
something uncertain always succeeds, and leaves its goal to be grounded later.

The other predicates stay plain Prolog. ProbLog's programs count on tabling, so they are tabled if
they recurse, unless they have a cut or each recursive call takes an argument apart.

A predicate whose name Prolog reserves and ProbLog does not, as `close/1`, is renamed just as an
uncertain one is.
"""

from collections.abc import Iterator, Sequence
from itertools import filterfalse
from typing import Any

from logic.builtins.definitions import is_reserved
from logic.graphs import strong_components
from logic.probability.statements import CONTROL, Key, Statement, key_of
from logic.syntax.terms import Term, Var, variable_counts

NEGATIONS = ("\\+", 1), ("not", 1)
CONDITIONALS = ("->", 2), ("*->", 2)


def goals_in(body: Any) -> Iterator[Any]:
    """The goals under a body's control constructs. One known only at run time is a variable."""
    pending = [body]
    while pending:
        if key_of(goal := pending.pop()) in CONTROL:
            pending += goal.args
        elif type(goal) is Term and goal.name == "call" and goal.args:
            pending.append(extended(*goal.args))
        else:
            yield goal


def extended(goal: Any, *more: Any) -> Any:
    """What `call/N` calls."""
    if not more or not key_of(goal)[0]:
        return goal
    return Term(key_of(goal)[0], *getattr(goal, "args", ()), *more)


def conjunction(goals: Sequence[Any]) -> Any:
    body = goals[-1]
    for goal in goals[-2::-1]:
        body = Term(",", goal, body)
    return body


def _numbered(atom: Any, number: Any) -> Term:
    return Term(f"possible {key_of(atom)[0]}", *getattr(atom, "args", ()), number)


def _descends(head: Any, goal: Any) -> bool:
    """Whether an argument of the goal is a variable from inside the same argument of the head."""
    pairs = zip(getattr(head, "args", ()), getattr(goal, "args", ()), strict=False)
    return any(
        type(part) is Var and type(whole) is not Var and part in variable_counts(whole)
        for whole, part in pairs
    )


def _is_borrowed(key: Key) -> bool:
    return is_reserved(*key) and key[0].isidentifier() and key[0] not in ("call", "true", "is")


class Translation:
    """`recorder` is what the clauses hand their instances to."""

    def __init__(self, statements: Sequence[Statement], recorder: object) -> None:
        self.statements, self.recorder = statements, recorder
        self.calls: dict[Key, set[Key]] = {}
        self.uncertain: set[Key] = set()
        self.procedural: set[Key] = set()
        self.with_rules: set[Key] = set()
        self.places: dict[Key, str] = {}
        dispatchers: set[Key] = set()
        circling: dict[Key, set[Key]] = {}  # the calls that take no argument apart
        for heads, chances, body, place in statements:
            goals = [] if body == "true" else list(goals_in(body))
            for head in heads:
                self.calls.setdefault(key := key_of(head), set()).update(map(key_of, goals))
                self.places.setdefault(key, place)
                if chances or _is_borrowed(key):
                    self.uncertain.add(key)
                if goals:
                    self.with_rules.add(key)
                    level = (key_of(goal) for goal in goals if not _descends(head, goal))
                    circling.setdefault(key, set()).update(level)
                    if "!" in goals:
                        self.procedural.add(key)
                    if any(type(goal) is Var for goal in goals):
                        dispatchers.add(key)
        groups = strong_components(self.calls, lambda key: self.calls[key] & self.calls.keys())
        self.recursive: set[Key] = set()
        for group in groups:
            called = set().union(*(self.calls[key] for key in group))
            circles = set[Key]().union(*(circling.get(key, ()) for key in group))
            if not (self.uncertain.isdisjoint([*called, *group]) and dispatchers.isdisjoint(group)):
                self.uncertain.update(group)
            elif self.procedural.isdisjoint(group) and not circles.isdisjoint(group):
                self.recursive.update(group)

    def is_uncertain(self, body: Any) -> bool:
        return any(type(goal) is Var or key_of(goal) in self.uncertain for goal in goals_in(body))

    def body(self, goal: Any, literals: Any, rest: Any) -> Any:
        """A goal for what is possible, which lists its conditions from `literals` up to `rest`."""
        parts, pending = [], [goal]
        while pending:
            if key_of(part := pending.pop()) == (",", 2):
                pending += reversed(part.args)
            elif self.is_uncertain(part):
                parts.append(self._uncertain(part, literals, literals := Var()))
            else:
                parts.append(part)
        return conjunction([*parts, Term("=", literals, rest)])

    def _uncertain(self, goal: Any, literals: Any, rest: Any) -> Any:
        key, number = key_of(goal), Var()
        if key == (";", 2):
            return Term(";", *(self._branch(part, literals, rest) for part in goal.args))
        if key in CONDITIONALS:
            return self._branch(goal, literals, rest)
        if type(goal) is Var or key[0] == "call":
            called = [goal] if type(goal) is Var else list(goal.args)
            translate = Term("$ground_call", self.recorder, called, literals, rest, number)
            return Term(",", translate, Term("call", number))
        if key == ("forall", 2):
            key, goal = (
                NEGATIONS[0],
                Term("\\+", Term(",", goal.args[0], Term("\\+", goal.args[1]))),
            )
        if key in NEGATIONS:
            found = Term("$ground_negation", self.recorder, goal.args[0], number)
        else:
            found = _numbered(goal, number)
        return Term(",", found, Term("=", literals, Term("[|]", number, rest)))

    def _branch(self, goal: Any, literals: Any, rest: Any) -> Any:
        if key_of(goal) not in CONDITIONALS:
            return self.body(goal, literals, rest)
        condition, then = goal.args
        return Term(goal.name, condition, self.body(then, literals, rest))

    def declarations(self) -> Iterator[Term]:
        """Goals that prepare the module for the clauses."""
        for name, arity in self.calls:
            is_uncertain = (name, arity) in self.uncertain
            defined = (
                Term("/", f"possible {name}", arity + 1) if is_uncertain else Term("/", name, arity)
            )
            yield Term("dynamic", defined)
            if (name, arity) in (self.with_rules if is_uncertain else self.recursive):
                yield Term("table", defined)

    def guards(self) -> Iterator[Term]:
        """Under its own name an uncertain predicate is an error: plain Prolog has called it."""
        for name, arity in filterfalse(_is_borrowed, self.uncertain):
            head = Term(name, *(Var() for _ in range(arity))) if arity else name
            yield Term(":-", head, Term("$ground_misuse", self.recorder, head))

    def clauses(self, number: int) -> Iterator[Any]:
        """Those for one statement."""
        heads, chances, body, place = self.statements[number]
        if key_of(heads[0]) not in self.uncertain:
            yield heads[0] if body == "true" else Term(":-", heads[0], body)
            return
        literals: Any = []
        goals = []
        if body != "true":
            if "!" in goals_in(body):
                cause = "a predicate that depends on chance cannot have a cut; use \\+"
                yield Term(
                    ":-",
                    _numbered(heads[0], Var()),
                    Term("$ground_fault", self.recorder, place + cause),
                )
                return
            goals.append(self.body(body, literals := Var(), []))
        instance = list(variable_counts([heads, chances, body])) if chances else []
        for position, head in enumerate(heads):
            atom = Var()
            if chances:
                choice = [number, position, chances, instance, heads if instance else []]
                record = Term("$ground_choice", self.recorder, head, choice, literals, atom)
            else:
                record = Term("$ground_rule", self.recorder, head, literals, atom)
            yield Term(":-", _numbered(head, atom), conjunction([*goals, record]))
