from random import Random

import pytest

from logic.syntax.grammar import GrammarError, translate_body, translate_rule
from logic.syntax.layout import name_variables
from logic.syntax.reader import read_term
from logic.syntax.terms import String, Term, Var
from logic.syntax.writer import write_term
from tests.syntax.oracle import ask, canonical, differences

X = Var("X")
PRIMITIVES = [
    *("b", "!", X, [], ["x"], [X, "y"], String("ab"), String(""), Term("c", X)),
    *(Term("{}", "goal"), Term("{}", X), Term("call", X, 1), Term("[|]", "x", X)),
]


def random_body(random, depth):
    if depth == 0 or random.random() < 0.2:
        return random.choice(PRIMITIVES)
    name = random.choice([",", ",", ",", ";", "|", "->", "*->", "\\+", ":"])
    if name == "\\+":
        return Term(name, random_body(random, depth - 1))
    left = random.choice(["m", "user", X]) if name == ":" else random_body(random, depth - 1)
    return Term(name, left, random_body(random, depth - 1))


def translation(text):
    try:
        clause = translate_rule(read_term(text)[0], "user")
    except GrammarError as error:
        return "error: " + canonical(error.term)
    return write_term(clause, quoted=True, ignore_ops=True, variable_names=name_variables(clause))


def assert_translated_as_in_swi_prolog(texts):
    goal = """term(Text, R), dcg_translate_rule(R, C), numbervars(C, 0, _, [singletons(true)]),
              write_term(C, [quoted(true), ignore_ops(true), numbervars(true)])"""
    assert differences(texts, map(translation, texts), ask(goal, texts)) == []


def test_rules_are_translated_as_in_swi_prolog():
    random = Random(1)
    heads = ["a", Term("a", X), Term(":", "m", "a"), Term(",", "a", ["x"])]
    rules = [Term("-->", random.choice(heads), random_body(random, 3)) for _ in range(1000)]
    assert_translated_as_in_swi_prolog([canonical(rule) for rule in rules])


def test_faulty_rules_get_swi_prologs_errors():
    heads = ["X", "1", '"a"', "[]", "[a]", "(a;b)", "!", "{a}", "(\\+a)", "m:_", "m:(a,[x])"]
    bodies = ["1", "[x|y]", "m:1.5", "(b,2)"]
    texts = [f"{head} --> b" for head in heads] + [f"a --> {body}" for body in bodies]
    assert_translated_as_in_swi_prolog(texts)


@pytest.mark.parametrize("connective", [",", ";"])
def test_a_very_long_body_is_translated(connective):
    body = read_term(connective.join(["a"] * 20_000))[0]
    assert str(translate_body(body, Var("S"), [])).count("a(") == 20_000
