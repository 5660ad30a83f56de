import sys
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from logic.diagram import Diagram
from logic.extras import MissingExtra


def texts(diagram):
    root = ElementTree.fromstring(diagram.svg())
    return [element.text for element in root.iter("{http://www.w3.org/2000/svg}text")]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.text("\\\"'<>&;#{}|[]-=nNGlamp1é字", min_size=1))
@example("<b>bold</b>")
@example('"]; a -> b [label="')
@example("&amp;&#65;\\N\\")
def test_a_label_shows_as_the_text_that_it_holds(label):
    diagram = Diagram()
    diagram.edge(label, 1, label)
    assert sorted(texts(diagram)) == sorted([label, label, "1"])


def test_a_line_break_splits_a_label_and_control_characters_are_spelled_out():
    diagram = Diagram()
    diagram.node(0, "a\nb\x00\ud800")
    assert texts(diagram) == ["a", "b\\x00\\ud800"]


def test_nodes_with_one_label_stay_apart_and_an_edge_keeps_their_attributes():
    diagram = Diagram(rankdir="LR")
    diagram.node(1, "x", shape="box")
    diagram.node(2, "x")
    diagram.edge(1, 2)
    assert texts(diagram) == ["x", "x"]
    assert diagram.dot().count('shape="box"') == 1


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.dot", b"digraph"), ("a.SVG", b"<?xml"), ("a.png", b"\x89PNG"), ("a.pdf", b"%PDF")],
)
def test_the_suffix_chooses_the_format(tmp_path, name, start):
    diagram = Diagram()
    diagram.edge("a", "b")
    diagram.save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_an_unknown_suffix_lists_the_known_ones(tmp_path):
    with pytest.raises(ValueError, match=r"\.dot, \.gv, \.svg"):
        Diagram().save(tmp_path / "a.bmp")


def test_without_graphviz_the_error_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(MissingExtra, match=r"pip install 'horn-logic\[plot\]'"):
        Diagram().svg()
    assert Diagram()._repr_svg_() is None
