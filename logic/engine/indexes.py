"""Chains of clauses, and the hash indexes that are built on demand over them.

A predicate has one chain of all its clauses. An index adds a chain for each key, and a wild chain
for the clauses with a variable in the key; a cursor merges its key's chain with the wild one.
Every chain is in clause order, and a clause stays on its chains after it is erased until no open
cursor can reach it. So cursors need no repair when clauses come and go or tables grow.

A key hashes the first `depth` nodes of each of some arguments. The first call with a given
pattern of bound arguments estimates what each argument would gain, then their combination, then
deeper keys, and builds only the best. Plans are made again when the predicate has doubled.
"""

from typing import Any, Final

import cython

from logic.engine.cells import (
    FLOAT,
    OBJECT,
    OPAQUE,
    Cell,
    deref,
    first_argument,
    functor_arity,
    functor_of,
    is_compound,
    is_pointer,
    is_variable,
    is_word,
    kind,
    pointer,
    small,
    tag,
    target,
)
from logic.engine.layout import (
    CHAIN_HEAD,
    CHAIN_LIVE,
    CLAUSE_COUNT,
    CLAUSES,
    IMAGE,
    INDEX_ARGUMENTS,
    INDEX_DEPTH,
    INDEX_NEXT,
    INDEX_SIZE,
    INDEX_TABLE,
    INDEX_WILD,
    INDEXES,
    NODE_BACK,
    NODE_CLAUSE,
    NODE_NEXT,
    NODE_SIBLING,
    NODE_SIZE,
    PLANNED_COUNT,
    PLANS,
)
from logic.engine.program import Program
from logic.engine.store import Store, find, scatter
from logic.engine.words import Buffer, Word, Words, pop

SHORT_CHAIN: Final = 8  # scanning this many clauses is as quick as hashing
INDEXED_ARGUMENTS: Final = 48
MAX_DEPTH: Final = 64
DEPTH_BITS: Final = 7
PART_MASK: Final = (1 << 48) - 1
KEY_MASK: Final = (1 << 56) - 1
NO_INDEX: Final = -1
PLAN_INDEX: Final = 0
PLAN_IS_POOR: Final = 1


@cython.cfunc
@cython.exceptval(check=False)
def link(store: Words, chain: Word, node: Word, at_front: cython.bint) -> cython.void:
    """Add a node at the end, or just before the first clause that may be alive."""
    head: Word = store[chain + CHAIN_HEAD]
    after: Word = store[chain + CHAIN_LIVE] if at_front else 0
    store[node + NODE_NEXT] = after
    if head == 0:
        store[chain + CHAIN_HEAD] = store[node + NODE_BACK] = node
    else:
        holder: Word = after if after else head
        store[node + NODE_BACK] = store[holder + NODE_BACK]
        if after == head:
            store[chain + CHAIN_HEAD] = node
        else:
            store[store[node + NODE_BACK] + NODE_NEXT] = node
        store[holder + NODE_BACK] = node
    if at_front or store[chain + CHAIN_LIVE] == 0:
        store[chain + CHAIN_LIVE] = node


@cython.cfunc
@cython.exceptval(check=False)
def unlink(store: Words, chain: Word, node: Word) -> cython.void:
    head: Word = store[chain + CHAIN_HEAD]
    after: Word = store[node + NODE_NEXT]
    store[(after if after else head) + NODE_BACK] = store[node + NODE_BACK]
    if node == head:
        store[chain + CHAIN_HEAD] = after
    else:
        store[store[node + NODE_BACK] + NODE_NEXT] = after
    if node == store[chain + CHAIN_LIVE]:
        store[chain + CHAIN_LIVE] = after


@cython.cfunc
@cython.exceptval(-1, check=False)
def chain_for(program: Program, index: Word, clause: Word) -> Word:
    """The chain of an index on which a clause belongs."""
    store: Words = program.store.words
    arguments: Word = store[index + INDEX_ARGUMENTS]
    start: Word = clause + IMAGE
    key: Word = key_of(program, store, start, store, start, arguments, store[index + INDEX_DEPTH])
    return program.store.entry(index + INDEX_TABLE, key) if key else index + INDEX_WILD


