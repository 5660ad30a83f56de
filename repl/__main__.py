"""Starts the command."""

import gc
import os
import sys


def start() -> int:
    """What is imported lives to the end, so Python's collector need not look at it, ever."""
    gc.disable()
    from repl.main import main

    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    status = main()
    if "logic.waiting" in sys.modules and sys.modules["threading"].active_count() > 1:
        # A solver that was given up is still running, and Python would wait for it.
        try:
            sys.stdout.flush()
            gc.collect()  # which closes the program's files
        finally:
            os._exit(status)
    return status


if __name__ == "__main__":
    sys.exit(start())
