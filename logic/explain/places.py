"""Where a clause or a Python predicate was written."""

from inspect import unwrap
from typing import NamedTuple

from logic.builtins.loader import Sources
from logic.engine.clauses import clauses_of, decode
from logic.engine.program import Predicate, Program


class Place(NamedTuple):
    """A file as it was named to `consult`, or `<text>` for a text given to `load`, and a line."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def clause_place(program: Program, number: int, line: int) -> Place | None:
    """The place for what `position_of` gives. An asserted clause has none."""
    return Place(program.state(Sources).numbered[number].name, line) if number else None


def function_place(program: Program, predicate: Predicate | None) -> Place | None:
    """Where the function behind a Python predicate starts, if Python knows."""
    if predicate is None or "foreign" not in predicate.properties:
        return None
    [clause] = clauses_of(program, predicate)
    callback = decode(program, predicate, clause)[-1].args[0]
    code = getattr(unwrap(callback.function), "__code__", None)
    return None if code is None else Place(code.co_filename, code.co_firstlineno)
