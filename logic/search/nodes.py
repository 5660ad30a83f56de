"""The nodes of a proof search, and moving their terms between the store and a machine.

A node's term is `(Template-Globals)-Goals`: the answer so far, the values that `b_setval/2` has
set, and the open goals. It is kept as a flat image in the program's store, where its atoms are
safe. Attributes are part of an image, so constraints travel with the node.
"""

from typing import Any

import cython

from logic.engine.cells import NIL, Cell, argument
from logic.engine.convert import forget_variables, to_term, to_terms
from logic.engine.images import load_image, write_image
from logic.engine.machine import BASE_CHOICE, BASE_FRAME, Machine
from logic.engine.opcodes import THEN_ANSWER
from logic.engine.store import Store
from logic.engine.words import Buffer, Word, copy_words
from logic.search.frontiers import Node
from logic.search.goals import BARRIER, GOAL, REST, UNSEEN, Shelf, field, is_entry, length_of


@cython.no_gc
@cython.cclass
class ProofNode(Node):
    """The frontier orders nodes by `cost`, which includes the turns that a resumed step has waited.
    `paid` is the cost of the steps alone."""

    paid: Any
    _is_answer: cython.bint
    _route: Word  # a hash of the choices that led here
    _store: Store | None
    _address: Word
    _size: Word  # 0 when it has no image
    _root: Word  # while it is warm, 1 + the place of its term among the machine's roots
    _shelf: Shelf | None
    _suspended: Machine | None  # for the remainder of a step, in place of an image
    _since: Word  # the search's expansions when that was paused, or 0 if it gave an answer
    _spent: Word  # the calls that it has made since its last answer

    def __dealloc__(self) -> None:
        if self._size and self._store is not None:
            self._store.free(self._address, self._size)


@cython.cfunc
def blank_node() -> ProofNode:
    node: ProofNode = ProofNode.__new__(ProofNode)
    if not cython.compiled:
        Node.__init__(node, None)
        node._size = node._root = node._since = node._spent = 0
        node._shelf = node._suspended = node._store = None
    return node


@cython.cfunc
@cython.exceptval(check=False)
def free_image(node: ProofNode) -> cython.void:
    if node._size and node._store is not None:
        node._store.free(node._address, node._size)
        node._size = 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def store_image(node: ProofNode, machine: Machine, term: Cell) -> Word:
    """Keep the node's term off the heap; give its size."""
    out: Buffer = machine.scratch
    out.size = 0
    out.push(term)
    write_image(machine, out, 0, True)
    store: Store = machine.program.store
    node._address = store.allocate(out.size)
    node._size = out.size
    if node._store is None:
        node._store = store
    copy_words(store.words, node._address, out.words, 0, out.size)
    return out.size


@cython.cfunc
@cython.exceptval(-1, check=False)
def take_image(node: ProofNode, machine: Machine) -> Word:
    """Move the node's term on to the machine's heap; give the index of its root."""
    root: Word = load_image(machine, machine.program.store.words, node._address, node._size)
    free_image(node)
    return root


@cython.cfunc
@cython.inline
def settle(machine: Machine) -> cython.void:
    """Forget how a machine that has no choices left came by its heap."""
    machine.choice = machine.barrier = BASE_CHOICE
    machine.frame = BASE_FRAME
    machine.continuation = THEN_ANSWER
    machine.trail_top = 1
    machine.wake_from = 0


@cython.cfunc
def visible_goals(machine: Machine, term: Cell, most: Word) -> tuple[Any, ...]:
    """The first of a node's goals as Python values, how many more it has, and its template."""
    goals: Cell = argument(machine.words, term, 1)
    total: Word = length_of(machine.words, goals)
    shown: list[Any] = []
    while goals != NIL and is_entry(machine.words, goals) and len(shown) < most:
        if field(machine.words, goals, BARRIER) != UNSEEN:
            shown.append(to_term(machine, argument(machine.words, goals, GOAL)))
        goals = argument(machine.words, goals, REST)
    template = to_terms(machine, argument(machine.words, argument(machine.words, term, 0), 0))
    forget_variables(machine)
    return shown, total - len(shown), template
