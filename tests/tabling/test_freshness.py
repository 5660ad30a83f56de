"""Tables follow what they stand on, and only that."""

import pytest

from logic import KnowledgeBase

ACCESS = """
    :- table allowed/1, colour/1.
    :- dynamic user/1, revoked/1, paint/1.
    allowed(X) :- write(allowed), user(X), \\+ revoked(X).
    colour(X) :- write(colour), paint(X).
    user(ana). user(ben). paint(red).
"""


def computed(kb, goal):
    """What the clauses print while the goal gives all its answers."""
    return str(kb.once(f"with_output_to(atom(Printed), forall({goal}, true))")["Printed"])


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda kb: kb.holds("assertz(user(cy))"), ["ana", "ben", "cy"]),
        (lambda kb: kb.holds("retract(user(ana))"), ["ben"]),
        (lambda kb: kb.holds("retractall(user(_))"), []),
        (lambda kb: kb.holds("clause(user(ben), true, R), erase(R)"), ["ana"]),
        (lambda kb: kb.holds("asserta(revoked(ben))"), ["ana"]),
        (lambda kb: kb.holds("assertz((revoked(X) :- user(X)))"), []),
        (lambda kb: kb.add_facts("revoked", [("ana",)]), ["ben"]),
        (lambda kb: kb.remove_facts("user", [("ben",)]), ["ana"]),
        (lambda kb: kb.load("user(cy)."), ["ana", "ben", "cy"]),
    ],
)
def test_a_change_drops_the_tables_that_read_it_and_no_others(kb, values, change, expected):
    kb.load(ACCESS)
    assert computed(kb, "(allowed(_) ; colour(_))") == "allowedcolour"
    assert computed(kb, "(allowed(_) ; colour(_))") == ""
    change(kb)
    assert computed(kb, "(allowed(_) ; colour(_))") == "allowed"
    assert values(kb, "allowed(X)") == expected


@pytest.mark.parametrize(
    "question",
    [
        "current_predicate(banned/1)",
        "current_predicate(banned, _)",
        "predicate_property(banned(_), number_of_clauses(1))",
    ],
)
def test_a_table_that_asked_about_a_predicate_follows_an_assert(kb, question):
    kb.load(f":- table open/0. open :- \\+ {question}.")
    assert kb.holds("open")
    kb.holds("assertz(banned(ana))")
    assert not kb.holds("open")


def test_a_query_sees_its_own_changes(kb):
    kb.load(ACCESS)
    assert kb.holds("allowed(ana), assertz(revoked(ana)), \\+ allowed(ana)")


def test_a_table_stands_on_all_that_the_tables_below_it_read(kb, values):
    kb.load(ACCESS + ":- table outer/1. outer(X) :- allowed(X).")
    assert values(kb, "allowed(X)") == values(kb, "outer(X)") == ["ana", "ben"]
    kb.holds("assertz(revoked(ben))")
    assert values(kb, "outer(X)") == ["ana"]


def test_an_open_reader_keeps_the_answers_that_it_began_with(kb, values):
    kb.load(":- table t/1. t(X) :- n(N), atom_concat(item, N, X).")
    kb.add_facts("n", [(n,) for n in range(5)])
    reader = kb.query("t(X)")
    first = next(reader)["X"]
    kb.holds("retractall(n(_)), abolish_all_tables, garbage_collect, garbage_collect_atoms")
    assert values(kb, "t(X)") == []
    assert sorted([first, *(each["X"] for each in reader)]) == [f"item{n}" for n in range(5)]


@pytest.mark.parametrize(
    "body",
    [
        "base(X)",
        "middle(X)",
        "call(base, X)",
        "Goal = base(X), call(Goal)",
        "findall(Y, base(Y), Ys), member(X, Ys)",
        "maplist([Y]>>base(Y), [X])",
        "aggregate_all(max(Y), base(Y), X)",
        "clause(base(X), true)",
        "phrase(word(X), [])",
    ],
)
def test_a_reload_drops_the_tables_that_called_the_old_clauses(tmp_path, values, body):
    kb, path = KnowledgeBase(), tmp_path / "base.pl"
    path.write_text("base(1).")
    kb.consult(path)
    kb.load(f":- table t/1. t(X) :- {body}. middle(X) :- base(X). word(X) --> {{ base(X) }}.")
    assert values(kb, "t(X)") == [1]
    path.write_text("base(2).")
    kb.consult(path)
    assert values(kb, "t(X)") == [2]


def test_a_reload_keeps_the_tables_that_do_not_reach_it(tmp_path):
    kb, path = KnowledgeBase(), tmp_path / "other.pl"
    path.write_text("other(1).")
    kb.consult(path)
    kb.load(ACCESS)
    assert computed(kb, "colour(_)") == "colour"
    path.write_text("other(2).")
    kb.consult(path)
    assert computed(kb, "colour(_)") == ""


def test_a_reload_may_change_or_remove_the_declaration(tmp_path, values):
    kb, path = KnowledgeBase(), tmp_path / "t.pl"
    for declaration, expected in [
        ("t/1", [1, 2]),
        ("t(min)", [1]),
        ("t(max)", [2]),
        ("", [1, 1, 2]),
    ]:
        path.write_text(f":- table {declaration or 'u/0'}. t(1). t(2). t(1).")
        kb.consult(path)
        assert values(kb, "t(X)") == expected


def test_a_predicate_that_was_unknown_counts_once_it_is_defined(kb, values):
    kb.load(":- table t/1. t(0). t(X) :- catch(later(X), error(_, _), fail).")
    assert values(kb, "t(X)") == [0]
    kb.add_facts("later", [(1,)])
    assert values(kb, "t(X)") == [0, 1]


def test_a_tabled_predicate_may_itself_be_dynamic(kb, values):
    kb.load(":- dynamic t/1. :- table t/1. t(X) :- t(Y), Y < 2, X is Y + 1.")
    assert values(kb, "t(X)") == []
    kb.holds("assertz(t(0))")
    assert values(kb, "t(X)") == [0, 1, 2]


@pytest.mark.parametrize(
    ("read", "write"),
    [
        ("nb_getval(k, X)", "nb_setval(k, N)"),
        ("flag(k, X, X)", "flag(k, _, N)"),
        ("recorded(k, X)", "forall(recorded(k, _, R), erase(R)), recorda(k, N)"),
    ],
)
def test_a_table_that_read_a_global_is_not_used_by_a_later_query(kb, values, read, write):
    kb.load(f":- table t/1, outer/1. t(X) :- {read}. outer(X) :- t(X).")
    for number in (1, 2):
        kb.holds(write, N=number)
        assert values(kb, "t(X), outer(X)") == [number]


def test_a_table_that_called_python_lasts_for_one_query(kb, values):
    calls = []

    @kb.function
    def reading():
        calls.append(None)
        return len(calls)

    kb.load(":- table t/1, outer/1. t(X) :- reading(X). outer(X) :- t(X).")
    assert values(kb, "t(X), t(Y), outer(Z), X == Y, X == Z") == [1]
    assert values(kb, "outer(X)") == [2]
