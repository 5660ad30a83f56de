"""Colour the 48 contiguous states, whose borders are facts in a knowledge base."""

from logic import KnowledgeBase
from logic.csp import Model

kb = KnowledgeBase()
kb.consult("kb/colouring.pl")
borders = [(answer["A"], answer["B"]) for answer in kb.query("border(usa, A, B)")]
states = sorted({state for border in borders for state in border})


def colouring(colours: list[str]) -> Model:
    model = Model()
    colour = dict(zip(states, model.vars(states, colours), strict=True))
    for state, neighbour in borders:
        model.require(colour[state] != colour[neighbour])
    return model


print("Three colours cannot satisfy", colouring(["red", "green", "blue"]).conflict())
four = colouring(["red", "green", "blue", "yellow"])
print(f"Four can in {four.count():,} ways, such as", four.solve())
