"""Calls every builtin and library predicate with arguments of every type.

`python -m tests.builtins.wrong_arguments CALLS SEED` prints each call that ends in anything but
success, failure or a Prolog error. It works in the current directory, which should be empty.
"""

import itertools
import os
import random
import signal
import sys
from contextlib import suppress
from importlib import import_module

from logic import BudgetExceeded, Halt, KnowledgeBase, PrologError
from logic.builtins.sources import LIBRARY, SYSTEM, exporters
from logic.engine.foreign import BUILTINS

VALUES = [
    *("_", "foo", "''", "[]", "0", "-1", "3", "1152921504606846975", "-100000000000000000000000"),
    *("1.5", "1r3", '"text"', "f(x)", "f(_, _)", "f()", "[a, b]", "[1, 2]", "[a|_]", "[a|b]"),
    *("[_]", "[f(x)]", "[a-1]", "foo/1", "m:_", "(_, _)", "Cyclic", "Ring", "Frozen", "Object"),
]
SETUP = "Cyclic = f(Cyclic), Ring = [a|Ring], freeze(Frozen, true), ignore(Object = _)"
SECONDS = 20  # for all the calls of one predicate
LEFT_OUT = {"shell", "get_single_char", "trace", "spy", "make", "chdir", "working_directory"}


def predicates():
    for path in LIBRARY.parent.glob("*/predicates.py"):
        import_module(f"logic.{path.parent.name}.predicates")
    found = {*BUILTINS, *exporters(SYSTEM), *exporters(LIBRARY)}
    return sorted(key for key in found if key[0] not in LEFT_OUT)


def arguments(arity, calls, rng):
    if len(VALUES) ** arity <= calls:
        return itertools.product(VALUES, repeat=arity)
    return (rng.choices(VALUES, k=arity) for _ in range(calls))


def fault(name, arity, calls, seed):
    """An internal builtin, whose name starts with $, only has to leave the process alive."""
    kb = KnowledgeBase(stack_limit=1 << 21)
    allowed = Exception if name.startswith("$") else (PrologError, BudgetExceeded, Halt)
    for chosen in arguments(arity, calls, random.Random(f"{seed}{name}")):
        goal = f"{SETUP}, call({', '.join(['Name', *chosen])})"
        try:
            with kb.capture(), kb.capture("user_error"), suppress(allowed):
                kb.holds(goal, Name=name, Object=object(), steps=5_000, timeout=0.05)
        except Exception as error:
            return f"{name}({', '.join(chosen)}): {error!r:.150}"
    return None


def try_each(keys, calls, seed):
    """In a child process, which tells of each predicate as it starts on it, and may not survive."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        for name, arity in keys:
            os.write(writing, b".")
            signal.alarm(SECONDS)
            if found := fault(name, arity, calls, seed):
                print(found, flush=True)
        os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        started = len(pipe.read())
    if status := os.waitpid(child, 0)[1]:
        print("{}/{}: the process ended".format(*keys[started - 1]), status, flush=True)
    return keys[started:]


if __name__ == "__main__":
    waiting = predicates()
    while waiting:
        waiting = try_each(waiting, int(sys.argv[1]), sys.argv[2])
