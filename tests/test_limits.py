"""What holds in every module alike: budgets, Ctrl-C, the sandbox, seeds and errors."""

import signal
import threading
from itertools import combinations, count

import pytest

from logic import (
    BudgetExceeded,
    ExistenceError,
    InputError,
    KnowledgeBase,
    PrologPermissionError,
    ResourceError,
    TooLarge,
    memory_limit,
    sat,
    search,
    time_limit,
)
from logic.automata import Automaton
from logic.csp import Model
from logic.datalog import Datalog
from logic.optimize import linear_program
from logic.probability import BayesNet, dtw
from logic.waiting import waited_for

LIBRARIES = "automata search sat probability mdp optimize learn"
RULES = r"""
    ring(N, A, B, 1) :- between(1, N, A), B is A mod N + 1.
    either(N, F) :- numlist(1, N, L), foldl([I, G, or(G, and(a(I), b(I)))]>>true, L, false, F).
    cpt(rain, [], 0.5).
    transition(0, stay, 0, 1). start(0). discount(0.5). reward(_, R) :- R = 1.
    transition(a, a, 0.5). transition(a, b, 0.5). transition(b, a, 1). initial(a, 1).
    emission(a, x, 0.9). emission(a, y, 0.1). emission(b, x, 0.5). emission(b, y, 0.5).
"""
BLOW_UP = "(a|b)*a(a|b){30}"


def loaded(**settings):
    kb = KnowledgeBase(**settings)
    kb.load("".join(f":- use_module(library({name})).\n" for name in LIBRARIES.split()) + RULES)
    return kb


@pytest.fixture(scope="module")
def kb():
    return loaded()


@pytest.fixture(scope="module")
def sandbox():
    return loaded(sandbox=True, timeout=60)


def pigeons(holes=13):
    places = [[p * holes + h + 1 for h in range(holes)] for p in range(holes + 1)]
    apart = [[-a, -b] for hole in zip(*places, strict=True) for a, b in combinations(hole, 2)]
    return sat.CNF(places + apart)


def pigeon_model(holes=14):
    model = Model()
    for a, b in combinations([model.var(range(holes)) for _ in range(holes + 1)], 2):
        model.require(a != b)
    return model


def market_split():
    """Cornuéjols and Dawande's integer program, which is small and takes hours."""
    rows = [
        [(i * 7919 + j**3 * 104729 + i * i * j * 31) % 100 for j in range(50)] for i in range(6)
    ]
    sums = [" + ".join(f"{weight}*x({j})" for j, weight in enumerate(row)) for row in rows]
    equations = [f"{text} = {sum(row) // 2}" for text, row in zip(sums, rows, strict=True)]
    return linear_program("min(x(0))", equations + [f"binary(x({j}))" for j in range(50)])


ENDLESS = {
    "query": lambda: KnowledgeBase().holds("repeat, fail"),
    "search": lambda: search.solve(search.Problem(0, lambda n: [(n + 1, 1)], lambda _: False)),
    "game": lambda: search.best_move(search.Game(lambda n: range(9 * n, 9 * n + 9), abs), 1, 40),
    "local": lambda: search.local_search(search.Landscape(int, lambda n: [n - 1]), start=0),
    "automata": lambda: Automaton.from_regex(BLOW_UP).determinize(),
    "sat": lambda: sat.solve(pigeons()),
    "csp": lambda: pigeon_model().solve(),
    "datalog": lambda: Datalog("n(0). n(B) :- n(A), B is A + 1.").relation("n"),
    "probability": lambda: dtw(range(300_000), range(300_000, 0, -1)),
    "optimize": market_split,
}


@pytest.mark.parametrize("module", ENDLESS)
def test_a_time_limit_stops_any_module(module):
    with pytest.raises(BudgetExceeded, match="the time budget is spent"), time_limit(0.05):
        ENDLESS[module]()


@pytest.mark.parametrize("module", ENDLESS)
def test_a_python_predicate_holds_any_module_to_its_query(module):
    kb = KnowledgeBase()
    kb.predicate(ENDLESS[module], name="endless", arity=0)
    with pytest.raises(BudgetExceeded, match="the time budget is spent"):
        kb.holds("endless", timeout=0.05)


