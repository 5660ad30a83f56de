"""What a stream says about itself, its settings, and its position."""

import os
from collections.abc import Container, Iterator
from typing import Any

from logic.builtins.stream_kinds import OUTPUT, STREAM, streams_of
from logic.builtins.stream_table import Streams
from logic.builtins.streams import ENCODINGS, TEXT_LIMIT, Stream, io_error
from logic.engine.errors import domain_error, instantiation_error, type_error
from logic.engine.foreign import (
    ATOM,
    INTEGER,
    ITEMS,
    MACHINE,
    OUT,
    TERM,
    builtin,
    host_builtin,
    maybe,
)
from logic.engine.machine import Machine
from logic.syntax.terms import Term, Var, is_compound

POSITION = "$stream_position"
# The settings that choose among atoms: the stream's field, and the choices.
CHOICES = {
    "buffer": ("buffering", ("full", "line", "false")),
    "eof_action": ("eof_action", ("eof_code", "error", "reset")),
    "representation_errors": ("representation_errors", ("error", "prolog", "unicode", "xml")),
}
# Settings that only tune SWI-Prolog's own implementation.
WITHOUT_EFFECT = ("buffer_size", "close_on_abort", "close_on_exec", "record_position")


def _options(machine: Machine, items: list[Any]) -> dict[str, Any]:
    options = {}
    for item in items:
        if is_compound(item, "=", 2) and type(item.args[0]) is str:
            options[item.args[0]] = item.args[1]
        elif isinstance(item, Term) and len(item.args) == 1:
            options[item.name] = item.args[0]
        else:
            raise type_error("option", item)
    return options


OPTIONS = ITEMS.refined("options", _options)


def choice(value: Any, choices: Container[str] | None, domain: str = "") -> str:
    """An atom, which must be among the choices if there are any."""
    if type(value) is not str:
        raise type_error("atom", value)
    if choices is not None and value not in choices:
        raise domain_error(domain, value)
    return value


def truth(value: Any) -> bool:
    if value not in ("true", "false", "on", "off"):
        raise type_error("bool", value)
    return value in ("true", "on")


def _is_count(value: Any) -> bool:
    return type(value) is int and 0 <= value < TEXT_LIMIT**2


def configure(streams: Streams, stream: Stream, name: str, value: Any) -> None:
    if name in CHOICES:
        field, choices = CHOICES[name]
        setattr(stream, field, choice(value, choices, name))
    elif name == "alias":
        streams.aliases[choice(value, None)] = stream
    elif name == "encoding":
        stream.set_encoding(choice(value, ENCODINGS, name))
    elif name == "type":
        stream.binary = choice(value, ("text", "binary"), name) == "binary"
        stream.set_encoding("octet" if stream.binary else "utf8")
    elif name == "newline":
        choice(value, ("posix", "dos", "detect"), name)
        stream.dos_newlines = value == "dos" or (value == "detect" and stream.is_input)
    elif name == "file_name":
        stream.file_name = value
    elif name == "tty":
        stream.is_terminal = truth(value)
    elif name == "line_position":
        if not _is_count(value):
            raise type_error("nonneg", value)
        stream.position.column = value
    elif name not in WITHOUT_EFFECT:
        raise domain_error("stream_attribute", Term(name, value))


@builtin("set_stream", MACHINE, STREAM, TERM)
def set_stream(machine: Machine, stream: Stream, setting: Any) -> None:
    """Change a setting of a stream, such as `alias(Name)`, `encoding(utf8)` or `type(binary)`."""
    if not isinstance(setting, Term) or len(setting.args) != 1:
        raise type_error("stream_attribute", setting)
    configure(streams_of(machine), stream, setting.name, setting.args[0])


def _flag(value: bool) -> str:
    return "true" if value else "false"


def position_term(stream: Stream) -> Term:
    position = stream.position
    return Term(POSITION, position.characters, position.line, position.column, position.offset)


def _file_number(stream: Stream) -> list[int]:
    try:
        return [stream.device().fileno()]
    except AttributeError, OSError, ValueError:
        return []


