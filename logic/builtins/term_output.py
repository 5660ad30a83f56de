"""`write/1` and its family."""

from functools import partial
from typing import Any

import cython

from logic.builtins.flags import PRINTING, QUOTING, Flags
from logic.builtins.operator_table import checked_priority
from logic.builtins.stream_kinds import OUTPUT, current_output, streams_of
from logic.builtins.stream_table import Streams
from logic.builtins.streams import Stream, StringOutput
from logic.builtins.term_options import TermOptions
from logic.engine.errors import domain_error
from logic.engine.foreign import ITEMS, MACHINE, MODULE, OUT, TERM, builtin
from logic.engine.machine import Machine
from logic.engine.program import Module
from logic.engine.query import solve_once
from logic.syntax.cycles import unrolled
from logic.syntax.layout import name_variables
from logic.syntax.operators import MAX_PRIORITY
from logic.syntax.terms import Term
from logic.syntax.writer import canonical, format_number, write_term, written

# The options that go to the writer as they are.
SWITCHES = (
    "quoted",
    "ignore_ops",
    "numbervars",
    "brace_terms",
    "dotlists",
    "no_lists",
    "character_escapes",
    "character_escapes_unicode",
    "quote_non_ascii",
    "fullstop",
    "nl",
)
ALL_SWITCHES = (*SWITCHES, "portray", "partial", "cycles")


def _portrayed(machine: Machine, module: Module, hook: Any, extra: Any, term: Any) -> str | None:
    """What a hook writes for a term, or None if it fails."""
    streams: Streams = streams_of(machine)
    earlier: Stream = streams.output
    capture: StringOutput = StringOutput(machine.program.stack_limit)
    streams.output = capture
    try:
        goal = Term("call", hook, term, *extra)
        answer = solve_once(machine.program, module, goal, [], machine.budget)
    finally:
        streams.output = earlier
    return None if answer is None else capture.text()


@cython.ccall
def portray_hook(machine: Machine) -> Any:
    """The writer's callback for `portray/1`, or None if the program has no clause for it."""
    user: Module = machine.program.user
    hook = user.visible(machine.program.predicate(user, "portray", 1).functor)
    if hook is None or not machine.program.clause_count(hook):
        return None
    return partial(_portrayed, machine, user, "portray", ())


def text_with_options(machine: Machine, module: Module, term: Any, items: list[Any]) -> str:
    """The text that `write_term/2` gives a term."""
    options = TermOptions(items, ALL_SWITCHES)
    settings: dict[str, Any] = {"character_escapes_unicode": True}
    if "portray_goal" in options.values:
        goal = options.values["portray_goal"]
        portray = partial(_portrayed, machine, module, goal, (items,))
        settings |= {"portray": portray, "numbervars": True}
    elif options.switch("portray"):
        settings |= {"portray": portray_hook(machine), "numbervars": True}
    for name in options.values:
        if name in SWITCHES:
            settings[name] = options.switch(name)
    if options.atom("attributes", "ignore") not in ("ignore", "dots", "write", "portray"):
        raise domain_error("write_option", items)
    depth = max(options.integer("max_depth", 0), 0)
    return write_term(
        term if options.switch("cycles") else unrolled(term, depth),
        options.module(machine.program, machine.program.user).operators,
        max_depth=depth,
        priority=checked_priority(machine, options.integer("priority", MAX_PRIORITY)),
        spacing=options.atom("spacing", "standard", ("standard", "next_argument")),
        back_quotes=options.atom("back_quotes", "codes", (*QUOTING, "symbol_char")),
        variable_names=options.variable_names(),
        **settings,
    )


@cython.ccall
def quoted_text(machine: Machine, term: Any, numbervars: cython.bint, portray: Any) -> str:
    """What `quoted(true)` gives, without the cost of an option list."""
    return write_term(
        term,
        machine.program.user.operators,
        quoted=True,
        numbervars=numbervars,
        character_escapes_unicode=True,
        portray=portray,
    )


