"""The harness itself: it isolates programs, survives them, and notices a difference."""

from tests.conformance.systems import SWIPL, differences


def test_a_transcript_holds_output_answers_and_the_formal_error():
    program = "case(demo, (member(X-Y, [1-_, a-b]), write(X), _ is X, Y = f(_)))."
    assert SWIPL.run(program).splitlines()[-2:] == [
        "1answer([1,f('$v'(0)),f('$v'(0)),1,'$v'(0)])",
        "araised(error(type_error(evaluable,a/0)))",
    ]


def test_endless_answers_are_cut_short():
    assert SWIPL.run("case(endless, repeat).").endswith(
        "endless\n" + "answer([])\n" * 50 + "more\n"
    )


def test_a_program_sees_nothing_of_the_one_before():
    SWIPL.run(":- op(700, xfx, is_a). left(behind).", "true")
    goal = "\\+ current_op(_, _, is_a), \\+ current_predicate(left/1), write(clean)"
    assert SWIPL.run("", goal) == "clean"


def test_the_oracle_outlives_a_loop_an_exit_and_its_own_death():
    assert "took over 1 s" in SWIPL.run("", "repeat, fail", seconds=1)
    assert "ended with status 3" in SWIPL.run("", "halt(3)")
    SWIPL.process.kill()
    SWIPL.process.wait()
    assert SWIPL.run("", "write(back)") == "back"


def test_only_the_case_that_differs_is_reported():
    first, second = (
        SWIPL.run(f"case(same, true). case(order, member(_, {items})).")
        for items in ("[1, 2]", "[2, 1]")
    )
    assert [report.splitlines()[0] for report in differences(first, second)] == ["case order"]
    assert differences(first, first) == []
