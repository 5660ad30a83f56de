"""A Bayes net as a file states it, row by row. A fault is reported at the place of its row."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

import numpy as np

from logic.limits import check_room
from logic.probability.checks import ROUNDING, Names
from logic.probability.errors import CyclicNet, ProbabilityError
from logic.probability.facts import Facts, from_pairs, shown, to_name
from logic.syntax.terms import Term


class Draft:
    """`fault(place, cause)` makes the error for a place, which is whatever the reader passed."""

    def __init__(self, fault: Callable[[Any, object], ProbabilityError]) -> None:
        self.fault = fault
        self.states: dict[Any, Names] = {}
        self.parents: dict[Any, list[Any]] = {}
        self.rows: dict[Any, dict[tuple[int, ...], Sequence[float]]] = {}
        self.places: dict[Any, Any] = {}

    def declare(self, variable: Any, states: Sequence[Any], place: Any) -> None:
        try:
            if variable in self.states:
                raise ProbabilityError(f"the variable {variable} is declared twice")
            self.states[variable] = Names(states, "state", variable)
        except ProbabilityError as fault:
            raise self.fault(place, fault) from None
        self.places[variable] = place

    def begin(self, variable: Any, parents: list[Any], place: Any) -> None:
        """Start a variable's table."""
        try:
            for name in (variable, *parents):
                if name not in self.states:
                    Names(self.states, "variable").number(name)
                    raise ProbabilityError(f"unknown variable {name}")
            if variable in self.rows:
                raise ProbabilityError(f"{variable} has a second table")
            if parents:
                Names(parents, "parent", variable)
        except ProbabilityError as fault:
            raise self.fault(place, fault) from None
        cells = prod(len(self.states[name]) for name in (variable, *parents))
        check_room(cells + 20 * (cells // len(self.states[variable])), f"the table of {variable}")
        self.parents[variable], self.rows[variable], self.places[variable] = parents, {}, place

    def keys(self, variable: Any) -> Any:
        """Each combination of the parents' state numbers, the last running fastest."""
        return product(*(range(len(self.states[parent])) for parent in self.parents[variable]))

    def key(self, variable: Any, states: Sequence[Any], place: Any) -> tuple[int, ...]:
        parents = self.parents[variable]
        try:
            if len(states) != len(parents):
                raise ProbabilityError(
                    f"a row of {variable} names {len(states)} states for {len(parents)} parents"
                )
            return tuple([self.states[p].number(s) for p, s in zip(parents, states, strict=True)])
        except ProbabilityError as fault:
            raise self.fault(place, fault) from None

    def _row(self, variable: Any, key: tuple[int, ...]) -> str:
        given = zip(self.parents[variable], key, strict=True)
        states = ", ".join(f"{parent}={self.states[parent].items[n]}" for parent, n in given)
        return f"the table of {variable}" + (f", row {states}" if key else "")

    def add(self, variable: Any, key: tuple[int, ...], row: Sequence[float], place: Any) -> None:
        size, rows = len(self.states[variable]), self.rows[variable]
        if len(row) != size:
            cause = f"{len(row)} probabilities are given for {size} states"
        elif key in rows:
            cause = "it is given twice"
        elif abs(sum(row) - 1) <= ROUNDING and min(row) >= 0:
            rows[key] = row
            return
        else:
            wrong = [f"{p:g} is not a probability" for p in row if not 0 <= p < np.inf]
            cause = [*wrong, f"the probabilities sum to {sum(row):.6g}, not 1"][0]
        raise self.fault(place, f"{self._row(variable, key)}: {cause}")

    def built[Net](self, make: Callable[..., Net]) -> Net:
        tables = {}
        for variable, place in self.places.items():
            if variable not in self.rows:
                raise self.fault(place, f"the variable {variable} has no table")
            try:
                tables[variable] = [self.rows[variable][key] for key in self.keys(variable)]
            except KeyError as missing:
                raise self.fault(
                    place, f"{self._row(variable, missing.args[0])} is missing"
                ) from None
        try:
            return make(tables, self.parents, {v: names.items for v, names in self.states.items()})
        except CyclicNet as fault:
            raise self.fault(self.places[fault.cycle[0]], fault) from None


def _chances(facts: Facts, fact: Term) -> Mapping[Any, float]:
    if type(row := fact.args[2]) is not list:
        if (chance := facts.probability(row, fact)) > 1:
            raise facts.fault(fact, f"{fact}: {chance:g} is not a probability")
        return {"true": chance, "false": 1 - chance}
    with facts.blaming(fact):
        given = from_pairs(row, "-", "State-Probability")
    return {state: facts.number(chance, fact) for state, chance in given.items()}


def from_facts(facts: Facts) -> Draft:
    """A variable's states are all that its rows mention. A row may leave out those that are 0."""
    tables: dict[Any, list[tuple[Term, dict[Any, Any], Mapping[Any, float]]]] = {}
    for row in facts.rows("cpt", 3, "a Bayes net"):
        with facts.blaming(fact := Term("cpt", *row)):
            given = from_pairs(row[1], "=", "Parent=State")
        tables.setdefault(to_name(row[0]), []).append((fact, given, _chances(facts, fact)))
    draft = Draft(facts.fault)
    for variable, rows in tables.items():
        states = dict.fromkeys(state for _, _, chances in rows for state in chances)
        draft.declare(variable, list(states), rows[0][0])
    for variable, rows in tables.items():
        draft.begin(variable, parents := list(rows[0][1]), rows[0][0])
        for fact, given, chances in rows:
            if given.keys() != set(parents):
                cause = f"the first row of {variable} has the parents {shown(parents)}"
                raise facts.fault(fact, f"{cause}, and this has {shown(list(given))}")
            key = draft.key(variable, [given[parent] for parent in parents], fact)
            draft.add(
                variable, key, [chances.get(s, 0) for s in draft.states[variable].items], fact
            )
    return draft
