"""The tokens of `tokens.lark`, as one regular expression."""

import os
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import re

GRAMMAR = os.path.join(os.path.dirname(__file__), "tokens.lark")

# The characters that stand for the classes beyond ASCII.
LOWER, UPPER, DIGIT, MARK, SYMBOL, SOLO, BLANK, CONTROL = "éÉ\u0660\u02dc¬¦\xa0\x01"


class _Shapes(dict[int, str]):
    """A table for `str.translate` that classifies each character when it is first met."""

    def __missing__(self, code: int) -> str:
        self[code] = chr(code) if code < 128 else self._classify(chr(code))
        return self[code]

    @staticmethod
    def _classify(character: str) -> str:
        from unicodedata import category

        kind = category(character)
        if kind[0] == "L" or kind == "Nl":
            return UPPER if character.isupper() else LOWER
        if kind == "Nd":
            return DIGIT
        if kind in ("Mn", "Mc", "Pc"):
            return MARK
        if kind in ("No", "Me", "Cf"):
            return SOLO
        return {"S": SYMBOL, "P": SYMBOL, "Z": BLANK}.get(kind[0], CONTROL)


_SHAPES = _Shapes()


def shape(text: str) -> str:
    """The text with each character beyond ASCII replaced by the one that stands for its class."""
    return text if text.isascii() else text.translate(_SHAPES)


@cache
def pattern() -> re.Pattern[str]:
    """Matches any one token of a shape; the match's `lastgroup` is the token's name."""
    import re

    with open(GRAMMAR, encoding="utf-8") as grammar:
        terminals = [line.rstrip().split(": ", 1) for line in grammar if line[0].isupper()]
    return re.compile(
        "|".join(f"(?P<{name.partition('.')[0]}>{body[1:-1]})" for name, body in terminals)
    )


def comment_end(text: str, start: int) -> int:
    """The offset after the block comment at `start`, or -1 if it is never closed."""
    depth, position = 1, start + 2
    while (close := text.find("*/", position)) >= 0:
        depth += text.count("/*", position, close + 1) - 1
        if depth == 0:
            return close + 2
        position = close + 1
    return -1


def token_at(shaped: str, start: int) -> tuple[str, int]:
    """The name and end of the token at this offset of a shape."""
    match = pattern().match(shaped, start)
    assert match is not None
    name, end = str(match.lastgroup), match.end()
    if name == "BLOCK_COMMENT" and (end := comment_end(shaped, start)) < 0:
        return "UNCLOSED", len(shaped)
    return name, end


def scan(shaped: str, start: int = 0) -> Iterator[tuple[str, int, int]]:
    """The name, start and end of each token of a shape, layout and comments included."""
    while start < len(shaped):
        name, end = token_at(shaped, start)
        yield name, start, end
        start = end
