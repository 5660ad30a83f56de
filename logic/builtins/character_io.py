"""Reading and writing characters, codes and bytes."""

from collections.abc import Callable
from typing import Any

import cython

from logic.builtins.formatted_output import value_of
from logic.builtins.formatter import COUNT_LIMIT, MAX_CODE, text_of
from logic.builtins.stream_kinds import (
    INPUT,
    OUTPUT,
    current_input,
    current_output,
    streams_of,
)
from logic.builtins.streams import END_OF_FILE, Stream
from logic.engine.errors import domain_error, permission_error, resource_error, type_error
from logic.engine.foreign import MACHINE, OUT, TERM, builtin, maybe
from logic.engine.machine import Machine


def character_code(machine: Machine, term: Any) -> int:
    """The code of a character, however it is given."""
    if type(term) is str and len(term) == 1:
        return ord(term)
    if type(term) is int and term >= 0:
        if term > MAX_CODE:
            raise domain_error("character", term)
        return term
    text = text_of(term)
    if text is None or len(text) != 1:
        raise type_error("character", term)
    return ord(text)


def _code_or_end(machine: Machine, term: Any) -> Any:
    if term != END_OF_FILE and term != "end_of_file":
        character_code(machine, term)
    return term


def _byte(machine: Machine, term: Any) -> int:
    if type(term) is not int or not 0 <= term <= 255:
        raise type_error("byte", term)
    return term


def _byte_or_end(machine: Machine, term: Any) -> Any:
    if type(term) is not int or not END_OF_FILE <= term <= 255:
        raise type_error("in_byte", term)
    return term


def _count(machine: Machine, term: Any) -> int:
    count = value_of(machine, term)
    if type(count) is not int:
        raise type_error("integer_expression", term)
    if count > COUNT_LIMIT:
        raise resource_error("memory")
    return max(count, 0)


CHARACTER = TERM.refined("character", character_code)
CHARACTER_READ = maybe(TERM.refined("character", _code_or_end))
BYTE = TERM.refined("byte", _byte)
BYTE_READ = maybe(TERM.refined("byte", _byte_or_end))
COUNT = TERM.refined("integer expression", _count)


def on_stream(name: str, stream_kind: Any, *kinds: Any) -> Callable[[Any], Any]:
    """Declare a builtin that takes a stream first, and its twin for the current stream."""
    reads: cython.bint = stream_kind is INPUT

    def declare(function: Any) -> Any:
        def twin(machine: Machine, argument: Any = ...) -> Any:
            stream = current_input(machine) if reads else current_output(machine)
            return function(stream) if argument is ... else function(stream, argument)

        twin.__doc__ = function.__doc__
        builtin(name, MACHINE, *kinds)(twin)
        return builtin(name, stream_kind, *kinds)(function)

    return declare


@cython.cfunc
def _of_bytes(stream: Stream) -> Stream:
    """A text stream will do if each of its characters is a byte."""
    if stream.unit != 1:
        raise permission_error("input" if stream.is_input else "output", "text_stream", stream)
    return stream


@cython.cfunc
def _character(code: cython.int) -> str:
    return "end_of_file" if code == END_OF_FILE else chr(code)


@builtin("nl", OUTPUT)
def nl_to(stream: Stream) -> None:
    """As nl/0, on a stream."""
    stream.write("\n")


@builtin("nl", MACHINE)
def nl(machine: Machine) -> None:
    """Start a new line."""
    current_output(machine).write("\n")


@on_stream("put", OUTPUT, CHARACTER)
@on_stream("put_code", OUTPUT, CHARACTER)
@on_stream("put_char", OUTPUT, CHARACTER)
def put_char(stream: Stream, code: int) -> None:
    """Write a character."""
    stream.write(chr(code))


@on_stream("put_byte", OUTPUT, BYTE)
def put_byte(stream: Stream, byte: int) -> None:
    """Write a byte."""
    _of_bytes(stream).write(chr(byte))


@on_stream("tab", OUTPUT, COUNT)
def tab(stream: Stream, count: int) -> None:
    """Write Count spaces."""
    stream.write(" " * count)


@on_stream("flush_output", OUTPUT)
def flush_output(stream: Stream) -> None:
    """Send on the output that is buffered."""
    stream.flush()


@builtin("ttyflush", MACHINE)
def ttyflush(machine: Machine) -> None:
    """Send on the output that is buffered for `user_output`."""
    streams_of(machine).aliases["user_output"].flush()


@on_stream("get_char", INPUT, CHARACTER_READ)
def get_char(stream: Stream, expected: Any) -> str:
    """Read a character, or `end_of_file`."""
    return _character(stream.get_code())


@on_stream("peek_char", INPUT, CHARACTER_READ)
def peek_char(stream: Stream, expected: Any) -> str:
    """The character that get_char would read."""
    return _character(stream.peek_code())


@on_stream("get0", INPUT, CHARACTER_READ)
@on_stream("get_code", INPUT, CHARACTER_READ)
def get_code(stream: Stream, expected: Any) -> int:
    """Read a character's code, or -1 at the end."""
    return stream.get_code()


@on_stream("peek_code", INPUT, CHARACTER_READ)
def peek_code(stream: Stream, expected: Any) -> int:
    """The code that get_code would read."""
    return stream.peek_code()


@on_stream("get_byte", INPUT, BYTE_READ)
def get_byte(stream: Stream, expected: Any) -> int:
    """Read a byte, or -1 at the end."""
    return _of_bytes(stream).get_code()


@on_stream("peek_byte", INPUT, BYTE_READ)
def peek_byte(stream: Stream, expected: Any) -> int:
    """The byte that get_byte would read."""
    return _of_bytes(stream).peek_code()


@on_stream("get", INPUT, OUT)
def get(stream: Stream) -> int:
    """Read the code of the next character that is not blank, or -1 at the end."""
    code: cython.int = stream.get_code()
    while code != END_OF_FILE and chr(code).isspace():
        code = stream.get_code()
    return code


@on_stream("skip", INPUT, CHARACTER)
def skip(stream: Stream, code: int) -> None:
    """Read up to and including the next occurrence of a character."""
    stream.read_through(chr(code))


@on_stream("at_end_of_stream", INPUT)
def at_end_of_stream(stream: Stream) -> bool:
    """There is nothing left to read."""
    return stream.peek_code() == END_OF_FILE
