"""library(probability). The expected values are those of the worked problems, or by hand."""

import math

import pytest
from pytest import approx  # noqa: PT013

from logic import BudgetExceeded, KnowledgeBase, PrologError
from logic.probability import HMM, add_results

NET = "bayes_net(N), Calls = [john=true, mary=true], "
DAYS = "hmm(H), Days = [yes, yes, no, yes, yes], "
ROWS = "Rows = [[c=a, f=x], [c=a, f=x], [c=a, f=y], [c=b, f=y]], "
SERIES = "A = [0,0,0,1,3,4,2,0], B = [0,2,4,2,1,0,0,0], "


def loaded(name, **options):
    kb = KnowledgeBase(**options)
    kb.load(":- use_module(library(probability)).")
    kb.consult(f"kb/{name}.pl")
    return kb


@pytest.mark.parametrize(
    ("name", "goal", "expected"),
    [
        ("burglary", NET + "posterior(N, burglary, Calls, [true-X|_])", 0.284172),
        ("burglary", NET + "posteriors(N, Calls, [burglary-[true-X|_]|_])", 0.284172),
        ("burglary", NET + "posterior(N, [alarm, john], [], [[true, true]-X|_])", 0.9 * 0.00251644),
        ("burglary", NET + "probability(N, [burglary=true], [alarm=true], X)", 0.373551),
        ("burglary", NET + "most_probable(N, Calls, [_, _, alarm=X], _)", "true"),
        ("burglary", NET + "markov_blanket(N, burglary, X)", ["earthquake", "alarm"]),
        ("burglary", NET + "write_bif(N, 'n.bif'), read_bif('n.bif', M), "
         "probability(M, [alarm=true], [], X)", 0.00251644),
        ("burglary", NET + "posteriors(N, Calls, All), assert_results(belief, All), "
         "assert_results(belief, All), findall(P, belief(burglary, true, P), [X])", 0.284172),
        ("burglary", ROWS + "fit_bayes_net([f-[c]], Rows, M, []), "
         "probability(M, [f=x], [c=a], X)", 2 / 3),
        ("burglary", ROWS + "naive_bayes(c, Rows, M, []), probability(M, [f=x], [c=a], X)", 3 / 5),
        ("digits", "recognize('111001111001110', D), memberchk(3-X, D)", 0.974454),
        ("weather", "markov_chain(C), chain_distribution(C, 3, rain, [sun-X|_])", 0.588),
        ("weather", "markov_chain(C), chain_distribution(C, 1, [sun-0.5, rain-0.5], [_-X|_])", 0.6),
        ("weather", "markov_chain(C), stationary(C, [sun-X|_])", 0.75),
        ("weather", "markov_chain(C), hitting_times(C, [rain], [sun-X|_])", 10),
        ("weather", "markov_chain(C), hitting_probabilities(C, [rain], [sun-X|_])", 1),
        ("weather", "markov_chain(C), sample_model(C, 3, [X, _, _], [start(rain)])", "rain"),
        ("web", "pagerank(link, [4-X|_])", 0.330277),
        ("web", "pagerank(link, [5-X|_], [jump(0), after(1)])", 0.35),
        ("umbrella", DAYS + "hmm_filter(H, Days, [_, _, [rain-X|_]|_])", 0.190668),
        ("umbrella", DAYS + "hmm_smooth(H, Days, B), assert_results(b, B), b(2,rain,X)", 0.307484),
        ("umbrella", DAYS + "foldl(hmm_update(H), Days, [], [rain-X|_])", 0.867339),
        ("umbrella", DAYS + "hmm_predict(H, [yes], 1, [rain-X|_])", 0.3 + 0.4 * 0.818182),
        ("umbrella", DAYS + "hmm_filter(H, [yes, ?], [_, [rain-X|_]])", 0.3 + 0.4 * 0.818182),
        ("umbrella", DAYS + "hmm_log_likelihood(H, Days, X)", math.log(0.0343037)),
        ("umbrella", DAYS + "viterbi(H, Days, X, _)", ["rain", "rain", "dry", "rain", "rain"]),
        ("umbrella", DAYS + "baum_welch(H, [[yes, yes]], F, []), model_facts(F, Facts), "
         "memberchk(emission(rain, yes, X), Facts)", 1),
        ("umbrella", DAYS + "particle_filter(H, [yes], [[rain-X|_]], "
         "[particles(1000000000000), seed(1)])", 0.818182),
        ("web", SERIES + "dtw(A, B, X, [0-0|_])", 3),
        ("web", SERIES + "dtw(A, B, X, _, [band(1)])", 27),
        ("smokers", "prob(stressed(bob), [\\+ stressed(ann), \\+ stressed(cy), "
         "\\+ stressed(dan)], X)", 1),
    ],
)  # fmt: skip
def test_a_question_has_its_known_answer(name, goal, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    is_name = isinstance(expected, str | list)
    assert loaded(name).once(goal)["X"] == (expected if is_name else approx(expected, rel=1e-5))


def test_independence_by_arcs_and_by_numbers():
    kb = loaded("burglary")
    for test in "d_separated", "independent":
        assert kb.holds(f"bayes_net(N), {test}(N, john, mary, [alarm])")
        assert not kb.holds(f"bayes_net(N), {test}(N, burglary, earthquake, [john])")


def test_annotated_clauses_follow_the_knowledge_base():
    kb = KnowledgeBase()
    kb.load("""
        :- use_module(library(probability)).
        :- dynamic coin/1.
        0.5::heads(C); 0.25::edge(C) :- coin(C).
        coin(1).
        0.1::cheat.
        win :- heads(_) ; cheat.
    """)
    assert kb.once("prob(win, P)")["P"] == approx(0.55)
    assert kb.once("assertz(coin(2)), prob(win, P)")["P"] == approx(0.775)
    found = [(answer["C"], answer["P"]) for answer in kb.query("prob(edge(C), [heads(1)], P)")]
    assert dict(found) == approx({1: 0, 2: 0.25})


def test_a_model_from_python_serves_in_prolog_and_results_go_back():
    kb, model = loaded("web"), HMM([1, 0], [[0, 1], [1, 0]], [[1], [1]], states=["a", "b"])
    assert kb.once("viterbi(H, [0, 0, 0], S, _)", H=model)["S"] == ["a", "b", "a"]
    add_results(kb, "belief", model.named(model.filter([0, 0])))
    assert kb.holds("belief(1, b, 1.0)")


@pytest.mark.parametrize(
    ("goal", "ball"),
    [
        ("posterior(N, alarm, [jon=true], _)", "model_error"),
        ("posterior(N, alarm, [], _, [colour(red)])", "domain_error"),
        ("posterior(N, _, [], _)", "instantiation_error"),
        ("posterior(net, alarm, [], _)", "type_error"),
        ("viterbi(N, [], _, _)", "type_error"),
        ("write_bif(N, _)", "instantiation_error"),
        ("assert_results(r, [_])", "instantiation_error"),
        ("posterior(N, john, Calls, _, [method(rejection), samples(1), seed(1)])", "not_converged"),
        ("fit_bayes_net([f-[c]], [[c=a, f=x], [c=b, f=y]], M, []), posteriors(M, [c=a, f=y], _)",
         "impossible_evidence([c=a,f=y])"),
    ],
)  # fmt: skip
def test_a_fault_is_a_prolog_error(goal, ball):
    with pytest.raises(PrologError) as raised:
        loaded("burglary").holds(NET + goal)
    assert ball in str(raised.value.term).replace(" ", "")


def test_pictures_are_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert loaded("umbrella").holds("""
        hmm(H), hmm_filter(H, [yes, no], Beliefs), plot_beliefs(Beliefs, "beliefs.svg"),
        markov_chain(C), draw_model(C, 'chain.svg'), plot_warping([1, 2], [2], 'path.svg', [])""")
    assert ["<svg" in file.read_text() for file in tmp_path.iterdir()] == [True] * 3


def test_the_query_budget_stops_a_model():
    goal = NET + "posteriors(N, [], _, [method(gibbs), samples(1000000000000)])"
    with pytest.raises(BudgetExceeded):
        loaded("burglary").once(goal, timeout=0.2)


def test_a_sandbox_answers_questions_but_touches_no_file(tmp_path):
    kb = loaded("burglary", sandbox=True)
    assert kb.holds(NET + "posteriors(N, Calls, _)")
    with pytest.raises(PrologError, match="sandbox"):
        kb.holds(NET + "write_bif(N, File)", File=str(tmp_path / "n.bif"))
    assert not list(tmp_path.iterdir())
