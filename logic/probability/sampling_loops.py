"""The inner loops of sampling from a Bayes net or a Markov chain.

Callers pass contiguous arrays of float64 or int64, of the sizes that the docstrings imply.
"""

from typing import Any

import cython
import numpy as np

from logic.buffers import Doubles, Index, Indexes, doubles, indexes
from logic.probability.cumulative import drawn

if cython.compiled:
    from cython.cimports.libc.math import exp
else:
    from math import exp


@cython.final
@cython.cclass
class Sweeper:
    """One chain of a Gibbs sampler.

    `logs` holds the logarithms of all the tables, and `places` each table's entry for the current
    `state`. Links `first[v]` to `first[v + 1]` give the tables that mention variable v, and the
    stride of v in each.
    """

    _arrays: tuple[Any, ...]
    _logs: Doubles
    _weights: Doubles
    _sizes: Indexes
    _first: Indexes
    _tables: Indexes
    _strides: Indexes
    _places: Indexes
    _state: Indexes

    def __init__(
        self, logs: Any, sizes: Any, first: Any, tables: Any, strides: Any, places: Any
    ) -> None:
        """Every variable starts in state 0, for which `places` is given."""
        own = places.copy(), np.zeros_like(sizes), np.empty(sizes.max())
        self._arrays = (logs, sizes, first, tables, strides, own)
        self._logs = doubles(logs)
        self._sizes = indexes(sizes)
        self._first = indexes(first)
        self._tables = indexes(tables)
        self._strides = indexes(strides)
        self._places = indexes(own[0])
        self._state = indexes(own[1])
        self._weights = doubles(own[2])

    @cython.ccall
    def move(self, variable: Index, state: Index) -> cython.void:
        link: Index
        change: Index = state - self._state[variable]
        if change:
            self._state[variable] = state
            for link in range(self._first[variable], self._first[variable + 1]):
                self._places[self._tables[link]] += change * self._strides[link]

    @cython.cfunc
    def resample(self, variable: Index, uniform: cython.double) -> cython.void:
        """Draw a variable given its Markov blanket."""
        size: Index = self._sizes[variable]
        state: Index
        link: Index
        best: cython.double = -1e308
        for state in range(size):
            score: cython.double = 0
            change: Index = state - self._state[variable]
            for link in range(self._first[variable], self._first[variable + 1]):
                score += self._logs[self._places[self._tables[link]] + change * self._strides[link]]
            self._weights[state] = score
            best = max(best, score)
        total: cython.double = 0
        for state in range(size):
            total += exp(self._weights[state] - best)
            self._weights[state] = total
        state = 0
        while state < size - 1 and self._weights[state] <= uniform * total:
            state += 1
        self.move(variable, state)

    def run(self, free: Any, observed: Any, samples: Any, gains: Any, uniforms: Any) -> None:
        """Make a sweep for each row of `samples`, and leave the state there.

        The row comes in as a proposal, to which the chain first jumps if the row's entry in `gains`
        exceeds the log likelihood of the evidence where the chain stands.
        """
        variables: Indexes = indexes(free)
        evidence: Indexes = indexes(observed)
        rows: Indexes = indexes(samples)
        gain: Doubles = doubles(gains)
        uniform: Doubles = doubles(uniforms)
        count: Index = len(free)
        seen: Index = len(observed)
        width: Index = samples.shape[1]
        sweep: Index
        n: Index
        for sweep in range(len(samples)):
            likelihood: cython.double = 0
            for n in range(seen):
                likelihood += self._logs[self._places[evidence[n]]]
            if gain[sweep] > likelihood:
                for n in range(count):
                    self.move(variables[n], rows[sweep * width + variables[n]])
            for n in range(count):
                self.resample(variables[n], uniform[sweep * count + n])
                rows[sweep * width + variables[n]] = self._state[variables[n]]


def draw_states(totals: Any, rows: Any, uniforms: Any, states: Any) -> None:
    """Draw a state from each given row of a table of running totals."""
    total: Doubles = doubles(totals)
    row: Indexes = indexes(rows)
    uniform: Doubles = doubles(uniforms)
    state: Indexes = indexes(states)
    size: Index = totals.shape[-1]
    n: Index
    cell: Index
    for n in range(len(states)):
        start: Index = row[n] * size
        point: cython.double = uniform[n] * total[start + size - 1]
        passed: Index = 0
        for cell in range(start, start + size - 1):
            passed += total[cell] <= point
        state[n] = passed


def walk(starts: Any, targets: Any, totals: Any, state: Index, uniforms: Any, states: Any) -> None:
    """Walk on from a state, by a sparse matrix whose rows hold running totals."""
    start: Indexes = indexes(starts)
    target: Indexes = indexes(targets)
    total: Doubles = doubles(totals)
    uniform: Doubles = doubles(uniforms)
    visited: Indexes = indexes(states)
    time: Index
    for time in range(len(states)):
        state = target[drawn(total, start[state], start[state + 1], uniform[time])]
        visited[time] = state
