"""`logic FILE... -g GOAL -t GOAL`, which behaves as `swipl` does."""

import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter

from logic import KnowledgeBase, LoadError, PrologError
from logic.builtins.flags import Flags
from repl.main import SUBCOMMANDS
from repl.options import add_stack_limit
from repl.status import ANSWERED, NO_ANSWER


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        prog="logic",
        description="Load Prolog files and run goals. Arguments after -- go to the flag argv.",
        epilog="subcommands:\n" + "\n".join(f"  {n:10}{text}" for n, text in SUBCOMMANDS.items()),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument(
        "-g",
        dest="goals",
        action="append",
        default=[],
        metavar="GOAL",
        help="run this after loading",
    )
    parser.add_argument(
        "-t", dest="toplevel", metavar="GOAL", help="run this last, in place of the shell"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="print no banner")
    add_stack_limit(parser)
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_intermixed_args(arguments[:split])
    kb = KnowledgeBase(stack_limit=options.stack_limit)
    kb.program.state(Flags)["argv"] += arguments[split + 1 :]
    for file in options.files:
        try:
            kb.consult(file)
        except LoadError as error:
            print(error, file=sys.stderr)
    for goal in options.goals:
        if not kb.holds(goal):
            print(f"the goal failed: {goal}", file=sys.stderr)
            return NO_ANSWER
    try:
        return ANSWERED if options.toplevel is None or kb.holds(options.toplevel) else NO_ANSWER
    except PrologError as error:
        print(error, file=sys.stderr)
        return NO_ANSWER
