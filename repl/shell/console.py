"""Where the shell's queries come from and its answers go. This one is plain, for a pipe."""

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from logic import KnowledgeBase
from logic.builtins.clause_text import take_clause
from logic.builtins.stream_table import Streams
from logic.builtins.streams import Stream
from logic.display import aligned

COMMAND = re.compile(r"\s*:([a-z]\w*)\.?(.*)", re.DOTALL)
MOST_ANSWERS = 1000  # of one query, where nobody is there to say stop


def next_entry(stream: Stream) -> str | None:
    """A query through its full stop, or a command through its line end. None at the end."""
    # A `;` between queries was meant to ask for an answer that has been given anyway.
    while (first := stream.peek(1)).isspace() or first in ("%", ";", "\ufeff"):
        stream.read_through("\n") if first == "%" else stream.read(1)
    if not first:
        return None
    if first == ":" and COMMAND.match(stream.peek(2)):
        return stream.read_through("\n")
    text = take_clause(stream)
    if text.endswith("."):
        while stream.peek(1) in (" ", "\t", "\r"):
            stream.read(1)
        if stream.peek(1) == "\n":
            stream.read(1)
    return text


class Console:
    """It writes through the program's own streams, which know whether a line is unfinished."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.input, self.output, self.errors = kb.program.state(Streams).standard

    def read(self, prompt: str) -> str | None:
        """The next query or command, or None at the end."""
        self.output.flush()
        entry = next_entry(self.input)
        self.output.position.column = 0  # which reading has moved
        return entry

    def listening(self) -> AbstractContextManager[object]:
        """A block that ends in `choose`, for which a key may be pressed early."""
        return nullcontext()

    def choose(self, answers: int) -> str:
        """What to do after so many answers: next, stop, write, print or help."""
        return "next" if answers < MOST_ANSWERS else "enough"

    def recover(self) -> bool:
        """Get ready for the next query after Ctrl-C. False if the shell should end instead."""
        return False

    def start_line(self) -> None:
        if self.output.column:
            self.output.write("\n")

    def write(self, text: str, role: str = "") -> None:
        """`role` is "code", "false" or "true" for a text that a terminal sets off."""
        self.output.write(text)

    def note(self, text: str, role: str = "") -> None:
        """Say something that is no answer. `role` may be "error"."""
        self.start_line()
        self.errors.write(f"{text}\n")

    def table(self, names: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        for line in aligned([names, *rows]):
            self.write(f"{line}\n")
