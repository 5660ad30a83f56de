"""The robot's time for an action, against forty steps of the simulator and against BabyAI's bot.

`python -m bench.robot [SEED]` prints how often it succeeds on 100 seeds from SEED instead.
"""

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from io import StringIO
from statistics import fmean
from time import process_time
from typing import Any

import gymnasium
from minigrid.utils.baby_ai_bot import BabyAIBot

from bench.measure import RUNS, Row
from logic.robot import Episode, Robot

FAMILIES = """DoorKey-8x8 DoorKey-16x16 LavaCrossingS9N2 LavaCrossingS9N3 LavaCrossingS11N5
    SimpleCrossingS9N3 SimpleCrossingS11N5 UnlockPickup BlockedUnlockPickup KeyCorridorS3R3
    KeyCorridorS4R3 KeyCorridorS5R3 KeyCorridorS6R3 FourRooms MultiRoom-N6""".split()
TIMED = """MiniGrid-DoorKey-8x8 MiniGrid-LavaCrossingS9N2 MiniGrid-UnlockPickup
    MiniGrid-KeyCorridorS3R3 MiniGrid-DoorKey-16x16 MiniGrid-FourRooms MiniGrid-MultiRoom-N6
    Logic-Cleaning Logic-NoisyMaze Logic-Slippery""".split()
LEVELS = ["BabyAI-KeyCorridorS4R3-v0", "BabyAI-UnlockPickup-v1", "BabyAI-FindObjS7-v0"]
SEEDS = range(5000, 5030)
ALLOWANCE = 40  # steps of the simulator


def replay(env: Any, episode: Episode) -> tuple[float, float]:
    """The seconds that the simulator alone takes to reset and to step."""
    start = process_time()
    env.reset(seed=episode.seed)
    ready = process_time()
    if sum(env.step(action)[1] for action in episode.actions) != episode.reward:
        raise AssertionError(f"seed {episode.seed} replays to another reward")
    return ready - start, process_time() - ready


def per_action(name: str) -> Row:
    """All that an episode takes beyond the simulator's own work counts as ours."""
    robot, env, ours, simulator = (
        Robot(name),
        gymnasium.make(name, disable_env_checker=True),
        [],
        [],
    )
    for _ in range(RUNS):
        start = process_time()
        episodes = [robot.run(seed) for seed in SEEDS]
        whole = process_time() - start
        resets, steps = map(sum, zip(*(replay(env, each) for each in episodes), strict=True))
        actions = sum(len(each.actions) for each in episodes)
        ours.append(1000 * (whole - resets - steps) / actions)
        simulator.append(1000 * steps / actions)
    peer = f"{ALLOWANCE} simulator steps"
    return Row(f"{name}, an action", peer, min(ours), ALLOWANCE * min(simulator), "ms")


def against_bot(name: str) -> Row:
    """Whole episodes, the simulator included. The bot reads the level's parsed instruction."""
    robot, env = Robot(name), gymnasium.make(name, disable_env_checker=True)

    def bot(seed: int) -> Any:
        env.reset(seed=seed)
        expert, is_over = BabyAIBot(env), False
        while not is_over:
            _, reward, terminated, truncated, _ = env.step(expert.replan())
            is_over = terminated or truncated
        return reward

    times: tuple[list[float], list[float]] = ([], [])
    for _ in range(RUNS):
        for play, taken in zip((lambda seed: robot.run(seed).reward, bot), times, strict=True):
            start = process_time()
            with redirect_stdout(StringIO()):
                if not all(map(play, SEEDS)):
                    raise AssertionError(f"{name}: an episode failed")
            taken.append(1000 * (process_time() - start) / len(SEEDS))
    return Row(f"{name}, an episode", "BabyAI's bot", *map(min, times), "ms")


def rows() -> Iterator[Row]:
    yield from (per_action(f"{name}-v0") for name in TIMED)
    yield from map(against_bot, LEVELS)


def successes(first: int) -> None:
    print("| world | succeeded | in lava | mean actions | mean reward |\n|---|--:|--:|--:|--:|")
    for name in (f"MiniGrid-{family}-v0" for family in FAMILIES):
        robot, env, episodes, burnt = Robot(name), gymnasium.make(name), [], 0
        for seed in range(first, first + 100):
            episodes.append(robot.run(seed))
            replay(env, episodes[-1])
            underfoot = env.unwrapped.grid.get(*env.unwrapped.agent_pos)
            burnt += underfoot is not None and underfoot.type == "lava"
        won = sum(each.reward > 0 for each in episodes)
        actions = fmean(len(each.actions) for each in episodes)
        reward = fmean(each.reward for each in episodes)
        print(f"| {name} | {won} | {burnt} | {actions:.1f} | {reward:.3f} |", flush=True)


if __name__ == "__main__":
    successes(int(sys.argv[1]) if sys.argv[1:] else 0)
