"""Adding and erasing clauses, and freeing the erased ones that no cursor can reach.

A clause is visible to a call made at generation g if it was born by g and died after: the logical
update view. A cursor always rests on a clause that it can see. So an erased clause may be freed
unless some open cursor on its predicate could see it and has not yet passed it.
"""

from typing import Any, Final

import cython

from logic.engine.cells import (
    ATOM,
    CALL_GOAL,
    COMPOUND_TYPES,
    CONJUNCTION,
    DISJUNCTION,
    IF_THEN,
    NEGATION,
    NIL,
    SOFT_IF_THEN,
    STRUCTURE,
    TRUE,
    Cell,
    argument,
    deref,
    first_argument,
    functor_arity,
    has_functor,
    has_type,
    is_compound,
    is_pointer,
    is_variable,
    small_value,
    tag,
    target,
)
from logic.engine.convert import forget_variables, to_term
from logic.engine.errors import representation_error, type_error
from logic.engine.heap import Heap
from logic.engine.images import load_image, write_image
from logic.engine.indexes import add_node, chain_for, link, unlink
from logic.engine.layout import (
    ALTERNATIVE,
    BIRTH,
    CHAIN_LIVE,
    CHANGED,
    CLAUSE_COUNT,
    CLAUSES,
    CODE_OF,
    CURSOR_GENERATION,
    CURSOR_KEYED,
    CURSOR_PREDICATE,
    CURSOR_WILD,
    DEATH,
    FACT,
    FLAT_FACT,
    IMAGE,
    INDEX_NEXT,
    INDEXES,
    NEVER,
    NODE_CLAUSE,
    NODE_NEXT,
    NODE_SIBLING,
    NODE_SIZE,
    NOT_COMPILED,
    POSITION,
    PREVIOUS,
    SHAPE,
    image_size,
    is_visible,
    order_of,
)
from logic.engine.machine import Machine
from logic.engine.opcodes import AT_NEXT_CLAUSE
from logic.engine.program import Predicate, Program
from logic.engine.store import Store
from logic.engine.walks import cycle_entries
from logic.engine.words import Buffer, Word, Words, copy_words, pop

SWEEP_BATCH: Final = 32
GOAL_TYPES: Final = COMPOUND_TYPES | 1 << ATOM | 1 << NIL


@cython.final
@cython.cclass
class ClauseReference:
    """What `assertz/2` and `clause/3` give. `address` is 0 once the clause is gone."""

    predicate: Predicate
    address: Word

    def __init__(self, predicate: Predicate, address: Word) -> None:
        self.predicate = predicate
        self.address = address

    def __repr__(self) -> str:
        return f"<clause>({id(self):#x})"

    def __prolog_text__(self) -> str:
        return repr(self)


@cython.ccall
def reference_to(program: Program, predicate: Predicate, clause: Word) -> ClauseReference:
    if clause not in program.references:
        program.references[clause] = ClauseReference(predicate, clause)
    reference: ClauseReference = program.references[clause]
    return reference


@cython.cfunc
@cython.inline
def is_control(words: Words, cell: Cell) -> cython.bint:
    """Whether the term is a control construct, whose arguments are goals."""
    if tag(cell) != STRUCTURE:
        return False
    return words[target(cell)] in (CONJUNCTION, DISJUNCTION, IF_THEN, SOFT_IF_THEN, NEGATION)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _nests_left(words: Words, cell: Cell) -> cython.bint:
    return has_functor(words, cell, CONJUNCTION) and has_functor(
        words, argument(words, cell, 0), CONJUNCTION
    )


@cython.ccall
def to_body(heap: Heap, body: Cell) -> Cell:
    """Check that a term can be run, and give it a clause's form.

    A variable that stands for a goal is wrapped in `call/1`, and conjunctions nest to the right.
    """
    work: Buffer = heap.work
    words: Words = heap.words
    must_change: cython.bint = False
    steps: Word = 0
    work.size = 0
    work.push(body)
    cell: Cell
    while work.size:
        cell = deref(words, pop(work))
        steps += 1
        if is_control(words, cell):
            if steps > heap.top:
                raise representation_error("acyclic_term")
            must_change = must_change or _nests_left(words, cell)
            work.push(words[first_argument(cell)])
            if words[target(cell)] != NEGATION:
                work.push(words[first_argument(cell) + 1])
        elif is_variable(cell):
            must_change = True
        elif not has_type(cell, GOAL_TYPES):
            raise type_error("callable", to_term(heap, body))
    if not must_change:
        return deref(words, body)
    root: Word = heap.claim(1)
    heap.words[root] = body
    work.push(root)
    while work.size:
        place: Word = pop(work)
        cell = deref(heap.words, heap.words[place])
        while _nests_left(heap.words, cell):
            left: Cell = argument(heap.words, cell, 0)
            rest: Cell = heap.new_pair(
                CONJUNCTION, argument(heap.words, left, 1), argument(heap.words, cell, 1)
            )
            cell = heap.new_pair(CONJUNCTION, argument(heap.words, left, 0), rest)
        copy: Cell = cell
        if is_variable(cell):
            copy = heap.new_compound(CALL_GOAL)
            heap.words[first_argument(copy)] = cell
        elif is_control(heap.words, cell):
            copy = heap.new_compound(heap.words[target(cell)])
            i: Word
            for i in range(functor_arity(heap.words[target(cell)])):
                heap.words[first_argument(copy) + i] = argument(heap.words, cell, i)
                work.push(first_argument(copy) + i)
        heap.words[place] = copy
    return heap.words[root]


