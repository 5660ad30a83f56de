"""What is wrong with a text, and where."""


class ReadError(Exception):
    """A syntax error.

    `reason` is the argument of SWI-Prolog's `syntax_error/1`, and `message` says it in words.
    `offset` counts characters from 0; `line` and `column` count from 1.
    """

    def __init__(self, reason: object, message: str, offset: int) -> None:
        super().__init__(reason, message, offset)
        self.reason = reason
        self.message = message
        self.offset = offset
        self.text = ""
        self.line = 1
        self.column = offset + 1

    @property
    def source_line(self) -> str:
        """The line that holds the fault, without its line end."""
        end = self.text.find("\n", self.offset)
        return self.text[self.offset - self.column + 1 : end if end >= 0 else None].rstrip("\r")

    def __str__(self) -> str:
        return f"{self.line}:{self.column}: syntax error: {self.message}"
