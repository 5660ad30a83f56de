"""A clause body as a tree of goals, with the control constructs and their aliases spelled out."""

from typing import Any, Final

import cython

from logic.engine.cells import functor
from logic.engine.errors import resource_error
from logic.engine.program import Module, Program
from logic.engine.words import Word
from logic.syntax.terms import LIST_FUNCTOR, Term, Var, is_compound

MAX_NESTING: Final = 2000
TREE_SIZE: Final = 1000  # past this a term may be shared, and is walked with a memory


@cython.final
@cython.cclass
class Goal:
    name: str
    args: tuple[Any, ...]
    module: Module
    is_standard: cython.bint  # the program has not given the name a meaning of its own

    def __init__(self, name: str, args: tuple[Any, ...], module: Module, standard: bool) -> None:
        self.name = name
        self.args = args
        self.module = module
        self.is_standard = standard


@cython.final
@cython.cclass
class Arm:
    """One way through a Choice. With a condition, it excludes the later arms."""

    condition: Any  # a list of goals, or None
    is_soft: cython.bint
    body: list[Any]

    def __init__(self, condition: Any, body: list[Any], is_soft: bool = False) -> None:
        self.condition = condition
        self.body = body
        self.is_soft = is_soft


@cython.final
@cython.cclass
class Choice:
    """A disjunction or a chain of if-then-elses. The last arm has no condition."""

    arms: list[Arm]
    end: Word  # the number of the last goal inside

    def __init__(self, arms: list[Arm], end: Word) -> None:
        self.arms = arms
        self.end = end


@cython.final
@cython.cclass
class Opaque:
    """Goals whose cuts stay among them."""

    goals: list[Any]

    def __init__(self, goals: list[Any]) -> None:
        self.goals = goals


@cython.ccall
def survey(term: Any, variables: list[Any]) -> Word:
    """Add the term's variables to a list; give its number of nodes."""
    size: Word = 0
    pending: list[Any] = [term]
    visited: set[int] = set()
    while pending:
        term = pending.pop()
        size += 1
        if type(term) is Var:
            variables.append(term)
        elif type(term) is Term or type(term) is list:
            if size > TREE_SIZE:
                if id(term) in visited:
                    continue
                visited.add(id(term))
            if type(term) is Term:
                pending.extend(term.args)
            elif type(term) is list:
                size += len(term)
                pending.extend(term)
    return size


@cython.ccall
def parts(term: Any) -> Any:
    """The name and arguments of a compound or non-empty list, or else None."""
    if type(term) is Term:
        return term.name, term.args
    if type(term) is list and term:
        return LIST_FUNCTOR, (term[0], term[1:])
    return None


