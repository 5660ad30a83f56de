"""Generated programs, with updates between their queries, against three other evaluators."""

import pytest

from logic import KnowledgeBase
from logic.datalog import Datalog, DatalogStrategy
from tests.conformance.systems import SWIPL
from tests.datalog.generated import Story, key, naive_answers, parsed

SEEDS = range(60)


def answers(story, ask, is_tabled=False):
    """What `ask(datalog, goal, names)` gives for each question, sorted."""
    datalog, found = Datalog(story.text(is_tabled)), []
    for kind, text, *names in story.events:
        if kind == "ask":
            found.append(sorted(tuple(map(key, row)) for row in ask(datalog, text, *names)))
        else:
            assert datalog.kb.holds(f"{kind}({text})")
    return found


def by_strategy(strategy):
    return lambda datalog, goal, names: [
        [answer[name] for name in names] for answer in datalog.kb.query(goal, strategy=strategy)
    ]


def by_session(datalog, goal, names):
    return datalog.query(goal)


def check_proof(proof, kb, above=()):
    """Each step is true, and none rests on itself."""
    assert kb.holds(proof.goal, strategy="datalog") if proof.children or proof.source else True
    assert repr(proof.goal) not in above
    for child in proof.children:
        check_proof(child, kb, (*above, repr(proof.goal)))


@pytest.mark.parametrize("seed", SEEDS)
def test_answers_are_those_of_naive_evaluation(seed):
    story = Story(seed)
    ask = [by_session, by_strategy("datalog"), by_strategy(DatalogStrategy(lambda _: None))]
    assert answers(story, ask[seed // 3 % 3]) == naive_answers(story)


def test_answers_are_those_of_tabling_in_swi_prolog():
    stories = [Story(1000 + seed) for seed in SEEDS]
    program, goals = "", []
    for story in stories:
        program += story.text(is_tabled=True)
        for kind, text, *names in story.events:
            shown = f"show([{', '.join(*names)}], ({text}))" if names else f"{kind}({text})"
            goals.append(f"event :- abolish_all_tables, {shown}.\n")
    program += "show(Row, Goal) :- findall(Row, Goal, Rows), writeq(Rows), nl.\n"
    lines = SWIPL.run(program + "".join(goals) + "run :- forall(event, true).\n", "run")
    theirs = [sorted({tuple(map(key, row)) for row in parsed(x)[0]}) for x in lines.splitlines()]
    ours = [rows for story in stories for rows in answers(story, by_strategy("datalog"))]
    assert ours == theirs
    assert sum(map(bool, ours)) > len(ours) / 4


@pytest.mark.parametrize("seed", SEEDS[:20])
def test_a_goal_has_a_well_founded_proof_just_if_it_has_an_answer(seed):
    story = Story(2000 + seed)
    kb, expected = KnowledgeBase(), iter(naive_answers(story))
    kb.load(story.text())
    for kind, text, *_ in story.events:
        if kind != "ask":
            kb.holds(f"{kind}({text})")
            continue
        proof = kb.why(text, strategy="datalog")
        assert (proof is not None) == bool(next(expected))
        if proof is not None:
            check_proof(proof, kb)
