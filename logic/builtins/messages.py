"""Errors and warnings in plain words, with their place."""

from typing import Any, NamedTuple

from logic.builtins.omissions import omission
from logic.builtins.recursion import is_left_recursive
from logic.builtins.stream_table import Streams
from logic.engine.foreign import BUILTINS, MACHINE, OUT, TERM, builtin
from logic.engine.machine import Machine
from logic.engine.program import Predicate, Program
from logic.syntax.errors import ReadError
from logic.syntax.terms import Term, Var, is_compound
from logic.syntax.writer import write_term

LOOP_SHOWN = 10  # goals at each end of a long loop
SHOWN_DEPTH = 12
SHOWN_WIDTH = 100  # of a source line


class Diagnostic(NamedTuple):
    """A fault in a source text."""

    severity: str  # "warning", "error" or "syntax error"
    text: str
    file: str
    line: int
    column: int
    source_line: str | None = None
    ball: Any = None

    def __str__(self) -> str:
        heading = f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.text}"
        if self.source_line is None:
            return heading
        start = max(0, self.column - SHOWN_WIDTH + 20) if len(self.source_line) > SHOWN_WIDTH else 0
        line = self.source_line[start : start + SHOWN_WIDTH]
        line = "".join(c if c.isprintable() or c == "\t" else "\ufffd" for c in line)
        indent = "".join(c if c == "\t" else " " for c in line[: self.column - 1 - start])
        return f"{heading}\n{self.line:5} | {line}\n{'':5} | {indent}^"


def syntax_diagnostic(file: str, fault: ReadError) -> Diagnostic:
    place = Term("file", file, fault.line, fault.column - 1, fault.offset)
    ball = Term("error", Term("syntax_error", fault.reason), place)
    line, column = fault.line, fault.column
    return Diagnostic("syntax error", fault.message, file, line, column, fault.source_line, ball)


class Diagnostics:
    """Where a program's diagnostics go: to its error stream, unless errors are being collected."""

    def __init__(self) -> None:
        self.collected: list[Diagnostic] | None = None
        self.errors = 0

    def report(self, program: Program, diagnostic: Diagnostic) -> None:
        self.errors += diagnostic.severity != "warning"
        if self.collected is not None and diagnostic.severity != "warning":
            self.collected.append(diagnostic)
        else:
            program.state(Streams).error.write(f"{diagnostic}\n")


def show(program: Program, term: Any) -> str:
    """A term as a message quotes it."""
    operators = program.user.operators
    return write_term(term, operators, quoted=True, numbervars=True, max_depth=SHOWN_DEPTH)


def describe(program: Program, ball: Any) -> str:
    """What an exception means."""
    if not is_compound(ball, "error", 2):
        return f"unhandled exception: {show(program, ball)}"
    formal, context = ball.args
    text = _meaning(program, formal, context)
    match context:
        case Term("explanation", (str(whole),)):  # from a library that words its own errors
            return str.__str__(whole)
        case Term("file", (file, line, int(column), _)):
            return f"{file}:{line}:{column + 1}: {text}"
        case Term("context", (where, detail)):
            if isinstance(detail, str):
                text = f"{text} ({detail})"
            if type(where) is not Var and not is_compound(detail, "stack_limit", 1):
                if is_compound(where, ":", 2) and where.args[0] == "system":
                    where = where.args[1]
                return f"{_indicator(program, where)}: {text}"
    return text


@builtin("$describe", MACHINE, TERM, OUT)
def description(machine: Machine, ball: Any) -> str:
    """Text says what the exception Ball means."""
    return describe(machine.program, ball)


