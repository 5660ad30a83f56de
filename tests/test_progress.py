import io
import sys

import pytest

from logic import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(monkeypatch, stream, wanted=True, delay=0, total=4):
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "DELAY", delay)
    monkeypatch.setenv("TERM", "xterm")
    with progress.Progress("[red]counting", total, wanted) as bar:
        bar.advance(3, "[/left]")
    return stream.getvalue()


@pytest.mark.parametrize(("total", "figure"), [(4, "75%"), (None, "3")])
def test_a_terminal_shows_the_task_and_note_as_plain_text(monkeypatch, total, figure):
    text = shown(monkeypatch, Terminal(), total=total)
    assert all(part in text for part in ("[red]counting", figure, "[/left]"))


def test_a_pipe_a_short_run_and_a_refusal_show_nothing(monkeypatch):
    assert shown(monkeypatch, io.StringIO()) == ""
    assert shown(monkeypatch, Terminal(), delay=1000) == ""
    assert shown(monkeypatch, Terminal(), wanted=False) == ""
