"""Run the bundled mind, ask it why, and then give the robot a rule of our own."""

from logic import KnowledgeBase
from logic.robot import Robot

robot = Robot("MiniGrid-DoorKey-8x8-v0")
for episode in map(robot.run, range(3)):
    print(f"seed {episode.seed}: {episode.outcome} in {len(episode.actions)} steps")
print(robot.scene())
print(robot.why(1))

# Keep a hand on the left wall, and never mind a map.
kb = KnowledgeBase()
kb.load("""
    :- use_module(library(robot)).

    action(forward) :- did(left), free(ahead).
    action(left) :- free(left), \\+ did(right).
    action(forward) :- free(ahead).
    action(right).

    free(Side) :-
        pose(X0, Y0, Facing),
        ( Side == ahead -> Heading = Facing ; turn(Facing, Side, Heading) ),
        next_cell(Heading, X0, Y0, X, Y),
        cell(X, Y, Kind), memberchk(Kind, [floor, goal]).
""")
for name, mind in (("kb/robot.pl", None), ("the left hand", kb), ("kb/lrta.pl", "kb/lrta.pl")):
    episode = Robot("MiniGrid-MazeS9-v0", mind).run(1)
    print(f"{name}: {episode.outcome} in {len(episode.actions)} steps")
