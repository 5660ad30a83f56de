"""`read/1` and its family, and the conversions between terms and text."""

from collections.abc import Callable
from typing import Any

import cython

from logic.builtins.clause_text import take_clause
from logic.builtins.flags import QUOTING, Flags
from logic.builtins.formatter import text_of
from logic.builtins.loader import Sources
from logic.builtins.messages import Diagnostics, syntax_diagnostic
from logic.builtins.stream_kinds import INPUT, current_input
from logic.builtins.streams import Stream
from logic.builtins.term_options import TermOptions
from logic.builtins.term_output import quoted_text, text_with_options
from logic.engine.errors import domain_error, error, instantiation_error, type_error
from logic.engine.foreign import ITEMS, MACHINE, OUT, TERM, builtin, maybe, text_kind
from logic.engine.machine import Machine
from logic.engine.program import Module, Program
from logic.syntax import tokens
from logic.syntax.errors import ReadError
from logic.syntax.reader import END_OF_FILE, Reader
from logic.syntax.terms import String, Term, Var, variable_counts
from logic.syntax.writer import format_number

SWITCHES = ("var_prefix", "cycles", "dotlists")
UNSUPPORTED = ("subterm_positions", "cycles", "dotlists")
QUOTED_TOKENS = ("QUOTED", "STRING", "CODES", "CHARACTER")
QUOTED = Term("quoted", "true")

# The characters, line, column and bytes before a text.
Origin = tuple[int, int, int, int]
BEGINNING: Origin = (0, 1, 0, 0)


class Conversions(dict[int, str]):
    """What `char_conversion/2` has declared."""


def _source_text(machine: Machine, term: Any) -> str:
    text: str | None = text_of(term)
    if text is not None:
        return text
    if type(term) in (int, float) or hasattr(term, "denominator"):
        return format_number(term)
    raise type_error("text", term)


def _character(machine: Machine, term: Any) -> str:
    if type(term) is int and 0 <= term <= 0x10FFFF:
        return chr(term)
    if not isinstance(term, str) or len(term) != 1:
        raise type_error("character", term)
    return str(term)


SOURCE = text_kind("text", _source_text)
CHARACTER = TERM.refined("character", _character)


def _converted(program: Program, text: str) -> str:
    if program.state(Flags)["char_conversion"] != "true":
        return text
    table = program.state(Conversions)
    return "".join(
        text[start:end] if name in QUOTED_TOKENS else text[start:end].translate(table)
        for name, start, end in tokens.scan(tokens.shape(text))
    )


def _place(origin: Origin, text: str, offset: int) -> Origin:
    characters, line, column, size = origin
    before = text[:offset]
    _, newline, last_line = before.rpartition("\n")
    column = len(last_line) + (0 if newline else column)
    size += len(before.encode("utf-8", "replace"))
    return characters + offset, line + before.count("\n"), column, size


@cython.final
@cython.cclass
class _Reading:
    """One call of a predicate that reads a term under options."""

    program: Program
    items: list[Any]
    options: TermOptions
    module: Module

    def __init__(self, machine: Machine, items: list[Any] | None) -> None:
        if items is None:
            raise instantiation_error()
        self.program = machine.program
        self.items = items
        self.options = TermOptions(items, SWITCHES)
        loading = self.program.state(Sources).loading
        module = loading[-1].module if loading else self.program.user
        self.module = self.options.module(self.program, module) if items else module
        for name in self.options.values:
            if name in UNSUPPORTED and self.options.values[name] != "false":
                raise domain_error("supported_read_option", Term(name, self.options.values[name]))

    def read(self, text: str, origin: Origin, optional_stop: bool) -> tuple[Any, list[Any]]:
        """The term, and the option list with its results filled in."""
        flags, options = self.module.flags, self.options
        reader: Reader = Reader(
            _converted(self.program, text),
            self.module.operators,
            options.atom("double_quotes", flags.get("double_quotes", "string"), QUOTING),
            options.atom("back_quotes", flags.get("back_quotes", "codes"), QUOTING),
        )
        reader.optional_stop = optional_stop
        reader.var_prefix = options.switch("var_prefix")
        term = reader.read()
        if term is END_OF_FILE:
            term = "end_of_file"
        return term, self.items and self.results(reader, term, text, origin)

    def results(self, reader: Reader, term: Any, text: str, origin: Origin) -> list[Any]:
        def position(offset: int) -> Any:
            return Term("$stream_position", *_place(origin, text, offset))

        def bindings(names: Any) -> list[Term]:
            return [Term("=", name, reader.variables[name]) for name in names]

        results: dict[str, Callable[[], Any]] = {
            "variable_names": lambda: bindings(reader.variables),
            "singletons": lambda: bindings(reader.unrepeated),
            "variables": lambda: list(variable_counts(term)),
            "term_position": lambda: position(reader.start),
            "comments": lambda: [
                Term("-", position(start), String(text[start:end]))
                for start, end in _comments(text[: reader.position])
            ],
        }
        return [_filled(item, results) for item in self.items]

    def recover(self, fault: ReadError, source: str, context: Term, default: str) -> bool:
        """Deal with a syntax error as the options ask; tell whether to read on."""
        handling = self.options.atom("syntax_errors", default)
        if handling not in ("fail", "quiet", "dec10"):
            raise error(Term("syntax_error", fault.reason), context)
        if handling != "quiet":
            diagnostic = syntax_diagnostic(source, fault)
            self.program.state(Diagnostics).report(self.program, diagnostic)
        return handling == "dec10"

    def from_stream(self, stream: Stream, handling: str = "error") -> tuple[Any, Any] | None:
        while True:
            at = stream.position
            origin = (at.characters, at.line, at.column, at.offset)
            text = take_clause(stream)
            try:
                return self.read(text, origin, False)
            except ReadError as fault:
                characters, line, column, _ = _place(origin, text, fault.offset)
                name = stream.file_name
                kind, source = ("stream", stream) if name is None else ("file", name)
                fault.line = line
                context = Term(kind, source, line, column, characters)
                if not self.recover(fault, str(source), context, handling):
                    return None

    def from_text(self, text: Any) -> tuple[Any, Any] | None:
        try:
            return self.read(str(text), BEGINNING, True)
        except ReadError as fault:
            context = Term("string", String(f"{text} . "), fault.offset)
            self.recover(fault, "<text>", context, "error")
            return None


