"""Ending a program."""

from typing import Any

from logic.builtins.messages import describe
from logic.builtins.stream_table import Streams
from logic.engine.errors import Halt, PrologError
from logic.engine.foreign import INTEGER, MACHINE, MODULE, TERM, builtin
from logic.engine.machine import Machine
from logic.engine.program import Module
from logic.engine.query import solve_once


class LastGoals(list[tuple[Module, Any]]):
    """What `at_halt/1` has asked for."""


@builtin("at_halt", MACHINE, MODULE, TERM)
def at_halt(machine: Machine, module: Module, goal: Any) -> None:
    """halt/1 will run Goal first."""
    machine.program.state(LastGoals).append((module, goal))


@builtin("halt", MACHINE, INTEGER)
def halt(machine: Machine, status: int) -> None:
    """Ends the program with this exit status. From Python it raises `Halt`."""
    program, goals = machine.program, machine.program.state(LastGoals)
    while goals:
        module, goal = goals.pop(0)
        try:
            solve_once(program, module, goal, [], machine.budget)
        except PrologError as fault:
            program.state(Streams).error.write(f"at_halt/1: {describe(program, fault.term)}\n")
    raise Halt(status)


@builtin("halt", MACHINE)
def halt_normally(machine: Machine) -> None:
    """Ends the program with status 0."""
    halt(machine, 0)
