"""The dispatch loop: the instructions' fast cases, in one C `switch`.

Nothing in it allocates, so the three arrays stay put and live in C locals. An instruction that
needs more (room, a big integer, a builtin, a goal to wake) does `break` before it has changed
anything, and `run` or `services` does it the slow way. One that succeeds does `continue`. One that
fails falls out of the chain, into backtracking.
"""

import cython

from logic.engine import opcodes as op
from logic.engine.arithmetic import (
    AND,
    OR,
    PLUS,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    TIMES,
    calculate,
    compare_quickly,
    is_small_product,
)
from logic.engine.cells import (
    ATOM,
    BARRIER,
    CONS,
    EQUAL,
    FLOAT,
    GREATER,
    INTEGER,
    LESS,
    LIST,
    NO_CELL,
    QUALIFIED,
    REFERENCE,
    STRUCTURE,
    TRUE,
    Cell,
    argument,
    deref,
    first_argument,
    float_value,
    functor,
    functor_arity,
    functor_name,
    functor_of,
    has_functor,
    has_type,
    is_compound,
    is_small,
    is_variable,
    is_word,
    number_of,
    numbered,
    pointer,
    small,
    small_value,
    tag,
    target,
    write_float,
)
from logic.engine.control import goal_functor, qualify, spread_arguments
from logic.engine.cursors import RUN, next_clause, open_cursor
from logic.engine.foreign import run_builtin
from logic.engine.heap import MARGIN, bind, unbound
from logic.engine.layout import (
    ALTERNATIVE,
    CAUGHT,
    CHOICE_HEADER,
    CONTINUATION,
    CURSOR_STUB,
    ENTRY,
    EXITED,
    FRAME,
    FRAME_SIZE,
    FUNCTOR,
    HANDLER,
    HANDLER_CELLS,
    LIVE_PLACES,
    LIVE_REGISTERS,
    META_ARGUMENTS,
    MODULE,
    MODULE_NAME,
    OUTER,
    PARENT,
    PREVIOUS,
    RETURN,
    SAVED,
    STUB,
    TARGET,
)
from logic.engine.machine import Machine, cut, rewind, write_choice
from logic.engine.opcodes import (
    AT_CATCH,
    AT_DISCARD,
    AT_PROCEED,
    CACHED_FUNCTOR,
    CACHED_MODULE,
    CACHED_PREDICATE,
    CALL_CACHE,
    FRESH,
    KNOWN,
    SAVED_AT_ONCE,
    SMALL_FUNCTOR,
    call_cache_entry,
    fetch,
    locate,
    source_place,
    switch_slot,
)
from logic.engine.unify import compare, outcome, unify_inline
from logic.engine.words import Word, Words


