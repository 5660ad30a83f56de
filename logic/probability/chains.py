"""Markov chains."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy import sparse

from logic.diagram import Diagram
from logic.limits import check_room, slices
from logic.probability import matrices
from logic.probability.checks import Floats, Integers, Names, Seed, generator, whole
from logic.probability.cumulative import running_totals
from logic.probability.errors import ProbabilityError
from logic.probability.facts import Facts, source_text, to_term
from logic.probability.sampling_loops import walk
from logic.probability.sequence_facts import read_chain
from logic.syntax.terms import Term

if TYPE_CHECKING:
    from logic import KnowledgeBase

SQUARED_STATES = 2000
"""The most states whose matrix is made dense, to be raised to a high power."""


class MarkovChain:
    """`transition` is a dense or sparse matrix with a row for each state, or `{from: {to: p}}`.

    A `start` is a state, or a distribution as a mapping or a list. The default is `initial`.
    """

    def __init__(
        self, transition: Any, *, states: Iterable[Hashable] | None = None, initial: Any = None
    ) -> None:
        if isinstance(transition, Mapping) and not sparse.issparse(transition):
            states = list(transition if states is None else states)
            transition = _from_mapping(transition, Names(states, "state"))
        self.transition = matrices.square(transition, "the transition matrix")
        self._names = Names.counted(states, self.transition.shape[0], "state")
        self.states = self._names.items
        matrices.make_stochastic(self.transition, lambda n: f"transition row {self.states[n]}")
        self.initial = None if initial is None else self._start(initial)

    @classmethod
    def from_facts(cls, kb: KnowledgeBase | Facts) -> Self:
        """The chain of `transition(From, To, P)` and, if there is one, `initial(State, P)`."""
        names, initial, transition = read_chain(Facts.of(kb))
        return cls(transition, states=names.items, initial=initial)

    def facts(self) -> list[Term]:
        names, arcs = list(map(to_term, self.states)), self.transition.tocoo()
        initial = [] if self.initial is None else self.initial.tolist()
        moves = zip(arcs.row.tolist(), arcs.col.tolist(), arcs.data.tolist(), strict=True)
        return [
            *(Term("initial", names[n], p) for n, p in enumerate(initial) if p),
            *(Term("transition", names[a], names[b], p) for a, b, p in moves),
        ]

    def to_facts(self) -> str:
        """Prolog source that `from_facts` reads back."""
        return source_text(self.facts())

    def _start(self, start: Any) -> Floats:
        if start is None:
            if self.initial is None:
                raise ProbabilityError("the chain has no initial distribution: give a start")
            return self.initial
        if isinstance(start, Mapping | list | np.ndarray):
            return self._names.distribution(start, "the start")
        return self._names.spread({start: 1}, "the start")

    def distribution(self, after: int, start: Any = None) -> dict[Any, float]:
        """Where the chain is after so many steps."""
        return self._names.label(advance(self.transition, self._start(start), after))

    @cached_property
    def _closed(self) -> list[Integers]:
        labels, arcs = matrices.components(self.transition), self.transition.tocoo()
        is_left = np.zeros(labels.max() + 1, bool)
        is_left[labels[arcs.row[labels[arcs.row] != labels[arcs.col]]]] = True
        order = np.flatnonzero(~is_left[labels])
        order = order[np.argsort(labels[order], kind="stable")]
        groups = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
        return sorted(groups, key=lambda group: group[0])

    def closed_classes(self) -> list[list[Any]]:
        """The sets of states that the chain never leaves and, once there, visits throughout."""
        return [[self.states[n] for n in group] for group in self._closed]

    def period(self, state: Any) -> int:
        """The greatest common divisor of the lengths of the state's cycles; 0 if it has none."""
        labels, number = matrices.components(self.transition), self._names.number(state)
        inside = np.flatnonzero(labels == labels[number])
        arcs = self.transition[inside][:, inside].tocoo()
        depth = matrices.distances(arcs, inside == number).astype(int)
        return int(np.gcd.reduce(depth[arcs.col] + 1 - depth[arcs.row]))

    def stationary_distributions(self) -> list[dict[Any, float]]:
        """One for each closed class, over its states. Every other is a mixture of these."""
        return [
            dict(zip(names, self._balance(group).tolist(), strict=True))
            for names, group in zip(self.closed_classes(), self._closed, strict=True)
        ]

    def stationary(self, start: Any = None) -> dict[Any, float]:
        """The long-run share of time in each state. Several closed classes need a start."""
        result = np.zeros(len(self.states))
        if len(self._closed) > 1 and start is None and self.initial is None:
            first, second = (self.states[group[0]] for group in self._closed[:2])
            raise ProbabilityError(
                f"the chain has {len(self._closed)} closed classes, such as those of {first} and "
                f"{second}, so its stationary distribution depends on the start: give one"
            )
        arrivals = result if start is None and self.initial is None else self._start(start)
        if len(self._closed) == 1:
            arrivals = np.ones(len(result))
        else:
            passing = np.ones(len(result), bool)
            passing[np.concatenate(self._closed)] = False
            visits = matrices.solve(self._departures(passing).T.tocsr(), arrivals[passing])
            arrivals = arrivals + np.maximum(visits, 0) @ self.transition[passing]
        for group in self._closed:
            if share := arrivals[group].sum():
                result[group] = share * self._balance(group)
        return self._names.label(result / result.sum())

    def _departures(self, inside: Any) -> Any:
        rows = self.transition[inside]
        return matrices.departures(rows[:, inside], rows @ (~inside).astype(float))

    def _balance(self, group: Integers) -> Floats:
        if len(group) == 1:
            return np.ones(1)
        moves = self.transition[group][:, group]
        if len(group) <= matrices.DENSE_STATES:
            return _by_state_reduction(moves.toarray())
        # The visits to each state between two to a much visited one, which cannot overflow.
        shares = np.ones(len(group))
        for _ in range(50):
            shares = (shares + shares @ moves) / 2
        others = np.arange(len(group)) != shares.argmax()
        rows = moves[others]
        system = matrices.departures(rows[:, others], rows @ (~others).astype(float))
        shares[others] = matrices.solve(system.T.tocsr(), moves[~others].toarray()[0, others])
        shares[~others] = 1
        shares = np.abs(shares)
        result: Floats = shares / shares.sum()
        return result

    def _fates(self, targets: Any) -> tuple[Any, Any, Any]:
        """Masks of the targets, of the states that never reach one, and of those that surely do."""
        is_target = np.zeros(len(self.states), bool)
        is_target[self._names.several(targets)] = True
        never = matrices.distances(self.transition, is_target) == np.inf
        stopped = sparse.diags_array((~is_target).astype(float)) @ self.transition
        stopped.eliminate_zeros()
        return is_target, never, matrices.distances(stopped, never) == np.inf

    def hitting_probabilities(self, targets: Any) -> dict[Any, float]:
        """From each state, the chance of ever being in a target: a state or a list of them."""
        _, never, surely = self._fates(targets)
        result, maybe = surely.astype(float), ~(never | surely)
        result[maybe] = matrices.solve(self._departures(maybe), self.transition[maybe] @ result)
        return self._names.label(result.clip(0, 1))

    def hitting_times(self, targets: Any) -> dict[Any, float]:
        """From each state, the expected steps to a target: infinity if it may never get there."""
        is_target, _, surely = self._fates(targets)
        result, before = np.where(is_target, 0, np.inf), surely & ~is_target
        result[before] = matrices.solve(self._departures(before), np.ones(before.sum()))
        return self._names.label(result)

    def sample(self, length: int, start: Any = None, *, seed: Seed = None) -> list[Any]:
        """A run of so many states, the start included."""
        visited = random_walk(self.transition, self._start(start), length, generator(seed))
        return [self.states[n] for n in visited.tolist()]

    def diagram(self) -> Diagram:
        diagram, arcs = Diagram(rankdir="LR"), self.transition.tocoo()
        for source, target, chance in zip(arcs.row, arcs.col, arcs.data, strict=True):
            diagram.edge(self.states[source], self.states[target], f"{chance:.3g}")
        return diagram

    def __repr__(self) -> str:
        return f"<MarkovChain of {len(self.states)} states>"


