"""Plain text that is fit to show: safe for a terminal, short, or in columns."""

from collections.abc import Container, Iterator, Sequence


def printable(text: str) -> str:
    """The text with its control characters spelled out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def clipped(text: str, width: int = 80) -> str:
    """One printable line of at most so many characters."""
    text = printable(text[: width + 1])
    return text if len(text) <= width else text[: width - 1] + "…"


def aligned(rows: Sequence[Sequence[str]], right: Container[int] = ()) -> Iterator[str]:
    """A line for each row. The columns numbered in `right` are aligned to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    line = "  ".join(f"{{:{'<>'[n in right]}{width or 1}}}" for n, width in enumerate(widths))
    return (line.format(*row).rstrip() for row in rows)
