"""The strategies of local search. Each is a generator of one run, which yields the `(state, cost)`
that it starts from and then that after each iteration: for a population, its best."""

from collections.abc import Callable, Iterator
from itertools import count
from math import exp
from operator import itemgetter
from random import Random
from typing import Any

Scored = tuple[Any, Any]
Run = Iterator[Scored]

SAMPLES = 30  # of moves, from which annealing takes its first temperature
LAST_TEMPERATURE = 1e-3  # as a share of the first
TOURNAMENT = 3

_cost = itemgetter(1)


class Ground:
    """A landscape as one search sees it: with its generator, and with every cost counted."""

    def __init__(
        self, landscape: Any, cost: Callable[[Any], Any], random: Random, iterations: int | None
    ) -> None:
        self.landscape, self.cost, self.random = landscape, cost, random
        self.iterations = iterations
        self._listed: tuple[Any, list[Any]] | None = None

    def neighbours(self, state: Any) -> list[Any]:
        """The last state's are kept, as a search may draw from them many times."""
        if self._listed is None or self._listed[0] is not state:
            self._listed = state, list(self.landscape.neighbours(state) or ())
        return self._listed[1]

    def scored_neighbours(self, state: Any) -> list[Scored]:
        cost = self.cost
        return [(near, cost(near)) for near in self.landscape.neighbours(state) or ()]

    def neighbour(self, state: Any) -> Any:
        """One at random, or the state itself if it has none."""
        if self.landscape.random_neighbour is not None:
            return self.landscape.random_neighbour(state, self.random)
        near = self.neighbours(state)
        return self.random.choice(near) if near else state

    def crowd(self, start: Any, size: int) -> list[Scored]:
        """The start and others: random states if there is a way to draw them, or its neighbours."""
        draw, crowd = self.landscape.random_state, [(start, self.cost(start))]
        while len(crowd) < size:
            state = self.neighbour(start) if draw is None else draw(self.random)
            crowd.append((state, self.cost(state)))
        return crowd


def least(scored: list[Scored]) -> list[Scored]:
    """All of those whose cost is the lowest."""
    lowest = min(map(_cost, scored), default=None)
    return [pair for pair in scored if pair[1] == lowest]


def _climb(
    ground: Ground, state: Any, sideways: int, choices: Callable[[Any, Any], list[Scored]]
) -> Run:
    """`choices(state, cost)` gives the moves to pick from: all better, or else none."""
    cost, level_moves = ground.cost(state), 0
    while True:
        yield state, cost
        moves = choices(state, cost)
        if not moves:
            return
        state, new = ground.random.choice(moves)
        level_moves = 0 if new < cost else level_moves + 1
        if new > cost or level_moves > sideways:
            return
        cost = new


def steepest(ground: Ground, start: Any, sideways: int = 0) -> Run:
    return _climb(ground, start, sideways, lambda state, _: least(ground.scored_neighbours(state)))


def stochastic(ground: Ground, start: Any, sideways: int = 0) -> Run:
    def choices(state: Any, cost: Any) -> list[Scored]:
        scored = ground.scored_neighbours(state)
        return [pair for pair in scored if pair[1] < cost] or least(scored)

    return _climb(ground, start, sideways, choices)


def first_choice(ground: Ground, start: Any, sideways: int = 0, tries: int = 100) -> Run:
    def candidates(state: Any) -> Iterator[Any]:
        if ground.landscape.random_neighbour is not None:
            return (ground.neighbour(state) for _ in range(tries))
        near = ground.neighbours(state)
        return iter(ground.random.sample(near, len(near)))

    def choices(state: Any, cost: Any) -> list[Scored]:
        level = []
        for near in candidates(state):
            if (new := ground.cost(near)) < cost:
                return [(near, new)]
            if new == cost:
                level.append((near, new))
        return level

    return _climb(ground, start, sideways, choices)


def acceptance(worse_by: Any, temperature: Any) -> float:
    """The probability that annealing makes a move."""
    return exp(-worse_by / temperature) if worse_by > 0 else 1.0


def annealing(
    ground: Ground,
    state: Any,
    temperature: float | None = None,
    cooling: float | None = None,
    schedule: Callable[[int], Any] | None = None,
) -> Run:
    cost_of, neighbour, chance = ground.cost, ground.neighbour, ground.random.random
    here = state, (cost := cost_of(state))
    yield here
    if schedule is None:
        if temperature is None:
            temperature = _usual_change(ground, state, cost)
        if cooling is None:
            cooling = LAST_TEMPERATURE ** (1 / (ground.iterations or 1))
    for iteration in count():
        if schedule is not None:
            temperature = schedule(iteration)
        if temperature is None or not temperature > 0:
            return
        near = neighbour(state)
        new = cost_of(near)
        if new <= cost or chance() < acceptance(new - cost, temperature):
            state, cost = here = near, new
        yield here
        if cooling is not None:
            temperature *= cooling


def _usual_change(ground: Ground, state: Any, cost: Any) -> float:
    """The median size of the changes in cost along a short random walk."""
    changes = []
    for _ in range(SAMPLES):
        state = ground.neighbour(state)
        cost, before = ground.cost(state), cost
        if 0 < abs(cost - before) < float("inf"):
            changes.append(abs(cost - before))
    return float(sorted(changes)[len(changes) // 2]) if changes else 1.0


def beam(ground: Ground, start: Any, width: int = 10, sideways: int = 0) -> Run:
    """Goes on while the beam finds a new best."""
    kept = sorted(ground.crowd(start, width), key=_cost)
    record, level_moves = kept[0][1], 0
    while level_moves <= sideways:
        yield kept[0]
        pool = [pair for state, _ in kept for pair in ground.scored_neighbours(state)]
        if not pool:
            return
        ground.random.shuffle(pool)
        kept = _best_distinct(pool, width)
        level_moves = 0 if kept[0][1] < record else level_moves + 1
        record = min(record, kept[0][1])


def _best_distinct(pool: list[Scored], width: int) -> list[Scored]:
    """States need not be hashable: only those of one cost are compared."""
    kept: list[Scored] = []
    tied: list[Any] = []
    for state, cost in sorted(pool, key=_cost):
        if kept and cost != kept[-1][1]:
            tied = []
        if state not in tied:
            tied.append(state)
            kept.append((state, cost))
            if len(kept) == width:
                break
    return kept


def one_point(mother: Any, father: Any, random: Random) -> Any:
    """The start of one sequence, and the rest of another."""
    if not isinstance(mother, tuple | list | str | bytes):
        raise TypeError(f"{mother!r} is not a sequence, so the landscape needs a crossover")
    point = 1 + int(random.random() * (len(mother) - 1))
    return mother[:point] + father[point:]


def genetic(
    ground: Ground, start: Any, population: int = 100, mutation: float = 0.5, elite: int = 1
) -> Run:
    """Each parent wins a tournament, so that only the order of costs matters."""
    random, chance, cost = ground.random, ground.random.random, ground.cost
    crossover = ground.landscape.crossover or one_point
    crowd = ground.crowd(start, population)
    while True:
        crowd.sort(key=_cost)
        yield crowd[0]
        children = crowd[:elite]
        while len(children) < population:
            # The least of k uniform draws, in one.
            mother = crowd[int(population * (1 - (1 - chance()) ** (1 / TOURNAMENT)))][0]
            father = crowd[int(population * (1 - (1 - chance()) ** (1 / TOURNAMENT)))][0]
            child = crossover(mother, father, random)
            if chance() < mutation:
                child = ground.neighbour(child)
            children.append((child, cost(child)))
        crowd = children
