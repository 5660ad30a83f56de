"""Reading a source text into a program: clauses, directives, and what is wrong with them.

A fault never stops a load. Each is reported with its place, and the rest of the text is read.
"""

from pathlib import Path
from typing import Any

import cython

from logic.builtins.conditions import Conditions
from logic.builtins.database import ClauseParts, clause_parts
from logic.builtins.definitions import own, undefine, wipe
from logic.builtins.messages import Diagnostic, Diagnostics, describe, show, syntax_diagnostic
from logic.engine.cells import functor
from logic.engine.clauses import clauses_of, erase, position_of
from logic.engine.convert import forget_variables, to_cell
from logic.engine.errors import PrologError, error, permission_error, resource_error
from logic.engine.heap import StackOverflow
from logic.engine.machine import Machine, acquire, relinquish
from logic.engine.program import Module, Predicate, Program
from logic.engine.query import solve_once
from logic.engine.words import Word
from logic.syntax.errors import ReadError
from logic.syntax.folding import fold_unifications
from logic.syntax.grammar import GrammarError, translate_rule
from logic.syntax.reader import END_OF_FILE, Reader
from logic.syntax.terms import Term, Var, is_compound

HOOKS = ("term_expansion", "goal_expansion")
FILE_FLAGS = ("double_quotes", "back_quotes")  # a file's own business
TYPED = "<user>"  # the name of what `[user]` reads


class Source:
    """A file or text that has been loaded, and what it defined."""

    def __init__(self, name: str, number: int, path: Path | None) -> None:
        self.name = name
        self.number = number
        self.path = path
        self.text = ""  # kept for the names of its variables, if there is no file to find them in
        self.module: Module | None = None  # the one that it declares
        self.owner = self  # or the source that includes it, to which its clauses belong
        self.predicates: set[Predicate] = set()
        self.modified = path.stat().st_mtime_ns if path and path.exists() else 0  # when it was read
        self.loaded_into = "user"
        self.is_library = False
        self.is_system = False


class Sources:
    """A program's sources, and the loads under way, innermost last."""

    def __init__(self) -> None:
        self.numbered: list[Source] = [Source("", 0, None)]  # 0 is for asserted clauses
        self.files: dict[Path, Source] = {}
        self.loading: list[Load] = []
        self.style_checks = {"singleton", "discontiguous"}
        self.programs: list[Any] = []  # the goals of `initialization(Goal, program)`
        self.main: Any = None  # that of `initialization(Goal, main)`
        self.savepoints: list[Any] = []  # each has `sparing()`, a context for a library's load
        # If set, none of the user's code runs: it has goals to run in place of the user's own.
        self.screen: Any = None

    def add(self, name: str, path: Path | None, owner: Source | None = None) -> Source:
        source = Source(name, len(self.numbered), path)
        self.numbered.append(source)
        if owner is not None:
            source.owner = owner
        elif path is not None:
            self.files[path] = source
        return source


def hooks(program: Program, module: Module, name: str) -> list[Predicate]:
    """The expansion hooks of this name that apply to a module's text, the nearest first."""
    found = []
    atom = program.symbols.atom(name)
    scope: Module | None = module
    while scope is not None:
        for arity in (4, 2):
            hook = scope.predicates.get(functor(atom, arity))
            if hook is not None and program.clause_count(hook):
                found.append(hook)
        scope = scope.base
    return found


def unload(program: Program, source: Source) -> None:
    """Take out the clauses that came from a source, and the predicates that were its alone."""
    numbered = program.state(Sources).numbered
    for predicate in source.predicates:
        if (
            predicate.file is source
            and not predicate.is_dynamic
            and "multifile" not in predicate.properties
        ):
            undefine(program, predicate)
            continue
        for clause in clauses_of(program, predicate):
            if numbered[position_of(program, clause)[0]].owner is source:
                erase(program, predicate.record, clause)
    source.predicates.clear()


