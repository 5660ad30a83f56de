"""The clauses of a probabilistic program, from a text in ProbLog's syntax or a knowledge base."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from logic.builtins.messages import syntax_diagnostic
from logic.builtins.sources import candidate_paths, existing_file
from logic.engine.clauses import clauses_of, decode
from logic.engine.errors import PrologError
from logic.files import read_text
from logic.probability.errors import ProbabilityError
from logic.probability.facts import Facts, shown
from logic.syntax.errors import ReadError
from logic.syntax.operators import STANDARD, Operators
from logic.syntax.reader import END_OF_FILE, Reader
from logic.syntax.terms import Term, Var

OPERATORS = [(950, "xfx", "::"), (1200, "xfx", "<-"), (900, "fy", "not")]
DISJUNCTION = "one_of"
"""library(probability) stores an annotated disjunction as the head `one_of :: Disjunction`."""
CONTROL = {(",", 2), (";", 2), ("->", 2), ("*->", 2), ("\\+", 1), ("not", 1), ("forall", 2)}

Key = tuple[str, int]


class Statement(NamedTuple):
    """A clause. `chances` is empty unless its heads are annotated; a directive has no head."""

    heads: list[Any]
    chances: list[Any]
    body: Any
    place: str  # as "FILE:LINE: "


def key_of(goal: Any) -> Key:
    """The name and arity of a goal. What is not callable has the name ""."""
    return (
        (goal.name, len(goal.args))
        if type(goal) is Term
        else (goal if type(goal) is str else "", 0)
    )


def statement(head: Any, body: Any, place: str) -> Statement:
    heads, chances, parts = [], [], [head]
    while parts:
        match part := parts.pop():
            case Term(";", (first, second)):
                parts += second, first
            case Term("::", (chance, atom)) if chance == DISJUNCTION:
                parts.append(atom)
            case Term("::", (chance, atom)):
                heads.append(atom)
                chances.append(chance)
            case _:
                heads.append(part)
    if len(heads) > 1 and len(chances) < len(heads):
        raise ProbabilityError(f"{place}each head of a disjunction needs a probability, as 0.3::a")
    for atom in heads:
        if not key_of(atom)[0] or key_of(atom) in CONTROL:
            raise ProbabilityError(f"{place}{shown(atom)} cannot be the head of a clause")
    return Statement(heads, chances, body, place)


def problog_operators(base: Operators = STANDARD) -> Operators:
    operators = Operators(base)
    for definition in OPERATORS:
        operators.define(*definition)
    return operators


def from_text(
    text: str, path: Path | None, operators: Operators, included: set[Path] | None = None
) -> Iterator[Statement]:
    """Operators are defined, and files consulted, as their directives are read."""
    name, reader = str(path or "<text>"), Reader(text, operators)
    included = {path.resolve()} if included is None and path else included or set()
    while True:
        try:
            term = reader.read()
        except ReadError as fault:
            raise ProbabilityError(str(syntax_diagnostic(name, fault))) from None
        if term is END_OF_FILE:
            return
        place = f"{name}:{reader.line}: "
        match term:
            case Term(":-" | "<-", (head, body)):
                yield statement(head, body, place)
            case Term(":-", (Term("op", (int(level), str(kind), str(symbol))),)) if (
                0 <= level <= 1200 and kind in ("xfx", "xfy", "yfx", "fy", "fx", "xf", "yf")
            ):
                operators.define(level, kind, symbol)
            case Term(
                ":-",
                (
                    Term("consult" | "use_module" | "include" | "ensure_loaded", (str(file),))
                    | [str(file)],
                ),
            ) if path:
                try:
                    other = existing_file(candidate_paths(file, [path.parent]), file)
                except PrologError:
                    raise ProbabilityError(f"{place}no such file: {file}") from None
                if other.resolve() not in included:
                    included.add(other.resolve())
                    yield from from_text(
                        read_text(other, ProbabilityError), other, operators, included
                    )
            case Term(":-", (Term("unknown", (setting,)),)):
                yield Statement([], [], Term("set_prolog_flag", "unknown", setting), place)
            case Term(":-" | "?-", (goal,)):
                yield Statement([], [], goal, place)
            case _:
                yield statement(term, "true", place)


def from_module(facts: Facts) -> list[Statement]:
    """A module's own clauses, but for tables of plain facts, which can be used where they are."""
    found: list[Statement] = []
    with facts.program:
        own = [
            predicate
            for predicate in list(facts.module.predicates.values())
            if predicate.is_defined
            and predicate.builtin is None
            and "foreign" not in predicate.properties
        ]
        own.sort(key=lambda predicate: predicate.name != "::")
        annotated: set[Key] = set()
        for predicate in own:
            name, arity, body = predicate.name, predicate.arity, Var()
            head = Term(name, *(Var() for _ in range(arity))) if arity else name
            has_rule = Term(",", Term("clause", head, body), Term("\\==", body, "true"))
            if name == "::" or (name, arity) in annotated or facts.once([], has_rule) is not None:
                for clause in clauses_of(facts.program, predicate):
                    *arguments, body = decode(facts.program, predicate, clause)
                    head = Term(name, *arguments) if arity else name
                    found.append(statement(head, body, facts.place(clause)))
                    annotated.update(map(key_of, found[-1].heads))
    return found
