"""Inference in a Bayes net by listing worlds: all of them, or a sample.

Each method yields batches. A batch is an array with a row of states for each variable, and the log
weight of each column.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from math import prod
from typing import Any

import numpy as np

from logic.errors import NotConverged, TooLarge
from logic.limits import check_room, slices
from logic.probability.checks import Floats, Integers, Seed, generator, logarithm
from logic.probability.errors import ProbabilityError
from logic.probability.sampling_loops import Sweeper, draw_states
from logic.probability.structure import Parents

Batch = tuple[Integers, Floats]

SAMPLERS = ("prior", "rejection", "likelihood_weighting", "gibbs")
MOST_WORLDS = 1 << 26
COST = 64
"""Of drawing one state, in the units of `slices`. It sets the size of a batch."""
GIBBS_TRIES = 100_000
"""The draws in which Gibbs sampling looks for a first world that fits the evidence."""


class Sampler:
    """`check_possible` raises if exact inference finds the evidence impossible."""

    def __init__(
        self,
        parents: Parents,
        tables: Sequence[Floats],
        order: Sequence[int],
        observed: Mapping[int, int],
        seed: Seed,
        progress: bool,
        check_possible: Callable[[], None],
        evidence: Mapping[Any, Any],
    ) -> None:
        self.parents, self.order, self.observed, self.evidence = parents, order, observed, evidence
        self.sizes = [table.shape[-1] for table in tables]
        self.totals = [table.cumsum(axis=-1) for table in tables]
        self.logs = [logarithm(table).reshape(-1, table.shape[-1]) for table in tables]
        self.random, self.progress, self.check_possible = generator(seed), progress, check_possible

    def _batches(self, count: int, task: str = "sampling") -> Iterator[tuple[int, int]]:
        return slices(count, COST * min(len(self.sizes), 500), task, self.progress)

    def _index(self, variables: Iterable[int], states: Integers) -> Integers:
        index = np.zeros(states.shape[1], np.int64)
        for variable in variables:
            index *= self.sizes[variable]
            index += states[variable]
        return index

    def _drawn(self, count: int, fixed: Mapping[int, int]) -> Batch:
        """Worlds drawn parents first, and weighted by how likely the fixed states are in them."""
        states, weights = np.empty((len(self.sizes), count), np.int64), np.zeros(count)
        for variable in self.order:
            rows = self._index(self.parents[variable], states)
            if variable in fixed:
                states[variable] = fixed[variable]
                weights += self.logs[variable][rows, fixed[variable]]
            else:
                draw_states(
                    self.totals[variable], rows, self.random.random(count), states[variable]
                )
        return states, weights

    def enumerated(self) -> Iterator[Batch]:
        free = [variable for variable in self.order if variable not in self.observed]
        if (count := prod(self.sizes[variable] for variable in free)) > MOST_WORLDS:
            raise TooLarge(
                f"enumeration would list 2^{count.bit_length() - 1} worlds or more, and the limit "
                f"is 2^{MOST_WORLDS.bit_length() - 1}; use elimination"
            )
        for start, stop in self._batches(count, "enumerating"):
            rest, weights = np.arange(start, stop), np.zeros(stop - start)
            states = np.empty((len(self.sizes), stop - start), np.int64)
            for variable in self.order:
                if variable in self.observed:
                    states[variable] = self.observed[variable]
                else:
                    rest, states[variable] = np.divmod(rest, self.sizes[variable])
                rows = self._index(self.parents[variable], states)
                weights += self.logs[variable][rows, states[variable]]
            yield states, weights

    def prior(self, count: int) -> Iterator[Batch]:
        if self.observed:
            raise ProbabilityError("prior sampling takes no evidence; rejection sampling does")
        return self.rejection(count)

    def rejection(self, count: int) -> Iterator[Batch]:
        for start, stop in self._batches(count):
            states, weights = self._drawn(stop - start, {})
            for variable, state in self.observed.items():
                weights[states[variable] != state] = -np.inf
            yield states, weights

    def likelihood_weighting(self, count: int) -> Iterator[Batch]:
        for start, stop in self._batches(count):
            yield self._drawn(stop - start, self.observed)

    def _sweeper(self) -> Sweeper:
        links = []
        for table, family in enumerate(self.parents):
            stride = 1
            for variable in (table, *reversed(family)):
                links.append((variable, table, stride))
                stride *= self.sizes[variable]
        variables, tables, strides = np.array(sorted(links), np.int64).T.copy()
        return Sweeper(
            np.concatenate([logs.ravel() for logs in self.logs]),
            np.array(self.sizes, np.int64),
            np.searchsorted(variables, np.arange(len(self.sizes) + 1)),
            tables,
            strides,
            np.cumsum([0, *(logs.size for logs in self.logs[:-1])]),
        )

    def gibbs(self, count: int) -> Iterator[Batch]:
        """A world after each sweep, but for a tenth as many that go before.

        Zeros in the tables can cut a plain Gibbs chain off from most worlds. So before each sweep a
        likelihood-weighted world is proposed, and taken by the rule of Metropolis and Hastings.
        """
        chain, skipped = self._sweeper(), count // 10
        for _ in range(GIBBS_TRIES // 1000):
            states, weights = self._drawn(1000, self.observed)
            if weights.max() > -np.inf:
                break
        else:
            return
        for variable, state in enumerate(states[:, weights.argmax()].tolist()):
            chain.move(variable, state)
        free = np.array([v for v in self.order if v not in self.observed], np.int64)
        for start, stop in self._batches(skipped + count):
            states, weights = self._drawn(stop - start, self.observed)
            gains = weights + self.random.exponential(size=len(weights))
            worlds, uniforms = states.T.copy(), self.random.random((len(weights), len(free)))
            chain.run(free, np.array(list(self.observed), np.int64), worlds, gains, uniforms)
            yield worlds.T, np.where(np.arange(start, stop) < skipped, -np.inf, 0)

    def distributions(self, groups: list[list[int]], batches: Iterable[Batch]) -> list[Floats]:
        """The weighted frequencies of the states of each group of variables, as flat tables."""
        cells = [prod(self.sizes[variable] for variable in group) for group in groups]
        check_room(2 * sum(cells), "the joint table")
        totals, top = [np.zeros(count) for count in cells], -np.inf
        for states, logs in batches:
            if (highest := max(top, logs.max())) > -np.inf:
                weights, shrink, top = np.exp(logs - highest), np.exp(top - highest), highest
                for group, total in zip(groups, totals, strict=True):
                    total *= shrink
                    total += np.bincount(self._index(group, states), weights, len(total))
        if top == -np.inf:
            with suppress(TooLarge):
                self.check_possible()
            seen = ", ".join(f"{variable}={state}" for variable, state in self.evidence.items())
            raise NotConverged(f"no sample fits the evidence {seen:.300}; take more, or be exact")
        return [total / total.sum() for total in totals]
