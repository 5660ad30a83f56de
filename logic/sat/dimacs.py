"""DIMACS CNF files, as they are found.

Comments may stand anywhere, a clause may span or share lines, and the last may lack its 0. A line
`%` ends the file, as in SATLIB. The header may be missing, or miscount.
"""

import bz2
import gzip
import lzma
import os
import re
import warnings
import zlib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path
from typing import Any

from logic.sat.clauses import CNF, MOST_VARIABLES
from logic.sat.errors import DimacsError, DimacsWarning

OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
HEADER = re.compile(rb"p\s+cnf\s+(\d{1,18})\s+(\d{1,18})\s*(?:c.*)?", re.IGNORECASE)
LITERAL = re.compile(rb"[-+]?\d{1,18}")
NUMERIC = b"-+0123456789 \t"


def read_dimacs(path: str | os.PathLike[str]) -> CNF:
    """The file may be compressed, as its suffix says: .gz, .bz2 or .xz."""
    try:
        with OPENERS.get(Path(path).suffix.lower(), open)(path, "rb") as file:
            data = file.read()
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as fault:
        if getattr(fault, "filename", None) is not None:
            raise
        raise DimacsError(f"{path}: {fault}") from None
    return parse_dimacs(data, str(path))


def parse_dimacs(text: str | bytes, source: str = "<text>") -> CNF:
    data = text.encode() if isinstance(text, str) else text
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise DimacsError(f"{source}: the file is in UTF-16; save it as ASCII or UTF-8")
    clauses: list[list[int]] = []
    clause: list[int] = []
    header: tuple[int, int] | None = None
    size = 0
    for number, line in enumerate(data.removeprefix(BOM_UTF8).splitlines(), 1):
        try:
            if line.translate(None, NUMERIC):
                line = line.strip()
                if line[:1] in (b"%", b"\x1a"):
                    break
                if line[:1] in (b"p", b"P"):
                    header = _header(line, is_late=bool(header or clauses or clause))
                    continue
                line = _without_comment(line)
            literals = _literals(line)
        except DimacsError as fault:
            raise DimacsError(f"{source}:{number}: {fault}") from None
        if not literals:
            continue
        size = max(size, max(literals), -min(literals))
        if size > MOST_VARIABLES:
            cause = f"variable {size} is past the limit of {MOST_VARIABLES:,}"
            raise DimacsError(f"{source}:{number}: {cause}")
        if not clause and literals[-1] == 0 and literals.count(0) == 1:
            literals.pop()
            clauses.append(literals)
            continue
        for literal in literals:
            if literal:
                clause.append(literal)
            else:
                clauses.append(clause)
                clause = []
    if clause and header is not None and len(clauses) + 1 < header[1]:
        cause = f"the file stops in the middle of clause {len(clauses) + 1} of {header[1]}"
        raise DimacsError(f"{source}: {cause}, as if it had been cut short")
    clauses += [clause] if clause else []
    if header is None and not clauses:
        raise DimacsError(f"{source}: found no `p cnf` line and no clause")
    if header is not None:
        if len(clauses) == header[1] + 1 and not clauses[-1]:  # SATLIB's last 0, without its %
            clauses.pop()
        if len(clauses) != header[1] or size > header[0]:
            promise = f"the header says {header[0]} variables and {header[1]} clauses"
            found = f"the file has {size} and {len(clauses)}"
            warnings.warn(f"{source}: {promise}, but {found}", DimacsWarning, stacklevel=2)
        size = max(size, header[0])
    return CNF.unchecked(clauses, range(1, size + 1), size)


def _shown(text: bytes) -> str:
    return repr(text[:40].decode(errors="replace"))


def _header(line: bytes, is_late: bool) -> tuple[int, int]:
    match = HEADER.fullmatch(line)
    if match is None:
        raise DimacsError(f"expected `p cnf VARIABLES CLAUSES`, found {_shown(line)}")
    if is_late:
        raise DimacsError("a file has one `p cnf` line, before its clauses")
    if int(match[1]) > MOST_VARIABLES:
        raise DimacsError(f"{int(match[1])} variables are past the limit of {MOST_VARIABLES:,}")
    return int(match[1]), int(match[2])


def _without_comment(line: bytes) -> bytes:
    """A comment is a whole line, or follows the end of a clause."""
    if line[:1] in (b"c", b"C"):
        return b""
    line = re.sub(rb"(?<!\S)0\s+c(?:\s.*)?$", b"0", line)
    _check_literals(line)
    return line


def _check_literals(line: bytes) -> None:
    for word in line.split():
        if not LITERAL.fullmatch(word):
            raise DimacsError(f"expected a literal, such as 3 or -3, or 0; found {_shown(word)}")


def _literals(line: bytes) -> list[int]:
    try:
        return list(map(int, line.split()))
    except ValueError:
        _check_literals(line)
        raise
