"""The atoms and the Python objects that a program's cells refer to by number."""

from sys import getsizeof
from typing import Any, Final

import cython

from logic.engine.cells import ATOM, NIL, NO_CELL, PREDEFINED_ATOMS, Cell, number_of, numbered
from logic.engine.words import Buffer, Word, pop

ENTRY_BYTES: Final = 100  # about what a table entry and a small object take
NARROW_CODES: Final = 256
LEAST_THRESHOLD: Final = 1 << 22


@cython.final
@cython.cclass
class Symbols:
    """Two tables with free lists. `reclaim` empties the entries that no cell mentions."""

    names: list[Any]
    atoms: dict[str, Cell]
    free_atoms: Buffer
    characters: Buffer  # the atom of each narrow character, or NO_CELL; `reclaim` empties it
    objects: list[Any]
    free_objects: Buffer
    pressure: Word  # bytes added since the last reclaim
    threshold: Word

    def __init__(self) -> None:
        self.names = [PREDEFINED_ATOMS[cell] for cell in sorted(PREDEFINED_ATOMS)]
        self.atoms = {name: numbered(n, ATOM) for n, name in enumerate(self.names)}
        del self.atoms[self.names[number_of(NIL)]]
        self.free_atoms = Buffer()
        self.characters = Buffer()
        self.objects = [None]  # the cell of number 0 would look like any small word, and never die
        self.free_objects = Buffer()
        self.pressure = 0
        self.threshold = LEAST_THRESHOLD

    @cython.ccall
    def atom(self, name: str) -> Cell:
        known = self.atoms.get(name)
        if known is not None:
            return known
        cell: Cell = numbered(_enter(self.names, self.free_atoms, name), ATOM)
        self.atoms[name] = cell
        self.pressure += ENTRY_BYTES + len(name)
        return cell

    @cython.ccall
    @cython.inline
    @cython.exceptval(-1, check=False)
    def character(self, code: Word) -> Cell:
        """The atom of one character."""
        if code < self.characters.size and self.characters.words[code] != NO_CELL:
            return self.characters.words[code]
        return self.new_character(code)

    @cython.cfunc
    def new_character(self, code: Word) -> Cell:
        if code >= NARROW_CODES:
            return self.atom(chr(code))
        while self.characters.size <= code:
            self.characters.push(NO_CELL)
        self.characters.words[code] = self.atom(chr(code))
        return self.characters.words[code]

    @cython.ccall
    @cython.inline
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def name(self, cell: Cell) -> str:
        """The text of an atom, or the name of a functor."""
        name: str = self.names[number_of(cell)]
        return name

    @cython.ccall
    def box(self, value: object, cell_kind: Word) -> Cell:
        """A new cell for a Python object. Equal objects may have different cells."""
        return self.box_sized(value, cell_kind, object_size(value))

    @cython.ccall
    def box_sized(self, value: object, cell_kind: Word, size: Word) -> Cell:
        self.pressure += ENTRY_BYTES + size
        return numbered(_enter(self.objects, self.free_objects, value), cell_kind)

    @cython.ccall
    @cython.inline
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def unbox(self, cell: Cell) -> Any:
        return self.objects[number_of(cell)]


@cython.cfunc
def object_size(value: Any) -> Word:
    if isinstance(value, str):
        return len(value)
    size: Word = getsizeof(value, 0)
    return size


@cython.cfunc
def weight(value: Any) -> Word:
    """Roughly the bytes that an object holds."""
    return ENTRY_BYTES + object_size(value)


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
@cython.boundscheck(False)
@cython.wraparound(False)
def _enter(table: list[Any], free: Buffer, value: object) -> Word:
    if free.size:
        number: Word = pop(free)
        table[number] = value
        return number
    table.append(value)
    return len(table) - 1
