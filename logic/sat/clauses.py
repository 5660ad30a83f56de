"""Conjunctive normal form: an equivalent one by distribution, or a small one with new atoms."""

from collections.abc import Iterable, Sequence
from itertools import chain
from operator import index
from typing import Any

from logic.errors import TooLarge
from logic.limits import allowed, check_time
from logic.sat.formulas import Formula, atom, formula, spelled

MOST_VARIABLES = 20_000_000
MOST_CLAUSES = 200_000  # that distribution may make of one disjunction

Clauses = list[frozenset[int]]


class CNF:
    """Clauses of numbers, as in DIMACS: n is the n-th of `names`, and -n its negation.

    A number past the names is a definition: the named atoms decide its value, and no model shows
    it. Without names, each number up to the greatest is its own name.
    """

    def __init__(
        self, clauses: Iterable[Iterable[int]], names: Sequence[Any] | None = None
    ) -> None:
        self.clauses = [list(map(index, clause)) for clause in clauses]
        if not all(map(all, self.clauses)):
            raise ValueError("0 is not a literal: leave out the one that ends a DIMACS clause")
        greatest = max(map(abs, chain.from_iterable(self.clauses)), default=0)
        self.names = range(1, greatest + 1) if names is None else names
        self.size = max(greatest, len(self.names))
        if self.size > MOST_VARIABLES:
            raise TooLarge(f"variable {self.size} is past the limit of {MOST_VARIABLES:,}")

    @classmethod
    def unchecked(cls, clauses: list[list[int]], names: Sequence[Any], size: int) -> CNF:
        """For clauses that are known to be well formed. They are not copied."""
        made = cls(())
        made.clauses, made.names, made.size = clauses, names, size
        return made

    def name(self, literal: int) -> Any:
        number = abs(literal)
        return (
            self.names[number - 1] if number <= len(self.names) else f"_{number - len(self.names)}"
        )

    def spell(self, clause: Iterable[int]) -> str:
        return " | ".join("~" * (n < 0) + spelled(self.name(n)) for n in clause) or "false"

    def to_formula(self) -> Formula:
        def literal(number: int) -> Formula:
            return atom(self.name(number)) if number > 0 else ~atom(self.name(number))

        return Formula("and", tuple(Formula("or", tuple(map(literal, c))) for c in self.clauses))

    def dimacs(self) -> str:
        """The text of a DIMACS file, with the names in comments."""
        named = () if isinstance(self.names, range) else enumerate(self.names, 1)
        lines = [f"c {number} {' '.join(spelled(name).split())}" for number, name in named]
        lines.append(f"p cnf {self.size} {len(self.clauses)}")
        lines += (" ".join(map(str, [*clause, 0])) for clause in self.clauses)
        return "\n".join(lines) + "\n"

    def __len__(self) -> int:
        return len(self.clauses)

    def __str__(self) -> str:
        brackets = ("({})" if len(c) > 1 and len(self) > 1 else "{}" for c in self.clauses)
        texts = map(str.format, brackets, map(self.spell, self.clauses), strict=False)
        return " & ".join(texts) or "true"

    def __repr__(self) -> str:
        return f"<CNF of {len(self)} clauses over {self.size} variables>"


def _ways(part: Formula, is_true: bool) -> list[list[tuple[Formula, bool]]]:
    """A connective or its negation as a conjunction of disjunctions of signed operands."""
    operands = part.operands
    if part.connective == "not":
        return [[(operands[0], not is_true)]]
    if part.connective in ("iff", "xor"):
        a, b = operands
        agree = (part.connective == "iff") == is_true
        return [[(a, False), (b, agree)], [(a, True), (b, not agree)]]
    signed = [(operand, is_true) for operand in operands]
    if part.connective == "implies":
        signed[0] = (operands[0], not is_true)
    return [[each] for each in signed] if (part.connective == "and") == is_true else [signed]


