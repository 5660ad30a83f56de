import random
from itertools import product

import problog
import pytest
from problog.program import PrologString
from pytest import approx  # noqa: PT013

from logic import BudgetExceeded, KnowledgeBase, TooLarge, memory_limit
from logic.probability import ImpossibleEvidence, ProbabilisticProgram, ProbabilityError

PROGRAMS = [
    "0.3::a. 0.3::a. 0.5::b :- a. c :- a, \\+ b. query(a). query(b). query(c).",
    "n(1). n(2). n(3). 0.3::a :- n(X). 0.5::b(X) :- n(X). query(a). query(b(_)). query(b(4)).",
    "0.2::a; 0.3::b; 0.4::c. d :- a ; b. e :- not c. evidence(\\+ a). query(d). query(e).",
    "1/6::d(N,1); 1/6::d(N,2); 1/6::d(N,3); 1/6::d(N,4); 1/6::d(N,5); 1/6::d(N,6)"
    " :- between(1,2,N)."
    " sum(S) :- d(1,A), d(2,B), S is A+B. evidence(d(1,6), false). query(sum(_)).",
    "P::pack(I) :- weight(I,W), P is 1.0/W. weight(a,2). weight(b,4)."
    " query(pack(X)) :- weight(X,_).",
    "0.5::coin(_). two :- coin(a), coin(b), coin(a). query(two).",
    "0.4::r(1). 0.6::r(2). none :- \\+ r(_). some :- \\+ none. query(none). query(some).",
    "0.3::a. 0.4::b. a :- b. b :- a. c :- c. query(a). query(b). query(c).",
    "e(1,2). e(2,3). e(X,Y) :- e(Y,X). 0.5::open(X,Y) :- e(X,Y). query(open(_,_)).",
    ":- use_module(library(lists)). 0.7::ok(X) :- member(X,[a,b,c]). all_ok([])."
    " all_ok([H|T]) :- ok(H), all_ok(T). q :- findall(X, member(X,[a,b]), L), all_ok(L). query(q).",
    "0.3::p(1). 0.6::p(2). holds(G,X) :- call(G,X). q :- holds(p,1), \\+ holds(p,2). query(q).",
    "1.0::a. 0.0::b. 0.0::c; 1.0::d. 0.5::e <- a."
    " query(a). query(b). query(c). query(d). query(e).",
    "0.5::w(sun,0); 0.5::w(rain,0). 0.6::w(sun,T); 0.4::w(rain,T) :- T>0, S is T-1, w(sun,S)."
    " 0.2::w(sun,T); 0.8::w(rain,T) :- T>0, S is T-1, w(rain,S)."
    " evidence(w(rain,3)). query(w(_,6)).",
    "0.3::stress(X) :- p(X). 0.2::sways(X,Y) :- p(X), p(Y). smokes(X) :- stress(X)."
    " smokes(X) :- f(X,Y), sways(Y,X), smokes(Y). p(1). p(2). p(3). f(1,2). f(2,1). f(2,3). f(3,1)."
    " evidence(smokes(2), true). evidence(sways(3,2), false). query(smokes(X)) :- p(X).",
    "e(f(1),f(2)). e(f(2),f(1)). p(f(X),Y) :- e(f(X),Y). p(f(X),Y) :- e(f(X),Z), p(Z,Y)."
    " 0.5::a :- p(f(1),f(1)), \\+ p(f(1),f(3)). query(a).",
    "0.4::close(door). read(book). 0.5::q :- close(_), read(book). query(q). query(close(_)).",
    ":- unknown(fail). 0.5::a. c :- a, \\+ b. evidence(a, none). query(c).",
]


def by_problog(text):
    results = problog.get_evaluatable("sdd").create_from(PrologString(text)).evaluate()
    return {str(goal): chance for goal, chance in results.items()}


