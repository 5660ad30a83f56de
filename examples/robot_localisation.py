"""A robot with noisy wall sensors finds out where it is. Noisier ones cost it steps."""

from statistics import fmean

from logic.robot import Robot

robot = Robot("Logic-NoisyMaze-v0", noise=0.2, seed=2)
for _ in range(10):
    belief = robot.scene().belief
    truth = tuple(map(int, robot.simulation.world.agent_pos))
    print(f"at {truth}, which it gives {belief[truth]:.2f}; it goes {robot.step()}")
print(robot.scene())

for noise in (0, 0.2, 0.4):
    robot = Robot("Logic-NoisyMaze-v0", noise=noise)
    least = robot.expected()["steps_if_not_lost"]
    steps = fmean(len(robot.run(seed).actions) for seed in range(30))
    print(f"noise {noise}: {steps:.1f} steps, against {least:.1f} if it knew its place")