@cython.final
@cython.cclass
class Load:
    """One pass over a source."""

    program: Program
    source: Any
    parts: list[Any]  # the source, then the included files that are being read
    module: Module
    reader: Reader  # of the last part
    budget: Any
    machine: Machine  # lends its heap to each clause in turn
    previous: Predicate | None  # the predicate of the last clause
    initializations: list[Any]  # (module, goal, part, line, column)
    style_checks: set[str]
    has_hooks: cython.bint
    number: Word  # of the last part

    def __init__(self, program: Program, source: Any, module: Module, budget: Any) -> None:
        self.program, self.source, self.module, self.budget = program, source, module, budget
        self.parts, self.previous, self.initializations = [], None, []
        self.reader, self.has_hooks = Reader(""), False
        sources = program.state(Sources)
        self.style_checks = set((sources.loading or [sources])[-1].style_checks)

    def run(self, text: Any) -> None:
        loading = self.program.state(Sources).loading
        module, flags = self.module, dict(self.module.flags)
        self.machine = acquire(self.program)
        loading.append(self)
        try:
            self.read(self.source, text)
        finally:
            loading.pop()
            relinquish(self.machine)
            for flag in FILE_FLAGS if self.source.path is not None else ():
                module.flags.pop(flag, None)
                module.flags |= {flag: flags[flag]} if flag in flags else {}
        for scope, goal, part, line, column in self.initializations:
            self.parts = [part]
            self.execute(scope, goal, line, column)

    def read(self, part: Any, text: Any) -> None:
        """Read the source's own text, or that of a file that it includes."""
        reader: Reader = Reader(text)
        outer: Reader = self.reader if self.parts else reader
        self.reader, self.number = reader, part.number
        self.parts.append(part)
        try:
            self.look_for_hooks()
            self.mark("begin_of_file")
            self.read_all(text)
            self.mark("end_of_file")
        finally:
            self.parts.pop()
            if self.parts:
                self.reader, self.number = outer, self.parts[-1].number

    @cython.cfunc
    def read_all(self, text: Any) -> None:
        reader: Reader = self.reader
        conditions = Conditions()
        is_skipping: cython.bint = False
        while True:
            reader.operators = self.module.operators
            reader.double_quotes = self.module.flags.get("double_quotes", "string")
            reader.back_quotes = self.module.flags.get("back_quotes", "codes")
            try:
                term = reader.read()
            except ReadError as fault:
                if not is_skipping:
                    self.emit(syntax_diagnostic(self.parts[-1].name, fault))
                continue
            if term is END_OF_FILE or (type(term) is str and term == "end_of_file"):
                break
            try:
                if is_compound(term, ":-", 1) and conditions.obey(
                    term.args[0], reader.line, self.holds
                ):
                    is_skipping = conditions.is_skipping
                elif not is_skipping:
                    if reader.variables:
                        self.check_variables(text)
                    self.expand(term)
            except (StackOverflow, GrammarError, PrologError) as fault:
                self.fault(_ball(fault), reader.line, reader.column)
        for section in conditions.open:
            formal = Term("conditional_compilation_error", "unterminated", "if")
            self.fault(error(formal).term, section.line, 1)

    @cython.cfunc
    def check_variables(self, text: Any) -> None:
        if self.parts[-1].path is None:
            self.source.text = text
        names = self.reader.singletons if "singleton" in self.style_checks else None
        if names:
            noun = "variables" if len(names) > 1 else "variable"
            self.warn(f"singleton {noun} {', '.join(names)}; start a name with _ if that is meant")

    def holds(self, goal: Any) -> bool:
        """Whether the goal of an `if` succeeds. An error is reported, and means no."""
        if screen := self.screen():
            goal = screen.condition(goal)
        try:
            return solve_once(self.program, self.module, goal, [], self.budget) is not None
        except PrologError as fault:
            self.fault(fault.term, self.reader.line, self.reader.column)
            return False

    def screen(self) -> Any:
        return None if self.source.is_library else self.program.state(Sources).screen

    def is_expanded(self) -> bool:
        """A library is the same in every program, so it is not expanded."""
        return not self.source.is_library and self.screen() is None

    def look_for_hooks(self) -> None:
        self.has_hooks = self.screen() is not None or (
            self.is_expanded() and any(hooks(self.program, self.module, name) for name in HOOKS)
        )

    def mark(self, marker: str) -> None:
        """Let the hooks see that a file starts or ends."""
        if self.has_hooks and len(self.parts) == 1:
            try:
                self.expand(marker)
            except (StackOverflow, GrammarError, PrologError) as fault:
                self.fault(_ball(fault), self.reader.line, self.reader.column)

    @cython.cfunc
    def expand(self, term: Any) -> None:
        if not self.has_hooks:
            self.take(term)
            return
        if screen := self.screen():
            clauses = screen.expansion(term)
        else:
            goal = Term("$expand_clauses", self.module.name, term, clauses := Var())
            clauses = solve_once(self.program, self.program.system, goal, clauses, self.budget)
        for each in clauses:
            if not (type(each) is str and each in ("begin_of_file", "end_of_file")):
                self.take(each)

    @cython.ccall
    def take(self, term: Any) -> None:
        """Run a directive, or add a clause."""
        if is_compound(term, ":-", 1) or is_compound(term, "?-", 1):
            self.execute(self.module, term.args[0], self.reader.line, self.reader.column)
            self.look_for_hooks()
        else:
            is_grammar = is_compound(term, "-->", 2)
            self.add(fold_unifications(translate_rule(term)) if is_grammar else term)

    def execute(self, module: Module, goal: Any, line: int, column: int) -> None:
        if screen := self.screen():
            goal = screen.directive(module, goal, self.parts[-1].name, line)
        try:
            if solve_once(self.program, module, goal, [], self.budget) is None:
                text = f"the directive failed: {show(self.program, goal)}"
                self.emit(Diagnostic("warning", text, self.parts[-1].name, line, column))
        except PrologError as fault:
            self.fault(fault.term, line, column)

    @cython.cfunc
    def add(self, term: Any) -> None:
        machine: Machine = self.machine
        machine.top = 1
        forget_variables(machine)
        parts: ClauseParts = clause_parts(machine, to_cell(machine, term), self.module)
        predicate: Predicate = own(self.program, parts.module, parts.key)
        if predicate is not self.previous:
            self.begin(predicate)
        line: Word = self.reader.line
        parts.add_to(machine, predicate, False, self.number << 32 | line)

    @cython.cfunc
    def begin(self, predicate: Predicate) -> None:
        """Start a run of clauses for a predicate."""
        source, earlier = self.source, predicate.file
        is_shared = predicate.is_dynamic or "multifile" in predicate.properties
        if predicate.module.is_system and not source.is_system and earlier and not is_shared:
            raise permission_error("modify", "static_procedure", predicate.indicator)
        if predicate in source.predicates:
            is_declared = (
                "discontiguous" in predicate.properties or "multifile" in predicate.properties
            )
            if "discontiguous" in self.style_checks and not is_declared:
                name = show(self.program, predicate.indicator)
                self.warn(
                    f"the clauses of {name} are not together; "
                    f"if that is meant, add `:- discontiguous {name}.`"
                )
        elif earlier and _is_whole(earlier) and _is_whole(source) and not is_shared:
            name = show(self.program, predicate.indicator)
            self.warn(
                f"{name} replaces its definition in {earlier.name}; "
                f"to keep both, add `:- multifile {name}.`"
            )
            wipe(self.program, predicate)
            earlier.predicates.discard(predicate)
            predicate.file = None
        predicate.file = predicate.file or source
        source.predicates.add(predicate)
        self.previous = predicate
        self.has_hooks |= predicate.name in HOOKS and self.is_expanded()

    def warn(self, text: str) -> None:
        name, reader = self.parts[-1].name, self.reader
        self.emit(Diagnostic("warning", text, name, reader.line, reader.column))

    def fault(self, ball: Any, line: int, column: int) -> None:
        text = describe(self.program, ball)
        self.emit(Diagnostic("error", text, self.parts[-1].name, line, column, ball=ball))

    def emit(self, diagnostic: Any) -> None:
        self.program.state(Diagnostics).report(self.program, diagnostic)


def _is_whole(source: Any) -> bool:
    """Whether a source has all of each predicate that it defines. A text adds to others."""
    return source.path is not None or source.name == TYPED


def _ball(fault: Any) -> Any:
    if isinstance(fault, StackOverflow):
        return resource_error("stack").term
    return error(fault.term).term if isinstance(fault, GrammarError) else fault.term
