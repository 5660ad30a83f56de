"""The process's environment, its terminal and the programs that it starts."""

import os
from typing import Any

from logic.builtins.file_names import NAME
from logic.builtins.formatted_output import STRICT_TEXT
from logic.builtins.stream_kinds import streams_of
from logic.builtins.stream_table import StandardStream
from logic.builtins.streams import END_OF_FILE, Stream
from logic.engine.errors import PrologError, error
from logic.engine.foreign import MACHINE, OUT, builtin, host_builtin
from logic.engine.machine import Machine
from logic.syntax.terms import Term, Var


def _system_error(cause: Exception) -> PrologError:
    return error("system_error", Term("context", Var(), str(cause)))


@host_builtin("getenv", NAME, OUT)
def getenv(name: str) -> str | None:
    """The value of an environment variable that is set."""
    return os.environ.get(name)


@host_builtin("setenv", NAME, NAME)
def setenv(name: str, value: str) -> None:
    """Set an environment variable."""
    try:
        os.environ[name] = value
    except (OSError, ValueError) as cause:
        raise _system_error(cause) from None


@host_builtin("unsetenv", NAME)
def unsetenv(name: str) -> None:
    """Remove an environment variable."""
    os.environ.pop(name, None)


@host_builtin("shell", MACHINE, NAME, OUT)
def shell_status(machine: Machine, command: str) -> int:
    """Run a Command in the system's shell, and give its exit status."""
    import subprocess

    streams_of(machine).flush()
    try:
        return subprocess.call(command, shell=True)
    except OSError as cause:
        raise _system_error(cause) from None


@host_builtin("shell", MACHINE, NAME)
def shell(machine: Machine, command: str) -> bool:
    """Run a Command in the system's shell, which must exit with status 0."""
    return bool(shell_status(machine, command) == 0)


def _console(machine: Machine) -> StandardStream:
    return streams_of(machine).standard[0]


@builtin("$prompt", MACHINE, OUT)
def prompt(machine: Machine) -> str:
    """See prompt/2."""
    return _console(machine).prompt


@builtin("$set_prompt", MACHINE, NAME)
def set_prompt(machine: Machine, text: str) -> None:
    """See prompt/2."""
    _console(machine).prompt = text


@builtin("prompt1", MACHINE, STRICT_TEXT)
def prompt1(machine: Machine, text: str) -> None:
    """Set the prompt for just the next line that is read from the terminal."""
    _console(machine).first_prompt = text


@host_builtin("tty_size", OUT, OUT)
def tty_size() -> tuple[int, int]:
    """The terminal's rows and columns."""
    try:
        size = os.get_terminal_size()
    except OSError as cause:
        raise _system_error(cause) from None
    return size.lines, size.columns


@host_builtin("get_single_char", MACHINE, OUT)
def get_single_char(machine: Machine) -> int:
    """The code of the next key or, with no terminal, of a line's first visible character."""
    streams_of(machine).flush()
    stream: Stream = streams_of(machine).aliases["user_input"]
    if stream.device() is not None and stream.device().isatty():
        return _key(stream.device())
    line = stream.read_through("\n").lstrip(" \t")
    return ord(line[0]) if line else END_OF_FILE


def _key(terminal: Any) -> int:
    import termios
    import tty

    settings = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSANOW)
        key = terminal.read(1)
    finally:
        termios.tcsetattr(terminal, termios.TCSADRAIN, settings)
    return END_OF_FILE if key in ("", "\x04") else ord(key)
