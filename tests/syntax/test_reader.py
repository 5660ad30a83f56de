from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logic.syntax.operators import STANDARD, Operators
from logic.syntax.reader import END_OF_FILE, Reader, ReadError, parse_number, read_term
from logic.syntax.terms import String, Term
from logic.syntax.writer import format_number, write_term
from tests.syntax.oracle import OPERATORS, ask, canonical, differences, random_term, words

SAMPLE = 6000
WORDS = [
    *words("a a b X Y 1 2.5 f( f( ( ( ) ) ) [ ] ] {"),
    *words("} , , | ; - - - + * = \\+ :- dynamic mod ^ : ! $"),
    *words("neg squared ++ # or → [] {} \"s\" 'A' '-' 'Not' ',' 'mod'"),
    "'is a'",
]
NUMBER_PIECES = [
    *words("0 0 1 1 2 7 9 16 ' ' . _ e E r x o b a F + - \\ n Inf NaN"),
    " ",
]
QUOTED_PIECES = [
    *words("\\ \\ \\ x u 0041 41 7 8 a e s z n é ' '' \" ` % /* */"),
    " ",
    "\n",
]
READ = "open_string(Text, S), read_term(S, T, [variable_names(N)]), b_setval(names, N)"
WRITE = "write_named(T, [quoted(true), ignore_ops(true), character_escapes_unicode(false)])"


def outcome(text):
    try:
        term = Reader(text, OPERATORS).read()
    except ReadError as error:
        return "error: " + canonical(Term("syntax_error", error.reason))
    return "end_of_file" if term is END_OF_FILE else canonical(term)


def disagreements(texts):
    """Where we and SWI-Prolog differ on whether a clause is valid, or on what it means."""
    texts = [text + " ." for text in texts]
    rows = differences(texts, map(outcome, texts), ask(f"{READ}, {WRITE}", texts))
    return [
        (text, ours, theirs)
        for text, ours, theirs in rows
        if not (ours.startswith("error: ") and theirs.startswith("error: "))
        if "dicts_not_supported" not in ours
        if ".0'" not in text  # it takes this for a character code when looking for the full stop
        if ours.replace("'[]'(", "[](") != theirs.replace("'[]'(", "[](")
    ]


def jumble(random, pieces, longest, gaps=("",)):
    count = random.randint(1, longest)
    return "".join(random.choice(pieces) + random.choice(gaps) for _ in range(count))


def clauses_and_errors(text):
    reader, found = Reader(text), []
    while True:
        try:
            if (term := reader.read()) is END_OF_FILE:
                return found
            found.append(term)
        except ReadError as error:
            found.append(error)


def test_jumbles_of_tokens_read_as_in_swi_prolog():
    random = Random(1)
    assert disagreements([jumble(random, WORDS, 6, ("", " ", " ")) for _ in range(SAMPLE)]) == []


def test_terms_with_a_character_dropped_read_as_in_swi_prolog():
    random = Random(2)
    texts = [write_term(random_term(random, 3), OPERATORS, quoted=True) for _ in range(SAMPLE)]
    cuts = [random.randrange(len(text) + 1) for text in texts]
    assert disagreements([t[:cut] + t[cut + 1 :] for t, cut in zip(texts, cuts, strict=True)]) == []


def test_numbers_read_as_in_swi_prolog():
    random = Random(3)
    texts = [random.choice("0012") + jumble(random, NUMBER_PIECES, 5) for _ in range(SAMPLE)]
    assert disagreements(texts) == []


def test_quoted_text_and_comments_read_as_in_swi_prolog():
    random = Random(4)
    marks = [("'", "'"), ('"', '"'), ("`", "`"), ("0'", ""), ("/*", "*/ a")]
    texts = [jumble(random, QUOTED_PIECES, 4).join(random.choice(marks)) for _ in range(SAMPLE)]
    assert disagreements(texts) == []


def test_parse_number_accepts_what_atom_number_accepts():
    random = Random(5)
    texts = [jumble(random, NUMBER_PIECES, 4) for _ in range(SAMPLE)]
    texts = [text for text in texts if "'" not in text]  # it reads past the end of some
    texts += ["0'a", "-0'a", "0''", "16'ff", "2'12", "0'ab"]
    texts += ["", "١٢", "1.0Inf", "-1.5NaN", "1e400", "inf", "0x1A", "2r4", "1_000", "-0.0"]
    ours = ["failed" if (n := parse_number(t)) is None else format_number(n) for t in texts]
    theirs = ask("atom_string(A, Text), atom_number(A, N), write(N)", texts)
    assert differences(texts, ours, theirs) == []


