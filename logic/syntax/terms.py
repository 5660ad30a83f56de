"""Prolog terms as Python values.

| Prolog | Python |
|---|---|
| atom | `str` |
| string | `String` |
| integer, float, rational | `int`, `float`, `Fraction` |
| proper list, `[]` included | `list` |
| variable | `Var` |
| compound, partial lists included | `Term` |

Any other object stands for itself. These values are never cyclic, but may be nested a million
deep, so nothing here recurses.
"""

from typing import Any

import cython

LIST_FUNCTOR = "[|]"
_LIST = cython.declare(str, LIST_FUNCTOR)
_NOTHING = object()


class String(str):
    """A Prolog string, as opposed to an atom."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"String({str.__repr__(self)})"


@cython.final
@cython.no_gc
@cython.freelist(64)
@cython.cclass
class Var:
    """An unbound variable. It equals only itself; the name is for display."""

    name: str

    def __init__(self, name: str = "_") -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"Var({self.name!r})"

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return Var, (self.name,)


@cython.final
@cython.freelist(64)
@cython.cclass
class Term:
    """A compound term: `Term("point", 1, 2)` is `point(1, 2)`."""

    name: str
    args: tuple[Any, ...]

    __match_args__ = ("name", "args")

    def __init__(self, name: str, *args: Any) -> None:
        self.name = name
        self.args = args

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Term):
            return NotImplemented
        pairs: list[tuple[Any, Any]] = [(self, other)]
        while pairs:
            left, right = pairs.pop()
            if left is right:
                continue
            if isinstance(left, Term) and isinstance(right, Term):
                if left.name != right.name or len(left.args) != len(right.args):
                    return False
                pairs.extend(zip(left.args, right.args, strict=True))
            elif isinstance(left, list) and isinstance(right, list):
                if len(left) != len(right):
                    return False
                pairs.extend(zip(left, right, strict=True))
            elif left != right:
                return False
        return True

    def __hash__(self) -> int:
        leaves: list[Any] = []
        pending: list[Any] = [self]
        while pending:
            part = pending.pop()
            if isinstance(part, Term):
                leaves.append(part.name)
                pending.extend(part.args)
            elif isinstance(part, list):
                pending.extend(part)
            else:
                leaves.append(part)
        return hash(tuple(leaves))

    def __str__(self) -> str:
        """The term as `writeq/1` prints it."""
        from logic.syntax.writer import write_term

        return write_term(self, quoted=True, numbervars=True)

    def __repr__(self) -> str:
        pieces: list[str] = []
        pending: list[tuple[str, Any]] = [("", self)]
        while pending:
            before, part = pending.pop()
            pieces.append(before)
            if isinstance(part, Term):
                pieces.append(f"Term({part.name!r}")
                pending.append((")", _NOTHING))
                pending.extend([(", ", argument) for argument in reversed(part.args)])
            elif type(part) is list and part:
                pending.append(("]", _NOTHING))
                pending.extend([(", ", item) for item in part[:0:-1]])
                pending.append(("[", part[0]))
            elif part is not _NOTHING:
                pieces.append(repr(part))
        return "".join(pieces)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle recurses, so it is given the term's parts in a flat list, parents first."""
        parts: list[Any] = []
        sizes: list[int] = []
        pending: list[Any] = [self]
        while pending:
            part = pending.pop()
            if isinstance(part, Term):
                parts.append(part.name)
                sizes.append(len(part.args))
                pending.extend(part.args)
            elif type(part) is list:
                parts.append(None)
                sizes.append(len(part))
                pending.extend(part)
            else:
                parts.append(part)
                sizes.append(-1)
        return _unflatten, (parts, sizes)


def _unflatten(parts: list[Any], sizes: list[int]) -> Any:
    built: list[Any] = []
    for part, size in zip(reversed(parts), reversed(sizes), strict=True):
        if size >= 0:
            items = built[len(built) - size :]
            del built[len(built) - size :]
            part = items if part is None else compound(part, tuple(items))
        built.append(part)
    return built[0]


@cython.ccall
def compound(name: str, args: tuple[Any, ...]) -> Term:
    """`Term(name, *args)` without the cost of a Python call."""
    term: Term = Term.__new__(Term)
    term.name = name
    term.args = args
    return term


@cython.ccall
@cython.inline
@cython.exceptval(-1, check=False)
def is_compound(term: object, name: str, arity: cython.Py_ssize_t) -> cython.bint:
    """Whether the term has this name and arity."""
    if type(term) is not Term:
        return False
    whole: Term = cython.cast(Term, term)
    return len(whole.args) == arity and whole.name == name


@cython.ccall
def prepend(items: list[Any], tail: object) -> Any:
    """The list `[Items...|Tail]`: a Python list if it is proper, or else a chain of terms."""
    if type(tail) is list:
        return items + tail
    for item in reversed(items):
        tail = compound(_LIST, (item, tail))
    return tail


def variable_counts(term: object) -> dict[Var, int]:
    """How often each variable occurs, in order of first occurrence."""
    counts: dict[Any, Any] = {}
    pending: list[Any] = [term]
    while pending:
        part = pending.pop()
        if type(part) is Var:
            counts[part] = counts.get(part, 0) + 1
        elif type(part) is Term:
            arguments: tuple[Any, ...] = cython.cast(Term, part).args
            i: cython.Py_ssize_t
            for i in range(len(arguments) - 1, -1, -1):
                pending.append(arguments[i])
        elif isinstance(part, list):
            pending.extend(part[::-1])
    return counts
