"""Reading a file of text."""

from os import PathLike
from pathlib import Path

from logic.errors import InputError


def read_text(
    path: str | PathLike[str],
    kind: type[InputError] = InputError,
    encoding: str = "utf-8-sig",
    newline: str | None = None,
) -> str:
    """Text that cannot be decoded is an error of this `kind`, which names the line."""
    try:
        return Path(path).read_text(encoding, newline=newline)
    except UnicodeDecodeError as fault:
        line, name = fault.object.count(b"\n", 0, fault.start) + 1, fault.encoding.upper()
        raise kind(f"{path}:{line}: this is not {name} text; save the file as {name}") from None
