"""`portray_clause/1` and `listing/1`."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import accumulate
from typing import Any

from logic.builtins.definitions import listed
from logic.builtins.loader import Sources
from logic.builtins.stream_kinds import OUTPUT, current_output
from logic.builtins.streams import Stream
from logic.builtins.term_options import TermOptions
from logic.builtins.term_output import ALL_SWITCHES, portray_hook
from logic.engine.clauses import clauses_of, decode, position_of
from logic.engine.compiler import single_sided
from logic.engine.errors import existence_error, indicator, type_error
from logic.engine.foreign import ITEMS, MACHINE, MODULE, TERM, builtin
from logic.engine.layout import MAX_PREDICATE_ARITY
from logic.engine.linker import find_definition
from logic.engine.machine import Machine
from logic.engine.program import Module, Predicate, Program
from logic.engine.query import solve_once
from logic.syntax.folding import fold_unifications
from logic.syntax.layout import (
    DEEPEST_COLUMN,
    control_goal_positions,
    name_variables,
    portray_clause,
)
from logic.syntax.reader import END_OF_FILE, Reader, ReadError
from logic.syntax.terms import Term, Var, is_compound, variable_counts
from logic.syntax.writer import write_term

# A bare name is looked for among built-in and library predicates up to this arity.
MAX_LISTED_ARITY = 12


def _goal_positions(program: Program, module: Module, name: str, arity: int) -> list[int]:
    if arity > MAX_PREDICATE_ARITY:
        return []
    predicate = find_definition(program, module, name, arity)
    modes = predicate.meta if predicate and predicate.meta else ()
    goals = [index for index, mode in enumerate(modes) if type(mode) is int]
    return goals or list(control_goal_positions(name, arity))


def _laid_out(machine: Machine, module: Module, clause: Any, **settings: Any) -> str:
    positions = partial(_goal_positions, machine.program, module)
    return portray_clause(clause, module.operators, goal_positions=positions, **settings)


@builtin("portray_clause", MACHINE, OUTPUT, TERM, ITEMS)
def portray_clause_with(machine: Machine, stream: Stream, clause: Any, items: list[Any]) -> None:
    """As portray_clause/2, under options such as variable_names(Names) and indent(N)."""
    options = TermOptions(items, ALL_SWITCHES)
    text = _laid_out(
        machine,
        options.module(machine.program, machine.program.user),
        clause,
        variable_names=options.variable_names(),
        column=stream.column,
        indent=min(options.integer("indent", 0), DEEPEST_COLUMN),
        spacing=options.atom("spacing", "next_argument", ("standard", "next_argument")),
        portray=portray_hook(machine) if options.switch("portray") else None,
        **{
            name: options.switch(name)
            for name in ("quoted", "numbervars")
            if name in options.values
        },
    )
    stream.write(text)


@builtin("portray_clause", MACHINE, OUTPUT, TERM)
def portray_clause_to(machine: Machine, stream: Stream, clause: Any) -> None:
    """As portray_clause/1, to a stream."""
    portray_clause_with(machine, stream, clause, [])


@builtin("portray_clause", MACHINE, TERM)
def portray_clause_here(machine: Machine, clause: Any) -> None:
    """Writes a clause as it would stand in a source file."""
    portray_clause_with(machine, current_output(machine), clause, [])


def _form(clause: Any) -> str:
    """A text that two clauses share if they differ only in their variables."""
    return write_term(clause, quoted=True, variable_names=name_variables(clause))


class SourceNames:
    """Finds the names that a clause's variables have in its file or text."""

    def __init__(self, program: Program) -> None:
        self.sources = program.state(Sources).numbered
        self.files: dict[int, tuple[Reader, list[int]]] = {}

    def of(self, clause: Any, module: Module, number: int, line: int) -> dict[Var, str]:
        variables = variable_counts(clause)
        source = self.sources[number]
        if not variables or not (source.path or source.text):
            return {}
        with suppress(OSError, UnicodeError, IndexError, ReadError):  # the file may have changed
            if number not in self.files:
                text = source.text or source.path.read_text(encoding="utf-8-sig")
                starts = accumulate((len(each) + 1 for each in text.split("\n")), initial=0)
                self.files[number] = Reader(text), list(starts)
            reader, line_starts = self.files[number]
            reader.operators, reader.position = module.operators, line_starts[line - 1]
            while (written := reader.read()) is not END_OF_FILE and reader.line == line:
                if _form(written) == _form(clause):
                    names = (variable.name for variable in variable_counts(written))
                    return dict(zip(variables, names, strict=True))
        return {}


def _has_qualified_name(pattern: Any) -> bool:
    return is_compound(pattern, "/", 2) and is_compound(pattern.args[0], ":", 2)


