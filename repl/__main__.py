"""Starts the command."""

import gc
import sys


def start() -> int:
    """What is imported lives to the end, so Python's collector need not look at it, ever."""
    gc.disable()
    from repl.main import main

    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    return main()


if __name__ == "__main__":
    sys.exit(start())
