"""The inner loops over time: filtering, smoothing and Viterbi.

Scaling each belief to sum to 1 does not stop one state's share from underflowing, and in a model
with zeros that state may later be the only one left. So probabilities here are *wide*: a number of
0 or more stands for itself, and one below TINY is kept as its logarithm, which is negative. The
usual step sees no logarithm, and no step loses a state.

Callers pass contiguous arrays of float64 or int64, of the sizes that the docstrings imply.
"""

from typing import Any, Final

import cython
import numpy as np

from logic.buffers import (
    Doubles,
    Index,
    Indexes,
    Real,
    ShortIndexes,
    doubles,
    indexes,
    larger,
    short_indexes,
    smaller,
)

if cython.compiled:
    from cython.cimports.libc.math import INFINITY, exp, log
else:
    from math import exp, log
    from math import inf as INFINITY

FEW_STATES: Final = 4
"""Each size up to this has loops of its own, which the C compiler unrolls."""
FEW_SOURCES: Final = 16
"""Up to so many, Viterbi tries every source sooner than it could pick the likely ones."""
LOG_TINY: Final = -345
"""TINY is about 1e-150, so that a product of two plain numbers cannot underflow."""


@cython.cfunc
@cython.exceptval(check=False)
def _log_of(wide: Real) -> Real:
    return log(wide) if wide > 0 else wide if wide < 0 else -INFINITY


@cython.cfunc
@cython.exceptval(check=False)
def _widened(logarithm: Real) -> Real:
    return exp(logarithm) if logarithm > LOG_TINY else logarithm if logarithm > -INFINITY else 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_small(total: Real) -> cython.bint:
    """Whether terms below TINY could matter to this sum."""
    return total < 1e-120


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _add_rows(
    out: Doubles, weights: Doubles, at: Index, matrix: Doubles, size: Index
) -> cython.void:
    """`out = weights[at:] @ matrix`, with negative weights taken as 0. Four rows go at a time."""
    i: Index = 0
    j: Index
    for j in range(size):
        out[j] = 0
    while i < size:
        row: Index = i * size
        a: Real = larger(weights[at + i], 0)
        if i + 4 > size:
            for j in range(size):
                out[j] += a * matrix[row + j]
            i += 1
            continue
        b: Real = larger(weights[at + i + 1], 0)
        c: Real = larger(weights[at + i + 2], 0)
        d: Real = larger(weights[at + i + 3], 0)
        for j in range(size):
            out[j] += (a * matrix[row + j] + b * matrix[row + size + j]) + (
                c * matrix[row + 2 * size + j] + d * matrix[row + 3 * size + j]
            )
        i += 4


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _best_rows(
    out: Doubles,
    scores: Doubles,
    matrix: Doubles,
    size: Index,
    rows: Indexes,
    count: Index,
) -> cython.void:
    """The same product with max for + and + for *, over some rows, taken into `out`."""
    n: Index
    j: Index
    for n in range(0, count, 4):
        first: Index = rows[n]
        second: Index = rows[min(n + 1, count - 1)]  # a row that is taken twice does no harm
        third: Index = rows[min(n + 2, count - 1)]
        fourth: Index = rows[min(n + 3, count - 1)]
        a: Real = scores[first]
        b: Real = scores[second]
        c: Real = scores[third]
        d: Real = scores[fourth]
        for j in range(size):
            upper: Real = larger(a + matrix[first * size + j], b + matrix[second * size + j])
            lower: Real = larger(c + matrix[third * size + j], d + matrix[fourth * size + j])
            out[j] = larger(larger(upper, lower), out[j])


