"""Reading strings, lines and blocks."""

from typing import Any

import cython

from logic.builtins.formatted_output import STRICT_TEXT
from logic.builtins.stream_kinds import INPUT, OUTPUT, open_list
from logic.builtins.streams import END_OF_FILE, TEXT_LIMIT, Stream
from logic.engine.cells import NIL, Cell
from logic.engine.convert import to_cell
from logic.engine.errors import domain_error, resource_error
from logic.engine.foreign import CELL, INTEGER, MACHINE, OUT, OUT_CELL, builtin, maybe
from logic.engine.machine import Machine
from logic.engine.unify import unify
from logic.syntax.terms import String

COPY_BLOCK = 1 << 16


def _length(machine: Machine, length: int) -> int:
    if length < 0:
        raise domain_error("not_less_than_zero", length)
    return length


LENGTH = INTEGER.refined("length", _length)


@builtin("read_string", INPUT, maybe(LENGTH), OUT)
def read_string(stream: Stream, length: Any) -> tuple[Any, String]:
    """Read Length characters, or fewer at the end. If Length is unbound, read all that is left."""
    text: str = stream.read(TEXT_LIMIT if length is None else min(length, TEXT_LIMIT))
    if len(text) == TEXT_LIMIT:
        raise resource_error("memory")
    return len(text) if length is None else ..., String(text)


@builtin("read_string", INPUT, STRICT_TEXT, STRICT_TEXT, OUT, OUT)
def read_separated(stream: Stream, separators: str, padding: str) -> tuple[int, String]:
    """Read up to one of the Separators, giving its code or -1, and the text less its Padding."""
    while stream.peek_code() != END_OF_FILE and chr(stream.peek_code()) in padding:
        stream.get_code()
    text: str = stream.read_through(separators)
    if text and text[-1] in separators:
        return ord(text[-1]), String(text[:-1].rstrip(padding))
    return END_OF_FILE, String(text.rstrip(padding))


@builtin("peek_string", INPUT, LENGTH, OUT)
def peek_string(stream: Stream, length: int) -> String:
    """The next Length characters, or fewer at the end, without reading them."""
    return String(stream.peek(min(length, TEXT_LIMIT)))


@builtin("$read_line_to_string", INPUT, OUT)
def read_line_to_string(stream: Stream) -> Any:
    """See read_line_to_string/2."""
    line: str = stream.read_through("\n")
    return String(line.strip("\r\n")) if line else "end_of_file"


@builtin("$read_line_to_codes", MACHINE, INPUT, OUT_CELL)
def read_line_to_codes(machine: Machine, stream: Stream) -> Cell:
    """See read_line_to_codes/2."""
    line: str = stream.read_through("\n")
    if not line:
        return to_cell(machine, "end_of_file")
    if line.endswith("\n"):
        line = line[:-2] if line.endswith("\r\n") else line[:-1]
    return open_list(machine, line, False, NIL)


@builtin("$read_line_to_codes", MACHINE, INPUT, OUT_CELL, CELL)
def read_line_with_end(machine: Machine, stream: Stream, tail: Cell) -> Any:
    """See read_line_to_codes/3."""
    line: str = stream.read_through("\n")
    if line.endswith("\n") or unify(machine, tail, NIL):
        return open_list(machine, line, False, tail)
    return None


@builtin("fill_buffer", INPUT)
def fill_buffer(stream: Stream) -> None:
    """Wait until there is input, or its end."""
    stream.peek_code()


@cython.cfunc
def _pending(machine: Machine, stream: Stream, as_chars: cython.bint, tail: Cell) -> Any:
    text: str = stream.read_pending()
    if not text and stream.end_state() != "not" and not unify(machine, tail, NIL):
        return None
    return open_list(machine, text, as_chars, tail)


@builtin("read_pending_input", MACHINE, INPUT, OUT_CELL, CELL)
@builtin("read_pending_codes", MACHINE, INPUT, OUT_CELL, CELL)
def read_pending_codes(machine: Machine, stream: Stream, tail: Cell) -> Any:
    """Read the codes that are ready, followed by Tail, which is `[]` at the end."""
    return _pending(machine, stream, False, tail)


@builtin("read_pending_chars", MACHINE, INPUT, OUT_CELL, CELL)
def read_pending_chars(machine: Machine, stream: Stream, tail: Cell) -> Any:
    """Read the characters that are ready, followed by Tail, which is `[]` at the end."""
    return _pending(machine, stream, True, tail)


@builtin("copy_stream_data", INPUT, OUTPUT)
def copy_all(source: Stream, target: Stream) -> None:
    """Write to one stream all that is left in another."""
    while source.peek_code() != END_OF_FILE:
        target.write(source.read_pending())


@builtin("copy_stream_data", INPUT, OUTPUT, LENGTH)
def copy_some(source: Stream, target: Stream, length: int) -> None:
    """Write to one stream the next Length characters of another."""
    while text := source.read(min(length, COPY_BLOCK)):
        target.write(text)
        length -= len(text)
