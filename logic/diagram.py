"""Pictures of graphs and trees: DOT text always, and images through Graphviz (extra `plot`)."""

from collections.abc import Hashable, Mapping, Sequence
from os import PathLike
from pathlib import Path

from logic.display import printable
from logic.errors import InputError
from logic.extras import MissingExtra, require

TEXT_SUFFIXES = (".dot", ".gv")
IMAGE_SUFFIXES = (".svg", ".png", ".pdf")
FONT = {"fontname": "Helvetica", "fontsize": 11}

# Graphviz reads backslash escapes and HTML entities inside a quoted string.
ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n"})


def quoted(value: object) -> str:
    """A DOT string that displays as `str(value)`."""
    text = "\n".join(map(printable, str(value).split("\n")))
    return f'"{text.translate(ESCAPES)}"'


def attribute_list(attributes: Mapping[str, object]) -> str:
    return f"[{', '.join(f'{name}={quoted(value)}' for name, value in attributes.items())}]"


def check_target(path: Path, suffixes: Sequence[str] = TEXT_SUFFIXES + IMAGE_SUFFIXES) -> None:
    """Refuse a name that no picture can be saved under. It is worth trying before a long run."""
    if path.suffix.lower() not in suffixes:
        known = "one of " * (len(suffixes) > 1) + ", ".join(suffixes)
        raise InputError(f"{path}: a picture's name must end in {known}")
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"cannot write a file named {path}")


def check_diagram(path: Path) -> None:
    """Raise the error that saving a diagram under this name would."""
    check_target(path)
    if path.suffix.lower() in IMAGE_SUFFIXES:
        require("pygraphviz", "plot")


class Diagram:
    """A directed graph to draw. Keyword arguments are Graphviz attributes, as `rankdir="LR"`.

    A node is named by any hashable key. A label is plain text whatever it contains.
    """

    def __init__(self, **attributes: object) -> None:
        self.attributes = attributes
        self.nodes: dict[Hashable, dict[str, object]] = {}
        self.edges: list[tuple[Hashable, Hashable, dict[str, object]]] = []

    def node(self, key: Hashable, label: object = None, **attributes: object) -> None:
        """Add a node, labelled with its key by default, or change one that is there."""
        known = self.nodes.setdefault(key, {"label": key})
        known.update(attributes if label is None else {"label": label, **attributes})

    def edge(
        self, tail: Hashable, head: Hashable, label: object = None, **attributes: object
    ) -> None:
        """Add an arrow from `tail` to `head`, and either node if it is new."""
        self.node(tail)
        self.node(head)
        labelled = attributes if label is None else {"label": label, **attributes}
        self.edges.append((tail, head, labelled))

    def dot(self) -> str:
        """The diagram in the DOT language."""
        names = {key: f"n{number}" for number, key in enumerate(self.nodes)}
        statements = [
            f"graph {attribute_list(self.attributes)}",
            f"node {attribute_list(FONT)}",
            f"edge {attribute_list(FONT)}",
            *(f"{names[key]} {attribute_list(node)}" for key, node in self.nodes.items()),
            *(f"{names[a]} -> {names[b]} {attribute_list(edge)}" for a, b, edge in self.edges),
        ]
        return "digraph {\n" + "".join(f"  {statement};\n" for statement in statements) + "}\n"

    def svg(self) -> str:
        """The diagram as an SVG document."""
        return self._render("svg").decode()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the diagram in the format that the file's suffix names."""
        path = Path(path)
        check_diagram(path)
        if path.suffix.lower() in TEXT_SUFFIXES:
            path.write_text(self.dot(), encoding="utf-8")
        else:
            path.write_bytes(self._render(path.suffix[1:].lower()))

    def _render(self, kind: str) -> bytes:
        graph = require("pygraphviz", "plot").AGraph(string=self.dot())
        return bytes(graph.draw(format=kind, prog="dot"))

    def _repr_svg_(self) -> str | None:
        """Jupyter shows the picture, or falls back to text where Graphviz is missing."""
        try:
            return self.svg()
        except MissingExtra:
            return None
