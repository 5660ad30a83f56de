"""An explanation as a tree of text, JSON, a picture or HTML. Nothing here recurses."""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from html import escape
from string import ascii_uppercase
from typing import Any

from logic.diagram import Diagram
from logic.display import clipped
from logic.syntax.operators import Operators
from logic.syntax.terms import Var, variable_counts
from logic.syntax.writer import write_term

STEPS_SHOWN = 500
STEPS_DRAWN = 150
LEVELS_INDENTED = 30
LEVELS_OPEN = 4  # in a notebook
LEVELS_NESTED = 100  # browsers nest elements only so deep
LINE_WIDTH = 300
BOX_WIDTH = 48

HOLDS, FAILS, NEUTRAL = "holds", "fails", "neutral"
COLOURS = {HOLDS: "#e3f1e1", FAILS: "#fbe3e0", NEUTRAL: "#f1f1f1"}


class Names(dict[Var, str]):
    """Variables are called `_A`, `_B` and so on, in the order in which they are first shown."""

    def __missing__(self, variable: Var) -> str:
        lap, letter = divmod(len(self), len(ascii_uppercase))
        name = self[variable] = f"_{ascii_uppercase[letter]}{lap or ''}"
        return name


def written(term: Any, operators: Operators, names: Names | None = None, depth: int = 0) -> str:
    """A term on one line. Without `names` from other lines, a variable that occurs once is `_`."""
    counts, known = variable_counts(term), Names() if names is None else names
    shown = {v: "_" if names is None and counts[v] == 1 else known[v] for v in counts}
    options: dict[str, Any] = {"spacing": "next_argument", "max_depth": depth}
    return write_term(term, operators, quoted=True, variable_names=shown, **options)


class Explanation:
    """A node of a tree that can be shown."""

    __slots__ = ()

    @property
    def children(self) -> Sequence[Explanation]:
        raise NotImplementedError

    def caption(self) -> tuple[str, str, str]:
        """Its text, a note that goes beside that, and HOLDS, FAILS or NEUTRAL."""
        raise NotImplementedError

    def fields(self) -> dict[str, Any]:
        """What JSON has of it, beside its children."""
        raise NotImplementedError

    def _line(self, is_marked: bool) -> tuple[str, str]:
        text, note, state = self.caption()
        mark = {HOLDS: "✓ ", FAILS: "✗ "}.get(state, "") if is_marked else ""
        return mark + clipped(text, LINE_WIDTH), clipped(note, LINE_WIDTH)

    def _chosen(self, limit: int) -> dict[int, int]:
        """How many children to show of each node, by its id: the steps nearest the root."""
        counts, pending, left = {}, deque([self]), limit - 1
        while pending:
            node = pending.popleft()
            counts[id(node)] = count = max(0, min(left, len(node.children)))
            pending.extend(node.children[:count])
            left -= count
        return counts

    def _outline(self, limit: int | None) -> Iterator[tuple[int, bool, Explanation | int]]:
        """Each node's depth, whether it is the last of its siblings, and the node, parents first.
        A number stands for so many siblings that the limit leaves out."""
        counts = None if limit is None else self._chosen(limit)
        pending: list[tuple[int, bool, Explanation | int]] = [(0, True, self)]
        while pending:
            depth, _, node = entry = pending.pop()
            yield entry
            if isinstance(node, int):
                continue
            below: list[Explanation | int] = list(node.children)
            if counts is not None and counts[id(node)] < len(below):
                below[counts[id(node)] :] = [len(below) - counts[id(node)]]
            pending += [(depth + 1, i == 0, child) for i, child in enumerate(reversed(below))]

    def lines(self, limit: int | None = None) -> Iterator[str]:
        """The lines of the tree. Past some depth it starts again at the left, with its level."""
        is_marked = self.caption()[2] != HOLDS
        rails: list[str] = []
        for depth, is_last, node in self._outline(limit):
            text, note = (_more(node), "") if isinstance(node, int) else node._line(is_marked)
            indent = ""
            if depth:
                del rails[depth - 1 :]
                start = (depth - 1) // LEVELS_INDENTED * LEVELS_INDENTED
                indent = f"[{start}] " if start else ""
                indent += "".join(rails[start:]) + ("└─ " if is_last else "├─ ")
                rails.append("   " if is_last else "│  ")
            yield f"{indent}{text}  % {note}" if note else indent + text

    def text(self, limit: int | None = STEPS_SHOWN) -> str:
        """The tree, with the `limit` steps nearest the root, or all if that is None."""
        return "\n".join(self.lines(limit))

    def json(self) -> str:
        """The whole tree, as one object with a list of `children`."""
        pieces, level = [], -1
        for depth, _, node in self._outline(None):
            assert not isinstance(node, int)
            if depth <= level:
                pieces.append("]}" * (level - depth + 1) + ", ")
            pieces.append(json.dumps(node.fields(), ensure_ascii=False)[:-1] + ', "children": [')
            level = depth
        return "".join(pieces) + "]}" * (level + 1)

    def diagram(self, limit: int = STEPS_DRAWN) -> Diagram:
        """A picture of the `limit` steps nearest the root, to `save` as SVG, PNG, PDF or DOT."""
        diagram = Diagram(rankdir="LR", nodesep=0.12, ranksep=0.3, ordering="out")
        path: list[int] = []
        for number, (depth, _, node) in enumerate(self._outline(limit)):
            if isinstance(node, int):
                diagram.node(number, _more(node), shape="plaintext")
            else:
                text, note, state = node.caption()
                label = "\n".join(clipped(part, BOX_WIDTH) for part in (text, note) if part)
                look = {"shape": "box", "style": "rounded,filled", "color": "#888888"}
                tip = clipped(f"{text}  {note}", LINE_WIDTH)
                diagram.node(number, label, fillcolor=COLOURS[state], tooltip=tip, **look)
            if depth:
                diagram.edge(path[depth - 1], number, arrowhead="none", color="#888888")
            path[depth:] = [number]
        return diagram

    def svg(self, limit: int = STEPS_DRAWN) -> str:
        """The picture as an SVG document. It needs the extra `plot`."""
        return self.diagram(limit).svg()

    def _repr_html_(self) -> str:
        """Jupyter shows a tree that folds, which needs no extra."""
        is_marked = self.caption()[2] != HOLDS
        pieces, level = ['<div style="font-family: monospace; line-height: 1.5">'], 0
        for depth, _, node in self._outline(STEPS_SHOWN):
            if depth > LEVELS_NESTED:
                continue
            pieces.append("</details>" * (level - depth))
            level = depth
            text, note = (_more(node), "") if isinstance(node, int) else node._line(is_marked)
            has_children = not isinstance(node, int) and len(node.children) > 0
            if has_children and depth == LEVELS_NESTED:
                note, has_children = f"{note} …", False
            # The class keeps MathJax from reading `$` in a goal as a formula.
            line = (
                f'<span class="tex2jax_ignore mathjax_ignore">{escape(text)} '
                f'<span style="opacity: 0.6">{escape(note)}</span></span>'
            )
            if has_children:
                is_open = " open" if depth < LEVELS_OPEN else ""
                pieces.append(f'<details{is_open} style="margin-left: 1.2em"><summary>{line}')
                pieces.append("</summary>")
                level += 1
            else:
                pieces.append(f'<div style="margin-left: 2.2em">{line}</div>')
        return "".join(pieces) + "</details>" * level + "</div>"

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {clipped(self.caption()[0], LINE_WIDTH)}>"


def _more(count: int) -> str:
    return f"… {count:,} more"
