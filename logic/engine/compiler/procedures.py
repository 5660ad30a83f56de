"""Compiling a predicate: all its clauses together if it is small and static, or else one by one."""

from typing import Any, Final

import cython

from logic.engine.clauses import clauses_of, decode
from logic.engine.compiler import single_sided
from logic.engine.compiler.allocation import allocate
from logic.engine.compiler.assembler import Assembler
from logic.engine.compiler.generator import ClauseCompiler
from logic.engine.compiler.goals import Body, Goal
from logic.engine.compiler.lambdas import lift_lambdas
from logic.engine.compiler.lifting import GOAL_ARGUMENTS, lift_goals
from logic.engine.compiler.loops import LOOPS, specialise_loop
from logic.engine.compiler.selection import Outline, Selector
from logic.engine.layout import CODE_OF, NOT_COMPILED
from logic.engine.program import Predicate, Program
from logic.engine.words import Word

# Larger predicates go through a cursor and its hash indexes, and their facts are never compiled.
MOST_FACTS: Final = 24
MOST_CLAUSES: Final = 128


@cython.ccall
def compile_together(program: Program, predicate: Predicate) -> Word:
    """The address of the predicate's code, or 0 if it is to use a cursor."""
    has_rule: cython.bint = single_sided.PROPERTY in predicate.properties
    if not has_rule and (
        predicate.is_dynamic or not 0 < program.clause_count(predicate) <= MOST_CLAUSES
    ):
        return 0
    clauses = clauses_of(program, predicate)
    clause: Word
    for clause in clauses:
        has_rule = has_rule or program.store.words[clause + CODE_OF] >= NOT_COMPILED
    if len(clauses) > MOST_FACTS and not has_rule:
        return 0
    parsed = [_parse(program, predicate, clause) for clause in clauses]
    if single_sided.PROPERTY in predicate.properties:
        terms = single_sided.no_match(predicate.module.name, predicate.name, predicate.arity)
        parsed.append((terms[:-1], Body(program, predicate.module, terms[-1])))
    outlines = [Outline(program.workspace, head, body.goals) for head, body in parsed]
    assembler: Assembler = Assembler(program)
    selector: Selector = Selector(assembler, predicate.arity, outlines)
    if not predicate.meta and "tabled" not in predicate.properties:
        assembler.loop = selector.loop_operands(predicate.record)
    for outline, (head, body) in zip(outlines, parsed, strict=True):
        assembler.place(outline.label)
        _assemble(assembler, head, body)
        if outline.past_guard is not None:
            assembler.place(outline.past_guard)
            del body.goals[0]
            _assemble(assembler, head, body)
    return assembler.install(predicate)


@cython.ccall
def compile_clause(program: Program, predicate: Predicate, clause: Word) -> Word:
    """Compile one clause for a cursor; give its address."""
    assembler: Assembler = Assembler(program)
    head, body = _parse(program, predicate, clause)
    _assemble(assembler, head, body)
    address: Word = assembler.install(predicate)
    program.store.words[clause + CODE_OF] = address
    return address


@cython.cfunc
def _parse(program: Program, predicate: Predicate, clause: Word) -> tuple[Any, Any]:
    terms = decode(program, predicate, clause)
    if single_sided.PROPERTY in predicate.properties:
        terms = single_sided.as_clause(terms[:-1], terms[-1])
    body: Body = Body(program, predicate.module, terms[-1])
    if predicate.is_dynamic or body.is_traced:  # what is lifted is never freed
        return terms[:-1], body
    if body.has_lambda:
        lift_lambdas(program, terms[:-1], body.calls)
    goal: Goal
    for goal in body.calls if predicate.file is None or not predicate.file.is_library else ():
        if (goal.name, len(goal.args)) in LOOPS:
            specialise_loop(program, goal)
        elif (goal.name, len(goal.args)) in GOAL_ARGUMENTS:
            lift_goals(program, goal)
    return terms[:-1], body


@cython.cfunc
def _assemble(assembler: Assembler, head: list[Any], body: Body) -> None:
    code = ClauseCompiler(assembler.program, head, body).instructions()
    assembler.add_clause(code, allocate(code))
