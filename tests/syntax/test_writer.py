import math
import struct
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logic.syntax.operators import Operators
from logic.syntax.reader import parse_number, read_term
from logic.syntax.terms import String, Term, Var
from logic.syntax.writer import format_number, quote_atom, write_term
from tests.syntax.oracle import OPERATORS, ask, canonical, differences, random_term

SAMPLE = 1500


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"quoted": True},
        {"quoted": True, "numbervars": True, "spacing": "next_argument"},
        {"quoted": True, "ignore_ops": True},
        {"quoted": True, "priority": 499, "fullstop": True},
        {"quoted": True, "max_depth": 3},
        {"quoted": True, "no_lists": True, "brace_terms": False, "quote_non_ascii": True},
        {"quoted": True, "dotlists": True, "character_escapes": False},
        {"quoted": True, "character_escapes_unicode": True, "back_quotes": "string", "nl": True},
    ],
    ids=lambda options: "-".join(options),
)
def test_terms_are_written_as_swi_prolog_writes_them(options):
    options = {"character_escapes_unicode": False} | options
    listed = ",".join(f"{name}({str(value).lower()})" for name, value in options.items())
    random = Random(listed)
    terms = [random_term(random, random.randrange(1, 5)) for _ in range(SAMPLE)]
    texts = [canonical(term) for term in terms]
    ours = [write_term(term, OPERATORS, **options) for term in terms]
    theirs = ask(f"term(Text, T), write_named(T, [{listed}])", texts)
    assert differences(texts, ours, theirs) == []


def test_a_float_with_few_decimals_is_written_in_its_shortest_form():
    random = Random(5)
    for _ in range(20_000):
        bound = 10 ** random.randint(1, 15)
        number = random.randint(-bound, bound) / 10 ** random.randint(0, 4)
        for each in (number, math.nextafter(number, 1e20)):
            assert write_term(each) == format_number(each)
    assert write_term(Term("-", Term("-", 1.5), -0.25)) == "- 1.5- -0.25"


def test_floats_are_written_as_swi_prolog_writes_them():
    random = Random(1)
    floats = [struct.unpack("d", random.randbytes(8))[0] for _ in range(500)]
    floats += [
        sign * m * 10.0**e for sign in (1, -1) for m in (1, 1.5, math.pi) for e in range(-9, 24)
    ]
    floats += [1e15 + 0.5, 5e-324, 0.0]
    texts = [f"{number:.17e}" for number in floats if math.isfinite(number)]
    ours = [format_number(float(text)) for text in texts]
    assert differences(texts, ours, ask("term(Text, T), write(T)", texts)) == []


def test_atoms_of_any_script_are_quoted_as_swi_prolog_quotes_them():
    codes = [*range(1, 0x37A), *range(0x900, 0x980), *range(0x2190, 0x2200), 0x4E2D, 0x1F600]
    texts = [prefix + chr(code) for code in codes for prefix in ("", "a", "+")]
    theirs = ask("atom_string(A, Text), writeq(A)", texts)
    assert differences(texts, map(quote_atom, texts), theirs) == []


def test_what_is_written_quoted_reads_back_as_the_same_term():
    random = Random(2)
    operators = Operators(OPERATORS)
    operators.define(0, "xfx", "#")  # a name both infix and postfix is ambiguous,
    operators.define(150, "yf", "++")  # and so are fy and yf of one priority
    for _ in range(4 * SAMPLE):
        term = random_term(random, 4)
        text = write_term(term, operators, quoted=True)
        assert canonical(read_term(text, operators)[0]) == canonical(term), text


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_any_text_reads_back_as_an_atom_and_as_a_string(text):
    term = Term(text, text, String(text))
    assert repr(read_term(str(term))[0]) == repr(term)


def test_integers_of_any_length_are_written():
    assert format_number(-(10**50_000)) == "-1" + "0" * 50_000
    assert parse_number("9" * 50_000) == 10**50_000 - 1


def test_the_portray_callback_replaces_the_subterms_that_it_accepts():
    def portray(term):
        return "<hidden>" if term == Term("secret", 1) else None

    term = Term("f", [Term("secret", 1)], "A", Var("X"))
    assert write_term(term, quoted=True, portray=portray) == "f([<hidden>],'A',X)"


def test_other_objects_are_written_as_blobs_unless_they_choose_their_text():
    class Handle:
        def __prolog_text__(self):
            return "<handle>(7)"

    plain = object()
    assert write_term([Handle(), plain]) == f"[<handle>(7),<object>({id(plain):#x})]"
