"""Exceptions, cleanup handlers, and the bags of `findall/3`."""

from typing import Any

import cython

from logic.engine.cells import (
    ATOM,
    BARRIER,
    LIST,
    NIL,
    QUALIFIED,
    TRUE,
    Cell,
    argument,
    first_argument,
    functor,
    functor_arity,
    functor_name,
    functor_of,
    is_compound,
    is_variable,
    kind,
    number_of,
    numbered,
    pointer,
    small,
    small_value,
)
from logic.engine.clauses import to_body
from logic.engine.control import pop_cleanup, strip_module, throw
from logic.engine.convert import to_cell, to_term
from logic.engine.errors import error, instantiation_error, type_error
from logic.engine.foreign import CELL, HELD, MACHINE, MODULE, OUT_CELL, builtin, held
from logic.engine.images import Image, load_image, write_image
from logic.engine.layout import ALTERNATIVE, CAUGHT, EXITED, HANDLER, HANDLER_CELLS, OUTER, PREVIOUS
from logic.engine.machine import Machine
from logic.engine.opcodes import AT_CATCH, AT_CLEANUP
from logic.engine.program import Module
from logic.engine.unify import unify
from logic.engine.words import Buffer, Word, copy_words
from logic.syntax.grammar import GrammarError, translate_body
from logic.syntax.terms import Term, Var

_GRAMMAR_CONSTRUCTS = {",", ";", "|", "->", "*->", "\\+", "{}", "!", ":", "[|]", "call"}


@builtin("throw", MACHINE, HELD, control=True)
def throw_ball(machine: Machine) -> None:
    """Unwinds to the innermost catch/3 whose catcher unifies with a copy of Ball."""
    if is_variable(held(machine, 0)):
        raise instantiation_error()
    throw(machine, Image(machine.program.store, machine, held(machine, 0)))


@cython.cfunc
def _push_handler(machine: Machine, alternative: Word, handler: Cell, outer: Word) -> Cell:
    exited: Cell = machine.new_variable()
    choice: Word = machine.push_choice(alternative, HANDLER_CELLS)
    machine.stack[choice + HANDLER] = handler
    machine.stack[choice + EXITED] = exited
    machine.stack[choice + OUTER] = small(outer)
    machine.stack[choice + CAUGHT] = machine.arguments.words[1]
    return numbered(choice, BARRIER)


@builtin("$catch", MACHINE, HELD, HELD, control=True)
def enter_catch(machine: Machine) -> bool:
    """Pushes Choice, the choice point for Catcher that throw/1 looks for."""
    choice: Cell = _push_handler(machine, AT_CATCH, held(machine, 0), machine.bag_depth)
    return unify(machine, held(machine, 1), choice)


@builtin("$cleanup", MACHINE, HELD, HELD, control=True)
def enter_cleanup(machine: Machine) -> bool:
    """Pushes a choice point that runs Catcher-Goal when it is dropped."""
    handler: Cell = held(machine, 0)
    goal: Cell = argument(machine.words, handler, 1) if is_compound(handler) else handler
    goal = strip_module(machine, goal, 0)
    if not (is_compound(goal) or kind(goal) == ATOM):
        raise type_error("callable", to_term(machine, goal))
    choice: Cell = _push_handler(machine, AT_CLEANUP, handler, machine.cleanup)
    machine.cleanup = machine.choice
    return unify(machine, held(machine, 1), choice)


@builtin("$exit", MACHINE, HELD, HELD)
def leave_handler(machine: Machine) -> bool:
    """Drops a handler's Choice if its goal has left no other, making Ended true; or marks it."""
    choice: Word = number_of(held(machine, 0))
    if held(machine, 0) != numbered(choice, BARRIER):  # it came in a captured continuation
        return True
    if choice != machine.choice:
        return unify(machine, machine.stack[choice + EXITED], TRUE)
    if machine.stack[choice + ALTERNATIVE] == AT_CLEANUP:
        pop_cleanup(machine)
    else:
        machine.choice = machine.stack[choice + PREVIOUS]
    return unify(machine, held(machine, 1), TRUE)


