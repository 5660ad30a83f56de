"""How a strategy treats a call: which predicates it takes apart, and which run as one step."""

from typing import Any, Final

import cython

from logic.engine.cells import Cell
from logic.engine.clauses import clauses_of, decode
from logic.engine.heap import Heap
from logic.engine.images import load_image
from logic.engine.layout import (
    BIRTH,
    CHAIN_HEAD,
    CHANGED,
    CLAUSES,
    CODE_OF,
    DEATH,
    IMAGE,
    NEVER,
    NODE_BACK,
    NODE_NEXT,
    NOT_COMPILED,
    image_size,
)
from logic.engine.linker import definition, find_definition, meta_arguments
from logic.engine.program import Predicate, Program
from logic.engine.words import Word, Words
from logic.search.goals import has_cut
from logic.syntax.terms import Term, is_compound

ONE_STEP: Final = 0
BY_CLAUSES: Final = 1
BOTH: Final = 2
EITHER: Final = 3
CONDITIONAL: Final = 4
CALL: Final = 5
CUT: Final = 6
COUNT: Final = 7

BUILT_IN = {
    (",", 2): BOTH,
    (";", 2): EITHER,
    ("->", 2): CONDITIONAL,
    ("*->", 2): CONDITIONAL,
    ("!", 0): CUT,
    ("between", 3): COUNT,
    ("phrase", 2): BY_CLAUSES,
    ("phrase", 3): BY_CLAUSES,
    ("call_dcg", 3): BY_CLAUSES,
}


@cython.final
@cython.cclass
class Plan:
    """What to do with calls of one name from one module, as of a `generation` of the clauses."""

    action: Word
    record: Word
    qualified: Word
    generation: Word


@cython.final
@cython.cclass
class Planner:
    """What a program's searches have learnt of its predicates."""

    cuts: dict[Any, Any]  # Predicate -> (the generation looked at, whether a clause had a cut)
    purity: dict[Any, Any]  # Predicate of a library -> whether it is pure

    def __init__(self) -> None:
        self.cuts = {}
        self.purity = {}

    @cython.cfunc
    def plan(self, program: Program, caller: Predicate, honours_cut: cython.bint) -> Plan:
        plan: Plan = Plan.__new__(Plan)
        plan.action = ONE_STEP
        predicate: Predicate | None = definition(program, caller.module, caller.functor)
        # An unknown predicate may be declared, which changes no clause, before its next call.
        plan.generation = -1 if predicate is None else program.store.generation
        if predicate is None:
            return plan
        plan.record = predicate.record
        plan.qualified = meta_arguments(predicate)
        if predicate.module.is_system:
            other: Word = CALL if predicate.name == "call" and predicate.arity else ONE_STEP
            plan.action = BUILT_IN.get((predicate.name, predicate.arity), other)
        elif predicate.builtin is not None or "tabled" in predicate.properties:
            plan.action = ONE_STEP
        elif predicate.file is not None and predicate.file.is_library:
            if predicate not in self.purity:
                is_declared = "any_order" in predicate.properties
                self.purity[predicate] = is_declared or _is_pure(program, predicate)
            plan.action = BY_CLAUSES if self.purity[predicate] else ONE_STEP
        elif honours_cut or not self._has_cut(program, predicate):
            plan.action = BY_CLAUSES
        return plan

    @cython.cfunc
    def _has_cut(self, program: Program, predicate: Predicate) -> cython.bint:
        """New clauses are at the two ends of the chain, so only those are read again."""
        seen: Word
        found: cython.bint
        seen, found = self.cuts.get(predicate, (0, False))
        store: Words = program.store.words
        head: Word = store[predicate.record + CLAUSES + CHAIN_HEAD]
        if store[predicate.record + CHANGED] <= seen or head == 0:
            return found and head != 0
        if found:
            seen, found = 0, False
        clause: Word = head
        while clause and not found and (store[clause + BIRTH] > seen or _is_dead(store, clause)):
            found = _clause_has_cut(program, predicate, clause)
            clause = store[clause + NODE_NEXT]
        clause = store[head + NODE_BACK] if clause else head
        while clause != head and not found and store[clause + BIRTH] > seen:
            found = _clause_has_cut(program, predicate, clause)
            clause = store[clause + NODE_BACK]
        self.cuts[predicate] = (program.store.generation, found)
        return found


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_dead(store: Words, clause: Word) -> cython.bint:
    return store[clause + DEATH] != NEVER


@cython.cfunc
def _clause_has_cut(program: Program, predicate: Predicate, clause: Word) -> cython.bint:
    store: Words = program.store.words
    if store[clause + CODE_OF] < NOT_COMPILED or _is_dead(store, clause):
        return False
    heap: Heap = program.workspace
    heap.top = 1
    base: Word = load_image(heap, store, clause + IMAGE, image_size(store, clause))
    body: Cell = heap.words[base + predicate.arity]
    return has_cut(heap, body)


def _is_pure(program: Program, predicate: Predicate) -> bool:
    """Whether a predicate, and all that it calls, has nothing but calls, `;` and `=`.

    Any other predicate of a library may count on Prolog's order, so it is not taken apart.
    """
    seen, pending = {predicate}, [predicate]
    while pending:
        caller = pending.pop()
        if caller.module.is_system or caller.is_dynamic:
            return False
        goals: list[Any] = [decode(program, caller, c)[-1] for c in clauses_of(program, caller)]
        while goals:
            goal = goals.pop()
            name, arity = (goal.name, len(goal.args)) if isinstance(goal, Term) else (goal, 0)
            if is_compound(goal, ",", 2) or is_compound(goal, ";", 2):
                goals.extend(goal.args)
            elif name != "call" and (name, arity) not in (("true", 0), ("=", 2)):
                callee = (
                    None if name == [] else find_definition(program, caller.module, name, arity)
                )
                if callee is None:
                    return False
                if callee not in seen:
                    seen.add(callee)
                    pending.append(callee)
    return True
