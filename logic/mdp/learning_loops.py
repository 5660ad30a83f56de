"""The inner loop of temporal-difference learning, and the worlds that it runs in."""

from typing import Any, Final

import cython
import numpy as np

from logic.buffers import Doubles, Index, Indexes, Real, doubles, indexes, larger
from logic.probability.cumulative import drawn

if cython.compiled:
    from cython.cimports.libc.math import pow
else:
    from math import pow

Q_LEARNING: Final = 0
SARSA: Final = 1
TD0: Final = 2
DRAWS: Final = 4096


@cython.final
@cython.cclass
class Dice:
    """Uniform numbers from a numpy generator, fetched in bulk."""

    _random: Any
    _array: Any
    _numbers: Doubles
    _used: Index

    def __init__(self, random: Any) -> None:
        self._random, self._array, self._used = random, np.empty(DRAWS), DRAWS
        self._numbers = doubles(self._array)

    @cython.cfunc
    def roll(self) -> Real:
        if self._used == DRAWS:
            self._random.random(out=self._array)
            self._used = 0
        self._used += 1
        return self._numbers[self._used - 1]

    @cython.cfunc
    def below(self, count: Index) -> Index:
        number: Index = cython.cast(Index, self.roll() * count)
        return min(number, count - 1)


@cython.cclass
class World:
    """After `reset` or `step`, the fields say what happened. `is_cut` is gymnasium's truncation."""

    state: Index
    reward: Real
    has_ended: cython.bint
    is_cut: cython.bint

    @cython.ccall
    def reset(self) -> None:
        raise NotImplementedError

    @cython.ccall
    def step(self, pair: Index) -> None:
        raise NotImplementedError


@cython.cclass
class Simulation(World):
    """Runs of an MDP. `totals` and `initial` hold running totals of probabilities."""

    _arrays: tuple[Any, ...]
    _dice: Dice
    _starts: Indexes
    _targets: Indexes
    _totals: Doubles
    _rewards: Doubles
    _ends: Indexes
    _initial: Doubles
    _size: Index

    def __init__(self, outcomes: Any, totals: Any, initial: Any, dice: Dice) -> None:
        self._arrays, self._dice, self._size = (outcomes, totals, initial), dice, len(initial)
        self._starts = indexes(outcomes.starts)
        self._targets = indexes(outcomes.targets)
        self._totals = doubles(totals)
        self._rewards = doubles(outcomes.rewards)
        self._ends = indexes(outcomes.ends)
        self._initial = doubles(initial)
        self.is_cut = False

    @cython.ccall
    def reset(self) -> None:
        self.state = drawn(self._initial, 0, self._size, self._dice.roll())

    @cython.ccall
    def step(self, pair: Index) -> None:
        uniform: Real = self._dice.roll()
        entry: Index = drawn(self._totals, self._starts[pair], self._starts[pair + 1], uniform)
        self.state, self.reward = self._targets[entry], self._rewards[entry]
        self.has_ended = self._ends[entry] != 0


@cython.final
@cython.cclass
class Learner:
    """`table` has a value for each pair, or with TD0 for each state. `totals` is TD0's policy.

    The kth update of an entry has the step size `rate / k ** decay`. A state is terminal if its
    first pair has a negative action; its entry is then given, and stays.
    """

    steps: Index
    _arrays: tuple[Any, ...]
    _kind: Index
    _first: Indexes
    _actions: Indexes
    _table: Doubles
    _visits: Doubles
    _totals: Doubles
    _dice: Dice
    _discount: Real
    _rate: Real
    _decay: Real
    _pair: Index  # to be taken next, or -1 between episodes
    _length: Index

    def __init__(
        self,
        kind: Index,
        arrays: tuple[Any, ...],
        dice: Dice,
        discount: Real,
        rate: Real,
        decay: Real,
    ) -> None:
        first, actions, table, visits, totals = self._arrays = arrays
        self._kind, self._dice, self._pair, self._length, self.steps = kind, dice, -1, 0, 0
        self._discount, self._rate, self._decay = discount, rate, decay
        self._first = indexes(first)
        self._actions = indexes(actions)
        self._table = doubles(table)
        self._visits = doubles(visits)
        self._totals = doubles(totals)

    @cython.cfunc
    @cython.exceptval(check=False)
    def greatest(self, state: Index) -> Real:
        best: Real = self._table[self._first[state]]
        pair: Index
        for pair in range(self._first[state] + 1, self._first[state + 1]):
            best = larger(self._table[pair], best)
        return best

    @cython.cfunc
    def choose(self, state: Index, epsilon: Real) -> Index:
        """Any action with probability epsilon, or else one of the best, at random."""
        start: Index = self._first[state]
        end: Index = self._first[state + 1]
        if self._kind == TD0:
            return drawn(self._totals, start, end, self._dice.roll())
        if self._dice.roll() < epsilon:
            return start + self._dice.below(end - start)
        best: Real = self.greatest(state)
        chosen: Index = start
        ties: Index = 0
        pair: Index
        for pair in range(start, end):
            if self._table[pair] == best:
                ties += 1
                if ties == 1 or not self._dice.below(ties):
                    chosen = pair
        return chosen

    @cython.ccall
    @cython.cdivision(True)
    def update(self, state: Index, pair: Index, reward: Real, target: Index, then: Index) -> None:
        """Learn from one step. `target` is -1 if the run ended, and `then` is SARSA's next pair."""
        ahead: Real = 0
        if target >= 0 and self._kind == Q_LEARNING:
            ahead = self.greatest(target)
        elif target >= 0:
            ahead = self._table[target if self._kind == TD0 else then]
        entry: Index = state if self._kind == TD0 else pair
        self._visits[entry] += 1
        size: Real = self._rate
        if self._decay:
            size /= pow(self._visits[entry], self._decay)
        self._table[entry] += size * (reward + self._discount * ahead - self._table[entry])
        self.steps += 1

    def run(
        self, world: World, episode: Index, epsilons: Any, returns: Any, longest: Index, fuel: Index
    ) -> int:
        """Go on from an episode for about `fuel` steps. Gives the number of episodes finished."""
        epsilon: Doubles = doubles(epsilons)
        earned: Doubles = doubles(returns)
        count: Index = len(returns)
        while episode < count and fuel > 0:
            fuel -= 1
            if self._pair < 0:
                world.reset()
                self._pair, self._length = self.choose(world.state, epsilon[episode]), 0
            state: Index = world.state
            pair: Index = self._pair
            if self._actions[pair] < 0:
                earned[episode] += self._table[state if self._kind == TD0 else pair]
                episode, self._pair = episode + 1, -1
                continue
            world.step(pair)
            target: Index = -1 if world.has_ended else world.state
            if self._kind == SARSA and target >= 0:
                self._pair = self.choose(target, epsilon[episode])
            self.update(state, pair, world.reward, target, self._pair)
            earned[episode] += world.reward
            self._length += 1
            if world.has_ended or world.is_cut or self._length >= longest:
                episode, self._pair = episode + 1, -1
            elif self._kind != SARSA:
                self._pair = self.choose(target, epsilon[episode])
        return episode