@cython.cfunc
@cython.exceptval(-1, check=False)
def add_node(program: Program, index: Word, clause: Word, before: Word, front: cython.bint) -> Word:
    """Enter a clause in an index, with a node that becomes the sibling of `before`."""
    node: Word = program.store.allocate(NODE_SIZE)
    chain: Word = chain_for(program, index, clause)
    store: Words = program.store.words
    store[node + NODE_CLAUSE] = clause
    store[node + NODE_SIBLING] = store[before + NODE_SIBLING]
    store[before + NODE_SIBLING] = node
    link(store, chain, node, front)
    return node


@cython.cfunc
@cython.exceptval(-1, check=False)
def key_of(
    program: Program,
    words: Words,
    base: Word,
    roots: Words,
    start: Word,
    arguments: Word,
    depth: Word,
) -> Word:
    """The key of the cells from `roots[start]` on, whose pointers count from `words[base]`.

    It is 0 if they have a variable among the nodes that count.
    """
    key: Word = 0
    while arguments:
        if arguments & 1:
            cell: Cell = roots[start]
            part: Word = cell
            if not is_word(cell):
                part = _hash(program, words, base, cell, depth)
                if part <= 0:
                    return 0
            key = _combine(key, part)
        arguments >>= 1
        start += 1
    return key


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _combine(key: Word, part: Word) -> Word:
    """A positive small integer cell, so that `reclaim` does not take it for an atom."""
    spread: Word = (part >> 3 ^ part >> 32 ^ tag(part) << 44) & PART_MASK
    return small((scatter(key) << 24 ^ scatter(key) >> 7 ^ key >> 11 ^ spread) & KEY_MASK)


@cython.cfunc
def _hash(program: Program, words: Words, base: Word, cell: Cell, depth: Word) -> Word:
    """The hash of a term's first nodes or, if one is a variable, minus the number before it."""
    work: Buffer = program.workspace.work
    shift: Word = pointer(base, 0)
    key: Word = 0
    seen: Word = 0
    work.size = 0
    while True:
        if is_pointer(cell):
            cell = cell + shift if base else deref(words, cell)
        if is_variable(cell):
            return -seen
        if is_compound(cell):
            part: Word = functor_of(words, cell)
            position: Word
            for position in range(min(functor_arity(part), depth - seen - 1) - 1, -1, -1):
                work.push(words[first_argument(cell) + position])
        elif tag(cell) == FLOAT:
            part = words[target(cell)] ^ words[target(cell) + 1] << 5
        elif tag(cell) == OBJECT and kind(cell) <= OPAQUE:
            value: Any = program.symbols.unbox(cell)
            part = id(value) if kind(cell) == OPAQUE else hash(value)
        else:
            part = cell
        key = _combine(key, part)
        seen += 1
        if seen == depth or work.size == 0:
            return key
        cell = pop(work)


