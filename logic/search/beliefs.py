"""Search for an agent that does not see its state. A belief is the set of those it may be in."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from logic.search.and_or import Choice, Graph, Move, described
from logic.search.conditional import ConditionalPlan, Step, linked_steps
from logic.search.problem import Problem
from logic.search.protocol import Statistics
from logic.search.run import DEFAULT_MEMORY, Run
from logic.search.strategies import Strategy, solve
from logic.search.uncertain import UncertainWorld

type Belief = frozenset[Any]

WITNESS_BYTES = 700


class _Table(dict[Any, Any]):
    """The values of a function, each worked out once."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __missing__(self, key: Any) -> Any:
        value = self[key] = self._function(key)
        return value


class BeliefSpace:
    """The beliefs of a world, as frozensets. The world is asked about each state only once.

    An action can be taken in a belief if it can be in every state of it.
    """

    def __init__(self, world: UncertainWorld) -> None:
        self.world = world
        # Sets have no order of their own, so states are ranked as they are met.
        self._rank: _Table = _Table(lambda _: len(self._rank))
        self._moves = _Table(lambda state: {a: self._ranked(to) for a, to in world.moves(state)})
        self._is_goal = _Table(world.is_goal)
        self._percepts = _Table(self._percepts_in)

    def _ranked(self, states: Iterable[Hashable]) -> Belief:
        return frozenset([state for state in states if self._rank[state] >= 0])

    def _percepts_in(self, state: Any) -> tuple[Any, ...]:
        if self.world.percepts is None:
            return (self.world.percept and self.world.percept(state),)
        if percepts := tuple(dict.fromkeys(self.world.percepts(state))):
            return percepts
        raise ValueError(f"the state {state!r} gives no percept")

    def belief(self, states: Iterable[Hashable]) -> Belief:
        if belief := self._ranked(states):
            return belief
        raise ValueError("a belief needs at least one state")

    def in_order(self, states: Iterable[Hashable]) -> list[Any]:
        """The states, in the order in which they were first met."""
        return sorted(states, key=self._rank.__getitem__)

    def is_goal(self, belief: Belief) -> bool:
        return all(map(self._is_goal.__getitem__, belief))

    def moves(self, belief: Belief) -> Iterator[tuple[Any, Belief]]:
        """Each action that can be taken, with the belief that it leads to."""
        tables = list(map(self._moves.__getitem__, self.in_order(belief)))
        for action in tables[0]:
            try:
                results = [table[action] for table in tables]
            except KeyError:
                continue
            yield action, frozenset().union(*results)

    def predict(self, states: Iterable[Hashable], action: Hashable) -> Belief:
        """Where the action may lead from the states."""
        results = []
        for state in self.in_order(states):
            if action not in self._moves[state]:
                raise ValueError(f"{action!r} cannot be taken in the state {state!r}")
            results.append(self._moves[state][action])
        return frozenset().union(*results)

    def update(self, states: Iterable[Hashable], percept: Hashable) -> Belief:
        """Those of the states that can give the percept. It is empty if none can."""
        return frozenset(state for state in states if percept in self._percepts[state])

    def observe(self, states: Iterable[Hashable]) -> dict[Any, Belief]:
        """The `update` for each percept that may come."""
        parts = defaultdict(list)
        for state in self.in_order(states):
            for percept in self._percepts[state]:
                parts[percept].append(state)
        return {percept: frozenset(part) for percept, part in parts.items()}

    def outcomes(self, state: Any, action: Hashable) -> Iterator[tuple[Any, Any]]:
        """Each state that the action may lead to, with each percept that it may give."""
        for result in self.in_order(self._moves[state][action]):
            yield from ((result, percept) for percept in self._percepts[result])

    def problem(
        self, states: Iterable[Hashable], heuristic: Callable[[Any], Any] | None = None
    ) -> Problem:
        """That of an agent with no sensors, where each action costs 1. A belief's estimate is the
        largest `heuristic(state)` in it."""
        estimates = None if heuristic is None else _Table(heuristic)
        return Problem(
            self.belief(states),
            lambda belief: [(following, 1) for _, following in self.moves(belief)],
            self.is_goal,
            None if estimates is None else lambda belief: max(map(estimates.__getitem__, belief)),
        )


class SensorlessPlan(NamedTuple):
    """`beliefs` has that of the start, and the one after each of the `actions`."""

    actions: list[Any]
    beliefs: list[Belief]
    statistics: Statistics

    @property
    def expanded(self) -> int:
        return self.statistics.expanded


