"""Truth tables."""

from itertools import product
from typing import Any, NamedTuple

from logic.display import aligned
from logic.errors import TooLarge
from logic.limits import check_room
from logic.sat.formulas import Formula, formula, spelled

MOST_ATOMS = 20
CELL_WORDS = 6  # in a row, in its text, and as a Prolog term


class TruthTable(NamedTuple):
    """A row has the value of each atom and then of each formula. The row of all false is first."""

    atoms: list[Any]
    formulas: list[Formula]
    rows: list[tuple[bool, ...]]

    def __str__(self) -> str:
        titles = [*map(spelled, self.atoms), *map(str, self.formulas)]
        lines = [titles, *(["T" if value else "F" for value in row] for row in self.rows)]
        return "\n".join(aligned(lines))


def truth_table(*sources: Any) -> TruthTable:
    """One table for all the formulas. Atoms come in order of appearance."""
    formulas = list(map(formula, sources))
    atoms = formula(formulas).atoms
    if len(atoms) > MOST_ATOMS:
        raise TooLarge(f"a truth table has at most {MOST_ATOMS} atoms, not {len(atoms)}")
    size = 1 << len(atoms)
    check_room(size * CELL_WORDS * (len(atoms) + len(formulas)), "the truth table")
    halves = [size >> i for i in range(1, len(atoms) + 1)]
    patterns = (int(("0" * half + "1" * half) * (size // half // 2), 2) for half in halves)
    columns = dict(zip(atoms, patterns, strict=True))
    results = [f"{each.columns(columns, (1 << size) - 1):0{size}b}" for each in formulas]
    inputs = enumerate(product((False, True), repeat=len(atoms)))
    return TruthTable(
        atoms, formulas, [(*row, *(r[i] == "1" for r in results)) for i, row in inputs]
    )
