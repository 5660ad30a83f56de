"""Programs of several files, run as `-g main -t halt main.pl` here and by SWI-Prolog."""

import subprocess
import sys
from pathlib import Path

import pytest

from logic import KnowledgeBase, PrologError

LOGIC = Path(sys.executable).with_name("logic")
PROGRAMS = {
    "include": {
        "main.pl": "p(1).\n:- include(sub/part).\np(4).\nmain :- forall(p(X), print(X)).",
        "sub/part.pl": "p(2).\n:- include(inner).\n:- op(700, xfx, ~>).\np(a ~> b).",
        "sub/inner.pl": ":- prolog_load_context(file, F), file_base_name(F, B), write(B).\np(3).",
    },
    "multifile": {
        "main.pl": ":- multifile p/1.\np(1).\n:- ensure_loaded(b), consult(b), ensure_loaded(b).\n"
        "main :- forall(p(X), print(X)).",
        "b.pl": ":- multifile p/1.\np(2).\n:- initialization(write(b)).",
    },
    "reexport": {
        "main.pl": ":- use_module(front).\nmain :- one(A), deux(B), print(A ~> B).",
        "front.pl": ":- module(front, []).\n:- reexport(back, except([two/1 as deux])).",
        "back.pl": ":- module(back, [one/1, two/1, op(700, xfx, ~>)]).\none(1).\ntwo(2).",
    },
    "search_path": {
        "main.pl": "user:file_search_path(mine, lib).\nuser:file_search_path(library, lib).\n"
        ":- use_module(mine(a)), use_module(library(bbb)).\nmain :- a, b.",
        "lib/a.pl": ":- module(a, [a/0]).\na :- write(a).",
        "lib/bbb.pl": ":- module(b, [b/0]).\nb :- write(b).",
    },
    "conditions": {
        "main.pl": """
            :- if(fail).  p(1). p( 1 a). :- if(true). p(2). :- else. p(3). :- endif.
            :- elif(exists_source(library(lists))).  p(4).
            :- elif(true).  p(5).
            :- else.  p(6).
            :- endif.
            :- if(exists_source(library(nowhere))). p(7). :- else. p(8). :- endif.
            main :- forall(p(X), print(X)).
        """
    },
    "term_expansion": {
        "main.pl": """
            term_expansion(twice(X), [p(X), p(X)]).
            term_expansion(rule(X), (g(X) --> [X])).
            term_expansion(gone, []).
            term_expansion(end_of_file, [p(last), end_of_file]) :-
                prolog_load_context(module, user).
            :- discontiguous p/1.
            :- use_module(m).
            twice(1). gone. rule(a).
            main :- forall(p(X), print(X)), phrase(g(Y), [a]), forall(m:p(Z), print(Y-Z)),
                    expand_term(twice(z), T), print(T), expand_term(other, O), print(O).
        """,
        "m.pl": ":- module(m, []).\nterm_expansion(short, twice(m)).\nshort.",
    },
    "goal_expansion": {
        "main.pl": """
            :- use_module(library(apply)).
            goal_expansion(double(X, Y), Y is 2 * X).
            goal_expansion(quiet(_), true).
            goal_expansion(inc(X, Y), succ(X, Y)).
            goal_expansion(first(G), (G -> true)).
            main :- quiet(1), double(2, A), findall(B, (member(X, [1, 2]), double(X, B)), L),
                    \\+ \\+ double(1, 2), maplist(inc, L, M),
                    forall((first(member(Z, [a, b])) ; Z = c), print(Z)), print(A-M).
            :- double(4, X), print(X).
        """
    },
    "messages": {
        "main.pl": """
            :- multifile prolog:message//1.
            prolog:message(greet(X)) --> ['Hello ~w'-[X], nl, 'again'].
            user:message_hook(greet(_), Kind, Lines) :-
                print_message_lines(user_output, kind(Kind), Lines).
            user:message_hook(format(_, _), silent, Lines) :- print(Lines).
            main :- print_message(informational, greet(a)),
                    print_message(silent, format("~w", [1])),
                    print_message(help, greet(b)), message_to_string(greet(c), S), print(S), nl,
                    print_message_lines(user_output, 'x: ', [one, nl, '~a'-[two], flush]).
        """
    },
    "initialization": {
        "main.pl": """
            :- initialization(write(after)).  :- initialization(write(now), now).
            :- initialization(write(program), program).  :- at_halt(write(bye)).
            :- initialization(run, main).
            main :- write(goal).
            run :- write(run), fail.
        """
    },
    "load_files": {
        "main.pl": """
            main :- load_files(b, [if(not_loaded)]), load_files(b, [if(not_loaded)]),
                    load_files(absent, [if(exists)]),
                    forall(member(T, ["q(1).", "q(2)."]),
                           ( open_string(T, S), load_files(text, [stream(S)]) )),
                    forall(q(X), print(X)), source_file(b, F), file_base_name(F, B), print(B),
                    nth_clause(b, 2, R), clause_property(R, line_count(L)), print(L),
                    unload_file(b), ( catch(b, _, fail) -> true ; write(gone) ).
        """,
        "b.pl": ":- write(b).\nb.\n\nb.",
    },
    "encoding": {"main.pl": b":- encoding(iso_latin_1).\nmain :- char_code('\xe9', C), print(C)."},
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode() + b"\n")


