"""The blocks of text behind the lazy lists of `library(pure_input)`."""

from typing import Any

from logic.builtins.stream_kinds import INPUT, instance_of, open_list
from logic.builtins.streams import Stream, StringInput
from logic.engine.foreign import CELL, ITEMS, MACHINE, OUT, OUT_CELL, builtin
from logic.engine.machine import Machine
from logic.syntax.terms import Term

# Backtracking over the start of a block builds its list again, so blocks are short.
BLOCK_SIZE = 1024


class Block:
    """A stretch of a stream, not read until it is needed. It remembers the text just before it."""

    def __init__(self, stream: Stream, earlier_text: str, earlier_column: int) -> None:
        self.stream = stream
        self.earlier_text = earlier_text
        self.earlier_column = earlier_column
        self.line = stream.position.line
        self.column = stream.position.column
        self.characters = stream.position.characters
        self.following: Block | None = None

    def read(self) -> Block:
        """The block after this one, whose earlier text is this one's."""
        if self.following is None:
            self.stream.peek_code()
            self.following = Block(self.stream, self.stream.read_pending(BLOCK_SIZE), self.column)
        return self.following


BLOCK = instance_of(Block)


@builtin("$first_block", INPUT, OUT)
def first_block(stream: Stream) -> Block:
    """The block that starts where the stream now is."""
    return Block(stream, "", stream.position.column)


@builtin("$block_codes", MACHINE, BLOCK, OUT_CELL, CELL, OUT)
def block_codes(machine: Machine, block: Block, tail: int) -> tuple[int, Block]:
    """A block's codes followed by Tail, and the next block."""
    following = block.read()
    return open_list(machine, following.earlier_text, False, tail), following


@builtin("$block_location", BLOCK, ITEMS, OUT)
def block_location(block: Block, codes: list[Any]) -> Term:
    """The place from which Codes lead up to a block."""
    replay = StringInput(block.earlier_text[: max(0, len(block.earlier_text) - len(codes))])
    replay.position.column = block.earlier_column
    replay.read()
    place = block.line - codes.count(ord("\n")), replay.column, block.characters - len(codes)
    name = block.stream.file_name
    return Term("stream", block.stream, *place) if name is None else Term("file", name, *place)
