"""The machine's outer loop: ports, and the slow cases of the instructions."""

from typing import Any, Final

import cython

from logic.engine import opcodes as op
from logic.engine.arithmetic import COMPARISONS, apply, compare_expressions, evaluate, is_unary
from logic.engine.cells import (
    FLOAT,
    Cell,
    functor_arity,
    tag,
)
from logic.engine.control import (
    call_control,
    call_goal,
    clean_up_and_fail,
    clean_up_for_cut,
    enter_system,
    interrupt,
    resume,
    throw_error,
    throw_from,
    wake,
)
from logic.engine.dispatch import run
from logic.engine.errors import PrologError, error, resource_error
from logic.engine.foreign import (
    next_solution,
    with_context,
)
from logic.engine.heap import StackOverflow
from logic.engine.images import load_image
from logic.engine.layout import (
    CHOICE_HEADER,
    ENTRY,
    FUNCTOR,
    LIVE_REGISTERS,
    MODULE,
    STUB,
)
from logic.engine.linker import link
from logic.engine.machine import Machine, take
from logic.engine.memory import make_room, overflow_error
from logic.engine.opcodes import (
    AT_FAIL,
    AT_PROCEED,
    FRESH,
    fetch,
    locate,
)
from logic.engine.program import Predicate, Program
from logic.engine.tabling.evaluation import run_tabling
from logic.engine.words import Word, Words
from logic.syntax.terms import Term, Var

# Why a machine returns to its driver.
RUNNING: Final = 0
ANSWERED: Final = 1
FINISHED: Final = 2  # no more answers, or an exception in `machine.ball`
PAUSED: Final = 3  # out of fuel

_COMPARISON_NAMES = {outcomes: name for name, outcomes in COMPARISONS.items()}


@cython.ccall
def advance(machine: Machine) -> Word:
    """Run until an answer, the end, or the end of the fuel."""
    while True:
        try:
            return _serve(machine)
        except PrologError as raised:
            throw_error(machine, raised)
        except StackOverflow:
            throw_error(machine, overflow_error(machine))
        except MemoryError, RecursionError:
            throw_error(machine, resource_error("memory"))


@cython.cfunc
@cython.exceptval(-1, check=False)
def _serve(machine: Machine) -> Word:
    while True:
        if machine.at_port and (machine.top > machine.limit or machine.fuel < 0):
            if machine.wake_from:
                wake(machine, 0)
            make_room(machine)
            if machine.fuel < 0:
                return PAUSED
            if machine.program.collect_always:
                machine.limit = 0
                if machine.program.store.words[machine.instruction] == op.PROCEED:
                    machine.instruction = machine.continuation
        machine.at_port = False
        run(machine)
        if not machine.at_port:
            status: Word = _step(machine)
            if status != RUNNING:
                return status


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _step(machine: Machine) -> Word:
    """Run the instruction that the dispatch loop stopped at, or prepare for another try."""
    code: Words = machine.program.store.words
    p: Word = machine.instruction
    opcode: Word = code[p]
    record: Word = p - STUB
    i: Word

    if opcode == op.META_CALL:
        i = functor_arity(code[record + FUNCTOR]) - 1
        call_goal(machine, machine.stack[0], code[record + MODULE], i)
        # Only the goal itself counts, unless it is one more `call/N`.
        machine.fuel += machine.program.store.words[machine.callee + STUB] != op.META_CALL
    elif op.TABLED_CALL <= opcode <= op.NEXT_ANSWER:
        run_tabling(machine, opcode)
    elif opcode == op.CONTROL:
        call_control(machine, code[record + FUNCTOR], code[record + MODULE])
    elif opcode == op.NEXT_SOLUTION:
        if next_solution(machine):
            machine.instruction = AT_PROCEED
            machine.at_port, machine.arity = True, 0
        else:
            machine.instruction = AT_FAIL
    elif opcode == op.RESOLVE:
        _resolve(machine, record)
    elif opcode == op.ANSWER:
        return ANSWERED
    elif opcode == op.EXHAUSTED:
        return FINISHED
    elif opcode == op.RESUME:
        resume(machine)
    elif opcode == op.CLEANUP_FAILED:
        clean_up_and_fail(machine, "fail")
    elif opcode == op.ALLOCATE:
        machine.reserve_stack(code[p + 1])
    elif opcode == op.TRY:
        machine.reserve_stack(CHOICE_HEADER + code[p + 1] + op.SAVED_AT_ONCE)
    elif opcode == op.RESERVE:
        machine.claim(0)
    elif opcode == op.PUT_IMAGE:
        i = load_image(machine, code, p + 2, code[p + 1])
        machine.stack[locate(code[p + 2 + code[p + 1]], machine.frame)] = machine.words[i]
        machine.instruction = p + 3 + code[p + 1]
    elif opcode in (op.ARG, op.GET_FUNCTOR, op.PUT_FUNCTOR):
        _call_general_form(machine, opcode, p)
    elif machine.wake_from:
        wake(machine, p + 1)
    elif opcode == op.BRANCH:
        machine.reserve_stack(CHOICE_HEADER + code[code[p + 2] + LIVE_REGISTERS])
    elif opcode in (op.CUT, op.NECK_CUT):
        clean_up_for_cut(machine, p + 1)
    elif opcode in (op.NUMBER_TEST, op.CONSTANT_TEST):
        _compare(machine, p)
    else:
        _calculate(machine, p)
    return RUNNING