def _filled(item: Any, results: dict[str, Callable[[], Any]]) -> Any:
    if type(item) is not Term:
        return item
    name = item.name if len(item.args) == 1 else item.args[0]
    return Term(item.name, *item.args[:-1], results[name]()) if name in results else item


def _comments(text: str) -> list[tuple[int, int]]:
    """Where the comments are. Line comments that follow one another are one."""
    spans: list[tuple[int, int]] = []
    joins_at = -1
    for name, start, end in tokens.scan(tokens.shape(text)):
        if name.endswith("COMMENT"):
            continues = name == "LINE_COMMENT" and start == joins_at
            spans.append((spans.pop()[0] if continues else start, end))
            joins_at = end + 1 if name == "LINE_COMMENT" else -1
    return spans


def _term_alone(result: tuple[Any, Any] | None) -> Any:
    return None if result is None else result[0]


@builtin("read_term", MACHINE, INPUT, OUT, maybe(ITEMS))
def read_term_from(machine: Machine, stream: Stream, options: Any) -> Any:
    """As read_term/2, from a stream."""
    return _Reading(machine, options).from_stream(stream)


@builtin("read_term", MACHINE, OUT, maybe(ITEMS))
def read_term(machine: Machine, options: Any) -> Any:
    """Reads Term under options such as variable_names(Names) and syntax_errors(quiet)."""
    return read_term_from(machine, current_input(machine), options)


@builtin("read", MACHINE, INPUT, OUT)
def read_from(machine: Machine, stream: Stream) -> Any:
    """As read/1, from a stream."""
    return _term_alone(read_term_from(machine, stream, []))


@builtin("read", MACHINE, OUT)
def read(machine: Machine) -> Any:
    """Reads Term up to its full stop; at the end of the input it is `end_of_file`."""
    return _term_alone(read_term(machine, []))


@builtin("read_clause", MACHINE, INPUT, OUT, maybe(ITEMS))
def read_clause(machine: Machine, stream: Stream, options: Any) -> Any:
    """As read_term/3, but reports a syntax error and reads on."""
    return _Reading(machine, options).from_stream(stream, "dec10")


@builtin("read_term_from_atom", MACHINE, SOURCE, OUT, maybe(ITEMS))
def read_term_from_atom(machine: Machine, text: Any, options: Any) -> Any:
    """As read_term/2, from a text that needs no full stop."""
    return _Reading(machine, options).from_text(text)


@builtin("atom_to_term", MACHINE, SOURCE, OUT, OUT)
def atom_to_term(machine: Machine, text: Any) -> tuple[Any, Any]:
    """Text reads as Term, whose variables Bindings lists as `Name = Variable`."""
    term, (names,) = read_term_from_atom(machine, text, [Term("variable_names", [])])
    return term, names.args[0]


def _convert(machine: Machine, term: Any, text: Any, options: Any, form: type[str]) -> Any:
    """The results of a conversion between a term and a text, whichever way it goes."""
    if text is None and options is not None:
        term = Var() if term is None else term
        if options:
            written = text_with_options(machine, machine.program.user, term, [QUOTED, *options])
        else:
            written = quoted_text(machine, term, False, None)
        return ..., form(written), ...
    result = read_term_from_atom(machine, text, options)
    return result and (result[0], ..., result[1])


@builtin("term_string", MACHINE, maybe(TERM), maybe(SOURCE), maybe(ITEMS))
def term_string_with(machine: Machine, term: Any, text: Any, options: Any) -> Any:
    """As term_string/2, under the options of read_term/2 or write_term/2."""
    return _convert(machine, term, text, options, String)


@builtin("term_string", MACHINE, maybe(TERM), maybe(SOURCE))
def term_string(machine: Machine, term: Any, text: Any) -> Any:
    """String reads as Term; if it is unbound, it is Term written with quotes."""
    return _convert(machine, term, text, [], String)


@builtin("term_to_atom", MACHINE, maybe(TERM), maybe(SOURCE))
def term_to_atom(machine: Machine, term: Any, text: Any) -> Any:
    """Atom reads as Term; if it is unbound, it is Term written with quotes."""
    return _convert(machine, term, text, [], str)


@builtin("char_conversion", MACHINE, CHARACTER, CHARACTER)
def char_conversion(machine: Machine, character: str, replacement: str) -> None:
    """While the flag char_conversion is true, read/1 takes an unquoted In for Out."""
    machine.program.state(Conversions)[ord(character)] = replacement


@builtin("current_char_conversion", MACHINE, maybe(CHARACTER), maybe(CHARACTER), solutions=True)
def current_char_conversion(machine: Machine, given: str | None, wanted: str | None) -> Any:
    """In is converted to Out."""
    table = machine.program.state(Conversions)
    codes = sorted({*range(256), *table}) if given is None else [ord(given)]
    pairs = [(chr(code), table.get(code, chr(code))) for code in codes]
    return [
        (... if given else character, ... if wanted else replacement)
        for character, replacement in pairs
        if wanted in (None, replacement)
    ]
