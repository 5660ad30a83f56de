"""Instructions for one clause: its head, its calls, and the goals and control that go in line."""

from typing import Any

import cython

from logic.engine import opcodes as op
from logic.engine.arithmetic import COMPARISONS
from logic.engine.cells import TYPE_TESTS
from logic.engine.compiler.goals import EXPANDED, Arm, Body, Choice, Goal, Opaque, parts
from logic.engine.compiler.instructions import (
    LIVE_AFTER,
    LIVE_AT,
    PLACE_LABEL,
    READ,
    TARGET,
    WRITE,
    Instruction,
    Label,
    Register,
    operand,
)
from logic.engine.compiler.lifting import GOAL_ARGUMENTS
from logic.engine.compiler.loops import LOOPS
from logic.engine.compiler.terms import TermCompiler, before
from logic.engine.convert import functor_cell
from logic.engine.foreign import BUILTINS
from logic.engine.heap import MARGIN
from logic.engine.opcodes import SMALL_FUNCTOR
from logic.engine.program import Program
from logic.engine.unify import IS_EQUAL, IS_GREATER, IS_LESS
from logic.engine.words import Word
from logic.syntax.terms import Var

_IDENTITIES = {"==": IS_EQUAL, "\\==": IS_LESS | IS_GREATER}
_ORDERS = {"@<": IS_LESS, "@=<": IS_LESS | IS_EQUAL, "@>": IS_GREATER, "@>=": IS_GREATER | IS_EQUAL}
# Goals that bind nothing, so that a condition made of them needs no choice point.
_TESTS = {
    *((name, 1) for name in TYPE_TESTS),
    *((name, 2) for name in COMPARISONS | _IDENTITIES | _ORDERS),
    *(("fail", 0), ("false", 0)),
}
_SPECIAL = {
    *(("!", 0), ("=", 2), ("is", 2), ("compare", 3), ("arg", 3), ("functor", 3)),
    *(("$choice", 1), ("$cut", 1)),
}
INLINED = EXPANDED | _TESTS | _SPECIAL
ASSUMED = INLINED | LOOPS | GOAL_ARGUMENTS.keys()  # code may rely on what these mean


