"""Each file in cases/ holds clauses `case(Name, Goal)`, run in order, and whatever they call.

Up to 50 answers of a goal are compared with SWI-Prolog's, with what it prints and what it raises.
The context of an error is not compared.
"""

from pathlib import Path

import pytest

from tests.conformance.systems import COLLECTING, assert_conforms

CASES = Path(__file__).with_name("cases")
FILES = sorted(CASES.glob("*.pl"))
OF_THE_MACHINE = [
    *("compilation", "control", "database", "exceptions", "indexing", "solutions"),
    *("lifting", "tabling", "library_clpfd"),
]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_cases_agree_with_swi_prolog(path):
    assert_conforms(path)


@pytest.mark.parametrize("name", OF_THE_MACHINE)
def test_cases_agree_with_a_collection_at_every_call(name):
    assert_conforms(CASES / f"{name}.pl", COLLECTING)
