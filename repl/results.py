"""Printing the results of `logic prob` and `logic mdp`: as columns, as JSON or as facts."""

import json
import math
import sys
from argparse import Namespace
from collections.abc import Mapping
from typing import Any

from logic import Term
from logic.display import aligned, printable
from logic.probability.facts import result_rows, shown, source_text, to_term

Results = dict[str, Any]
"""By the name of their facts. Each is a value, a list of rows, or mappings that lead to values."""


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
    sys.stdout.writelines(f"{line}\n" for line in aligned(cells))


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
