"""Worked problems R1 to R4."""

from itertools import permutations, product
from statistics import fmean, stdev

import pytest

from logic.robot import Robot
from logic.search import Problem, distances, reachable, solve

STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]
MAZE = "S..#. / .#... / .#.#. / ...#. / #.#.G"


def test_r1_the_vacuum_grid():
    tiles = frozenset(product(range(3), repeat=2))

    def successors(state):
        (x, y), dirt = state
        yield ((x, y), dirt - {(x, y)}), 1
        yield from (((to, dirt), 1) for dx, dy in STEPS if (to := (x + dx, y + dy)) in tiles)

    start = (0, 0), tiles
    assert len(reachable([start], successors).states) == 4608
    problem = Problem(start, successors, lambda state: not state[1], lambda state: len(state[1]))
    assert solve(problem).cost == 17


def test_r2_the_cleaning_tour():
    robot = Robot("Logic-Cleaning-v0", map="S..... / .#..#. / ...#.. / ......", full_map=True)
    assert robot.expected() == {"steps": 22}
    episode = robot.run()
    assert (episode.outcome, len(episode.actions)) == ("success", 22)
    robot.reset(0)
    for letter in "RRDRURRDDDLUDLLULDLUUU":
        assert robot.episode.outcome is None
        robot.act({"R": "east", "D": "south", "L": "west", "U": "north"}[letter])
    assert robot.episode.outcome == "success"


@pytest.mark.parametrize(
    ("noise", "there", "back", "mean"), [(0, 163.8, 91.8, 127.8), (0.1, 177.483, 101.058, 139.271)]
)
def test_r3_the_noisy_maze(noise, there, back, mean):
    steps = [
        Robot("Logic-NoisyMaze-v0", "kb/wanderer.pl", map=text, noise=noise).expected()["steps"]
        for text in (MAZE, MAZE.translate(str.maketrans("SG", "GS")))
    ]
    assert [*steps, fmean(steps)] == pytest.approx([there, back, mean], abs=1e-3)
    assert Robot("Logic-NoisyMaze-v0", map=MAZE).expected() == {"steps_if_not_lost": 8}


def test_r3_runs_take_the_steps_that_are_expected():
    robot = Robot("Logic-NoisyMaze-v0", "kb/wanderer.pl", map=MAZE)
    steps = [len(robot.run(seed).actions) for seed in range(80)]
    assert abs(fmean(steps) - 177.483) < 3 * stdev(steps) / len(steps) ** 0.5


def vehicles(n):
    def options(x, y, state):
        """Where one vehicle may end, and the square of the one that it hops."""
        yield (x, y), None
        for dx, dy in STEPS:
            yield (x + dx, y + dy), None
            if (x + dx, y + dy) in state:
                yield (x + 2 * dx, y + 2 * dy), (x + dx, y + dy)

    def successors(state):
        for joint in product(*(list(options(*square, state)) for square in state)):
            ends = tuple(end for end, _ in joint)
            hopped = [square for _, square in joint if square]
            if (
                all(1 <= x <= n and 1 <= y <= n for x, y in ends)
                and len(set(ends)) == n
                and len(set(hopped)) == len(hopped)
                and all(ends[state.index(square)] == square for square in hopped)
            ):
                yield ends, 1

    start = tuple((i, 1) for i in range(1, n + 1))
    return start, tuple((n - i + 1, n) for i in range(1, n + 1)), successors


@pytest.mark.parametrize(("n", "states", "optimum"), [(2, 12, 2), (3, 504, 4)])
def test_r4_vehicles(n, states, optimum):
    start, goal, successors = vehicles(n)
    assert len(reachable([start], successors).states) == states
    assert solve(Problem(start, successors, goal.__eq__), "bfs").cost == optimum


def test_r4_only_the_least_distance_is_admissible():
    _, goal, successors = vehicles(3)
    exact = distances(reachable([goal], successors), goal)  # every joint move can be undone
    assert set(exact) == set(permutations(product((1, 2, 3), repeat=2), 3))

    def apart(state):
        return [abs(x - gx) + abs(y - gy) for (x, y), (gx, gy) in zip(state, goal, strict=True)]

    too_high = [sum(join(apart(s)) > exact[s] for s in exact) for join in (sum, max, min)]
    assert too_high == [489, 130, 0]
