"""Bayes nets."""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError
from itertools import product
from math import exp, inf, prod
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from logic.diagram import Diagram
from logic.errors import TooLarge
from logic.limits import check_room, slices
from logic.probability import structure
from logic.probability.checks import Floats, Names, Seed, distributions, floats, whole
from logic.probability.errors import CyclicNet, ImpossibleEvidence, ProbabilityError
from logic.probability.facts import Facts, pairs, source_text, to_term
from logic.probability.joint import MOST_AXES, Joint
from logic.probability.junction import CURE, JunctionTree, Scope
from logic.probability.sampling import SAMPLERS, Sampler
from logic.probability.variables import TRUTH, Evidence, Variables
from logic.syntax.terms import Term

if TYPE_CHECKING:
    from logic import KnowledgeBase

EXACT = ("junction_tree", "elimination", "enumeration")
METHODS = Names((*EXACT, *SAMPLERS), "method")
SAMPLES = 10_000
KEPT_TREES = 32
BLAME_CELLS = 1 << 25
"""The most work that goes into finding which observations are the impossible ones."""


class BayesNet(Variables):
    """`tables[v]` has an axis for each of `parents[v]` and then one for v.

    It may instead have a row for each combination of the parents' states, the last running fastest,
    or map those combinations to rows. A variable that `states` leaves out is `true` or `false`, and
    for any variable of two states a row may be just the probability of the first.
    """

    def __init__(
        self,
        tables: Mapping[Any, Any],
        parents: Mapping[Any, Iterable[Any]] | None = None,
        states: Mapping[Any, Iterable[Any]] | None = None,
        *,
        progress: bool = True,
    ) -> None:
        if not all(isinstance(part, Mapping) for part in (tables, parents or {}, states or {})):
            raise ProbabilityError("the tables, parents and states must be mappings by variable")
        super().__init__({variable: (states or {}).get(variable, TRUTH) for variable in tables})
        for variable in [*(parents or ()), *(states or ())]:
            if variable not in tables:
                raise ProbabilityError(f"the variable {variable} has no table")
        self._parents = [tuple(self._names.several((parents or {}).get(v, []))) for v in tables]
        try:
            self._order = structure.parents_first(self._parents)
        except CycleError as cycle:
            raise CyclicNet([self.variables[variable] for variable in cycle.args[1]]) from None
        self._tables = [self._checked(*entry) for entry in enumerate(tables.values())]
        self._trees: dict[Any, JunctionTree] = {}
        self.progress = progress
        self.tables = dict(zip(self.variables, self._tables, strict=True))
        self.parents = {
            name: tuple(self.variables[parent] for parent in family)
            for name, family in zip(self.variables, self._parents, strict=True)
        }

    def _checked(self, variable: int, given: Any) -> Floats:
        family, size = self._parents[variable], self._sizes[variable]
        what, shape = f"the table of {self.variables[variable]}", [self._sizes[p] for p in family]
        check_room(2 * size * (count := prod(shape)), what)
        if len(family) >= MOST_AXES:
            raise ProbabilityError(
                f"{what} has {len(family)} parents, and the limit is {MOST_AXES - 1}"
            )

        def row(index: int) -> str:
            states = (
                self._named(
                    dict(zip(family, map(int, np.unravel_index(index, shape)), strict=True))
                )
                if family
                else {}
            )
            return what + "".join(
                f"{', ' if n else ', row '}{p}={s}" for n, (p, s) in enumerate(states.items())
            )

        if isinstance(given, Mapping):
            given = self._rows(variable, given if family else {(): given}, row)
        table = floats(given, what)
        if size == 2 and table.shape in (tuple(shape), (count,)) and table.size == count:
            table = np.stack([table, 1 - table], axis=-1)
        if table.shape not in ((*shape, size), (count, size)):
            raise ProbabilityError(f"{what} has shape {table.shape}, not {(*shape, size)}")
        return distributions(table.reshape(*shape, size), row)

    def _rows(self, variable: int, given: Mapping[Any, Any], row: Any) -> list[Floats]:
        family, names = self._parents[variable], self._states[variable]
        rows = {}
        for key, entry in given.items():
            is_bare = len(family) == 1 and not (isinstance(key, tuple) and len(key) == 1)
            states = (key,) if is_bare else key
            if not isinstance(states, tuple) or len(states) != len(family):
                name = self.variables[variable]
                raise ProbabilityError(f"the row {key} of {name} must have a state for each parent")
            index = 0
            for parent, state in zip(family, states, strict=True):
                index = index * self._sizes[parent] + self._states[parent].number(state)
            if len(names) == 2 and isinstance(entry, int | float):
                entry = [entry, 1 - entry]
            rows[index] = names.spread(entry, row(index))
        for index in range(prod(self._sizes[parent] for parent in family)):
            if index not in rows:
                raise ProbabilityError(f"{row(index)} is missing")
        return [rows[index] for index in range(len(rows))]

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        """The net in a BIF file."""
        from logic.probability.bif import read_bif

        return read_bif(Path(path)).built(cls)

    def write(self, path: str | PathLike[str]) -> None:
        """Save the net as a BIF file."""
        from logic.probability.bif import bif_text

        Path(path).write_text(bif_text(self), encoding="utf-8")

    @classmethod
    def from_facts(cls, kb: KnowledgeBase | Facts) -> Self:
        """From `cpt(Variable, [Parent=State, ...], Row)`: `[State-P, ...]`, or P for `true`."""
        from logic.probability.drafts import from_facts

        return from_facts(Facts.of(kb)).built(cls)

    @classmethod
    def fit(
        cls,
        data: Any,
        parents: Mapping[Any, Iterable[Any]],
        *,
        states: Mapping[Any, Iterable[Any]] | None = None,
        smoothing: float = 0,
    ) -> Self:
        """The net with these arcs whose tables are the frequencies in the data.

        `data` is a list of mappings, a mapping of columns, a data frame or the path of a CSV file.
        `smoothing` is added to each count. A row with no counts is uniform.
        """
        from logic.probability.fitting import columns_of, fitted

        return cls(*fitted(columns_of(data), parents, states or {}, smoothing))

    @classmethod
    def naive_bayes(
        cls,
        data: Any,
        target: Any,
        *,
        states: Mapping[Any, Iterable[Any]] | None = None,
        smoothing: float = 1,
    ) -> Self:
        """The net in which `target` is the one parent of every other column of the data."""
        from logic.probability.fitting import columns_of, fitted

        columns = columns_of(data)
        parents = {target: [], **{name: [target] for name in columns if name != target}}
        return cls(*fitted(columns, parents, states or {}, smoothing, unsmoothed=[target]))

    def facts(self) -> list[Term]:
        return [
            Term(
                "cpt",
                to_term(name),
                pairs(dict(zip(family, key, strict=True)), "="),
                pairs(names.label(row)),
            )
            for (name, family), names, table in zip(
                self.parents.items(), self._states, self._tables, strict=True
            )
            for key, row in zip(
                product(*map(self.states.__getitem__, family)),
                table.reshape(-1, len(names)),
                strict=True,
            )
        ]

    def to_facts(self) -> str:
        """Prolog source that `from_facts` reads back."""
        return source_text(self.facts())

    @property
    def parameter_count(self) -> int:
        """The numbers that can be chosen freely."""
        return sum(table.size - table.size // table.shape[-1] for table in self._tables)

    def d_separated(self, first: Any, second: Any, given: Any = ()) -> bool:
        """Whether the arcs make two variables, or lists of them, independent given some others."""
        known = set(self._names.several(given))
        sources = set(self._names.several(first)) - known
        return structure.connected(self._parents, sources, known).isdisjoint(
            self._names.several(second)
        )

    def markov_blanket(self, variable: Any) -> list[Any]:
        """Its parents, its children and their other parents."""
        number = self._names.number(variable)
        families = ({child, *family} for child, family in enumerate(self._parents))
        near = set().union(*(family for family in families if number in family))
        return [self.variables[other] for other in sorted(near - {number})]

    def _factors(
        self, variables: Iterable[int], observed: Mapping[int, int]
    ) -> tuple[list[Scope], list[Floats]]:
        """The tables of some variables, cut down to the evidence."""
        scopes, tables = [], []
        for variable in variables:
            scope, table = (*self._parents[variable], variable), self._tables[variable]
            if not observed.keys().isdisjoint(scope):
                table = table[(*(observed.get(other, slice(None)) for other in scope), None)]
                scope = tuple(other for other in scope if other not in observed)
            scopes.append(scope)
            tables.append(table)
        return scopes, tables

    def _tree(
        self, wanted: Scope | None, observed: Mapping[int, int]
    ) -> tuple[JunctionTree, list[Floats]]:
        """A tree for the joint distribution of some variables, or with None for every marginal."""
        needed: Iterable[int] = range(len(self.variables))
        if wanted is not None:
            needed = sorted(structure.ancestry(self._parents, [*wanted, *observed]))
        scopes, tables = self._factors(needed, observed)
        if (tree := self._trees.get(key := (wanted, frozenset(observed)))) is None:
            tree = JunctionTree(scopes, self._sizes, wanted or ())
            if len(self._trees) >= KEPT_TREES:
                self._trees.clear()
            self._trees[key] = tree
        check_room(tree.cells, "exact inference", CURE)
        return tree, tables

    def _log_probability(self, observed: Mapping[int, int]) -> float:
        tree, tables = self._tree((), observed)
        return min(0.0, tree.joint(tables, self.progress)[0])

    def _impossible(self, observed: Mapping[int, int]) -> ImpossibleEvidence:
        """Names observations that cannot hold together, if possible with none to spare."""
        culprits = dict(observed)
        try:
            work = len(observed) * (self._tree((), observed)[0].cells + 3000 * len(self.variables))
            for variable in observed if work <= BLAME_CELLS else ():
                rest = {other: state for other, state in culprits.items() if other != variable}
                if self._log_probability(rest) == -inf:
                    culprits = rest
        except TooLarge:
            pass
        return super()._impossible(culprits)

    def _eliminated(self, wanted: Sequence[int], observed: Mapping[int, int]) -> Floats:
        check_room(2 * prod(self._sizes[variable] for variable in wanted), "the joint table")
        tree, tables = self._tree(tuple(v for v in wanted if v not in observed), observed)
        scale, part = tree.joint(tables, self.progress)
        if scale == -inf:
            raise self._impossible(observed)
        table = np.zeros([self._sizes[variable] for variable in wanted])
        table[tuple(observed.get(variable, slice(None)) for variable in wanted)] = part
        return table

    def _marginals(self, observed: Mapping[int, int], by_tree: bool) -> dict[int, list[float]]:
        """By one tree for all, or else by elimination, which needs only each one's ancestors."""
        try:
            if by_tree:
                tree, tables = self._tree(None, observed)
                if (found := tree.marginals(tables, self.progress)) is None:
                    raise self._impossible(observed)
                return found
        except TooLarge:
            for variable in reversed(self._order):  # so as to refuse before any work is done
                self._tree(() if variable in observed else (variable,), observed)
        return {
            variable: self._eliminated([variable], observed).tolist()
            for variable, _ in slices(len(self.variables), 1 << 62, "eliminating", self.progress)
        }

    def _sampler(self, observed: Mapping[int, int], seed: Seed) -> Sampler:
        def check_possible() -> None:
            if self._log_probability(observed) == -inf:
                raise self._impossible(observed)

        net = self._parents, self._tables, self._order
        return Sampler(*net, observed, seed, self.progress, check_possible, self._named(observed))

    def _estimates(
        self,
        groups: list[list[int]],
        observed: Mapping[int, int],
        method: str,
        samples: int,
        seed: Seed,
    ) -> list[Floats]:
        """The distribution of each group of variables, by enumeration or by sampling."""
        sampler = self._sampler(observed, seed)
        if method == "enumeration":
            return sampler.distributions(groups, sampler.enumerated())
        batches = getattr(sampler, method)(whole(samples, "samples", 1))
        return sampler.distributions(groups, batches)

    def posteriors(
        self,
        evidence: Evidence = None,
        method: str = "junction_tree",
        *,
        samples: int = SAMPLES,
        seed: Seed = None,
    ) -> dict[Any, dict[Any, float]]:
        """`{variable: {state: p}}` for every variable, the observed included."""
        observed, method = self._observed(evidence), METHODS.items[METHODS.number(method)]
        if method in EXACT[:2]:
            found = self._marginals(observed, method == "junction_tree")
            for variable, state in observed.items():
                found[variable] = [float(n == state) for n in range(self._sizes[variable])]
        else:
            groups = [[variable] for variable in range(len(self.variables))]
            estimates = self._estimates(groups, observed, method, samples, seed)
            found = dict(enumerate(table.tolist() for table in estimates))
        return {
            name: dict(zip(states, found[variable], strict=True))
            for variable, (name, states) in enumerate(self.states.items())
        }

    def posterior(
        self,
        variables: Any,
        evidence: Evidence = None,
        method: str = "elimination",
        *,
        samples: int = SAMPLES,
        seed: Seed = None,
    ) -> dict[Any, float]:
        """`{state: p}` for one variable, or `{(state, ...): p}` for a list of several."""
        wanted, observed = self._names.several(variables), self._observed(evidence)
        method = METHODS.items[METHODS.number(method)]
        if method in EXACT[:2]:
            return self._labelled(wanted, self._eliminated(wanted, observed))
        return self._labelled(wanted, *self._estimates([wanted], observed, method, samples, seed))

    def log_probability(self, event: Evidence, evidence: Evidence = None) -> float:
        """The natural logarithm of `probability`, which does not underflow."""
        both = self._event(event, observed := self._observed(evidence))
        if (base := self._log_probability(observed) if observed else 0) == -inf:
            raise self._impossible(observed)
        return -inf if both is None else min(0.0, self._log_probability(both) - base)

    def probability(self, event: Evidence, evidence: Evidence = None) -> float:
        """The probability that some variables have the given states."""
        return exp(self.log_probability(event, evidence))

    def most_probable(self, evidence: Evidence = None) -> tuple[dict[Any, Any], float]:
        """The likeliest states of the other variables, and their probability given the evidence."""
        tree, tables = self._tree(None, observed := self._observed(evidence))
        score, states = tree.best(tables, self.progress)
        if score == -inf:
            raise self._impossible(observed)
        chance = exp(min(0, score - tree.joint(tables, self.progress)[0]))
        return self._named(dict(sorted(states.items()))), chance

    def classify(self, variable: Any, evidence: Evidence) -> Any:
        """The likeliest state of one variable."""
        shares = self.posterior(variable, evidence)
        return max(shares, key=shares.__getitem__)

    def joint(self, variables: Any = None, evidence: Evidence = None) -> Joint:
        """The table of some variables, or of all."""
        wanted = self._names.several(list(self.variables) if variables is None else variables)
        states = {self.variables[variable]: self._states[variable].items for variable in wanted}
        return Joint(states, self._eliminated(wanted, self._observed(evidence)))

    def sample(self, count: int, *, seed: Seed = None) -> list[dict[Any, Any]]:
        """Independent draws of all the variables from the prior."""
        check_room(8 * whole(count, "count") * len(self.variables), "the sample")
        rows: list[dict[Any, Any]] = []
        for states, _ in self._sampler({}, seed).prior(count):
            columns = [
                [names.items[n] for n in column]
                for names, column in zip(self._states, states.tolist(), strict=True)
            ]
            rows += (
                dict(zip(self.variables, row, strict=True)) for row in zip(*columns, strict=True)
            )
        return rows

    def diagram(self, evidence: Evidence = None, posteriors: Any = None) -> Diagram:
        """The graph, with observed variables shaded and any `posteriors` written in."""
        diagram, seen = Diagram(), self._named(self._observed(evidence))
        for name, family in self.parents.items():
            shares = () if name in seen else (posteriors or {}).get(name, {}).items()
            lines = [f"{name} = {seen[name]}" if name in seen else str(name)]
            lines += [f"{state}  {chance:.3g}" for state, chance in shares]
            fill = "lightgrey" if name in seen else "white"
            diagram.node(
                name, "\n".join(lines), shape="box", style="rounded,filled", fillcolor=fill
            )
            for parent in family:
                diagram.edge(parent, name)
        return diagram

    def __repr__(self) -> str:
        return f"<BayesNet of {len(self.variables)} variables>"
