"""Left uncompiled on purpose: only Python's bytecode runs signal handlers and shares the GIL."""


def let_others_run() -> None:
    """Let Ctrl-C raise `KeyboardInterrupt`, and other threads take their turn."""