def test_common_faults_have_swi_prologs_reasons():
    texts = [
        *("a b.", "f(a.", "f(a,).", "f(,a).", "[a|b|c].", "[a,].", "a).", "(a].", "().", "a+ ."),
        *("a=b=c.", "a = \\+b.", "(a;).", "a, .", "X(a).", "f (a).", "a", ".", "'a.", '"a.'),
        *("/* a.", "'\\z'.", "'\\u12'.", "'\\x110000\\'.", "0xg.", "1r0.", "1e999.", "a\x01."),
        *("f(a,.", "f(.", "[a|.", "a:-b,,c.", "a:-(b.", "f(a:- .", "f(a)).", "[a,b)."),
    ]
    assert differences(texts, map(outcome, texts), ask(READ, texts)) == []


def test_reading_resumes_after_each_faulty_clause():
    found = clauses_and_errors("a.\nb c. d.\n'\\z. ' e.\nf(.\r\n\tg. h")
    places = [(f.line, f.column) if isinstance(f, ReadError) else f for f in found]
    assert places == ["a", (2, 3), "d", (3, 2), (4, 3), "g", (5, 6)]
    assert found[4].source_line == "f(."


@pytest.mark.parametrize(
    ("text", "column", "cure"),
    [
        ("parent(tom, bob, liz ann)", 22, "expected ',' or ')' after an argument"),
        ("write (a)", 7, "no space"),
        ("X(a)", 2, "call/N"),
        ("f('abc)", 3, "never closed"),
        ("X = point{x: 1}", 5, "dicts are not supported"),
        ("X = _{x: 1}", 5, "dicts are not supported"),
        ("X = Point.x", 10, "dicts are not supported"),
        ("a. b", 4, "one term"),
        (" ", 2, "expected a term"),
    ],
)
def test_an_error_names_the_place_and_the_cure(text, column, cure):
    with pytest.raises(ReadError) as caught:
        read_term(text)
    assert (caught.value.column, caught.value.source_line) == (column, text)
    assert cure in caught.value.message


def test_a_clause_comes_with_its_place_and_variables():
    reader = Reader("a.\n% note\n  f(X, Y, _, _Z, Y). b.")
    reader.read()
    term = reader.read()
    assert (reader.line, reader.column, reader.position) == (3, 3, 30)
    assert reader.variables == {"X": term.args[0], "Y": term.args[4], "_Z": term.args[3]}
    assert (reader.singletons, reader.unrepeated) == (["X"], ["X", "_Z"])


def test_operators_and_flags_can_change_between_clauses():
    reader = Reader('"a". "a". "a" likes `b`. Tom.')
    assert type(reader.read()) is String
    reader.double_quotes = "codes"
    assert reader.read() == [97]
    reader.operators = Operators(STANDARD)
    reader.operators.define(700, "xfx", "likes")
    reader.double_quotes, reader.back_quotes, reader.var_prefix = "atom", "chars", True
    assert [reader.read(), reader.read()] == [Term("likes", "a", ["b"]), "Tom"]


@pytest.mark.parametrize(
    ("before", "after"),
    [("f(", ")"), ("[", "]"), ("{", "}"), ("a^", ""), ("", "+a"), ("[a|f(", ")]")],
)
def test_very_deep_terms_are_read_and_written(before, after):
    text = before * 200_000 + "x" + after * 200_000
    assert write_term(read_term(text)[0]) == text


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*WORDS, *NUMBER_PIECES, *QUOTED_PIECES, ". "]) | st.text()))
def test_any_text_gives_clauses_that_read_back_or_located_errors(pieces):
    text = "".join(pieces)
    for found in clauses_and_errors(text):
        if isinstance(found, ReadError):
            assert text.split("\n")[found.line - 1].rstrip("\r") == found.source_line
        else:
            assert canonical(read_term(write_term(found, quoted=True))[0]) == canonical(found)


def test_nested_tails_make_one_list():
    assert read_term("[a|" * 200_000 + "[b]" + "]" * 200_000)[0] == ["a"] * 200_000 + ["b"]
    assert disagreements(["[a|[b|[c|X] ]]", "[a|[b]-c]", "[a|-[b]]", "[a|[]]", "[a|[b],c]"]) == []
