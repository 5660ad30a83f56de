"""Formulas. Parts may be shared and nesting may be deep, so no walk recurses or repeats."""

import json
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import reduce
from operator import and_, or_
from typing import Any, NoReturn

from logic.syntax.terms import String, Term, Var

# Each connective's sign, and how tightly it binds.
SIGNS = {"iff": ("<->", 1), "implies": ("->", 2), "or": ("|", 3), "xor": ("^", 4), "and": ("&", 5)}
TIGHTEST = 6
FUNCTORS = {
    **{(name, 1): "not" for name in ("not", "~", "\\+", "-")},
    **{(name, 2): "and" for name in ("and", "&", "/\\", ",")},
    **{(name, 2): "or" for name in ("or", "|", "\\/", ";")},
    **{(name, 2): "implies" for name in ("implies", "->", "=>", "==>")},
    **{(name, 2): "iff" for name in ("iff", "<->", "<=>")},
    ("xor", 2): "xor",
}
PLAIN_NAME = re.compile(r"(?!(?:and|or|not|xor|iff|implies|true|false)$)[^\W\d]\w*", re.IGNORECASE)


class Formula:
    """A connective and its operands, or an atom and its `name`. `true` is an empty `and`."""

    __slots__ = ("_hash", "connective", "name", "operands")

    def __init__(
        self, connective: str, operands: tuple[Formula, ...], name: Hashable = None
    ) -> None:
        self.connective, self.operands, self.name = connective, operands, name
        self._hash = hash((connective, operands, name))

    def __and__(self, other: Any) -> Formula:
        return Formula("and", (self, formula(other)))

    def __or__(self, other: Any) -> Formula:
        return Formula("or", (self, formula(other)))

    def __xor__(self, other: Any) -> Formula:
        return Formula("xor", (self, formula(other)))

    def __invert__(self) -> Formula:
        return Formula("not", (self,))

    def implies(self, other: Any) -> Formula:
        return Formula("implies", (self, formula(other)))

    def iff(self, other: Any) -> Formula:
        return Formula("iff", (self, formula(other)))

    def __bool__(self) -> NoReturn:
        raise TypeError("a formula is not a Python bool: use &, | and ~ for and, or and not")

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        """Whether they are written the same. `equivalent` asks whether they mean the same."""
        if not isinstance(other, Formula):
            return NotImplemented
        pending, seen = [(self, other)], set()
        while pending:
            a, b = pending.pop()
            if (a.connective, a.name, len(a.operands)) != (b.connective, b.name, len(b.operands)):
                return False
            if a is not b and (id(a), id(b)) not in seen:
                seen.add((id(a), id(b)))
                pending += zip(a.operands, b.operands, strict=True)
        return True

    def parts(self) -> Iterator[Formula]:
        """Each part once, from left to right, and after its own operands."""
        seen, stack = {id(self)}, [(self, iter(self.operands))]
        while stack:
            for operand in stack[-1][1]:
                if id(operand) not in seen:
                    seen.add(id(operand))
                    if operand.operands:
                        stack.append((operand, iter(operand.operands)))
                        break
                    yield operand
            else:
                yield stack.pop()[0]

    @property
    def atoms(self) -> list[Any]:
        """Their names, in order of appearance."""
        return list(dict.fromkeys(part.name for part in self.parts() if part.connective == "atom"))

    def evaluate(self, model: Mapping[Any, Any]) -> bool:
        return bool(self.columns({name: int(bool(model[name])) for name in self.atoms}, 1))

    def columns(self, atoms: Mapping[Any, int], all_rows: int) -> int:
        """The value in many models at once: each has a bit of its own."""
        values: dict[int, int] = {}
        for part in self.parts():
            operands = [values[id(operand)] for operand in part.operands]
            match part.connective:
                case "atom":
                    value = atoms[part.name]
                case "and":
                    value = reduce(and_, operands, all_rows)
                case "or":
                    value = reduce(or_, operands, 0)
                case "not":
                    value = all_rows ^ operands[0]
                case "implies":
                    value = (all_rows ^ operands[0]) | operands[1]
                case _:
                    value = (
                        operands[0] ^ operands[1] ^ (all_rows if part.connective == "iff" else 0)
                    )
            values[id(part)] = value
        return values[id(self)]

    def __str__(self) -> str:
        pieces: list[str] = []
        pending: list[tuple[Any, int]] = [(self, 0)]
        while pending:
            part, context = pending.pop()
            if isinstance(part, str):
                pieces.append(part)
            else:
                pending += reversed(part._layout(context))
        return "".join(pieces)

    def _layout(self, context: int) -> list[tuple[Any, int]]:
        """Text and operands, each with the least tightness that needs no brackets there."""
        if self.connective == "atom":
            return [(spelled(self.name), 0)]
        if self.connective == "not":
            return [("~", 0), (self.operands[0], TIGHTEST)]
        if len(self.operands) < 2:
            constant = "true" if self.connective == "and" else "false"
            return [(self.operands[0] if self.operands else constant, context)]
        sign, tightness = SIGNS[self.connective]
        is_associative = self.connective in ("and", "or")
        inner = tightness if is_associative else max(tightness + 1, SIGNS["or"][1])
        pieces = [
            piece for operand in self.operands for piece in ((f" {sign} ", 0), (operand, inner))
        ]
        return pieces[1:] if tightness >= context else [("(", 0), *pieces[1:], (")", 0)]

    def __repr__(self) -> str:
        return f"formula({str(self)!r})"


