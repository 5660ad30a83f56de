"""A simulator with a robot in it, which acts by name and perceives facts."""

import sys
import warnings
from contextlib import redirect_stdout
from difflib import get_close_matches
from operator import index
from secrets import randbelow
from typing import Any

import gymnasium
from minigrid.minigrid_env import MiniGridEnv

from logic.builtins.sources import BUNDLED
from logic.errors import InputError
from logic.robot.perception import Perception
from logic.robot.worlds import Moves, TextWorld
from logic.search import MapError
from logic.syntax.terms import String, Term

DEFAULT_MIND = "robot.pl"
FAMILIES = ("MiniGrid-", "Logic-", "BabyAI-")


class RobotError(InputError):
    """A world cannot be opened, or a mind cannot go on.

    In the second case `step` counts from 1, and `facts` are those that held before it.
    """

    step: int | None = None
    facts: list[Term] | None = None

    @property
    def formal(self) -> Any:
        return Term("robot_error", String(self))


def world_names() -> list[str]:
    return sorted(name for name in gymnasium.registry if name.startswith(FAMILIES))


def _near_names(name: str) -> list[str]:
    def stem(text: str) -> str:
        return text.lower().removeprefix("minigrid-").removeprefix("logic-").removesuffix("-v0")

    stems = {stem(known): known for known in world_names()}
    containing = sorted((each for each in stems if stem(name) and stem(name) in each), key=len)
    return [stems[each] for each in containing[:4] or get_close_matches(stem(name), stems, 4)]


def make_environment(name: str, options: dict[str, Any]) -> Any:
    """By its gymnasium name, which may follow a `module:` that registers it."""
    if ":" not in name and name not in gymnasium.registry:
        near = _near_names(name)
        cure = f"did you mean {', '.join(near)}?" if near else "`logic sim --list` names them all"
        raise RobotError(f"unknown environment {name}; {cure}")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # that there is a later version
            return gymnasium.make(name, disable_env_checker=True, **options)
    except MapError:
        raise
    except TypeError as fault:
        refused = [key for key in options if f"keyword argument '{key}'" in str(fault)]
        cause = f"has no option {refused[0]}" if refused else f"cannot be made: {fault}"
        raise RobotError(f"{name} {cause}") from None
    except (gymnasium.error.Error, ImportError, ValueError) as fault:
        raise RobotError(f"{name}: {fault}") from None


class Simulation:
    """`world` is the name of an environment, made with the `options`, or one that you have made.

    `actions` are the simulator's numbers for those taken since `reset`, and `reward` their total.
    `outcome` is None until the episode ends in `success`, `failure` or `timeout`.
    """

    def __init__(self, world: Any, *, full_map: bool = False, **options: Any) -> None:
        if options.get("max_steps", 1) < 1:
            raise RobotError("max_steps must be at least 1")
        if isinstance(world, str):
            self.env = make_environment(str(world), options)
        elif options:
            raise RobotError(f"{', '.join(options)}: options need the name of an environment")
        else:
            self.env = world
        self.world: Any = getattr(self.env, "unwrapped", None)
        if not isinstance(self.world, MiniGridEnv):
            raise RobotError(f"{world} is not a MiniGrid environment")
        is_ours = isinstance(self.world, TextWorld)
        self.mind = BUNDLED / getattr(self.world, "MIND", DEFAULT_MIND)
        self.legal: dict[str, int] = {
            action.name: int(action)
            for action in (Moves if is_ours else self.world.actions)
            if action < self.env.action_space.n
        }
        self.full_map = full_map
        self.perception = Perception(self.world, full_map)
        self.seed = 0
        self.actions: list[int] = []
        self._rewards: list[float] = []
        self.outcome: str | None = None
        self.origin = (0, 0)
        """Where the robot's (0, 0) is in the simulator. Only pictures use it."""

    @property
    def reward(self) -> float:
        return sum(self._rewards, 0.0)

    def reset(self, seed: int | None = None) -> None:
        """Start an episode, with all forgotten. Without a seed, one is drawn."""
        self.seed = randbelow(1 << 31) if seed is None else index(seed)
        try:
            with redirect_stdout(sys.stderr):  # some levels print as they are generated
                observation, _ = self.env.reset(seed=self.seed)
        except (gymnasium.error.Error, ImportError) as fault:
            raise RobotError(str(fault)) from None
        if not isinstance(observation, dict) or "mission" not in observation:
            raise RobotError("the robot needs MiniGrid's own observations, with no wrapper on them")
        self.actions, self._rewards, self.outcome = [], [], None
        self.perception = Perception(self.world, self.full_map)
        self.perception.tell("legal", [Term("legal", name) for name in self.legal])
        x, y = (0, 0) if self.perception.has_map else self.world.agent_pos
        self.origin = int(x), int(y)
        self._perceive(observation, None)

    def act(self, action: str) -> float:
        """Take an action, and give its reward."""
        if self.outcome is not None:
            raise RobotError(f"the episode is over ({self.outcome}); start another")
        if not isinstance(action, str) or action not in self.legal:
            raise RobotError(f"{action} is not an action; this world has {', '.join(self.legal)}")
        observation, reward, terminated, truncated, _ = self.env.step(self.legal[action])
        self.actions.append(self.legal[action])
        self._rewards.append(float(reward))
        if terminated or truncated:
            self.outcome = "timeout" if not terminated else "success" if reward > 0 else "failure"
            self.perception.tell("outcome", [Term("outcome", self.outcome, self.reward)])
        self._perceive(observation, action)
        return float(reward)

    def _perceive(self, observation: dict[str, Any], action: str | None) -> None:
        self.perception.observe(observation, action)
        self.perception.tell("clock", [Term("clock", len(self.actions))])
        self.perception.tell("did", [] if action is None else [Term("did", action)])

    def facts(self) -> list[Term]:
        """All that the robot has been told, or has seen and remembers."""
        return self.perception.facts()
