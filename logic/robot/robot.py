"""A simulation and a knowledge base together. The loop itself is in library(robot)."""

from collections.abc import Callable
from operator import index
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

from logic.api.knowledge_base import KnowledgeBase
from logic.engine.errors import BudgetExceeded, PrologError
from logic.robot.scene import Scene
from logic.robot.simulation import RobotError, Simulation
from logic.syntax.terms import Term

if TYPE_CHECKING:
    from logic.explain import Proof

Mind = str | PathLike[str] | KnowledgeBase


class Episode(NamedTuple):
    """`actions` are the simulator's numbers. `outcome` is `success`, `failure` or `timeout`."""

    seed: int
    reward: float
    actions: list[int]
    outcome: str | None


class Robot:
    """A robot in a world, at the start of the episode of `seed`.

    `world`, `full_map` and the `options` are those of a `Simulation`. `mind` is a rule file or a
    knowledge base that defines `action/1`; by default, the bundled file for the world. `steps` and
    `timeout` limit the calls and the seconds that the mind spends on each action.
    """

    def __init__(
        self,
        world: Any,
        mind: Mind | None = None,
        *,
        seed: int | None = 0,
        full_map: bool = False,
        steps: int | None = None,
        timeout: float | None = None,
        **options: Any,
    ) -> None:
        self.simulation = Simulation(world, full_map=full_map, **options)
        self.kb = mind if isinstance(mind, KnowledgeBase) else KnowledgeBase(timeout=timeout)
        self.kb.holds("use_module(library(robot))")
        if not isinstance(mind, KnowledgeBase):
            self.kb.consult(self.simulation.mind if mind is None else mind)
        self._budgets: dict[str, Any] = {"steps": steps, "timeout": timeout}
        self.kb.holds("robot:attach(Simulation, user)", Simulation=self.simulation)
        self.reset(seed)

    def reset(self, seed: int | None = None) -> None:
        """Start an episode, with all forgotten. Without a seed, one is drawn."""
        if seed is not None and index(seed) < 0:
            raise ValueError(f"seed cannot be {seed}")
        if seed is None:
            self._ask("robot:new_episode(_)")
        else:
            self._ask("robot:new_episode(Seed)", Seed=seed)

    def step(self) -> str | None:
        """Take the action that the mind picks, and give its name; None if the episode is over."""
        answer = self._ask("robot:step(Action)")
        return None if answer is None else str(answer["Action"])

    def act(self, action: str) -> None:
        """Take an action of your own choice."""
        self._ask("robot:act(Action)", Action=action)

    def run(
        self, seed: int | None = None, *, observer: Callable[[Scene], object] | None = None
    ) -> Episode:
        """Play out the episode of `seed`, or else the present one.

        `observer` gets a `Scene` before each action, with the plan behind it, and one at the end.
        """
        if seed is not None:
            self.reset(seed)
        while self.simulation.outcome is None:
            if observer is None:
                self.step()
                continue
            action = self._ask("robot:pick(Action)")["Action"]
            observer(self.scene())
            self._ask("robot:act(Action, mind)", Action=action)
        if observer is not None:
            observer(self.scene())
        return self.episode

    @property
    def episode(self) -> Episode:
        """The present one, so far."""
        run = self.simulation
        return Episode(run.seed, run.reward, list(run.actions), run.outcome)

    @property
    def pose(self) -> tuple[int, int, str] | None:
        """As in `pose/3`, or None if the robot does not know it."""
        found = self.kb.once("robot:pose(X, Y, Heading)")
        return None if found is None else (found["X"], found["Y"], found["Heading"])

    def scene(self) -> Scene:
        """What the robot knows and plans. It prints as a map, and is good until the next action."""
        scene: Scene = self._ask("robot:scene(Scene)")["Scene"]
        return scene

    def expected(self) -> dict[str, float]:
        """What the mind's `expected(Measure, Value)` foresees from here, if it has any."""
        goal = "robot:expectations(Pairs)"
        return {str(measure): value for measure, value in self._ask(goal)["Pairs"]}

    def why(self, step: int | None = None) -> Proof:
        """The proof of the next action, or of that of an earlier `step`, counted from 1.

        For an earlier one the episode is played again from its seed, up to the present.
        """
        way = self._ask("robot:rewind(Step, Before, After)", Step="next" if step is None else step)
        self._retake(way["Before"])
        proof = self._explain()
        self._retake(way["After"])
        return proof

    def _retake(self, actions: list[Term]) -> None:
        for action in actions:
            self._ask("robot:retake(Action)", Action=action)

    def _explain(self) -> Proof:
        self._ask("robot:seed_step")
        try:
            proof = self.kb.why("action(Action)", **self._budgets)
        except PrologError as fault:
            raise self._stopped(fault) from None
        if proof is None:
            self._ask("robot:pick(_)")  # raises the error that a step would
            raise RobotError("the rules pick no action while they are watched")
        return proof

    def _ask(self, goal: str, **inputs: Any) -> Any:
        try:
            return self.kb.once(goal, **inputs, **self._budgets)
        except PrologError as fault:
            raise self._stopped(fault) from None
        except BudgetExceeded as spent:
            raise BudgetExceeded(f"step {len(self.simulation.actions) + 1}: {spent}") from None

    def _stopped(self, fault: PrologError) -> Exception:
        """An error of the library's, or one in the rules, which gets the same report."""
        match fault.term:
            case Term("error", (Term("robot_error", (text,)), _)):
                stopped = RobotError(text)
            case _:
                found = self.kb.once("robot:stop_report(Cause, Text)", Cause=str(fault))
                if found is None:
                    return fault
                stopped = RobotError(found["Text"])
        stopped.step, stopped.facts = len(self.simulation.actions) + 1, self.simulation.facts()
        return stopped
