"""What the states of a hidden Markov model show.

Both kinds turn observations into `readings`, an array with a row for each time, and readings into
a table with a column for each state and the row of it that each time has. None is a missing one.
"""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from logic.probability.checks import (
    Floats,
    Integers,
    Names,
    floats,
    logarithm,
    normalized,
    plain_list,
)
from logic.probability.emission_loops import bell_logs
from logic.probability.errors import ProbabilityError
from logic.probability.facts import to_term
from logic.probability.sequence_loops import LOG_TINY, widen
from logic.syntax.terms import Term

VARIANCE_FLOOR = 1e-9
"""The least fitted variance, as a share of the data's. Else a state could shrink to a point."""


class Discrete:
    """A matrix with a row for each state and a column for each symbol."""

    work = 0

    def __init__(self, matrix: Floats, symbols: Names) -> None:
        self.matrix, self.symbols = matrix, symbols
        table = np.vstack([matrix.T, np.ones(len(matrix))]).copy("C")
        self._logs = logarithm(table)
        self._wide = np.where((self._logs < LOG_TINY) & (table > 0), self._logs, table)
        self._numbers = {None: len(symbols)} | symbols.numbers
        self._is_counted = symbols.items == tuple(range(len(symbols)))

    def readings(self, observations: Any) -> Integers:
        if isinstance(observations, np.ndarray):
            if observations.ndim == 2 and observations.shape[1] == 1:
                observations = observations[:, 0]
            is_plain = (
                self._is_counted and observations.dtype.kind in "iu" and observations.ndim == 1
            )
            if is_plain and ((observations >= 0) & (observations < len(self.symbols))).all():
                return np.ascontiguousarray(observations, np.int64)
        if not isinstance(observations, Iterable):
            raise ProbabilityError(f"the observations must be a sequence, not {observations!r:.60}")
        items = plain_list(observations)
        try:
            return np.fromiter(map(self._numbers.__getitem__, items), np.int64, len(items))
        except KeyError, TypeError:
            return np.array([self._number(*pair) for pair in enumerate(items)], np.int64)

    def _number(self, time: int, symbol: Any) -> int:
        try:
            return self._numbers[None] if symbol is None else self.symbols.number(symbol)
        except ProbabilityError as fault:
            raise ProbabilityError(f"observation {time}: {fault}") from None

    def name(self, reading: Any) -> Any:
        return (*self.symbols.items, None)[reading]

    def logs(self, readings: Integers) -> tuple[Floats, Integers]:
        return self._logs, readings

    def wide(self, readings: Integers) -> tuple[Floats, Integers, float]:
        """The table in wide probabilities, the rows, and the log of a factor left out of them."""
        return self._wide, readings, 0

    def refitted(self, readings: Integers, weights: Floats) -> Self:
        """The most likely emissions, if each time is shared among the states by `weights`."""
        from scipy.sparse import csc_array

        times = len(readings)
        shape = len(self.symbols) + 1, times
        seen = csc_array((np.ones(times), readings, np.arange(times + 1)), shape=shape)
        return type(self)(normalized((seen @ weights)[:-1].T, self.matrix), self.symbols)

    def sample(self, states: Integers, random: np.random.Generator) -> Integers:
        readings = np.empty(len(states), np.int64)
        order, counts = np.argsort(states, kind="stable"), np.bincount(states)
        for state, times in enumerate(np.split(order, counts.cumsum()[:-1])):
            readings[times] = random.choice(len(self.symbols), len(times), p=self.matrix[state])
        return readings

    def facts(self, states: list[Any]) -> list[Term]:
        return [
            Term("emission", state, to_term(symbol), chance)
            for state, row in zip(states, self.matrix.tolist(), strict=True)
            for symbol, chance in zip(self.symbols.items, row, strict=True)
        ]