def generated(seed):
    """Three strata, with cycles inside each and negation between them."""
    rng, lines = random.Random(seed), []
    for atom in range(12):
        lines.append(f"{rng.randrange(1, 5) / 10}::a({atom}).")
        for _ in range(rng.randrange(3)):
            others = rng.sample(range(atom // 4 * 4 + 4), rng.randint(1, 3))
            body = [
                ("\\+" if n // 4 < atom // 4 and rng.random() < 0.5 else "") + f"a({n})"
                for n in others
            ]
            head = rng.choice(
                [f"a({atom})", f"0.7::a({atom})", f"0.3::a({atom}); 0.6::a({atom ^ 1})"]
            )
            lines.append(f"{head} :- {', '.join(body)}.")
    return "\n".join(
        [*lines, f"evidence(a({rng.randrange(12)})).", "query(a(X)) :- between(0,11,X)."]
    )


def grid(size):
    cells = list(product(range(size), repeat=2))
    edges = [(x, y, x + dx, y + 1 - dx) for x, y in cells for dx in (0, 1)]
    facts = [f"0.6::edge(c({a},{b}),c({c},{d}))." for a, b, c, d in edges if (c, d) in cells]
    rules = "path(X,Y) :- edge(X,Y). path(X,Y) :- edge(X,Z), path(Z,Y)."
    return "\n".join([*facts, rules, f"query(path(c(0,0),c({size - 1},{size - 1})))."])


@pytest.mark.parametrize(
    "text", [*PROGRAMS, *map(generated, range(25))], ids=lambda text: text[:12]
)
def test_programs_agree_with_problog(text):
    assert ProbabilisticProgram(text).probabilities() == approx(by_problog(text), abs=1e-10)


@pytest.mark.parametrize("seed", range(6))
def test_paths_in_a_cyclic_graph_are_those_of_brute_force(seed, monkeypatch):
    monkeypatch.setattr("logic.probability.counting.MOST_LINEAR", 4000 * (seed % 2))
    edges = random.Random(seed).sample(list(product(range(5), repeat=2)), 10)
    expected = dict.fromkeys(range(5), 0)
    for present in product([0, 1], repeat=10):
        reached = {0}
        for _ in range(5):
            reached |= {b for (a, b), on in zip(edges, present, strict=True) if on and a in reached}
        for node in reached:
            expected[node] += 0.3 ** sum(present) * 0.7 ** (10 - sum(present))
    facts = "".join(f"0.3::e({a},{b}). " for a, b in edges)
    program = ProbabilisticProgram(facts + "r(0). r(Y) :- r(X), e(X,Y).")
    assert {node: program.probability(f"r({node})") for node in range(5)} == approx(expected)


def test_the_grid_has_its_known_probability():
    assert list(ProbabilisticProgram(grid(7)).probabilities().values()) == approx([0.26444111])


def test_rules_see_a_knowledge_base_as_it_is_now():
    kb = KnowledgeBase()
    kb.add_facts("person", [("ann",), ("bob",)])
    program = ProbabilisticProgram(
        "0.5::comes(X) :- person(X). all :- forall(person(X), comes(X)).", kb
    )
    assert program.probability("comes(_)") == approx(0.75)
    assert program.probability("all", {"comes(ann)": True}) == approx(0.5)
    kb.add_facts("person", [("cy",)])
    assert ProbabilisticProgram("0.1::all.", kb).probability("all") == approx(0.1)
    assert program.probability("all") == approx(0.125)


def test_much_evidence_does_not_underflow_and_many_coins_do_not_overflow_the_stack():
    program = ProbabilisticProgram("""
        0.5::cause. n(N) :- between(1, 3000, N).
        0.1::sign(N) :- n(N), cause. 0.1::sign(N) :- n(N), \\+ cause.
        evidence(sign(N)) :- n(N).
    """)
    assert program.probability("cause") == approx(0.5)


def test_a_file_can_consult_another(tmp_path):
    (tmp_path / "facts.pl").write_text(":- consult(main). 0.25::a.")
    (tmp_path / "main.pl").write_text("\ufeff:- consult('facts.pl').\r\nquery(a).")
    assert ProbabilisticProgram.read(tmp_path / "main.pl").probabilities() == approx({"a": 0.25})


def test_impossible_evidence_names_the_observations_to_blame():
    program = ProbabilisticProgram("0.5::a. 0.5::c. b :- a. evidence(c). evidence(a). query(c).")
    with pytest.raises(ImpossibleEvidence, match=": a=true, b=false has probability 0"):
        program.probabilities(evidence={"b": False})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1.5::unused. q.", "2: 1.5 is not a probability"),
        ("-0.1::q.", "2: -0.1 is not a probability"),
        ("nan::q.", "2: .*NaN is not a probability"),
        ("high::q.", "2: the probability high is not a number"),
        ("P::q :- P = 2.", "2: 2 is not a probability"),
        ("0.6::q; 0.6::r.", "2: the probabilities sum to 1.2"),
        ("0.6::q; r.", "2: each head of a disjunction needs a probability"),
        ("0.5::p(_). q :- p(_).", r"2: p\(_1\) has an unbound variable"),
        ("q :- a, missing.", "2: unknown procedure missing/0"),
        ("r.", "3: unknown procedure q/0"),
        ("q :- a, X is foo + 1, X > 0.", "2: .*foo/0 is not an arithmetic function"),
        ("q :- a, !.", "2: .* cannot have a cut"),
        ("q :- findall(x, a, _).", "1: a/0 depends on chance"),
        ("q :- ( a -> true ; fail ).", "1: a/0 depends on chance"),
        ("q :- a b.", "2:8: syntax error"),
        ("q. evidence(a, maybe).", "2: the evidence on a must be true or false"),
        ("q :- a, \\+ r. r :- \\+ q.", "2: . depends on its own negation"),
    ],
)
def test_a_fault_is_refused_with_its_line(line, message):
    with pytest.raises(ProbabilityError, match=f"<text>:{message}"):
        ProbabilisticProgram(f"0.5::a.\n{line}\nquery(q).").probabilities()


def test_endless_and_huge_programs_are_stopped():
    endless = ProbabilisticProgram("0.5::n(0). n(M) :- n(N), M is N + 1. query(n(_)).")
    with pytest.raises(BudgetExceeded):
        endless.probabilities(timeout=0.02)
    for program in endless, ProbabilisticProgram(grid(12)):
        with pytest.raises(TooLarge), memory_limit(1 << 20):
            program.probabilities()