def _matching(program: Program, module: Module, pattern: Any) -> list[Predicate]:
    """The predicates that a name, an indicator or a head stands for."""
    modules = [module]
    if _has_qualified_name(pattern):
        qualifier, name = pattern.args[0].args
        pattern = Term(":", qualifier, Term("/", name, pattern.args[1]))
    if is_compound(pattern, ":", 2):
        qualifier, pattern = pattern.args
        modules = [m for m in program.module_list if type(qualifier) is Var or m.name == qualifier]
    match pattern:
        case Term("/" | "//" as kind, (str() | Var() as name, int() | Var() as arity)):
            arity = arity + 2 if kind == "//" and type(arity) is int else arity
        case Term(name, arguments):
            arity = len(arguments)
        case name if type(name) in (str, Var):
            arity = Var()
        case _:
            raise type_error("predicate_indicator", pattern)

    def fits(predicate: Predicate) -> bool:
        return (type(name) is Var or name == predicate.name) and (
            type(arity) is Var or arity == predicate.arity
        )

    found = [p for m in modules for p in m.predicates.values() if p.is_defined and fits(p)]
    if found or type(name) is Var:
        return sorted(found, key=lambda predicate: (predicate.name, predicate.arity))
    others = (m for m in program.module_list if m.file and not m.file.is_library)
    found = [p for m in others for p in m.predicates.values() if p.is_defined and fits(p)]
    if found and modules == [module] and module is program.user:
        return found
    arities = [arity] if type(arity) is int else range(MAX_LISTED_ARITY + 1)
    visible = (
        find_definition(program, scope, name, each)
        for scope in modules[:1]
        for each in arities
        if 0 <= each <= MAX_PREDICATE_ARITY
    )
    if found := [predicate for predicate in visible if predicate is not None]:
        return found
    raise existence_error("procedure", pattern)


def _declarations(predicate: Predicate, prefix: str) -> Iterator[str]:
    operators = predicate.module.operators
    name = prefix + write_term(indicator(predicate.name, predicate.arity), operators, quoted=True)
    if "tabled" in predicate.properties:
        yield f":- table {name} as variant.\n"
    if predicate.is_dynamic:
        yield f":- dynamic {name}.\n"
    if "multifile" in predicate.properties:
        yield f":- multifile {name}.\n"
    if predicate.meta:
        modes = ("?" if mode == "*" else mode for mode in predicate.meta)
        head = write_term(Term(predicate.name, *modes), operators, quoted=True)
        yield f":- meta_predicate {prefix}{head}.\n"


def _listing(
    machine: Machine, asked: Module, predicate: Predicate, pattern: Any, names: Any
) -> Iterator[str]:
    program, module = machine.program, predicate.module
    if predicate.builtin is not None:
        yield f"%   Foreign: system:{indicator(predicate.name, predicate.arity)}\n\n"
        return
    is_imported = not (
        module is asked or is_compound(pattern, ":", 2) or _has_qualified_name(pattern)
    )
    prefix = write_term(module.name, quoted=True) + ":" if is_imported else ""
    if declarations := "".join(_declarations(predicate, prefix)):
        yield declarations + "\n"
    is_head = type(pattern) is Term and pattern.name == predicate.name
    for (*arguments, body), position in [
        (decode(program, predicate, address), position_of(program, address))
        for address in clauses_of(program, predicate)
    ]:
        head = Term(predicate.name, *arguments) if arguments else predicate.name
        if is_head and solve_once(program, module, Term("=", pattern, head), [], None) is None:
            continue
        clause = head if type(body) is str and body == "true" else Term(":-", head, body)
        if single_sided.PROPERTY in predicate.properties:
            clause = single_sided.as_rule(head, body)
        given = names.of(clause, module, *position) if names else {}
        if not predicate.is_dynamic:
            clause = fold_unifications(clause)
        yield prefix + _laid_out(machine, module, clause, variable_names=given)
    yield "\n"


@builtin("listing", MACHINE, MODULE, TERM, ITEMS)
def listing_with(machine: Machine, context: Module, patterns: Any, items: list[Any]) -> None:
    """As listing/1. With variable_names(generated), the source's names are not looked up."""
    naming = TermOptions(items).atom("variable_names", "source", ("source", "generated"))
    names = SourceNames(machine.program) if naming == "source" else None
    for module, pattern in listed(machine.program, context, patterns):
        for predicate in _matching(machine.program, module, pattern):
            pieces = _listing(machine, module, predicate, pattern, names)
            current_output(machine).write("".join(pieces))


@builtin("listing", MACHINE, MODULE, TERM)
def listing(machine: Machine, module: Module, patterns: Any) -> None:
    """Writes the clauses of the predicates with this name, indicator or head, or a list of such."""
    listing_with(machine, module, patterns, [])


@builtin("listing", MACHINE, MODULE)
def listing_all(machine: Machine, module: Module) -> None:
    """Writes the clauses of every predicate of the module."""
    listing_with(machine, module, Var(), [])
