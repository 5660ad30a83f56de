"""What is raised for data that cannot be learnt from."""

from typing import Any

from logic.errors import InputError
from logic.syntax.writer import write_term


class DataError(InputError):
    """`formal` is the error as Prolog has it, such as `type_error(number, Culprit)`."""

    def __init__(self, message: str, formal: Any) -> None:
        super().__init__(message, formal)

    @property
    def formal(self) -> Any:
        return self.args[1]

    def __str__(self) -> str:
        return str(self.args[0])


def shown(term: Any) -> str:
    return write_term(term, quoted=True, max_depth=12)


def at_answer(number: int, answer: Any, reason: str, formal: Any) -> DataError:
    """Answers count from 1."""
    return DataError(f"answer {number}, {shown(answer)}: {reason}", formal)
