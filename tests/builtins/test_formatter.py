"""The formatter against SWI-Prolog's, on written and generated templates."""

import json
import os
import random
import subprocess
from fractions import Fraction

import pytest

from logic.builtins.formatter import Formatting, Host
from logic.builtins.streams import StringOutput
from logic.engine.errors import PrologError
from logic.syntax.terms import String, Term
from logic.syntax.writer import write_term

ORACLE = """
repeat, read(Case),
(   Case = Template-Arguments
->  with_output_to(codes(Codes),
        catch(format(Template, Arguments), error(Formal, _), format("<~q>", [Formal]))),
    print(Codes), nl, fail
;   !
)
"""
WRITTEN = [
    ("a~wb", []),
    ("a~wb", [1, 2]),
    ("a~z", [1]),
    ("a~tb", [1]),
    ("a~tb~8|c~td~w", []),
    ("a~*c", [-1, 65]),
    ("~*c~c", [3, 65, 955]),
    ("~c", ["a"]),
    ("~a", [Term("f", "x")]),
    ("~a", [[]]),
    ("~d", [1.0]),
    ("~37r", [3]),
    *(("~2r ~36R ~D ~1I", [n] * 4) for n in (0, -7, 2**63 - 1, 1 - 2**63, -(2**63), 2**63)),
    ("~s~s~2s~s", [[97, 98], ["c"], String("def"), []]),
    ("~s", [["a", 98]]),
    ("~i~w~~", ["a", "b"]),
    ("~:d ~2:f", [1234567, 1234567.0]),
    ("~f ~e ~G", [float("inf"), float("-inf"), float("inf")]),
    ("~3e ~3g ~1f", [10**400, 10**400, 10**5000]),
    ("~D", [10**5000]),
]


def formatted(template, arguments):
    stream = StringOutput()
    try:
        Formatting(stream, template, arguments, Host()).run()
    except PrologError as error:
        stream.write(f"<{write_term(error.term.args[0], quoted=True)}>")
    return stream.text()


def disagreements(cases):
    terms = (Term("-", String(template), arguments) for template, arguments in cases)
    oracle = subprocess.run(
        ["swipl", "-q", "-g", ORACLE, "-t", "halt"],
        input="".join(write_term(term, quoted=True) + ".\n" for term in terms),
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        check=True,
    )
    expected = ["".join(map(chr, json.loads(line))) for line in oracle.stdout.splitlines()]
    found = [formatted(*case) for case in cases]
    return [row for row in zip(cases, found, expected, strict=True) if row[1] != row[2]]


def test_written_templates_give_the_same_text_and_errors():
    assert disagreements(WRITTEN) == []


def test_columns_are_laid_out_alike():
    chance = random.Random(1)
    parts = [
        "a",
        "text",
        "é日",
        "\t",
        "\b",
        "\r",
        "~n",
        "~N",
        "~t",
        "~`*t",
        "~|",
        "~+",
        "~4+",
        "~11+",
        "~20|",
    ]
    templates = ("".join(chance.choices(parts, k=chance.randint(1, 10))) for _ in range(3000))
    # With five fills in a column SWI-Prolog can fall short of the stop.
    cases = [(text, []) for text in templates if text.replace("text", "").count("t") < 5]
    assert disagreements(cases) == []


def test_integers_are_written_alike():
    chance = random.Random(2)
    directives = ["~d", "~D", "~2d", "~3D", "~I", "~2I", "~r", "~2r", "~16R", "~36r", "~7r", "~a"]
    cases = [
        (chance.choice(directives), [chance.randint(-(10**size), 10**size)])
        for size in chance.choices(range(30), k=1500)
    ]
    assert disagreements(cases) == []


def test_floats_rationals_and_big_integers_are_rounded_alike():
    chance = random.Random(3)
    kinds = [
        lambda: chance.uniform(-1, 1) * 10 ** chance.randint(-8, 20),
        lambda: chance.randint(-4000, 4000) / 16,
        lambda: chance.randint(-(10**6), 10**6),
        lambda: chance.randint(10**20, 10**30),
        lambda: Fraction(2 * chance.randint(-(10**5), 10**5) + 1, 2 * chance.randint(1, 10**4)),
    ]
    cases = [
        (f"~{chance.choice(['', 0, 1, 2, 5, 20])}{chance.choice('efg')}", [chance.choice(kinds)()])
        for _ in range(3000)
    ]
    # SWI-Prolog does not renormalise a big integer that rounds up to one digit: 10e+29.
    assert [row for row in disagreements(cases) if not row[2].startswith("10e")] == []


def test_a_goal_writes_into_its_column():
    stream = StringOutput()
    formatting = Formatting(stream, "~w~t~@~6|.", ["a", "goal"], Host())
    assert formatting.run() == Term("goal", "call", 1, 1)
    formatting.target.write("xy")
    assert formatting.run() is None
    assert stream.text() == "a   xy."


@pytest.mark.parametrize("template", ["~99999999999999999999c", "~t~99999999999|"])
def test_an_absurd_count_is_refused(template):
    assert formatted(template, [65]) == "<resource_error(format_argument)>"
