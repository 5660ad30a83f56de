"""Joint distributions, as one table."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from logic.limits import check_room
from logic.probability.checks import Floats, amount, check_entries, check_sums, floats
from logic.probability.errors import ProbabilityError
from logic.probability.facts import Facts, from_pairs, pairs, shown, source_text
from logic.probability.variables import Evidence, Variables
from logic.syntax.terms import Term

if TYPE_CHECKING:
    from logic import KnowledgeBase

MOST_AXES = 60


class Joint(Variables):
    """`table` has an axis for each variable, or is flat with the last variable running fastest.

    It may also map tuples of states to probabilities. With `normalize` it may hold any weights.
    """

    def __init__(
        self, states: Mapping[Any, Iterable[Any]], table: Any, *, normalize: bool = False
    ) -> None:
        super().__init__(states)
        check_room(3 * prod(self._sizes), "the joint table")
        if len(self._sizes) > MOST_AXES:
            raise ProbabilityError(f"a joint table has at most {MOST_AXES} variables")
        cells = self._spread(table) if isinstance(table, Mapping) else floats(table, "the table")
        if cells.shape not in (shape := tuple(self._sizes), (prod(shape),)):
            raise ProbabilityError(f"the table has shape {cells.shape}, not {shape}")
        check_entries(cells, self._row)
        total = cells.sum(keepdims=True)
        if not normalize or not 0 < total.item() < np.inf:
            check_sums(total, lambda _: "the joint table")
        self.table: Floats = (cells / total).reshape(shape)
        self.table.flags.writeable = False

    def _spread(self, rows: Mapping[Any, Any]) -> Floats:
        cells = np.zeros(self._sizes)
        for key, weight in zip(rows, floats(list(rows.values()), "the table", 1), strict=True):
            row = (key,) if len(self._sizes) == 1 and key in self._states[0].numbers else key
            if not isinstance(row, tuple) or len(row) != len(self._sizes):
                raise ProbabilityError(f"the row {key} must have a state for each variable")
            cells[tuple(n.number(s) for n, s in zip(self._states, row, strict=True))] = weight
        return cells

    def _row(self, index: int) -> str:
        states = self._named(dict(enumerate(map(int, np.unravel_index(index, self._sizes)))))
        return "row " + ", ".join(f"{variable}={state}" for variable, state in states.items())

    @classmethod
    def from_facts(cls, kb: KnowledgeBase | Facts, *, normalize: bool = False) -> Self:
        """From `joint([Variable=State, ...], P)`. A row that is left out has probability 0."""
        facts = Facts.of(kb)
        states: dict[Any, dict[Any, None]] = {}
        table: dict[tuple[Any, ...], float] = {}
        rows = [Term("joint", *row) for row in facts.rows("joint", 2, "a joint table")]
        for fact in rows:
            weight = facts.probability(fact.args[1], fact)
            with facts.blaming(fact):
                row = from_pairs(fact.args[0], "=", "Variable=State")
                states = states or {variable: {} for variable in row}
                if row.keys() != states.keys():
                    raise ProbabilityError(f"each row must give {', '.join(map(str, states))}")
                if (key := tuple(row[variable] for variable in states)) in table:
                    raise ProbabilityError(f"the row {shown(fact.args[0])} is given twice")
            table[key] = weight
            for variable, state in row.items():
                states[variable][state] = None
        with facts.blaming(rows[0]):
            return cls(states, table, normalize=normalize)

    def facts(self) -> list[Term]:
        rows = zip(product(*self.states.values()), self.table.ravel().tolist(), strict=True)
        return [
            Term("joint", pairs(dict(zip(self.variables, row, strict=True)), "="), chance)
            for row, chance in rows
        ]

    def to_facts(self) -> str:
        """Prolog source that `from_facts` reads back."""
        return source_text(self.facts())

    def _given(self, observed: Mapping[int, int]) -> Floats:
        """The table, conditioned, with its shape unchanged."""
        place = tuple(observed.get(axis, slice(None)) for axis in range(self.table.ndim))
        if not (total := self.table[place].sum()):
            raise self._impossible(observed)
        table = np.zeros_like(self.table)
        table[place] = self.table[place] / total
        return table

    def _part(self, table: Floats, axes: Sequence[int]) -> Floats:
        others = tuple(axis for axis in range(table.ndim) if axis not in axes)
        return np.transpose(table.sum(axis=others), [sorted(axes).index(axis) for axis in axes])

    def marginal(self, *variables: Any) -> Self:
        """The table of these variables alone."""
        axes = self._names.several(list(variables))
        states = {self.variables[axis]: self._states[axis].items for axis in axes}
        return type(self)(states, self._part(self.table, axes))

    def condition(self, evidence: Evidence) -> Self:
        """The table given the evidence."""
        return type(self)(self.states, self._given(self._observed(evidence)))

    def probability(self, event: Evidence, evidence: Evidence = None) -> float:
        """The probability that some variables have the given states."""
        table, wanted = self._given(self._observed(evidence)), self._observed(event)
        return float(
            table[tuple(wanted.get(axis, slice(None)) for axis in range(table.ndim))].sum()
        )

    def posterior(self, variables: Any, evidence: Evidence = None) -> dict[Any, float]:
        """`{state: p}` for one variable, or `{(state, ...): p}` for a list of several."""
        axes = self._names.several(variables)
        return self._labelled(axes, self._part(self._given(self._observed(evidence)), axes))

    def posteriors(self, evidence: Evidence = None) -> dict[Any, dict[Any, float]]:
        """`{variable: {state: p}}` for every variable."""
        table = self._given(self._observed(evidence))
        return {
            v: self._labelled([n], self._part(table, [n])) for n, v in enumerate(self.variables)
        }

    def most_probable(self, evidence: Evidence = None) -> tuple[dict[Any, Any], float]:
        """The likeliest states of the other variables, and their probability given the evidence."""
        table = self._given(observed := self._observed(evidence))
        best = enumerate(map(int, np.unravel_index(table.argmax(), table.shape)))
        return self._named({v: state for v, state in best if v not in observed}), float(table.max())

    def independent(
        self, first: Any, second: Any, given: Any = (), tolerance: float = 1e-9
    ) -> bool:
        """Whether two variables, or lists of them, are independent once `given` is known."""
        groups = [self._names.several(names) for names in (given, first, second)]
        if len({*(axes := [axis for group in groups for axis in group])}) < len(axes):
            raise ProbabilityError("a variable cannot stand on two sides of an independence")
        shape = [prod(self._sizes[axis] for axis in group) for group in groups]
        table = self._part(self.table, axes).reshape(shape)
        totals = table.sum(axis=(1, 2))
        table = table[totals > 0] / totals[totals > 0, None, None]
        apart = table.sum(axis=2, keepdims=True) * table.sum(axis=1, keepdims=True)
        gap = amount(tolerance, "tolerance") * np.maximum(table, apart)
        return bool((np.abs(table - apart) <= gap).all())

    def __repr__(self) -> str:
        return f"<Joint of {len(self.variables)} variables>"
