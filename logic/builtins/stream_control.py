"""Opening, closing and selecting streams, in the ISO and the Edinburgh styles."""

from contextlib import suppress
from typing import Any

from logic.builtins.file_names import PATH
from logic.builtins.file_streams import OPEN_MODES, open_file
from logic.builtins.formatted_output import STRICT_TEXT
from logic.builtins.stream_kinds import INPUT, OUTPUT, STREAM, any_stream, streams_of
from logic.builtins.stream_properties import OPTIONS, choice, configure, truth
from logic.builtins.stream_table import Streams
from logic.builtins.streams import ENCODINGS, Stream, StringInput
from logic.engine.errors import PrologError, domain_error, uninstantiation_error
from logic.engine.foreign import (
    ATOM,
    MACHINE,
    OUT,
    TERM,
    builtin,
    host_builtin,
    maybe,
)
from logic.engine.machine import Machine
from logic.syntax.terms import Term, Var

SETTINGS = ("alias", "buffer", "eof_action", "newline")


def open_stream(machine: Machine, path: str, mode: str, options: dict[str, Any]) -> Stream:
    if mode not in OPEN_MODES:
        raise domain_error("io_mode", mode)
    kind = options.get("type", "text")
    if choice(kind, None) not in ("text", "binary"):
        raise domain_error("stream_option", Term("type", kind))
    encoding = options.get("encoding", "utf8" if kind == "text" else "octet")
    choice(encoding, ENCODINGS, "encoding")
    has_mark = truth(options.get("bom", "true" if (mode, kind) == ("read", "text") else "false"))
    settings = [(name, options[name]) for name in SETTINGS if name in options]
    # Opening may empty the file, so a bad option has to show before that.
    for name, value in settings:
        configure(Streams(), Stream(mode), name, value)
    stream = open_file(path, mode, encoding)
    streams_of(machine).add(stream)
    stream.binary = kind == "binary"
    for name, value in settings:
        configure(streams_of(machine), stream, name, value)
    if has_mark and mode == "read" and encoding != "octet":
        stream.take_byte_order_mark()
    elif has_mark and mode == "write":
        stream.put_byte_order_mark()
    return stream


@host_builtin("open", MACHINE, PATH, ATOM, maybe(TERM), OPTIONS)
def open_with(machine: Machine, path: str, mode: str, given: Any, options: dict[str, Any]) -> Any:
    """Open File to `read`, `write`, `append` or `update`.

    The options are `alias`, `bom`, `buffer`, `encoding`, `eof_action`, `newline` and `type`.
    """
    if given is not None:
        raise uninstantiation_error(given)
    stream = open_stream(machine, path, mode, options)
    return options.get("alias", stream)


@host_builtin("open", MACHINE, PATH, ATOM, maybe(TERM))
def open_plainly(machine: Machine, path: str, mode: str, given: Any) -> Any:
    """Open File to `read`, `write`, `append` or `update`."""
    return open_with(machine, path, mode, given, {})


@builtin("open_string", STRICT_TEXT, OUT)
def open_string(text: str) -> Stream:
    """A stream that reads Text."""
    return StringInput(text)


@builtin("open_null_stream", OUT)
def open_null_stream() -> Stream:
    """A stream that counts what is written to it, and keeps none of it."""
    return Stream("write")


@builtin("close", MACHINE, STREAM)
def close(machine: Machine, stream: Stream) -> None:
    """Close a stream. The standard streams stay open."""
    streams_of(machine).close(stream)


@builtin("close", MACHINE, TERM, OPTIONS)
def close_with(machine: Machine, term: Any, options: dict[str, Any]) -> None:
    """Close a stream. With `force(true)`, errors in doing so are ignored."""
    forced = truth(options.get("force", "false")) and not isinstance(term, Var)
    with suppress(*[PrologError] if forced else []):
        close(machine, any_stream(machine, term))