@cython.cfunc
@cython.exceptval(-1, check=False)
def run(machine: Machine) -> Word:
    """Run until `machine.instruction` needs a service but the commonest, or a port does."""
    while True:
        _run_quickly(machine)
        code: Words = machine.program.store.words
        p: Word = machine.instruction
        if machine.at_port:
            return 0
        is_inline: cython.bint = code[p] in (op.BUILTIN, op.EXIT) and not machine.wake_from
        if is_inline or code[p] in (op.ENTER_BUILTIN, op.ENTER_CATCH):
            run_builtin(machine)
        elif code[p] == op.OPEN_CURSOR:
            open_cursor(machine, p - CURSOR_STUB, RUN)
        elif code[p] == op.NEXT_CLAUSE:
            next_clause(machine)
        elif code[p] == op.QUALIFY:
            machine.instruction = code[p - STUB + TARGET]
            qualify(machine, code[p - STUB + MODULE], code[p - STUB + META_ARGUMENTS])
        else:
            return 0
        if machine.at_port:
            return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _run_quickly(machine: Machine) -> Word:
    code: Words = machine.program.store.words
    heap: Words = machine.words
    stack: Words = machine.stack
    p: Word = machine.instruction
    top: Word = machine.top
    frame: Word = machine.frame
    a: Cell
    b: Cell
    i: Word
    count: Word
    choice: Word
    while True:
        opcode: Word = code[p]

        if opcode == op.MOVE:
            stack[locate(code[p + 2], frame)] = stack[locate(code[p + 1], frame)]
            p += 3
            continue
        elif opcode == op.MOVE_TWO:
            stack[locate(code[p + 2], frame)] = stack[locate(code[p + 1], frame)]
            stack[locate(code[p + 4], frame)] = stack[locate(code[p + 3], frame)]
            p += 5
            continue
        elif opcode == op.MOVE_THREE:
            stack[locate(code[p + 2], frame)] = stack[locate(code[p + 1], frame)]
            stack[locate(code[p + 4], frame)] = stack[locate(code[p + 3], frame)]
            stack[locate(code[p + 6], frame)] = stack[locate(code[p + 5], frame)]
            p += 7
            continue
        elif opcode == op.JUMP:
            p = code[p + 1]
            continue

        # Building terms
        elif opcode == op.PUT_CONSTANT:
            stack[locate(code[p + 2], frame)] = code[p + 1]
            p += 3
            continue
        elif opcode == op.PUT_VARIABLE:
            stack[locate(code[p + 1], frame)] = unbound(heap, top)
            top += 1
            p += 2
            continue
        elif opcode == op.PUT_FLOAT:
            heap[top] = code[p + 1]
            heap[top + 1] = code[p + 2]
            stack[locate(code[p + 3], frame)] = pointer(top, FLOAT)
            top += 2
            p += 4
            continue
        elif opcode == op.PUT_LIST:
            _write(heap, top, stack, frame, code[p + 1])
            _write(heap, top + 1, stack, frame, code[p + 2])
            stack[locate(code[p + 3], frame)] = pointer(top, LIST)
            top += 2
            p += 4
            continue
        elif opcode == op.PUT_STRUCTURE:
            heap[top] = code[p + 1]
            count = functor_arity(code[p + 1])
            for i in range(1, count + 1):
                _write(heap, top + i, stack, frame, code[p + 1 + i])
            stack[locate(code[p + 2 + count], frame)] = pointer(top, STRUCTURE)
            top += 1 + count
            p += 3 + count
            continue
        elif opcode == op.RESERVE:
            if top + MARGIN > machine.capacity:
                break
            p += 1
            continue

        # Unification
        elif opcode == op.GET_CONSTANT:
            a = deref(heap, stack[locate(code[p + 1], frame)])
            b = code[p + 2]
            p += 3
            if a == b:
                continue
            if is_variable(a):
                bind(machine, heap, a, b)
                continue
        elif opcode == op.GET_VALUE:
            a = stack[locate(code[p + 1], frame)]
            b = stack[locate(code[p + 2], frame)]
            p += 3
            if unify_inline(machine, heap, a, b):
                continue
        elif opcode == op.GET_LIST_FRESH:
            a = deref(heap, stack[code[p + 1]])
            p += 4
            if tag(a) == LIST:
                stack[source_place(code[p - 2])] = heap[target(a)]
                stack[source_place(code[p - 1])] = heap[target(a) + 1]
                continue
            if is_variable(a):
                stack[source_place(code[p - 2])] = unbound(heap, top)
                stack[source_place(code[p - 1])] = unbound(heap, top + 1)
                bind(machine, heap, a, pointer(top, LIST))
                top += 2
                continue
        elif opcode == op.GET_LIST_KNOWN:
            a = deref(heap, stack[code[p + 1]])
            b = stack[source_place(code[p + 2])]
            p += 4
            if is_variable(a):
                heap[top] = b
                stack[source_place(code[p - 1])] = unbound(heap, top + 1)
                bind(machine, heap, a, pointer(top, LIST))
                top += 2
                continue
            if tag(a) == LIST:
                stack[source_place(code[p - 1])] = heap[target(a) + 1]
                if unify_inline(machine, heap, heap[target(a)], b):
                    continue
        elif opcode == op.GET_LIST:
            a = deref(heap, stack[locate(code[p + 1], frame)])
            p += 4
            if is_variable(a):
                _write(heap, top, stack, frame, code[p - 2])
                _write(heap, top + 1, stack, frame, code[p - 1])
                bind(machine, heap, a, pointer(top, LIST))
                top += 2
                continue
            if (
                tag(a) == LIST
                and _read(machine, heap, target(a), stack, frame, code[p - 2])
                and _read(machine, heap, target(a) + 1, stack, frame, code[p - 1])
            ):
                continue
        elif opcode == op.GET_STRUCTURE:
            a = deref(heap, stack[locate(code[p + 1], frame)])
            count = functor_arity(code[p + 2])
            if is_variable(a):
                heap[top] = code[p + 2]
                for i in range(1, count + 1):
                    _write(heap, top + i, stack, frame, code[p + 2 + i])
                bind(machine, heap, a, pointer(top, STRUCTURE))
                top += 1 + count
                p += 3 + count
                continue
            if tag(a) == STRUCTURE and heap[target(a)] == code[p + 2]:
                for i in range(1, count + 1):
                    if not _read(machine, heap, target(a) + i, stack, frame, code[p + 2 + i]):
                        break
                else:
                    p += 3 + count
                    continue
        elif opcode == op.GET_STRUCTURE_FRESH:
            a = deref(heap, stack[locate(code[p + 1], frame)])
            count = functor_arity(code[p + 2])
            if tag(a) == STRUCTURE and heap[target(a)] == code[p + 2]:
                for i in range(1, count + 1):
                    stack[locate(source_place(code[p + 2 + i]), frame)] = heap[target(a) + i]
                p += 3 + count
                continue
            if is_variable(a):
                heap[top] = code[p + 2]
                for i in range(1, count + 1):
                    stack[locate(source_place(code[p + 2 + i]), frame)] = unbound(heap, top + i)
                bind(machine, heap, a, pointer(top, STRUCTURE))
                top += 1 + count
                p += 3 + count
                continue

        # Calls and returns
        elif opcode == op.ALLOCATE:
            i = max(frame, machine.choice) + code[p + 1]
            if i > machine.stack_capacity:
                break
            stack[i + PARENT] = frame
            stack[i + RETURN] = machine.continuation
            frame = i
            p += 2
            continue
        elif opcode == op.CALL:
            machine.continuation = p + 3
            i = code[p + 1]
            p = code[i + ENTRY]
            if _enter(machine, code, i, top):
                continue
            break
        elif opcode == op.EXECUTE:
            i = code[p + 1]
            p = code[i + ENTRY]
            if _enter(machine, code, i, top):
                continue
            break
        elif opcode == op.RELEASE_EXECUTE:
            machine.continuation = stack[frame + RETURN]
            frame = stack[frame + PARENT]
            i = code[p + 1]
            p = code[i + ENTRY]
            if _enter(machine, code, i, top):
                continue
            break
        elif opcode == op.LOOP:
            if not _enter(machine, code, code[p + 1], top):
                p = code[p + 4]
                break
            a = stack[code[p + 2]] = deref(heap, stack[code[p + 2]])
            if tag(a) == LIST:
                p = code[p + 3]
                continue
            p = code[p + 4]
            continue
        elif opcode == op.META_CALL:
            a = deref(heap, stack[0])
            b = code[code[p - STUB + MODULE] + MODULE_NAME]
            if has_functor(heap, a, QUALIFIED):
                a, b = argument(heap, a, 1), argument(heap, a, 0)
            count = functor_arity(code[p - STUB + FUNCTOR]) - 1
            key: Cell = goal_functor(heap, a, count)
            i = call_cache_entry(b, key) if tag(b) == ATOM else CALL_CACHE
            if code[i + CACHED_FUNCTOR] != key or code[i + CACHED_MODULE] != b or key == NO_CELL:
                break
            if has_functor(heap, a, QUALIFIED) or code[code[i + CACHED_PREDICATE] + STUB] == opcode:
                break  # a goal within a goal: it may be cyclic, so the slow way counts it
            spread_arguments(stack, heap, a, count)
            p = code[code[i + CACHED_PREDICATE] + ENTRY]
            continue
        elif opcode == op.QUALIFY:
            b = code[code[p - STUB + MODULE] + MODULE_NAME]
            count = code[p - STUB + META_ARGUMENTS]
            i = 0
            while count >> i and top + 2 * MARGIN < machine.capacity:
                if count >> i & 1:
                    a = stack[i] = deref(heap, stack[i])
                    if not has_functor(heap, a, QUALIFIED):
                        heap[top], heap[top + 1], heap[top + 2] = QUALIFIED, b, a
                        stack[i] = pointer(top, STRUCTURE)
                        top += 3
                    elif has_functor(heap, argument(heap, a, 1), QUALIFIED):
                        break
                i += 1
            if count >> i:
                break  # to qualify again what has been does no harm
            p = code[p - STUB + TARGET]
            continue
        elif opcode == op.ENTER_CATCH:
            choice = max(frame, machine.choice) + CHOICE_HEADER + HANDLER_CELLS
            a = deref(heap, stack[1])
            if choice > machine.stack_capacity or tag(a) != REFERENCE:
                break
            stack[choice + HANDLER], stack[choice + CAUGHT] = stack[0], a
            stack[choice + EXITED] = unbound(heap, top)
            stack[choice + OUTER] = small(machine.bag_depth)
            top += 1
            write_choice(machine, stack, choice, AT_CATCH, frame, top, HANDLER_CELLS)
            bind(machine, heap, a, numbered(choice, BARRIER))
            p = machine.continuation if top <= machine.limit else AT_PROCEED
            continue
        elif opcode == op.EXIT:
            choice = machine.choice
            if tag(code[p + 4]) != KNOWN or tag(code[p + 5]) != FRESH or machine.wake_from:
                break
            a = deref(heap, fetch(stack, frame, code[p + 4]))
            if a != numbered(choice, BARRIER) or stack[choice + ALTERNATIVE] != AT_CATCH:
                break
            machine.choice = stack[choice + PREVIOUS]
            stack[locate(source_place(code[p + 5]), frame)] = TRUE
            p += 6
            continue
        elif opcode == op.PROCEED:
            if top > machine.limit:
                machine.at_port, machine.arity = True, 0
                break
            p = machine.continuation
            continue
        elif opcode == op.RELEASE_PROCEED:
            machine.continuation = stack[frame + RETURN]
            frame = stack[frame + PARENT]
            p = machine.continuation if top <= machine.limit else AT_PROCEED
            continue

        # Choosing a clause
        elif opcode == op.SWITCH:
            a = stack[code[p + 1]] = deref(heap, stack[code[p + 1]])
            if tag(a) == LIST:
                p = code[p + 2 + LIST]
            elif is_variable(a):
                p = code[p + 2]
            else:
                p = _switch(code, p, heap[target(a)] if tag(a) == STRUCTURE else a, tag(a))
            continue
        elif opcode == op.GUARD:
            a = _peek(heap, stack, code[p + 1], code[p + 2])
            b = _peek(heap, stack, code[p + 3], code[p + 4])
            if not _both_small(a, b):
                p = code[p + 8]
            elif a < b:
                p = code[p + 5]
            elif a > b:
                p = code[p + 7]
            else:
                p = code[p + 6]
            continue
        elif opcode == op.TRY:
            count = code[p + 1]
            choice = max(frame, machine.choice) + CHOICE_HEADER + max(count, SAVED_AT_ONCE)
            if choice > machine.stack_capacity:
                break
            _save_arguments(stack, choice, count)
            write_choice(machine, stack, choice, p + 3, frame, top, count)
            p = code[p + 2]
            continue
        elif opcode == op.RETRY:
            choice = machine.choice
            _restore_arguments(stack, choice, code[p + 1])
            stack[choice + ALTERNATIVE] = p + 3
            machine.barrier = stack[choice + PREVIOUS]
            p = code[p + 2]
            continue
        elif opcode == op.TRUST:
            choice = machine.choice
            _restore_arguments(stack, choice, code[p + 1])
            machine.barrier = machine.choice = stack[choice + PREVIOUS]
            p = code[p + 2]
            continue
        elif opcode == op.DISCARD:
            machine.choice = stack[machine.choice + PREVIOUS]

        # Disjunction and cut
        elif opcode == op.BRANCH:
            live: Word = code[p + 2]
            count = code[live + LIVE_REGISTERS]
            choice = max(frame, machine.choice) + CHOICE_HEADER + count
            if choice > machine.stack_capacity or machine.wake_from:
                break
            for i in range(count):
                stack[choice + SAVED - i] = stack[code[live + LIVE_PLACES + i]]
            write_choice(machine, stack, choice, code[p + 3], frame, top, count)
            if code[live + FRAME_SIZE]:
                stack[choice + CONTINUATION] = p + 3  # tells the collector of this frame's slots
            stack[locate(code[p + 4], frame)] = numbered(choice - 1, BARRIER)
            p += 5
            continue
        elif opcode == op.RESUME_BRANCH:
            live = code[p + 1]
            choice = machine.choice
            for i in range(code[live + LIVE_REGISTERS]):
                stack[code[live + LIVE_PLACES + i]] = stack[choice + SAVED - i]
            machine.choice = stack[choice + PREVIOUS]
            p += 2
            continue
        elif opcode == op.GET_BARRIER:
            stack[locate(code[p + 1], frame)] = numbered(machine.barrier, BARRIER)
            p += 2
            continue
        elif opcode == op.GET_CHOICE:
            if machine.wake_from:
                break
            stack[locate(code[p + 2], frame)] = numbered(machine.choice, BARRIER)
            p += 3
            continue
        elif opcode == op.NECK_CUT:
            if machine.wake_from or machine.cleanup > machine.barrier:
                break
            machine.choice = machine.barrier
            p += 2
            continue
        elif opcode == op.CUT:
            i = number_of(deref(heap, stack[locate(code[p + 2], frame)]))
            if machine.wake_from or machine.cleanup > i:
                break
            cut(machine, stack, i)
            p += 3
            continue
        elif opcode == op.SOFT_CUT:
            if machine.wake_from:
                break
            a = stack[locate(code[p + 2], frame)]
            choice = number_of(a) + 1
            if a == numbered(number_of(a), BARRIER):  # else it came in a captured continuation
                stack[choice + ALTERNATIVE] = AT_DISCARD
                if choice == machine.choice:
                    machine.choice = stack[choice + PREVIOUS]
            p += 3
            continue

        # Tests
        elif opcode == op.TYPE_TEST:
            if machine.wake_from:
                break
            if has_type(deref(heap, stack[locate(code[p + 3], frame)]), code[p + 4]):
                p += 5
            else:
                p = code[p + 2]
            continue
        elif opcode == op.IDENTITY_TEST:
            if machine.wake_from:
                break
            a = deref(heap, stack[locate(code[p + 3], frame)])
            b = deref(heap, fetch(stack, frame, code[p + 4]))
            if a != b and tag(a) == tag(b) and not is_word(a) and not is_variable(a):
                a, b = compare(machine, a, b), 0
            if outcome(a, b) & code[p + 5]:
                p += 6
            else:
                p = code[p + 2]
            continue
        elif opcode == op.ORDER_TEST:
            if machine.wake_from:
                break
            a = stack[locate(code[p + 3], frame)]
            i = _order(machine, heap, a, fetch(stack, frame, code[p + 4]))
            if outcome(i, 0) & code[p + 5]:
                p += 6
            else:
                p = code[p + 2]
            continue
        elif opcode == op.COMPARE:
            if machine.wake_from:
                break
            a = stack[locate(code[p + 2], frame)]
            i = _order(machine, heap, a, fetch(stack, frame, code[p + 3]))
            stack[locate(code[p + 4], frame)] = LESS if i < 0 else GREATER if i > 0 else EQUAL
            p += 5
            continue
        elif opcode == op.NUMBER_TEST:
            a = deref(heap, stack[locate(code[p + 3], frame)])
            b = deref(heap, stack[locate(source_place(code[p + 4]), frame)])
            i = outcome(a, b) if _both_small(a, b) else compare_quickly(heap, a, b)
            if i & code[p + 5]:
                p += 6
            elif i:
                p = code[p + 2]
            else:
                break
            continue
        elif opcode == op.CONSTANT_TEST:
            a = deref(heap, stack[locate(code[p + 3], frame)])
            b = code[p + 4]
            i = outcome(a, b) if tag(a) == INTEGER else compare_quickly(heap, a, b)
            if i & code[p + 5]:
                p += 6
            elif i:
                p = code[p + 2]
            else:
                break
            continue
        elif opcode == op.CLASH:
            a = _principal(heap, stack[locate(code[p + 2], frame)])
            b = _principal(heap, fetch(stack, frame, code[p + 3]))
            if a != b and a != NO_CELL and b != NO_CELL:
                p = code[p + 1]
            else:
                p += 4
            continue

        # Taking terms apart
        elif opcode == op.ARG:
            a = deref(heap, fetch(stack, frame, code[p + 2]))
            b = deref(heap, stack[locate(code[p + 3], frame)])
            if tag(a) != INTEGER or a < 0 or not is_compound(b):
                break
            if 1 <= small_value(a) <= functor_arity(functor_of(heap, b)):
                stack[locate(code[p + 4], frame)] = heap[first_argument(b) + small_value(a) - 1]
                p += 5
                continue
        elif opcode == op.GET_FUNCTOR:
            a = deref(heap, stack[locate(code[p + 2], frame)])
            count = 0
            if is_compound(a):
                count = functor_arity(functor_of(heap, a))
                if count == 0:
                    break
                a = functor_name(functor_of(heap, a))
            elif is_variable(a):
                break
            stack[locate(code[p + 3], frame)] = a
            stack[locate(code[p + 4], frame)] = small(count)
            p += 5
            continue
        elif opcode == op.PUT_FUNCTOR:
            a = deref(heap, fetch(stack, frame, code[p + 2]))
            b = deref(heap, fetch(stack, frame, code[p + 3]))
            count = small_value(b)
            if tag(a) != ATOM or tag(b) != INTEGER or not 1 <= count <= SMALL_FUNCTOR:
                break
            if functor(a, count) == CONS:
                break
            heap[top] = functor(a, count)
            for i in range(1, count + 1):
                unbound(heap, top + i)
            stack[locate(code[p + 4], frame)] = pointer(top, STRUCTURE)
            top += 1 + count
            p += 5
            continue

        # Arithmetic
        elif opcode == op.ADD_CONSTANT:
            a = deref(heap, stack[locate(code[p + 2], frame)])
            i = small_value(a) + small_value(code[p + 3])
            if tag(a) != INTEGER or not is_small(i):
                break
            stack[locate(code[p + 5], frame)] = small(i)
            p += 6
            continue
        elif opcode == op.MODULO_CONSTANT:
            a = deref(heap, stack[locate(code[p + 2], frame)])
            if tag(a) != INTEGER or a < 0:
                break
            i = cython.cmod(small_value(a), small_value(code[p + 3]))
            stack[locate(code[p + 5], frame)] = small(i)
            p += 6
            continue
        elif opcode == op.QUOTIENT_CONSTANT:
            a = deref(heap, stack[locate(code[p + 2], frame)])
            if tag(a) != INTEGER or a < 0:
                break
            i = cython.cdiv(small_value(a), small_value(code[p + 3]))
            stack[locate(code[p + 5], frame)] = small(i)
            p += 6
            continue
        elif opcode == op.ADD:
            a = deref(heap, stack[locate(code[p + 2], frame)])
            b = deref(heap, stack[locate(source_place(code[p + 3]), frame)])
            i = small_value(a) + small_value(b)
            if not _both_small(a, b) or not is_small(i):
                break
            stack[locate(code[p + 5], frame)] = small(i)
            p += 6
            continue
        elif opcode == op.SUBTRACT:
            a = deref(heap, stack[locate(code[p + 2], frame)])
            b = deref(heap, stack[locate(source_place(code[p + 3]), frame)])
            i = small_value(a) - small_value(b)
            if not _both_small(a, b) or not is_small(i):
                break
            stack[locate(code[p + 5], frame)] = small(i)
            p += 6
            continue
        elif opcode == op.MULTIPLY:
            a = deref(heap, stack[locate(code[p + 2], frame)])
            b = deref(heap, fetch(stack, frame, code[p + 3]))
            if not _both_small(a, b) or not is_small_product(small_value(a), small_value(b)):
                break
            stack[locate(code[p + 5], frame)] = small(small_value(a) * small_value(b))
            p += 6
            continue
        elif opcode == op.MODULO:
            a = deref(heap, stack[locate(code[p + 2], frame)])
            b = deref(heap, stack[locate(source_place(code[p + 3]), frame)])
            if not _both_small(a, b) or a < 0 or b <= small(0):
                break
            stack[locate(code[p + 5], frame)] = small(cython.cmod(small_value(a), small_value(b)))
            p += 6
            continue
        elif opcode == op.FUNCTION:
            a = deref(heap, stack[locate(code[p + 2], frame)])
            b = deref(heap, fetch(stack, frame, code[p + 3]))
            i = code[p + 4]
            if i == AND and _both_small(a, b):
                a &= b
            elif i == OR and _both_small(a, b):
                a |= b
            elif i == SHIFT_RIGHT and _is_shift(a, b):
                a = small(small_value(a) >> small_value(b))
            elif i == SHIFT_LEFT and _is_shift(a, b) and small_value(a) >> 60 - small_value(b) == 0:
                a = small(small_value(a) << small_value(b))
            elif tag(a) == FLOAT and tag(b) == FLOAT and i <= TIMES:
                x: cython.double = float_value(heap, a)
                y: cython.double = float_value(heap, b)
                x = x * y if i == TIMES else x + y if i == PLUS else x - y
                a = write_float(heap, top, x) if x - x == 0 else NO_CELL
            else:
                a = calculate(heap, top, i, a, b)
            if a == NO_CELL:
                break
            if a == pointer(top, FLOAT):
                top += 2
            stack[locate(code[p + 5], frame)] = a
            p += 6
            continue

        elif opcode == op.FAIL:
            pass
        else:
            break

        top = rewind(machine, heap, stack)
        frame = stack[machine.choice + FRAME]
        p = stack[machine.choice + ALTERNATIVE]

    machine.instruction = p
    machine.top = top
    machine.frame = frame
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _enter(machine: Machine, code: Words, predicate: Word, top: Word) -> cython.bint:
    """Count a call; false if it has to stop at the port."""
    machine.barrier = machine.choice
    machine.fuel -= 1
    if top <= machine.limit and machine.fuel >= 0:
        return True
    machine.at_port, machine.callee = True, predicate
    machine.arity = functor_arity(code[predicate + FUNCTOR])
    return False


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _write(heap: Words, index: Word, stack: Words, frame: Word, source: Word) -> cython.void:
    """Fill in one argument of a new compound."""
    if tag(source) == KNOWN:
        heap[index] = stack[locate(source_place(source), frame)]
    elif tag(source) == FRESH:
        stack[locate(source_place(source), frame)] = unbound(heap, index)
    else:
        heap[index] = source


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _read(
    machine: Machine, heap: Words, index: Word, stack: Words, frame: Word, source: Word
) -> cython.bint:
    """Match one argument of an existing compound."""
    if tag(source) == FRESH:
        stack[locate(source_place(source), frame)] = heap[index]
        return True
    return unify_inline(machine, heap, heap[index], fetch(stack, frame, source))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _switch(code: Words, p: Word, key: Cell, key_tag: Word) -> Word:
    """The label of a key in a SWITCH's hash table, or else the label of its tag."""
    mask: Word = code[p + 10]
    slot: Word = switch_slot(key, mask)
    while code[p + 11 + 2 * slot] != key:
        if code[p + 11 + 2 * slot] == NO_CELL:
            return code[p + 2 + key_tag]
        slot = (slot + 1) & mask
    return code[p + 12 + 2 * slot]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _peek(heap: Words, stack: Words, register: Word, offset: Word) -> Cell:
    """A GUARD's operand: a constant, an argument, or a part of one that a SWITCH has seen."""
    if register < 0:
        return offset
    return deref(heap, stack[register] if offset < 0 else heap[target(stack[register]) + offset])


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _principal(heap: Words, cell: Cell) -> Cell:
    """A word that differs for terms that cannot unify, or NO_CELL if there is none."""
    cell = deref(heap, cell)
    return cell if is_word(cell) else functor_of(heap, cell) if is_compound(cell) else NO_CELL


