"""The options that several commands take."""

import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

from logic import InputError, KnowledgeBase
from logic.extras import MissingExtra, require


def count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"expected a whole number, found {text!r}")
    return int(text)


def positive(text: str) -> int:
    if not count(text):
        raise ArgumentTypeError("expected 1 or more")
    return int(text)


def seconds(text: str) -> float:
    with suppress(ValueError):
        if float(text) >= 0:
            return float(text)
    raise ArgumentTypeError(f"expected a number of seconds, found {text!r}")


def size(text: str) -> int:
    """Bytes, as in `512m`."""
    match = re.fullmatch(r"(\d+)([kmg]?)b?", text.lower())
    if match is None:
        raise ArgumentTypeError(f"expected a size such as 64m or 2g, found {text!r}")
    return int(match[1]) << 10 * " kmg".index(match[2] or " ")


def picture(*suffixes: str, drawn_by: str = "") -> Callable[[str], Path]:
    """A file to save a picture as, which is tried before the run, as that may be long.

    `drawn_by` is a module of the extra `plot`, which all but DOT text needs.
    """

    def checked(text: str) -> Path:
        from logic.diagram import IMAGE_SUFFIXES, TEXT_SUFFIXES, check_target

        path = Path(text)
        try:
            check_target(path, suffixes or TEXT_SUFFIXES + IMAGE_SUFFIXES)
            if drawn_by and path.suffix.lower() not in TEXT_SUFFIXES:
                require(drawn_by, "plot")
        except (InputError, MissingExtra) as fault:
            raise ArgumentTypeError(str(fault)) from None
        return path

    return checked


def add_budget(parser: ArgumentParser, steps: str = "", scope: str = "") -> None:
    """`steps` says what a step is, for a command that counts them."""
    if steps:
        text = f"give up after N {steps}{scope}"
        parser.add_argument("--steps", type=count, metavar="N", help=text)
    text = f"give up after so long{scope}"
    parser.add_argument("--timeout", type=seconds, metavar="SECONDS", help=text)


def budget(options: Namespace) -> dict[str, Any]:
    return {"steps": options.steps, "timeout": options.timeout}


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that were given, as keyword arguments."""
    values = {name: getattr(options, name) for name in names}
    return {name: value for name, value in values.items() if value is not None}


def refuse(options: Namespace, names: set[str], where: str) -> None:
    """An option that would have no effect is an error."""
    for name in given(options, *sorted(names)):
        raise InputError(f"--{name.replace('_', '-')} does not apply to {where}")


def add_stack_limit(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--stack-limit", "--stack_limit", type=size, metavar="SIZE", help="the default is 1g"
    )


def add_profile(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--profile", action="store_true", help="list the calls and time of each predicate"
    )


def profiled(kb: KnowledgeBase, options: Namespace) -> AbstractContextManager[None]:
    if not options.profile:
        return nullcontext()
    from logic.explain import profiling

    return profiling(kb.program)


def named_table(text: str) -> tuple[str, list[str] | None, str]:
    """The name, columns and path in `NAME=TABLE` or `NAME(COLUMN,...)=TABLE`."""
    match = re.fullmatch(r"([^=()]+)(?:\((.+?)\))?=(.+)", text)
    if match is None:
        raise ArgumentTypeError(f"expected NAME=TABLE, as in edge=edges.csv, found {text!r}")
    columns = [column.strip() for column in match[2].split(",")] if match[2] else None
    return match[1].strip(), columns, match[3]


def add_facts_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("tables")
    group.add_argument(
        "--facts",
        type=named_table,
        action="append",
        default=[],
        metavar="NAME=TABLE",
        help="a fact for each row of a CSV or TSV file; NAME(COLUMN,...)=TABLE picks columns",
    )
    group.add_argument(
        "--header",
        action=BooleanOptionalAction,
        help="whether the first row names the columns, if that cannot be seen",
    )
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="either . or ,")


def add_model_options(parser: ArgumentParser) -> None:
    """Those of `logic prob` and `logic mdp`."""
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one JSON object")
    form.add_argument("--as-facts", action="store_true", help="print Prolog facts")
    parser.add_argument(
        "--plot", type=picture(), metavar="OUT", help="save a picture: .svg, .png or .pdf"
    )
    parser.add_argument("--seed", type=count, metavar="S", help="for whatever is random")
    add_budget(parser)
    parser.add_argument("--memory", type=size, metavar="SIZE", help="for tables; the default is 2g")
    add_facts_options(parser)


def chosen_files(options: Namespace) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """The name and path of each `--facts`, and the keywords for `read_table`."""
    for name, columns, path in options.facts:
        header = options.header if columns is None else True
        yield name, path, {"columns": columns, "header": header, "decimal": options.decimal}


def load_tables(kb: KnowledgeBase, options: Namespace) -> None:
    for name, path, reading in chosen_files(options):
        from logic.api.tables import read_table

        kb.add_facts(name, read_table(path, **reading))


def load_program(kb: KnowledgeBase, options: Namespace) -> None:
    """Load the tables, so that directives can use them, and then the files."""
    load_tables(kb, options)
    for file in options.files:
        kb.consult(file)
