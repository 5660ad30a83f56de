"""Compare many generated programs with SWI-Prolog, and shrink those that differ.

python -m tests.conformance.hunt FIRST_SEED LAST_SEED
"""

import random
import re
import sys

from tests.conformance.programs import Generator, Program
from tests.conformance.systems import CASE_MARK, COLLECTING, OURS, SWIPL, differences

SECONDS = 2
DELIMITER = re.compile(r"[()\[\]|;,]|:-|\*?->|\.$")


def disagreements(program):
    """Reports of the cases that differ; none for a program that SWI-Prolog cannot finish."""
    expected = SWIPL.run(program.text, seconds=SECONDS)
    if "\n[swipl " in expected or expected.count(CASE_MARK) != len(program.goals):
        return []
    found = (system.run(program.text, seconds=5 * SECONDS) for system in (OURS, COLLECTING))
    return next((differences(expected, text) for text in found if text != expected), [])


def simpler_texts(text):
    """The text with one goal or argument left out or made trivial."""
    starts = [0]
    for delimiter in DELIMITER.finditer(text + "." * (not text.endswith("."))):
        if delimiter[0] in "([":
            starts.append(delimiter.end())
            continue
        before, after = text[: starts.pop()], text[delimiter.start() :]
        if delimiter[0] == ",":
            yield before + after[1:]
        yield from (before + trivial + after for trivial in (" true", "0"))
        if delimiter[0] not in ")]":
            starts.append(delimiter.end())


def simpler_programs(program, index):
    """Changes to one of the goals and clauses, which are counted in that order."""
    lines = program.goals + program.clauses
    for texts in [[], *([text] for text in simpler_texts(lines[index]))]:
        if sum(map(len, texts)) < len(lines[index]):
            changed = lines[:index] + texts + lines[index + 1 :]
            goals = len(program.goals) - (index < len(program.goals) and not texts)
            yield Program(changed[goals:], changed[:goals])


def shrink(program):
    """A small program that still loads in both systems and still differs."""

    def differs(candidate):
        reports = disagreements(candidate)
        return reports and not reports[0].startswith("case loading")

    for _ in range(2):
        index = 0
        while index < len(program.goals + program.clauses):
            simpler = next(filter(differs, simpler_programs(program, index)), None)
            program, index = (simpler, index) if simpler else (program, index + 1)
    return program


def report(program):
    small = shrink(program)
    return small.text + "\n".join(disagreements(small))


if __name__ == "__main__":
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        generated = Generator(random.Random(seed)).program()
        if disagreements(generated):
            print(f"% seed {seed}\n{report(generated)}\n", flush=True)
