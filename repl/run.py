"""`logic FILE... -g GOAL -t GOAL`, which behaves as `swipl` does."""

import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from itertools import takewhile

from logic import ExistenceError, KnowledgeBase, LoadError, PrologError, Term, __version__
from logic.builtins.flags import Flags
from logic.builtins.loader import Sources
from logic.builtins.messages import show
from repl.main import SUBCOMMANDS
from repl.options import add_profile, add_stack_limit, profiled
from repl.status import ANSWERED, ERROR, NO_ANSWER

SOURCE_SUFFIXES = (".pl", ".plt", ".pro", ".prolog")


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    if options.version:
        print(f"logic {__version__}")
        return ANSWERED
    kb = KnowledgeBase(stack_limit=options.stack_limit)
    kb.program.state(Flags)["argv"] = options.argv
    with profiled(kb, options):
        status = _run(kb, options)
    kb.holds(Term(":", "system", Term("halt", status)))  # for the goals of at_halt/1
    return status


def _parse(arguments: list[str]) -> Namespace:
    parser = ArgumentParser(
        prog="logic",
        usage="%(prog)s [FILE...] [OPTION...] [-- ARG...]\n       %(prog)s SUBCOMMAND ...",
        description="Load Prolog files, run goals and open the shell. ARGs go to the flag argv.",
        epilog="subcommands:\n" + "\n".join(f"  {n:10}{text}" for n, text in SUBCOMMANDS.items()),
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "-g", dest="goals", action="append", default=[], metavar="GOAL", help="run after loading"
    )
    parser.add_argument("-t", dest="toplevel", metavar="GOAL", help="run in place of the shell")
    parser.add_argument("-q", "--quiet", action="store_true", help="print no banner")
    parser.add_argument("--version", action="store_true", help="print the version")
    add_profile(parser)
    add_stack_limit(parser)
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options, rest = parser.parse_known_args(arguments[:split])
    if rest and rest[0].startswith("-"):
        parser.error(f"unknown option {rest[0]}")
    # The first word that names no Prolog file starts the script's own arguments.
    options.files = [*rest[:1], *takewhile(lambda word: word.endswith(SOURCE_SUFFIXES), rest[1:])]
    own = rest[len(options.files) :]
    options.argv = own + arguments[split + (not own) :]
    return options


def _run(kb: KnowledgeBase, options: Namespace) -> int:
    for file in options.files:
        try:
            kb.consult(file)
        except LoadError as error:
            print(error, file=sys.stderr)
        except ExistenceError as error:
            print(error, file=sys.stderr)
            return NO_ANSWER
    sources: Sources = kb.program.state(Sources)
    for goal in options.goals:
        if status := _attempt(kb, goal):
            return status
    for goal in [*sources.programs, *filter(None, [sources.main])]:
        if status := _attempt(kb, goal):
            return status
    if options.toplevel not in (None, "prolog"):
        return min(_attempt(kb, options.toplevel), NO_ANSWER)
    if sources.main is None or options.toplevel:
        from repl.shell import run_shell

        run_shell(kb, quiet=options.quiet)
    return ANSWERED


def _attempt(kb: KnowledgeBase, goal: str | Term) -> int:
    """Run a goal once, for its exit status."""
    try:
        if kb.holds(goal):
            return ANSWERED
    except PrologError as error:
        sys.stdout.flush()
        print(error, file=sys.stderr)
        return ERROR
    sys.stdout.flush()
    text = goal if isinstance(goal, str) else show(kb.program, goal)
    print(f"the goal failed: {text}", file=sys.stderr)
    return NO_ANSWER
