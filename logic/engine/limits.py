"""Alarms and inference limits. They act between two refills, so other queries pay nothing."""

from time import monotonic
from typing import Any, Final

import cython

from logic.engine.control import enter_system, image_of, interrupt, throw
from logic.engine.images import Image
from logic.engine.machine import Machine
from logic.engine.words import Word

UNLIMITED: Final = 1 << 62


class Alarm:
    """A goal to run at a time, if it is `scheduled` then."""

    def __init__(self, goal: Image, due: float, is_kept: bool) -> None:
        self.goal = goal
        self.due = due
        self.is_kept = is_kept  # whether it stays known after it has gone off
        self.status = "scheduled"

    def __repr__(self) -> str:
        return f"<alarm>({id(self):#x})"


class Running(list[Any]):
    """The Limits of the machines that are now running, the innermost last."""


@cython.final
@cython.cclass
class Limits:
    """One query's. The first builtin to ask for them makes them, while the machine runs."""

    machine: Machine
    running: Any
    spent: Word  # inferences, up to the last refill
    ceiling: Word
    alarms: dict[Any, None]

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.running = machine.program.state(Running)
        self.running.append(self)
        self.spent, self.ceiling = 0, UNLIMITED
        self.alarms = {}

    def release(self) -> None:
        if self in self.running:
            self.running.remove(self)

    @cython.cfunc
    def enter(self, fuel: Word) -> Word:
        """Note that the machine runs; give how much of the fuel it may have."""
        self.running.append(self)
        return max(0, min(fuel, self.ceiling - self.spent))

    @cython.cfunc
    def leave(self, used: Word) -> None:
        self.spent += used
        self.release()

    def allow(self, inferences: int) -> None:
        """Stop the running machine after so many more, unless it is to stop before."""
        machine: Machine = self.machine
        self.set_ceiling(
            min(self.ceiling, self.spent + machine.granted - machine.fuel + inferences)
        )

    def set_ceiling(self, ceiling: Word) -> None:
        machine: Machine = self.machine
        self.ceiling = ceiling
        excess: Word = max(0, self.spent + machine.granted - ceiling)
        machine.fuel -= excess
        machine.granted -= excess


@cython.cfunc
def enforce(machine: Machine) -> None:
    """Have a paused machine act on a limit that is reached: its own, or that of one it runs for."""
    running: Any = machine.program.states.get(Running)
    if running is None:
        return
    own: Limits | None = machine.locals.get(Limits)
    if own is not None and own.spent > own.ceiling:
        own.ceiling = UNLIMITED
        throw(machine, image_of(machine.program, "inference_limit_exceeded"))
        return
    now = monotonic()
    limits: Limits
    for limits in running if own is None else [*running, own]:
        due = [a for a in limits.alarms if a.status == "scheduled" and a.due <= now]
        if due:
            alarm = min(due, key=_due_time)
            alarm.status = "done"
            if not alarm.is_kept:
                del limits.alarms[alarm]
            goal: Image = alarm.goal
            interrupt(machine, 0, machine.instruction)
            enter_system(machine, "$ring", (goal.load(machine),))
            return


def _due_time(alarm: Alarm) -> float:
    return alarm.due
