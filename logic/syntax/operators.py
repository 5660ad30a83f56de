"""Operator tables."""

from collections.abc import Iterator
from typing import Any, Final

import cython

PREFIX: Final = 0
INFIX: Final = 1
POSTFIX: Final = 2
FIXITIES = {
    **dict.fromkeys(("fy", "fx"), PREFIX),
    **dict.fromkeys(("xfx", "xfy", "yfx"), INFIX),
    **dict.fromkeys(("xf", "yf"), POSTFIX),
}

MAX_PRIORITY: Final = 1200
ARGUMENT_PRIORITY: Final = 999

# Its item is replaced whenever any table changes, so that what was read before can be read again.
EDITION = [object()]


@cython.final
@cython.cclass
class Operator:
    """One definition. `left` and `right` are the highest priorities that its operands may have."""

    name: str
    kind: str
    fixity: cython.int
    priority: cython.int
    left: cython.int
    right: cython.int

    def __init__(self, priority: int, kind: str, name: str) -> None:
        self.name = name
        self.kind = kind
        self.fixity = FIXITIES[kind]
        self.priority = priority
        self.left = priority if kind.startswith("y") else priority - 1
        self.right = priority if kind.endswith("y") else priority - 1

    def __reduce__(self) -> tuple[Any, ...]:
        return Operator, (self.priority, self.kind, self.name)


@cython.final
@cython.cclass
class Operators:
    """The operators of one module: its own, and those of its parent that it has not redefined."""

    parent: Operators | None
    _own: dict[str, list[Operator | None]]  # by name, then by fixity

    def __init__(self, parent: Operators | None = None) -> None:
        self.parent = parent
        self._own = {}

    def define(self, priority: int, kind: str, name: str) -> None:
        """As `op/3`, without its permission checks. Priority 0 hides an inherited operator."""
        if kind not in FIXITIES or not 0 <= priority <= MAX_PRIORITY:
            raise ValueError(f"no operator has priority {priority} and kind {kind!r}")
        operator = Operator(priority, kind, name)
        self._own.setdefault(name, [None, None, None])[operator.fixity] = operator
        EDITION[0] = object()

    @cython.ccall
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def find(self, name: str, fixity: cython.int) -> Operator | None:
        """The visible operator of this name that is `PREFIX`, `INFIX` or `POSTFIX`."""
        table: Operators | None = self
        while table is not None:
            entry: list[Operator | None] | None = table._own.get(name) if table._own else None
            if entry is not None:
                operator: Operator | None = entry[fixity]
                if operator is not None:
                    return operator if operator.priority else None
            table = table.parent
        return None

    @cython.ccall
    def is_operator(self, name: str) -> cython.bint:
        table: Operators | None = self
        while table is not None and not (table._own and name in table._own):
            table = table.parent
        return table is not None and (
            self.find(name, INFIX) is not None
            or self.find(name, PREFIX) is not None
            or self.find(name, POSTFIX) is not None
        )

    def __iter__(self) -> Iterator[tuple[int, str, str]]:
        """Every visible operator, as `(priority, kind, name)`."""
        names: dict[str, Any] = {}
        table: Operators | None = self
        while table is not None:
            names.update(table._own)
            table = table.parent
        visible = []
        for name in names:
            for fixity in range(POSTFIX + 1):
                operator = self.find(name, fixity)
                if operator is not None:
                    visible.append((operator.priority, operator.kind, name))
        return iter(visible)

    def definitions(self) -> list[tuple[int, str, str]]:
        """What this table adds to its parent or hides of it, as `define` takes it."""
        return [(o.priority, o.kind, o.name) for entry in self._own.values() for o in entry if o]

    def redefine(self, definitions: Any) -> None:
        """Have these definitions in place of the present ones."""
        self.__setstate__({})
        for definition in definitions:
            self.define(*definition)

    def __reduce__(self) -> Any:
        return "STANDARD" if self is STANDARD else (Operators, (self.parent,), self._own)

    def __setstate__(self, own: dict[str, list[Operator | None]]) -> None:
        self._own = own
        EDITION[0] = object()


def _standard() -> Operators:
    table = Operators()
    for priority, kind, names in (
        (1200, "xfx", ":- --> =>"),
        (1200, "fx", ":- ?-"),
        (1150, "fx", "dynamic discontiguous initialization meta_predicate module_transparent"),
        (1150, "fx", "multifile public table thread_initialization thread_local volatile"),
        (1105, "xfy", "|"),
        (1100, "xfy", ";"),
        (1050, "xfy", "-> *->"),
        (1000, "xfy", ","),
        (900, "fy", "\\+"),
        (800, "xfx", ":="),
        (700, "xfx", "= \\= == \\== =@= \\=@= @< @=< @> @>= =.. is =:= =\\= < =< > >= as >:< :<"),
        (600, "xfy", ":"),
        (500, "yfx", "+ - /\\ \\/"),
        (400, "yfx", "* / // mod rem div rdiv xor << >>"),
        (200, "xfx", "**"),
        (200, "xfy", "^"),
        (200, "fy", "- + \\"),
        (100, "yfx", "."),
        (1, "fx", "$"),
    ):
        for name in names.split():
            table.define(priority, kind, name)
    return table


STANDARD = _standard()
