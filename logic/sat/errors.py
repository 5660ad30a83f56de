"""What can be wrong with a formula or a DIMACS file."""


class FormulaError(ValueError):
    """A malformed formula. `position` counts characters from 0."""

    def __init__(self, cause: str, text: str, position: int) -> None:
        super().__init__(cause, text, position)
        self.cause = cause
        self.text = text
        self.position = position

    def __str__(self) -> str:
        *earlier, before = self.text[: self.position].split("\n")
        after = self.text[self.position :].partition("\n")[0]
        place = f"line {len(earlier) + 1}, " * ("\n" in self.text) + f"column {len(before) + 1}"
        before, after = (
            "".join(character if character.isprintable() else " " for character in part)
            for part in (before[-40:], after[:40])
        )
        return f"formula, {place}: {self.cause}\n  {before}{after}\n  {' ' * len(before)}^"


class DimacsError(ValueError):
    """A malformed line of a DIMACS file, or one that cannot be read."""


class DimacsWarning(UserWarning):
    """A DIMACS file's header does not match its clauses."""


class TooLarge(ValueError):
    """The result would pass a stated limit of size."""
