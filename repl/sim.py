"""`logic sim ENV`: run a robot in a simulated world."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from math import isfinite
from pathlib import Path
from statistics import fmean, stdev
from time import sleep
from typing import TYPE_CHECKING, Any, TextIO

from logic.progress import Progress
from repl.options import add_budget, count, given, picture, positive, seconds
from repl.status import ANSWERED, NO_ANSWER

if TYPE_CHECKING:
    from logic.robot import Episode, Robot, Scene

Observer = Callable[["Scene"], object]
WORLD_OPTIONS = ("map_file", "noise", "slip", "max_steps")


def command_line() -> ArgumentParser:
    parser = ArgumentParser(prog="logic sim", description="Run a robot in a simulated world.")
    add = parser.add_argument
    add("world", nargs="?", metavar="ENV", help="such as MiniGrid-DoorKey-8x8-v0")
    add("--list", action="store_true", help="print the names of the environments")
    add("--kb", metavar="FILE", help="the rules that define action/1, in place of the bundled ones")
    add("--show-kb", action="store_true", help="print the bundled rules, to start your own from")
    add("--episodes", type=positive, default=1, metavar="N")
    add("--seed", type=count, default=0, metavar="S", help="episode k, from 0, uses S+k")
    add("--json", action="store_true", help="print one object an episode")
    add_budget(parser, "calls", " on one action")
    add = parser.add_argument_group("watching").add_argument
    add("--watch", action="store_true", help="show what the robot knows and plans at each step")
    add(
        "--delay", type=seconds, default=0.15, metavar="SECONDS", help="between steps in a terminal"
    )
    add("--gif", type=picture(".gif"), metavar="OUT", help="save the same as an animation")
    add("--why", type=positive, metavar="STEP", help="print the proof of that step's action")
    add("--shell", action="store_true", help="open the shell in the world, and run nothing")
    add = parser.add_argument_group("the world").add_argument
    add("--full-map", action="store_true", help="give the robot the whole map, and its place")
    add("--max-steps", type=positive, metavar="N", help="the actions that an episode may take")
    add("--map", dest="map_file", metavar="FILE", help="for a Logic- world")
    add("--noise", type=float, metavar="P", help="for Logic-NoisyMaze-v0; the default is 0.1")
    add("--slip", type=float, metavar="P", help="for Logic-Slippery-v0; the default is 0.2")
    return parser


def main(arguments: list[str]) -> int:
    parser = command_line()
    options = parser.parse_args(arguments)
    if options.world is None and not options.list:
        parser.error("name an environment; --list prints them")
    if options.shell and (options.json or options.watch or options.gif or options.why):
        parser.error("--shell does not go with --json, --watch, --gif or --why")
    from logic.robot import Robot, Simulation, world_names

    if options.list:
        print("\n".join(world_names()))
        return ANSWERED
    if options.show_kb:
        print(Simulation(options.world).mind.read_text("utf-8"), end="")
        return ANSWERED
    settings = given(options, "seed", "full_map", "steps", "timeout", *WORLD_OPTIONS)
    if options.shell:
        from repl.shell import run_shell

        run_shell(Robot(options.world, options.kb, **settings).kb)
        return ANSWERED
    results = sys.stdout
    with redirect_stdout(sys.stderr):  # what the rules write is no result
        return _run(Robot(options.world, options.kb, **settings), options, results)


def _run(robot: Robot, options: Namespace, results: TextIO) -> int:
    episodes, expectations = [], []
    is_quiet = not options.watch and not results.isatty()
    with _observer(options) as observer, Progress("episodes", options.episodes, is_quiet) as bar:
        for number in range(options.episodes):
            if number:
                robot.reset(options.seed + number)
            expectations.append(robot.expected())
            episodes.append(robot.run(observer=observer))
            print(_report(robot, expectations[-1], options), file=results, flush=True)
            bar.advance()
    print(_summary(episodes, expectations), file=sys.stderr)
    return ANSWERED if any(each.outcome == "success" for each in episodes) else NO_ANSWER


def _report(robot: Robot, expected: dict[str, float], options: Namespace) -> str:
    episode = robot.episode
    steps = len(episode.actions)
    proof = robot.why(options.why) if options.why and options.why <= steps else None
    if options.why and proof is None:
        print(f"seed {episode.seed} has no step {options.why}", file=sys.stderr)
    if options.json:
        finite = {measure: value for measure, value in expected.items() if isfinite(value)}
        line = episode._asdict() | ({"expected": finite} if finite else {})
        return json.dumps(line | ({"why": json.loads(proof.json())} if proof else {}))
    names = {number: name for name, number in robot.simulation.legal.items()}
    return (
        f"seed {episode.seed}: {episode.outcome} in {steps} steps, reward {episode.reward:.6g}\n"
        f"  {' '.join(names[number] for number in episode.actions)}"
    ) + (f"\n{proof}" if proof else "")


def _summary(episodes: list[Episode], expectations: list[dict[str, float]]) -> str:
    """The means of the runs, with their standard errors, beside what the mind foresaw."""
    successes = sum(each.outcome == "success" for each in episodes)
    lines = [f"{successes} of {len(episodes)} succeeded"]
    foreseen = {
        measure: fmean(each[measure] for each in expectations)
        for measure in expectations[0]
        if all(measure in each for each in expectations)
    }
    measured: dict[str, list[float]] = {
        "steps": [len(each.actions) for each in episodes],
        "reward": [each.reward for each in episodes],
    }
    for measure, values in measured.items():
        if len(values) > 1 or measure in foreseen:
            error = f" ± {stdev(values) / len(values) ** 0.5:.2g}" if len(values) > 1 else ""
            beside = f", expected {foreseen.pop(measure):.6g}" if measure in foreseen else ""
            lines.append(f"{measure}: {fmean(values):.6g}{error}{beside}")
    return "\n".join(lines + [f"{name}: expected {value:.6g}" for name, value in foreseen.items()])


@contextmanager
def _observer(options: Namespace) -> Iterator[Observer | None]:
    with ExitStack() as stack:
        observers = [stack.enter_context(_terminal(options.delay))] if options.watch else []
        if options.gif:
            observers.append(stack.enter_context(_recording(options.gif)))
        yield (lambda scene: [observe(scene) for observe in observers]) if observers else None


@contextmanager
def _recording(path: Path) -> Iterator[Observer]:
    """A run that stops on an error is saved too, as far as it got."""
    from logic.robot import Animation

    animation = Animation()
    try:
        yield animation
    finally:
        if animation.frames:
            animation.save(path)
        if animation.dropped:
            print(f"{path} has only the first {len(animation.frames):,} frames", file=sys.stderr)


@contextmanager
def _terminal(delay: float) -> Iterator[Observer]:
    """Each episode is redrawn in place in a terminal, and printed frame by frame elsewhere."""
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    console = Console(stderr=True)
    live: Any = None

    def show(scene: Scene) -> None:
        nonlocal live
        if not console.is_terminal:
            print(scene, end="\n\n", file=sys.stderr)
            return
        if live is None:
            live = Live(console=console, auto_refresh=False, redirect_stdout=False)
            live.start()
        live.update(Text.assemble(*scene.marks(), no_wrap=True, overflow="crop"), refresh=True)
        sleep(delay)
        if scene.simulation.outcome is not None:
            live.stop()
            live = None

    try:
        yield show
    finally:
        if live is not None:
            live.stop()
