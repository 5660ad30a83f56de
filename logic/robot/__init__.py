"""A robot that perceives, reasons and acts in the MiniGrid simulator. Needs the extra `sim`.

Importing this package registers our own worlds with gymnasium.
"""

from logic.extras import require

require("gymnasium", "sim")
require("minigrid", "sim")

from logic.robot.animation import Animation  # noqa: E402
from logic.robot.robot import Episode, Robot  # noqa: E402
from logic.robot.scene import Scene  # noqa: E402
from logic.robot.simulation import RobotError, Simulation, world_names  # noqa: E402
from logic.robot.worlds import Cleaning, NoisyMaze, Slippery  # noqa: E402
from logic.search import MapError  # noqa: E402

__all__ = [
    "Animation",
    "Cleaning",
    "Episode",
    "MapError",
    "NoisyMaze",
    "Robot",
    "RobotError",
    "Scene",
    "Simulation",
    "Slippery",
    "world_names",
]
