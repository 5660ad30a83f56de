"""Looking up what a predicate does."""

from typing import TYPE_CHECKING, Any

from logic.builtins.loader import Sources
from logic.builtins.stream_kinds import current_output
from logic.builtins.text import TEXT
from logic.engine.errors import instantiation_error, type_error
from logic.engine.foreign import MACHINE, TERM, host_builtin
from logic.engine.machine import Machine
from logic.syntax.terms import Term, Var

if TYPE_CHECKING:
    from logic.builtins.reference import Entry

OVERVIEW = """\
help(Name)       what a predicate does, such as help(append); help(library(lists)) for a library
apropos(Word)    the predicates whose description has this word
listing(Name)    the clauses of a predicate
[File]           load a file; make reloads those that have changed
"""


def _entries(machine: Machine) -> list[Entry]:
    """Those of the program's own files come first."""
    from logic.builtins.reference import Topic, commented, entries

    files = machine.program.state(Sources).files
    own = [path for path, source in files.items() if not source.is_library and path.is_file()]
    texts = {str(path): path.read_text(encoding="utf-8", errors="replace") for path in own}
    return [e for name, text in texts.items() for e in commented(text, Topic(name, ""))] + entries()


def _print(machine: Machine, found: list[Entry]) -> None:
    topic = None
    for entry in found:
        if entry.topic != topic:
            current_output(machine).write(f"% {entry.topic.title}\n")
        topic = entry.topic
        current_output(machine).write(f"{entry}\n")


@host_builtin("help", MACHINE)
def overview(machine: Machine) -> None:
    """Says how to look things up."""
    current_output(machine).write(OVERVIEW)


@host_builtin("help", MACHINE, TERM)
def explain(machine: Machine, subject: Any) -> None:
    """Shows the entries for a Name, Name/Arity or library(Name), those of loaded files included."""
    from difflib import get_close_matches

    known = _entries(machine)
    match subject:
        case Var():
            raise instantiation_error()
        case Term("library", (_,)):
            name = str(subject)
            found = [entry for entry in known if entry.topic.title.split(",")[0] == name]
        case Term("/" | "//", (str(name), _)) | str(name):
            found = [entry for entry in known if name in entry.names]
        case _:
            raise type_error("predicate_indicator", subject)
    _print(machine, found)
    if not found:
        near = get_close_matches(name, {each for entry in known for each in entry.names})
        hint = f"; did you mean {' or '.join(near)}?" if near else ""
        current_output(machine).write(f"no help for {name}{hint}\n")


@host_builtin("apropos", MACHINE, TEXT)
def apropos(machine: Machine, word: str) -> None:
    """Shows the entries that mention Word."""
    _print(machine, [entry for entry in _entries(machine) if word.lower() in str(entry).lower()])
