"""Observations as facts, with a memory of what was seen before.

Each fact has a subject, such as a cell or the pose. An observation replaces the facts of the
subjects that it shows, and only those that differ go on to the knowledge base.
"""

import re
from collections.abc import Hashable, Iterable
from functools import cache
from typing import Any

import numpy as np
from minigrid.core.constants import IDX_TO_COLOR, IDX_TO_OBJECT, OBJECT_TO_IDX, STATE_TO_IDX

from logic.robot.maps import STEPS, Tile
from logic.robot.worlds import NoisyMaze, Slippery, TextWorld
from logic.syntax.terms import Term

HEADINGS = ("east", "south", "west", "north")
PORTABLE = ("key", "ball", "box")
HANDLING = ("pickup", "drop", "toggle")
DOOR_STATES = {number: state for state, number in STATE_TO_IDX.items()}

# A code is MiniGrid's three numbers for a cell, as the bytes of one. That of an unseen cell is 0.
PACKING = np.array([1 << 16, 1 << 8, 1])
EMPTY = OBJECT_TO_IDX["empty"] << 16


def unpacked(code: int) -> tuple[int, int, int]:
    return code >> 16, code >> 8 & 255, code & 255


@cache
def described(code: int) -> tuple[str, str, str]:
    """The kind and colour of what is in a cell, and its state if it is a door."""
    kind, colour, state = unpacked(code)
    return IDX_TO_OBJECT[kind], IDX_TO_COLOR[colour], DOOR_STATES.get(state, "open")


@cache
def _ground(code: int) -> str:
    """What a cell is, whatever lies on it."""
    kind = described(code)[0]
    return "floor" if kind in (*PORTABLE, "empty") else kind


def _can_enter(code: int) -> bool:
    kind, _, state = described(code)
    return kind not in (*PORTABLE, "wall") and (kind != "door" or state == "open")


