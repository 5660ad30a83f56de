"""Generated programs. `python -m tests.conformance.hunt` tries as many more as wanted."""

from hypothesis import Phase, given, settings

from tests.conformance.hunt import disagreements, report
from tests.conformance.programs import programs


@settings(derandomize=True, deadline=None, database=None, max_examples=60, phases=[Phase.generate])
@given(programs())
def test_generated_programs_agree_with_swi_prolog(program):
    assert not disagreements(program), report(program)
