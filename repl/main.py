"""The `logic` command: picks a subcommand, and sees that no traceback reaches the user."""

import io
import os
import sys
from importlib import import_module

from logic import BudgetExceeded, Halt, PrologError
from repl.status import ERROR, INTERRUPTED, SPENT

# Each is the module `repl.NAME`, with `main(arguments) -> int`.
SUBCOMMANDS = {
    "query": "print the answers of a goal",
    "why": "print the proof of a goal, or why there is none",
    "datalog": "derive a relation bottom-up, and print it as CSV",
    "check": "report a program's faults without running it",
    "sat": "decide a DIMACS file or a propositional formula",
    "prob": "print the probabilities in a ProbLog program, a Bayes net or a Markov model",
    "mdp": "solve a Markov decision process, or learn in one",
    "sim": "run a robot in a simulated world",
    "test": "run plunit tests",
    "compare": "run a goal under each search strategy",
}


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.write_through:
        # Under PYTHONUNBUFFERED, a system call for each line is prompt enough.
        sys.stdout.reconfigure(write_through=False, line_buffering=True)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = sys.argv[1:]
    name = arguments.pop(0) if arguments and arguments[0] in SUBCOMMANDS else "run"
    try:
        status: int = import_module(f"repl.{name}").main(arguments)
        sys.stdout.flush()
    except Halt as halt:
        return halt.status
    except PrologError as error:
        return _stop(str(error), ERROR)
    except BudgetExceeded as spent:
        return _stop(f"stopped: {spent}", SPENT)
    except KeyboardInterrupt:
        return _stop("interrupted", INTERRUPTED)
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        return _stop(message_of(error), ERROR)
    return status


def message_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    kind = type(error)
    is_ours = kind.__module__.startswith("logic.")  # whose message is meant for the user
    return str(error) if is_ours else f"{kind.__name__}: {error}"


def _stop(message: str, status: int) -> int:
    print(message, file=sys.stderr)
    return status
