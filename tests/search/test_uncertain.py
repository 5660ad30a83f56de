"""AND-OR, belief-state and online search, against worked problems and brute force."""

import random
from itertools import count, pairwise, product
from math import inf

import pytest

from logic import BudgetExceeded, KnowledgeBase, PrologError
from logic.search import (
    BeliefSpace,
    LRTAStar,
    OnlineDFS,
    UncertainWorld,
    and_or_search,
    contingent_search,
    reachable,
    sensorless_search,
)

STATES = [(place, dirt) for place in "LR" for dirt in ("LR", "L", "R", "")]


def reliable(state, action):
    place, dirt = state
    return [(place, dirt.replace(place, "")) if action == "Suck" else (action[0], dirt)]


def erratic(state, action):
    place, dirt = state
    other = (place, "" if place in dirt else "".join(sorted(dirt + place)))
    return reliable(state, action) + [other] * (action == "Suck")


def slippery(state, action):
    return reliable(state, action) + [state] * (action != "Suck")


def vacuum(results, **senses):
    return UncertainWorld(
        lambda _: ["Right", "Left", "Suck"], results, lambda s: not s[1], **senses
    )


def table_world(table, goals, **senses):
    return UncertainWorld(table.get, lambda s, a: table[s][a], goals.__contains__, **senses)


def random_table(draw, size, actions="ab"):
    def results():
        return draw.sample(range(size), draw.choice([0, 1, 1, 1, 1, 2, 2, 2]))

    return {state: {action: results() for action in actions} for state in range(size)}


def succeeds(plan, world, starts, senses):
    """Whether every run of the plan stays in it and can still end, and ends only at a goal."""
    arcs, waiting = {}, [(plan.first[seen], state) for state in starts for seen in senses(state)]
    for step, state in waiting:
        if (step, state) not in arcs:
            results = world.results(state, step.action) if step.next else []
            assert results or (not step.next and world.is_goal(state))
            arcs[step, state] = [(step.next[seen], to) for to in results for seen in senses(to)]
            waiting += arcs[step, state]
    ending = {node for node in arcs if not arcs[node]}
    while more := {node for node in arcs if ending.intersection(arcs[node])} - ending:
        ending |= more
    return len(ending) == len(arcs)


def least_depth(table, goals, start):
    solved = set(goals)
    for depth in range(len(table) + 1):
        if start in solved:
            return depth
        solved |= {s for s in table if any(to and solved >= set(to) for to in table[s].values())}
    return None


def chance_suffices(table, goals, starts, senses):
    """Whether acting at random, among some actions for each belief, is sure to succeed."""

    def parts(states):
        seen = {each for state in states for each in senses(state)}
        return [frozenset(state for state in states if each in senses(state)) for each in seen]

    after, waiting = {}, parts(starts)
    for belief in waiting:
        if belief not in after:
            legal = [a for a in "ab" if all(table[state][a] for state in belief)]
            after[belief] = {a: parts({t for s in belief for t in table[s][a]}) for a in legal}
            waiting += [each for beliefs in after[belief].values() for each in beliefs]
    good = set(after)
    while True:
        lucky = {(belief, state) for belief in good if belief <= goals for state in belief}
        for _, belief in product(range(len(after) * len(table)), good):
            for action, beliefs in after[belief].items():
                lucky |= {
                    (belief, state)
                    for state in belief
                    if good >= set(beliefs) and lucky & set(product(beliefs, table[state][action]))
                }
        kept = {belief for belief in good if all((belief, state) in lucky for state in belief)}
        if kept == good:
            return good >= set(parts(starts))
        good = kept


def test_l5_the_sensorless_vacuum():
    world = vacuum(reliable)
    problem = BeliefSpace(world).problem(STATES)
    assert len(reachable([problem.start], problem.successors).states) == 12
    for strategy in ("astar", "bfs", "iddfs"):
        plan = sensorless_search(world, STATES, strategy)
        assert plan.actions in (
            ["Right", "Suck", "Left", "Suck"],
            ["Left", "Suck", "Right", "Suck"],
        )
        assert [len(belief) for belief in plan.beliefs] == [8, 4, 2, 2, 1]
    assert len(sensorless_search(world, STATES, heuristic=lambda s: len(s[1])).actions) == 4
    assert sensorless_search(vacuum(erratic), STATES) is None


