"""`logic prob`. The expected values are those of the worked problems, or of ProbLog."""

import json
from pathlib import Path

import pytest
from pytest import approx  # noqa: PT013

from logic import KnowledgeBase
from logic.probability import BayesNet

CALLS = "--evidence", "john=true", "--evidence", "mary = true"
SERIES = "series(a, [0,0,0,1,3,4,2,0]). series(b, [0,2,4,2,1,0,0,0])."


@pytest.fixture
def prob(logic):
    def run(*arguments, **options):
        done = logic("prob", *arguments, "--json", **options)
        assert (done.status, done.err) == (0, "")
        return json.loads(done.out)

    return run


def test_a_program_prints_each_query(prob):
    program = "0.5::a. 0.5::b(1). c :- a ; b(_). query(c). query(b(_))."
    assert prob("p.pl", program=program) == approx({"b(1)": 0.5, "c": 0.75})
    assert prob("p.pl", "--evidence", "c=true", "--query", "a") == approx({"a": 2 / 3})
    assert prob("p.pl", "--evidence", "a=false")["c"] == approx(0.5)


def test_a_program_can_take_its_probabilities_from_a_table(prob):
    Path("roads.csv").write_text("from,to,open\na,b,0.5\nb,c,0.4\n")
    program = "P::e(X, Y) :- road(X, Y, P). q :- e(a, M), e(M, c). query(q)."
    assert prob("p.pl", "--facts", "road=roads.csv", program=program) == approx({"q": 0.2})


def test_a_net_gives_the_same_from_facts_and_from_bif(prob):
    kb = KnowledgeBase()
    kb.consult("kb/burglary.pl")
    BayesNet.from_facts(kb).write("NET.BIF")
    for file in "kb/burglary.pl", "NET.BIF":
        found = prob(file, *CALLS)
        assert found["burglary"]["true"] == approx(0.284172, abs=1e-6)
        assert found["john"] == {"true": 1, "false": 0}


def test_a_net_is_sampled_explained_and_drawn(prob):
    sampled = "kb/burglary.pl", *CALLS, "--method", "gibbs", "--seed", "1", "--query", "burglary"
    assert prob(*sampled) == prob(*sampled)
    assert prob(*sampled)["burglary"]["true"] == approx(0.284, abs=0.05)
    best = prob("kb/burglary.pl", *CALLS, "--mpe", "--plot", "net.dot")
    assert best["explanation"] == {"burglary": "false", "earthquake": "false", "alarm": "true"}
    assert "john = true" in Path("net.dot").read_text()


def test_weights_are_a_joint_table_only_on_request(prob, logic):
    done = logic("prob", "p.pl", program="joint([a=x], 3).\njoint([a=y], 1).")
    assert (done.status, done.out) == (2, "")
    assert "p.pl:1: the joint table: the probabilities sum to 4" in done.err
    assert prob("p.pl", "--normalize") == {"a": {"x": 0.75, "y": 0.25}}


def test_a_hidden_markov_model_takes_words_or_a_table(prob):
    Path("seen.csv").write_text("umbrella\nyes\nyes\nno\nyes\nyes\n")
    smoothed = prob("kb/umbrella.pl", "--observe", "yes, yes,no,yes,yes")
    assert smoothed["belief"]["2"]["rain"] == approx(0.307484, abs=1e-6)
    table = "kb/umbrella.pl", "--observations", "seen.csv", "--header"
    assert prob(*table) == smoothed
    assert prob(*table, "--method", "filter")["belief"]["2"]["rain"] == approx(0.190668, abs=1e-6)
    assert prob(*table, "--method", "viterbi")["state"]["2"] == "dry"
    assert prob(*table, "--after", "1")["rain"] == approx(0.3 + 0.4 * 0.867339)


def test_a_first_row_is_never_dropped_unasked(logic, prob):
    Path("seen.csv").write_text("Yes\nno\nno\n")
    assert "give --header" in logic("prob", "kb/umbrella.pl", "--observations", "seen.csv").err
    program = "transition(a, a, 1). emission(a, 'Yes', 0.5). emission(a, no, 0.5)."
    assert len(prob("p.pl", "--observations", "seen.csv", program=program)["belief"]) == 3


def test_gaussian_readings_may_be_missing(prob):
    program = """transition(a, a, 1). transition(b, b, 1).
        gaussian(a, 0, 1). gaussian(b, 2, 1)."""
    assert prob("p.pl", "--observe", "1.0,?", program=program)["belief"]["1"]["a"] == approx(0.5)


def test_chains_links_and_series(prob):
    assert prob("kb/weather.pl")["sun"] == approx(0.75)
    assert prob("kb/weather.pl", "--start", "rain", "--after", "3")["sun"] == approx(0.588)
    assert prob("kb/weather.pl", "--target", "rain")["hitting_time"]["sun"] == approx(10)
    assert prob("kb/web.pl")["4"] == approx(0.330277, abs=1e-6)
    assert prob("kb/web.pl", "--jump", "0")["4"] == approx(8 / 22)
    assert prob("p.pl", "--band", "0", program=SERIES) == {
        "match": [[n, n] for n in range(8)],
        "cost": 45,
    }


@pytest.mark.parametrize(
    ("arguments", "goal"),
    [
        (["kb/burglary.pl", *CALLS], "posterior(burglary, true, P), abs(P - 0.284172) < 1e-6"),
        (["kb/smokers.pl"], "probability(smokes(bob), 1.0)"),
        (["kb/umbrella.pl", "--observe", "yes,no", "--method", "viterbi"], "state(1, dry)"),
        (["p.pl"], "match(0, 0), match(7, 7), cost(3.0)"),
    ],
)
def test_results_read_back_as_facts(logic, arguments, goal):
    kb = KnowledgeBase()
    kb.load(logic("prob", *arguments, "--as-facts", program=SERIES).out)
    assert kb.holds(goal)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.bif"], "no such file: missing.bif"),
        (["kb/family.pl"], "kb/family.pl: there is no model here"),
        (["kb/fitness.pl"], "which logic mdp solves"),
        (["kb/burglary.pl", "--evidence", "john"], "expected VAR=STATE"),
        (["kb/burglary.pl", "--evidence", "john=yes"], "unknown state yes of john"),
        (["kb/burglary.pl", *CALLS, "--evidence", "john=false"], "impossible evidence: john="),
        (["kb/burglary.pl", "--band", "1"], "--band does not apply to a Bayes net"),
        (["kb/smokers.pl", "--evidence", "smokes(bob)=false"], r"smokes(bob)=false has prob"),
        (["kb/umbrella.pl"], "needs either --observe"),
        (
            ["kb/umbrella.pl", "--observe", "yes", "--plot", "no/such.svg"],
            "cannot write a file named no/such.svg",
        ),
    ],
)
def test_a_fault_is_an_error_and_prints_no_result(logic, arguments, message):
    done = logic("prob", *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_no_query_and_no_time_have_their_own_statuses(logic):
    assert logic("prob", "p.pl", program="0.5::a.").status == 1
    endless = "0.5::n(0). n(M) :- n(N), M is N + 1. query(n(_))."
    assert logic("prob", "p.pl", "--timeout", "0.05", program=endless).status == 3
