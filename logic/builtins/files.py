"""Files and directories."""

import os
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

from logic.builtins.dates import SECONDS
from logic.builtins.file_names import NAME, PATH
from logic.builtins.file_streams import file_error
from logic.builtins.stream_control import open_stream
from logic.builtins.stream_properties import OPTIONS, choice
from logic.builtins.streams import Stream
from logic.engine.errors import instantiation_error
from logic.engine.foreign import ATOM, INTEGER, MACHINE, OUT, TERM, host_builtin, maybe
from logic.engine.machine import Machine

ACCESS_MODES = {
    "exist": os.F_OK,
    "read": os.R_OK,
    "write": os.W_OK,
    "append": os.W_OK,
    "update": os.W_OK,
    "execute": os.X_OK,
    "search": os.X_OK,
    "none": os.F_OK,
}


@contextmanager
def _attempt(action: str, kind: str, path: str) -> Iterator[None]:
    try:
        yield
    except OSError as cause:
        raise file_error(cause, action, kind, path) from None


@host_builtin("exists_file", PATH)
def exists_file(path: str) -> bool:
    """Path is a regular file."""
    return os.path.isfile(path)


@host_builtin("exists_directory", PATH)
def exists_directory(path: str) -> bool:
    """Path is a directory."""
    return os.path.isdir(path)


@host_builtin("access_file", PATH, ATOM)
def access_file(path: str, mode: str) -> bool:
    """Path allows a Mode: `read`, `write`, `append`, `execute`, `search`, `exist` or `none`."""
    needed = ACCESS_MODES[choice(mode, ACCESS_MODES, "io_mode")]
    if needed == os.W_OK and not os.path.exists(path):
        path = os.path.dirname(path) or "."
    return mode == "none" or os.access(path, needed)


@host_builtin("same_file", PATH, PATH)
def same_file(first: str, second: str) -> bool:
    """Two paths name one file."""
    with suppress(OSError):
        return os.path.samefile(first, second)
    return first == second


@host_builtin("size_file", PATH, OUT)
def size_file(path: str) -> int:
    """A file's size in bytes."""
    with _attempt("size", "file", path):
        return os.path.getsize(path)


@host_builtin("time_file", PATH, OUT)
def time_file(path: str) -> float:
    """The time stamp of a file's last change."""
    with _attempt("time", "file", path):
        return os.path.getmtime(path)


@host_builtin("delete_file", PATH)
def delete_file(path: str) -> None:
    """Delete a file, or an empty directory."""
    with _attempt("delete", "file", path):
        (os.rmdir if os.path.isdir(path) and not os.path.islink(path) else os.remove)(path)


@host_builtin("rename_file", PATH, PATH)
def rename_file(old: str, new: str) -> None:
    """Move a file, replacing any that has the new name."""
    with _attempt("rename", "file", old):
        os.replace(old, new)


@host_builtin("make_directory", PATH)
def make_directory(path: str) -> None:
    """Make a directory."""
    with _attempt("create", "directory", path):
        os.mkdir(path)


@host_builtin("delete_directory", PATH)
def delete_directory(path: str) -> None:
    """Delete an empty directory."""
    with _attempt("delete", "directory", path):
        os.rmdir(path)


@host_builtin("directory_files", PATH, OUT)
def directory_files(path: str) -> list[str]:
    """The names in a directory, `.` and `..` included."""
    with _attempt("read", "directory" if os.path.exists(path) else "file", path):
        return [".", "..", *sorted(os.listdir(path))]


@host_builtin("$working_directory", OUT)
def working_directory() -> str:
    """The working directory, with a final slash."""
    with _attempt("read", "directory", "."):
        return os.path.join(os.getcwd(), "")


@host_builtin("chdir", PATH)
def chdir(path: str) -> None:
    """Change the working directory of the process."""
    with _attempt("chdir", "directory", path):
        os.chdir(path or ".")


@host_builtin("read_link", PATH, OUT, OUT)
def read_link(path: str) -> tuple[str, str] | None:
    """Path is a symbolic link that holds Link and in the end leads to Target."""
    return (os.readlink(path), os.path.realpath(path)) if os.path.islink(path) else None


@host_builtin("$link_file", PATH, PATH, ATOM)
def link_file(existing: str, link: str, kind: str) -> None:
    """See link_file/3."""
    choice(kind, ("hard", "symbolic"), "link_type")
    with _attempt("link", "file", link):
        (os.link if kind == "hard" else os.symlink)(existing, link)


@host_builtin("$copy_file", PATH, PATH)
def copy_file(source: str, target: str) -> None:
    """See copy_file/2."""
    import shutil

    with _attempt("open", "source_sink", target if os.path.isfile(source) else source):
        shutil.copyfile(source, target)


@host_builtin("$touch_file", PATH, SECONDS, SECONDS)
def touch_file(path: str, accessed: float, modified: float) -> None:
    """See set_time_file/3."""
    with _attempt("set_time", "file", path):
        os.utime(path, (accessed, modified))


@host_builtin("$file_times", PATH, OUT, OUT, OUT)
def file_times(path: str) -> tuple[float, float, float]:
    """When a file was last read, last written and last changed in any way."""
    with _attempt("time", "file", path):
        status = os.stat(path)
    return status.st_atime, status.st_mtime, status.st_ctime


@host_builtin("$change_mode", PATH, INTEGER, INTEGER)
def change_mode(path: str, cleared: int, added: int) -> None:
    """See chmod/2."""
    with _attempt("chmod", "file", path):
        os.chmod(path, (os.stat(path).st_mode & ~cleared | added) & 0o7777)


class Scratch:
    """A private directory for temporary files, so that nobody else can take a name first.

    It goes, with what it holds, when its knowledge base does or the process ends.
    """

    def __init__(self) -> None:
        from shutil import rmtree
        from tempfile import mkdtemp

        self.directory = mkdtemp(prefix="logic-")
        self.numbers = count(1)
        weakref.finalize(self, rmtree, self.directory, ignore_errors=True)


@host_builtin("tmp_file", MACHINE, NAME, OUT)
def tmp_file(machine: Machine, base: str) -> str:
    """An unused name for a temporary file, which is deleted when the process ends."""
    with _attempt("create", "directory", "temporary"):
        scratch: Scratch = machine.program.state(Scratch)
    return os.path.join(scratch.directory, f"{base.replace('/', '_')}_{next(scratch.numbers)}")


@host_builtin("tmp_file_stream", MACHINE, maybe(TERM), OUT, maybe(TERM))
def tmp_file_stream(machine: Machine, encoding: Any, last: Any) -> tuple[Any, Any, Any]:
    """Open a temporary file to write, given `(+Encoding, -File, -Stream)`.

    Or given `(-File, -Stream, +Options)`, with the options `encoding` and `extension`.
    """
    if encoding is not None:
        path, stream = _temporary(machine, {"encoding": encoding})
        return ..., path, stream
    if type(last) is not list:
        raise instantiation_error()
    return *_temporary(machine, OPTIONS.convert(machine, last)), ...


def _temporary(machine: Machine, options: dict[str, Any]) -> tuple[str, Stream]:
    path = tmp_file(machine, "file")
    if "extension" in options:
        path += "." + NAME.convert(machine, options["extension"])
    if options.get("encoding") == "binary":
        options = {"type": "binary"}
    return path, open_stream(machine, path, "write", options)
