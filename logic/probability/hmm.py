"""Hidden Markov models."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from logic.errors import NotConverged
from logic.limits import check_room, slices
from logic.probability.checks import (
    Floats,
    Names,
    Seed,
    amount,
    distributions,
    floats,
    generator,
    logarithm,
    normalized,
    whole,
)
from logic.probability.emissions import Discrete, Gaussian
from logic.probability.errors import ImpossibleEvidence, ProbabilityError
from logic.probability.facts import Facts, source_text, to_term
from logic.probability.sequence_loops import Trellis, narrow
from logic.progress import Progress

if TYPE_CHECKING:
    from logic import KnowledgeBase, Term
    from logic.probability.chains import MarkovChain
    from logic.probability.plots import Figure, Target

SHOWN_READINGS = 5


class HMM:
    """`initial` is the belief at the first observation, and `transition` has a row for each state.

    `emission` has a row for each state and a column for each symbol, or is a `Gaussian`. States and
    symbols are numbered from 0 unless they are named. An observation of None is a missing one.
    """

    def __init__(
        self,
        initial: Any,
        transition: Any,
        emission: Any,
        *,
        states: Iterable[Hashable] | None = None,
        symbols: Iterable[Hashable] | None = None,
        progress: bool = True,
    ) -> None:
        check_room(3 * prod(getattr(transition, "shape", ())), "the transition matrix")
        matrix = floats(transition, "the transition matrix", 2)
        if matrix.shape[0] != matrix.shape[1]:
            raise ProbabilityError(f"the transition matrix must be square, not {matrix.shape}")
        self._names = Names.counted(states, len(matrix), "state")
        self._is_named = states is not None
        self.states, self.progress = self._names.items, progress
        self.initial = self._names.distribution(initial, "the initial distribution")
        self.transition = distributions(matrix, lambda n: f"transition row {self.states[n]}")
        self._trellis = Trellis(self.transition, logarithm(self.transition))
        self._sensor: Any = emission
        if not isinstance(emission, Gaussian | Discrete):
            emission = floats(emission, "the emission matrix", 2)
        rows = len(getattr(emission, "means", getattr(emission, "matrix", emission)))
        if rows != len(matrix):
            raise ProbabilityError(f"the emissions are for {rows} states, not {len(matrix)}")
        if isinstance(emission, np.ndarray):
            names = Names.counted(symbols, emission.shape[1], "symbol")
            table = distributions(emission, lambda n: f"emission row {self.states[n]}")
            self._sensor = Discrete(table, names)
        is_discrete = isinstance(self._sensor, Discrete)
        self.emission = self._sensor.matrix if is_discrete else self._sensor
        self.symbols = self._sensor.symbols.items if is_discrete else None

    @classmethod
    def from_facts(cls, kb: KnowledgeBase | Facts) -> Self:
        """From `transition/3`, `emission/3` or `gaussian/3`, and `initial/2` (else uniform)."""
        from logic.probability.sequence_facts import read_chain, read_emissions

        facts = Facts.of(kb)
        names, initial, transition = read_chain(facts)
        emission, symbols = read_emissions(facts, names)
        initial = np.full(len(names), 1 / len(names)) if initial is None else initial
        return cls(initial, transition, emission, states=names.items, symbols=symbols)

    @classmethod
    def random(cls, states: Any, symbols: Any, *, seed: Seed = None) -> Self:
        """A start for `fit`. `states` and `symbols` are each a count or a list of names."""
        names = [None if np.isscalar(given) else list(given) for given in (states, symbols)]
        size = whole(states if names[0] is None else len(names[0]), "states", 1)
        width = whole(symbols if names[1] is None else len(names[1]), "symbols", 1)
        check_room(size * (size + width), "the model")
        draw = generator(seed).dirichlet
        tables = draw(np.ones(size)), draw(np.ones(size), size), draw(np.ones(width), size)
        return cls(*tables, states=names[0], symbols=names[1])

    def facts(self) -> list[Term]:
        return [*self.chain.facts(), *self._sensor.facts(list(map(to_term, self.states)))]

    def to_facts(self) -> str:
        """Prolog source that `from_facts` reads back."""
        return source_text(self.facts())

    @cached_property
    def chain(self) -> MarkovChain:
        """The hidden chain alone."""
        from logic.probability.chains import MarkovChain

        return MarkovChain(self.transition, states=self.states, initial=self.initial)

    def named(self, beliefs: Floats) -> dict[Any, Any]:
        """A belief as `{state: p}`, or a row of them for each time as `{time: {state: p}}`."""
        if beliefs.ndim == 1:
            return self._names.label(beliefs)
        return dict(enumerate(map(self._names.label, beliefs)))

    def _slices(self, readings: Any, task: str) -> Iterator[tuple[int, int]]:
        return slices(len(readings), self._trellis.work + self._sensor.work, task, self.progress)

    def _impossible(self, readings: Any, time: int, before: int = 0) -> ImpossibleEvidence:
        times = range(max(0, time - SHOWN_READINGS), time + 1)
        seen = {before + t: self._sensor.name(readings[t]) for t in times}
        *earlier, last = map(str, seen.values())
        after = f" after {'..., ' * (min(seen) > 0)}{', '.join(earlier)}" if earlier else ""
        return ImpossibleEvidence(
            seen, f"observation {before + time} ({last}) has probability 0{after}"
        )

    def _forward(self, readings: Any, beliefs: Floats) -> float:
        """Filter into wide `beliefs`: a row for each time, or one vector for the last."""
        ahead, likelihood = self.initial.copy(), 0.0
        for start, stop in self._slices(readings, "filtering"):
            if start:
                ahead = self._trellis.advance(beliefs if beliefs.ndim == 1 else beliefs[start - 1])
            table, rows, scale = self._sensor.wide(readings[start:stop])
            part = beliefs if beliefs.ndim == 1 else beliefs[start:stop]
            count, gain = self._trellis.forward(ahead, table, rows, part)
            if count < stop - start:
                raise self._impossible(readings, start + count)
            likelihood += gain + scale
        return likelihood

    def _rows(self, readings: Any, kind: Any = float) -> Floats:
        """Room for a row at each time."""
        check_room(
            len(readings) * len(self.states), "a row for each time", "; a tracker needs none"
        )
        return np.empty((len(readings), len(self.states)), kind)

    def filter(self, observations: Any) -> Floats:
        """For each time, the belief given the observations so far."""
        readings = self._sensor.readings(observations)
        self._forward(readings, beliefs := self._rows(readings))
        narrow(beliefs)
        return beliefs

    def log_likelihood(self, observations: Any) -> float:
        """The natural logarithm of the observations' probability, or of their density."""
        return self._forward(self._sensor.readings(observations), np.empty(len(self.states)))

    def predict(self, observations: Any, after: int = 1) -> Floats:
        """The belief so many steps after the last observation."""
        tracker = self.tracker()
        readings = self._sensor.readings(observations)
        self._forward(readings, tracker._wide)
        tracker.time = len(readings)
        return tracker.predict(after)

    def tracker(self, belief: Any = None) -> Tracker:
        """A filter that takes one observation at a time. `belief` is that after an earlier one."""
        tracker = Tracker(self)
        if belief is not None:
            tracker._wide, tracker.time = self._names.distribution(belief, "the belief"), 1
        return tracker

    def _smooth(self, readings: Any, beliefs: Floats, moves: Floats | None = None) -> float:
        likelihood = self._forward(readings, beliefs)
        narrow(beliefs[-1:])
        for start, stop in self._slices(readings[1:], "smoothing"):
            part = slice(len(readings) - 1 - stop, len(readings) - start)
            self._trellis.backward(beliefs[part], moves)
        return likelihood

    def smooth(self, observations: Any) -> Floats:
        """For each time, the belief given all the observations."""
        readings = self._sensor.readings(observations)
        self._smooth(readings, beliefs := self._rows(readings))
        return beliefs

    def viterbi(self, observations: Any, *, end: Any = None) -> tuple[Any, float]:
        """The likeliest states, and the log probability of them together with the observations.

        They are a list of names, or an array if the states have none. `end` fixes the last.
        """
        readings = self._sensor.readings(observations)
        path, best = np.empty(len(readings), np.int64), 0.0
        if len(readings):
            trellis, ahead = self._trellis, logarithm(self.initial)
            last = np.empty(len(self.states))
            record = self._rows(readings, np.int32 if trellis.has_pointers else float)
            for start, stop in self._slices(readings, "decoding"):
                table, rows = self._sensor.logs(readings[start:stop])
                trellis.score(ahead, last, table, rows, record[start:stop])
            path[-1] = last.argmax() if end is None else self._names.number(end)
            if (best := float(last[path[-1]])) == -np.inf:
                self._forward(readings, ahead)
                raise ImpossibleEvidence({"end": end}, f"no path that fits ends in {end}")
            (trellis.follow if trellis.has_pointers else trellis.trace)(record, path)
        return self._path(path), best

    def _path(self, numbers: Any) -> Any:
        return [self.states[n] for n in numbers.tolist()] if self._is_named else numbers

    def particle_filter(
        self, observations: Any, particles: int = 1000, *, seed: Seed = None
    ) -> Floats:
        """An estimate of `filter` by particles that are moved, weighed and resampled at each step.

        Particles in one state are alike, so only their number in each is kept.
        """
        particles, random = min(whole(particles, "particles", 1), 1 << 62), generator(seed)
        readings = self._sensor.readings(observations)
        beliefs, ahead = self._rows(readings), self.initial
        for start, stop in slices(
            len(readings), 4000 + self._trellis.work, "filtering", self.progress
        ):
            table, rows, _ = self._sensor.wide(readings[start:stop])
            for step, belief in enumerate(beliefs[start:stop]):
                shares = random.multinomial(particles, ahead / ahead.sum()) / particles
                if not self._trellis.forward(shares, table, rows[step : step + 1], belief)[0]:
                    self._forward(readings[: start + step + 1], shares)
                    raise NotConverged(
                        f"none of the {particles} particles fits observation {start + step}; "
                        "use more of them"
                    )
                narrow(belief)
                narrow(ahead := self._trellis.advance(belief))
        return beliefs

    def baum_welch(self, *sequences: Any) -> Iterator[tuple[Self, float]]:
        """This model and each re-estimate in turn, without end, with its log likelihood."""
        parts = [part for part in map(self._sensor.readings, sequences) if len(part)]
        if not parts:
            raise ProbabilityError("there are no observations to fit")
        readings, ends = np.concatenate(parts), np.cumsum([len(part) for part in parts])
        weights, starts, model = self._rows(readings), np.append(0, ends[:-1]), self
        states = self.states if self._is_named else None
        while True:
            moves = np.zeros(self.transition.shape)
            yield (
                model,
                sum(
                    model._smooth(part, weights[start:end], moves)
                    for part, start, end in zip(parts, starts, ends, strict=True)
                ),
            )
            model = type(self)(
                weights[starts].mean(axis=0),
                normalized(moves.T, model.transition),
                model._sensor.refitted(readings, weights),
                states=states,
                progress=False,
            )

    def fit(self, *sequences: Any, tolerance: float = 1e-3, max_iterations: int = 10_000) -> Self:
        """The model at which Baum-Welch gains no more than `tolerance` in log likelihood."""
        tolerance, limit = (
            amount(tolerance, "tolerance"),
            whole(max_iterations, "max_iterations", 1),
        )
        rounds = self.baum_welch(*sequences)
        model, before = next(rounds)
        with Progress("fitting", None, self.progress) as bar:
            for _ in range(limit):
                model, likelihood = next(rounds)
                if (gain := likelihood - before) <= tolerance:
                    model.progress = self.progress
                    return model
                before = likelihood
                bar.advance(1, f"log likelihood {likelihood:.6g}")
        raise NotConverged(
            f"Baum-Welch still gained {gain:.3g} after {limit} iterations; "
            "raise max_iterations or tolerance",
            model,
        )

    def sample(self, length: int, *, seed: Seed = None) -> tuple[Any, Any]:
        """So many states, and their observations."""
        from logic.probability.chains import random_walk

        random = generator(seed)
        states = random_walk(self.transition, self.initial, length, random)
        readings = self._sensor.sample(states, random)
        if self.symbols not in (None, tuple(range(len(self.symbols or ())))):
            readings = [self.symbols[n] for n in readings.tolist()]
        return self._path(states), readings

    def plot(self, beliefs: Floats, path: Target = None) -> Figure:
        """Beliefs over time, as a matplotlib figure, which is saved if a path is given."""
        from logic.probability.plots import plot_beliefs

        return plot_beliefs(beliefs, self.states, path)

    def __repr__(self) -> str:
        shows = "Gaussian emissions" if self.symbols is None else f"{len(self.symbols)} symbols"
        return f"<HMM of {len(self.states)} states and {shows}>"


