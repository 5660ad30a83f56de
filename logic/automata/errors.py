"""What can be wrong with an automaton or a regular expression."""


class AutomatonError(ValueError):
    """The input does not describe an automaton."""


class TooLarge(AutomatonError):
    """The result would pass a stated limit of size."""


class RegexError(AutomatonError):
    """A malformed regular expression. `position` counts characters from 0."""

    def __init__(self, cause: str, text: str, position: int) -> None:
        super().__init__(cause, text, position)
        self.cause = cause
        self.text = text
        self.position = position

    def __str__(self) -> str:
        before, after = (
            "".join(character if character.isprintable() else " " for character in part)
            for part in (self.text[: self.position][-40:], self.text[self.position :][:40])
        )
        place = f"regular expression, column {self.position + 1}"
        return f"{place}: {self.cause}\n  {before}{after}\n  {' ' * len(before)}^"
