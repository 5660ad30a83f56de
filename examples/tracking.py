"""Track a ghost through a noisy sensor: as it moves, by particles, and with hindsight."""

import numpy as np

from logic import KnowledgeBase
from logic.probability import HMM

kb = KnowledgeBase()
kb.consult("kb/ghost.pl")
model = HMM.from_facts(kb)
cells, colours = model.sample(5000, seed=1)

tracker = model.tracker()
beliefs = {
    "one reading at a time": np.array([tracker.update(colour) for colour in colours]),
    "by 20 particles": model.particle_filter(colours, 20, seed=1),
    "with hindsight": model.smooth(colours),
}
for way, rows in beliefs.items():
    guesses = np.array(model.states)[rows.argmax(axis=1)]
    print(f"{way}: the right cell {np.mean(guesses == cells):.0%} of the time")
print("it went by", cells[:10], "and Viterbi says", model.viterbi(colours)[0][:10])
