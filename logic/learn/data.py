"""A data set: the answers of a query as arrays, with their categories."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from logic.api.goals import named_variables, read_goal
from logic.api.knowledge_base import KnowledgeBase
from logic.engine.errors import PrologError
from logic.learn.errors import DataError, at_answer, shown
from logic.learn.rows import Rows
from logic.syntax.terms import Term, Var

type Categories = list[Any] | None  # None for a column of numbers

MOST_ENTRIES = 1 << 28  # of a matrix with a column for each category


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """`codes` has a row for each answer, in which a category is its index in that feature's
    `categories`. `targets` likewise has numbers, or indexes into `classes`."""

    codes: Any
    categories: list[Categories]
    targets: Any = None
    classes: Categories = None
    weights: Any = None
    names: Sequence[str] | None = None

    @classmethod
    def from_query(
        cls,
        kb: KnowledgeBase,
        goal: str | Term,
        features: str | Sequence[str],
        target: str | None = None,
        *,
        weight: str | None = None,
        **options: Any,
    ) -> Self:
        """`features` names variables of the goal, or is the name of one that holds a list.

        `options` are the inputs and budgets that `kb.query` takes.
        """
        if isinstance(goal, Term):
            variables = named_variables(goal)
        else:
            goal, variables = read_goal(kb.program.user, goal)
        if weight is not None and target is None:
            raise ValueError("a weight needs a target")
        names = [features] if isinstance(features, str) else list(features)
        extras = [name for name in (target, weight) if name is not None]
        for name in (*names, *extras):
            if name not in variables:
                raise ValueError(f"the goal has no variable {name}; it has {', '.join(variables)}")
        listed = [variables[name] for name in names]
        row = [listed[0] if isinstance(features, str) else listed, *map(variables.get, extras)]
        rows = Rows(len(extras))
        kb.holds("use_module(library(learn/rows), [])")
        fill = Term(":", "learn_rows", Term("fill", Var("Rows "), row, Term(":", "user", goal)))
        options["Rows "] = rows  # a name that no goal's text can have
        try:
            kb.holds(fill, **options)
        except PrologError as raised:
            raise rows.fault or raised from None
        return replace(cls.of(rows), names=None if isinstance(features, str) else names)

    @classmethod
    def from_rows(cls, features: Iterable[Any], categories: list[Categories]) -> Self:
        """Rows of Python values, whose columns are to be of the same kinds as these."""
        rows = Rows(0, [each is not None for each in categories])
        rows.extend([list(row) if isinstance(row, tuple) else row] for row in features)
        return cls.of(rows)

    @classmethod
    def of(cls, rows: Rows) -> Self:
        if not rows.count:
            raise DataError("the goal has no answers", Term("existence_error", "answer", 1))

        def categories_in(column: int, values: Any) -> Categories:
            return _renumber(values, rows.categories) if rows.has_categories(column) else None

        codes, others = rows.features[: rows.count], rows.others[: rows.count]
        categories = [categories_in(n, codes[:, n]) for n in range(rows.width)]
        if not rows.extras:
            return cls(codes, categories)
        classes = categories_in(rows.width, others[:, 0])
        targets = others[:, 0].astype(int if rows.is_whole else float)
        data = cls(codes, categories, targets, classes, others[:, 1] if rows.extras > 1 else None)
        for number in () if data.weights is None else np.flatnonzero(data.weights < 0)[:1]:
            formal = Term("domain_error", "not_less_than_zero", data.weights[number])
            raise data.fault(number, "the weight is negative", formal)
        return data

    def __len__(self) -> int:
        return len(self.codes)

    def __repr__(self) -> str:
        return f"<dataset>({len(self)} answers, {len(self.categories)} features)"

    __prolog_text__ = __repr__

    @cached_property
    def X(self) -> Any:
        """The features as scikit-learn takes them, with a column of 0 and 1 for each category."""
        if not any(self.categories):
            return self.codes
        widths = [len(each or [0]) for each in self.categories]
        if len(self) * sum(widths) > MOST_ENTRIES:
            message = f"feature {np.argmax(widths) + 1} has {max(widths):,} categories, too many "
            raise DataError(f"{message}for {len(self):,} answers", Term("resource_error", "memory"))
        matrix, start = np.zeros((len(self), sum(widths))), 0
        for column, categories, width in zip(self.codes.T, self.categories, widths, strict=True):
            if categories is None:
                matrix[:, start] = column
            else:
                matrix[np.arange(len(self)), start + column.astype(int)] = 1
            start += width
        return matrix

    @property
    def y(self) -> Any:
        """The targets themselves."""
        return self.targets if self.classes is None else objects(self.classes)[self.targets]

    def fault(self, number: int, reason: str, formal: Any) -> DataError:
        """An error that shows the answer of this index."""
        answer: Any = [
            (int(value) if value.is_integer() else value) if known is None else known[int(value)]
            for value, known in zip(self.codes[number].tolist(), self.categories, strict=True)
        ]
        if self.targets is not None:
            answer = Term("-", answer, self.y[number : number + 1].tolist()[0])
        return at_answer(number + 1, answer, reason, formal)

    def recoded(self, categories: list[Categories]) -> Self:
        """The same answers, in the categories that a model was fitted on."""
        if len(categories) != len(self.categories):
            reason = f"it has {len(self.categories)} features, where {len(categories)} are expected"
            formal = Term("domain_error", Term("length", len(categories)), len(self.categories))
            raise self.fault(0, reason, formal)
        codes = self.codes.copy() if any(categories) else self.codes
        for column, (own, known) in enumerate(zip(self.categories, categories, strict=True)):
            if (own is None) != (known is None):
                wanted = "number" if known is None else "category"
                formal = Term("type_error", wanted, Term("feature", column + 1))
                raise self.fault(0, f"feature {column + 1} must be a {wanted}", formal)
            if own is not None and known is not None:
                codes[:, column] = self._translated(column, own, known)
        return replace(self, codes=codes, categories=categories)

    def _translated(self, column: int, own: list[Any], known: list[Any]) -> Any:
        places = {(type(value), value): place for place, value in enumerate(known)}
        old = self.codes[:, column].astype(int)
        new = np.array([places.get((type(value), value), -1) for value in own])[old]
        for number in np.flatnonzero(new < 0)[:1]:
            value = own[old[number]]
            reason = f"feature {column + 1} is {shown(value)}, which is not among {shown(known)}"
            raise self.fault(number, reason, Term("domain_error", "seen_category", value))
        return new


def objects(values: Sequence[Any]) -> Any:
    return np.fromiter(values, object, len(values))


def in_order(values: Iterable[Any]) -> list[Any]:
    """Numbers by value, and then all else by its text."""
    return sorted(values, key=_rank)


def _rank(value: Any) -> tuple[Any, str]:
    return (value, "") if type(value) in (int, float) else (np.inf, str(value))


def _renumber(column: Any, shared: list[Any]) -> list[Any]:
    """Have a column index its own categories, which are put in order."""
    codes = column.astype(int)
    used = sorted(np.flatnonzero(np.bincount(codes)).tolist(), key=lambda n: _rank(shared[n]))
    if used != list(range(len(used))):
        places = np.zeros(max(used) + 1)
        places[used] = np.arange(len(used))
        column[:] = places[codes]
    return [shared[code] for code in used]
