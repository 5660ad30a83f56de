import json
from pathlib import Path

import gymnasium
import pytest
from PIL import Image

EMPTY = "MiniGrid-Empty-5x5-v0"


def test_the_printed_actions_give_the_printed_reward(logic):
    name = "MiniGrid-DoorKey-8x8-v0"
    done = logic("sim", name, "--episodes", "3", "--seed", "40", "--json")
    episodes = [json.loads(line) for line in done.out.splitlines()]
    assert (done.status, [episode["seed"] for episode in episodes]) == (0, [40, 41, 42])
    assert done.err.startswith("3 of 3 succeeded")
    for episode in episodes:
        env = gymnasium.make(name)
        env.reset(seed=episode["seed"])
        assert sum(env.step(action)[1] for action in episode["actions"]) == episode["reward"] > 0


def test_what_the_rules_write_is_not_a_result(logic):
    rules = ":- writeln(loaded). action(left) :- writeln(thinking)."
    done = logic("sim", EMPTY, "--kb", "p.pl", "--max-steps", "2", "--json", program=rules)
    assert (done.status, json.loads(done.out)["actions"]) == (1, [0, 0])
    assert done.err.startswith("loaded\nthinking\n")


def test_the_bundled_rules_can_be_copied_and_changed(logic):
    bundled = logic("sim", EMPTY, "--show-kb").out
    rules = bundled.replace("\naction(Action)", "\naction(right) :- clock(0).\naction(Action)")
    done = logic("sim", EMPTY, "--kb", "p.pl", "--why", "1", program=rules)
    assert done.out.splitlines()[1].startswith("  right ")
    assert "action(right)  % p.pl:" in done.out


def test_the_summary_sets_the_runs_beside_what_was_expected(logic):
    assert "expected 0.705308" in logic("sim", "Logic-Slippery-v0", "--episodes", "5").err


def test_a_run_can_be_watched_and_saved(logic):
    done = logic("sim", EMPTY, "--watch", "--gif", "run.gif")
    assert ">>* * ##" in done.err
    assert "step 5: success, reward 0.955" in done.err
    with Image.open("run.gif") as picture:
        assert picture.n_frames == 6


def test_the_shell_opens_in_the_world(logic):
    done = logic("sim", EMPTY, "--shell", stdin="step(A).\npose(X, _, _).\nwhy_step(1).\n")
    assert "A = forward." in done.out
    assert "X = 1." in done.out
    assert "action(forward)  % kb/robot.pl" in done.out


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("MiniGrid-DorKey-8x8-v0", 2, "did you mean MiniGrid-DoorKey-8x8-v0"),
        ("lavacrossing", 2, "did you mean MiniGrid-LavaCrossing"),
        ("CartPole-v1", 2, "not a MiniGrid environment"),
        (f"{EMPTY} --kb p.pl", 2, "step 2: the rules pick an illegal action, fly"),
        (f"{EMPTY} --kb missing.pl", 2, "missing.pl"),
        (f"{EMPTY} --noise 0.1", 2, "has no option noise"),
        (f"{EMPTY} --gif run.png", 2, "must end in .gif"),
        (f"{EMPTY} --steps 300", 3, "step 1: the step budget is spent"),
        ("Logic-NoisyMaze-v0 --noise 2", 2, "from 0 to 1"),
        ("Logic-Slippery-v0 --map floor.txt", 2, "floor.txt:2"),
    ],
)
def test_bad_input_names_its_cause(logic, arguments, status, cause):
    Path("floor.txt").write_text("S..\n.G\n")
    done = logic("sim", *arguments.split(), program="action(left) :- clock(0). action(fly).")
    assert (done.status, done.out) == (status, "")
    assert cause in done.err
