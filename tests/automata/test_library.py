"""library(automata), and automata to and from a knowledge base."""

import re
from itertools import islice, product

import pytest

from logic import KnowledgeBase, PrologError, Term
from logic.automata import Automaton, AutomatonError

PROGRAM = """
:- use_module(library(automata)).
a1(automaton([[0, a, 0], [0, a, 1], [1, b, 1]], 0, [1])).
start(0).
final(1).
transition(0, a, 0).
transition(0, a, 1).
transition(1, b, 1).
"""


@pytest.fixture
def kb():
    kb = KnowledgeBase()
    kb.load(PROGRAM)
    return kb


def words(kb, goal, **inputs):
    return ["".join(answer["W"]) for answer in kb.query(goal, **inputs)]


@pytest.mark.parametrize("goal", ["accepts(A, W)", "accepting_run(A, W, _)"])
def test_a1_is_tested_and_generated(kb, goal):
    candidates = [list(word) for word in ["a", "", "ab", "b", "aabb", "abba"]]
    assert words(kb, f"a1(A), member(W, Ws), {goal}", Ws=candidates) == ["a", "ab", "aabb"]
    assert words(kb, f"a1(A), length(W, 3), {goal}") == ["aaa", "aab", "abb"]


@pytest.mark.parametrize("strategy", ["bfs", "iddfs", "astar"])
@pytest.mark.parametrize("goal", ["accepts(A, W)", "accepting_run(A, W, _)"])
def test_a_fair_strategy_reaches_every_word_of_an_infinite_language(kb, goal, strategy):
    found = kb.query(f"a1(A), {goal}", strategy=strategy, steps=1_000_000)
    first = {"".join(answer["W"]) for answer in islice(found, 12)}
    assert first >= {"a", "aa", "ab", "aaa", "aab", "abb"}
    assert all(re.fullmatch("a+b*", word) for word in first)


def test_a_run_lists_its_transitions(kb):
    run = kb.once('a1(A), accepting_run(A, "aab", Run)')["Run"]
    assert run == [[0, "a", 0], [0, "a", 1], [1, "b", 1]]


def test_a3_the_subsets_are_lists(kb):
    answer = kb.once("a1(A), determinize(A, automaton(Transitions, [0], Finals))")
    assert answer["Finals"] == [[0, 1], [1]]
    assert [[0, 1], "b", [1]] in answer["Transitions"]
    assert len(answer["Transitions"]) == 8


@pytest.mark.parametrize("regex", ["(a*)*b?", "(a|ab)(b|)", "[^a]*a.", "(|a|b){2,}"])
def test_the_relation_and_the_compiled_path_agree_with_re(kb, regex):
    candidates = ["".join(word) for n in range(4) for word in product("abc", repeat=n)]
    expected = [word for word in candidates if re.fullmatch(regex, word)]
    for goal in "accepts(A, W)", "once(accepting_run(A, W, _))":
        query = f"regex_automaton(R, A), member(W, Ws), {goal}"
        assert words(kb, query, R=regex, Ws=list(map(list, candidates))) == expected


def test_a_finite_language_is_generated_once_and_ends(kb):
    assert words(kb, "regex_automaton('(a|ab)(b|)', A), accepts(A, W)") == ["a", "ab", "abb"]


def test_any_symbol_is_a_constraint_in_a_generated_word(kb):
    goal = "regex_automaton('[^a]b', A), accepts(A, W), W = [X|_], member(X, [a, b, c])"
    assert words(kb, goal) == ["bb", "cb"]


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        ("automaton_product(A, B, C)", ["ab"]),
        ("automaton_union(A, B, C)", ["aa", "ab", "bb"]),
        ("automaton_difference(A, B, C)", ["aa"]),
        ("automaton_complement(A, C)", ["ba", "bb"]),
        ("automaton_complement(A, [c], C)", ["ac", "ba", "bb", "bc", "ca", "cb", "cc"]),
    ],
)
def test_operations_give_the_expected_words(kb, operation, expected):
    goal = f"a1(A), regex_automaton('[ab]b', B), {operation}, length(W, 2), accepts(C, W)"
    assert words(kb, goal) == expected


def test_automata_are_compared_with_a_counterexample(kb):
    assert kb.holds("a1(A), regex_automaton('a+b*', B), equivalent_automata(A, B)")
    goal = "a1(A), regex_automaton('a+b?', B), automata_counterexample(A, B, W)"
    assert words(kb, goal) == ["abb"]


def test_symbols_are_told_apart_as_prolog_does(kb):
    word = "[1, 1.0, a, \"a\", '', f([x]), [1]]"
    assert kb.holds(f"word_automaton({word}, A), findall(W, accepts(A, W), Ws), Ws == [{word}]")
    assert not kb.holds("word_automaton([1], A), accepts(A, [1.0])")
    assert not kb.holds('word_automaton([a], A), accepts(A, ["a"])')


def test_facts_make_an_automaton_and_come_back(kb):
    assert kb.holds("facts_automaton(transition, 0, final, A), a1(A)")
    assert kb.holds("a1(A), automaton_facts(A, Fs), length(Fs, 5), maplist(call, Fs)")
    assert Automaton.from_facts(kb).equivalent(Automaton.from_regex("a+b*"))


@pytest.mark.parametrize("regex", ["(a|'B)*[^c]", "", r"[^\s\S]"])
def test_an_automaton_survives_being_written_as_facts(kb, regex):
    nfa = Automaton.from_regex(regex)
    for number, automaton in enumerate([nfa, nfa.determinize()]):
        names = [f"{name}{number}" for name in ("move", "first", "last")]
        kb.load(automaton.to_facts(*names))
        assert Automaton.from_facts(kb, *names).equivalent(nfa)


@pytest.mark.parametrize(
    ("clauses", "message"),
    [("s(0). s(1).", "one start state, but gives 2"), ("s(_).", "s/1 has .* unbound variable")],
)
def test_bad_facts_are_refused(kb, clauses, message):
    kb.load(clauses)
    with pytest.raises(AutomatonError, match=message):
        Automaton.from_facts(kb, start="s")


def test_a_diagram_is_saved(kb, tmp_path):
    path = tmp_path / "a1.dot"
    dot = kb.once("a1(A), draw_automaton(A, File), automaton_dot(A, Dot)", File=str(path))["Dot"]
    assert path.read_text() == dot == Automaton.from_facts(kb).diagram().dot()


@pytest.mark.parametrize(
    ("goal", "formal"),
    [
        ("accepts(_, [])", "instantiation_error"),
        ("accepts(automaton([[0, _, 1]], 0, []), [])", "instantiation_error"),
        ("accepts(fsm, [])", Term("type_error", "automaton", "fsm")),
        ("minimize(automaton([[0, a]], 0, []), _)", Term("type_error", "transition", [0, "a"])),
        ("minimize(automaton([], 0, 1), _)", Term("type_error", "list", 1)),
        ("a1(A), accepts(A, 7)", Term("type_error", "list", 7)),
        ("regex_automaton('(a{9999}){9999}', _)", Term("resource_error", "memory")),
    ],
)
def test_bad_arguments_raise_iso_errors(kb, goal, formal):
    with pytest.raises(PrologError) as caught:
        kb.once(goal)
    assert caught.value.term.args[0] == formal


def test_a_malformed_expression_names_place_and_cause(kb):
    with pytest.raises(PrologError, match=r"column 2: this '\[' is never closed"):
        kb.once("regex_automaton('a[b', _)")
