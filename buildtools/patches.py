"""Two changes to the C that Cython writes, for what Python has no way to say.

`threaded` gives each instruction of the dispatch loop its own jump to the next. A C `switch` in a
loop takes two jumps an instruction, and all opcodes share the one that is hard to predict. With GNU
C's computed goto, `continue` goes straight to the case that the `switch` would have picked.

`untraced` keeps the engine's functions out of the Python traceback of a `PrologError`. To the user
they are noise, and each costs as much as a `catch/3` and a `throw/1`. The first stays, as Cython's
`except` takes for granted that there is one.
"""

import re

LOOP = re.compile(
    r"(?P<fetch>__pyx_v_opcode = [^;]*;)(?:\s|/\*.*?\*/)*switch \(__pyx_v_opcode\) \{"
    r"(?P<cases>.*?)(?P<again>__pyx_L\d+_continue):;",
    re.DOTALL,
)
CASE = re.compile(r"case (\w+):")
OPCODES = 128
ADDS_FRAME = re.compile(r"static void __Pyx_AddTraceback\([^)]*\) \{")
SKIP = """PyObject *kind, *raised, *frames; PyErr_Fetch(&kind, &raised, &frames);
    int skips = frames && !strcmp(((PyTypeObject *) kind)->tp_name, "PrologError");
    PyErr_Restore(kind, raised, frames); if (skips) return;"""


def untraced(source: str) -> str:
    return ADDS_FRAME.sub(lambda opening: opening[0] + SKIP, source)


def threaded(source: str) -> str:
    """The C source with its loop threaded. A source that has no such loop is an error."""
    loop = LOOP.search(source)
    if loop is None:
        raise ValueError("Cython did not turn the dispatch loop into a switch")
    handled = {int(number, 0) for number in CASE.findall(loop["cases"])}
    labels = ", ".join(f"&&opcode_{n if n in handled else 'other'}" for n in range(OPCODES))
    jump = f"{{ {loop['fetch']} goto *opcodes[__pyx_v_opcode]; }}"
    cases = CASE.sub(lambda case: f"{case[0]} opcode_{int(case[1], 0)}:", loop["cases"])
    cases = cases.replace("default:", "default: opcode_other:")
    cases = cases.replace(f"goto {loop['again']};", jump)
    table = f"static const void *const opcodes[] = {{{labels}}};"
    head = source[loop.start() : loop.start("cases")]
    return source[: loop.start()] + table + head + cases + jump + source[loop.end() :]