def test_l6_the_erratic_vacuum():
    plan = and_or_search(vacuum(erratic), ("L", "LR"))
    assert plan.policy == {("L", "LR"): "Suck", ("L", "R"): "Right", ("R", "R"): "Suck"}
    assert str(plan) == "Suck\nif ('L', 'R'):\n  Right\n  Suck\nif ('L', ''):\n  done"
    assert (plan.depth, plan.is_cyclic) == (3, False)
    assert "Suck" in plan.diagram().dot()


def test_l6_the_slippery_vacuum_needs_a_loop():
    assert and_or_search(vacuum(slippery), ("L", "LR")) is None
    plan = and_or_search(vacuum(slippery), ("L", "LR"), cyclic=True)
    assert str(plan) == "Suck\nL1: Right\nif ('R', 'R'):\n  Suck\nif ('L', 'R'):\n  go to L1"
    seen = [("L", "LR"), ("L", "R"), ("L", "R"), ("R", "R"), ("R", "")]
    assert list(map(plan.agent(), seen)) == ["Suck", "Right", "Right", "Suck", None]
    with pytest.raises(ValueError, match="does not foresee"):
        plan.agent()(("R", "L"))


def test_l7_learning_real_time_search():
    def steps(state):
        return [step for step in (-1, 1) if 0 <= state + step <= 6]

    estimates = [8, 9, 2, 2, 4, 3, 0]
    agent = LRTAStar(steps, lambda state: state == 6, estimates.__getitem__, result=int.__add__)
    walk = agent.walk(2, int.__add__)
    assert (walk.states, walk.cost / 4, walk.reached) == ([2, 3, 2, 3, 4, 5, 6], 6 / 4, True)
    assert [agent.estimates.get(s, h) for s, h in enumerate(estimates)] == [8, 9, 5, 5, 4, 1, 0]


@pytest.mark.parametrize("strategy", ["bfs", "dfs"])
def test_and_or_plans_agree_with_brute_force(strategy):
    draw, kinds = random.Random(1), set()
    for _ in range(400):
        table = random_table(draw, draw.randint(2, 8))
        world, depth = table_world(table, {1}), least_depth(table, {1}, 0)
        plan = and_or_search(world, 0, strategy)
        assert (plan is None) == (depth is None)
        if plan:
            assert succeeds(plan, world, [0], lambda state: [state])
            assert plan.depth == depth if strategy == "bfs" else depth <= plan.depth < inf
        plan = and_or_search(world, 0, strategy, cyclic=True)
        assert (plan is not None) == chance_suffices(table, {1}, [0], lambda state: [state])
        assert plan is None or succeeds(plan, world, [0], lambda state: [state])
        kinds.add(plan and plan.is_cyclic)
    assert kinds == {None, False, True}


def test_plans_over_beliefs_succeed_from_every_state_that_is_possible():
    draw, kinds = random.Random(2), set()
    for _ in range(500):
        size = draw.randint(3, 5)
        table, starts = random_table(draw, size), draw.sample(range(size), 2)
        senses = {state: draw.choice(["x", "x", "y", "xy"]) for state in table} | {1: "g"}
        world = table_world(table, {1}, percepts=senses.get)
        plan = contingent_search(world, starts, draw.choice(["bfs", "dfs"]), cyclic=True)
        assert (plan is not None) == chance_suffices(table, {1}, starts, senses.get)
        assert plan is None or succeeds(plan, world, starts, senses.get)
        kinds.add(plan and plan.is_cyclic)
    assert kinds == {None, False, True}


def test_a_loop_takes_turns_between_the_actions_that_its_states_need():
    table = {"s": {"a": "sg", "b": "s"}, "t": {"a": "t", "b": "tg"}}
    world = table_world(table, {"g"}, percept=lambda state: state == "g")
    plan = contingent_search(world, "st", cyclic=True)
    assert set(map(plan.agent(), [False] * 4)) == {"a", "b"}
    with pytest.raises(ValueError, match="takes turns"):
        _ = plan.policy
    table["t"]["b"] = "t"
    assert contingent_search(world, "st", cyclic=True) is None


