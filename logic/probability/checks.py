"""Checks at the door: names, counts, and arrays that must hold probabilities."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logic.probability.errors import ProbabilityError

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]
type Seed = int | np.random.Generator | None

ROUNDING = 1.001e-3
"""How far from 1 a row may sum, as three times 0.333 does. It is then scaled to sum to 1."""
SHOWN_NAMES = 10


class Names:
    """Distinct names in order. `kind` and `owner` say what they are, as a state of `rain`."""

    def __init__(self, names: Iterable[Hashable], kind: str, owner: Any = None) -> None:
        self._kind = kind
        self._of = "" if owner is None else f" of {owner}"
        try:
            if isinstance(names, str):
                raise TypeError
            self.items: tuple[Any, ...] = tuple(plain_list(names))
            self.numbers = {name: number for number, name in enumerate(self.items)}
        except TypeError:
            raise ProbabilityError(
                f"the {kind}s{self._of} must be a list of hashable names, not {names!r:.60}"
            ) from None
        if not self.items:
            raise ProbabilityError(f"there must be at least one {kind}{self._of}")
        if len(self.numbers) < len(self.items):
            twice = next(name for n, name in enumerate(self.items) if self.numbers[name] != n)
            raise ProbabilityError(f"the {kind} {twice}{self._of} is given twice")

    @classmethod
    def counted(cls, names: Iterable[Hashable] | None, count: int, kind: str) -> Names:
        """Names for so many things, which by default are numbered from 0."""
        result = cls(range(count) if names is None else names, kind)
        if len(result) != count:
            raise ProbabilityError(f"{len(result)} {kind}s are named, but the tables have {count}")
        return result

    def __len__(self) -> int:
        return len(self.items)

    @cached_property
    def _spellings(self) -> dict[str, int]:
        spellings = {_spelling(name): number for number, name in enumerate(self.items)}
        return spellings if len(spellings) == len(self.items) else {}

    def number(self, name: Any) -> int:
        """The place of a name. Its text will do, since files and commands have only text."""
        try:
            return self.numbers[name]
        except KeyError, TypeError:
            if (text := _spelling(name)) in self._spellings:
                return self._spellings[text]
        from difflib import get_close_matches

        folded = {text.lower(): text for text in self._spellings}
        if len(self) > SHOWN_NAMES and (near := get_close_matches(str(name).lower(), folded, 1)):
            hint = f"did you mean {folded[near[0]]}?"
        else:
            more = ", ..." * (len(self) > SHOWN_NAMES)
            hint = f"the {self._kind}s are {', '.join(map(str, self.items[:SHOWN_NAMES]))}{more}"
        raise ProbabilityError(f"unknown {self._kind} {name!s:.60}{self._of}; {hint}")

    def several(self, names: Any) -> list[int]:
        """The places of one name or of a collection of them, without repeats."""
        is_one = isinstance(names, str) or not isinstance(names, Iterable)
        if is_one or (isinstance(names, tuple | frozenset) and names in self.numbers):
            return [self.number(names)]
        return list(dict.fromkeys(map(self.number, names)))

    def label(self, values: Floats) -> dict[Any, float]:
        return dict(zip(self.items, values.tolist(), strict=True))

    def spread(self, values: Any, what: str) -> Floats:
        """A number for each name, from a list of them or a mapping that may leave out zeros."""
        if isinstance(values, Mapping):
            result = np.zeros(len(self))
            result[list(map(self.number, values))] = floats(list(values.values()), what, 1)
            return result
        result = floats(values, what, 1)
        if len(result) != len(self):
            raise ProbabilityError(f"{what} has {len(result)} entries, not {len(self)}")
        return result

    def distribution(self, values: Any, what: str) -> Floats:
        return distributions(self.spread(values, what), lambda _: what)


def _spelling(name: Any) -> str:
    """A name as Prolog would write it, less any space after a comma."""
    if isinstance(name, tuple):
        return f"[{','.join(map(_spelling, name))}]"
    return str(name).lower() if isinstance(name, bool | np.bool_) else str(name).replace(", ", ",")


def plain_list(values: Iterable[Any]) -> list[Any]:
    """A list, with Python's numbers and strings in place of an array's."""
    return list(values.tolist() if isinstance(values, np.ndarray) else values)


def floats(values: Any, what: str, *dimensions: int) -> Floats:
    """A new contiguous array, with one of the given numbers of dimensions if any are given."""
    try:
        if np.iscomplexobj(values):
            raise TypeError
        array = np.array(
            values.toarray() if hasattr(values, "toarray") else values, float, order="C"
        )
    except TypeError, ValueError, OverflowError:
        raise ProbabilityError(
            f"{what} must hold numbers, in rows of one length, but is {values!r:.60}"
        ) from None
    if dimensions and array.ndim not in dimensions:
        expected = " or ".join(map(str, dimensions))
        raise ProbabilityError(f"{what} has {array.ndim} dimensions, not {expected}")
    return array


def check_entries(values: Floats, place: Callable[[int], str]) -> None:
    """Refuse a negative, infinite or NaN entry. `place` describes one by its flat index."""
    good = (values >= 0) & (values < np.inf)
    if not good.all():
        index = int(good.argmin())
        raise ProbabilityError(f"{place(index)}: {values.flat[index]:g} is not a probability")


def check_sums(sums: Floats, row: Callable[[int], str]) -> None:
    wrong = np.abs(sums - 1) > ROUNDING
    if wrong.any():
        index = int(wrong.argmax())
        raise ProbabilityError(
            f"{row(index)}: the probabilities sum to {sums.flat[index]:.6g}, not 1"
        )


def distributions(table: Floats, row: Callable[[int], str]) -> Floats:
    """A read-only table whose last axis sums to 1. `row` describes a row by its flat index."""
    check_entries(table, lambda index: row(index // table.shape[-1]))
    sums = table.sum(axis=-1, keepdims=True)
    check_sums(sums, row)
    result: Floats = table / sums
    result.flags.writeable = False
    return result


def normalized(counts: Floats, otherwise: Any) -> Floats:
    """Each row over its sum. One with no counts is taken from `otherwise`."""
    sums = counts.sum(axis=-1, keepdims=True)
    return np.where(sums > 0, counts / np.where(sums > 0, sums, 1), otherwise)


def logarithm(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values)


def whole(value: Any, what: str, least: int = 0) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise ProbabilityError(f"{what} must be a whole number, {least} or more, not {value!r:.60}")
    return int(value)


def amount(value: Any, what: str, most: float = np.inf) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) <= most or value == np.inf:
        limits = "0 or more" if most == np.inf else f"from 0 to {most:g}"
        raise ProbabilityError(f"{what} must be a number {limits}, not {value!s:.60}")
    return float(value)


def generator(seed: Seed) -> np.random.Generator:
    is_ready = seed is None or isinstance(seed, np.random.Generator)
    return np.random.default_rng(seed if is_ready else whole(seed, "seed"))