@cython.final
@cython.cclass
class Body:
    """Goals are numbered as they are written; `last_use` has each variable's highest number."""

    program: Program
    goals: list[Any]
    calls: list[Goal]  # every goal in the tree
    has_lambda: cython.bint
    is_traced: cython.bint  # past a call of `trace/0`, a goal is called so that the tracer sees it
    last_use: dict[Any, Any]
    count: Word
    depth: Word

    def __init__(self, program: Program, module: Module, term: Any) -> None:
        self.program = program
        self.calls, self.has_lambda, self.last_use = [], False, {}
        self.count = self.depth = 0
        self.is_traced = False
        self.goals = self.sequence(term, module)

    @cython.cfunc
    def sequence(self, term: Any, module: Module) -> list[Any]:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise resource_error("nesting_of_control_constructs")
        goals: list[Any] = []
        pending: list[Any] = [(term, module)]
        while pending:
            term, module = pending.pop()
            if is_compound(term, ",", 2):
                pending += [(term.args[1], module), (term.args[0], module)]
            elif is_compound(term, ":", 2) and type(term.args[0]) is str:
                pending.append((term.args[1], self.program.module(term.args[0])))
            elif type(term) is str and term == "$" and self.is_standard("$", 0, module):
                goals += self.guarded(pending, module)
            elif type(term) is str:
                goals += self.expand(term, (), module)
            elif type(term) is not Term or is_compound(term, ":", 2):
                goals.append(self.goal("call", (term,), module))
            elif len(term.args) == 2 and term.name in (";", "|", "->", "*->"):
                goals.append(self.disjunction(term, module))
            else:
                goals += self.expand(term.name, term.args, module)
        self.depth -= 1
        return goals

    def guarded(self, pending: list[Any], module: Module) -> list[Any]:
        """`$` is a cut, and a check of the pending goals of its conjunction, which it takes."""
        rest: Any = "true"
        for term, home in pending:
            rest = Term(",", Term(":", home.name, term), rest)
        pending.clear()
        return [self.goal("!", (), module), self.goal("$guarded", (rest,), module)]

    @cython.cfunc
    def disjunction(self, term: Any, module: Module) -> Choice:
        arms: list[Arm] = []
        while True:
            has_more: cython.bint = is_compound(term, ";", 2) or is_compound(term, "|", 2)
            first = term.args[0] if has_more else term
            if is_compound(first, "->", 2) or is_compound(first, "*->", 2):
                condition = self.sequence(first.args[0], module)
                arms.append(
                    Arm(condition, self.sequence(first.args[1], module), first.name != "->")
                )
                term = term.args[1] if has_more else "fail"
                continue
            arms.append(Arm(None, self.sequence(first, module)))
            if not has_more:
                return Choice(arms, self.count)
            term = term.args[1]

    @cython.cfunc
    def expand(self, name: str, args: tuple[Any, ...], module: Module) -> list[Any]:
        """A goal, or the control constructs that it is short for."""
        key = (name, len(args))
        if key in UNFOLDED and not self.is_traced:
            home, unfold = UNFOLDED[key]
            found = module.visible(functor(self.program.symbols.atom(name), len(args)))
            if found is not None and found.module.name == home and found.file.is_library:
                return self.sequence(unfold(*args), self.program.system)
        if key not in EXPANDED or not self.is_standard(name, len(args), module):
            return [self.goal(name, args, module)]
        if name == "true":
            return []
        if name == "\\=":
            return [self.negation([self.goal("=", args, module)])]
        if name == "findall":
            return self.findall(args, module)
        first = self.sequence(args[0], module)
        if name == "forall":
            return [self.negation([*first, self.negation(self.sequence(args[1], module))])]
        if name in ("once", "ignore"):
            otherwise = [self.goal("fail", (), module)] if name == "once" else []
            return [Choice([Arm(first, []), Arm(None, otherwise)], self.count)]
        return [self.negation(first)]

    @cython.cfunc
    def negation(self, goals: list[Any]) -> Choice:
        failure = [self.goal("fail", (), self.program.system)]
        return Choice([Arm(goals, failure), Arm(None, [])], self.count)

    @cython.cfunc
    def findall(self, args: tuple[Any, ...], module: Module) -> list[Any]:
        system: Module = self.program.system
        bag = Var()
        opening = self.goal("$open_bag", (bag,), system)
        filling = [
            Opaque(self.sequence(args[1], module)),
            self.goal("$add_to_bag", (bag, args[0]), system),
            self.goal("fail", (), system),
        ]
        loop = Choice([Arm(None, filling), Arm(None, [])], self.count)
        tail = args[3] if len(args) == 4 else []
        return [opening, loop, self.goal("$close_bag", (bag, args[2], tail), system)]

    @cython.cfunc
    def goal(self, name: str, args: tuple[Any, ...], module: Module) -> Goal:
        self.count += 1
        variables: list[Any] = []
        for term in args:
            survey(term, variables)
        for variable in variables:
            self.last_use[variable] = self.count
        if args and is_compound(args[0], ">>", 2):
            self.has_lambda = True
        self.calls.append(Goal(name, args, module, self.is_standard(name, len(args), module)))
        self.is_traced = self.is_traced or (name == "trace" and not args)
        return self.calls[-1]

    @cython.cfunc
    def is_standard(self, name: str, arity: Word, module: Module) -> cython.bint:
        if self.is_traced and not module.is_system and name != "!" and name[:1] != "$":
            return False
        found = module.visible(functor(self.program.symbols.atom(name), arity))
        return found is None or found.module.is_system


# A library's predicates that compile to other goals: its module, and what gives those goals.
UNFOLDED: dict[tuple[str, int], Any] = {}
EXPANDED = {
    *(("true", 0), ("\\+", 1), ("not", 1), ("once", 1), ("ignore", 1)),
    *(("forall", 2), ("\\=", 2), ("findall", 3), ("findall", 4)),
}
