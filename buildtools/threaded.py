"""Give each instruction of the dispatch loop its own jump to the next.

A C `switch` in a loop takes two jumps an instruction, and all opcodes share the one that is hard to
predict. Python has no way to write GNU C's computed goto, so the build puts it into the C that
Cython makes of `while True: opcode = code[p]; if opcode == ...`. The meaning does not change:
`continue` goes straight to the case that the `switch` would have picked.
"""

import re

LOOP = re.compile(
    r"(?P<fetch>__pyx_v_opcode = [^;]*;)(?:\s|/\*.*?\*/)*switch \(__pyx_v_opcode\) \{"
    r"(?P<cases>.*?)(?P<again>__pyx_L\d+_continue):;",
    re.DOTALL,
)
CASE = re.compile(r"case (\w+):")
OPCODES = 128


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
