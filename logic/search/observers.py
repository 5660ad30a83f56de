"""Observers that show a search: a trace of its frontier, and a picture of its tree."""

import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from logic.diagram import Diagram, check_diagram
from logic.display import clipped
from logic.search.frontiers import Node
from logic.search.protocol import Event, Observer


def amount(number: Any) -> str:
    return f"{number:.6g}" if isinstance(number, float) else str(number)


def price(node: Node) -> str:
    """A node's cost and estimate, or nothing where they say no more than its depth."""
    if node.estimate:
        return f"{amount(node.cost)}+{amount(node.estimate)}"
    return "" if node.cost == node.depth else amount(node.cost)


class Trace:
    """Prints a line for each step, with the first `width` nodes that wait on the frontier."""

    def __init__(
        self, file: TextIO | None = None, *, label: Callable[[Any], str] = str, width: int = 6
    ) -> None:
        self.file = file
        self.label = label
        self.width = width
        self._step = 0
        self._waiting: dict[Node, None] = {}

    def __call__(self, event: Event) -> None:
        node = event.node
        if node is None:
            self._print("", event.kind, amount(event.detail))
            return
        if event.kind == "add":
            self._waiting[node] = None
            return
        self._waiting.pop(node, None)
        if event.kind == "prune":
            self._print("", "prune", f"{self._name(node)}: {event.detail}")
            return
        self._step += event.kind == "expand"
        step = self._step if event.kind == "expand" else ""
        self._print(step, event.kind, f"{self._name(node):<20}  {self._frontier(event)}")

    def _frontier(self, event: Event) -> str:
        nodes = self._waiting if event.frontier is None else event.frontier
        shown = list(islice(filter(self._waiting.__contains__, nodes), self.width))
        names = [self._name(node) for node in shown]
        if len(self._waiting) > len(shown):
            names.append(f"and {len(self._waiting) - len(shown)} more")
        return f"frontier: {'  '.join(names) or 'empty'}"

    def _name(self, node: Node) -> str:
        name = clipped(self.label(node.state))
        return f"{name} ({cost})" if (cost := price(node)) else name

    def _print(self, step: object, kind: str, text: str) -> None:
        (self.file or sys.stdout).write(f"{step:>4} {kind:<6} {text}\n")


class SearchTree:
    """Records the first `limit` nodes of a search, to draw them."""

    def __init__(self, *, label: Callable[[Any], str] = str, limit: int = 300) -> None:
        self.label = label
        self.limit = limit
        self._labels: dict[Node, str] = {}
        self._steps: dict[Node, int] = {}
        self._pruned: dict[Node, str] = {}
        self._answers: list[Node] = []
        self._expanded = 0
        self._left_out = 0

    def __call__(self, event: Event) -> None:
        node = event.node
        self._expanded += event.kind == "expand"
        if node is None:
            return
        if node not in self._labels:
            if len(self._labels) >= self.limit:
                self._left_out += event.kind == "add"
                return
            for step in node.lineage():
                if step not in self._labels:
                    self._labels[step] = clipped(self.label(step.state))
        if event.kind == "expand":
            self._steps.setdefault(node, self._expanded)
        elif event.kind == "prune":
            self._pruned[node] = event.detail
        elif event.kind == "answer":
            self._answers.append(node)

    def diagram(self) -> Diagram:
        """Expanded nodes are numbered in order, waiting ones are dashed, pruned ones are grey with
        the reason, and answers are green at the end of a bold path."""
        diagram = Diagram(ordering="out", ranksep=0.35, nodesep=0.2)
        if self._left_out:
            diagram.attributes["label"] = f"{self._left_out} more nodes are not shown"
        solved = {step for answer in self._answers for step in answer.lineage()}
        for node, label in self._labels.items():
            title = f"{self._steps[node]}. {label}" if node in self._steps else label
            lines = filter(None, (title, price(node), self._pruned.get(node)))
            diagram.node(node, "\n".join(lines), shape="box", height=0.3, **self._look(node))
            if node.parent is not None:
                diagram.edge(
                    node.parent, node, penwidth=2.5 if node in solved else 1, arrowsize=0.6
                )
        return diagram

    def _look(self, node: Node) -> dict[str, str]:
        if node in self._answers:
            return {"style": "rounded,filled,bold", "fillcolor": "palegreen"}
        if node in self._pruned:
            return {"style": "rounded", "color": "gray60", "fontcolor": "gray45"}
        return {"style": "rounded" if node in self._steps else "rounded,dashed"}

    def _repr_svg_(self) -> str | None:
        return self.diagram()._repr_svg_()


class Watcher:
    """A trace to a file, a picture to be saved at the `finish`, or both."""

    def __init__(self, trace: TextIO | None, picture: Path | None) -> None:
        self._picture = picture
        self._tree = SearchTree()
        self._observers: list[Observer] = [] if trace is None else [Trace(trace)]
        if picture is not None:
            check_diagram(picture)
            self._observers.append(self._tree)

    def __call__(self, event: Event) -> None:
        for observer in self._observers:
            observer(event)

    def finish(self) -> None:
        if self._picture is not None:
            self._tree.diagram().save(self._picture)