@cython.cfunc
def _plain_text(machine: Machine, term: Any) -> str:
    if type(term) is str:
        return term
    if type(term) is int:
        return format_number(term)
    return written(term, machine.program.user.operators, False)


@cython.cfunc
def _canonical_text(machine: Machine, term: Any) -> str:
    return canonical(term, name_variables(term) if machine.exported else None)


@builtin("write", MACHINE, OUTPUT, TERM)
def write_to(machine: Machine, stream: Stream, term: Any) -> None:
    """As write/1, to a stream."""
    stream.write(_plain_text(machine, term))


@builtin("write", MACHINE, TERM)
def write(machine: Machine, term: Any) -> None:
    """Writes Term with operators and without quotes."""
    current_output(machine).write(_plain_text(machine, term))


@builtin("writeln", MACHINE, OUTPUT, TERM)
def writeln_to(machine: Machine, stream: Stream, term: Any) -> None:
    """As writeln/1, to a stream."""
    stream.write(_plain_text(machine, term) + "\n")


@builtin("writeln", MACHINE, TERM)
def writeln(machine: Machine, term: Any) -> None:
    """As write/1, then ends the line."""
    current_output(machine).write(_plain_text(machine, term) + "\n")


@builtin("writeq", MACHINE, OUTPUT, TERM)
def writeq_to(machine: Machine, stream: Stream, term: Any) -> None:
    """As writeq/1, to a stream."""
    stream.write(written(term, machine.program.user.operators, True))


@builtin("writeq", MACHINE, TERM)
def writeq(machine: Machine, term: Any) -> None:
    """Writes Term with the quotes that it needs to be read back."""
    current_output(machine).write(written(term, machine.program.user.operators, True))


@builtin("write_canonical", MACHINE, OUTPUT, TERM)
def write_canonical_to(machine: Machine, stream: Stream, term: Any) -> None:
    """As write_canonical/1, to a stream."""
    stream.write(_canonical_text(machine, term))


@builtin("write_canonical", MACHINE, TERM)
def write_canonical(machine: Machine, term: Any) -> None:
    """Writes Term so that it reads back whatever the operators are."""
    current_output(machine).write(_canonical_text(machine, term))


@builtin("write_term", MACHINE, MODULE, OUTPUT, TERM, ITEMS)
def write_term_to(
    machine: Machine, module: Module, stream: Stream, term: Any, options: list[Any]
) -> None:
    """As write_term/2, to a stream."""
    stream.write(text_with_options(machine, module, term, options))


@builtin("write_term", MACHINE, MODULE, TERM, ITEMS)
def write_term_with(machine: Machine, module: Module, term: Any, options: list[Any]) -> None:
    """Writes Term under options such as quoted(true), max_depth(N) and variable_names(Names)."""
    write_term_to(machine, module, current_output(machine), term, options)


@builtin("print", MACHINE, OUTPUT, TERM)
def print_to(machine: Machine, stream: Stream, term: Any) -> None:
    """As print/1, to a stream."""
    options = machine.program.state(Flags).get("print_write_options")
    if type(options) is list and options is not PRINTING:
        write_term_to(machine, machine.program.user, stream, term, options)
    else:
        stream.write(quoted_text(machine, term, True, portray_hook(machine)))


@builtin("print", MACHINE, TERM)
def print_term(machine: Machine, term: Any) -> None:
    """As writeq/1, but offers each subterm to portray/1 first."""
    print_to(machine, current_output(machine), term)


@builtin("write_length", MACHINE, MODULE, TERM, OUT, ITEMS)
def write_length(machine: Machine, module: Module, term: Any, options: list[Any]) -> int | None:
    """write_term/2 would write Length characters. Fails if that is above max_length(N)."""
    length = len(text_with_options(machine, module, term, options))
    limit = TermOptions(options, ALL_SWITCHES).integer("max_length", length)
    return length if length <= limit else None
