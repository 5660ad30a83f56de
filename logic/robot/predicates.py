"""The builtins behind library(robot). A simulation is an opaque object to Prolog."""

from typing import Any

from logic.bridge import instance_of, served
from logic.engine.foreign import ATOM, ITEMS, MACHINE, OUT, TERM, builtin, host_builtin
from logic.robot.scene import Scene
from logic.robot.simulation import Simulation
from logic.search.arguments import SETTINGS
from logic.syntax.terms import String, Term

SIMULATION = instance_of("simulation", Simulation)


@host_builtin("$simulation", MACHINE, TERM, SETTINGS, OUT)
@served
def simulation(_: Any, world: Any, settings: dict[str, Any]) -> Simulation:
    """Simulation is of the World, which is an environment or the name of one."""
    return Simulation(world, **settings | {"full_map": settings.get("full_map") == "true"})


@builtin("$reset_simulation", MACHINE, SIMULATION, TERM, OUT, OUT)
@served
def reset(_: Any, run: Simulation, seed: Any) -> tuple[int, list[Term]]:
    """Starts the episode of Seed, or of any if that is not a number, in which the Facts hold."""
    run.reset(seed if isinstance(seed, int) else None)
    return run.seed, run.perception.changes()[1]


@builtin("$act", MACHINE, SIMULATION, ATOM, OUT, OUT)
@served
def act(_: Any, run: Simulation, action: str) -> tuple[list[Term], list[Term]]:
    """Takes an Action, after which the facts of Gone no longer hold and those of New do."""
    run.act(action)
    return run.perception.changes()


@builtin("$scene", SIMULATION, TERM, ITEMS, ITEMS, OUT)
def scene(run: Simulation, aim: Any, plan: list[Any], belief: list[Any]) -> Scene:
    """Scene has the text of an Aim, a Plan, and a Belief, which is a list of [X, Y, Chance]."""
    return Scene(run, str(aim), plan, {(x, y): chance for x, y, chance in belief})


@builtin("$scene_text", instance_of("scene", Scene), OUT)
def scene_text(shown: Scene) -> String:
    """Text is a picture of the Scene."""
    return String(shown)