@cython.final
@cython.cclass
class ClauseCompiler(TermCompiler):
    body: Body
    fixed: list[Register]  # the argument registers
    barrier: Register  # where a cut at this point goes back to
    clause_barrier: Register
    at_neck: cython.bint  # whether the machine's own barrier is still this clause's

    def __init__(self, program: Program, head: list[Any], body: Body) -> None:
        TermCompiler.__init__(self, program)
        self.body = body
        self.fixed = []
        self.barrier = self.clause_barrier = self.produce(op.GET_BARRIER, [], 0)
        self.at_neck = True
        patterns: list[Any] = []
        i: Word
        for i in range(len(head)):
            if self.is_new(head[i]):
                self.homes[head[i]] = self.produce(op.MOVE, [operand(READ, self.argument(i))], 0)
            else:
                patterns.append((head[i], self.argument(i)))
        for term, register in patterns:
            self.match(term, register)
        self.sequence(body.goals, True)

    @cython.ccall
    def instructions(self) -> list[Instruction]:
        flat: list[Instruction] = []
        for item in self.code:
            flat += item if type(item) is list else [item]
        return flat

    @cython.cfunc
    def argument(self, position: Word) -> Register:
        while len(self.fixed) <= position:
            self.fixed.append(Register(len(self.fixed)))
        return self.fixed[position]

    @cython.cfunc
    def place(self, label: Label) -> None:
        self.emit(PLACE_LABEL, [label])

    @cython.cfunc
    def sequence(self, goals: list[Any], is_last: cython.bint) -> None:
        """Compile goals; if they are the clause's last, leave it too."""
        has_left: cython.bint = False
        i: Word
        for i in range(len(goals)):
            goal = goals[i]
            has_left = is_last and i == len(goals) - 1
            if type(goal) is Choice:
                self.choice(goal, has_left)
            elif type(goal) is Opaque:
                self.opaque(goal.goals)
                has_left = False
            elif self.in_line(goal):
                has_left = False
            else:
                self.call(goal, has_left)
        if is_last and not has_left:
            self.emit(op.PROCEED, [])

    @cython.cfunc
    def opaque(self, goals: list[Any]) -> None:
        outer: Register = self.barrier
        self.barrier = self.produce(op.GET_CHOICE, [before()], 0)
        self.sequence(goals, False)
        self.barrier = outer

    @cython.cfunc
    def call(self, goal: Goal, is_last: cython.bint) -> None:
        record = self.program.predicate(goal.module, goal.name, len(goal.args)).record
        # Compounds first and constants last: each then finds its register free.
        positions = range(len(goal.args))
        loaded = {i: self.load(goal.args[i]) for i in positions if parts(goal.args[i]) is not None}
        known = [i for i in positions if i in loaded or self.is_known(goal.args[i])]
        for i in [*known, *[i for i in positions if i not in known]]:
            register = loaded[i] if i in loaded else self.load(goal.args[i])
            self.emit(op.MOVE, [operand(READ, register), operand(WRITE, self.argument(i))])
        instruction: Instruction
        if is_last:
            instruction = self.emit(op.EXECUTE, [record])
        else:
            instruction = self.emit(op.CALL, [record, operand(LIVE_AFTER, ())])
        instruction.arguments = self.fixed[: len(goal.args)]
        self.at_neck = False
        self.claimed = 0

    @cython.cfunc
    def is_known(self, term: Any) -> cython.bint:
        return type(term) is Var and term in self.homes

    @cython.cfunc
    def in_line(self, goal: Goal) -> cython.bint:
        """Compile a goal that needs no call; false if this one does."""
        key = (goal.name, len(goal.args))
        if not goal.is_standard:
            return False
        if key in _TESTS:
            self.test(goal, Label())
            return True
        if key in _SPECIAL:
            return self.special(goal.name, goal.args)
        entry = BUILTINS.get(key)
        if entry is None or not entry.is_inline or (self.program.sandboxed and not entry.is_safe):
            return False
        sources = self.sources(goal.args)
        opcode: Word = op.EXIT if key == ("$exit", 2) else op.BUILTIN
        self.emit(opcode, [before(), entry.number, goal.module.record, *sources])
        return True

    @cython.cfunc
    def special(self, name: str, args: tuple[Any, ...]) -> cython.bint:
        after = operand(LIVE_AFTER, ())
        if name == "!" and self.at_neck and self.barrier is self.clause_barrier:
            self.emit(op.NECK_CUT, [before()])
        elif name == "!" or name == "$cut":
            barrier = self.load(args[0]) if args else self.barrier
            self.emit(op.CUT, [before(), operand(READ, barrier)])
        elif name == "$choice":
            self.match(args[0], self.produce(op.GET_CHOICE, [before()], 0))
        elif name == "=":
            self.unify(args[0], args[1])
        elif name == "is":
            self.match(args[0], self.evaluate(args[1]))
        elif name == "compare":
            if not (self.is_new(args[0]) or (type(args[0]) is str and args[0] in ("<", "=", ">"))):
                return False
            pair = [operand(READ, self.load(args[1])), self.source(args[2])]
            self.match(args[0], self.produce(op.COMPARE, [before(), *pair], 0))
        elif name == "arg":
            pair = [self.source(args[0]), operand(READ, self.load(args[1]))]
            self.match(args[2], self.produce(op.ARG, [after, *pair], 0))
        elif self.is_new(args[0]):
            pair = [self.source(args[1]), self.source(args[2])]
            self.match(args[0], self.produce(op.PUT_FUNCTOR, [after, *pair], 1 + SMALL_FUNCTOR))
        else:
            return self.take_functor(args)
        return True

    @cython.cfunc
    def take_functor(self, args: tuple[Any, ...]) -> cython.bint:
        """`functor/3` in line only if it is sure to take a term apart."""
        if not (self.is_new(args[1]) and self.is_new(args[2])):
            return False
        name: Register = Register()
        operands = [
            operand(LIVE_AFTER, ()),
            operand(READ, self.load(args[0])),
            operand(WRITE, name),
        ]
        arity: Register = self.produce(op.GET_FUNCTOR, operands, 0)
        self.match(args[1], name)
        self.match(args[2], arity)
        return True

    @cython.cfunc
    def test(self, goal: Goal, otherwise: Label) -> None:
        name, args = goal.name, goal.args
        target = operand(TARGET, otherwise)
        if not args:
            self.emit(op.JUMP, [target])
        elif len(args) == 1:
            subject = operand(READ, self.load(args[0]))
            self.emit(op.TYPE_TEST, [before(), target, subject, TYPE_TESTS[name]])
        elif name in COMPARISONS:
            left = operand(READ, self.expression(args[0]))
            right = self.numeric_source(args[1])
            opcode: Word = op.CONSTANT_TEST if type(right) is int else op.NUMBER_TEST
            self.emit(opcode, [before(), target, left, right, COMPARISONS[name]])
        else:
            pair = [operand(READ, self.load(args[0])), self.source(args[1])]
            opcode = op.IDENTITY_TEST if name in _IDENTITIES else op.ORDER_TEST
            self.emit(opcode, [before(), target, *pair, _IDENTITIES.get(name) or _ORDERS[name]])

    @cython.cfunc
    def tests(self, goals: list[Any], otherwise: Label) -> None:
        """Compile a condition that `_only_tests` allows. It binds none of its variables."""
        height: Word = len(self.homes)
        arm: Arm
        for goal in goals:
            if type(goal) is Goal:
                self.test(goal, otherwise)
                continue
            done = Label()
            for arm in goal.arms:
                following = otherwise if arm is goal.arms[-1] else Label()
                if arm.condition is not None:
                    self.tests(arm.condition, following)
                self.tests(arm.body, following if arm.condition is None else otherwise)
                if following is not otherwise:
                    self.emit(op.JUMP, [operand(TARGET, done)])
                    self.place(following)
            self.place(done)
        self.forget(height)

    @cython.cfunc
    def forget(self, height: Word) -> dict[Any, Any]:
        """Take back the variables that occurred since `homes` had this size; give their homes."""
        return dict([self.homes.popitem() for _ in range(len(self.homes) - height)])

    @cython.cfunc
    def choice(self, choice: Choice, is_last: cython.bint) -> None:
        height: Word = len(self.homes)
        claimed: Word = self.claimed
        most_claimed: Word = 0
        done = Label()
        exits: list[Any] = []
        arm: Arm
        for arm in choice.arms:
            following, past_choice = Label(), Label()
            is_final: cython.bint = arm is choice.arms[-1]
            has_choice: cython.bint = not is_final and not _is_test(arm)
            if has_choice:
                self.branch(arm, following, past_choice)
            elif not is_final:
                self.tests(arm.condition, following)
                claimed = max(claimed, self.claimed)
            self.sequence(arm.body, is_last)
            exits.append(([], self.forget(height)))
            self.code.append(exits[-1][0])
            most_claimed, self.claimed = max(most_claimed, self.claimed), claimed
            if not (is_last or is_final):
                self.emit(op.JUMP, [operand(TARGET, done)])
            self.place(following)
            if has_choice:
                self.emit(op.RESUME_BRANCH, [operand(LIVE_AFTER, ())])
                self.place(past_choice)
        self.place(done)
        self.claimed = most_claimed
        if not is_last:
            self.merge(exits, choice.end)

    @cython.cfunc
    def branch(self, arm: Arm, following: Label, past_choice: Label) -> None:
        """Push a choice point for the later arms, and run this one's condition."""
        if arm.condition and type(arm.condition[0]) is Goal and arm.condition[0].name == "=":
            self.clash(arm.condition[0].args, past_choice)
        operands = [before(), operand(LIVE_AT, following), operand(TARGET, following)]
        barrier: Register = self.produce(op.BRANCH, operands, 0)
        self.at_neck = False
        if arm.condition is not None:
            self.opaque(arm.condition)
            self.emit(op.SOFT_CUT if arm.is_soft else op.CUT, [before(), operand(READ, barrier)])

    @cython.cfunc
    def clash(self, args: tuple[Any, ...], label: Label) -> None:
        """Skip the choice point when a unification is sure to fail."""
        if len(args) != 2 or not self.is_known(args[0]) or self.is_new(args[1]):
            return
        split = parts(args[1])
        if split is not None:
            other = functor_cell(self.heap, split[0], len(split[1]))
        elif type(args[1]) is not float:
            other = self.source(args[1])
        else:
            return
        self.emit(op.CLASH, [operand(TARGET, label), operand(READ, self.homes[args[0]]), other])

    @cython.cfunc
    def merge(self, exits: list[Any], end: Word) -> None:
        """Have every arm leave the variables that later goals need in the same registers."""
        last_use = self.body.last_use
        needed = {v: None for _, homes in exits for v in homes if last_use.get(v, 0) > end}
        for variable in needed:
            merged = self.homes[variable] = Register()
            for code, homes in exits:
                if variable in homes:
                    code.append(Instruction(op.MOVE, [operand(READ, homes[variable])]))
                else:
                    code += [Instruction(op.RESERVE, [])] if self.claimed >= MARGIN else []
                    code.append(Instruction(op.PUT_VARIABLE, []))
                code[-1].operands.append(operand(WRITE, merged))
            self.claimed += 1


@cython.cfunc
def _is_test(arm: Arm) -> cython.bint:
    """Whether an arm's condition can be a jump. A soft cut would count a disjunction's answers."""
    if arm.condition is None or (arm.is_soft and Choice in map(type, arm.condition)):
        return False
    return _only_tests(arm.condition)


@cython.cfunc
def _only_tests(goals: list[Any]) -> cython.bint:
    arm: Arm
    for goal in goals:
        if type(goal) is Choice:
            for arm in goal.arms:
                if not (_only_tests(arm.condition or []) and _only_tests(arm.body)):
                    return False
        elif (
            type(goal) is Opaque
            or not goal.is_standard
            or (goal.name, len(goal.args)) not in _TESTS
        ):
            return False
    return True
