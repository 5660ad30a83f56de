from pathlib import Path

from logic import KnowledgeBase
from logic.builtins.reference import page

ROOT = Path(__file__).parents[2]


def test_the_reference_page_is_what_make_reference_writes():
    assert (ROOT / "docs" / "reference.md").read_text(encoding="utf-8") == page()


def test_help_shows_a_builtin_and_a_library_predicate():
    kb = KnowledgeBase()
    with kb.capture() as output:
        assert kb.holds("help(atom_length), help(foldl/4)")
    assert "Text has Length characters." in output.getvalue()
    assert "foldl(:Goal, ?Xs, +State0, -State)" in output.getvalue()