@cython.ccall
def add_clause(
    program: Program,
    heap: Heap,
    predicate: Predicate,
    head: Cell,
    body: Cell,
    at_front: cython.bint,
    position: Word,
) -> Word:
    """Store `head :- body`, both dereferenced, with the body as `to_body` gives it."""
    out: Buffer = heap.scratch
    out.size = 0
    out.extend(predicate.arity + 1)
    code: Word = FLAT_FACT if body == TRUE else NOT_COMPILED
    is_nested: cython.bint = body != TRUE
    i: Word
    for i in range(predicate.arity):
        out.words[i] = argument(heap.words, head, i)
        is_nested = is_nested or is_compound(out.words[i])
        if code == FLAT_FACT and is_pointer(out.words[i]):
            code = FACT
    out.words[predicate.arity] = body
    if is_nested and (cycle_entries(heap, head) or cycle_entries(heap, body)):
        raise representation_error("cyclic_term")
    if is_nested and program.sandboxed:  # which refuses what the compiler could not walk in time
        to_term(heap, head)
        to_term(heap, body)
    if code != FLAT_FACT:
        write_image(heap, out, 0, False)
    store: Store = program.store
    clause: Word = store.allocate(IMAGE + out.size)
    store.generation += 1
    words: Words = store.words
    words[clause + NODE_CLAUSE] = clause
    words[clause + BIRTH] = words[predicate.record + CHANGED] = store.generation
    words[clause + DEATH] = NEVER
    words[clause + CODE_OF] = code
    words[clause + POSITION] = position
    words[clause + SHAPE] = out.size << 1 | at_front
    copy_words(words, clause + IMAGE, out.words, 0, out.size)
    link(words, predicate.record + CLAUSES, clause, at_front)
    words[predicate.record + CLAUSE_COUNT] += 1
    node: Word = clause
    index: Word = words[predicate.record + INDEXES]
    while index:
        node = add_node(program, index, clause, node, at_front)
        index = store.words[index + INDEX_NEXT]
    if predicate.code or not predicate.is_defined:
        predicate.is_defined = True
        program.unlink(predicate)
    return clause


@cython.ccall
def erase(program: Program, record: Word, clause: Word) -> cython.bint:
    """Erase a clause of the predicate with this record; false if it was erased before."""
    store: Store = program.store
    if store.words[clause + DEATH] != NEVER:
        return False
    store.generation += 1
    store.words[clause + DEATH] = store.words[record + CHANGED] = store.generation
    store.words[record + CLAUSE_COUNT] -= 1
    program.erased.push(record)
    program.erased.push(clause)
    if program.predicate_at(record).code:
        program.unlink(program.predicate_at(record))
    if program.erased.size > program.sweep_at:
        sweep(program)
    return True


class Checkpoints(list[int]):
    """The generations that a program may yet go back to. What was alive at one is not freed."""


@cython.ccall
def sweep(program: Program) -> None:
    """Free the erased clauses that no open cursor needs."""
    needed: dict[Any, Any] = {}
    effort: Word = _survey_cursors(program, needed)
    checkpoints = program.states.get(Checkpoints)
    erased: Buffer = program.erased
    kept: Word = 0
    i: Word
    for i in range(0, erased.size, 2):
        record: Word = erased.words[i]
        clause: Word = erased.words[i + 1]
        if (checkpoints and _was_alive(program.store.words, clause, checkpoints)) or (
            needed and record in needed and _within(program.store.words, clause, needed[record])
        ):
            erased.words[kept], erased.words[kept + 1] = record, clause
            kept += 2
        else:
            _free(program, record, clause)
    erased.size = kept
    program.sweep_at = 2 * (kept + SWEEP_BATCH) + effort // 4


