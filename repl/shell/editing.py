"""What the line editor knows of Prolog: colours, when a query is complete, and completions."""

import re
from collections.abc import Callable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.lexers import Lexer

from logic import KnowledgeBase
from logic.api.strategies import STRATEGY_NAMES
from logic.builtins.sources import LIBRARY, SYSTEM, exporters
from logic.engine.foreign import BUILTINS
from logic.syntax.tokens import scan, shape
from repl.shell.console import COMMAND
from repl.shell.session import COMMANDS, NOT_CODE

# The terminal's own palette, which suits its background.
COLOURS = {
    "VARIABLE": "ansicyan",
    **dict.fromkeys(["CHARACTER", "RADIX", "FLOAT", "RATIONAL", "INTEGER"], "ansimagenta"),
    **dict.fromkeys(["QUOTED", "STRING", "CODES", "UNCLOSED"], "ansigreen"),
    **dict.fromkeys(["LINE_COMMENT", "BLOCK_COMMENT"], "ansibrightblack"),
    "ILLEGAL": "ansired",
}
# Where a file's name is being typed: its opening quote, if any, and the name so far.
FILE_NAME = re.compile(
    r"(?:^\s*\[|\b(?:consult|ensure_loaded|use_module)\(\[?)(?:[^\[\]()]*,)?\s*"
    r"(?:(['\"])([^'\"]*)|([\w./~-]*))$"
)
PLAIN_PATH = re.compile(r"[a-z]\w*(/[a-z]\w*)*/?")


def coloured(text: str) -> StyleAndTextTuples:
    command = COMMAND.match(text)
    start = command.end(1) if command else 0
    tokens = scan(shape(text), start)
    return [("bold", text[:start]), *((COLOURS.get(k, ""), text[i:j]) for k, i, j in tokens)]


def is_complete(text: str) -> bool:
    """Whether Enter submits the text: it is a command or empty, or it ends in a full stop."""
    kinds = [kind for kind, _, _ in scan(shape(text)) if kind not in NOT_CODE]
    return not kinds or kinds[-1] == "END" or COMMAND.match(text) is not None


class PrologLexer(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        return list(split_lines(coloured(document.text))).__getitem__


class PrologCompleter(Completer):
    def __init__(self, kb: KnowledgeBase) -> None:
        self.program = kb.program

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor
        if typed := re.fullmatch(r"\s*:(\w*)", before):
            yield from _among(typed[1], {name: text for name, (_, text) in COMMANDS.items()})
        elif typed := re.fullmatch(r"\s*:strategy\s+(\w*)", before):
            yield from _among(typed[1], dict.fromkeys(STRATEGY_NAMES, ""))
        elif typed := re.search(r"\blibrary\(([\w/]*)$", before):
            paths = (path for path in sorted(LIBRARY.rglob("*.pl")) if path.parent != SYSTEM)
            names = (path.relative_to(LIBRARY).with_suffix("").as_posix() for path in paths)
            yield from _among(typed[1], dict.fromkeys(names, ""))
        elif typed := FILE_NAME.search(before):
            yield from _files(typed[1] or "", typed[2] or typed[3] or "", event)
        elif typed := re.search(r"\b[^\W\dA-Z_]\w*$", before):
            yield from _among(typed[0], self._predicates())

    def _predicates(self) -> dict[str, str]:
        """Each name with its arities, the program's own first."""
        user = self.program.user
        own = [(p.name, p.arity) for key, p in user.predicates.items() if user.visible(key)]
        given = {*BUILTINS, *exporters(SYSTEM), *exporters(LIBRARY)}
        arities: dict[str, str] = {}
        for name, arity in [*sorted(set(own) - given), *sorted(given)]:
            arities[name] = f"{arities.get(name, '')} /{arity}".strip()
        return arities


def _among(typed: str, choices: dict[str, str]) -> Iterator[Completion]:
    for name, note in choices.items():
        if name.startswith(typed):
            yield Completion(name, -len(typed), display_meta=note)


def _files(quote: str, typed: str, event: CompleteEvent) -> Iterator[Completion]:
    """Folders and Prolog files, in quotes if they need them."""
    for found in PathCompleter(expanduser=True).get_completions(Document(typed), event):
        is_folder = found.display_text.endswith("/")
        path = typed + found.text + "/" * is_folder
        if not (is_folder or path.endswith(".pl")):
            continue
        if not quote and PLAIN_PATH.fullmatch(path.removesuffix(".pl")):
            text = path.removesuffix(".pl")
        else:
            mark = quote or "'"
            text = (
                mark + path.replace("\\", "\\\\").replace(mark, mark * 2) + mark * (not is_folder)
            )
        yield Completion(text, -len(quote + typed), display=found.display)
