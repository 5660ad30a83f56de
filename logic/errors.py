"""The errors that all modules share. A module's own are kinds of `InputError`."""

from typing import Any

from logic.syntax.terms import Term

SHOWN_CHARACTERS = 40  # on each side of a fault in a text


class InputError(ValueError):
    """A model, a file or a question cannot be used as it was given. The message says why."""

    @property
    def formal(self) -> Any:
        """What Prolog gets in its place, as `error(Formal, explanation(Message))`."""
        return Term("model_error", str(self))


class TooLarge(InputError):
    """The result would pass a limit of size or memory."""

    @property
    def formal(self) -> Any:
        return Term("resource_error", "memory")


class NotConverged(InputError):
    """An iteration did not settle. `last` is where it stood, if that is of any use."""

    def __init__(self, message: str, last: Any = None) -> None:
        super().__init__(message)
        self.last = last

    @property
    def formal(self) -> Any:
        return Term("evaluation_error", "not_converged")


class MalformedText(InputError):
    """A text breaks the rules of its `language`. `position` counts characters from 0."""

    language = "text"

    def __init__(self, cause: str, text: str, position: int) -> None:
        super().__init__(cause, text, position)
        self.cause, self.text, self.position = cause, text, position

    @property
    def formal(self) -> Any:
        return Term("syntax_error", str(self))

    def __str__(self) -> str:
        *earlier, before = self.text[: self.position].split("\n")
        after = self.text[self.position :].partition("\n")[0]
        place = f"line {len(earlier) + 1}, " * ("\n" in self.text) + f"column {len(before) + 1}"
        before, after = (
            "".join(character if character.isprintable() else " " for character in part)
            for part in (before[-SHOWN_CHARACTERS:], after[:SHOWN_CHARACTERS])
        )
        return f"{self.language}, {place}: {self.cause}\n  {before}{after}\n  {' ' * len(before)}^"
