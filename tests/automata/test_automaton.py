"""Automata against the worked problems, and against a plain simulation of their triples."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logic import TooLarge
from logic.automata import OTHER, Automaton, AutomatonError, constructions

quick = settings(derandomize=True, deadline=None, max_examples=80, database=None)

A1 = Automaton([(0, "a", 0), (0, "a", 1), (1, "b", 1)], 0, {1})
WORDS = [word for length in range(5) for word in product("abc", repeat=length)]


def from_the_end(n):
    """The nth symbol from the end is a."""
    chain = [(state, symbol, state + 1) for state in range(1, n) for symbol in "ab"]
    return Automaton([(0, "a", 0), (0, "b", 0), (0, "a", 1), *chain], 0, [n])


def descriptions(symbols):
    state = st.integers(0, 4)
    triples = st.lists(st.tuples(state, st.sampled_from(symbols), state), min_size=3, max_size=14)
    return st.tuples(triples, st.just(0), st.sets(state, max_size=3))


plain = descriptions(["a", "b", None])
mixed = plain | descriptions(["b", "c", None]) | descriptions(["a", OTHER, None])


def simulate(description, word):
    transitions, start, finals = description
    named = {symbol for _, symbol, _ in transitions}
    word = [symbol if symbol in named else OTHER for symbol in word]
    seen = [(start, 0)]
    for state, read in seen:
        for source, symbol, target in transitions:
            node = target, read + (symbol is not None)
            if source == state and symbol in (None, *word[read : read + 1]) and node not in seen:
                seen.append(node)
    return any((final, len(word)) in seen for final in finals)


def language(description):
    return {word for word in WORDS if simulate(description, word)}


def accepted(automaton):
    return set(filter(automaton.accepts, WORDS))


def test_a1_accepts_and_generates_its_words():
    assert all(map(A1.accepts, ["a", "ab", "aabb"]))
    assert not any(map(A1.accepts, ["", "b", "abba"]))
    assert ["".join(word) for word in A1.words(3)] == ["aaa", "aab", "abb"]
    assert A1.run("aab") == [(0, "a", 0), (0, "a", 1), (1, "b", 1)]


@pytest.mark.parametrize("word", [(1, 0, 2), ()])
def test_a2_the_automaton_of_a_word_accepts_it_alone(word):
    assert list(Automaton.from_word(word).words()) == [word]


def test_a3_the_subset_construction_names_its_states():
    none, zero, one, both = map(frozenset, [(), [0], [1], [0, 1]])
    successors = {zero: (both, none), both: (both, one), one: (none, one), none: (none, none)}
    dfa = A1.determinize()
    assert set(dfa.transitions) == {
        (state, symbol, target)
        for state, targets in successors.items()
        for symbol, target in zip("ab", targets, strict=True)
    }
    assert (dfa.start, dfa.finals) == (zero, {both, one})
    assert dfa.is_deterministic
    assert not A1.is_deterministic


@pytest.mark.parametrize("n", [3, 10])
def test_a4_determinising_can_need_every_subset(n):
    nfa = from_the_end(n)
    assert len(nfa.states) == n + 1
    assert len(nfa.determinize().states) == len(nfa.minimize().states) == 2**n


@quick
@given(mixed)
def test_every_form_of_an_automaton_keeps_its_language(description):
    nfa = Automaton(*description)
    dfa = nfa.minimize()
    rebuilt = Automaton(dfa.transitions, dfa.start, dfa.finals)
    expected = language(description)
    for form in nfa, nfa.determinize(), dfa, nfa.trim(), rebuilt, pickle.loads(pickle.dumps(nfa)):
        assert accepted(form) == expected
    assert nfa.is_empty() == (not expected)


@quick
@given(plain)
def test_minimising_agrees_with_double_reversal(description):
    def reverse(automaton):
        moves = [(target, symbol, source) for source, symbol, target in automaton.transitions]
        entries = [("entry", None, final) for final in automaton.finals]
        return Automaton(moves + entries, "entry", [automaton.start], automaton.alphabet)

    nfa = Automaton(*description)
    twice = reverse(reverse(nfa).determinize()).determinize()
    assert len(nfa.minimize().states) == len({state - {"entry"} for state in twice.states})


@pytest.mark.parametrize("seed", range(20))
def test_minimising_agrees_with_moore_s_refinement(seed):
    rng = random.Random(seed)
    table = {(s, x): rng.randrange(12) + 12 * rng.randrange(9) for s in range(108) for x in "ab"}
    for state, symbol in rng.sample(sorted(table), 214):
        table[state, symbol] = table[state % 12, symbol] % 12 + 12 * rng.randrange(9)
    finals = {state for state in range(108) if state % 12 < 2}
    dfa = Automaton([(*key, target) for key, target in table.items()], 0, finals)
    kind = {state: state in finals for state in range(108)}
    for _ in range(108):
        names = {}
        keys = {s: (kind[s], kind[table[s, "a"]], kind[table[s, "b"]]) for s in kind}
        kind = {state: names.setdefault(key, len(names)) for state, key in keys.items()}
    assert len(dfa.minimize().states) == len({kind[state] for (state,) in dfa.determinize().states})


@quick
@given(mixed, mixed)
def test_boolean_operations_agree_with_those_of_sets(first, second):
    a, b = Automaton(*first), Automaton(*second)
    ours, theirs = language(first), language(second)
    assert accepted(a & b) == ours & theirs
    assert accepted(a | b) == ours | theirs
    assert accepted(a - b) == ours - theirs
    assert accepted(a.complement("abc")) == accepted(a.complement([OTHER])) == set(WORDS) - ours


def test_the_complement_keeps_to_the_alphabet():
    assert "ba" in ~A1
    assert "c" not in ~A1


@quick
@given(mixed, mixed)
def test_a_counterexample_is_a_shortest_word_of_one_language_only(first, second):
    a, b = Automaton(*first), Automaton(*second)
    assert a.equivalent(a.minimize())
    word = a.counterexample(b)
    lengths = set(map(len, language(first) ^ language(second)))
    if word is None:
        assert not lengths
    else:
        assert simulate(first, word) != simulate(second, word)
        assert len(word) <= min(lengths, default=len(word))


@quick
@given(plain)
def test_words_come_once_each_in_order(description):
    expected = [word for word in WORDS if simulate(description, word)]
    nfa = Automaton(*description)
    words = list(islice(nfa.words(), len(expected) + 1))
    assert [word for word in words if len(word) < 5] == expected
    assert list(nfa.words(2)) == [word for word in expected if len(word) == 2]


@quick
@given(plain, st.text("ab", max_size=4))
def test_a_run_follows_transitions_from_the_start_to_a_final_state(description, word):
    transitions, state, finals = description
    run = Automaton(*description).run(word)
    assert (run is not None) == simulate(description, word)
    if run is not None:
        for move in run:
            assert move in transitions
            assert move[0] == state
            state = move[2]
        assert state in finals
        assert "".join(symbol or "" for _, symbol, _ in run) == word


def test_long_words_are_read_without_determinising():
    nfa = from_the_end(200)
    text = "".join(random.Random(1).choices("ab", k=60_000))
    words = [text + symbol + "b" * 199 for symbol in "ab"]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(nfa.accepts, words)) == [True, False]


def test_a_word_is_any_iterable_of_symbols():
    assert Automaton.from_word(b"ab\xff").accepts(b"ab\xff")
    assert Automaton.from_word("añb").accepts(iter("añb"))
    assert Automaton.from_word(range(1000)).accepts(range(1000))
    assert not Automaton.from_word("ab").accepts(b"ab")


def test_an_empty_string_is_an_empty_move():
    assert Automaton([(0, "", 1)], 0, [1]).minimize().accepts("")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([(0, "a")], 0, []), r"\(state, symbol, state\), not \(0, 'a'\)"),
        (([(0, "a", [1])], 0, []), r"state \[1\] is not hashable"),
        (([(0, {"a"}, 1)], 0, []), r"symbol \{'a'\} is not hashable"),
        (([], [0], []), r"start state \[0\] is not hashable"),
        (([], "q0", "q1"), r"collection of states, such as \['q1'\]"),
        (([], 0, 1), r"collection of states, such as \[1\]"),
    ],
)
def test_a_bad_description_is_refused_with_its_cause(arguments, message):
    with pytest.raises(AutomatonError, match=message):
        Automaton(*arguments)


def test_results_past_the_limits_are_refused(monkeypatch):
    monkeypatch.setattr(constructions, "MAX_CELLS", 10_000)
    monkeypatch.setattr(constructions, "MAX_PAIRS", 100)
    nfa = from_the_end(60)
    for operation in nfa.minimize, lambda: nfa & nfa, lambda: nfa.equivalent(nfa):
        with pytest.raises(TooLarge, match="passed the limit"):
            operation()


def test_a_diagram_merges_parallel_moves_and_rings_final_states():
    diagram = Automaton.from_regex("[a-fx][^,]").minimize().trim().diagram()
    assert [edge.get("label") for _, _, edge in diagram.edges] == [None, "a-f, x", "any but ','"]
    assert [node.get("peripheries") for node in diagram.nodes.values()] == [None, 1, 1, 2]
    assert "{0, 1}" in A1.determinize().diagram().dot()
