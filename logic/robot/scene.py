"""What the robot knows and plans at one moment, and its picture as text."""

from collections.abc import Iterator
from typing import NamedTuple

from logic.display import printable
from logic.robot.maps import STEPS, Tile
from logic.robot.perception import HEADINGS, described
from logic.robot.simulation import Simulation

ARROWS = ">v<^"
GROUND = {"wall": "##", "floor": ". ", "lava": "~~", "goal": "GG", "dirt": "::", "dock": "[]"}
LETTERS = {"key": "K", "ball": "O", "box": "B", "open": "_", "closed": "D", "locked": "L"}
INITIALS = {"grey": "e"}  # since green has the g
STYLES = {"wall": "bright_black", "lava": "dark_orange", "goal": "green", "dirt": "yellow"}
TERMINAL_COLOURS = {"grey": "grey62", "purple": "medium_purple"}
LEAST_BELIEF = 0.01


class Scene(NamedTuple):
    """`aim` and `plan` are those of `intention/2`, and `belief` has the cells of `belief/3`."""

    simulation: Simulation
    aim: str
    plan: list[str]
    belief: dict[Tile, float]

    def route(self) -> list[Tile]:
        """The cells along which the plan leads, from where the robot takes itself to be."""
        knows = self.simulation.perception
        place = knows.place or max(self.belief, key=self.belief.__getitem__, default=None)
        if place is None:
            return []
        route, heading = [place], knows.heading
        for action in self.plan:
            if action in HEADINGS:
                heading = HEADINGS.index(action)
            heading = (heading + (action == "right") - (action == "left")) % 4
            if action in ("forward", *HEADINGS):
                route.append((route[-1][0] + STEPS[heading][0], route[-1][1] + STEPS[heading][1]))
        return route

    def caption(self) -> list[str]:
        """The mission; and the step, with the aim or the outcome."""
        run = self.simulation
        state = f"{run.outcome}, reward {run.reward:.3f}" if run.outcome else self.aim
        if held := run.world.carrying:
            state += f"{'; ' * bool(state)}carrying the {held.color} {held.type}"
        progress = f"step {len(run.actions)}{': ' * bool(state)}{state}"
        return [printable(run.world.mission), printable(progress)]

    def marks(self) -> Iterator[tuple[str, str]]:
        """The pieces of the text, each with a style as `rich` names them."""
        knows, route = self.simulation.perception, set(self.route())
        xs, ys = zip(*knows.codes, strict=True)
        for y in range(min(ys), max(ys) + 1):
            last = max((x for x in range(min(xs), max(xs) + 1) if (x, y) in knows.codes), default=0)
            yield from (self._mark((x, y), route) for x in range(min(xs), last + 1))
            yield "\n", ""
        yield "\n".join(self.caption()), ""

    def _mark(self, tile: Tile, route: set[Tile]) -> tuple[str, str]:
        knows = self.simulation.perception
        if tile == knows.place:
            return ARROWS[knows.heading] * 2, "bold red"
        if tile not in knows.codes:
            return "  ", ""
        if (chance := self.belief.get(tile, 0)) >= LEAST_BELIEF:
            return f"{min(round(100 * chance), 99):02}", "bold red"
        kind, colour, state = described(knows.codes[tile])
        if letter := LETTERS.get(state if kind == "door" else kind):
            return letter + INITIALS.get(colour, colour[0]), TERMINAL_COLOURS.get(colour, colour)
        ground = knows.kind_of(knows.codes[tile])
        if tile in route and ground in ("floor", "dirt"):
            return "*" + GROUND[ground][1], "bold cyan"
        return GROUND.get(ground, "??"), STYLES.get(ground, "")

    def __str__(self) -> str:
        return "\n".join(map(str.rstrip, "".join(text for text, _ in self.marks()).splitlines()))
