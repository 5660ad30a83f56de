"""Each file in cases/ holds clauses `case(Name, Goal)`, run in order, and whatever they call.

Up to 50 answers of a goal are compared with SWI-Prolog's, with what it prints and what it raises.
The context of an error is not compared.
"""

from pathlib import Path

import pytest

from tests.conformance.systems import assert_conforms

FILES = sorted(Path(__file__).with_name("cases").glob("*.pl"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_cases_agree_with_swi_prolog(path):
    assert_conforms(path)
