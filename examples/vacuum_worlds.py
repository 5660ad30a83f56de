"""One vacuum cleaner, planned for blind, with an erratic motor, and with wheels that slip."""

from logic.search import UncertainWorld, and_or_search, contingent_search, sensorless_search

STATES = [(place, dirt) for place in "LR" for dirt in ("LR", "L", "R", "")]


def reliable(state, action):
    place, dirt = state
    yield (place, dirt.replace(place, "")) if action == "Suck" else (action[0], dirt)


def erratic(state, action):
    place, dirt = state
    yield from reliable(state, action)
    if action == "Suck":
        yield place, "" if place in dirt else "".join(sorted(dirt + place))


def slippery(state, action):
    yield from reliable(state, action)
    if action != "Suck":
        yield state


def vacuum(results):
    return UncertainWorld(
        lambda state: ("Suck", "Right", "Left"),
        results,
        lambda state: not state[1],
        percept=lambda state: f"{state[0]} is {'dirty' if state[0] in state[1] else 'clean'}",
    )


print("Blind:", *sensorless_search(vacuum(reliable), STATES).actions)
print("\nErratic:", and_or_search(vacuum(erratic), ("L", "LR")), sep="\n")
print("\nSlipping:", and_or_search(vacuum(slippery), ("L", "LR"), cyclic=True), sep="\n")
plan = contingent_search(vacuum(slippery), STATES[:4], cyclic=True)
print("\nSlipping, and seeing one square:", plan, sep="\n")