class Tracker:
    """A running belief. `time` counts the observations, and `log_likelihood` is theirs."""

    def __init__(self, model: HMM) -> None:
        self.model, self.time, self.log_likelihood = model, 0, 0.0
        self._wide = model.initial.copy()

    @property
    def belief(self) -> Floats:
        narrow(belief := self._wide.copy())
        return belief

    def update(self, observation: Any, model: HMM | None = None) -> Floats:
        """Move on a step, unless this is the first observation, and take it in. Gives the belief.

        `model` is another over the same states, for this step alone: that of the action just taken,
        say. An impossible observation raises, and leaves the tracker as it was.
        """
        model = self.model if model is None else model
        if model.states is not self.model.states and model.states != self.model.states:
            raise ProbabilityError("the model of a step must have the tracker's states")
        readings = model._sensor.readings([observation])
        ahead = model._trellis.advance(self._wide) if self.time else self._wide.copy()
        table, rows, scale = model._sensor.wide(readings)
        count, gain = model._trellis.forward(ahead, table, rows, wide := np.empty(len(ahead)))
        if not count:
            raise model._impossible(readings, 0, self.time)
        self._wide, self.time = wide, self.time + 1
        self.log_likelihood += gain + scale
        return self.belief

    def predict(self, after: int = 1) -> Floats:
        """The belief so many steps after the last observation. The first is one step away."""
        from logic.probability.chains import advance

        ahead = whole(after, "after") - (self.time == 0)
        return advance(self.model.transition, self.belief, max(0, ahead))
