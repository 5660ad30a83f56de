"""Game search, against worked problems L3 and L4 and a plain recursive minimax."""

import random
import subprocess
import sys
from collections import Counter
from itertools import product

import pytest

from logic import BudgetExceeded, KnowledgeBase, PrologError, Term
from logic.search import Game, best_move

TREE = ((3, 12, 8), (2, 4, 6), (14, 5, 2))


def branches(node):
    return node if type(node) is tuple else ()


def rules(text="", file=None):
    kb = KnowledgeBase()
    kb.load(f":- use_module(library(search)).\n{text}")
    if file:
        kb.consult(file)
    return kb


def test_l3_alpha_beta_skips_only_4_and_6():
    seen = []
    decision = best_move(Game(branches, lambda leaf: seen.append(leaf) or leaf), TREE)
    assert (decision.state, decision.value) == (TREE[0], 3)
    assert seen == [3, 12, 8, 2, 14, 5, 2]


def test_l3_with_chance_in_place_of_min():
    def chance(node):
        return [(leaf, 1 / 3) for leaf in node] if node in TREE else ()

    averaged = best_move(Game(branches, int), TREE, strategy="expectimax")
    thrown = best_move(Game(branches, int, chance=chance, player=lambda _: "max"), TREE)
    assert [averaged.value, thrown.value] == pytest.approx([7.66667] * 2, rel=1e-5)


def test_l3_as_rules():
    kb = rules("move(L, N) :- is_list(L), member(N, L).  score(V, V).")
    goal = "best_move(move, score, T, inf, Next, V, [strategy(S)])"
    for strategy, value in (("alphabeta", 3), ("minimax", 3), ("expectimax", 23 / 3)):
        answer = kb.once(goal, T=list(map(list, TREE)), S=strategy)
        assert (answer["Next"], answer["V"]) == ([3, 12, 8], pytest.approx(value))


@pytest.mark.parametrize(("strategy", "nodes"), [("minimax", 549_946), ("alphabeta", 18_297)])
def test_l4_tic_tac_toe_is_a_draw(strategy, nodes):
    goal = "start(S), best_move(move, score, S, inf, _, V, [strategy(K), statistics(Work)])"
    answer = rules(file="kb/tictactoe.pl").once(goal, K=strategy)
    assert answer["V"] == 0
    assert Term("nodes", nodes) in answer["Work"]


def test_l4_the_games_and_positions_of_tic_tac_toe():
    kb = rules(
        """
        end(S, End) :- ( move(S, N) *-> end(N, End) ; End = S ).
        winner(W) :- start(S), end(S, P-B), score(P-B, V), ( V < 0 -> other(P, W) ; W = none ).
        :- table position/1.
        position(S) :- start(S).
        position(N) :- position(S), move(S, N).
        """,
        "kb/tictactoe.pl",
    )
    winners = Counter(kb.once("findall(W, winner(W), L)")["L"])
    assert winners == {"x": 131_184, "o": 77_904, "none": 46_080}
    boards = [answer["B"] for answer in kb.query("position(_-B)")]

    def images(b):
        for _ in range(4):
            b = [b[n] for n in (6, 3, 0, 7, 4, 1, 8, 5, 2)]
            yield from (tuple(b), tuple(b[6:] + b[3:6] + b[:3]))

    assert (len(boards), len({min(images(board)) for board in boards})) == (5478, 765)


@pytest.mark.parametrize("seed", range(40))
def test_no_option_changes_the_value_of_a_random_game(seed):
    r = random.Random(seed)
    moves = [r.sample(range(n + 1, 24), min(r.randint(n < 9, 4), 23 - n)) for n in range(24)]
    scores = [r.randint(-9, 9) for _ in moves]
    dice = {n for n in range(1, 24) if seed % 2 and moves[n] and r.random() < 0.2}
    sides = [r.random() < 0.5 for _ in moves] if seed % 3 == 0 else None

    def value(n, depth, is_ours, averages):
        def through(m, passes, left):
            passes = passes if sides is None else sides[m] != sides[n]
            return (-1 if passes else 1) * value(m, left, is_ours != passes, averages)

        if n in dice:
            return sum(through(m, False, depth) for m in moves[n]) / len(moves[n])
        if not depth or not moves[n]:
            return scores[n]
        values = [through(m, True, depth - 1) for m in moves[n]]
        return sum(values) / len(values) if averages and not is_ours else max(values)

    def chance(n):
        return [(m, 1 / len(moves[n])) for m in moves[n]] if n in dice else ()

    for depth, strategy, order, table, limit in product(
        (1, 3, 30),
        ("alphabeta", "minimax", "expectimax"),
        (None, scores.__getitem__),
        (False, True),
        (None, 100),
    ):
        game = Game(
            moves.__getitem__,
            scores.__getitem__,
            order=order,
            chance=chance if dice else None,
            player=sides and sides.__getitem__,
        )
        found = best_move(game, 0, depth, strategy, table=table, move_time=limit)
        assert found.value == pytest.approx(value(0, depth, True, strategy == "expectimax"))


def test_options_agree_over_rules_while_the_heap_is_collected():
    kb = rules(file="kb/connect4.pl")
    kb.program.collect_always = True
    values = {
        kb.once(f"start(S), best_move(move, score, S, 3, _, V, [{options}])")["V"]
        for options in ("", "strategy(minimax)", "order(score), table(true)", "move_time(60)")
    }
    assert len(values) == 1


def test_a_time_limit_gives_a_move_and_a_budget_gives_none():
    endless = Game(lambda n: (2 * n, 2 * n + 1), lambda n: n % 7)
    decision = best_move(endless, 1, move_time=0.02)
    assert decision.depth > 1
    assert decision.value == best_move(endless, 1, decision.depth).value
    with pytest.raises(BudgetExceeded):
        best_move(endless, 1, 60, steps=1000)
    with pytest.raises(BudgetExceeded):
        rules(file="kb/connect4.pl").once("start(S), best_move(move,score,S,40,_,_)", timeout=0.05)


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("best_move(move, word, 1, 2, _, _)", "score must give a number"),
        ("best_move(move, none, 1, 2, _, _)", "score predicate failed"),
        ("best_move(move, word, 1, 0, _, _)", "positive_integer"),
        ("best_move(move, word, 1, 2, _, _, [tabel(true)])", "tabel"),
        ("best_move(move, word, 1, inf, _, _)", "needs a depth"),
        ("best_move(mvoe, word, 1, 2, _, _)", "did you mean move/2"),
    ],
)
def test_faulty_rules_are_named(goal, message):
    with pytest.raises(PrologError, match=message):
        rules("move(N, N).  word(_, high).  none(0, 0).").once(goal)


@pytest.mark.parametrize(
    ("file", "goal", "typed", "end"),
    [
        ("tictactoe", "play", "ten\n1\r\n2.\n 4\n", "I win."),
        ("tictactoe", "play(computer)", "QUIT\n", "or quit: "),
        ("connect4", "play(user, 0.02)", "1\n7\n1\n7\n2\n6\n2\n6\n1\n7\n" * 3, "I win."),
    ],
)
def test_a_game_at_the_terminal(file, goal, typed, end):
    command = [sys.executable, "-m", "repl", f"kb/{file}.pl", "-g", goal, "-t", "halt"]
    done = subprocess.run(command, input=typed, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.rstrip("\n").endswith(end)
