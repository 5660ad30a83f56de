"""Taking file names apart, and matching them against patterns."""

import os
import re
from collections.abc import Iterator
from typing import Any

from logic.builtins.formatted_output import STRICT_TEXT
from logic.builtins.loader import Sources
from logic.builtins.sources import LIBRARY
from logic.engine.errors import (
    domain_error,
    error,
    existence_error,
    instantiation_error,
    resource_error,
)
from logic.engine.foreign import MACHINE, OUT, TERM, builtin, host_builtin, maybe
from logic.engine.machine import Machine
from logic.syntax.terms import Term
from logic.syntax.writer import format_number

MOST_ALTERNATIVES = 1000


def _path(machine: Machine, term: Any) -> str:
    path: str = STRICT_TEXT.convert(machine, term)
    if "\0" in path or re.search("[\ud800-\udc7f\udd00-\udfff]", path):
        raise domain_error("file_name", term)
    return path


def _name(machine: Machine, term: Any) -> str:
    return format_number(term) if type(term) in (int, float) else _path(machine, term)


PATH = TERM.refined("file name", _path)
NAME = TERM.refined("file name", _name)


@builtin("file_base_name", NAME, OUT)
def file_base_name(path: str) -> str:
    """The last part of a path."""
    return os.path.basename(path.rstrip("/")) or path[:1]


@builtin("file_directory_name", NAME, OUT)
def file_directory_name(path: str) -> str:
    """All but the last part of a path."""
    return os.path.dirname(path.rstrip("/") or path) or "."


@builtin("file_name_extension", maybe(NAME), maybe(NAME), maybe(NAME))
def file_name_extension(base: str | None, extension: str | None, name: str | None) -> Any:
    """Name is Base with Extension, which is not added twice."""
    bare = None if extension is None else extension.removeprefix(".")
    if name is None:
        if base is None or bare is None:
            raise instantiation_error()
        return ..., ..., base if not bare or base.endswith(f".{bare}") else f"{base}.{bare}"
    stem, dot, suffix = name.rpartition(".")
    if bare and name.endswith(f".{bare}"):
        stem, suffix = name.removesuffix(f".{bare}"), bare
    elif not dot or "/" in suffix:
        stem, suffix = name, ""
    if base not in (None, stem) or bare not in (None, suffix):
        return None
    return stem if base is None else ..., suffix if bare is None else ..., ...


@builtin("is_absolute_file_name", PATH)
def is_absolute_file_name(path: str) -> bool:
    """Path does not depend on the working directory."""
    return os.path.isabs(path)


@builtin("prolog_to_os_filename", maybe(PATH), maybe(PATH))
def prolog_to_os_filename(path: str | None, native: str | None) -> Any:
    """Native is Path with the operating system's separator."""
    if path is not None:
        return ..., path.replace("/", os.sep)
    if native is None:
        raise instantiation_error()
    return native.replace(os.sep, "/"), ...


@host_builtin("$absolute_path", PATH, PATH, OUT)
def absolute_path(path: str, directory: str) -> str:
    """Path in full, taken from Directory if it is relative."""
    whole = os.path.abspath(os.path.join(directory, path))
    return os.path.join(whole, "") if path.endswith("/") else whole


@host_builtin("$load_directory", MACHINE, OUT)
def load_directory(machine: Machine) -> str | None:
    """The directory of the file that is being loaded."""
    loading = machine.program.state(Sources).loading
    path = loading[-1].parts[-1].path if loading else None
    return path and str(path.parent)


@host_builtin("$library_directory", OUT)
def library_directory() -> str:
    """The directory of the libraries."""
    return str(LIBRARY)


@host_builtin("$relative_path", PATH, PATH, OUT)
def relative_path(path: str, directory: str) -> str:
    """The way to Path from Directory."""
    return os.path.relpath(path or ".", directory or ".")


def _alternatives(pattern: str) -> list[str]:
    """The patterns that result from choosing in each `{a,b}`."""
    pending, finished = [pattern], []
    while pending:
        pattern = pending.pop()
        if group := re.search(r"\{([^{}]*)\}", pattern):
            start, end = pattern[: group.start()], pattern[group.end() :]
            pending += [start + option + end for option in group[1].split(",")]
        else:
            finished.append(pattern)
        if len(pending) + len(finished) > MOST_ALTERNATIVES:
            raise resource_error("wildcard_alternatives")
    return [_shell_pattern(pattern) for pattern in finished]


def _shell_pattern(pattern: str) -> str:
    """A pattern as `fnmatch` takes it, which has no backslash escapes."""
    if re.search(r"(?<!\\)\[", pattern.rpartition("]")[2]):
        raise error(Term("syntax_error", "Unmatched '['"))
    return re.sub(
        r"\\(.)", lambda escape: f"[{escape[1]}]" if escape[1] in "*?[" else escape[1], pattern
    )


def _variable(match: re.Match[str]) -> str:
    name = match[1] or match[2]
    if name not in os.environ:
        raise existence_error("variable", name)
    return os.environ[name]


def _matches(pattern: str) -> Iterator[str]:
    from glob import iglob

    for option in _alternatives(pattern):
        yield from iglob(option)


@host_builtin("expand_file_name", PATH, OUT)
def expand_file_name(pattern: str) -> list[str]:
    """The sorted names that match a Pattern, after `~` and `$VARIABLE` are expanded."""
    pattern = os.path.expanduser(re.sub(r"\$(?:(\w+)|\{(\w+)\})", _variable, pattern))
    return sorted(set(_matches(pattern))) if re.search(r"[*?\[{]", pattern) else [pattern]