@cython.final
@cython.cclass
class Trellis:
    """The passes over a sequence, for one transition matrix.

    The emission table has a row for each kind of observation and a column for each state, and
    `rows` says which row each time has. Arcs `first[j]` to `first[j + 1]` are the moves into j.
    """

    work: Index  # of one step
    has_pointers: cython.bint  # whether Viterbi keeps the best sources, or else the scores
    _arrays: tuple[Any, ...]
    _size: Index
    _is_sparse: cython.bint
    _matrix: Doubles
    _transposed: Doubles
    _logs: Doubles
    _peaks: Doubles  # the greatest of each row of logs
    _first: Indexes
    _sources: Indexes
    _arcs: Doubles
    _arc_logs: Doubles

    def __init__(self, matrix: Any, logs: Any) -> None:
        targets, sources = np.nonzero(matrix.T)
        first = np.searchsorted(targets, np.arange(len(matrix) + 1)).astype(np.int64)
        arcs = sources.astype(np.int64), matrix[sources, targets], logs[sources, targets]
        transposed = matrix.T.copy()
        peaks = logs.max(axis=1)
        self._arrays = (matrix, logs, transposed, first, arcs, peaks)
        self._peaks = doubles(peaks)
        self._size = len(matrix)
        self._is_sparse = 4 * len(sources) < matrix.size and len(matrix) > FEW_STATES
        self.has_pointers = self._is_sparse or len(matrix) <= FEW_STATES
        self.work = 20 * len(matrix) + (4 * len(sources) if self._is_sparse else matrix.size)
        self._matrix = doubles(matrix)
        self._transposed = doubles(transposed)
        self._logs = doubles(logs)
        self._first = indexes(first)
        self._sources = indexes(arcs[0])
        self._arcs = doubles(arcs[1])
        self._arc_logs = doubles(arcs[2])

    def __reduce__(self) -> tuple[Any, ...]:
        return Trellis, self._arrays[:2]

    @cython.cfunc
    @cython.exceptval(check=False)
    def faint_prior(self, belief: Doubles, at: Index, target: Index) -> Real:
        """One state's prior, summed in logarithms."""
        total: Real = -INFINITY
        arc: Index
        for arc in range(self._first[target], self._first[target + 1]):
            total = log_sum(total, _log_of(belief[at + self._sources[arc]]) + self._arc_logs[arc])
        return _widened(total)

    def advance(self, belief: Any) -> Any:
        """The belief one step later."""
        prior = np.empty(self._size)
        _predict(self, doubles(prior), doubles(belief), 0, self._size)
        return prior

    def forward(self, ahead: Any, table: Any, rows: Any, beliefs: Any) -> Any:
        """Filter. Gives how many observations were possible, and their log likelihood.

        `ahead` is the belief before the first observation, and is used up. `beliefs` gets the
        belief after each, or only the last if it has one dimension.
        """
        if self._size == 2:
            return _filter(self, ahead, table, rows, beliefs, 2)
        if self._size == 3:
            return _filter(self, ahead, table, rows, beliefs, 3)
        if self._size == 4:
            return _filter(self, ahead, table, rows, beliefs, 4)
        return _filter(self, ahead, table, rows, beliefs, self._size)

    def backward(self, beliefs: Any, moves: Any) -> None:
        """Turn filtered beliefs into smoothed ones, given that the last is, and is plain.

        Each state's smoothed mass is shared among its predecessors as they contributed to its
        prior. `moves`, if any, gains the expected use of each arc, by target and then source.
        """
        if self._size == 2:
            _smooth(self, beliefs, moves, 2)
        elif self._size == 3:
            _smooth(self, beliefs, moves, 3)
        elif self._size == 4:
            _smooth(self, beliefs, moves, 4)
        else:
            _smooth(self, beliefs, moves, self._size)

    @cython.cfunc
    @cython.exceptval(check=False)
    def best_moves(self, out: Doubles, score: Doubles, chosen: Indexes, margin: Real) -> Real:
        """Raise `out` to the best score of a move into each state. Gives the next margin.

        Sources whose best move is within `margin` of the best of all go first. Of the others, only
        those matter that could beat the worst result so far, and they are usually few.
        """
        size: Index = self._size
        top: Real = -INFINITY
        count: Index = 0
        i: Index
        for i in range(size):
            top = larger(score[i] + self._peaks[i], top)
        for i in range(size):
            chosen[count] = i
            count += score[i] + self._peaks[i] >= top - margin
        _best_rows(out, score, self._logs, size, chosen, count)
        worst: Real = top
        for i in range(size):
            worst = smaller(out[i], worst)
        count = 0
        for i in range(size):
            reach: Real = score[i] + self._peaks[i]
            chosen[count] = i
            count += (reach < top - margin) & (reach > worst)
        _best_rows(out, score, self._logs, size, chosen, count)
        return 0.9 * margin + 0.07 * smaller(top - worst, 10)

    def score(self, ahead: Any, last: Any, table: Any, rows: Any, record: Any) -> None:
        """Viterbi's forward pass, all in logarithms.

        `ahead` is kept as the best scores before the next observation, and `last` after the last.
        `record` gets a row for each time: the scores, or each state's best source in the next.
        """
        size: Index = self._size
        prior: Doubles = doubles(ahead)
        score: Doubles = doubles(last)
        emission: Doubles = doubles(table)
        row: Indexes = indexes(rows)
        room = np.arange(size + 1, dtype=np.int64)
        chosen: Indexes = indexes(room)
        scores: Doubles = doubles(last if self.has_pointers else record)
        pointers: ShortIndexes = short_indexes(record if self.has_pointers else room.view(np.int32))
        margin: Real = 0
        time: Index
        j: Index
        arc: Index
        for time in range(len(rows)):
            now: Index = time * size
            seen: Index = row[time] * size
            for j in range(size):
                score[j] = prior[j] + emission[seen + j]
            if not self.has_pointers:
                for j in range(size):
                    scores[now + j], prior[j] = score[j], -INFINITY
                if size <= FEW_SOURCES:
                    _best_rows(prior, score, self._logs, size, chosen, size)
                else:
                    margin = self.best_moves(prior, score, chosen, margin)
                continue
            for j in range(size):
                best: Real = -INFINITY
                source: Index = 0
                for arc in range(self._first[j], self._first[j + 1]):
                    i: Index = self._sources[arc]
                    value: Real = score[i] + self._arc_logs[arc]
                    source += (i - source) * (value > best)  # a branch here cannot be predicted
                    best = larger(value, best)
                prior[j], pointers[now + j] = best, source

    def follow(self, record: Any, states: Any) -> None:
        """Fill in the best path to the last of `states`, from a record of sources."""
        pointers: ShortIndexes = short_indexes(record)
        state: Indexes = indexes(states)
        time: Index
        for time in range(len(states) - 2, -1, -1):
            state[time] = pointers[time * self._size + state[time + 1]]

    def trace(self, scores: Any, states: Any) -> None:
        """The same from a record of scores."""
        score: Doubles = doubles(scores)
        state: Indexes = indexes(states)
        time: Index
        arc: Index
        for time in range(len(states) - 2, -1, -1):
            best: Real = -INFINITY
            chosen: Index = 0
            for arc in range(self._first[state[time + 1]], self._first[state[time + 1] + 1]):
                value: Real = score[time * self._size + self._sources[arc]] + self._arc_logs[arc]
                chosen = max(chosen, arc * (value > best))
                best = larger(value, best)
            state[time] = self._sources[chosen]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _predict(
    trellis: Trellis, prior: Doubles, belief: Doubles, at: Index, size: Index
) -> cython.void:
    j: Index
    arc: Index
    is_sparse: cython.bint = size > FEW_STATES and trellis._is_sparse
    if not is_sparse:
        _add_rows(prior, belief, at, trellis._matrix, size)
    for j in range(size):
        if is_sparse:
            total: Real = 0
            for arc in range(trellis._first[j], trellis._first[j + 1]):
                total += larger(belief[at + trellis._sources[arc]], 0) * trellis._arcs[arc]
            prior[j] = total
        if _is_small(prior[j]):
            prior[j] = trellis.faint_prior(belief, at, j)