@pytest.mark.parametrize(
    "goal",
    [
        f"regex_automaton('{BLOW_UP}', A), minimize(A, _)",
        "tour(ring(2500), 1, _, _)",
        "either(17, F), cnf(F, _)",
        "forecast([0, 1], [1, 2], 100_000_000, _)",
        "fit(forest(100_000), [N]-Class, (between(1, 50, N), Class is N mod 2), _)",
    ],
)
def test_a_library_keeps_to_its_query(kb, goal):
    with pytest.raises(BudgetExceeded):
        kb.holds(goal, timeout=0.05)


def test_control_c_ends_the_wait_and_then_the_work():
    main, stopped = threading.get_ident(), threading.Event()

    def work():
        try:
            signal.pthread_kill(main, signal.SIGINT)
            for _ in count():
                pass
        finally:
            stopped.set()

    with pytest.raises(KeyboardInterrupt):
        waited_for(work)
    assert stopped.wait(30)


@pytest.mark.parametrize(
    "goal",
    [
        f"regex_automaton('{BLOW_UP}', A), minimize(A, _)",
        "regex_automaton('((a|b){999}){500}', _)",
        "either(17, F), cnf(F, _)",
        "findall(p(N), between(1, 20, N), F), truth_table(F, _, _)",
        "tour(ring(5000), 1, _, _)",
        "landmarks(ring(5000), 5000, _)",
    ],
)
def test_a_sandbox_refuses_a_table_that_would_not_fit(sandbox, goal):
    with pytest.raises(ResourceError):
        sandbox.holds(goal)


def test_a_memory_limit_holds_in_its_block_alone():
    with pytest.raises(TooLarge), memory_limit(1000):
        sat.truth_table("a & b & c & d & e")
    assert len(sat.truth_table("a & b & c & d & e").rows) == 32


@pytest.mark.parametrize(
    "goal",
    [
        "word_automaton([a], A), draw_automaton(A, File)",
        "solve(true, bfs, [tree(File)])",
        "search(bfs, ring(3), 1, =(2), _, _, [tree(File)])",
        "read_dimacs(File, _)",
        "read_bif(File, _)",
        "bayes_net(Net), write_bif(Net, File)",
        "bayes_net(Net), draw_model(Net, File)",
        "plot_beliefs([[a-1]], File)",
        "plot_warping([1], [1], File, [])",
        "mdp(M), solve_mdp(M, S), plot_solution(S, File)",
        "mdp(M), sarsa(M, S, [episodes(1)]), plot_returns(S, File)",
        "use_module(library(robot)), open_world('Logic-Slippery-v0', [map_file(File)])",
    ],
)
def test_no_library_reaches_a_file_from_a_sandbox(sandbox, goal, tmp_path):
    file = tmp_path / "kept.svg"
    file.write_text("kept")
    with pytest.raises(PrologPermissionError, match="sandbox"):
        sandbox.holds(goal, File=str(file))
    assert file.read_text() == "kept"


@pytest.mark.parametrize(
    "goal",
    [
        "bayes_net(M), sample_model(M, 60, X, [])",
        "bayes_net(M), posteriors(M, [], X, [method(prior), samples(100_000)])",
        "markov_chain(M), sample_model(M, 99, X, [])",
        "hmm(M), particle_filter(M, [x, y, x, x], X, [])",
    ],
)
def test_set_random_makes_a_run_without_a_seed_repeat(kb, goal):
    first, again, other = (kb.once(f"set_random(seed({n})), {goal}")["X"] for n in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("read", [sat.read_dimacs, BayesNet.read, search.Grid.read])
def test_a_missing_file_is_an_os_error_and_a_bad_one_an_input_error(read, tmp_path):
    with pytest.raises(FileNotFoundError):
        read(tmp_path / "file")
    (tmp_path / "file").write_bytes(b"\n\xe9t\xe9")
    with pytest.raises(InputError, match="file:2: "):
        read(tmp_path / "file")


@pytest.mark.parametrize("name", ["read_dimacs", "read_bif"])
def test_a_missing_file_is_an_existence_error_in_prolog(kb, name, tmp_path):
    with pytest.raises(ExistenceError, match="missing"):
        kb.holds("call(Name, File, _)", Name=name, File=str(tmp_path / "missing"))


def test_a_time_limit_inside_a_python_predicate_holds_for_its_queries():
    kb = KnowledgeBase()

    @kb.predicate
    def gives_up() -> bool:
        with pytest.raises(BudgetExceeded), time_limit(0.01):
            kb.holds("repeat, fail")
        return True

    assert kb.holds("gives_up", timeout=30)
