"""The console for a person: a line editor, single keys, and colour."""

import os
import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from select import select

from prompt_toolkit import PromptSession
from prompt_toolkit.filters import is_searching
from prompt_toolkit.formatted_text import FormattedText, StyleAndTextTuples
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.input.typeahead import clear_typeahead, get_typeahead, store_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.shortcuts import CompleteStyle, print_formatted_text
from prompt_toolkit.utils import is_dumb_terminal

from logic import KnowledgeBase
from logic.builtins.streams import Stream, StringInput
from logic.explain import Tracer
from logic.explain.tracer import KEYS as TRACER_KEYS
from repl.shell.console import Console, next_entry
from repl.shell.editing import PrologCompleter, PrologLexer, coloured, is_complete

CHOICES = {
    **dict.fromkeys(";nr \t", "next"),
    **dict.fromkeys(".ca\r\n\x04\x1b", "stop"),
    **{"w": "write", "p": "print"},
}
STYLES = {"true": "bold", "false": "bold ansired", "error": "ansired"}
TREE_STYLES = {"✓": "ansigreen", "✗": "ansired", "  %": "ansibrightblack"}
ESCAPE_SECONDS = 0.1  # after which an escape is the key itself, and starts no sequence
LONGEST_COLOURED = 20_000


class Terminal(Console):
    def __init__(self, kb: KnowledgeBase) -> None:
        super().__init__(kb)
        self.typed = StringInput("")  # the queries that were entered together
        self.editor: PromptSession[str] = PromptSession(
            multiline=True,
            prompt_continuation=lambda width, *_: "|".ljust(width),
            lexer=PrologLexer(),
            completer=PrologCompleter(kb),
            complete_while_typing=False,
            complete_style=CompleteStyle.READLINE_LIKE,
            history=_history(),
            key_bindings=_bindings(),
        )
        kb.program.state(Tracer).read_key = self.ask_at_port

    def read(self, prompt: str) -> str | None:
        while (entry := next_entry(self.typed)) is None:
            self.output.flush()
            try:
                self.typed = StringInput(self.editor.prompt([("bold", prompt)]))
            except KeyboardInterrupt:
                continue
            except EOFError:
                return None
        self.input.restart("")  # what the last query left of a line is not for the next
        self.output.position.column = 0
        return entry

    def listening(self) -> AbstractContextManager[object]:
        return self.editor.input.raw_mode()

    def key(self) -> str:
        """The next key pressed while `listening`, which keeps it from being echoed."""
        self.output.flush()
        keyboard = self.editor.input
        keys = get_typeahead(keyboard)
        while not (keys := [key for key in keys if key.key != Keys.CPRResponse]):
            is_ready = select([keyboard.fileno()], [], [], ESCAPE_SECONDS)[0]
            keys = keyboard.read_keys() if is_ready else keyboard.flush_keys()
            if keyboard.closed:
                raise KeyboardInterrupt
        store_typeahead(keyboard, keys[1:])
        if keys[0].key == Keys.ControlC:
            raise KeyboardInterrupt
        return keys[0].data

    def choose(self, answers: int) -> str:
        return CHOICES.get(self.key(), "help")

    def ask_at_port(self, line: str) -> str:
        self.start_line()
        with self.listening():
            self.write(f"{line} ? ", "code")
            key = self.key().strip()
        self.write(f"{TRACER_KEYS.get(key, '')}\n")
        return key

    def recover(self) -> bool:
        self.typed = StringInput("")
        clear_typeahead(self.editor.input)
        self.output.write("\n")  # after the ^C that the terminal shows
        return True

    def write(self, text: str, role: str = "") -> None:
        if not role or is_dumb_terminal() or len(text) > LONGEST_COLOURED:
            super().write(text)
        elif role == "tree":
            parts = re.split(r"(✓|✗|  % .*)", text)
            self._print([(TREE_STYLES.get(part[:3], ""), part) for part in parts], self.output)
        else:
            self._print(coloured(text) if role == "code" else [(STYLES[role], text)], self.output)

    def note(self, text: str, role: str = "") -> None:
        if role and self.errors.is_tty() and not is_dumb_terminal():
            self.start_line()
            self._print([(STYLES[role], f"{text}\n")], self.errors)
        else:
            super().note(text)

    def _print(self, parts: StyleAndTextTuples, stream: Stream) -> None:
        self.output.flush()
        print_formatted_text(FormattedText(parts), end="", output=self.editor.output)
        stream.position.column = len("".join(part[1] for part in parts).rpartition("\n")[2])

    def table(self, names: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        import rich.box
        import rich.console
        from rich.table import Column, Table

        columns = (Column(name, overflow="fold") for name in names)
        table = Table(*columns, box=rich.box.ROUNDED)
        for row in rows:
            table.add_row(*row)
        rich.console.Console(markup=False, emoji=False, highlight=False).print(table)


def _bindings() -> KeyBindings:
    bindings = KeyBindings()

    @bindings.add("enter", filter=~is_searching)
    def submit_or_continue(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if is_complete(buffer.text):
            buffer.validate_and_handle()
        else:
            buffer.newline()

    return bindings


def _history() -> History:
    """It is kept in a file that only its owner can read, or not kept if there can be none."""
    state = Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state").expanduser()
    path = state / "logic" / "history"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)
