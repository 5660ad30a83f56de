"""The decision tree that picks among a static predicate's clauses.

A SWITCH looks at one argument's principal functor, and knows that a clause which starts with a
type test takes only some types. A GUARD compares two integers that a clause's first goal would
compare. Both only look: they drop clauses that are sure to fail, and the clauses that remain are
tried in order. So a choice point is pushed only when more than one clause may still apply.
"""

from typing import Any, Final

import cython

from logic.engine import opcodes as op
from logic.engine.arithmetic import COMPARISONS
from logic.engine.cells import (
    ALL_TYPES,
    ANY_PAYLOAD,
    CONS,
    INTEGER,
    LIST,
    NO_CELL,
    OBJECT,
    STRUCTURE,
    STRUCTURE_TYPES,
    TYPE_TESTS,
    Cell,
    is_functor,
    is_word,
    kind,
    tag,
)
from logic.engine.compiler.assembler import Assembler
from logic.engine.compiler.goals import Goal, parts
from logic.engine.compiler.instructions import Label
from logic.engine.convert import functor_cell, to_cell
from logic.engine.heap import Heap
from logic.engine.opcodes import switch_slot
from logic.engine.unify import IS_EQUAL, IS_GREATER, IS_LESS
from logic.engine.words import Word
from logic.syntax.terms import Var

MAX_DECISIONS: Final = 4  # on one path
MAX_WORDS: Final = 20_000  # past this size the tree stops branching
SPARSEST: Final = 8  # slots a key that a SWITCH spends to avoid collisions
NO_REGISTER: Final = -1
WHOLE: Final = -1


@cython.final
@cython.cclass
class Outline:
    """What the decision tree knows of one clause."""

    label: Label
    past_guard: Label | None  # a second copy of its code, for where its guard is known to hold
    keys: list[int]  # each argument's principal functor, or NO_CELL
    types: list[int]  # the types that each argument may have
    guard: Any  # the two operands that its first goal compares, or None
    outcomes: Word  # those that satisfy the guard
    cuts: cython.bint  # whether a cut follows the head, or the guard if there is one
    is_linear: cython.bint  # whether matching the principal functors is all that the head asks

    def __init__(self, heap: Heap, head: list[Any], goals: list[Any]) -> None:
        self.label, self.past_guard = Label(), None
        self.keys = [NO_CELL] * len(head)
        self.types = [ALL_TYPES] * len(head)
        self.is_linear = True
        paths: dict[Any, Any] = {}
        i: Word
        for i in range(len(head)):
            for offset, term in self.note_argument(heap, i, head[i]):
                self.is_linear = self.is_linear and type(term) is Var and term not in paths
                if type(term) is Var and (term not in paths or offset == WHOLE):
                    paths[term] = (i, offset)
        self.guard = None
        leading = [goal if type(goal) is Goal and goal.is_standard else None for goal in goals[:2]]
        if leading and leading[0] is not None:
            self.note_test(heap, leading[0], paths)
        after = leading[self.guard is not None :]
        self.cuts = (
            bool(after) and after[0] is not None and after[0].name == "!" and not after[0].args
        )

    @cython.cfunc
    def entry(self, known: dict[Any, Any]) -> Label:
        if self.guard is None or not known.get(self.guard):
            return self.label
        if self.past_guard is None:
            self.past_guard = Label()
        return self.past_guard

    @cython.cfunc
    def note_argument(self, heap: Heap, position: Word, term: Any) -> list[Any]:
        """Note an argument's key and types; give the terms one step into it, with offsets."""
        split = parts(term)
        if type(term) is Var:
            return [(WHOLE, term)]
        if split is not None:
            key: Cell = functor_cell(heap, split[0], len(split[1]))
            self.keys[position] = key
            return list(enumerate(split[1], int(key != CONS)))
        cell: Cell = to_cell(heap, term)
        if is_word(cell):
            self.keys[position] = cell
            return []
        self.types[position] = _types_with(tag(cell))
        return [(WHOLE, term)]

    @cython.cfunc
    def note_test(self, heap: Heap, goal: Goal, paths: dict[Any, Any]) -> None:
        operands: list[Any] = []
        for term in goal.args:
            if type(term) is Var and term in paths:
                operands.append(paths[term])
            elif type(term) is int and tag(to_cell(heap, term)) == INTEGER:
                operands.append((NO_REGISTER, to_cell(heap, term)))
            else:
                return
        if len(operands) == 1 and goal.name in TYPE_TESTS and operands[0][1] == WHOLE:
            self.types[operands[0][0]] = TYPE_TESTS[goal.name]
        elif len(operands) == 2 and goal.name in COMPARISONS:
            self.guard = tuple(sorted(operands))
            self.outcomes = COMPARISONS[goal.name]
            if self.guard != tuple(operands):
                swapped: Word = (self.outcomes & IS_LESS) << 2 | (self.outcomes & IS_GREATER) >> 2
                self.outcomes = swapped | self.outcomes & IS_EQUAL


