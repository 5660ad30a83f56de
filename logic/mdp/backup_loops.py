"""The inner loops of dynamic programming, over the arrays of a `Choices`."""

from typing import Any, Final

import cython
import numpy as np

from logic.probability.buffers import (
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
    from cython.cimports.libc.math import INFINITY
else:
    from math import inf as INFINITY

SHORT_ROW: Final = 8


@cython.cfunc
@cython.exceptval(check=False)
def _long_row(
    chances: Doubles, targets: ShortIndexes, values: Doubles, start: Index, end: Index, size: Index
) -> Real:
    """A row of the matrix times the values. A full row needs no look at its targets."""
    a: Real = 0
    b: Real = 0
    c: Real = 0
    d: Real = 0
    entry: Index = start
    if end - start == size:
        while entry + 4 <= end:
            a += chances[entry] * values[entry - start]
            b += chances[entry + 1] * values[entry - start + 1]
            c += chances[entry + 2] * values[entry - start + 2]
            d += chances[entry + 3] * values[entry - start + 3]
            entry += 4
    while entry + 2 <= end:
        a += chances[entry] * values[targets[entry]]
        b += chances[entry + 1] * values[targets[entry + 1]]
        entry += 2
    if entry < end:
        a += chances[entry] * values[targets[entry]]
    return (a + c) + (b + d)


@cython.final
@cython.cclass
class Backups:
    """State s has pairs `first[s]` to `first[s + 1]`; pair p has entries from `starts[p]`."""

    _arrays: list[Any]
    _size: Index
    _discount: Real
    _first: Indexes
    _starts: ShortIndexes
    _targets: ShortIndexes
    _chances: Doubles
    _rewards: Doubles

    def __init__(
        self, first: Any, starts: Any, targets: Any, chances: Any, rewards: Any, discount: Real
    ) -> None:
        self._arrays = [first, starts, targets, chances, rewards, None]
        self._size, self._discount = len(first) - 1, discount
        self._first = indexes(first)
        self._starts = short_indexes(starts)
        self._targets = short_indexes(targets)
        self._chances = doubles(chances)
        self._rewards = doubles(rewards)

    def worths(self, values: Any) -> Any:
        """The Q value of each pair."""
        result = np.empty(self._first[self._size])
        out: Doubles = doubles(result)
        value: Doubles = doubles(values)
        pair: Index
        for pair in range(self._first[self._size]):
            out[pair] = _worth(self, pair, value)
        return result

    def following(self, choices: Any) -> Any:
        """The backups of one policy, whose rows are packed together."""
        choice: Indexes = indexes(choices)
        starts = np.empty(self._size + 1, np.int32)
        start: ShortIndexes = short_indexes(starts)
        state: Index
        entry: Index
        start[0] = 0
        for state in range(self._size):
            length: Index = self._starts[choice[state] + 1] - self._starts[choice[state]]
            start[state + 1] = start[state] + length
        targets, chances = np.empty(start[self._size], np.int32), np.empty(start[self._size])
        target: ShortIndexes = short_indexes(targets)
        chance: Doubles = doubles(chances)
        for state in range(self._size):
            gap: Index = self._starts[choice[state]] - start[state]
            for entry in range(start[state], start[state + 1]):
                target[entry], chance[entry] = (
                    self._targets[entry + gap],
                    self._chances[entry + gap],
                )
        first, rewards = np.arange(self._size + 1), self._arrays[4][choices]
        return Backups(first, starts, targets, chances, rewards, self._discount)

    def backup(self, values: Any, following: Any, choices: Any) -> tuple[float, float, float]:
        """One synchronous step. Gives the least and the greatest change, and the largest size."""
        value: Doubles = doubles(values)
        new: Doubles = doubles(following)
        choice: Indexes = indexes(choices)
        low: Real = INFINITY
        high: Real = -INFINITY
        size: Real = 0
        state: Index
        pair: Index
        for state in range(self._size):
            chosen: Index = self._first[state]
            best: Real = _worth(self, chosen, value)
            for pair in range(chosen + 1, self._first[state + 1]):
                worth: Real = _worth(self, pair, value)
                chosen += (pair - chosen) * (worth > best)  # a branch here cannot be predicted
                best = larger(worth, best)
            new[state], choice[state] = best, chosen
            low = smaller(best - value[state], low)
            high = larger(best - value[state], high)
            size = larger(larger(best, -best), size)
        return low, high, size

    @cython.cfunc
    @cython.cdivision(True)
    def repeats(self) -> Doubles:
        """For each pair, the discounted number of times it is taken until the state changes."""
        state: Index
        pair: Index
        entry: Index
        if self._arrays[5] is None:
            result = np.ones(self._first[self._size])
            out: Doubles = doubles(result)
            for state in range(self._size):
                for pair in range(self._first[state], self._first[state + 1]):
                    for entry in range(self._starts[pair], self._starts[pair + 1]):
                        if self._targets[entry] == state:
                            out[pair] = 1 / (1 - self._discount * self._chances[entry])
            self._arrays[5] = result
        return doubles(self._arrays[5])

    def sweep(
        self,
        values: Any,
        choices: Any,
        backwards: cython.bint,
        stride: Index,
        passes: Index,
        depth: Index,
        enough: Real,
    ) -> tuple[float, float]:
        """Gauss-Seidel passes over a window that slides by `stride`. Each state has `passes`.

        The window stays in the cache, and what lies behind it has settled before more is built on
        it. A pass over all the actions is followed by `depth` over the best. Self-loops are solved
        outright. Gives the greatest change and the total, in the states' first passes.
        """
        value: Doubles = doubles(values)
        choice: Indexes = indexes(choices)
        repeats: Doubles = self.repeats()
        size: Index = self._size
        greatest: Real = 0
        total: Real = 0
        calm: Index = 0  # up to here, a pass changed nothing by more than `enough`
        step: Index
        n: Index
        pair: Index
        for step in range((size - 1) // stride + passes):
            start: Index = max(calm, (step + 1 - passes) * stride)
            fresh: Index = step * stride
            is_fixed: cython.bint = step % (depth + 1)
            for n in range(start, min(fresh + stride, size)):
                state: Index = size - 1 - n if backwards else n
                old: Real = value[state]
                value[state] = 0
                chosen: Index = choice[state] if is_fixed and n < fresh else self._first[state]
                best: Real = _worth(self, chosen, value) * repeats[chosen]
                if not is_fixed or n >= fresh:
                    for pair in range(chosen + 1, self._first[state + 1]):
                        worth: Real = _worth(self, pair, value) * repeats[pair]
                        chosen = pair if worth > best else chosen
                        best = larger(worth, best)
                value[state], choice[state] = best, chosen
                change: Real = larger(best - old, old - best)
                if n >= fresh:
                    greatest = larger(change, greatest)
                    total += change
                if n == start and change <= enough:
                    calm = start = n + 1
        return greatest, total

    def improve(self, values: Any, choices: Any, margin: Real, backwards: cython.bint) -> int:
        """A pass in place that changes a choice only to gain more than `margin`. Counts those."""
        value: Doubles = doubles(values)
        choice: Indexes = indexes(choices)
        changes: Index = 0
        n: Index
        pair: Index
        for n in range(self._size):
            state: Index = self._size - 1 - n if backwards else n
            if value[state] == -INFINITY:
                continue
            best: Real = _worth(self, choice[state], value)
            for pair in range(self._first[state], self._first[state + 1]):
                worth: Real = _worth(self, pair, value)
                if worth > best + margin:
                    best, choice[state] = worth, pair
                    changes += 1
            value[state] = best
        return changes


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _worth(model: Backups, pair: Index, values: Doubles) -> Real:
    """A pair's reward, and the discounted value of what follows."""
    start: Index = model._starts[pair]
    end: Index = model._starts[pair + 1]
    ahead: Real = 0
    n: Index
    if end - start > SHORT_ROW:
        ahead = _long_row(model._chances, model._targets, values, start, end, model._size)
    else:
        for n in range(SHORT_ROW):  # of a fixed length, so that it is unrolled
            if start + n == end:
                break
            ahead += model._chances[start + n] * values[model._targets[start + n]]
    return model._rewards[pair] + model._discount * ahead


def best_pairs(scores: Any, first: Any) -> Any:
    """Each state's first pair with the highest score."""
    choices = first[:-1].copy()
    choice: Indexes = indexes(choices)
    start: Indexes = indexes(first)
    score: Doubles = doubles(scores)
    state: Index
    pair: Index
    for state in range(len(choices)):
        best: Real = -INFINITY
        for pair in range(start[state], start[state + 1]):
            choice[state] += (pair - choice[state]) * (score[pair] > best)
            best = larger(score[pair], best)
    return choices


def prune(allowed: Any, owners: Any, starts: Any, pairs: Any) -> None:
    """Disallow each pair that may lead to a state with no allowed pair, until none is left.

    `allowed` holds 0 or 1 for each pair. The pairs that may lead to state s start at `starts[s]`.
    """
    counts = np.bincount(owners[allowed > 0], minlength=len(starts) - 1).astype(np.int64)
    pending: list[int] = np.flatnonzero(counts == 0).tolist()
    count: Indexes = indexes(counts)
    is_allowed: Indexes = indexes(allowed)
    owner: Indexes = indexes(owners)
    start: Indexes = indexes(starts)
    pair: Indexes = indexes(pairs)
    entry: Index
    while pending:
        state: Index = pending.pop()
        for entry in range(start[state], start[state + 1]):
            if is_allowed[pair[entry]]:
                is_allowed[pair[entry]] = 0
                count[owner[pair[entry]]] -= 1
                if not count[owner[pair[entry]]]:
                    pending.append(owner[pair[entry]])