# The values of each property, in the order in which they are enumerated.
PROPERTIES: dict[str, Any] = {
    "file_name": lambda _, stream: [] if stream.file_name is None else [stream.file_name],
    "mode": lambda _, stream: [stream.mode],
    "input": lambda _, stream: [None] if stream.is_input else [],
    "output": lambda _, stream: [] if stream.is_input else [None],
    "alias": lambda streams, stream: [a for a, named in streams.aliases.items() if named is stream],
    "position": lambda _, stream: [position_term(stream)],
    "end_of_stream": lambda _, stream: [stream.end_state()] if stream.is_input else [],
    "eof_action": lambda _, stream: [stream.eof_action],
    "reposition": lambda _, stream: [_flag(stream.can_seek())],
    "type": lambda _, stream: ["binary" if stream.binary else "text"],
    "file_no": lambda _, stream: _file_number(stream),
    "buffer": lambda _, stream: [stream.buffering],
    "encoding": lambda _, stream: [stream.encoding],
    "bom": lambda _, stream: ["true"] if stream.bom else [],
    "newline": lambda _, stream: ["dos" if stream.dos_newlines else "posix"],
    "representation_errors": lambda _, stream: [stream.representation_errors],
    "tty": lambda _, stream: ["true"] if stream.is_tty() else [],
}


@builtin("stream_property", MACHINE, maybe(STREAM), maybe(TERM), solutions=True)
def stream_property(machine: Machine, given: Stream | None, wanted: Any) -> Iterator[Any]:
    """Stream has Property, such as `alias(Name)`, `mode(Mode)` or `position(Position)`."""
    streams: Streams = streams_of(machine)
    name = wanted.name if isinstance(wanted, Term) else wanted
    names = [known for known in PROPERTIES if name is None or known == name]
    # A property given in full is matched here, so that it leaves no choice point.
    is_whole = isinstance(wanted, Term) and all(type(part) is str for part in wanted.args)
    for stream in list(streams.opened) if given is None else [given]:
        for name in names:
            for value in [] if stream.closed else PROPERTIES[name](streams, stream):
                found = name if value is None else Term(name, value)
                if not is_whole or found == wanted:
                    yield stream if given is None else ..., found


@builtin("line_count", STREAM, OUT)
def line_count(stream: Stream) -> int:
    """The number of the line that the stream has reached."""
    return stream.position.line


@builtin("line_position", STREAM, OUT)
def line_position(stream: Stream) -> int:
    """The column that the stream has reached, counted from 0."""
    return stream.position.column


@builtin("character_count", STREAM, OUT)
def character_count(stream: Stream) -> int:
    """The number of characters read or written."""
    return stream.position.characters


@builtin("byte_count", STREAM, OUT)
def byte_count(stream: Stream) -> int:
    """The number of bytes read or written."""
    return stream.position.offset


def _move(stream: Stream, offset: int, whence: int) -> int:
    if (offset < 0 and whence == os.SEEK_SET) or not _is_count(abs(offset)):
        raise domain_error("position", offset)
    try:
        stream.position.offset = stream.seek(offset, whence)
    except OSError:
        raise domain_error("position", offset) from None
    return stream.position.offset


@builtin("seek", STREAM, INTEGER, ATOM, OUT)
def seek(stream: Stream, offset: int, origin: str) -> int:
    """Move to a byte Offset from `bof`, `current` or `eof`, and give the offset from the start."""
    if choice(origin, ("bof", "current", "eof"), "seek_method") == "current":
        offset += stream.device().tell() if _is_file_output(stream) else stream.position.offset
    stream.position.characters = _move(stream, offset, os.SEEK_END * (origin == "eof"))
    return stream.position.offset


def _is_file_output(stream: Stream) -> bool:
    return not stream.is_input and stream.can_seek()


@builtin("set_stream_position", STREAM, TERM)
def set_stream_position(stream: Stream, saved: Any) -> None:
    """Go back to a position that stream_property/2 gave."""
    if isinstance(saved, Var):
        raise instantiation_error()
    if not is_compound(saved, POSITION, 4) or not all(map(_is_count, saved.args)):
        raise domain_error("stream_position", saved)
    position = stream.position
    _move(stream, saved.args[3], os.SEEK_SET)
    position.characters, position.line, position.column, position.offset = saved.args


@host_builtin("set_end_of_stream", OUTPUT)
def set_end_of_stream(stream: Stream) -> None:
    """Cut a file off at the current position."""
    if not _is_file_output(stream):
        raise domain_error("file_stream", stream)
    try:
        stream.device().truncate()
    except OSError as cause:
        raise io_error("write", stream, cause) from None
