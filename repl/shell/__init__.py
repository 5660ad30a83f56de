"""The shell. `session` answers queries, and a console brings them: from a terminal or a pipe."""

import sys

from logic import KnowledgeBase, __version__
from repl.shell.console import Console
from repl.shell.session import Session


def run_shell(kb: KnowledgeBase, quiet: bool = False) -> None:
    """Answer queries until the input ends. `halt/0` leaves by `Halt`."""
    if sys.stdin is None:  # it was closed
        return
    console = Console(kb)
    if sys.stdin.isatty() and sys.stdout.isatty():
        from repl.shell.terminal import Terminal

        console = Terminal(kb)
        if not quiet:
            console.note(f"logic {__version__}. End a query with a full stop; :help says more.\n")
    Session(kb, console).run()
