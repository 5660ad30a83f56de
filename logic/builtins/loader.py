"""Reading a source text into a program: clauses, directives, and what is wrong with them.

A fault never stops a load. Each is reported with its place, and the rest of the text is read.
"""

from pathlib import Path
from typing import Any

import cython

from logic.builtins.database import ClauseParts, clause_parts
from logic.builtins.definitions import own, undefine, wipe
from logic.builtins.messages import Diagnostic, Diagnostics, describe, show, syntax_diagnostic
from logic.engine.clauses import clauses_of, erase, position_of
from logic.engine.convert import forget_variables, to_cell
from logic.engine.errors import PrologError, error, permission_error, resource_error
from logic.engine.heap import StackOverflow
from logic.engine.machine import Machine, acquire, relinquish
from logic.engine.program import Module, Predicate, Program
from logic.engine.query import solve_once
from logic.engine.words import Word
from logic.syntax.errors import ReadError
from logic.syntax.grammar import GrammarError, translate_rule
from logic.syntax.reader import END_OF_FILE, Reader
from logic.syntax.terms import Term, Var, is_compound


class Source:
    """A file or text that has been loaded, and what it defined."""

    def __init__(self, name: str, number: int, path: Path | None) -> None:
        self.name = name
        self.number = number
        self.path = path
        self.text = ""  # kept for the names of its variables, if there is no file to find them in
        self.module: Module | None = None  # the one that it declares
        self.predicates: set[Predicate] = set()
        self.is_library = False
        self.is_system = False


class Sources:
    """A program's sources, and the loads under way, innermost last."""

    def __init__(self) -> None:
        self.numbered: list[Source] = [Source("", 0, None)]  # 0 is for asserted clauses
        self.files: dict[Path, Source] = {}
        self.loading: list[Load] = []
        self.savepoints: list[Any] = []  # each has `sparing()`, a context for a library's load

    def add(self, name: str, path: Path | None) -> Source:
        source = Source(name, len(self.numbered), path)
        self.numbered.append(source)
        if path is not None:
            self.files[path] = source
        return source


def unload(program: Program, source: Source) -> None:
    """Take out the clauses that came from a source, and the predicates that were its alone."""
    for predicate in source.predicates:
        if (
            predicate.file is source
            and not predicate.is_dynamic
            and "multifile" not in predicate.properties
        ):
            undefine(program, predicate)
            continue
        for clause in clauses_of(program, predicate):
            if position_of(program, clause)[0] == source.number:
                erase(program, predicate.record, clause)
    source.predicates.clear()


@cython.final
@cython.cclass
class Load:
    """One pass over a source."""

    program: Program
    source: Any
    module: Module
    text: Any
    reader: Reader
    budget: Any
    machine: Machine  # lends its heap to each clause in turn
    previous: "Predicate | None"  # the predicate of the last clause
    initializations: list[Any]  # (module, goal, line, column)
    style_checks: set[str]
    hooks: list[Predicate]

    def __init__(
        self, program: Program, source: Any, text: Any, module: Module, budget: Any
    ) -> None:
        self.program = program
        self.source = source
        self.module = module
        self.text = text
        self.reader = Reader(text)
        self.budget = budget
        self.previous = None
        self.initializations = []
        self.style_checks = {"singleton", "discontiguous"}
        scopes = [] if source.is_library else [program.user, program.system]
        self.hooks = [program.predicate(scope, "term_expansion", 2) for scope in scopes]

    def run(self) -> None:
        loading = self.program.state(Sources).loading
        module, flags = self.module, dict(self.module.flags)
        self.machine = acquire(self.program)
        loading.append(self)
        try:
            self.read_all()
        finally:
            loading.pop()
            relinquish(self.machine)
            if self.source.path is not None:  # these two are a file's own business
                for flag in ("double_quotes", "back_quotes"):
                    module.flags.pop(flag, None)
                    module.flags |= {flag: flags[flag]} if flag in flags else {}
        for scope, goal, line, column in self.initializations:
            self.execute(scope, goal, line, column)

    @cython.cfunc
    def read_all(self) -> None:
        reader: Reader = self.reader
        while True:
            reader.operators = self.module.operators
            reader.double_quotes = self.module.flags.get("double_quotes", "string")
            reader.back_quotes = self.module.flags.get("back_quotes", "codes")
            try:
                term = reader.read()
            except ReadError as fault:
                self.emit(syntax_diagnostic(self.source.name, fault))
                continue
            if term is END_OF_FILE or (type(term) is str and term == "end_of_file"):
                return
            if reader.variables and self.source.path is None:
                self.source.text = self.text
            if reader.variables and "singleton" in self.style_checks and reader.singletons:
                names = reader.singletons
                noun = "variables" if len(names) > 1 else "variable"
                cure = "start a name with _ if that is meant"
                self.warn(f"singleton {noun} {', '.join(names)}; {cure}")
            try:
                self.expand(term)
            except StackOverflow:
                self.fault(resource_error("stack").term, reader.line, reader.column)
            except GrammarError as fault:
                self.fault(error(fault.term).term, reader.line, reader.column)
            except PrologError as fault:
                self.fault(fault.term, reader.line, reader.column)

    @cython.cfunc
    def expand(self, term: Any) -> None:
        hook: Predicate
        for hook in self.hooks:
            if self.program.clause_count(hook):
                result = Var()
                goal = Term("term_expansion", term, result)
                expanded = solve_once(self.program, hook.module, goal, result, self.budget)
                if expanded is not None:
                    for each in expanded if type(expanded) is list else [expanded]:
                        self.take(each)
                    return
        self.take(term)

    @cython.cfunc
    def take(self, term: Any) -> None:
        if is_compound(term, ":-", 1) or is_compound(term, "?-", 1):
            self.execute(self.module, term.args[0], self.reader.line, self.reader.column)
        else:
            self.add(translate_rule(term) if is_compound(term, "-->", 2) else term)

    def execute(self, module: Module, goal: Any, line: int, column: int) -> None:
        """Run a directive."""
        try:
            if solve_once(self.program, module, goal, [], self.budget) is None:
                text = f"the directive failed: {show(self.program, goal)}"
                self.emit(Diagnostic("warning", text, self.source.name, line, column))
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
        number: Word = self.source.number
        line: Word = self.reader.line
        parts.add_to(machine, predicate, False, number << 32 | line)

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
        elif earlier and earlier.path and source.path and not is_shared:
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

    def warn(self, text: str) -> None:
        self.emit(
            Diagnostic("warning", text, self.source.name, self.reader.line, self.reader.column)
        )

    def fault(self, ball: Any, line: int, column: int) -> None:
        text = describe(self.program, ball)
        self.emit(Diagnostic("error", text, self.source.name, line, column, ball=ball))

    def emit(self, diagnostic: Any) -> None:
        self.program.state(Diagnostics).report(self.program, diagnostic)