@builtin("$body", MACHINE, CELL, OUT_CELL)
def body(machine: Machine, term: Cell) -> Cell:
    """Body is Term made ready to run."""
    return to_body(machine, term)


@builtin("$open_bag", MACHINE, HELD)
def open_bag(machine: Machine) -> bool:
    """Starts an image of a list. Bags nest, so one is known by its Depth."""
    if machine.bag_depth == len(machine.bags):
        machine.bags.append(Buffer())
    bag: Buffer = machine.bags[machine.bag_depth]
    bag.size = 0
    bag.push(NIL)
    bag.push(small(0))  # where the list's last tail is
    machine.bag_depth += 1
    return unify(machine, held(machine, 0), small(machine.bag_depth - 1))


@builtin("$add_to_bag", MACHINE, HELD, HELD)
def add_to_bag(machine: Machine) -> None:
    """Appends to the bag at Depth a copy of Item."""
    bag: Buffer = _bag(machine, held(machine, 0))
    at: Word = bag.push(held(machine, 1))
    bag.push(NIL)
    write_image(machine, bag, at, True)
    bag.words[small_value(bag.words[1])] = pointer(at, LIST)
    bag.words[1] = small(at + 1)


@builtin("$close_bag", MACHINE, HELD, HELD, HELD)
def close_bag(machine: Machine) -> bool:
    """List is the bag's items, up to Tail."""
    depth: Cell = held(machine, 0)
    tail: Cell = held(machine, 2)
    bag: Buffer = _bag(machine, depth)
    base: Word = load_image(machine, bag.words, 0, bag.size)
    machine.words[base + small_value(bag.words[1])] = tail
    machine.bag_depth = small_value(depth)
    bag.clear()
    return unify(machine, held(machine, 1), machine.words[base])


@cython.cfunc
@cython.inline
@cython.boundscheck(False)
@cython.wraparound(False)
def _bag(machine: Machine, depth: Cell) -> Buffer:
    if not 0 <= small_value(depth) < machine.bag_depth:
        raise error(Term("existence_error", "findall_bag", small_value(depth)))
    return machine.bags[small_value(depth)]


@builtin("$grammar_goal", MACHINE, MODULE, CELL, CELL, CELL, OUT_CELL)
def grammar_goal(machine: Machine, module: Module, grammar: Cell, start: Cell, end: Cell) -> Cell:
    """Goal runs a grammar body from Start to End."""
    grammar = strip_module(machine, grammar, module.record)
    context: Module = machine.program.module_at(machine.context)
    if is_variable(grammar):
        raise instantiation_error()
    key: Cell = functor_of(machine.words, grammar) if is_compound(grammar) else functor(grammar, 0)
    goal: Cell
    is_callable: cython.bint = is_compound(grammar) or kind(grammar) == ATOM
    if is_callable and machine.symbols.name(key) not in _GRAMMAR_CONSTRUCTS:
        arity: Word = functor_arity(key)
        goal = machine.new_compound(functor(functor_name(key), arity + 2))
        copy_words(
            machine.words, first_argument(goal), machine.words, first_argument(grammar), arity
        )
        machine.words[first_argument(goal) + arity] = start
        machine.words[first_argument(goal) + arity + 1] = end
    else:
        ends: list[Any] = [Var(), Var()]
        machine.imported[ends[0]], machine.imported[ends[1]] = start, end
        try:
            goal = to_cell(machine, translate_body(to_term(machine, grammar), ends[0], ends[1]))
        except GrammarError as fault:
            raise error(fault.term) from None
    return machine.new_pair(QUALIFIED, context.atom, goal)


@builtin("strip_module", MACHINE, MODULE, CELL, OUT_CELL, OUT_CELL)
def unqualified(machine: Machine, module: Module, term: Cell) -> tuple[int, int]:
    """Plain is Term without its qualifiers, the innermost of which is Module."""
    plain: Cell = strip_module(machine, term, module.record)
    return machine.program.module_at(machine.context).atom, plain
