"""Three worlds of our own: gymnasium environments on MiniGrid, with maps from text.

Their robot moves a tile east, south, west or north in one step, or waits.
"""

from enum import IntEnum
from numbers import Real
from os import PathLike
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces
from minigrid.core.actions import Actions
from minigrid.core.grid import Grid
from minigrid.core.mission import MissionSpace
from minigrid.core.world_object import Floor, Goal, Lava, Wall
from minigrid.minigrid_env import MiniGridEnv

from logic.robot.maps import FLOOR, GOAL, LAVA, MEANINGS, START, STEPS, WALL, TextMap, Tile
from logic.syntax.terms import Term

Outcome = tuple[Any, Any, bool, bool, dict[str, Any]]

DIRT, DOCK = "yellow", "blue"  # the colours of floor that stand for them
STEPS_A_TILE = 200


class Moves(IntEnum):
    """The first four are numbered as MiniGrid numbers headings."""

    east = 0
    south = 1
    west = 2
    north = 3
    wait = 4


def _probability(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise ValueError(f"{name} must be a probability, from 0 to 1, not {value!r}")
    return float(value)


class TextWorld(MiniGridEnv):
    """`map` is the text of a map, and `map_file` the path of one."""

    MISSION: ClassVar[str]
    MAP: ClassVar[str]
    SYMBOLS: ClassVar[str]
    MIND: ClassVar[str]
    FLOORS: ClassVar[dict[str, str]] = {}
    """The kind of cell that each colour of floor stands for."""

    def __init__(
        self,
        map: str | None = None,
        map_file: str | PathLike[str] | None = None,
        max_steps: int | None = None,
        **options: Any,
    ) -> None:
        if map_file is None:
            self.map = TextMap(self.MAP if map is None else map, self.SYMBOLS)
        elif map is None:
            self.map = TextMap.read(map_file, self.SYMBOLS)
        else:
            raise ValueError("give a map or a map_file, not both")
        self.entrances = self._entrances()
        width, height, mission = self.map.width, self.map.height, self.MISSION
        super().__init__(
            MissionSpace(lambda: mission),
            width=width + 2,
            height=height + 2,
            max_steps=STEPS_A_TILE * width * height if max_steps is None else max_steps,
            **options,
        )
        self.action_space = spaces.Discrete(len(Moves))

    def _entrances(self) -> list[Tile]:
        """The tiles on which the robot may start: those marked, or else any floor."""
        entrances = self.map.tiles(START) or self.map.needed(START + FLOOR)
        self.map.require_ways(entrances, self.map.needed(GOAL), "a goal")
        return entrances

    def _gen_grid(self, width: int, height: int) -> None:
        self.grid = Grid(width, height)
        self.grid.wall_rect(0, 0, width, height)
        for symbol, kind in ((WALL, Wall), (GOAL, Goal), (LAVA, Lava)):
            for x, y in self.map.tiles(symbol):
                self.grid.set(x, y, kind())
        self.agent_pos = self.entrances[self.np_random.integers(len(self.entrances))]
        self.agent_dir = 0

    def step(self, action: Any) -> Outcome:
        if Moves(action) is Moves.wait:
            return super().step(Actions.done)
        self.agent_dir = self._heading(int(action))
        return super().step(Actions.forward)

    def _heading(self, meant: int) -> int:
        return meant

    def facts(self) -> list[Term]:
        """What the robot is told of how this world works."""
        return [Term("entrance", x, y) for x, y in self.entrances]


class Cleaning(TextWorld):
    """Every tile is dirty until the robot has been on it. The run ends at the dock, `S`, once all
    are clean. The view is MiniGrid's, and also shows the tile underfoot."""

    MISSION = "clean the room and return to the dock"
    MAP = "S..... / .#..#. / ...#.. / ......"
    SYMBOLS = WALL + FLOOR + START
    MIND = "cleaner.pl"
    FLOORS: ClassVar = {DIRT: "dirt", DOCK: "dock"}

    def _entrances(self) -> list[Tile]:
        dock, *others = self.map.needed(START)
        if others:
            raise self.map.fault(others[0], "is a second dock")
        self.map.require_ways(self.map.needed(FLOOR), [dock], "the dock")
        return [dock]

    def _gen_grid(self, width: int, height: int) -> None:
        super()._gen_grid(width, height)
        self.dirt = set(self.map.tiles(FLOOR))
        for x, y in self.dirt:
            self.grid.set(x, y, Floor(DIRT))
        self.grid.set(*self.entrances[0], Floor(DOCK))

    def gen_obs(self) -> Any:
        observation = super().gen_obs()  # type: ignore[no-untyped-call]
        if tuple(self.agent_pos) == self.entrances[0]:
            observation["image"][self.agent_view_size // 2, -1] = Floor(DOCK).encode()
        return observation

    def step(self, action: Any) -> Outcome:
        observation, _, _, truncated, info = super().step(action)
        here = int(self.agent_pos[0]), int(self.agent_pos[1])
        if here in self.dirt:
            self.dirt.remove(here)
            self.grid.set(*here, None)
        is_done = not self.dirt and here == self.entrances[0]
        return observation, self._reward() if is_done else 0, is_done, truncated, info

    def facts(self) -> list[Term]:
        return []


class NoisyMaze(TextWorld):
    """The robot has the map, but sees nothing. Four sensors say whether there is a wall to the
    east, south, west and north, and each is wrong with the probability `noise`."""

    MISSION = "find out where you are and get to the goal"
    MAP = """
        ...#.....#.
        .#.#.###...
        .#...#...#.
        .#####.###.
        ...#...#...
        ##.#.###.##
        .....#....G
    """
    SYMBOLS = WALL + FLOOR + START + GOAL
    MIND = "maze.pl"

    def __init__(self, map: str | None = None, noise: float = 0.1, **options: Any) -> None:
        self.noise = _probability("noise", noise)
        super().__init__(map, **{"highlight": False, **options})
        mission = MissionSpace(lambda: NoisyMaze.MISSION)
        self.observation_space = spaces.Dict(walls=spaces.MultiBinary(4), mission=mission)

    def gen_obs(self) -> Any:
        x, y = self.agent_pos
        walls = [isinstance(self.grid.get(x + dx, y + dy), Wall) for dx, dy in STEPS]
        is_wrong = self.np_random.random(len(walls)) < self.noise
        return {"walls": (is_wrong != walls).astype(np.int8), "mission": self.mission}

    def facts(self) -> list[Term]:
        return [*super().facts(), Term("noise", self.noise)]


class Slippery(TextWorld):
    """With the probability `slip`, a move goes to the left or the right of where it was meant to.

    The goal pays 1, lava -1, and either ends the run. A step costs 0.04 on a map of up to 12 tiles,
    and less in proportion on a larger one, where lava would otherwise be the cheapest way out. The
    robot is always given the map and its place on it.
    """

    MISSION = "avoid the lava and get to the goal"
    MAP = "...G / .#.L / S..."
    SYMBOLS = WALL + FLOOR + START + GOAL + LAVA
    MIND = "slippery.pl"

    def __init__(self, map: str | None = None, slip: float = 0.2, **options: Any) -> None:
        self.slip = _probability("slip", slip)
        super().__init__(map, **{"highlight": False, **options})
        step = -0.04 * min(1, 12 / (self.map.width * self.map.height))
        self.payoffs = {"step": step, "goal": 1, "lava": -1}

    def _heading(self, meant: int) -> int:
        draw = self.np_random.random()
        return meant if draw >= self.slip else (meant + (1 if draw < self.slip / 2 else -1)) % 4

    def step(self, action: Any) -> Outcome:
        observation, _, terminated, truncated, info = super().step(action)
        x, y = self.agent_pos
        prize = self.payoffs[MEANINGS[self.map[x, y]]] if terminated else 0
        return observation, self.payoffs["step"] + prize, terminated, truncated, info

    def facts(self) -> list[Term]:
        payoffs = [Term("payoff", *each) for each in self.payoffs.items()]
        return [*super().facts(), Term("slip", self.slip), *payoffs]


for _world in (Cleaning, NoisyMaze, Slippery):
    gymnasium.register(f"Logic-{_world.__name__}-v0", f"{__name__}:{_world.__name__}")
