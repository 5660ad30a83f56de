"""The answers of a query."""

from collections.abc import Iterator
from typing import Any, Self

from logic.api.errors import explained
from logic.engine.errors import PrologError
from logic.engine.query import Query


class Answer(dict[str, Any]):
    """The values of a goal's variables, by name. It is true even when the goal has none."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return True


class Answers(Iterator[Answer]):
    """A lazy stream of answers. Closing or dropping it runs the goal's cleanup handlers."""

    def __init__(self, query: Query, names: list[str]) -> None:
        self._query = query
        self._names = names

    def __next__(self) -> Answer:
        try:
            return Answer(zip(self._names, next(self._query), strict=True))
        except PrologError as error:
            raise explained(self._query.program, error) from None

    def close(self) -> None:
        self._query.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