@cython.cfunc
@cython.exceptval(-1, check=False)
def _resolve(machine: Machine, record: Word) -> Word:
    program: Program = machine.program
    caller: Predicate = program.predicate_at(record)
    if link(program, caller):
        machine.instruction = program.store.words[record + ENTRY]
    elif caller.module.flags.get("unknown") == "fail":
        machine.instruction = AT_FAIL
    else:
        owner: Any = program.owner(machine.continuation)
        context = Term("context", Var() if owner is None else owner.indicator, Var())
        raise error(Term("existence_error", "procedure", caller.indicator), context)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _call_general_form(machine: Machine, opcode: Word, p: Word) -> Word:
    """Interrupt the clause to call `arg/3` or `functor/3` in a mode that is not done in line."""
    code: Words = machine.program.store.words
    # Each operand as a source: a place is KNOWN, and a result is FRESH.
    first: Word = code[p + 2] << 3 | op.KNOWN if opcode == op.GET_FUNCTOR else code[p + 2]
    second: Word = code[p + 3]
    if opcode != op.PUT_FUNCTOR:
        second = second << 3 | (op.KNOWN if opcode == op.ARG else FRESH)
    a: Cell = take(machine, first)
    b: Cell = take(machine, second)
    c: Cell = take(machine, code[p + 4] << 3 | FRESH)
    interrupt(machine, p + 1, p + 5)
    name = "$arg" if opcode == op.ARG else "$functor"
    enter_system(machine, name, (c, a, b) if opcode == op.PUT_FUNCTOR else (a, b, c))
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _compare(machine: Machine, p: Word) -> Word:
    code: Words = machine.program.store.words
    left: Cell = machine.stack[locate(code[p + 3], machine.frame)]
    right: Cell = fetch(machine.stack, machine.frame, code[p + 4])
    outcomes: Word = code[p + 5]
    otherwise: Word = code[p + 2]
    try:
        holds: cython.bint = compare_expressions(machine, left, right) & outcomes != 0
    except PrologError as raised:
        raise with_context(raised, _COMPARISON_NAMES[outcomes], 2) from None
    machine.instruction = p + 6 if holds else otherwise
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _calculate(machine: Machine, p: Word) -> Word:
    code: Words = machine.program.store.words
    left: Cell = machine.stack[locate(code[p + 2], machine.frame)]
    right: Cell = fetch(machine.stack, machine.frame, code[p + 3])
    function: Word = code[p + 4]
    to: Word = locate(code[p + 5], machine.frame)
    try:
        b: Cell = evaluate(machine, right)
        a: Cell = b if is_unary(function) else evaluate(machine, left)
        machine.stack[to] = apply(machine, function, a, b)
    except PrologError as raised:
        throw_from(machine, raised, "is", 2)
        return 0
    if tag(machine.stack[to]) == FLOAT:  # it will be again: take the form that has floats in line
        machine.program.store.words[p] = op.FUNCTION
    machine.instruction = p + 6
    return 0