def _from_mapping(transition: Mapping[Any, Any], names: Names) -> Any:
    matrix = sparse.dok_array((len(names), len(names)))
    for source, row in transition.items():
        if not isinstance(row, Mapping):
            raise ProbabilityError(f"transition row {source} must map states to probabilities")
        for target, chance in row.items():
            matrix[names.number(source), names.number(target)] = chance
    return matrix


def _by_state_reduction(moves: Floats) -> Floats:
    """Grassmann, Taksar and Heyman's elimination. It never subtracts, so tiny shares are right."""
    exits = np.ones(len(moves))
    for last in range(len(moves) - 1, 0, -1):
        exits[last] = max(moves[last, :last].sum(), np.finfo(float).tiny)
        moves[:last, :last] += np.outer(moves[:last, last], moves[last, :last] / exits[last])
    shares = np.ones(len(moves))
    for state in range(1, len(moves)):
        shares[state] = shares[:state] @ moves[:state, state] / exits[state]
        shares[: state + 1] /= shares[: state + 1].sum()
    return shares


def advance(matrix: Any, belief: Floats, steps: int) -> Floats:
    """A distribution so many steps later: step by step, or by squaring if that is less work."""
    steps, size = whole(steps, "after"), len(belief)
    cost = 3000 + matrix.size
    if size <= SQUARED_STATES and steps * cost > steps.bit_length() * size**3 // 16:
        power = matrix.toarray() if sparse.issparse(matrix) else matrix
        for bit, _ in slices(steps.bit_length(), 1 << 62):
            if steps >> bit & 1:
                belief = belief @ power
            power = power @ power
            power /= power.sum(axis=1, keepdims=True)
    else:
        backwards = matrix.T
        for start, stop in slices(steps, cost, "stepping", True):
            for _ in range(start, stop):
                belief = backwards @ belief
    result: Floats = belief / belief.sum()
    return result


def random_walk(matrix: Any, start: Floats, length: int, random: np.random.Generator) -> Integers:
    check_room(3 * whole(length, "length"), "the sample")
    visited, matrix = np.empty(length, np.int64), sparse.csr_array(matrix)
    if length:
        visited[0] = random.choice(len(start), p=start)
        starts, targets = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64)
        totals = running_totals(starts, matrix.data)
        walk(starts, targets, totals, int(visited[0]), random.random(length - 1), visited[1:])
    return visited
