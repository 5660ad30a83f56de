"""The inner loops of dynamic programming, over the arrays of a `Choices`."""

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
    from cython.cimports.libc.math import INFINITY
else:
    from math import inf as INFINITY

SHORT_ROW: Final = 8
LONG_ROW: Final = 24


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
    """State s has pairs `first[s]` to `first[s + 1]`, and pair p `starts[p]` to `ends[p]`."""

    _arrays: list[Any]
    _size: Index
    _discount: Real
    _may_end: cython.bint
    _has_long_rows: cython.bint
    _first: Indexes
    _starts: ShortIndexes
    _ends: ShortIndexes
    _targets: ShortIndexes
    _chances: Doubles
    _rewards: Doubles

    def __init__(
        self, first: Any, rows: Any, rewards: Any, discount: Real, may_end: cython.bint
    ) -> None:
        starts, ends, targets, chances = rows
        self._arrays = [first, rows, rewards, None]
        self._size, self._discount, self._may_end = len(first) - 1, discount, may_end
        self._has_long_rows = len(targets) > LONG_ROW * len(starts)
        self._first = indexes(first)
        self._starts = short_indexes(starts)
        self._ends = short_indexes(ends)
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
        """The backups of one policy. Short rows are packed together, to save the cache."""
        starts, ends, *entries = self._arrays[1]
        if self._has_long_rows:
            rows = starts[choices], ends[choices], *entries
        else:
            rows = self.packed(choices)
        first, rewards = np.arange(self._size + 1), self._arrays[2][choices]
        return Backups(first, rows, rewards, self._discount, self._may_end)

    def packed(self, choices: Any) -> Any:
        choice: Indexes = indexes(choices)
        starts = np.empty(self._size + 1, np.int32)
        start: ShortIndexes = short_indexes(starts)
        state: Index
        entry: Index
        start[0] = 0
        for state in range(self._size):
            length: Index = self._ends[choice[state]] - self._starts[choice[state]]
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
        return starts[:-1], starts[1:], targets, chances

    @cython.cfunc
    @cython.exceptval(check=False)
    def best_of_likely(self, state: Index, value: Doubles, hope: Real, new: Doubles) -> Index:
        """A state's best pair, whose worth goes into `new`. No future is worth more than `hope`.

        The pair with the best reward goes first, and with that many others need no look.
        """
        richest: Index = _best_pair(self._rewards, self._first, state)
        chosen: Index = richest
        pair: Index
        new[state] = _worth(self, richest, value)
        for pair in range(self._first[state], self._first[state + 1]):
            if pair != richest and self._rewards[pair] + hope >= new[state]:
                worth: Real = _worth(self, pair, value)
                if worth > new[state] or (worth == new[state] and pair < chosen):
                    new[state], chosen = worth, pair
        return chosen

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
        has_choice: cython.bint = self._first[self._size] > self._size
        is_pruned: cython.bint = has_choice and self._has_long_rows
        hope: Real = 0
        if is_pruned:
            hope = self._discount * max(values.max(), 0 if self._may_end else -INFINITY)
        for state in range(self._size):
            chosen: Index = self._first[state] if has_choice else state
            best: Real
            if not has_choice:
                best = _worth(self, state, value)
            elif is_pruned:
                chosen = self.best_of_likely(state, value, hope, new)
                best = new[state]
            else:
                best = _worth(self, chosen, value)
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
        if self._arrays[3] is None:
            result = np.ones(self._first[self._size])
            out: Doubles = doubles(result)
            for state in range(self._size):
                for pair in range(self._first[state], self._first[state + 1]):
                    for entry in range(self._starts[pair], self._ends[pair]):
                        if self._targets[entry] == state:
                            out[pair] = 1 / (1 - self._discount * self._chances[entry])
            self._arrays[3] = result
        return doubles(self._arrays[3])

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
            is_fixed: cython.bint = step % (depth + 1) != 0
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
    end: Index = model._ends[pair]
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


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _best_pair(scores: Doubles, first: Indexes, state: Index) -> Index:
    chosen: Index = first[state]
    best: Real = -INFINITY
    pair: Index
    for pair in range(first[state], first[state + 1]):
        chosen += (pair - chosen) * (scores[pair] > best)
        best = larger(scores[pair], best)
    return chosen


def best_pairs(scores: Any, first: Any) -> Any:
    """Each state's first pair with the highest score."""
    choices = first[:-1].copy()
    choice: Indexes = indexes(choices)
    start: Indexes = indexes(first)
    score: Doubles = doubles(scores)
    state: Index
    for state in range(len(choices)):
        choice[state] = _best_pair(score, start, state)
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