def run(system, folder):
    command = [system, "-g", "main", "-t", "halt", "main.pl"]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    return done.stdout, done.returncode


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_loads_and_prints_as_in_swi_prolog(name, tmp_path):
    write(tmp_path, PROGRAMS[name])
    expected = run("swipl", tmp_path)
    assert expected[0]
    assert run(LOGIC, tmp_path) == expected


@pytest.mark.parametrize(
    "data",
    [
        b"p(1).\r\np('a\\\r\nb').\r\n",
        b"p(1).\rp('a\\\rb').\r",
        b"\xef\xbb\xbfp(1).\np(ab).\n",
        b"#!/usr/bin/env logic\np(1).\np(ab).\n",
        b"p(1).\np(ab).",
        b"p(1).\np(ab). % the end",
    ],
)
def test_a_file_loads_however_an_editor_saved_it(data, tmp_path):
    write(tmp_path, {"a.pl": data})
    kb = KnowledgeBase()
    kb.consult(tmp_path / "a.pl")
    assert [answer["X"] for answer in kb.query("p(X)")] == [1, "ab"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.pl": b"p.\np(\xe9).\n"}, r"a\.pl:2:1: .*not UTF-8"),
        ({"a.pl": ":- include(b).", "b.pl": "p.\np(a b)."}, r"b\.pl:2:5: syntax error"),
        ({"a.pl": ":- include(b).", "b.pl": "\n:- include(a)."}, r"b\.pl:2:1: .*includes this one"),
        ({"a.pl": "p.\n:- if(true).\nq."}, r"a\.pl:2:1: .*has no `:- endif`"),
        ({"a.pl": "p.\n:- else."}, r"a\.pl:2:1: .*has no `:- if`"),
        ({"a.pl": ":- use_module(library(http/json))."}, "network packages are left out"),
        ({"a.pl": ":- thread_create(true, _)."}, "threads and engines are left out"),
        ({"a.pl": ":- use_foreign_library(x)."}, "foreign code is left out"),
        ({"a.pl": ":- get_dict(a, b, _)."}, "dicts are left out"),
        ({"a.pl": "p(_{a: 1})."}, "dicts are not supported"),
    ],
)
def test_a_fault_in_a_file_is_named_with_its_place(files, message, tmp_path):
    write(tmp_path, files)
    with pytest.raises(PrologError, match=message):
        KnowledgeBase().consult(tmp_path / "a.pl")


@pytest.mark.parametrize("copied", [False, True])
def test_loading_again_replaces_the_clauses_of_included_files(copied, tmp_path):
    write(tmp_path, {"a.pl": ":- dynamic p/1.\n:- include(b).", "b.pl": "p(1)."})
    kb = KnowledgeBase()
    kb.consult(tmp_path / "a.pl")
    kb = kb.copy() if copied else kb
    write(tmp_path, {"b.pl": "p(2)."})
    kb.consult(tmp_path / "a.pl")
    assert [answer["X"] for answer in kb.query("p(X)")] == [2]


def test_a_style_check_is_off_until_the_end_of_its_file(capsys):
    kb = KnowledgeBase()
    kb.load(":- style_check(-singleton).  p(X).")
    assert capsys.readouterr().err == ""
    kb.load("q(X).")
    assert "singleton" in capsys.readouterr().err
