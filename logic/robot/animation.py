"""A run as a GIF: the world as it is, beside what the robot knows of it and plans."""

from os import PathLike
from typing import Any

import numpy as np
from minigrid.core.grid import Grid
from minigrid.core.world_object import WorldObj
from PIL import Image, ImageDraw, ImageFont

from logic.robot.maps import Tile
from logic.robot.perception import unpacked
from logic.robot.scene import LEAST_BELIEF, Scene
from logic.robot.simulation import RobotError

PANEL = 288  # pixels, on the longer side
LEAST_TILE, LARGEST_TILE = 4, 32  # MiniGrid draws each new tile a pixel at a time
LEAST_WIDTH, MARGIN, LINE = 480, 10, 20
PAPER, UNSEEN, INK, PLAN, BELIEF = "#15181e", "#2a3350", "#e8e8e8", "#35d0ff", "#ff3030"
FRAME_MILLISECONDS, LAST_MILLISECONDS = 160, 1500
MOST_PIXELS = 1 << 28


class Animation:
    """Call it with each `Scene`, as `Robot.run(observer=...)` does, and then `save` it.

    Frames past 256 MB are left out, and counted in `dropped`.
    """

    def __init__(self) -> None:
        self.frames: list[Image.Image] = []
        self.dropped = 0
        self._durations: list[int] = []
        self._font = ImageFont.load_default(14)

    def __call__(self, scene: Scene) -> None:
        if self.frames and len(self.frames) * np.prod(self.frames[0].size) > MOST_PIXELS:
            self.dropped += 1
            return
        self.frames.append(self._frame(scene).quantize(255, dither=Image.Dither.NONE))
        is_last = scene.simulation.outcome is not None
        self._durations.append(LAST_MILLISECONDS if is_last else FRAME_MILLISECONDS)

    def save(self, path: str | PathLike[str]) -> None:
        if not self.frames:
            raise RobotError("the animation has no frames")
        first, *rest = self.frames
        first.save(path, "GIF", save_all=True, append_images=rest, duration=self._durations, loop=0)

    def _frame(self, scene: Scene) -> Image.Image:
        world = scene.simulation.world
        side = min(max(PANEL // max(world.width, world.height), LEAST_TILE), LARGEST_TILE)
        truth = Image.fromarray(world.get_frame(world.highlight, side))
        width = max(2 * truth.width + 3 * MARGIN, LEAST_WIDTH)
        frame = Image.new("RGB", (width, truth.height + 3 * LINE + 2 * MARGIN), PAPER)
        pen, top = ImageDraw.Draw(frame), LINE + MARGIN // 2
        panels = {"the world": truth, "what the robot knows and plans": _knowledge(scene, side)}
        for left, (title, panel) in zip(
            (MARGIN, (width + MARGIN) // 2), panels.items(), strict=True
        ):
            pen.text((left, MARGIN // 2), title, INK, self._font)
            frame.paste(panel, (left, top))
        for number, (line, ink) in enumerate(zip(scene.caption(), (INK, PLAN), strict=True)):
            pen.text((MARGIN, top + truth.height + MARGIN + number * LINE), line, ink, self._font)
        return frame


def _knowledge(scene: Scene, side: int) -> Image.Image:
    run, knows = scene.simulation, scene.simulation.perception
    panel = Image.new("RGB", (run.world.width * side, run.world.height * side), UNSEEN)

    def point(tile: Tile, inset: float = 0) -> Any:
        x, y = tile[0] + run.origin[0] + inset, tile[1] + run.origin[1] + inset
        return int(x * side), int(y * side)

    for tile, code in knows.codes.items():
        heading = knows.heading if tile == knows.place else None
        pixels = Grid.render_tile(WorldObj.decode(*unpacked(code)), heading, tile_size=side)
        panel.paste(Image.fromarray(pixels.astype(np.uint8)), point(tile))
    pen = ImageDraw.Draw(panel)
    if len(route := scene.route()) > 1:
        pen.line([point(tile, 0.5) for tile in route], PLAN, max(side // 10, 1), "curve")
        pen.circle(point(route[-1], 0.5), side / 7, PLAN)
    for tile, chance in scene.belief.items():
        if chance >= LEAST_BELIEF:
            pen.circle(point(tile, 0.5), side * 0.45 * chance**0.5, BELIEF)
    return panel
