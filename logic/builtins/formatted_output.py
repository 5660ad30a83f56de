"""`format/1,2,3` and the parts of `with_output_to/2`. `system/output.pl` runs their goals."""

from typing import Any, Final

import cython

from logic.builtins.flags import PRINTING, Flags
from logic.builtins.formatter import Formatting, Host, text_of
from logic.builtins.stream_kinds import (
    current_output,
    fill_sink,
    instance_of,
    open_sink,
    streams_of,
)
from logic.builtins.streams import Stream
from logic.builtins.term_output import portray_hook, quoted_text
from logic.engine.arithmetic import evaluate
from logic.engine.cells import LIST, NIL, OPAQUE, STRUCTURE, Cell, argument, tag
from logic.engine.control import enter_system
from logic.engine.convert import to_cell, to_term
from logic.engine.errors import type_error
from logic.engine.foreign import CELL, HELD, MACHINE, MODULE, OUT, TERM, builtin, held, text_kind
from logic.engine.machine import Machine
from logic.engine.program import Module
from logic.engine.unify import unify
from logic.engine.walks import list_end
from logic.syntax.terms import Term, Var, is_compound

STREAM_BYTES: Final = 1000  # a guess, which sets how soon closed sinks are reclaimed


@cython.cclass
class MachineHost(Host):
    machine: Machine

    @cython.ccall
    def evaluate(self, expression: Any) -> Any:
        return value_of(self.machine, expression)

    @cython.ccall
    def printed(self, term: Any) -> Any:
        flags = self.machine.program.state(Flags)
        if flags["print_write_options"] is not PRINTING or portray_hook(self.machine) is not None:
            return None
        return quoted_text(self.machine, term, True, None)


@cython.cfunc
def _host(machine: Machine) -> MachineHost:
    host: MachineHost = machine.program.state(MachineHost)
    host.machine = machine
    host.operators = machine.program.user.operators
    return host


def _strict_text(machine: Machine, term: Any) -> str:
    text: str | None = text_of(term)
    if text is None:
        raise type_error("text", term)
    return text


STRICT_TEXT = text_kind("text", _strict_text)


def value_of(machine: Machine, expression: Any) -> Any:
    return to_term(machine, evaluate(machine, to_cell(machine, expression)))


@cython.cfunc
def _arguments(machine: Machine, cell: Cell) -> list[Any]:
    """The items of a list, or any other term as the only one. Each is cyclic or not by itself."""
    if list_end(machine, cell, None) != NIL:
        return [to_term(machine, cell)]
    arguments: list[Any] = []
    while tag(cell) == LIST:
        arguments.append(to_term(machine, argument(machine.words, cell, 0)))
        cell = argument(machine.words, cell, 1)
    return arguments


@cython.cfunc
def _format(machine: Machine, sink: Cell, stream: Stream, template: str, cell: Cell) -> Any:
    module: Module = machine.program.module_at(machine.context)
    arguments: list[Any] = _arguments(machine, cell)
    formatting: Formatting = Formatting.__new__(Formatting)
    formatting.begin(stream, template, arguments, _host(machine))
    request = formatting.run()
    if request is None:
        return fill_sink(machine, sink, stream)
    parts = [to_cell(machine, part) for part in (request, formatting, module.name, arguments)]
    enter_system(machine, "$format_goals", (*parts, sink))
    return True


@builtin("format", MACHINE, STRICT_TEXT, control=True)
def format_alone(machine: Machine, template: str) -> Any:
    """Write a Template that takes no arguments."""
    return _format(machine, NIL, current_output(machine), template, NIL)


@builtin("format", MACHINE, STRICT_TEXT, HELD, control=True)
def format_current(machine: Machine, template: str) -> Any:
    """Write Template, with Arguments for its directives such as `~w`, `~2f` and `~t~20|`."""
    arguments: Cell = held(machine, 1)
    return _format(machine, NIL, current_output(machine), template, arguments)


@builtin("format", MACHINE, HELD, STRICT_TEXT, HELD, control=True)
def format_to(machine: Machine, template: str) -> Any:
    """As format/2, to a stream or to a Sink such as `atom(A)`, `string(S)` or `codes(Codes)`."""
    sink: Cell = held(machine, 0)
    arguments: Cell = held(machine, 2)
    return _format(machine, sink, open_sink(machine, sink), template, arguments)


@builtin("format_predicate", MACHINE, MODULE, TERM, TERM)
def format_predicate(machine: Machine, module: Module, letter: Any, head: Any) -> None:
    """Have a directive call Head, with its numeric argument or `default`, then its arguments."""
    text = text_of([letter])
    if text is None:
        raise type_error("character", letter)
    home = module.name
    if is_compound(head, ":", 2) and type(head.args[0]) is str:
        home, head = head.args
    if type(head) is not Term or not head.args:
        raise type_error("compound", head)
    _host(machine).directives[text] = (home, head.name, len(head.args))


@builtin("current_format_predicate", MACHINE, OUT, OUT, solutions=True)
def current_format_predicate(machine: Machine) -> list[tuple[int, Term]]:
    """The directive with this character Code calls Head."""
    found = []
    for letter, (home, name, arity) in _host(machine).directives.items():
        head = Term(name, *[Var() for _ in range(arity)])
        found.append((ord(letter), head if home == "user" else Term(":", home, head)))
    return found


@builtin("$format_target", MACHINE, instance_of(Formatting), OUT)
def format_target(machine: Machine, formatting: Formatting) -> Stream:
    """Send the current output to where a directive's goal writes; give the earlier one."""
    return streams_of(machine).divert(formatting.target)


@builtin("$format_resume", MACHINE, instance_of(Formatting), CELL, OUT)
def format_resume(machine: Machine, formatting: Formatting, sink: Cell) -> Any:
    """Go on to the next goal, or fill the sink and give `done`."""
    _host(machine)
    request = formatting.run()
    if request is None and fill_sink(machine, sink, formatting.stream):
        return "done"
    return request


@builtin("$divert_output", MACHINE, HELD, HELD)
def divert_output(machine: Machine) -> bool:
    """Send the current output to a Sink. Diversion holds its stream and the earlier one."""
    stream: Stream = open_sink(machine, held(machine, 0))
    diversion = (stream, streams_of(machine).divert(stream))
    return unify(machine, held(machine, 1), machine.new_sized(diversion, OPAQUE, STREAM_BYTES))


@builtin("$restore_output", MACHINE, instance_of(Stream))
def restore_output(machine: Machine, earlier: Stream) -> None:
    """Undo `'$format_target'/2`."""
    streams_of(machine).divert(earlier)


@builtin("$close_sink", MACHINE, HELD, TERM)
def close_sink(machine: Machine, diversion: Any) -> bool:
    """Undo a diversion, and unify its Sink, if given, with what was written."""
    if type(diversion) is not tuple or len(diversion) != 2 or not isinstance(diversion[1], Stream):
        raise type_error("diversion", diversion)
    stream: Stream = diversion[0]
    streams_of(machine).divert(diversion[1])
    if tag(held(machine, 0)) != STRUCTURE:
        return True
    if stream.closed:
        return False
    stream.closed = True
    return fill_sink(machine, held(machine, 0), stream)