TRUE, FALSE = Formula("and", ()), Formula("or", ())


def spelled(name: Any) -> str:
    if isinstance(name, str):
        return name if PLAIN_NAME.fullmatch(name) else json.dumps(name, ensure_ascii=False)
    return str(name)


def atom(name: Hashable) -> Formula:
    return Formula("atom", (), name)


def atoms(names: str | Iterable[Hashable]) -> list[Formula]:
    """An atom for each name: any hashable value, or a word of a text."""
    return list(map(atom, names.replace(",", " ").split() if isinstance(names, str) else names))


def formula(source: Any) -> Formula:
    """From text, a term, a bool, a CNF, or a list of any of these, which are all to hold."""
    if isinstance(source, Formula):
        return source
    if isinstance(source, str):
        from logic.sat.parser import parse

        return parse(source)
    if isinstance(source, bool):
        return TRUE if source else FALSE
    if isinstance(source, Term):
        return from_term(source)
    if hasattr(source, "to_formula"):
        return formula(source.to_formula())
    if isinstance(source, Iterable) and not isinstance(source, bytes | Mapping):
        return Formula("and", tuple(map(formula, source)))
    hint = "; clauses of numbers go in CNF()" if isinstance(source, int) else ""
    raise TypeError(f"expected a formula, as text or a term, found {source!r}{hint}")


def from_term(term: Any) -> Formula:
    """A list is a conjunction, a string is text, and what has no other meaning is an atom."""
    built: dict[int, Formula] = {}
    pending = [term]
    while pending:
        part = pending[-1]
        operands = part if type(part) is list else getattr(part, "args", ())
        connective = "and" if type(part) is list else None
        if type(part) is Term:
            connective = FUNCTORS.get((part.name, len(operands)))
            connective = part.name if part.name in ("and", "or") else connective
        if connective is None:
            built[id(pending.pop())] = _leaf(part)
        elif missing := [operand for operand in operands if id(operand) not in built]:
            pending += missing
        else:
            built[id(pending.pop())] = Formula(
                connective, tuple(built[id(each)] for each in operands)
            )
    return built[id(term)]


def _leaf(term: Any) -> Formula:
    if isinstance(term, Formula | bool):
        return formula(term)
    if type(term) is str and term in ("true", "false"):
        return formula(term == "true")
    if type(term) is String:
        return formula(term)
    if not isinstance(term, str | Term | Var):
        raise TypeError(f"expected a formula, found {term!r}", term)
    return atom(term)