def _flattened(whole: Formula, is_true: bool) -> Iterable[list[tuple[Formula, bool]]]:
    """`_ways`, with nested conjunctions and nested disjunctions joined, each taken once."""
    conjuncts, seen = [[(whole, is_true)]], set()
    while conjuncts:
        disjuncts = conjuncts.pop()
        part, sign = disjuncts[0] if len(disjuncts) == 1 else (None, None)
        if part is not None and part.connective != "atom":
            if (id(part), sign) not in seen:
                seen.add((id(part), sign))
                conjuncts += reversed(_ways(part, bool(sign)))
            continue
        flat, pending, met = [], disjuncts[::-1], set()
        while pending:
            part, sign = pending.pop()
            if (id(part), sign) not in met:
                met.add((id(part), sign))
                ways = [] if part.connective == "atom" else _ways(part, sign)
                if len(ways) == 1:
                    pending += reversed(ways[0])
                else:
                    flat.append((part, sign))
        yield flat


def cnf(source: Any, names: Sequence[Any] | None = None) -> CNF:
    """An equivalent CNF, which may be exponentially longer. No clause repeats or is always true."""
    whole = formula(source)
    names = whole.atoms if names is None else names
    numbers = {name: number for number, name in enumerate(names, 1)}
    done: dict[tuple[int, bool], Clauses] = {}
    pending = [(whole, True)]
    while pending:
        part, sign = pending[-1]
        if (id(part), sign) in done:
            pending.pop()
        elif part.connective == "atom":
            done[id(part), sign] = [frozenset([numbers[part.name] * (1 if sign else -1)])]
        else:
            ways = list(_flattened(part, sign))
            if missing := [(p, s) for way in ways for p, s in way if (id(p), s) not in done]:
                pending += missing
            else:
                each = (_distribute([done[id(p), s] for p, s in way]) for way in ways)
                done[id(part), sign] = list(dict.fromkeys(chain.from_iterable(each)))
    return CNF.unchecked([sorted(c, key=abs) for c in done[id(whole), True]], names, len(names))


def _distribute(disjuncts: list[Clauses]) -> Clauses:
    """The clauses of a disjunction of conjunctions."""
    shared = frozenset().union(*(each[0] for each in disjuncts if len(each) == 1))
    clauses = [shared] if shared.isdisjoint(-literal for literal in shared) else []
    for conjunction in (each for each in disjuncts if len(each) != 1):
        check_time()
        if len(clauses) * len(conjunction) > (most := allowed(MOST_CLAUSES)):
            raise TooLarge(f"the equivalent CNF has over {most:,} clauses; use tseitin()")
        opposed = [(clause, {-literal for literal in clause}) for clause in conjunction]
        joined = (a | b for a in clauses for b, against in opposed if a.isdisjoint(against))
        clauses = list(dict.fromkeys(joined))
    return clauses


def tseitin(source: Any) -> CNF:
    """A CNF of linear size, with one model for each of the formula's. A CNF is left as it is."""
    if isinstance(source, CNF):
        return source
    whole = formula(source)
    names = whole.atoms
    numbers = {name: number for number, name in enumerate(names, 1)}
    definitions: dict[int, int] = {}
    undefined: list[Formula] = []

    def literal(part: Formula, sign: bool) -> int:
        while part.connective == "not":
            part, sign = part.operands[0], not sign
        if part.connective == "atom":
            number = numbers[part.name]
        elif (number := definitions.get(id(part), 0)) == 0:
            number = definitions[id(part)] = len(names) + len(definitions) + 1
            undefined.append(part)
        return number if sign else -number

    clauses = [[literal(*each) for each in way] for way in _flattened(whole, True)]
    for part in undefined:
        for sign in (True, False):
            own = literal(part, not sign)
            clauses += ([own, *(literal(*each) for each in way)] for way in _ways(part, sign))
    return CNF.unchecked(clauses, names, len(names) + len(definitions))