def _meaning(program: Program, formal: Any, context: Any) -> str:
    def shown(term: Any) -> str:
        return show(program, term)

    match formal:
        case "instantiation_error":
            return "an argument is unbound where a value is needed"
        case Term("uninstantiation_error", (culprit,)):
            return f"expected an unbound variable, found {shown(culprit)}"
        case Term("type_error", ("evaluable", Term("/") as culprit)):
            return f"{_indicator(program, culprit)} is not an arithmetic function"
        case Term("type_error" | "domain_error" as kind, (expected, culprit)):
            return f"{_words(kind)}: expected {shown(expected)}, found {shown(culprit)}"
        case Term("existence_error", ("procedure" | "source_sink", culprit)) if omission(culprit):
            return f"{_indicator(program, culprit)} is not available: {omission(culprit)}"
        case Term("existence_error", ("procedure", culprit)):
            return (
                f"unknown procedure {_indicator(program, culprit)}{_near_names(program, culprit)}"
            )
        case Term("existence_error", ("source_sink", culprit)):
            return f"no such file: {shown(culprit)}"
        case Term("existence_error", ("matching_rule", culprit)):
            return f"no rule matches {shown(culprit)}"
        case Term("existence_error", (kind, culprit, *_)):
            return f"{shown(kind)} {shown(culprit)} does not exist"
        case Term("permission_error", (Term("import_into", (module,)), _, culprit)):
            return (
                f"{shown(culprit)} is not imported, as {shown(module)} has that name from another "
                "module; import it `as` another name, or call it with its module"
            )
        case Term("permission_error", (action, kind, culprit)):
            return (
                f"no permission to {_words(action)} {_words(kind)} {_indicator(program, culprit)}"
            )
        case Term("evaluation_error", ("zero_divisor",)):
            return "division by zero"
        case Term("evaluation_error", (kind,)):
            return f"arithmetic: {_words(kind)}"
        case Term("representation_error", (limit,)):
            return f"cannot represent: {_words(limit)}"
        case Term("resource_error", ("stack",)):
            return _overflow(program, context)
        case Term("resource_error", ("private_table_space",)):
            limit = f"{program.stack_limit / 2**20:,.4g} MB"
            return f"the tables outgrew the stack limit ({limit}): calls or answers may never end"
        case Term("loop_through", (kind, list(goals))):
            steps = [shown(goal) for goal in goals]
            steps[LOOP_SHOWN:-LOOP_SHOWN] = ["..."] * (len(steps) > 2 * LOOP_SHOWN)
            loop = " -> ".join(steps)
            if kind == "unfinished_sum":
                return (
                    f"a sum was used before it was finished, and would count twice: {loop}; "
                    "recurse with its key bound, so that each sum has a table of its own"
                )
            return f"a tabled goal depends on itself through {_words(kind)}: {loop}"
        case Term("resource_error", ("datalog_memory",)):
            return "the facts outgrew the memory limit: --memory, memory= or a query's stack limit"
        case Term("resource_error", (resource,)):
            return f"out of resources: {_words(resource)}"
        case Term("conditional_compilation_error", ("no_if", directive)):
            return f"this `:- {directive}` has no `:- if` before it"
        case Term("conditional_compilation_error", ("unterminated", _)):
            return "this `:- if` has no `:- endif`"
        case Term("syntax_error", ("illegal_utf8_sequence",)):
            return "the file is not UTF-8; save it so, or begin it with `:- encoding(iso_latin_1).`"
        case Term("determinism_error", (goal, _, found, _)):
            return f"{shown(goal)} {'failed' if found == 'fail' else 'left a choice point'}"
        case Term("syntax_error", (reason,)):
            return f"syntax error: {_words(reason)}"
        case Term("format", (str(text),)):
            return f"format: {text}"
    return f"error: {shown(formal)}"


def _words(term: Any) -> str:
    return term.replace("_", " ") if isinstance(term, str) else str(term)


def _indicator(program: Program, term: Any) -> str:
    match term:
        case Term("/", (str(name), int(arity))):
            return f"{show(program, name)}/{arity}"
    return show(program, term)


def _overflow(program: Program, context: Any) -> str:
    text = f"the stack limit ({program.stack_limit / 2**20:,.4g} MB) was exceeded"
    if is_compound(context, "context", 2) and type(context.args[0]) is not Var:
        text += f" in {_indicator(program, context.args[0])}, which "
        predicate = _predicate(program, context.args[0])
        if predicate is None or not is_left_recursive(program, predicate):
            return text + "may recurse without end"
        text += (
            "is left-recursive: its first goal leads back to it. Put a goal that makes "
            f"progress first, declare ':- table {_indicator(program, context.args[0])}.', "
            "or search by the strategy bfs or iddfs"
        )
    return text


def _predicate(program: Program, indicator: Any) -> Predicate | None:
    match indicator:
        case Term("/", (str(name), int(arity))):
            module = program.user
        case Term(":", (str(home), Term("/", (str(name), int(arity))))) if home in program.modules:
            module = program.modules[home]
        case _:
            return None
    known = (p for p in module.predicates.values() if (p.name, p.arity) == (name, arity))
    return next(known, None)


def _near_names(program: Program, culprit: Any) -> str:
    from difflib import get_close_matches

    from logic.builtins.sources import LIBRARY, SYSTEM, exporters

    match culprit.args[1] if is_compound(culprit, ":", 2) else culprit:
        case Term("/", (str(name), int(arity))):
            pass
        case _:
            return ""
    own = [p for p in program.predicates if p.is_defined and not (p.file and p.file.is_library)]
    known = dict.fromkeys([*BUILTINS, *exporters(SYSTEM), *exporters(LIBRARY)], "")
    mine = {(p.name, p.arity): p for p in own if not p.module.is_system}
    for group, cutoff in ((mine, 0.7), (known, 0.85)):
        names = get_close_matches(name, {n for n, _ in group if n[:1] != "$"}, 3, cutoff)
        near = [key for n in names for key in sorted(group) if key[0] == n]
        near = [key for key in near if key[0] == name or key[1] == arity] or near
        if near:
            terms = [mine[key].indicator if key in mine else Term("/", *key) for key in near[:3]]
            return f"; did you mean {' or '.join(_indicator(program, term) for term in terms)}?"
    return ""