def sensorless_search(
    world: UncertainWorld,
    states: Iterable[Hashable],
    strategy: Strategy = "astar",
    *,
    heuristic: Callable[[Any], Any] | None = None,
    **options: Any,
) -> SensorlessPlan | None:
    """Actions that end in a goal from any of the states, whatever their results; or None.

    `heuristic(state)` estimates the actions still needed. The rest is as for `solve`.
    """
    space = BeliefSpace(world)
    path = solve(space.problem(states, heuristic), strategy, **options)
    if path is None:
        return None
    actions = [
        next(action for action, belief in space.moves(before) if belief == after)
        for before, after in pairwise(path.states)
    ]
    return SensorlessPlan(actions, path.states, path.statistics)


class _Witness(NamedTuple):
    """How a run in some state of a belief comes nearer to a goal, with luck."""

    order: int
    move: Move
    result: Any
    percept: Any


class _BeliefGraph(Graph):
    """A loop over beliefs must offer a way out to each state that the agent may really be in, and
    not just to one of them. Different states may need different actions, which then take turns.

    So a step of such a plan also has the states that are *owed* a turn. It serves the one nearest
    to a goal, and follows each of the others along one of its results. One that would have given
    another percept is no longer owed, and once none is, all are again.
    """

    def __init__(self, space: BeliefSpace, start: Belief, run: Run) -> None:
        def moves(belief: Belief) -> Iterator[tuple[Any, dict[Any, Belief]]]:
            return ((action, space.observe(after)) for action, after in space.moves(belief))

        super().__init__(space.observe(start), moves, space.is_goal, run)
        self._space = space
        self._witnesses: dict[tuple[Choice, Any], _Witness | None] = {}

    def hopeless(self) -> list[Any]:
        space, live = self._space, [choice for choice in self.choices if choice.is_alive]
        sources = defaultdict(list)
        for choice in live:
            self.charge(0)
            for move in [] if choice.is_solved else filter(lambda m: m.is_safe, choice.moves):
                branches = move.branches()
                for state in space.in_order(choice.state):
                    for result, percept in space.outcomes(state, move.action):
                        sources[branches[percept], result].append((move, state, percept))
        hopeful = [(c, state) for c in live if c.is_solved for state in space.in_order(c.state)]
        self._witnesses = witnesses = dict.fromkeys(hopeful)
        for choice, result in hopeful:
            for move, state, percept in sources[choice, result]:
                if (move.tail, state) not in witnesses:
                    witnesses[move.tail, state] = _Witness(len(hopeful), move, result, percept)
                    hopeful.append((move.tail, state))
        return [c for c in live if any((c, state) not in witnesses for state in c.state)]

    def steps(self) -> dict[Any, Step]:
        first = {percept: _owing(choice, ()) for percept, choice in self.first.items()}
        return linked_steps(first, self._described)

    def _described(self, key: tuple[Choice, Belief]) -> tuple[Any, Any, dict[Any, Any]]:
        choice, owed = key
        still_owed = defaultdict(list)
        if choice.is_solved:
            _, action, branches = described(choice)
        else:
            self.charge(WITNESS_BYTES)
            witnesses: dict[Any, Any] = {state: self._witnesses[choice, state] for state in owed}
            move = min(witnesses.values()).move
            action, branches = move.action, move.branches()
            for state, witness in witnesses.items():
                is_served = witness.move is move
                result, percept = (
                    witness[2:] if is_served else next(self._space.outcomes(state, action))
                )
                still_owed[percept].append(result)
        keys = {percept: _owing(each, still_owed[percept]) for percept, each in branches.items()}
        return choice.state, action, keys


def _owing(choice: Choice, states: Iterable[Any]) -> tuple[Choice, Belief]:
    return choice, frozenset() if choice.is_solved else frozenset(states) or choice.state


def contingent_search(
    world: UncertainWorld,
    states: Iterable[Hashable],
    strategy: str = "bfs",
    *,
    cyclic: bool = False,
    steps: int | None = None,
    timeout: float | None = None,
    memory: int | None = DEFAULT_MEMORY,
) -> ConditionalPlan | None:
    """As `and_or_search`, for an agent in one of the states that gets a percept at the start and
    after each action. The plan ends when the agent knows that it is at a goal."""
    if not (world.percept or world.percepts):
        raise ValueError("the world has no percept; sensorless_search needs none")
    space = BeliefSpace(world)
    graph = _BeliefGraph(space, space.belief(states), Run(steps, timeout, memory))
    return graph.plan(strategy, cyclic)
