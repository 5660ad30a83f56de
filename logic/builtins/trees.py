"""Searching the trees of library(assoc) and library(rbtrees), which keep their own balance."""

from typing import Final

import cython

from logic.engine.cells import (
    NO_CELL,
    STRUCTURE,
    Cell,
    argument,
    first_argument,
    functor_arity,
    functor_of,
    tag,
)
from logic.engine.foreign import HELD, MACHINE, builtin, held
from logic.engine.machine import Machine
from logic.engine.unify import order_of, unify
from logic.engine.words import Buffer, Word, Words, copy_words

# The arguments of t(Key, Value, Balance, Left, Right) and of Colour(Left, Key, Value, Right).
AVL_ARITY: Final = 5
AVL_KEY: Final = 0
AVL_LEFT: Final = 3
RED_BLACK_ARITY: Final = 4
RED_BLACK_KEY: Final = 1
RED_BLACK_LEFT: Final = 0


@builtin("$tree_lookup", MACHINE, HELD, HELD, HELD)
def tree_lookup(machine: Machine) -> bool:
    """The tree under Root maps Key to Value."""
    node: Cell = _search(machine, held(machine, 0), held(machine, 1))
    if node == NO_CELL:
        return False
    return unify(machine, held(machine, 2), machine.words[_value_index(machine.words, node)])


@builtin("$tree_replace", MACHINE, HELD, HELD, HELD, HELD, HELD)
def tree_replace(machine: Machine) -> bool:
    """The tree under Root maps Key to Old, and the one under NewRoot maps it to New."""
    node: Cell = _search(machine, held(machine, 0), held(machine, 1))
    if node == NO_CELL:
        return False
    index: Word = _value_index(machine.words, node)
    old: Cell = machine.words[index]
    copy: Cell = _changed(machine, node, index - first_argument(node), held(machine, 3))
    path: Buffer = machine.scratch
    i: Word
    for i in range(path.size - 2, -1, -2):
        copy = _changed(machine, path.words[i], path.words[i + 1], copy)
    return unify(machine, held(machine, 2), old) and unify(machine, held(machine, 4), copy)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _search(machine: Machine, node: Cell, key: Cell) -> Cell:
    """The key's node, or NO_CELL. `scratch` gets each node above it, and the side taken there."""
    heap: Words = machine.words
    path: Buffer = machine.scratch
    path.size = 0
    while tag(node) == STRUCTURE and path.size < machine.top:  # a longer path is a cycle
        arity: Word = functor_arity(functor_of(heap, node))
        is_avl: cython.bint = arity == AVL_ARITY
        left: Word = AVL_LEFT if is_avl else RED_BLACK_LEFT
        if not (is_avl or (arity == RED_BLACK_ARITY and tag(argument(heap, node, 0)) == STRUCTURE)):
            break
        here: Cell = argument(heap, node, AVL_KEY if is_avl else RED_BLACK_KEY)
        order: Word = order_of(machine, key, here)
        if order == 0:
            return node
        side: Word = left if order < 0 else arity - 1
        path.push(node)
        path.push(side)
        node = argument(heap, node, side)
    return NO_CELL


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _value_index(heap: Words, node: Cell) -> Word:
    """In either kind of node the value follows the key."""
    is_avl: cython.bint = functor_arity(functor_of(heap, node)) == AVL_ARITY
    return first_argument(node) + (AVL_KEY if is_avl else RED_BLACK_KEY) + 1


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _changed(machine: Machine, node: Cell, position: Word, value: Cell) -> Cell:
    """A copy of a node with another argument at one position."""
    name: Cell = functor_of(machine.words, node)
    copy: Cell = machine.new_compound(name)
    heap: Words = machine.words
    copy_words(heap, first_argument(copy), heap, first_argument(node), functor_arity(name))
    heap[first_argument(copy) + position] = value
    return copy
