"""The robot in MiniGrid's own worlds. The simulator's state is the oracle."""

import gymnasium
import pytest
from minigrid.core.world_object import Ball, Wall

from logic import BudgetExceeded, KnowledgeBase, PrologError, Term
from logic.robot import Animation, Robot, RobotError

HEADINGS = ["east", "south", "west", "north"]
FAMILIES = """DoorKey-8x8 DoorKey-16x16 LavaCrossingS9N2 LavaCrossingS11N5 UnlockPickup
    BlockedUnlockPickup KeyCorridorS3R3 KeyCorridorS6R3 SimpleCrossingS11N5 MultiRoom-N6""".split()


def replayed(name, episode):
    """The reward in a fresh simulator, where the last action must end the episode."""
    env, total = gymnasium.make(name), 0
    env.reset(seed=episode.seed)
    for number, action in enumerate(episode.actions, 1):
        _, reward, terminated, truncated, _ = env.step(action)
        total += reward
        underfoot = env.unwrapped.grid.get(*env.unwrapped.agent_pos)
        assert underfoot is None or underfoot.type != "lava"
        assert (terminated or truncated) == (number == len(episode.actions))
    return total


def mind(text):
    kb = KnowledgeBase()
    kb.load(f":- use_module(library(robot)).\n{text}")
    return kb


@pytest.mark.parametrize("family", FAMILIES)
def test_one_mind_succeeds_and_its_actions_replay(family):
    name = f"MiniGrid-{family}-v0"
    for robot, seeds in ((Robot(name), range(10)), (Robot(name, full_map=True), range(2))):
        for episode in map(robot.run, seeds):
            assert replayed(name, episode) == episode.reward > 0


@pytest.mark.parametrize("rules", ["kb/online_dfs.pl", "kb/lrta.pl"])
@pytest.mark.parametrize("family", ["LavaCrossingS9N2", "MazeS9"])
def test_online_search_drives_the_robot(family, rules):
    name = f"MiniGrid-{family}-v0"
    robot = Robot(name, rules)
    for episode in map(robot.run, range(4)):
        assert replayed(name, episode) == episode.reward > 0
    assert "choice(" in str(robot.why(len(episode.actions)))


@pytest.mark.parametrize("full_map", [False, True])
@pytest.mark.parametrize("family", ["KeyCorridorS4R3", "BlockedUnlockPickup", "LavaCrossingS9N2"])
def test_the_facts_agree_with_the_simulator_at_every_step(family, full_map):
    robot = Robot(f"MiniGrid-{family}-v0", seed=5, full_map=full_map)
    world, kb = robot.simulation.world, robot.kb
    left, top = (0, 0) if full_map else world.agent_pos
    while robot.step():
        x, y = world.agent_pos
        assert robot.pose == (x - left, y - top, HEADINGS[world.agent_dir])
        held = [Term(world.carrying.type, world.carrying.color)] if world.carrying else []
        assert [answer["T"] for answer in kb.query("carrying(T)")] == held
        for x, y, kind in map(dict.values, kb.query("cell(X, Y, Kind)")):
            there = world.grid.get(x + left, y + top)
            facts = kb.once("findall(_T, object(X, Y, _T), Things)", X=x, Y=y)["Things"]
            if there is None or there.can_pickup():
                assert kind == "floor"
                assert facts == ([Term(there.type, there.color)] if there else [])
            else:
                assert (kind, facts) == (there.type, [])
            if kind == "door":
                state = "open" if there.is_open else "locked" if there.is_locked else "closed"
                assert kb.holds("door(X, Y, C, S)", X=x, Y=y, C=there.color, S=state)


def test_the_robot_knows_only_what_it_has_seen():
    robot = Robot("MiniGrid-DoorKey-16x16-v0", seed=1)
    world, seen = robot.simulation.world, set()
    left, top = world.agent_pos
    for _ in range(30):
        visible = world.gen_obs_grid()[1]
        for x in range(16):
            for y in range(16):
                if (place := world.relative_coords(x, y)) and visible[place]:
                    seen.add((x - left, y - top))
        assert {(cell["X"], cell["Y"]) for cell in robot.kb.query("cell(X, Y, _)")} == seen
        robot.step()


@pytest.mark.parametrize("obstacle", [Wall, Ball])
def test_a_surprise_leads_to_a_new_plan(obstacle):
    robot = Robot("MiniGrid-Empty-6x6-v0")
    robot.step()
    robot.simulation.world.grid.set(3, 1, obstacle())  # just ahead, where it has seen only floor
    assert robot.step() == "forward"
    assert robot.kb.holds("surprise(2, 0)")
    assert robot.pose == (1, 0, "east")
    assert robot.run().outcome == "success"


