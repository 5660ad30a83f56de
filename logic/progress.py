"""A progress bar for long runs. It goes to standard error, and only if that is a terminal."""

import sys
from time import monotonic
from typing import Any, Self

DELAY = 1.0
"""The seconds before a bar appears. A shorter run shows nothing, and never imports rich."""
INTERVAL = 0.1


class Progress:
    """Use as `with Progress("sampling", total, progress) as bar: ... bar.advance(done)`.

    `total` is None if it is not known. `shown` is the caller's own `progress=` argument.
    """

    def __init__(self, task: str, total: float | None = None, shown: bool = True) -> None:
        self._task = task
        self._total = total
        self._done: float = 0
        self._shown = shown and sys.stderr is not None and sys.stderr.isatty()
        self._due = monotonic() + DELAY
        self._display: Any = None

    def advance(self, amount: float = 1, note: str = "") -> None:
        """Count work done. `note` is plain text to stand after the bar."""
        self._done += amount
        if self._shown and (now := monotonic()) >= self._due:
            self._due = now + INTERVAL
            if self._display is None:
                self._open()
            task = self._display.task_ids[0]
            self._display.update(task, completed=self._done, note=note, refresh=True)

    def _open(self) -> None:
        from rich import console, progress

        self._display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(text_format_no_percentage="{task.completed:,.0f}"),
            progress.TimeRemainingColumn(),
            progress.TextColumn("{task.fields[note]}", markup=False),
            console=console.Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._display.add_task(self._task, total=self._total, note="")
        self._display.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._display is not None:
            self._display.stop()