class Gaussian:
    """Normal emissions. For S states, `means` has shape S, or S x D for vectors.

    `variances` has the same shape, or S x D x D for full covariance matrices.
    """

    def __init__(self, means: Any, variances: Any) -> None:
        self.means = floats(means, "the means", 1, 2)
        self.variances = floats(variances, "the variances", 1, 2, 3)
        shape = self.means.shape
        if not self.means.size or self.variances.shape not in (shape, shape + shape[1:]):
            raise ProbabilityError(
                f"means of shape {shape} do not go with variances of shape {self.variances.shape}"
            )
        self.means.flags.writeable = self.variances.flags.writeable = False
        self._centres = self.means.reshape(len(self.means), -1)
        self._is_full = self.variances.ndim == 3
        self._roots = np.array([self._root(state) for state in range(len(self.means))])
        self._whiteners = np.linalg.inv(self._roots) if self._is_full else 1 / self._roots
        spreads = self._roots.diagonal(axis1=1, axis2=2) if self._is_full else self._roots
        self._log_peaks = -np.log(spreads * np.sqrt(2 * np.pi)).sum(axis=1)
        self.work = 300 * self._roots.size  # which keeps the table of a slice in the cache

    def _root(self, state: int) -> Any:
        variance = np.atleast_1d(self.variances[state])
        if not np.isfinite(self._centres[state]).all():
            raise ProbabilityError(f"row {state} of the means is not finite")
        if self._is_full:
            is_sound = np.isfinite(variance).all() and np.allclose(variance, variance.T)
            try:
                if is_sound:
                    return np.linalg.cholesky(variance)
            except np.linalg.LinAlgError:
                pass
            raise ProbabilityError(f"covariance matrix {state} is not symmetric positive definite")
        if not ((variance > 0) & (variance < np.inf)).all():
            raise ProbabilityError(f"row {state} of the variances is not positive and finite")
        return np.sqrt(variance)

    def readings(self, observations: Any) -> Floats:
        width = self._centres.shape[1]
        missing = []
        if not isinstance(observations, np.ndarray) and isinstance(observations, list | tuple):
            missing = [time for time, reading in enumerate(observations) if reading is None]
            blank = next(
                (reading for reading in observations if reading is not None), self.means[0]
            )
            observations = [blank if reading is None else reading for reading in observations]
        points = floats(observations, "the observations", 1, 2)
        if points.size != len(points) * width:
            raise ProbabilityError(f"each observation must hold {width} numbers")
        points = points.reshape(len(points), width)
        if not np.isfinite(points).all():
            time = np.isfinite(points).all(axis=1).argmin()
            raise ProbabilityError(f"observation {time} is not finite; a missing one is None")
        points[missing] = np.nan
        return points

    def name(self, reading: Any) -> Any:
        return reading.reshape(self.means.shape[1:]).tolist()

    def logs(self, readings: Floats) -> tuple[Floats, Integers]:
        if self._is_full:
            table = np.empty((len(readings), len(self.means)))
            with np.errstate(over="ignore"):
                for state, whitener in enumerate(self._whiteners):
                    gaps = whitener @ (readings - self._centres[state]).T
                    table[:, state] = self._log_peaks[state] - np.einsum("dt,dt->t", gaps, gaps) / 2
        else:
            by_axis = self._centres.T.copy(), self._whiteners.T.copy()
            table = bell_logs(readings, *by_axis, self._log_peaks)
        table[np.isnan(readings[:, 0])] = 0
        return table, np.arange(len(readings), dtype=np.int64)

    def wide(self, readings: Floats) -> tuple[Floats, Integers, float]:
        table, rows = self.logs(readings)
        return table, rows, widen(table)

    def refitted(self, readings: Floats, weights: Floats) -> Self:
        if not (seen := ~np.isnan(readings[:, 0])).all():
            readings, weights = readings[seen], weights[seen]
        means, variances = self._centres.copy(), self.variances.copy()
        columns, totals = readings.T.copy(), weights.sum(axis=0)
        for state in np.flatnonzero(totals > 0):
            shares = weights[:, state] / totals[state]
            means[state] = columns @ shares
            gaps = columns - means[state, :, None]
            spread = (gaps * shares) @ gaps.T if self._is_full else (gaps * gaps) @ shares
            variances[state] = spread.reshape(variances.shape[1:])
        if len(readings):
            floor = VARIANCE_FLOOR * np.where(columns.var(axis=1) > 0, columns.var(axis=1), 1)
            if self._is_full:
                is_flat = np.linalg.eigvalsh(variances / np.sqrt(np.outer(floor, floor)))[:, 0] < 1
                variances[is_flat] += np.diag(floor)
            else:
                variances = np.maximum(variances, floor)
        return type(self)(means.reshape(self.means.shape), variances)

    def sample(self, states: Integers, random: np.random.Generator) -> Floats:
        noise, roots = (
            random.standard_normal((len(states), self._centres.shape[1])),
            self._roots[states],
        )
        noise = np.einsum("tij,tj->ti", roots, noise) if self._is_full else roots * noise
        return np.reshape(self._centres[states] + noise, (len(states), *self.means.shape[1:]))

    def facts(self, states: list[Any]) -> list[Term]:
        rows = zip(states, self.means.tolist(), self.variances.tolist(), strict=True)
        return [Term("gaussian", *row) for row in rows]

    def __repr__(self) -> str:
        return f"Gaussian({self.means.tolist()}, {self.variances.tolist()})"
