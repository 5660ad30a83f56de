import pytest

from logic import KnowledgeBase, LoadError, PrologError


def written(tmp_path, text, name="family.pl"):
    path = tmp_path / name
    path.write_text(text)
    return path


def test_every_syntax_error_is_reported_with_a_caret_and_later_clauses_load(tmp_path):
    path = written(tmp_path, "p(1).\np(tom, liz ann).\np(2).\np(]).\np(3).\n")
    kb = KnowledgeBase()
    with pytest.raises(LoadError) as raised:
        kb.consult(path)
    lines = str(raised.value).splitlines()
    assert lines[0].startswith(f"{path}:2:12: syntax error: ")
    assert lines[1:3] == ["    2 | p(tom, liz ann).", "      |            ^"]
    assert lines[3].startswith(f"{path}:4:3: syntax error: ")
    assert [answer["X"] for answer in kb.query("p(X)")] == [1, 2, 3]


def test_singletons_and_scattered_clauses_are_warned_of(tmp_path, capsys):
    path = written(tmp_path, "p(X, _Y).\nq(1).\np(a, b).\n")
    KnowledgeBase().consult(path)
    first, second = capsys.readouterr().err.splitlines()
    assert first.startswith(f"{path}:1:1: warning: singleton variable X;")
    assert second.startswith(f"{path}:3:1: warning: the clauses of p/2 are not together")


@pytest.mark.parametrize(
    ("goal", "suggestion"),
    [("parnet(_, _)", "parent/2"), ("parent(_)", "parent/2"), ("apend(_, _, _)", "append/3")],
)
def test_an_unknown_procedure_suggests_near_names(goal, suggestion):
    kb = KnowledgeBase()
    kb.consult("kb/family.pl")
    with pytest.raises(PrologError, match=f"unknown procedure .*; did you mean {suggestion}"):
        kb.holds(goal)


def test_consulting_a_file_again_replaces_what_it_defined(tmp_path):
    kb = KnowledgeBase()
    kb.consult(written(tmp_path, "p(1). gone. q(X) :- p(X)."))
    assert kb.once("q(X)")["X"] == 1
    kb.consult(written(tmp_path, "p(2). q(X) :- p(X)."))
    assert [answer["X"] for answer in kb.query("q(X)")] == [2]
    assert not kb.holds("current_predicate(gone/0)")


def test_a_programs_own_predicate_silently_overrides_the_librarys(capsys):
    kb = KnowledgeBase()
    kb.load("uses(X) :- append([a], [b], X), succ(1, _).")
    assert kb.once("uses(X)")["X"] == ["a", "b"]
    kb.load("append(_, _, mine).  succ(_, _) :- assertz(seen).")
    assert kb.once("uses(X), seen, append([[a], [b]], Y)") == {"X": "mine", "Y": ["a", "b"]}
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    "later", ["maplist(_, mine).", ":- module(m, [maplist/2]). maplist(_, mine)."]
)
def test_a_definition_of_maplist_reaches_code_that_has_already_run(later):
    kb = KnowledgeBase()
    kb.load("uses(X) :- maplist(=(a), X).")
    assert kb.once("uses(X)")["X"] == []
    kb.load(later)
    assert kb.once("uses(X)")["X"] == "mine"