@cache
def _offsets(side: int, heading: int) -> list[Tile]:
    """From the robot to each cell of a view, in which it stands mid-way along the last row."""
    dx, dy = STEPS[heading]
    return [
        (dx * ahead - dy * right, dy * ahead + dx * right)
        for right in range(-(side // 2), side // 2 + 1)
        for ahead in reversed(range(side))
    ]


class Perception:
    """What the robot knows of one episode.

    With only its view, it counts cells from where it started, (0, 0), and works out its place from
    its own moves. With the full map, the coordinates are the simulator's.
    """

    def __init__(self, world: Any, full_map: bool) -> None:
        self.codes: dict[Tile, int] = {}
        self.place: Tile | None = None
        self.heading = 0
        self._world = world
        self._is_ours = isinstance(world, TextWorld)
        self._floors: dict[str, str] = world.FLOORS if self._is_ours else {}
        self._knows_place = full_map or isinstance(world, Slippery)
        self.has_map = self._knows_place or isinstance(world, NoisyMaze)
        self._whole: Any = None
        self._mission: str | None = None
        self._held = EMPTY
        self._surprises: list[Tile] = []
        self._facts: dict[Hashable, list[Term]] = {}
        self._gone: list[Term] = []
        self._new: list[Term] = []
        if self._is_ours:
            self.tell("laws", world.facts())

    def facts(self) -> list[Term]:
        return [fact for facts in self._facts.values() for fact in facts]

    def changes(self) -> tuple[list[Term], list[Term]]:
        """The facts that have ceased to hold since the last call, and those that have come to."""
        changes, self._gone, self._new = (self._gone, self._new), [], []
        return changes

    def tell(self, subject: Hashable, facts: list[Term]) -> None:
        """Make these the facts of a subject, at most once between calls of `changes`."""
        before = self._facts.get(subject)
        self._facts[subject] = facts
        if not before:
            self._new += facts
        elif before != facts:
            self._gone += before  # all of them, so that the facts stay in their order
            self._new += facts

    def observe(self, observation: dict[str, Any], action: str | None) -> None:
        """Take in what followed an action, or the first observation."""
        self._surprises = []
        if self._knows_place:
            self._read_state(action)
        elif self.has_map:
            self._read_map(action)
        else:
            self._read_view(observation, action)
        if self.place is not None:
            self.tell("pose", [Term("pose", *self.place, HEADINGS[self.heading])])
            if ("visited", self.place) not in self._facts:
                self.tell(("visited", self.place), [Term("visited", *self.place)])
        if "walls" in observation:
            signs = [("free", "wall")[each] for each in observation["walls"].tolist()]
            self.tell("sensed", [Term("sensed", *p) for p in zip(HEADINGS, signs, strict=True)])
        if observation["mission"] != self._mission:
            self._mission = str(observation["mission"])
            self.tell("mission", [Term("mission", re.findall(r"\w+", self._mission.lower()))])
        self.tell("surprise", [Term("surprise", *tile) for tile in self._surprises])

    def _read_state(self, action: str | None) -> None:
        world = self._world
        self.place = int(world.agent_pos[0]), int(world.agent_pos[1])
        self.heading = int(world.agent_dir)
        self._hold(int(PACKING @ world.carrying.encode()) if world.carrying else EMPTY)
        self._read_map(action)

    def _read_map(self, action: str | None) -> None:
        if action is not None and isinstance(self._world, NoisyMaze | Slippery):
            return  # nothing in them ever changes
        whole = self._world.grid.encode() @ PACKING
        ys, xs = np.nonzero((whole != self._whole).T)
        self._whole = whole
        tiles = zip(xs.tolist(), ys.tolist(), strict=True)
        self._learn(zip(tiles, whole[xs, ys].tolist(), strict=True), action)

    def _read_view(self, observation: dict[str, Any], action: str | None) -> None:
        side, self.heading = len(observation["image"]), int(observation["direction"])
        view = (observation["image"] @ PACKING).ravel().tolist()
        if not self._is_ours:  # MiniGrid shows what is carried in place of the cell underfoot
            middle = side // 2 * side + side - 1
            self._hold(view[middle])
            view[middle] = 0 if self.codes else EMPTY
        place = self.place or (0, 0)
        ahead = self._ahead(place)
        moved = action in ("forward", *HEADINGS) and _can_enter(self.codes.get(ahead, EMPTY))
        self.place = ahead if moved else place
        news = self._news(view, side, self.place)
        if moved and (misfits := self._misfits(news)):  # something may have got in the way
            unmoved = self._news(view, side, place)
            if self._misfits(unmoved) < misfits:
                self.place, news = place, unmoved
                self._surprises.append(place)
        self._learn(news, action)

    def _ahead(self, place: Tile) -> Tile:
        dx, dy = STEPS[self.heading]
        return place[0] + dx, place[1] + dy

    def _news(self, view: list[int], side: int, place: Tile) -> list[tuple[Tile, int]]:
        """The cells of a view from this place that are not as remembered."""
        (x, y), remembered = place, self.codes.get
        return [
            (tile, code)
            for (dx, dy), code in zip(_offsets(side, self.heading), view, strict=True)
            if code and remembered(tile := (x + dx, y + dy)) != code
        ]

    def _misfits(self, news: list[tuple[Tile, int]]) -> int:
        """How many of them would have a wall, a door or the like come or go."""
        codes = self.codes
        return sum(tile in codes and _ground(codes[tile]) != _ground(code) for tile, code in news)

    def _learn(self, news: Iterable[tuple[Tile, int]], action: str | None) -> None:
        touched = self._ahead(self.place) if self.place and action in HANDLING else self.place
        for tile, code in news:
            if tile in self.codes and tile != touched:
                self._surprises.append(tile)
            self.codes[tile] = code
            self.tell(tile, self._cell_facts(tile, code))

    def kind_of(self, code: int) -> str:
        """What `cell/3` calls a cell."""
        kind, colour, _ = described(code)
        return self._floors.get(colour, kind) if kind == "floor" else _ground(code)

    def _cell_facts(self, tile: Tile, code: int) -> list[Term]:
        kind, colour, state = described(code)
        cell = Term("cell", *tile, self.kind_of(code))
        if kind in PORTABLE:
            return [cell, Term("object", *tile, Term(kind, colour))]
        return [cell, Term("door", *tile, colour, state)] if kind == "door" else [cell]

    def _hold(self, code: int) -> None:
        if code != self._held:
            self._held = code
            kind, colour, _ = described(code)
            self.tell("carrying", [Term("carrying", Term(kind, colour))] * (kind in PORTABLE))
