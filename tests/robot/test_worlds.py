"""The cleaning robot, the noisy maze and the slippery floor."""

import random
from statistics import fmean, stdev

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from logic.robot import MapError, Robot, RobotError

WORLDS = ["Logic-Cleaning-v0", "Logic-NoisyMaze-v0", "Logic-Slippery-v0"]
STEPS = {"east": (1, 0), "south": (0, 1), "west": (-1, 0), "north": (0, -1)}


def pillared_room(seed, width, height):
    """Walls stand only at odd places, so they cut nothing off."""
    draw = random.Random(seed)
    rows = [
        "".join("#" if x % 2 and y % 2 and draw.random() < 0.6 else "." for x in range(width))
        for y in range(height)
    ]
    return "S" + "\n".join(rows)[1:]


@pytest.mark.filterwarnings("error:.*WARN", "ignore:The system font")
@pytest.mark.parametrize("name", WORLDS)
def test_a_world_passes_the_checker_of_gymnasium(name, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    check_env(gymnasium.make(name).unwrapped)


@pytest.mark.parametrize("name", WORLDS)
def test_actions_replay_to_the_same_reward(name):
    robot, env = Robot(name), gymnasium.make(name)
    for episode in map(robot.run, range(5000, 5006)):
        env.reset(seed=episode.seed)
        assert sum(env.step(action)[1] for action in episode.actions) == episode.reward


@pytest.mark.parametrize("full_map", [False, True])
@pytest.mark.parametrize(("width", "height"), [(2, 1), (5, 3), (7, 5), (13, 9)])
def test_the_cleaner_covers_the_room_and_docks(width, height, full_map):
    text = pillared_room(width, width, height)
    episode = Robot("Logic-Cleaning-v0", map=text, full_map=full_map).run()
    rows, x, y, covered = text.split(), 0, 0, set()
    for action in episode.actions:
        dx, dy = list(STEPS.values())[action]
        x, y = x + dx, y + dy
        assert rows[y][x] != "#"
        covered.add((x, y))
    assert (episode.outcome, x, y, len(covered)) == ("success", 0, 0, text.count(".") + 1)
    assert len(episode.actions) <= 1.5 * len(covered)


def test_a_room_whose_shortest_tour_is_hard_to_prove_gets_a_good_one():
    text = "...../#..##/...../.#.S./.#.../.#..."
    assert Robot("Logic-Cleaning-v0", map=text, full_map=True, steps=10**7).run().reward > 0


@pytest.mark.parametrize("noise", [0, 0.1, 0.3, 1])
def test_the_belief_in_the_maze_is_that_of_bayes_rule(noise):
    robot = Robot("Logic-NoisyMaze-v0", noise=noise)
    text = robot.simulation.world.map
    for seed in range(4):
        robot.reset(seed)
        belief = dict.fromkeys(text.tiles("."), 1.0)
        while robot.episode.outcome is None:
            for way, sign in map(dict.values, robot.kb.query("sensed(Way, Sign)")):
                for x, y in belief:
                    is_wall = text[x + STEPS[way][0], y + STEPS[way][1]] == "#"
                    belief[x, y] *= 1 - noise if is_wall == (sign == "wall") else noise
            exact = {cell: p / sum(belief.values()) for cell, p in belief.items() if p}
            assert robot.scene().belief == pytest.approx(exact)
            (dx, dy), before, belief = STEPS[robot.step()], belief, dict.fromkeys(belief, 0.0)
            for (x, y), p in before.items():
                to = (x, y) if text[x + dx, y + dy] == "#" else (x + dx, y + dy)
                if text[to] != "G":
                    belief[to] += p
        assert robot.episode.outcome == "success"
        assert robot.pose is None


def test_the_sensors_err_as_often_as_the_noise_says():
    env = gymnasium.make("Logic-NoisyMaze-v0", map="S.G", noise=0.2, max_steps=10**4)
    env.reset(seed=0)
    readings = np.array([env.step(4)[0]["walls"] for _ in range(2000)])
    assert readings.mean(axis=0) == pytest.approx([0.2, 0.8, 0.8, 0.8], abs=0.03)


def test_a_maze_too_large_for_the_filter_is_refused():
    with pytest.raises(RobotError, match="at most 2,500"):
        Robot("Logic-NoisyMaze-v0", map="/".join(["G" + "." * 50] * 50))


def test_the_slippery_floor_is_worth_what_the_runs_give():
    robot = Robot("Logic-Slippery-v0")
    assert robot.expected()["reward"] == pytest.approx(0.705, abs=5e-4)  # the classic 4 x 3 world
    rewards = [robot.run(seed).reward for seed in range(400)]
    assert abs(fmean(rewards) - 0.705) < 3 * stdev(rewards) / len(rewards) ** 0.5


def test_lava_is_no_short_cut_on_a_large_floor():
    robot = Robot("Logic-Slippery-v0", map="LS" + "." * 70 + "G", slip=0)
    assert robot.run().outcome == "success"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("Slippery", "S..\n..\n..G", "map:2: this row has 2 tiles, and the first has 3"),
        ("Slippery", "\nS..\n.x.\n..G", "map:3: tile 2 is 'x'"),
        ("Slippery", "S..\n...", "map:2: the map ends with no G"),
        ("Slippery", "..G\nLLL\nS..", "map:3: tile 1 has no way to a goal"),
        ("Slippery", " \n", "map:1: the map has no rows"),
        ("NoisyMaze", "S.L\n..G", "map:1: tile 3 is 'L'"),
        ("NoisyMaze", "G" * 251, "map:1: a map has at most 250 tiles a side"),
        ("Cleaning", "S.\n.S", "map:2: tile 2 is a second dock"),
        ("Cleaning", "S#.", "map:1: tile 3 has no way to the dock"),
    ],
)
def test_a_malformed_map_names_its_line(name, text, cause):
    with pytest.raises(MapError, match=cause):
        Robot(f"Logic-{name}-v0", map=text)


@pytest.mark.parametrize(
    "saved",
    [b"\xef\xbb\xbfS.L\r\n..G\r\n", b"\n  s.l  \n\n  ..g\n\n", b"S.L\r..G", b"S . L\n.\t.\tG"],
)
def test_a_map_reads_the_same_however_it_was_saved(saved, tmp_path):
    (tmp_path / "floor.txt").write_bytes(saved)
    env = gymnasium.make("Logic-Slippery-v0", map_file=tmp_path / "floor.txt")
    assert env.unwrapped.map.rows == ["S.L", "..G"]
