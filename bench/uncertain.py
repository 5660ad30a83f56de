"""Search in an uncertain world, against the textbook's algorithms in plain Python."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from bench.measure import Row, race
from logic.search import UncertainWorld, and_or_search, sensorless_search

PEER = "textbook, plain Python"


def vacuum(squares: int, is_erratic: bool) -> UncertainWorld:
    """A state is a place in a row of squares, and a bit for each that is dirty."""

    def results(state: tuple[int, int], action: int) -> list[tuple[int, int]]:
        place, dirt = state
        if action:
            return [(min(max(place + action, 0), squares - 1), dirt)]
        cleaned = dirt & ~(1 << place)
        other = dirt | 1 << place if cleaned == dirt else cleaned & ~(2 << place)
        return [(place, cleaned), (place, other)] if is_erratic else [(place, cleaned)]

    return UncertainWorld(lambda _: (0, 1, -1), results, lambda state: not state[1])


def textbook_and_or(world: UncertainWorld, state: Any, path: tuple[Any, ...] = ()) -> int | None:
    """The depth of the first plan."""
    if world.is_goal(state):
        return 0
    for action in () if state in path else world.actions(state):
        depths = []
        for result in set(world.results(state, action)):
            depths.append(textbook_and_or(world, result, (*path, state)))
            if depths[-1] is None:
                break
        else:
            return 1 + max(depths)
    return None


def textbook_sensorless(world: UncertainWorld, states: list[Any]) -> int | None:
    start = frozenset(states)
    depths, waiting = {start: 0}, deque([start])
    while waiting:
        belief = waiting.popleft()
        if all(map(world.is_goal, belief)):
            return depths[belief]
        for action in world.actions(None):
            after = frozenset(to for state in belief for to in world.results(state, action))
            if after not in depths:
                depths[after] = depths[belief] + 1
                waiting.append(after)
    return None


def rows() -> Iterator[Row]:
    for squares in (4, 5):
        world, start = vacuum(squares, True), (0, 2**squares - 1)
        yield race(
            f"AND-OR, depth first, erratic vacuum of {squares} squares",
            PEER,
            lambda w=world, s=start: and_or_search(w, s, "dfs").depth,
            lambda w=world, s=start: textbook_and_or(w, s),
        )
    world, states = vacuum(4, False), [(place, dirt) for place in range(4) for dirt in range(16)]
    yield race(
        "sensorless, breadth first, vacuum of 4 squares",
        PEER,
        lambda: len(sensorless_search(world, states, "bfs").actions),
        lambda: textbook_sensorless(world, states),
    )