@pytest.mark.parametrize(
    ("world", "rules"),
    [
        ("MiniGrid-UnlockPickup-v0", None),
        ("Logic-Cleaning-v0", None),
        ("Logic-NoisyMaze-v0", None),
        ("Logic-Slippery-v0", None),
        ("Logic-NoisyMaze-v0", "kb/wanderer.pl"),
    ],
)
def test_why_explains_any_action_and_changes_nothing(world, rules):
    robot = Robot(world, rules, max_steps=25)
    plain = robot.run(3)
    robot.reset(3)
    names = []
    while robot.episode.outcome is None:
        foretold = robot.why().goal
        names.append(robot.step())
        assert foretold == Term("action", names[-1])
    for step in (1, len(names) // 2, len(names)):
        assert robot.why(step).goal == Term("action", names[step - 1])
    assert robot.episode == plain


def test_why_refuses_a_step_that_the_mind_did_not_pick():
    robot = Robot("MiniGrid-Empty-5x5-v0")
    robot.act("left")
    with pytest.raises(RobotError, match="did not pick action 1"):
        robot.why(1)
    with pytest.raises(RobotError, match="no step 7"):
        robot.why(7)


@pytest.mark.parametrize(
    ("rules", "step", "cause"),
    [
        ("action(left) :- clock(N), N < 2.", 3, "pick no action"),
        ("act1on(left).", 1, "do not define action/1"),
        ("action(fly).", 1, "illegal action, fly"),
        ("action(_).", 1, "illegal action, an unbound variable"),
        ("action(left) :- cel(_, _, _).", 1, "unknown procedure cel/3"),
        ("action(left). on_percept :- clock(0).", 2, "on_percept/0 failed"),
    ],
)
def test_a_faulty_mind_stops_with_the_step_and_the_facts(rules, step, cause):
    robot = Robot("MiniGrid-Empty-5x5-v0", mind(rules))
    with pytest.raises(RobotError, match=f"(?s)^step {step}: .*{cause}.*pose.*cell") as stopped:
        robot.run()
    assert stopped.value.step == step
    assert Term("clock", step - 1) in stopped.value.facts


def test_a_mind_that_never_answers_spends_its_budget():
    robot = Robot("MiniGrid-Empty-5x5-v0", mind("action(X) :- action(X)."), steps=50_000)
    with pytest.raises(BudgetExceeded, match="step 1"):
        robot.run()


def test_a_mind_may_be_a_module(tmp_path):
    (tmp_path / "m.pl").write_text(
        ":- module(m, [action/1]). :- use_module(library(robot)).\n"
        "on_percept :- remember(turn, right). action(Side) :- memory(turn, Side)."
    )
    assert Robot("MiniGrid-Empty-5x5-v0", tmp_path / "m.pl").step() == "right"


def test_the_default_mind_is_never_a_stray_file(tmp_path, monkeypatch):
    (tmp_path / "kb").mkdir()
    (tmp_path / "kb" / "robot.pl").write_text("action(left).")
    monkeypatch.chdir(tmp_path)
    assert Robot("MiniGrid-Empty-5x5-v0").run().outcome == "success"


def test_rules_can_open_a_world_and_step_it():
    kb = KnowledgeBase()
    kb.consult("kb/robot.pl")
    with pytest.raises(PrologError, match="no world is open"):
        kb.holds("step")
    goal = 'open_world("MiniGrid-Empty-5x5-v0", [seed(1)]), act(left), step(A), run, outcome(O, _)'
    assert kb.once(goal) == {"A": "right", "O": "success"}
    with kb.capture() as output:
        assert kb.holds("why_step(2), outcome(success, _)")
    assert output.getvalue().startswith("action(right)")


def test_untrusted_rules_cannot_open_a_world():
    with pytest.raises(PrologError, match="sandbox"):
        KnowledgeBase(sandbox=True).holds(
            "use_module(library(robot)), open_world('Logic-Slippery-v0')"
        )


def test_an_animation_has_a_frame_for_each_step_and_draws_the_plan():
    animation = Animation()
    episode = Robot("MiniGrid-Empty-5x5-v0").run(observer=animation)
    assert len(animation.frames) == len(episode.actions) + 1
    first, *_, last = (frame.convert("RGB").crop((240, 25, 480, 185)) for frame in animation.frames)
    assert [(53, 208, 255) in {c for _, c in f.getcolors()} for f in (first, last)] == [True, False]
