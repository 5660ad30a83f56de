"""The log of a proof, kept as cells, and terms cut down to a size that can be shown.

A proof that walks a long list mentions each of its tails. As cells they share their memory, and as
Python lists they would not. So a goal becomes a Python value only when someone asks for it.

`library/system/watch.pl` writes a log as an open list of `node(Call, How, Children)`.
"""

from typing import Any, Final

import cython

from logic.engine.cells import (
    ATOM,
    LIST,
    Cell,
    argument,
    deref,
    functor_arity,
    functor_of,
    is_compound,
    tag,
)
from logic.engine.convert import to_term
from logic.engine.errors import type_error
from logic.engine.heap import Heap
from logic.engine.images import Image
from logic.engine.program import Program
from logic.engine.unify import unify
from logic.engine.words import Buffer, Word
from logic.syntax.terms import compound, prepend

ELISION = "..."
PARTS_SHOWN: Final = 40  # of each argument of a goal
NO_LIMIT: Final = 1 << 40


@cython.ccall
def abridged_goal(heap: Heap, goal: Cell) -> Any:
    """A goal as a Python value, with `...` for the far parts of a large argument."""
    goal = deref(heap.words, goal)
    if not is_compound(goal):
        return to_term(heap, goal)
    left: Buffer = Buffer()
    left.push(0)
    key: Cell = functor_of(heap.words, goal)
    arguments: list[Any] = []
    i: Word
    for i in range(functor_arity(key)):
        left.words[0] = PARTS_SHOWN
        arguments.append(_abridged(heap, argument(heap.words, goal, i), left))
    return compound(heap.symbols.name(key), tuple(arguments))


@cython.cfunc
def _abridged(heap: Heap, cell: Cell, left: Buffer) -> Any:
    """Each level uses up a part, which bounds the recursion."""
    left.words[0] -= 1
    if not is_compound(cell):
        return to_term(heap, cell)
    if left.words[0] < 0:
        return ELISION
    parts: list[Any] = []
    if tag(cell) == LIST:
        while tag(cell) == LIST and (left.words[0] > 0 or not parts):
            parts.append(_abridged(heap, argument(heap.words, cell, 0), left))
            cell = argument(heap.words, cell, 1)
        return prepend(parts, _abridged(heap, cell, left))
    key: Cell = functor_of(heap.words, cell)
    i: Word
    for i in range(functor_arity(key)):
        if i >= PARTS_SHOWN:
            parts.append(ELISION)
            break
        parts.append(_abridged(heap, argument(heap.words, cell, i), left))
    return compound(heap.symbols.name(key), tuple(parts))


@cython.ccall
def key_of_goal(heap: Heap, goal: Cell) -> tuple[str, int]:
    """The name and arity of a dereferenced callable term."""
    if tag(goal) == ATOM:
        return heap.symbols.name(goal), 0
    if not is_compound(goal):
        raise type_error("callable", to_term(heap, goal))
    key: Cell = functor_of(heap.words, goal)
    return heap.symbols.name(key), functor_arity(key)


@cython.ccall
def list_items(heap: Heap, cell: Cell, most: Word) -> list[Any]:
    """The first cells of a list, which may be open."""
    found: list[Any] = []
    cell = deref(heap.words, cell)
    while tag(cell) == LIST and len(found) < most:
        found.append(argument(heap.words, cell, 0))
        cell = argument(heap.words, cell, 1)
    return found


@cython.final
@cython.cclass
class Log:
    """A heap of its own for the images of one proof, which it holds on to for their atoms."""

    program: Program
    heap: Heap
    images: list[Any]

    def __init__(self, program: Program) -> None:
        self.program = program
        self.heap = Heap(program.symbols, NO_LIMIT)
        self.images = []

    def load(self, image: Image) -> int:
        self.images.append(image)
        return image.load(self.heap)

    def items(self, cell: Cell) -> list[int]:
        return list_items(self.heap, cell, self.heap.top)  # which only a cycle would pass

    def parts(self, cell: Cell) -> list[int]:
        """The arguments of a term."""
        if not is_compound(cell):
            return []
        count: Word = functor_arity(functor_of(self.heap.words, cell))
        return [argument(self.heap.words, cell, i) for i in range(count)]

    def key(self, cell: Cell) -> tuple[str, int]:
        return key_of_goal(self.heap, cell)

    def term(self, cell: Cell) -> Any:
        return to_term(self.heap, cell)

    def abridged(self, cell: Cell) -> Any:
        return abridged_goal(self.heap, cell)

    def bind(self, left: Cell, right: Cell) -> None:
        unify(self.heap, left, right)

    def unifiable(self, left: Cell, right: Cell) -> bool:
        mark: Word = self.heap.begin_trial()
        fits: cython.bint = unify(self.heap, left, right)
        self.heap.end_trial(mark)
        return fits