@cython.cfunc
@cython.inline
@cython.exceptval(-2, check=False)
def _order(machine: Machine, heap: Words, left: Cell, right: Cell) -> Word:
    left, right = deref(heap, left), deref(heap, right)
    if _both_small(left, right):
        return (left > right) - (left < right)
    return compare(machine, left, right)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _both_small(left: Cell, right: Cell) -> cython.bint:
    return tag((left - INTEGER) | (right - INTEGER)) == 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_shift(bits: Cell, places: Cell) -> cython.bint:
    return _both_small(bits, places) and 0 <= small_value(places) < 60


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _save_arguments(stack: Words, choice: Word, count: Word) -> cython.void:
    stack[choice + SAVED], stack[choice + SAVED - 1] = stack[0], stack[1]
    stack[choice + SAVED - 2], stack[choice + SAVED - 3] = stack[2], stack[3]
    i: Word
    for i in range(SAVED_AT_ONCE, count):
        stack[choice + SAVED - i] = stack[i]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _restore_arguments(stack: Words, choice: Word, count: Word) -> cython.void:
    stack[0], stack[1] = stack[choice + SAVED], stack[choice + SAVED - 1]
    stack[2], stack[3] = stack[choice + SAVED - 2], stack[choice + SAVED - 3]
    i: Word
    for i in range(SAVED_AT_ONCE, count):
        stack[i] = stack[choice + SAVED - i]
