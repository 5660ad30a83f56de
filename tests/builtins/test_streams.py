import contextlib
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logic.builtins.clause_text import take_clause
from logic.builtins.file_streams import FileStream
from logic.builtins.stream_table import Streams
from logic.builtins.streams import END_OF_FILE, StringInput, StringOutput
from logic.engine.errors import PrologError
from logic.syntax.terms import Term


class Trickle(io.BytesIO):
    """Gives three bytes at a time, so that characters straddle the blocks."""

    def read1(self, size):
        return super().read1(3)


def test_output_keeps_its_order_with_pythons_own():
    streams = Streams()
    with contextlib.redirect_stdout(io.StringIO()) as captured:
        streams.output.write("a")
        print("b", end="")
        streams.output.write("c")
    assert captured.getvalue() == "abc"


def test_redirection_affects_one_table_only(capsys):
    first, second, file = Streams(), Streams(), io.StringIO()
    first.redirect("user_output", file)
    first.output.write("first")
    second.output.write("second")
    assert (file.getvalue(), capsys.readouterr().out) == ("first", "second")


def test_closing_a_stream_hands_its_roles_back():
    streams = Streams()
    stream = streams.output = streams.aliases["user_error"] = streams.add(StringOutput())
    streams.close(stream)
    assert (streams.output, streams.error) == streams.standard[1:]
    with pytest.raises(PrologError) as caught:
        streams.find(stream)
    assert caught.value.term.args[0] == Term("existence_error", "stream", stream)


@settings(derandomize=True, deadline=None)
@given(st.text(), st.sampled_from(["utf8", "utf16le"]), st.lists(st.integers(0, 5)))
def test_reading_agrees_with_slicing_and_counts_bytes(text, encoding, sizes):
    codec = StringInput("")
    codec.set_encoding(encoding)
    stream = FileStream(Trickle(text.encode(codec.codec)), "read", encoding)
    at = 0
    for size in sizes:
        assert stream.peek(size) == stream.read(size) == text[at : at + size]
        at += size
        assert stream.get_code() == (ord(text[at]) if at < len(text) else END_OF_FILE)
        at += 1
        assert stream.position.offset == len(text[:at].encode(codec.codec))
        assert stream.position.line == 1 + text[:at].count("\n")


def test_a_byte_that_is_not_utf8_reads_as_the_replacement_character():
    stream = FileStream(io.BytesIO(b"a\xe9b"), "read")
    assert (stream.read(), stream.position.offset) == ("a\ufffdb", 3)


@pytest.mark.parametrize(
    "clause",
    [
        "a.",
        "X = 1.5.",
        "X =.. Y.",
        "a('. ', \". \", `. `).",
        "a('it''s. ', 'it\\'s. ', '\\x41\\', '\\\\').",
        "a(0'., 0'', 0''', 0'\\', 0'%, 0'\", 16'ff, a0).",
        "a % b. c\n.",
        "a /* b. /* c. */ d. */ .",
        "X = (+/*).",
    ],
)
@pytest.mark.parametrize("rest", ["", " b.", "\nb.", "% b."])
def test_a_clause_ends_at_its_own_full_stop(clause, rest):
    stream = StringInput(clause + rest)
    assert (take_clause(stream), stream.read()) == (clause, rest)


def test_a_clause_from_standard_input_leaves_later_lines_alone(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("a(\n1).\nfor python\n"))
    assert take_clause(Streams().input) == "a(\n1)."
    assert input() == "for python"
