"""How builtins take streams: by term or alias, as the current ones, or as a sink like `atom(A)`."""

from typing import Any

import cython

from logic.builtins.stream_table import StandardStream, Streams
from logic.builtins.streams import Stream, StringOutput
from logic.engine.cells import (
    LIST,
    NIL,
    STRING,
    STRUCTURE,
    Cell,
    argument,
    functor_arity,
    functor_of,
    pointer,
    small,
    tag,
)
from logic.engine.convert import to_term
from logic.engine.errors import permission_error, type_error
from logic.engine.foreign import TERM, Kind
from logic.engine.machine import Machine
from logic.engine.unify import unify
from logic.engine.words import Word, Words


@cython.ccall
def streams_of(machine: Machine) -> Streams:
    streams: Streams = machine.program.state(Streams)
    return streams


@cython.ccall
def current_output(machine: Machine) -> Stream:
    return streams_of(machine).current(False)


@cython.ccall
def current_input(machine: Machine) -> Stream:
    return input_stream(machine, streams_of(machine).current(True))


@cython.ccall
def any_stream(machine: Machine, term: Any) -> Stream:
    return streams_of(machine).find(term)


@cython.cfunc
def _is_open(term: Any, is_input: cython.bint) -> cython.bint:
    if not isinstance(term, Stream):
        return False
    stream: Stream = term
    return stream.is_input == is_input and not stream.closed


@cython.ccall
def output_stream(machine: Machine, term: Any) -> Stream:
    if _is_open(term, False):
        stream: Stream = term
        return stream
    return streams_of(machine).find_output(term)


@cython.ccall
def input_stream(machine: Machine, term: Any) -> Stream:
    """The host's standard input is not for a sandbox, which could also wait on it for ever."""
    stream: Stream = term if _is_open(term, True) else streams_of(machine).find_input(term)
    if machine.program.sandboxed and type(stream) is StandardStream:
        raise permission_error("input", "stream", "user_input")
    return stream


def instance_of(kind: type) -> Kind:
    """The kind of an internal object that one builtin hands to another through Prolog."""

    def checked(machine: Machine, term: Any) -> Any:
        if not isinstance(term, kind):
            raise type_error(kind.__name__.lower(), term)
        return term

    return TERM.refined(kind.__name__.lower(), checked)


STREAM = TERM.refined("stream", any_stream)
INPUT = TERM.refined("input stream", input_stream)
OUTPUT = TERM.refined("output stream", output_stream)


@cython.cfunc
def _sink_name(machine: Machine, sink: Cell) -> str:
    key: Cell = functor_of(machine.words, sink)
    name: str = machine.symbols.name(key)
    if name in ("string", "atom", "codes", "chars") and functor_arity(key) == 1:
        return name
    if name in ("codes", "chars") and functor_arity(key) == 2:
        return name
    raise type_error("output", to_term(machine, sink))


@cython.ccall
def open_sink(machine: Machine, sink: Cell) -> Stream:
    """The stream to write to for a sink: `atom(A)`, `codes(Codes, Tail)`, ... or a stream."""
    if tag(sink) != STRUCTURE:
        return output_stream(machine, to_term(machine, sink))
    _sink_name(machine, sink)
    return StringOutput(machine.program.stack_limit)


@cython.ccall
def fill_sink(machine: Machine, sink: Cell, stream: Stream) -> cython.bint:
    """Unify a sink with what was written to the stream that `open_sink` gave for it."""
    if tag(sink) != STRUCTURE:
        return True
    name: str = _sink_name(machine, sink)
    if type(stream) is not StringOutput:
        raise type_error("output", to_term(machine, sink))
    text: str = cython.cast(StringOutput, stream).text()
    value: Cell
    if name == "string":
        value = machine.new_sized(text, STRING, len(text))
    elif name == "atom":
        value = machine.symbols.atom(text)
    else:
        has_tail: cython.bint = functor_arity(functor_of(machine.words, sink)) == 2
        tail: Cell = argument(machine.words, sink, 1) if has_tail else NIL
        value = open_list(machine, text, name == "chars", tail)
    return unify(machine, argument(machine.words, sink, 0), value)


@cython.ccall
@cython.boundscheck(False)
@cython.wraparound(False)
def open_list(machine: Machine, text: str, as_chars: cython.bint, tail: Cell) -> Cell:
    """The codes or characters of a text, then a tail."""
    start: Word = machine.claim(2 * len(text))
    words: Words = machine.words
    at: Word = start
    character: cython.Py_UCS4
    for character in text:
        words[at] = machine.symbols.character(ord(character)) if as_chars else small(ord(character))
        words[at + 1] = pointer(at + 2, LIST)
        at += 2
    if at == start:
        return tail
    words[at - 1] = tail
    return pointer(start, LIST)