@builtin("is_stream", MACHINE, TERM)
def is_stream(machine: Machine, term: Any) -> bool:
    """Term is an open stream, or the alias of one."""
    try:
        any_stream(machine, term)
    except PrologError:
        return False
    return True


def _is_current(current: Stream, given: Stream | None) -> Any:
    return current if given is None else ... if given is current else None


@builtin("current_input", MACHINE, maybe(STREAM))
def current_input(machine: Machine, given: Stream | None) -> Any:
    """The stream that is read when none is named."""
    return _is_current(streams_of(machine).input, given)


@builtin("current_output", MACHINE, maybe(STREAM))
def current_output(machine: Machine, given: Stream | None) -> Any:
    """The stream that is written when none is named."""
    return _is_current(streams_of(machine).output, given)


@builtin("set_input", MACHINE, INPUT)
def set_input(machine: Machine, stream: Stream) -> None:
    """Make a stream the current input."""
    streams_of(machine).input = stream


@builtin("set_output", MACHINE, OUTPUT)
def set_output(machine: Machine, stream: Stream) -> None:
    """Make a stream the current output."""
    streams_of(machine).output = stream


class Edinburgh:
    """The files that see/1 and tell/1 have open, and the streams that they put aside."""

    def __init__(self) -> None:
        self.files: dict[tuple[str, str], Stream] = {}
        self.earlier: dict[str, list[Stream]] = {"input": [], "output": []}


def _switch(machine: Machine, role: str, term: Any, mode: str) -> None:
    streams: Streams = streams_of(machine)
    state: Edinburgh = machine.program.state(Edinburgh)
    if term == "user" or isinstance(term, Stream) or is_stream(machine, term):
        stream = streams.find_input(term) if role == "input" else streams.find_output(term)
    else:
        path = PATH.convert(machine, term)
        if (role, path) not in state.files:
            state.files[role, path] = open_stream(machine, path, mode, {})
            state.earlier[role].append(getattr(streams, role))
        elif state.files[role, path].closed:
            del state.files[role, path]
            return _switch(machine, role, term, mode)
        stream = state.files[role, path]
    setattr(streams, role, stream)


def _finish(machine: Machine, role: str) -> None:
    streams: Streams = streams_of(machine)
    earlier = machine.program.state(Edinburgh).earlier[role]
    streams.close(getattr(streams, role))
    if earlier and not (stream := earlier.pop()).closed:
        setattr(streams, role, stream)


def _edinburgh_name(machine: Machine, role: str) -> Any:
    streams: Streams = streams_of(machine)
    stream = getattr(streams, role)
    return "user" if stream is streams.aliases[f"user_{role}"] else stream


@host_builtin("see", MACHINE, TERM)
def see(machine: Machine, source: Any) -> None:
    """Make a stream the current input, or a file, which is opened the first time."""
    _switch(machine, "input", source, "read")


@host_builtin("tell", MACHINE, TERM)
def tell(machine: Machine, destination: Any) -> None:
    """Make a stream the current output, or a file, which is emptied and opened the first time."""
    _switch(machine, "output", destination, "write")


@host_builtin("append", MACHINE, TERM)
def append(machine: Machine, destination: Any) -> None:
    """As tell/1, but add to the end of the file."""
    _switch(machine, "output", destination, "append")


@builtin("seen", MACHINE)
def seen(machine: Machine) -> None:
    """Close the current input, and go back to the one from before see/1."""
    _finish(machine, "input")


@builtin("told", MACHINE)
def told(machine: Machine) -> None:
    """Close the current output, and go back to the one from before tell/1."""
    _finish(machine, "output")


@builtin("seeing", MACHINE, OUT)
def seeing(machine: Machine) -> Any:
    """The current input, which is `user` for `user_input`."""
    return _edinburgh_name(machine, "input")


@builtin("telling", MACHINE, OUT)
def telling(machine: Machine) -> Any:
    """The current output, which is `user` for `user_output`."""
    return _edinburgh_name(machine, "output")