@cython.cfunc
@cython.inline
def _filter(trellis: Trellis, ahead: Any, table: Any, rows: Any, beliefs: Any, size: Index) -> Any:
    prior: Doubles = doubles(ahead)
    emission: Doubles = doubles(table)
    row: Indexes = indexes(rows)
    belief: Doubles = doubles(beliefs)
    stride: Index = size if beliefs.ndim == 2 else 0
    likelihood: Real = 0
    factor: Real = 1
    time: Index
    for time in range(len(rows)):
        if time:
            _predict(trellis, prior, belief, (time - 1) * stride, size)
        gain: Real = _observe(belief, time * stride, prior, emission, row[time] * size, size)
        if gain == 0:
            return time, -INFINITY
        if gain < 0:
            likelihood += gain
        else:
            factor *= gain
            if factor < 1e-150:
                likelihood, factor = likelihood + log(factor), 1
    return len(rows), likelihood + log(factor)


@cython.cfunc
@cython.inline
@cython.cdivision(True)
def _smooth(trellis: Trellis, beliefs: Any, moves: Any, size: Index) -> cython.void:
    belief: Doubles = doubles(beliefs)
    room = np.zeros((4, size))
    ratio: Doubles = doubles(room[0])
    pulled: Doubles = doubles(room[1])
    shared: Doubles = doubles(room[2])
    prior: Doubles = doubles(room[3])
    counts_moves: cython.bint = moves is not None
    used: Doubles = doubles(moves if counts_moves else room)
    time: Index
    i: Index
    j: Index
    arc: Index
    for time in range(len(beliefs) - 2, -1, -1):
        now: Index = time * size
        _predict(trellis, prior, belief, now, size)
        for j in range(size):
            mass: Real = belief[now + size + j]
            if not _is_small(prior[j]):
                ratio[j] = mass / prior[j]
                continue
            ratio[j] = 0
            for arc in range(trellis._first[j], trellis._first[j + 1] if mass > 0 else 0):
                i = trellis._sources[arc]
                part: Real = _log_of(belief[now + i]) + trellis._arc_logs[arc]
                part = mass * exp(part - _log_of(prior[j]))
                shared[i] += part
                if counts_moves:
                    used[j * size + i] += part
        if size > FEW_STATES and trellis._is_sparse:
            for j in range(size):
                pulled[j] = 0
            for j in range(size):
                for arc in range(trellis._first[j], trellis._first[j + 1]):
                    i = trellis._sources[arc]
                    part = ratio[j] * trellis._arcs[arc]
                    pulled[i] += part
                    if counts_moves:
                        used[j * size + i] += part * larger(belief[now + i], 0)
        else:
            _add_rows(pulled, ratio, 0, trellis._transposed, size)
            for j in range(size if counts_moves else 0):
                mass = ratio[j]
                for i in range(size):
                    part = mass * trellis._transposed[j * size + i]
                    used[j * size + i] += part * larger(belief[now + i], 0)
        for i in range(size):
            belief[now + i] = larger(belief[now + i], 0) * pulled[i] + shared[i]
            shared[i] = 0


