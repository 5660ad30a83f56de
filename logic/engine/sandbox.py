"""The limits on time and memory of a sandboxed program.

A builtin cannot be stopped half-way, so the limits hold in two ways. The clock and the memory are
looked at before each builtin, each step of big arithmetic, and every few calls. And no one of those
is given more than it can finish quickly: integers, texts and terms each have a greatest size.
"""

from sys import getsizeof
from time import monotonic
from typing import Any, Final

from logic.engine.errors import BudgetExceeded, resource_error
from logic.engine.signals import let_others_run
from logic.syntax.terms import Term

TALLY_SECONDS: Final = 0.002  # between two counts of the memory in use
PREDICATE_BYTES: Final = 700  # of Python objects, and as much for a module
NODE_BYTES: Final = 64  # of a subterm as a Python value


class Quota:
    """The bytes that a program may hold: clauses, tables, atoms, texts and the stacks of queries.

    A program that is over its quota, as the host may have made it, can run but cannot grow.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.next_tally = 0.0
        self.lasting = 0  # the bytes outside the stacks at the last tally
        self.symbol_bytes = 0
        self.pressure = 0
        self.threshold = 0

    def tally(self, program: Any) -> None:
        lasting, earlier = self._lasting(program), self.lasting
        self.lasting = lasting
        stacks = sum(map(_stack_bytes, program.machines))
        if stacks > self.limit or (lasting > earlier and lasting + stacks > self.limit):
            raise BudgetExceeded("the memory budget is spent")

    def accept(self, program: Any) -> None:
        """Hold no query to account for what the host has added."""
        self.lasting = self._lasting(program)

    def _lasting(self, program: Any) -> int:
        symbols = program.symbols
        if symbols.pressure < self.pressure or symbols.threshold != self.threshold:  # a reclaim
            live = sum(map(getsizeof, symbols.names)) + sum(map(getsizeof, symbols.objects))
            self.symbol_bytes, self.threshold = live - symbols.pressure, symbols.threshold
        self.pressure = symbols.pressure
        records = len(program.predicates) + len(program.module_list)
        others = sum(s.held_bytes() for s in program.states.values() if hasattr(s, "held_bytes"))
        in_symbols = self.symbol_bytes + symbols.pressure
        return int(8 * program.store.top + PREDICATE_BYTES * records + in_symbols + others)


def _stack_bytes(machine: Any) -> int:
    bags = sum(bag.size for bag in machine.bags[: machine.bag_depth])
    return int(8 * (machine.top + machine.trail_top + max(machine.frame, machine.choice) + bags))


def patrol(machine: Any) -> None:
    """Let Ctrl-C in, and stop a query that is past its time or its program's quota."""
    let_others_run()
    now, budget = monotonic(), machine.budget
    if budget is not None and budget.running and budget.is_timed and now > budget.deadline:
        budget.check()
    quota = machine.program.states.get(Quota)
    if quota is not None and now > quota.next_tally:
        quota.next_tally = now + TALLY_SECONDS
        quota.tally(machine.program)


def check_written_size(term: Any, limit: int) -> None:
    """Refuse a term that is too large once each shared part is counted wherever it occurs."""
    sizes: dict[int, int] = {}
    pending = [term] if type(term) in (Term, list) else []
    while pending:
        whole = pending[-1]
        if id(whole) in sizes:
            pending.pop()
            continue
        height, parts = len(pending), whole.args if type(whole) is Term else whole
        size = NODE_BYTES * len(parts) + (len(whole.name) if type(whole) is Term else 0)
        for part in parts:
            if type(part) is int:
                size += part.bit_length() >> 1
            elif isinstance(part, str):
                size += len(part)
            elif type(part) is not Term and type(part) is not list:
                size += sum(n.bit_length() for n in _ratio(part)) >> 1
            elif id(part) in sizes:
                size += sizes[id(part)]
            else:
                pending.append(part)
        if size > limit:
            raise resource_error("memory")
        if len(pending) == height:
            sizes[id(pending.pop())] = size


def _ratio(value: Any) -> tuple[int, ...]:
    return (value.numerator, value.denominator) if type(value).__name__ == "Fraction" else ()
