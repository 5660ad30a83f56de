"""Global variables.

The program keeps each value as an image. A query that uses one has it in a box on its own heap,
out of reach of backtracking, so reading takes no copy and `nb_setarg/3` can change it in place.
Such changes go back into the image when the query ends or another one asks.
"""

from typing import Any, Final

import cython

from logic.engine.cells import (
    CONS,
    NIL,
    PAIR,
    Cell,
    argument,
    first_argument,
    is_compound,
    is_pointer,
)
from logic.engine.errors import existence_error
from logic.engine.foreign import ATOM, HELD, MACHINE, OUT, builtin, held
from logic.engine.images import Image, duplicate
from logic.engine.machine import Machine
from logic.engine.tabling.freshness import note_outside_read
from logic.engine.unify import unify
from logic.engine.words import Word

UNSET: Final = CONS  # a functor cell is never a term


@cython.final
@cython.cclass
class Globals:
    images: dict[str, Image]
    users: list[Any]  # the Boxes of the open queries

    def __init__(self) -> None:
        self.images = {}
        self.users = []


@cython.final
@cython.cclass
class Box:
    root: Word  # its index among the machine's roots
    image: Image | None  # what its value was loaded from or saved as
    mutations: Word  # the machine's count at that time


@cython.final
@cython.cclass
class Boxes:
    """One query's view of the global variables."""

    machine: Machine
    shared: Globals
    boxes: dict[str, Box]

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.shared = machine.program.state(Globals)
        self.shared.users.append(self)
        self.boxes = {}

    def release(self) -> None:
        for name in self.boxes:
            self.save(name)
        self.shared.users.remove(self)

    @cython.cfunc
    def save(self, name: str) -> None:
        """Write back a value that may have been changed in place."""
        machine: Machine = self.machine
        box: Box | None = self.boxes.get(name)
        if box is None or box.mutations == machine.mutations:
            return
        box.mutations = machine.mutations
        value: Cell = argument(machine.words, machine.roots.words[box.root], 1)
        if is_compound(value) and box.image is self.shared.images.get(name):
            box.image = self.shared.images[name] = Image(machine.program.store, machine, value)

    @cython.cfunc
    def box(self, name: str) -> Box:
        """A pair on the heap: the value, and the one that was last set for good."""
        box: Box | None = self.boxes.get(name)
        if box is None:
            box = self.boxes[name] = Box.__new__(Box)
            box.image, box.mutations = None, 0
            box.root = self.machine.roots.push(self.machine.new_pair(CONS, UNSET, UNSET))
            self.machine.freeze()
        return box

    @cython.cfunc
    def fill(self, box: Box, image: Image | None, value: Cell) -> None:
        machine: Machine = self.machine
        index: Word = first_argument(machine.roots.words[box.root])
        machine.words[index] = machine.words[index + 1] = value
        box.image, box.mutations = image, machine.mutations
        if is_pointer(value):
            machine.freeze()

    @cython.cfunc
    def place(self, name: str) -> Word:
        """The heap index of the variable's value, which is brought up to date."""
        other: Boxes
        for other in self.shared.users:
            if other is not self:
                other.save(name)
        box: Box = self.box(name)
        image: Image | None = self.shared.images.get(name)
        if box.image is not image:
            self.fill(box, image, UNSET if image is None else image.load(self.machine))
        return first_argument(self.machine.roots.words[box.root])


@cython.ccall
def temporary_values(machine: Machine) -> Cell:
    """The list of `Name-Value` for the variables that `b_setval/2` has set on this machine."""
    values: Cell = NIL
    boxes: Boxes | None = machine.locals.get(Boxes)
    box: Box
    for name, box in boxes.boxes.items() if boxes is not None else ():
        index: Word = first_argument(machine.roots.words[box.root])
        if machine.words[index] != machine.words[index + 1]:
            pair: Cell = machine.new_pair(PAIR, machine.symbols.atom(name), machine.words[index])
            values = machine.new_pair(CONS, pair, values)
    return values


@cython.cfunc
def _link(machine: Machine, name: str, value: Cell) -> None:
    boxes: Boxes = machine.local(Boxes)
    image = boxes.shared.images[name] = Image(machine.program.store, machine, value)
    boxes.fill(boxes.box(name), image, value)


@builtin("nb_linkval", MACHINE, ATOM, HELD)
def nb_linkval(machine: Machine, name: str) -> None:
    """Sets a global variable for good, to Value itself."""
    _link(machine, name, held(machine, 1))


@builtin("nb_setval", MACHINE, ATOM, HELD)
def nb_setval(machine: Machine, name: str) -> None:
    """Sets a global variable for good, to a copy of Value."""
    _link(machine, name, duplicate(machine, held(machine, 1), True))


@builtin("b_setval", MACHINE, ATOM, HELD)
def b_setval(machine: Machine, name: str) -> None:
    """Sets a global variable until backtracking."""
    set_temporarily(machine, name, held(machine, 1))


@cython.ccall
def set_temporarily(machine: Machine, name: str, value: Cell) -> None:
    boxes: Boxes = machine.local(Boxes)
    machine.assign(boxes.place(name), value)


@cython.cfunc
def _value(machine: Machine, name: str) -> Cell:
    note_outside_read(machine.program)
    boxes: Boxes = machine.local(Boxes)
    index: Word = boxes.place(name)
    return machine.words[index]


@builtin("$global", MACHINE, ATOM, HELD)
def global_value(machine: Machine, name: str) -> bool:
    """Value is that of a global variable; fails if it has none."""
    value: Cell = _value(machine, name)
    return value != UNSET and unify(machine, held(machine, 1), value)


@builtin("b_getval", MACHINE, ATOM, HELD)
@builtin("nb_getval", MACHINE, ATOM, HELD)
def nb_getval(machine: Machine, name: str) -> bool:
    """Value is that of a global variable."""
    value: Cell = _value(machine, name)
    if value == UNSET:
        raise existence_error("variable", name)
    return unify(machine, held(machine, 1), value)


@builtin("$global_names", MACHINE, OUT)
def global_names(machine: Machine) -> list[str]:
    """Names are those of the global variables that may have a value."""
    boxes: Boxes = machine.local(Boxes)
    return list(boxes.shared.images.keys() | boxes.boxes.keys())


@builtin("nb_delete", MACHINE, ATOM)
def nb_delete(machine: Machine, name: str) -> None:
    """Removes a global variable."""
    boxes: Boxes = machine.local(Boxes)
    boxes.shared.images.pop(name, None)
    boxes.fill(boxes.box(name), None, UNSET)
