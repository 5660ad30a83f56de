"""The shell in a pseudo-terminal, judged by what is on the screen."""

import os
import sys
import time

import pexpect
import pyte
import pytest

UP, CONTROL_C, CONTROL_D, CONTROL_R = "\x1b[A", "\x03", "\x04", "\x12"


class Shell:
    def __init__(self, folder):
        self.screen = pyte.Screen(100, 50)
        self.stream = pyte.Stream(self.screen)
        self.process = pexpect.spawn(
            sys.executable,
            ["-m", "repl", "kb/family.pl"],
            cwd=folder,
            env=os.environ | {"TERM": "xterm", "XDG_STATE_HOME": str(folder), "NO_COLOR": ""},
            dimensions=(50, 100),
            encoding="utf-8",
        )
        self.process.delaybeforesend = None
        self.screen.write_process_input = self.process.send
        self.type("", "?-")

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def type(self, keys, ending):
        """Press some keys, and wait until the screen ends with a text."""
        self.process.send(keys)
        deadline = time.monotonic() + 20
        while not self.text.endswith(ending):
            assert time.monotonic() < deadline, self.text
            try:
                self.stream.feed(self.process.read_nonblocking(65536, 0.5))
            except pexpect.TIMEOUT:
                continue

    def colour_of(self, text):
        row = max(n for n, line in enumerate(self.screen.display) if text in line)
        return self.screen.buffer[row][self.screen.display[row].index(text)].fg

    def leave(self, keys):
        self.process.send(keys)
        self.process.expect(pexpect.EOF)
        return self.process.wait()


@pytest.fixture
def shell(tmp_path):
    shell = Shell(tmp_path)
    yield shell
    shell.process.close(force=True)


def test_answers_come_one_at_a_time_with_no_prompt_after_the_last(shell):
    shell.type("parent(tom, X).\r", "\nX = bob")
    shell.type(";", "X = bob ;\nX = liz.\n\n?-")
    shell.type("numlist(1, 12, L) ; true.\r", "L = [1, 2, 3, 4, 5, 6, 7, 8, 9|...]")
    shell.type("w", "10, 11, 12]")
    shell.type("\r", "11, 12] .\n\n?-")
    shell.type("member(X, [a, b]).\r;", "X = a ;\nX = b.\n\n?-")
    shell.type("write(hello), fail.\r", "hello\nfalse.\n\n?-")
    assert shell.leave("halt(3).\r") == 3


def test_a_query_goes_on_to_its_full_stop_in_colour(shell):
    shell.type("Name = 'a.\r", "?- Name = 'a.\n|")
    shell.type("b', Y = 42 % why.\r.", "% why.\n|  .")
    assert [*map(shell.colour_of, ["Name", "'a.", "42"])] == ["cyan", "green", "magenta"]
    shell.type("\r", "Name = 'a.\\nb',\nY = 42.\n\n?-")


def test_history_is_kept_and_can_be_searched(shell, tmp_path):
    shell.type("X = needle.\r", "X = needle.\n\n?-")
    shell.type("Y = hay.\r", "Y = hay.\n\n?-")
    assert shell.leave(CONTROL_D) == 0
    again = Shell(tmp_path)
    again.type(UP, "?- Y = hay.")
    again.type(f"{CONTROL_R}need", "need")
    again.type("\r\r", "?- X = needle.\nX = needle.\n\n?-")
    assert again.leave(":quit\r") == 0


def test_tab_completes_predicates_files_and_commands(shell, tmp_path):
    (tmp_path / "my rules.pl").write_text("rule(1).")
    (tmp_path / "other.pl").write_text("")
    shell.type("grandp\t", "?- grandparent")
    shell.type("(pam, ann), atom_len\t", "atom_length")
    shell.type("(a, 1), !.\r", "true.\n\n?-")
    shell.type("[my\t", "['my rules.pl'")
    shell.type(", ot\t", ", other")
    shell.type("], use_module(library(ugr\t", "ugraphs")
    shell.type(")), rule(X).\r", "X = 1.\n\n?-")
    shell.type(":str\t", ":strategy")
    shell.type(" bf\t", ":strategy bfs")
    shell.type("\r", "[bfs] ?-")


def test_control_c_returns_to_the_prompt_with_everything_still_loaded(shell):
    shell.type("assertz(kept(1)), writeln(go), repeat, fail.\r", "\ngo")
    shell.type(CONTROL_C, "% interrupted\n\n?-")
    shell.type("half(typed", "half(typed")
    shell.type(CONTROL_C, "half(typed\n?-")
    shell.type("kept(X), parent(pam, Y).\r", "X = 1,\nY = bob.\n\n?-")


def test_clauses_are_typed_in_listed_and_reloaded(shell, tmp_path):
    shell.type("[user].\r", "|:")
    shell.type("twice(N, M) :- M is 2 * N.\r", "2 * N.\n|:")
    shell.type(CONTROL_D, "true.\n\n?-")
    shell.type("listing(twice).\r", "twice(N, M) :-\n    M is 2*N.\n\ntrue.\n\n?-")
    (file := tmp_path / "v.pl").write_text("v(1).")
    shell.type("[v], v(X).\r", "X = 1.\n\n?-")
    file.write_text("v(2).")
    shell.type("make, v(X).\r", "% reloaded v.pl\nX = 2.\n\n?-")
    shell.type("help(make), X = 3.\r", "X = 3.\n\n?-")
    assert "each file that has changed" in shell.text


def test_the_tracer_takes_single_keys(shell):
    shell.type("spy(mother/2).\r", "[debug] ?-")
    shell.type("mother(pam, bob).\r", " * Call: (1) mother(pam, bob) ?")
    shell.type(" ", "? creep\n   Call: (2) parent(pam, bob) ?")
    shell.type("l", " * Exit: (1) mother(pam, bob) ?")
    shell.type("a", "% aborted\n\n[trace] ?-")
    shell.type("nodebug.\r", "true.\n\n?-")


def test_tables_and_proofs_are_drawn(shell):
    shell.type(":table member(X, ['[red]a', b])\r", "% 2 answers\n\n?-")
    assert "│ '[red]a' │" in shell.text
    shell.type(":why mother(tom, bob)\r", "clauses matches\n\n?-")
    assert shell.colour_of("✗") == "red"
