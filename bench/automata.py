"""Automata against automata-lib, with its validation off, and long input against `re` too."""

import random
import re
from collections.abc import Iterator
from typing import Any

from automata.base import config
from automata.fa.dfa import DFA
from automata.fa.nfa import NFA

from bench.measure import Row, race
from logic.automata import Automaton

PEER = "automata-lib"
Triples = list[tuple[int, str, int]]


def from_the_end(n: int) -> Triples:
    """The nth symbol from the end is a."""
    chain = [(state, symbol, state + 1) for state in range(1, n) for symbol in "ab"]
    return [(0, "a", 0), (0, "b", 0), (0, "a", 1), *chain]


def peer_dfa(triples: Triples, finals: set[int]) -> Any:
    moves: dict[int, dict[str, set[int]]] = {s: {} for p, _, q in triples for s in (p, q)}
    for source, symbol, target in triples:
        moves[source].setdefault(symbol, set()).add(target)
    nfa = NFA(
        states=set(moves),
        input_symbols={symbol for _, symbol, _ in triples},
        transitions=moves,
        initial_state=0,
        final_states=finals,
    )
    return DFA.from_nfa(nfa, minify=True)


def minimising(job: str, triples: Triples, finals: set[int]) -> Row:
    return race(
        job,
        PEER,
        lambda: len(Automaton(triples, 0, finals).determinize().minimize().finals),
        lambda: len(peer_dfa(triples, finals).final_states),
    )


def rows() -> Iterator[Row]:
    config.should_validate_automata = False
    config.allow_mutable_automata = True
    rng = random.Random(1)
    yield minimising("16-state NFA to its minimal DFA of 32,768", from_the_end(15), {15})
    triples = [(rng.randrange(70), s, rng.randrange(70)) for s in "ab" for _ in range(95)]
    yield minimising("random 70-state NFA to its minimal DFA", triples, set(range(0, 70, 9)))
    triples = [(state, s, rng.randrange(30_000)) for state in range(30_000) for s in "ab"]
    yield minimising("random 30,000-state DFA minimised", triples, set(range(0, 30_000, 2)))

    text = "".join(rng.choices("ab", k=2_000_000)) + "abbbbbbb"
    expression = "[ab]*a[ab]{7}"
    ours, theirs = Automaton.from_regex(expression), peer_dfa(from_the_end(8), {8})
    job = "a word of two million symbols"
    yield race(job, PEER, lambda: ours.accepts(text), lambda: theirs.accepts_input(text))
    pattern = re.compile(expression)
    yield race(job, "re", lambda: ours.accepts(text), lambda: bool(pattern.fullmatch(text)))
