"""What the engine has used, and asking it to collect."""

import os
import time
from typing import Any

from logic.engine.clauses import sweep
from logic.engine.errors import domain_error
from logic.engine.foreign import ATOM, MACHINE, OUT, builtin
from logic.engine.machine import Machine
from logic.engine.memory import used_words

_STARTED = time.time()


class Readings(dict[str, int]):
    """The last value of each key that also reports the change since then."""


@builtin("statistics", MACHINE, ATOM, OUT)
def statistics(machine: Machine, key: str) -> Any:
    """Value is the engine's use of a resource: cputime, runtime, walltime, inferences, ..."""
    program = machine.program
    clocks = {
        "runtime": time.process_time() * 1000,
        "system_time": os.times().system * 1000,
        "walltime": (time.time() - _STARTED) * 1000,
        "real_time": time.time(),
    }
    if key in clocks:
        now, readings = int(clocks[key]), program.state(Readings)
        before = readings.get(key, int(_STARTED) if key == "real_time" else 0)
        readings[key] = now
        return [now, now - before]
    used = 8 * used_words(machine)
    values = {
        "cputime": time.process_time(),
        "process_cputime": time.process_time(),
        "epoch": _STARTED,
        "process_epoch": _STARTED,
        "inferences": program.inferences + sum(m.granted - m.fuel for m in program.machines),
        "stack": used,
        "stack_limit": program.stack_limit,
        "globalused": 8 * machine.top,
        "localused": 8 * max(machine.frame, machine.choice),
        "trailused": 8 * machine.trail_top,
        "memory": [used + 8 * program.store.top, 0],
        "program_space": 8 * program.store.top,
        "atoms": len(program.symbols.atoms),
        "predicates": len(program.predicates),
        "modules": len(program.modules),
        "collections": program.collections,
    }
    if key not in values:
        raise domain_error("key", key)
    return values[key]


@builtin("garbage_collect", MACHINE, control=True)
def garbage_collect(machine: Machine) -> None:
    """Collects the heap now."""
    machine.collect_at = machine.limit = 0


@builtin("garbage_collect_atoms", MACHINE, control=True)
@builtin("garbage_collect_clauses", MACHINE, control=True)
def garbage_collect_atoms(machine: Machine) -> None:
    """Frees the atoms, Python objects and erased clauses that nothing uses."""
    sweep(machine.program)
    machine.symbols.threshold = -1
    machine.limit = 0
