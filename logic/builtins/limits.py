"""What `library(time)` and `call_with_inference_limit/3` stand on."""

import time
from typing import Any

from logic.engine.errors import domain_error, type_error
from logic.engine.foreign import ATOM, CELL, INTEGER, MACHINE, NUMBER, OUT, OUT_CELL, TERM, builtin
from logic.engine.images import Image
from logic.engine.limits import Alarm, Limits
from logic.engine.machine import Machine

MOST = 1 << 60  # inferences or seconds


@builtin("$allow_inferences", MACHINE, INTEGER)
def allow_inferences(machine: Machine, count: int) -> None:
    """Raises inference_limit_exceeded after Count more, unless it is to be raised before."""
    machine.local(Limits).allow(max(0, min(count, MOST)))


@builtin("$inference_ceiling", MACHINE, OUT)
def inference_ceiling(machine: Machine) -> int:
    """Ceiling is the count of inferences at which the query is to be stopped."""
    return int(machine.local(Limits).ceiling)


@builtin("$set_inference_ceiling", MACHINE, INTEGER)
def set_inference_ceiling(machine: Machine, ceiling: int) -> None:
    """Puts back what '$inference_ceiling'/1 gave."""
    machine.local(Limits).set_ceiling(max(0, min(ceiling, 4 * MOST)))


def _alarm(machine: Machine, term: Any) -> Alarm:
    if type(term) is not Alarm:
        raise type_error("alarm", term)
    if term not in machine.local(Limits).alarms:
        raise domain_error("alarm", term)
    return term


ALARM = TERM.refined("alarm", _alarm)


def _due(seconds: Any) -> float:
    return time.monotonic() + float(max(-MOST, min(seconds, MOST)))


@builtin("$alarm", MACHINE, NUMBER, CELL, ATOM, OUT)
def new_alarm(machine: Machine, seconds: Any, goal: int, remove: str) -> Alarm:
    """Alarm will run Goal after so many seconds."""
    alarm = Alarm(Image(machine.program.store, machine, goal), _due(seconds), remove != "true")
    machine.local(Limits).alarms[alarm] = None
    return alarm


@builtin("$remove_alarm", MACHINE, TERM)
def remove_alarm(machine: Machine, alarm: Any) -> None:
    """Forgets an alarm."""
    del machine.local(Limits).alarms[_alarm(machine, alarm)]


@builtin("$set_alarm", ALARM, ATOM)
def set_alarm(alarm: Alarm, status: str) -> None:
    """Makes an alarm `scheduled` or `inactive`."""
    alarm.status = status


@builtin("$move_alarm", ALARM, NUMBER)
def move_alarm(alarm: Alarm, seconds: Any) -> None:
    """Makes an alarm due so many seconds from now."""
    alarm.due = _due(seconds)


@builtin("$alarms", MACHINE, OUT)
def alarms(machine: Machine) -> list[Alarm]:
    """Alarms are those of this query."""
    return list(machine.local(Limits).alarms)


@builtin("$alarm_state", MACHINE, ALARM, OUT, OUT_CELL, OUT)
def alarm_state(machine: Machine, alarm: Alarm) -> tuple[float, int, str]:
    """Alarm is to run Goal at the time At, and has this Status."""
    return time.time() + alarm.due - time.monotonic(), alarm.goal.load(machine), alarm.status
