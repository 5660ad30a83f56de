"""The builtins behind library(robot). A simulation is an opaque object to Prolog."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from logic.bridge import instance_of
from logic.engine.errors import PrologError, error
from logic.engine.foreign import ATOM, ITEMS, OUT, TERM, builtin, host_builtin
from logic.robot.scene import Scene
from logic.robot.simulation import RobotError, Simulation
from logic.search import MapError
from logic.search.arguments import SETTINGS
from logic.syntax.terms import String, Term

SIMULATION = instance_of("simulation", Simulation)


def _ball(fault: Exception) -> PrologError:
    return error(Term("robot_error", String(fault)), Term("explanation", str(fault)))


@contextmanager
def _as_prolog_errors() -> Iterator[None]:
    try:
        yield
    except (RobotError, MapError) as fault:
        raise _ball(fault) from None


@host_builtin("$simulation", TERM, SETTINGS, OUT)
def simulation(world: Any, settings: dict[str, Any]) -> Simulation:
    """Simulation is of the World, which is an environment or the name of one."""
    with _as_prolog_errors():
        return Simulation(world, **settings | {"full_map": settings.get("full_map") == "true"})


@builtin("$reset_simulation", SIMULATION, TERM, OUT, OUT)
def reset(run: Simulation, seed: Any) -> tuple[int, list[Term]]:
    """Starts the episode of Seed, or of any if that is not a number, in which the Facts hold."""
    with _as_prolog_errors():
        run.reset(seed if isinstance(seed, int) else None)
    return run.seed, run.perception.changes()[1]


@builtin("$act", SIMULATION, ATOM, OUT, OUT)
def act(run: Simulation, action: str) -> tuple[list[Term], list[Term]]:
    """Takes an Action, after which the facts of Gone no longer hold and those of New do."""
    try:
        run.act(action)
    except RobotError as fault:
        raise _ball(fault) from None
    return run.perception.changes()


@builtin("$scene", SIMULATION, TERM, ITEMS, ITEMS, OUT)
def scene(run: Simulation, aim: Any, plan: list[Any], belief: list[Any]) -> Scene:
    """Scene has the text of an Aim, a Plan, and a Belief, which is a list of [X, Y, Chance]."""
    return Scene(run, str(aim), plan, {(x, y): chance for x, y, chance in belief})


@builtin("$scene_text", instance_of("scene", Scene), OUT)
def scene_text(shown: Scene) -> String:
    """Text is a picture of the Scene."""
    return String(shown)
