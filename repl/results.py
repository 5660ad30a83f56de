"""Printing the results of `logic prob` and `logic mdp`: as columns, as JSON or as facts."""

import json
import math
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from logic import Term
from logic.diagram import printable
from logic.probability import ProbabilityError, memory_limit, time_limit
from logic.probability.facts import result_rows, shown, source_text, to_term
from repl.options import add_facts_options, count, seconds, size

Results = dict[str, Any]
"""By the name of their facts. Each is a value, a list of rows, or mappings that lead to values."""


def add_common_options(parser: ArgumentParser) -> None:
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one JSON object")
    form.add_argument("--as-facts", action="store_true", help="print Prolog facts")
    parser.add_argument("--plot", metavar="OUT", help="save a picture: .svg, .png or .pdf")
    parser.add_argument("--seed", type=count, metavar="N", help="for whatever is random")
    parser.add_argument("--timeout", type=seconds, metavar="SECONDS", help="give up after so long")
    parser.add_argument("--memory", type=size, metavar="SIZE", help="for tables; the default is 2g")
    add_facts_options(parser)


@contextmanager
def limits(options: Namespace) -> Iterator[None]:
    try:
        with time_limit(options.timeout), memory_limit(options.memory):
            yield
    except OSError as fault:
        raise ProbabilityError(f"{fault.filename}: {fault.strerror}") from None


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that were given, as keyword arguments."""
    values = {name: getattr(options, name) for name in names}
    return {name: value for name, value in values.items() if value is not None}


def refuse(options: Namespace, names: set[str], where: str) -> None:
    """An option that would have no effect is an error."""
    for name in given(options, *sorted(names)):
        raise ProbabilityError(f"--{name.replace('_', '-')} does not apply to {where}")


def _name(name: Any) -> str:
    return name if isinstance(name, str) else shown(name)


def _as_json(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_name(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    return value if isinstance(value, int) else _name(value)


def print_columns(rows: list[Any]) -> None:
    cells = [
        [f"{cell:.8g}" if isinstance(cell, float) else printable(_name(cell)) for cell in row]
        for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    sys.stdout.writelines(
        "  ".join(map(str.ljust, row, widths, strict=False)).rstrip() + "\n" for row in cells
    )


def _rows(result: Any) -> list[Any]:
    if isinstance(result, Mapping):
        return list(result_rows(result))
    return result if isinstance(result, list) else [(to_term(result),)]


def print_results(options: Namespace, results: Results) -> None:
    """One result alone is printed without its name."""
    if options.json:
        print(json.dumps(_as_json(next(iter(results.values())) if len(results) == 1 else results)))
    elif options.as_facts:
        for name, result in results.items():
            sys.stdout.write(source_text(Term(name, *row) for row in _rows(result)))
    else:
        for name, result in results.items():
            if not isinstance(result, Mapping | list):
                print_columns([(name, to_term(result))])
                continue
            if len(results) > 1:
                print(f"% {name}")
            print_columns(_rows(result))