@cython.cfunc
@cython.exceptval(-1, check=False)
def choose_index(program: Program, predicate: Word, heap: Words, call: Words, arity: Word) -> Word:
    """The index to use for a call's dereferenced arguments, or 0 to scan all the clauses."""
    store: Store = program.store
    count: Word = store.words[predicate + CLAUSE_COUNT]
    bound: Word = 0
    compounds: Word = 0
    i: Word
    for i in range(min(arity, INDEXED_ARGUMENTS)):
        bound |= cython.cast(Word, not is_variable(call[i])) << i
        compounds |= cython.cast(Word, is_compound(call[i])) << i
    if bound == 0:
        return 0
    if count > 2 * store.words[predicate + PLANNED_COUNT]:
        store.drop(predicate + PLANS)
        store.words[predicate + PLANNED_COUNT] = count
    plan: Word = _plan(program, predicate, bound, 1)
    index: Word = store.words[plan + PLAN_INDEX]
    if compounds and store.words[plan + PLAN_IS_POOR]:
        depth: Word = MAX_DEPTH
        for i in range(min(arity, INDEXED_ARGUMENTS)):
            if compounds >> i & 1:
                known: Word = -_hash(program, heap, 0, call[i], MAX_DEPTH)
                if known == 1:
                    bound &= ~(cython.cast(Word, 1) << i)
                elif known > 1:
                    depth = min(depth, known if known <= 4 else 8 if known >= 8 else 4)
        if bound & compounds:
            plan = _plan(program, predicate, bound, depth)
            if store.words[plan + PLAN_INDEX] != NO_INDEX:
                index = store.words[plan + PLAN_INDEX]
    return max(index, 0)


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _plan(program: Program, predicate: Word, bound: Word, depth: Word) -> Word:
    key: Word = small(bound << DEPTH_BITS | depth)
    plan: Word = find(program.store.words, predicate + PLANS, key)
    if plan:
        return plan
    count: Word = program.store.words[predicate + CLAUSE_COUNT]
    singles: list[int] = [1 << i for i in range(INDEXED_ARGUMENTS) if bound >> i & 1]
    best: Word = 0
    cost: cython.double = count if depth == 1 else _estimate(program, predicate, bound, 1)
    arguments: Word
    for arguments in singles if len(singles) == 1 else [*singles, bound]:
        if cost <= (2 if arguments != bound else SHORT_CHAIN) and best:
            break
        estimate: cython.double = _estimate(program, predicate, arguments, depth)
        if estimate * 1.5 < cost:
            best, cost = arguments, estimate
    index: Word = _index(program, predicate, best, depth, int(count / cost)) if best else NO_INDEX
    plan = program.store.entry(predicate + PLANS, key)
    program.store.words[plan + PLAN_INDEX] = index
    program.store.words[plan + PLAN_IS_POOR] = cost > SHORT_CHAIN
    return plan


@cython.cfunc
def _estimate(program: Program, predicate: Word, arguments: Word, depth: Word) -> cython.double:
    """How many clauses a call would scan with this index. Keys are counted in a bitmap."""
    store: Words = program.store.words
    size: Word = 8 * min(store[predicate + CLAUSE_COUNT] + 1, 1 << 27)
    seen: bytearray = bytearray(size // 8)
    keyed: Word = 0
    distinct: Word = 0
    wild: Word = 0
    clause: Word = store[predicate + CLAUSES + CHAIN_LIVE]
    while clause:
        start: Word = clause + IMAGE
        key: Word = key_of(program, store, start, store, start, arguments, depth)
        if key:
            bit: Word = scatter(key) * size >> 31
            keyed += 1
            distinct += not seen[bit >> 3] >> (bit & 7) & 1
            seen[bit >> 3] |= 1 << (bit & 7)
        else:
            wild += 1
        clause = store[clause + NODE_NEXT]
    return max(1.0, wild + keyed / max(distinct, 1))


@cython.cfunc
def _index(program: Program, predicate: Word, arguments: Word, depth: Word, keys: Word) -> Word:
    """Find or build an index. A new one goes first, and so does each clause's node in it."""
    store: Store = program.store
    index: Word = store.words[predicate + INDEXES]
    while index:
        same_depth: cython.bint = store.words[index + INDEX_DEPTH] == depth
        if same_depth and store.words[index + INDEX_ARGUMENTS] == arguments:
            return index
        index = store.words[index + INDEX_NEXT]
    index = store.allocate(INDEX_SIZE)
    store.words[index + INDEX_ARGUMENTS] = arguments
    store.words[index + INDEX_DEPTH] = depth
    store.words[index + INDEX_NEXT] = store.words[predicate + INDEXES]
    store.words[predicate + INDEXES] = index
    store.rebuild(index + INDEX_TABLE, keys)
    clause: Word = store.words[predicate + CLAUSES + CHAIN_HEAD]
    while clause:
        add_node(program, index, clause, clause, False)
        clause = store.words[clause + NODE_NEXT]
    return index
