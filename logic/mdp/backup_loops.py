"""The inner loops of dynamic programming, over the arrays of a `Choices`."""

from typing import Any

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


@cython.cfunc
@cython.exceptval(check=False)
def _expected(
    chances: Doubles, targets: ShortIndexes, values: Doubles, start: Index, end: Index, size: Index
) -> Real:
    """A row of the matrix times the values. A full row needs no look at its targets."""
    a: Real = 0
    b: Real = 0
    c: Real = 0
    d: Real = 0
    entry: Index = start
    if end - start >= 8:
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
        a = (a + c) + (b + d)
    while entry < end:
        a += chances[entry] * values[targets[entry]]
        entry += 1
    return a


@cython.final
@cython.cclass
class Backups:
    """State s has pairs `first[s]` to `first[s + 1]`; pair p has entries from `starts[p]`."""

    work: Index  # of one pass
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
        self.work = len(chances) + 2 * len(rewards)
        self._first = indexes(first)
        self._starts = short_indexes(starts)
        self._targets = short_indexes(targets)
        self._chances = doubles(chances)
        self._rewards = doubles(rewards)

    @cython.cfunc
    @cython.exceptval(check=False)
    def worth(self, pair: Index, values: Doubles) -> Real:
        start: Index = self._starts[pair]
        end: Index = self._starts[pair + 1]
        ahead: Real = _expected(self._chances, self._targets, values, start, end, self._size)
        return self._rewards[pair] + self._discount * ahead

    def worths(self, values: Any) -> Any:
        """The Q value of each pair."""
        result = np.empty(self._first[self._size])
        out: Doubles = doubles(result)
        value: Doubles = doubles(values)
        pair: Index
        for pair in range(self._first[self._size]):
            out[pair] = self.worth(pair, value)
        return result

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
            best: Real = -INFINITY
            chosen: Index = self._first[state]
            for pair in range(self._first[state], self._first[state + 1]):
                worth: Real = self.worth(pair, value)
                chosen = pair if worth > best else chosen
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

    def sweep(self, values: Any, choices: Any, backwards: cython.bint) -> tuple[float, float]:
        """One Gauss-Seidel pass, which solves for self-loops. The discount must be below 1.

        Gives the greatest change and the total.
        """
        value: Doubles = doubles(values)
        choice: Indexes = indexes(choices)
        repeats: Doubles = self.repeats()
        greatest: Real = 0
        total: Real = 0
        n: Index
        pair: Index
        for n in range(self._size):
            state: Index = self._size - 1 - n if backwards else n
            old: Real = value[state]
            value[state] = 0
            best: Real = -INFINITY
            chosen: Index = self._first[state]
            for pair in range(self._first[state], self._first[state + 1]):
                worth: Real = self.worth(pair, value) * repeats[pair]
                chosen = pair if worth > best else chosen
                best = larger(worth, best)
            value[state], choice[state] = best, chosen
            change: Real = larger(best - old, old - best)
            greatest = larger(change, greatest)
            total += change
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
            best: Real = self.worth(choice[state], value)
            for pair in range(self._first[state], self._first[state + 1]):
                worth: Real = self.worth(pair, value)
                if worth > best + margin:
                    best, choice[state] = worth, pair
                    changes += 1
            value[state] = best
        return changes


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
