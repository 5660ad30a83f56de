"""The locks of `with_mutex/2`. A wait is spent in Prolog, where budgets and Ctrl-C reach it."""

from threading import get_ident

from logic.engine.foreign import ATOM, MACHINE, builtin
from logic.engine.machine import Machine


class Mutexes(dict[str, list[int]]):
    """For each name that is held, its thread, once for each time that it took it."""


@builtin("$try_lock", MACHINE, ATOM)
def try_lock(machine: Machine, name: str) -> bool:
    """Takes the mutex Name, unless another thread has it."""
    holders = machine.program.state(Mutexes).setdefault(name, [])
    if holders and holders[0] != get_ident():
        return False
    holders.append(get_ident())
    return True


@builtin("$unlock", MACHINE, ATOM)
def unlock(machine: Machine, name: str) -> None:
    """Lets go of the mutex Name once."""
    mutexes = machine.program.state(Mutexes)
    holders = mutexes.pop(name, [])[1:]
    if holders:
        mutexes[name] = holders