def test_a_belief_is_predicted_and_updated():
    space = BeliefSpace(vacuum(slippery, percept=lambda s: (s[0], s[0] in s[1])))
    predicted = space.predict([("L", "LR"), ("L", "L")], "Right")
    assert predicted == {("L", "LR"), ("L", "L"), ("R", "LR"), ("R", "L")}
    assert space.update(predicted, ("R", True)) == {("R", "LR")}
    assert sorted(map(len, space.observe(predicted).values())) == [1, 1, 2]


@pytest.mark.parametrize("strategy", ["bfs", "dfs"])
def test_a_long_plan_needs_no_recursion(strategy):
    world = UncertainWorld(lambda _: "a", lambda s, _: [s + 1, s + 2], lambda s: s >= 5000)
    plan = and_or_search(world, 0, strategy)
    assert plan.depth == 5000
    assert str(plan).count("go to") == 4998


def test_an_endless_space_gives_its_plan_or_spends_the_budget():
    world = UncertainWorld(lambda _: (2, 3), lambda s, a: [s * a, s], lambda s: s == 36)
    assert and_or_search(world, 1, cyclic=True).is_cyclic
    for budget in ({"steps": 100}, {"timeout": 0.02}):
        with pytest.raises(BudgetExceeded):
            and_or_search(world, 1, **budget)
    with pytest.raises(PrologError, match="frontier memory"):
        and_or_search(world, 1, memory=100_000)


def random_maze(draw, side=7):
    cells = {cell for cell in product(range(side), repeat=2) if draw.random() > 0.3} | {(0, 0)}

    def result(cell, step):
        beside = cell[0] + step[0], cell[1] + step[1]
        return beside if beside in cells else cell

    distances, level = {}, {(0, 0)}
    for distance in count():
        distances |= dict.fromkeys(level, distance)
        if not (level := {result(c, step) for c in level for step in STEPS} - set(distances)):
            return result, distances


STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]


@pytest.mark.parametrize("kind", [OnlineDFS, LRTAStar])
def test_an_online_agent_finds_the_goal_or_learns_that_it_cannot(kind):
    draw, outcomes = random.Random(3), set()
    for _ in range(60):
        result, distances = random_maze(draw)
        walk = kind(lambda _: STEPS, (5, 5).__eq__).walk((0, 0), result)
        assert walk.reached == ((5, 5) in distances) == (walk.states[-1] == (5, 5))
        assert walk.reached or set(walk.states) == set(distances)
        if kind is OnlineDFS:
            moves = [pair for pair in pairwise(walk.states) if pair[0] != pair[1]]
            assert max(map(moves.count, moves), default=0) <= 2
        outcomes.add(walk.reached)
    assert outcomes == {True, False}


def test_repeated_trials_of_lrta_end_on_a_shortest_path():
    draw = random.Random(4)
    for _ in range(10):
        result, distances = random_maze(draw)
        goal = max(distances, key=distances.get)
        agent = LRTAStar(lambda _: STEPS, goal.__eq__)
        assert [agent.walk((0, 0), result).cost for _ in range(60)][-1] == distances[goal]


def test_online_dfs_copes_with_actions_that_cannot_be_undone():
    arcs = {0: [1, 4], 1: [2], 2: [0, 3], 3: [1], 4: [5]}
    assert OnlineDFS(arcs.get, lambda s: s == 5).walk(0, lambda _, to: to).reached
    arcs = {0: [1], 1: [2, 4], 2: [3], 3: [0], 4: [5]}
    assert OnlineDFS(arcs.get, lambda s: s == 5).walk(0, lambda _, to: to).reached
    arcs = {0: [1], 1: [2], 2: [3, 4], 3: [5], 5: [1], 4: [6]}
    assert OnlineDFS(arcs.get, lambda s: s == 6).walk(0, lambda _, to: to).reached
    arcs = {0: [1, 3], 1: [2], 2: [1]}  # a trap
    for kind in (OnlineDFS, LRTAStar):
        assert not kind(arcs.get, lambda s: s == 3).walk(0, lambda _, to: to).reached