@cython.final
@cython.cclass
class Selector:
    """A node is the clauses left and what is known: the arguments seen and the guards passed."""

    assembler: Assembler
    arity: Word
    root: Label
    labels: dict[Any, Label]
    pending: list[Any]

    def __init__(self, assembler: Assembler, arity: Word, clauses: list[Outline]) -> None:
        self.assembler = assembler
        self.arity = arity
        self.labels = {}
        self.pending = []
        self.root = self.node(clauses, {})  # if this is the first clause, its code comes next
        for label, left, known in self.pending:
            assembler.place(label)
            if not self.decide(left, known):
                self.try_each(left, known)

    @cython.ccall
    def loop_operands(self, record: Word) -> list[Any]:
        """For LOOP, which takes the list branch of a first SWITCH itself."""
        words = self.assembler.words
        if words and words[0] == op.SWITCH:
            return [record, words[1], words[2 + LIST], self.root]
        return [record, 0, self.root, self.root] if self.arity else []

    @cython.cfunc
    def node(self, clauses: list[Outline], known: dict[Any, Any]) -> Label:
        """`known` maps an argument to whether it is bound, a guard to whether it was decided."""
        i: Word
        for i in range(len(clauses)):
            if _commits(clauses[i], known):
                clauses = clauses[: i + 1]
                break
        if len(clauses) <= 1:
            only: Outline | None = clauses[0] if clauses else None
            return Label() if only is None else only.entry(known)
        key = (tuple(clauses), tuple(known.items()))
        if key not in self.labels:
            self.labels[key] = Label()
            self.pending.append((self.labels[key], clauses, known))
        return self.labels[key]

    @cython.cfunc
    def decide(self, clauses: list[Outline], known: dict[Any, Any]) -> cython.bint:
        """Emit a SWITCH or GUARD, if one would help."""
        first: Outline = clauses[0]
        if len(known) >= MAX_DECISIONS or len(self.assembler.words) > MAX_WORDS:
            return False
        if first.guard is not None and first.guard not in known and _can_see(first.guard, known):
            self.guard(clauses, known, first.guard)
            return True
        if first.cuts and first.guard is None and True in known.values():
            return False  # the other arguments are most likely results
        position: Word
        for position in range(self.arity):
            if position not in known:
                shapes = {(clause.keys[position], clause.types[position]) for clause in clauses}
                is_needed = first.guard is not None and position in dict(first.guard)
                if len(shapes) > 1 or (is_needed and first.keys[position] != NO_CELL):
                    self.switch(clauses, known, position)
                    return True
        return False

    @cython.cfunc
    def guard(self, clauses: list[Outline], known: dict[Any, Any], guard: Any) -> None:
        self.assembler.words += [op.GUARD, *guard[0], *guard[1]]
        for outcome in (IS_LESS, IS_EQUAL, IS_GREATER):
            left = [
                clause for clause in clauses if clause.guard != guard or clause.outcomes & outcome
            ]
            self.assembler.words.append(self.node(left, known | {guard: True}))
        self.assembler.words.append(self.node(clauses, known | {guard: False}))

    @cython.cfunc
    def switch(self, clauses: list[Outline], known: dict[Any, Any], position: Word) -> None:
        bound = known | {position: True}
        by_tag = [self.node(clauses, known | {position: False})] * STRUCTURE
        cell_tag: Word
        for cell_tag in range(STRUCTURE, OBJECT + 1):
            key: Cell = CONS if cell_tag == LIST else NO_CELL
            by_tag.append(self.node(_taking(clauses, position, key, _types_with(cell_tag)), bound))
        keys = dict.fromkeys([clause.keys[position] for clause in clauses])
        keys.pop(NO_CELL, None)
        keys.pop(CONS, None)
        size: Word = 1
        while size <= len(keys) or (
            size < SPARSEST * len(keys)
            and len({switch_slot(k, size - 1) for k in keys}) < len(keys)
        ):
            size *= 2
        size *= 2  # so that a key that is not there mostly meets an empty slot
        table: list[Any] = [NO_CELL] * (2 * size)
        for key in keys:
            slot: Word = switch_slot(key, size - 1)
            while table[2 * slot] != NO_CELL:
                slot = (slot + 1) & (size - 1)
            types: Word = STRUCTURE_TYPES if is_functor(key) else cython.cast(Word, 1) << kind(key)
            table[2 * slot] = key
            table[2 * slot + 1] = self.node(_taking(clauses, position, key, types), bound)
        self.assembler.words += [op.SWITCH, position, *by_tag, size - 1, *table]

    @cython.cfunc
    def try_each(self, clauses: list[Outline], known: dict[Any, Any]) -> None:
        clause: Outline = clauses[0]
        for clause in clauses:
            opcode = (
                op.TRY if clause is clauses[0] else op.TRUST if clause is clauses[-1] else op.RETRY
            )
            self.assembler.words += [opcode, self.arity, clause.entry(known)]


@cython.cfunc
def _types_with(cell_tag: Word) -> Word:
    return ANY_PAYLOAD << cell_tag if cell_tag != OBJECT else ANY_PAYLOAD >> 8 << OBJECT


@cython.cfunc
def _taking(clauses: list[Outline], position: Word, key: Cell, types: Word) -> list[Outline]:
    """The clauses that may take an argument with this key, which is of one of these types."""
    return [
        clause
        for clause in clauses
        if clause.keys[position] in (key, NO_CELL) and clause.types[position] & types
    ]


@cython.cfunc
def _can_see(guard: Any, known: dict[Any, Any]) -> cython.bint:
    for register, offset in guard:
        if register != NO_REGISTER and offset != WHOLE and not known.get(register):
            return False
    return True


@cython.cfunc
def _commits(clause: Outline, known: dict[Any, Any]) -> cython.bint:
    """Whether the clause is sure to reach its cut."""
    if not (clause.cuts and clause.is_linear and (clause.guard is None or known.get(clause.guard))):
        return False
    position: Word
    for position in range(len(clause.keys)):
        if clause.keys[position] != NO_CELL and not known.get(position):
            return False
    return True
