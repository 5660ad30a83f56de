"""Random stratified programs, with updates between their queries.

SWI-Prolog abolishes its tables before each query, so its answers are those of a fresh system.
"""

import json
import random
from contextlib import suppress

import pytest

from logic import BudgetExceeded, KnowledgeBase
from tests.conformance.systems import SWIPL

FACTS = {"e": 2, "f": 2, "g": 1}
CONSTANTS = range(5)
STRATA = 3
STEPS = 24


def literal(name, arguments):
    return f"{name}({', '.join(map(str, arguments))})"


def rule(chance, name, arities, positive, negative, tabled):
    """A safe rule: the head and the tests use only variables that a positive goal binds."""
    body, bound = [], []
    for _ in range(chance.randint(1, 3)):
        called = chance.choice(positive)
        pool = [*"XYZW" * 3, chance.choice(CONSTANTS)]
        arguments = [chance.choice(pool) for _ in range(arities[called])]
        body.append(literal(called, arguments))
        bound += arguments
    if chance.random() < 0.3:
        called = chance.choice(negative)
        goal = literal(called, chance.choices(bound, k=arities[called]))
        body.append(
            f"tnot({goal})" if called in tabled and chance.random() < 0.5 else f"\\+ {goal}"
        )
    if chance.random() < 0.15:
        body.append(f"{chance.choice(bound)} =< {chance.choice(bound)}")
    return f"{literal(name, chance.choices(bound, k=arities[name]))} :- {', '.join(body)}."


def fact(chance):
    name = chance.choice(list(FACTS))
    return literal(name, chance.choices(CONSTANTS, k=FACTS[name]))


def generate(seed):
    """A program, and its steps: each is an update or a query, with the query's variables."""
    chance = random.Random(seed)
    arities, tabled = dict(FACTS), []
    lines = [":- dynamic e/2, f/2, g/1."]
    for stratum in range(STRATA):
        below = list(arities)
        names = [f"p{stratum}{i}" for i in range(chance.randint(1, 3))]
        plain = f"plain{stratum}"  # a loop may pass through it, on its way to a table
        arities |= {name: chance.randint(1, 2) for name in [*names, plain]}
        tabled += names
        lines += [f":- table {name}/{arities[name]}." for name in names]
        for name in [*names, plain]:
            positive = below + names * 3 + [plain] * (name != plain)
            rules = [rule(chance, name, arities, below, below, tabled)]
            rules += [rule(chance, name, arities, positive, below, tabled) for _ in range(2)]
            lines += chance.sample(rules, len(rules))
    facts = sorted({fact(chance) for _ in range(18)})
    lines += [f"{each}." for each in facts]
    steps = []
    for _ in range(STEPS):
        if (roll := chance.random()) < 0.15:
            facts.append(fact(chance))
            steps.append((f"assertz({facts[-1]})", None))
        elif roll < 0.3:
            steps.append((f"retractall({chance.choice(facts)})", None))
        else:
            name = chance.choice(tabled)
            arguments = chance.choices([*"AB" * 3, *CONSTANTS], k=arities[name])
            steps.append((literal(name, arguments), sorted({*arguments} & {*"AB"})))
    return "\n".join(lines), steps


def fresh_answers(program, steps):
    """For each query, its sorted answers as lists of values."""
    goals = [
        goal
        if variables is None
        else f"\\+ \\+ (abolish_all_tables, findall([{', '.join(variables)}], {goal}, Found), "
        "sort(Found, Sorted), print(Sorted), nl)"
        for goal, variables in steps
    ]
    printed = SWIPL.run(f"{program}\nmain :- {', '.join(goals)}.\n", "main")
    return [json.loads(line) for line in printed.splitlines()]


def our_answers(program, steps, disturb=None, **options):
    kb = KnowledgeBase()
    kb.load(program)
    found = []
    for goal, variables in steps:
        if variables is None:
            assert kb.holds(goal)
            continue
        if disturb is not None:
            disturb(kb, goal)
        answers = kb.query(goal, **options)
        found.append(sorted([answer[name] for name in variables] for answer in answers))
    return found


def check(seed):
    program, steps = generate(seed)
    expected = fresh_answers(program, steps)
    assert our_answers(program, steps) == expected, program
    chance = random.Random(seed)
    left_open = []

    def disturb(kb, goal):
        with suppress(BudgetExceeded):
            kb.holds(goal, steps=chance.randrange(30))
        other = chance.choice([goal for goal, variables in steps if variables is not None])
        assert kb.holds(f"call_with_inference_limit({other}, {chance.randint(1, 40)}, _) ; true")
        left_open.append(kb.query(other))
        next(left_open[-1], None)

    assert our_answers(program, steps, disturb) == expected, program
    assert our_answers(program, steps, strategy="datalog") == expected, program
    strategy = chance.choice(["bfs", "iddfs", "astar", "cut"])
    assert our_answers(program, steps, strategy=strategy) == expected, program


@pytest.mark.parametrize("seed", range(40))
def test_tables_and_datalog_give_what_a_fresh_swi_prolog_does(seed):
    check(seed)
