"""Planning and Q-learning take the edge of the cliff. SARSA allows for its own slips."""

import gymnasium

from logic.mdp import MDP, q_learning, sarsa

START = 36

cliff = MDP.from_gymnasium(gymnasium.make("CliffWalking-v1"), discount=1)
print(f"the best route earns {cliff.solve().value(START):g}")

for learn in q_learning, sarsa:
    learnt = learn(cliff, episodes=5000, rate=0.1, seed=1)
    exploring = learnt.returns[-1000:].mean()
    print(f"\n{learn.__name__} earns {exploring:.1f} while it explores:")
    for row in learnt.policy[:START].reshape(3, 12):
        print(" ".join("^>v<"[action] for action in row))
