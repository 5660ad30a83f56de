"""What is known of each predicate, from the builtins' declarations and the libraries' comments.

It feeds `help/1`, the shell's completion and `docs/reference.md`, which
`python -m logic.builtins.reference` prints.
"""

import re
import sys
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from logic.builtins.registry import TOPICS
from logic.builtins.sources import LIBRARY, NOT_AUTOLOADED, SYSTEM
from logic.engine.foreign import BUILTINS, CELL, HELD, MACHINE, MODULE, OUT, OUT_CELL, TERM, Builtin

# Mode lines, then the lines that explain them.
COMMENT = re.compile(r"((?:^%!.*\n)+)((?:^%(?!!).*\n)*)", re.MULTILINE)
DETERMINISM = re.compile(r" is \w+\.$|\.$")
PAGE = """# Predicate reference

Generated from the declarations by `make reference`; `help(Name)` shows the same entries. In a mode
line `+` is an input, `-` an output, `?` either, `@` a term left unbound as it is, and `:` a goal.
A library is loaded when one of its predicates is first called, unless its heading says otherwise.
"""


class Topic(NamedTuple):
    title: str
    summary: str


class Entry(NamedTuple):
    """Predicates that are explained together."""

    topic: Topic
    names: tuple[str, ...]
    modes: tuple[str, ...]
    text: str

    def __str__(self) -> str:
        return "\n".join([*self.modes, *(f"    {line}" for line in self.text.splitlines())])


def _mode(builtin: Builtin) -> str:
    arguments = [
        ("-" if kind in (OUT, OUT_CELL) else "?" if _is_open(kind) else "+") + kind.name
        for kind in builtin.kinds
        if kind not in (MACHINE, MODULE)
    ]
    return f"{builtin.name}({', '.join(arguments)})" if arguments else builtin.name


def _is_open(kind: object) -> bool:
    return kind in (CELL, HELD, TERM) or getattr(kind, "is_optional", False)


def _declared() -> Iterator[Entry]:
    for name in TOPICS:
        module = sys.modules[f"logic.builtins.{name}"]
        topic = Topic(name.replace("_", " ").capitalize(), _first_paragraph(module.__doc__))
        public = [
            builtin
            for builtin in BUILTINS.values()
            if builtin.function.__module__ == module.__name__ and builtin.name[0] != "$"
        ]
        for function, group in groupby(public, lambda builtin: builtin.function):
            aliases = list(group)[::-1]  # decorators apply from the bottom
            names, modes = tuple(each.name for each in aliases), tuple(map(_mode, aliases))
            yield Entry(topic, names, modes, _first_paragraph(function.__doc__))


def _first_paragraph(text: str | None) -> str:
    return " ".join((text or "").split("\n\n")[0].split())


def _name(mode: str) -> str:
    """The predicate's name in `f(+X) is det.`, `?X = ?Y`, `\\+ :Goal` or `nl`."""
    head = DETERMINISM.sub("", mode).removesuffix("//")
    if call := re.fullmatch(r"(\S+?)\(.*\)", head):
        return call[1].strip("'")
    words = head.split()
    return words[len(words) // 3]


def commented(text: str, topic: Topic) -> Iterator[Entry]:
    """The entries of a Prolog source: its comments that start with `%!`."""
    for heading, body in COMMENT.findall(text):
        modes = tuple(line[2:].strip() for line in heading.splitlines() if line[2:].strip())
        lines = (line[1:].removeprefix("  ") for line in body.splitlines())
        yield Entry(topic, tuple(map(_name, modes)), modes, "\n".join(lines).strip())


def _library(path: Path) -> Iterator[Entry]:
    text = path.read_text(encoding="utf-8")
    opening = text.replace(f"{NOT_AUTOLOADED}\n", "").split("\n\n")[0].split("\n%\n")[0]
    if path.parent == SYSTEM:
        title = path.stem.replace("_", " ").capitalize()
    else:
        title = f"library({path.relative_to(LIBRARY).with_suffix('').as_posix()})"
        if NOT_AUTOLOADED in text or path.parent != LIBRARY:
            title += ", loaded by use_module/1"
    return commented(text, Topic(title, _first_paragraph(opening.replace("%", ""))))


@cache
def entries() -> list[Entry]:
    """All entries: those of the built-in predicates by topic, then those of each library."""
    paths = sorted(LIBRARY.rglob("*.pl"))
    system = [entry for path in paths if path.parent == SYSTEM for entry in _library(path)]
    libraries = [entry for path in paths if path.parent != SYSTEM for entry in _library(path)]
    return sorted([*_declared(), *system], key=lambda entry: entry.topic.title) + libraries


def page() -> str:
    parts = [PAGE]
    for title, group in groupby(entries(), lambda entry: entry.topic.title):
        found = list(group)
        listed = "\n".join(map(str, found))
        parts.append(f"## {title}\n\n{found[0].topic.summary}\n\n```text\n{listed}\n```\n")
    return "\n".join(parts)


if __name__ == "__main__":
    print(page(), end="")