@cython.cfunc
@cython.exceptval(check=False)
def log_sum(first: Real, second: Real) -> Real:
    high: Real = larger(first, second)
    low: Real = smaller(first, second)
    return high + log(1 + exp(low - high)) if low > high - 40 else high


@cython.cfunc
@cython.inline
@cython.cdivision(True)
@cython.exceptval(check=False)
def _observe(
    belief: Doubles, at: Index, prior: Doubles, emission: Doubles, row: Index, size: Index
) -> Real:
    """Bayes' rule. Gives the probability of the observation, wide."""
    j: Index
    total: Real = 0
    for j in range(size):
        before: Real = prior[j]
        fit: Real = emission[row + j]
        if before >= 0 and fit >= 0:
            belief[at + j] = before * fit
            total += before * fit
        else:
            belief[at + j] = _log_of(before) + _log_of(fit)
    if _is_small(total):
        total = -INFINITY
        for j in range(size):
            total = log_sum(total, _log_of(belief[at + j]))
        for j in range(size if total > -INFINITY else 0):
            belief[at + j] = _widened(_log_of(belief[at + j]) - total)
        return _widened(total)
    scale: Real = 1 / total
    for j in range(size):
        share: Real = belief[at + j] * scale
        if share < 1e-150 and share != 0:
            share = _widened(_log_of(belief[at + j]) - log(total))
        belief[at + j] = share
    return total


def narrow(wide: Any) -> None:
    """Make wide probabilities plain."""
    cells: Doubles = doubles(wide)
    count: Index = wide.size
    cell: Index
    for cell in range(count):
        if cells[cell] < 0:
            cells[cell] = exp(cells[cell]) if cells[cell] > -746 else 0


def widen(logs: Any) -> float:
    """Make rows of logarithms wide, each scaled to a greatest entry of 1. Gives the log scale."""
    cells: Doubles = doubles(logs)
    size: Index = logs.shape[1]
    scale: Real = 0
    row: Index
    cell: Index
    for row in range(len(logs)):
        top: Real = -INFINITY
        for cell in range(row * size, (row + 1) * size):
            top = larger(cells[cell], top)
        for cell in range(row * size, (row + 1) * size):
            cells[cell] = _widened(cells[cell] - top) if top > -INFINITY else 0
        scale += top
    return scale
