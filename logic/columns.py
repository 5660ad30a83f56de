"""Tables as plain text."""

from collections.abc import Container, Iterator, Sequence


def aligned(rows: Sequence[Sequence[str]], right: Container[int] = ()) -> Iterator[str]:
    """A line for each row. The columns numbered in `right` are aligned to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    line = "  ".join(f"{{:{'<>'[n in right]}{width or 1}}}" for n, width in enumerate(widths))
    return (line.format(*row).rstrip() for row in rows)
