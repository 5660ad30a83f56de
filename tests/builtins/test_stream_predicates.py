"""What the stream predicates owe to the Python process that they run in."""

import io
import os
import pty
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from logic import BudgetExceeded, KnowledgeBase, PrologError


def command(goal):
    return [sys.executable, "-c", f"import logic; logic.KnowledgeBase().holds({goal!r})"]


def test_threads_capture_only_their_own_output():
    kb = KnowledgeBase()
    goal = "with_output_to(atom(A), forall(between(1, 5, _), (put_char(C), sleep(0.002))))"
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(lambda letter: kb.once(goal, C=letter)["A"], "abc"))
    assert found == ["aaaaa", "bbbbb", "ccccc"]


def test_a_spent_budget_ends_a_sleep_and_a_capture(capsys):
    kb = KnowledgeBase()
    with pytest.raises(BudgetExceeded):
        kb.holds("with_output_to(atom(_), sleep(1000))", timeout=0.05)
    kb.holds("format(after)")
    assert capsys.readouterr().out == "after"


def test_a_capture_without_end_runs_out_of_memory():
    kb = KnowledgeBase(stack_limit=1 << 20)
    with pytest.raises(PrologError, match="memory"):
        kb.holds("with_output_to(string(_), (repeat, tab(1000), fail))")


def test_a_file_that_is_never_closed_loses_nothing(tmp_path):
    subprocess.run(command("open(out, write, S), format(S, kept, [])"), cwd=tmp_path, check=True)
    assert (tmp_path / "out").read_text() == "kept"


def test_a_bad_option_leaves_the_file_as_it_was(tmp_path):
    path = tmp_path / "precious"
    path.write_text("kept")
    with pytest.raises(PrologError):
        KnowledgeBase().holds("open(F, write, _, [buffer(wrong)])", F=str(path))
    assert path.read_text() == "kept"


def test_temporary_files_go_with_the_process():
    goal = "tmp_file_stream(text, F, _), exists_file(F), format('~a', F)"
    path = subprocess.check_output(command(goal), text=True)
    assert path
    assert not os.path.exists(path)


def test_a_sandbox_cannot_read_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("ab"))
    kb = KnowledgeBase()
    assert kb.once("get_char(C)")["C"] == "a"
    kb.program.sandboxed = True
    with pytest.raises(PrologError, match="user_input"):
        kb.once("get_char(C)")


def test_a_terminal_gets_a_prompt_at_the_start_of_a_line():
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"a\nb\n")
    goal = "skip(10), format('name? '), get_char(C), put_char(C)"
    try:
        shown = subprocess.check_output(command(goal), stdin=terminal, timeout=20)
    finally:
        os.close(keyboard)
        os.close(terminal)
    assert shown == b"|: name? b"
