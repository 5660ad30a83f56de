"""Datalog rules, as the translation from Prolog gives them and the planner takes them.

An argument is a `Var` or a ground term. A body is kept in an order in which each literal has the
values that it needs.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from logic.engine.errors import PrologError
from logic.errors import InputError
from logic.syntax.terms import Term, Var, compound, variable_counts


class Place(NamedTuple):
    """Where a clause stands. One that was asserted has no file."""

    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file or "<asserted>"


class DatalogError(InputError):
    """Facts that cannot be taken, or a request that cannot be met."""


class NotDatalog(PrologError, DatalogError):
    """A rule was refused, before anything was evaluated. `file` and `line` say which."""

    def __init__(self, place: Place, reason: str, culprit: Any) -> None:
        where = Term("file", place.file, place.line, 0, 0)
        super().__init__(Term("error", Term("domain_error", "datalog", culprit), where))
        self.file, self.line = place
        self.message = f"{place}: {reason}"
        self._arguments = place, reason, culprit

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments


class Name(NamedTuple):
    """A relation: a predicate, or a part or version of one.

    `role` is "" for the whole predicate, "facts" or "table" for its given rows, "goal" for a
    query's answers, and for magic sets "some" and "wanted". Those also have a `pattern` of bound
    and free arguments, and the `scope` whose calls they serve.
    """

    name: str
    arity: int
    module: str = "user"
    role: str = ""
    pattern: str = ""
    scope: Any = None

    def __str__(self) -> str:
        return f"{self.name}/{self.arity}"

    @property
    def whole(self) -> Name:
        return Name(self.name, self.arity, self.module)

    @property
    def label(self) -> str:
        """The name that the relation's facts are shown under."""
        return f"wanted_{self.name}_{self.pattern}" if self.role == "wanted" else self.name


@dataclass(frozen=True, eq=False)
class Atom:
    relation: Name
    args: tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Test:
    """A call of a builtin: a comparison, a type test or `is/2`."""

    name: str
    args: tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Branch:
    """One alternative of a nested goal. Of its answers, `value` is aggregated; if `distinct` is
    not None, answers that agree on those terms count once."""

    body: tuple[Literal, ...]
    value: Any
    distinct: tuple[Any, ...] | None


@dataclass(frozen=True, eq=False)
class Nested:
    """A goal whose answers are only counted or combined, for each value of the `outer` variables.

    `operation` is none (a negation), some, count, sum, min or max. `goal` is how it was written.
    """

    operation: str
    outer: tuple[Var, ...]
    branches: tuple[Branch, ...]
    result: Any
    goal: Any


Literal = Atom | Test | Nested


@dataclass(frozen=True, eq=False)
class Rule:
    head: Atom
    body: tuple[Literal, ...]
    place: Place


Rules = dict[Name, list[Rule]]


def variables(*terms: Any) -> list[Var]:
    """In order of first occurrence."""
    return list(variable_counts(list(terms)))


def needs(literal: Literal) -> list[Var]:
    """The variables that must have values before a literal can run."""
    if isinstance(literal, Nested):
        return list(literal.outer)
    if isinstance(literal, Test):
        return variables(*literal.args[literal.name == "is" :])
    return []


def binds(literal: Literal) -> list[Var]:
    """The variables that have values after it."""
    terms = [literal.result] if isinstance(literal, Nested) else literal.args
    return variables(*terms)


def atoms(body: Iterable[Literal], within: Nested | None = None) -> Iterator[tuple[Atom, Any]]:
    """Each atom at any depth, with the outermost nested goal that it is in, or None."""
    for literal in body:
        if isinstance(literal, Atom):
            yield literal, within
        elif isinstance(literal, Nested):
            for branch in literal.branches:
                yield from atoms(branch.body, within or literal)


def bound_columns(atom: Atom, bound: set[Var]) -> tuple[int, ...]:
    return tuple(n for n, arg in enumerate(atom.args) if type(arg) is not Var or arg in bound)


def as_goal(name: str, args: Iterable[Any]) -> Any:
    args = tuple(args)
    return compound(name, args) if args else name


def substitute(term: Any, values: Mapping[Var, Any]) -> Any:
    """The term with these variables replaced. It may be nested to any depth."""
    built: list[Any] = []
    pending = [(term, False)]
    while pending:
        part, is_ready = pending.pop()
        parts = part.args if type(part) is Term else part if type(part) is list else None
        if not parts:
            built.append(values.get(part, part) if type(part) is Var else part)
        elif is_ready:
            items = built[-len(parts) :]
            built[-len(parts) :] = [
                compound(part.name, tuple(items)) if parts is not part else items
            ]
        else:
            pending += [(part, True), *((inner, False) for inner in reversed(parts))]
    return built[0]
