"""The answers of a query."""

from collections.abc import Iterator
from typing import Any, Self

from logic.api.errors import explained
from logic.engine.errors import PrologError
from logic.engine.query import Query


class Answer(dict[str, Any]):
    """The values of a goal's variables, by name. It is true even when the goal has none.

    `cost` is that of the answer's proof under any strategy but the default, which counts none.
    """

    cost: Any = None

    def __bool__(self) -> bool:
        return True


class Answers(Iterator[Answer]):
    """A lazy stream of answers. Closing or dropping it runs the goal's cleanup handlers."""

    def __init__(self, query: Any, names: list[str]) -> None:
        self._query = query
        self._names = names

    def __next__(self) -> Answer:
        try:
            answer = Answer(zip(self._names, next(self._query), strict=True))
        except PrologError as error:
            raise explained(self._query.program, error) from None
        if type(self._query) is not Query:
            answer.cost = self._query.cost
        return answer

    @property
    def statistics(self) -> Any:
        """The `logic.search.Statistics` so far, under any strategy but the default."""
        return getattr(self._query, "statistics", None)

    def close(self) -> None:
        self._query.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