def test_an_endless_walk_spends_its_budget():
    with pytest.raises(BudgetExceeded):
        OnlineDFS(lambda _: [1], lambda _: False).walk(0, int.__add__, steps=50)
    with pytest.raises(ValueError, match="must be positive"):
        LRTAStar(lambda _: [1], lambda _: False, cost=lambda *_: 0).walk(0, int.__add__)


@pytest.fixture(scope="module")
def kb():
    kb = KnowledgeBase()
    kb.consult("kb/vacuum.pl")
    kb.load("""
        way(S, D) :- member(D, [-1, 1]), N is S + D, between(0, 6, N).
        go(S, D, N) :- N is S + D.
        h(S, H) :- nth0(S, [8, 9, 2, 2, 4, 3, 0], H).
        toll(_, _, _, 2).
        up(S, up, N) :- N is S + 1.
        rise(S, N, 1) :- N is S + 1.
        vague(_, go, _).
    """)
    yield kb
    assert not kb.program.machines


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("states(S), sensorless_search(reliable, S, all_clean, X)", "[right,suck,left,suck]"),
        (
            "and_or_search(erratic, w(left, dirty, dirty), all_clean, X)",
            "[suck,case([w(left,clean,dirty)-[right,suck],w(left,clean,clean)-[]])]",
        ),
        (
            "and_or_search(slippery, w(left, dirty, dirty), all_clean, X, [cyclic(true)])",
            "[suck,label(1),right,case([w(right,clean,dirty)-[suck],w(left,clean,dirty)-[goto(1)]])]",
        ),
        ("and_or_search(erratic, w(left, dirty, dirty), all_clean, _, [depth(X)])", "3"),
        ("states(S), contingent_search(reliable, underfoot, S, all_clean, _, [depth(X)])", "3"),
        (
            "online_agent(lrta, way, ==(6), A, [estimate(h), result(go)]), "
            "online_walk(A, go, 2, P), online_estimates(A, H), X = P-H",
            "[2,3,2,3,4,5,6]-[1-9,2-5,3-5,4-4,5-1,6-0]",
        ),
        (
            "online_agent(lrta, way, ==(6), A, [cost(toll)]), online_walk(A, go, 5, _), "
            "online_estimates(A, H), memberchk(5-X, H)",
            "2",
        ),
        ("online_agent(dfs, way, ==(3), A), online_walk(A, go, 2, X)", "[2,1,0,1,2,3]"),
        ("online_agent(dfs, way, ==(9), A), \\+ online_walk(A, go, 2, _), X = stuck", "stuck"),
    ],
)
def test_the_library_gives_the_worked_answers(kb, goal, expected):
    found = kb.once(f"{goal}, format(atom(Text), '~w', [X])", timeout=5)
    assert found["Text"] == expected


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ("and_or_search(erratic, _, all_clean, _)", "unbound"),
        ("and_or_search(vague, a, all_clean, _)", "unbound"),
        ("and_or_search(erratic, a, all_clean, _, [loops(true)])", "loops"),
        ("sensorless_search(reliable, [], all_clean, _)", "at least one state"),
        ("contingent_search(up, underfoot, [0], all_clean, _)", "gives no percept"),
        ("online_step(nobody, 0, _)", "online_agent"),
        ("online_agent(dfs, way, ==(6), A), online_walk(A, reliable, 2, _)", "result"),
    ],
)
def test_the_library_names_a_fault(kb, goal, cause):
    with pytest.raises(PrologError, match=cause):
        kb.once(goal)


@pytest.mark.parametrize(
    "search",
    [
        "and_or_search(up, 0, ==(-1), _)",
        "sensorless_search(up, [0], ==(-1), _)",
        "search(bfs, rise, 0, ==(-1), _, _)",
    ],
)
def test_a_time_limit_stops_a_search(kb, search):
    found = kb.once(f"catch(call_with_time_limit(0.02, {search}), Ball, true)", timeout=5)
    assert found["Ball"] == "time_limit_exceeded"