@cython.final
@cython.cclass
class Span:
    """What the open cursors on one predicate may yet visit."""

    oldest: Word
    newest: Word
    first: Word  # the least order of a clause that one rests on


@cython.cfunc
def _was_alive(store: Words, clause: Word, generations: Any) -> cython.bint:
    for generation in generations:  # noqa: SIM110 - a C function cannot hold a generator
        if is_visible(store, clause, generation):
            return True
    return False


@cython.cfunc
def _within(store: Words, clause: Word, span: Span) -> cython.bint:
    if store[clause + DEATH] <= span.oldest or store[clause + BIRTH] > span.newest:
        return False
    return order_of(store, clause) >= span.first


@cython.cfunc
def _survey_cursors(program: Program, needed: dict[Any, Any]) -> Word:
    """Note the Span of each predicate that has cursors; give the number of choice points seen."""
    store: Words = program.store.words
    count: Word = 0
    machine: Machine
    span: Span
    for machine in program.machines:
        stack: Words = machine.stack
        choice: Word = machine.choice
        while choice:
            if stack[choice + ALTERNATIVE] == AT_NEXT_CLAUSE:
                record: Word = small_value(stack[choice + CURSOR_PREDICATE])
                if record not in needed:
                    span = needed[record] = Span.__new__(Span)
                    span.oldest, span.newest, span.first = NEVER, 0, NEVER
                span = needed[record]
                span.oldest = min(span.oldest, small_value(stack[choice + CURSOR_GENERATION]))
                span.newest = max(span.newest, small_value(stack[choice + CURSOR_GENERATION]))
                field: Word
                for field in range(CURSOR_WILD, CURSOR_KEYED + 1):
                    node: Word = small_value(stack[choice + field])
                    if node:
                        span.first = min(span.first, order_of(store, store[node + NODE_CLAUSE]))
            choice = stack[choice + PREVIOUS]
            count += 1
    return count


@cython.cfunc
@cython.exceptval(-1, check=False)
def _free(program: Program, record: Word, clause: Word) -> Word:
    store: Store = program.store
    unlink(store.words, record + CLAUSES, clause)
    index: Word = store.words[record + INDEXES]
    node: Word = store.words[clause + NODE_SIBLING]
    while index:
        chain: Word = chain_for(program, index, clause)
        unlink(store.words, chain, node)
        sibling: Word = store.words[node + NODE_SIBLING]
        store.free(node, NODE_SIZE)
        node, index = sibling, store.words[index + INDEX_NEXT]
    if store.words[clause + CODE_OF] > 0:
        program.retire(store.words[clause + CODE_OF])
    if program.references and clause in program.references:
        reference: ClauseReference = program.references.pop(clause)
        reference.address = 0
    store.free(clause, IMAGE + image_size(store.words, clause))
    return 0


@cython.ccall
def clauses_of(program: Program, predicate: Predicate) -> list[int]:
    """The live clauses, in order. Their addresses hold only until one is erased."""
    store: Words = program.store.words
    found: list[int] = []
    clause: Word = store[predicate.record + CLAUSES + CHAIN_LIVE]
    while clause:
        if store[clause + DEATH] == NEVER:
            found.append(clause)
        clause = store[clause + NODE_NEXT]
    return found


@cython.ccall
def is_alive(program: Program, clause: Word) -> cython.bint:
    return clause != 0 and program.store.words[clause + DEATH] == NEVER


@cython.ccall
def position_of(program: Program, clause: Word) -> tuple[int, int]:
    """The number of the clause's file, or 0 if it was asserted, and its line."""
    position: Word = program.store.words[clause + POSITION]
    return position >> 32, position & 0xFFFFFFFF


@cython.ccall
def decode(program: Program, predicate: Predicate, clause: Word) -> list[Any]:
    """A clause as Python values: the head's arguments, then the body."""
    heap: Heap = program.workspace
    store: Words = program.store.words
    heap.top = 1
    base: Word = load_image(heap, store, clause + IMAGE, image_size(store, clause))
    forget_variables(heap)
    terms = [to_term(heap, heap.words[base + i]) for i in range(predicate.arity + 1)]
    forget_variables(heap)
    return terms


@cython.ccall
def forget_code(program: Program) -> None:
    """Have every clause compiled again, because something that the compiler assumed has changed."""
    predicate: Predicate
    clause: Word
    for predicate in program.predicates:
        if predicate.code:
            program.unlink(predicate)
        for clause in clauses_of(program, predicate):
            if program.store.words[clause + CODE_OF] > 0:
                program.retire(program.store.words[clause + CODE_OF])
                program.store.words[clause + CODE_OF] = NOT_COMPILED
