"""When a machine collects, how its heap grows, and what it says when it runs out."""

from collections import Counter
from typing import Any, Final

import cython

from logic.engine.collector import collect
from logic.engine.errors import error
from logic.engine.heap import MARGIN, StackOverflow
from logic.engine.layout import ALTERNATIVE, PARENT, PREVIOUS, RETURN
from logic.engine.machine import NURSERY, Machine
from logic.engine.program import Program
from logic.engine.reclaim import reclaim
from logic.engine.words import Buffer, Word
from logic.syntax.terms import Term, Var

CHEAP_WORDS: Final = 1 << 21  # up to this much more heap is a good trade for fewer collections
FRAMES_SURVEYED: Final = 1000


@cython.cfunc
@cython.exceptval(-1, check=False)
def make_room(machine: Machine) -> Word:
    """At a port: collect if it is time, and set the limit at which to stop again."""
    program: Program = machine.program
    has_litter: cython.bint = machine.symbols.pressure > machine.symbols.threshold
    due: cython.bint = machine.top > machine.collect_at or used_words(machine) > machine.max_words
    if due or has_litter or program.collect_always:
        collect(machine)
        used: Word = used_words(machine)
        if has_litter:
            used += reclaim(machine) // 8
        if used > machine.max_words - machine.max_words // 8:  # or it would do little but collect
            raise StackOverflow
        allowance: Word = max(NURSERY, machine.top + used + min(4 * used, CHEAP_WORDS))
        machine.collect_at = machine.top + min(allowance, machine.max_words - used)
    wanted: Word = max(machine.collect_at, machine.top) + 2 * MARGIN
    if machine.top + 2 * MARGIN > machine.capacity:
        machine.set_capacity(min(4 * machine.capacity, wanted))
    elif machine.capacity > 4 * wanted:
        machine.set_capacity(wanted)
    machine.limit = max(machine.top, min(machine.collect_at, machine.capacity - MARGIN))
    return 0


@cython.ccall
def used_words(machine: Machine) -> Word:
    """What counts against the stack limit."""
    used: Word = machine.top + machine.trail_top + max(machine.frame, machine.choice)
    if machine.bag_depth:
        bag: Buffer = machine.bags[machine.bag_depth - 1]
        used += bag.size
    return used


@cython.ccall
def overflow_error(machine: Machine) -> Any:
    """A resource error that names the predicate that fills most of the top of the stack."""
    program: Program = machine.program
    addresses: list[int] = [machine.instruction]
    record: Word = machine.frame
    while record and len(addresses) < FRAMES_SURVEYED:
        addresses.append(machine.stack[record + RETURN])
        record = machine.stack[record + PARENT]
    record = machine.choice
    while record and len(addresses) < 2 * FRAMES_SURVEYED:
        addresses.append(machine.stack[record + ALTERNATIVE])
        record = machine.stack[record + PREVIOUS]
    owners = Counter([program.owner(address) for address in addresses])
    ranked = [owner for owner, _ in owners.most_common() if owner is not None]
    ranked.sort(key=_is_built_in)
    culprit = ranked[0].indicator if ranked else Var()
    context = Term("context", culprit, Term("stack_limit", 8 * machine.max_words))
    return error(Term("resource_error", "stack"), context)


def _is_built_in(predicate: Any) -> bool:
    return bool(predicate.module.is_system)
