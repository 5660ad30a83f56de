"""Textbook problems and the classroom programs: both systems must give the known answers."""

import pytest

from tests.conformance.systems import OURS, ROOT, SWIPL

FSM, PROVE, FRONTIER = (ROOT / "kb" / f"{name}.pl" for name in ("fsm", "prove", "frontier"))
LOOP_FREE = ":- dynamic q/0. i :- p, q. i :- r. p. r."
PETS = """
    item(a). item(b).
    animal(dog). animal(cat). friendly(cat).
    pet(X) :- animal(X), !, friendly(X).
"""
CONDITIONS = """
    if(C, T, E) :- ( C, !, T ; E ).
    uncut(C, T, E) :- ( C, T ; E ).
"""
NEGATION = """
    q(a). q(b). r(a). r(c).
    p(X) :- \\+ q(X), r(X).
    swapped(X) :- r(X), \\+ q(X).
"""
DOUBLE_NEGATION = "u(X) :- \\+ v(X). v(X) :- \\+ w(X). w(c)."
VISITS = """
    visit(Node, _, Node).
    visit(Node, KB, Later) :- arc(Node, Next, KB), visit(Next, KB, Later).
"""
SEARCH = PROVE.read_text() + VISITS

# The program, a goal, and the values of X in its answers.
PROBLEMS = {
    "P1 rules": (LOOP_FREE, "i, X = yes", "[yes]"),
    "P1 lists": (PROVE, "example(loop_free, KB), prove([i], KB), X = yes", "[yes]"),
    "P1 children": (PROVE, "example(loop_free, KB), arc([i], X, KB)", "[[p,q],[r]]"),
    "P1 visits": (SEARCH, "example(loop_free, KB), visit([i], KB, X)", "[[i],[p,q],[q],[r],[]]"),
    "P2 visits": (
        SEARCH,
        "example(looping, KB), once(findnsols(5, N, visit([i], KB, N), X))",
        "[[[i],[p,q],[i,q],[p,q,q],[i,q,q]]]",
    ),
    "P4": (SEARCH, "visit([a], [[a, b], [b, c], [c, d]], X)", "[[a],[b],[c],[d]]"),
    "P5 joins": ("", "append([a, b], [c], X)", "[[a,b,c]]"),
    "P5 last": ("", "append(Y, [L], [a, b, c]), X = Y-L", "[[a,b]-c]"),
    "P5 prefix": ("", "append(X, [d, e], [a, b, c, d, e])", "[[a,b,c]]"),
    "P5 splits": ("", "append(X, _, [a, b, c])", "[[],[a],[a,b],[a,b,c]]"),
    "P7 items": (PETS, "item(X)", "[a,b]"),
    "P7 cut": (PETS, "item(X), !", "[a]"),
    "P7 any pet": (PETS, "pet(X)", "[]"),
    "P7 cat": (PETS, "X = cat, pet(X)", "[cat]"),
    "P9 cut": (CONDITIONS, "if(true, fail, X = else)", "[]"),
    "P9 no cut": (CONDITIONS, "uncut(true, fail, X = else)", "[else]"),
    "P9 else": (CONDITIONS, "if(fail, X = then, X = else)", "[else]"),
    "P9 negation": (CONDITIONS, "member(X, [true, fail]), if(X, fail, true)", "[fail]"),
    "P10 unbound": (NEGATION, "p(X)", "[]"),
    "P10 bound": (NEGATION, "X = c, p(X)", "[c]"),
    "P10 swapped": (NEGATION, "swapped(X)", "[c]"),
    "P11 unbound": (DOUBLE_NEGATION, "u(X)", "[A]"),
    "P11 bound": (DOUBLE_NEGATION, "member(X, [a, c]), u(X)", "[c]"),
    "P12 first": ("", "X \\= Y, X = a, Y = b", "[]"),
    "P12 last": ("", "X = a, Y = b, X \\= Y", "[a]"),
    "P12 delayed": ("", "dif(X, Y), X = a, Y = b", "[a]"),
    "P13 constants": ("", "f(A, b) = f(a, B), X = A-B", "[a-b]"),
    "P13 sharing": ("", "f(A, g(Y)) = f(g(Z), A), X = [A, Y, Z]", "[[g(A),A,A]]"),
    "P13 clash": ("", "f(X, X) = f(a, b)", "[]"),
    "P13 occurs": ("", "unify_with_occurs_check(X, f(X))", "[]"),
    "A1 tests": (
        FSM,
        "example(T, F), member(X, [[a], [], [a, b], [b], [a, a, b, b], [a, b, b, a]]), "
        "accept(T, F, q0, X)",
        "[[a],[a,b],[a,a,b,b]]",
    ),
    "A1 generates": (
        FSM,
        "example(T, F), length(X, 3), accept(T, F, q0, X)",
        "[[a,a,a],[a,a,b],[a,b,b]]",
    ),
    "A2": (
        FSM,
        "string2fsm([1, 0, 2], T, F), X = T-F",
        "[[[q0,1,[1]],[[1],0,[0,1]],[[0,1],2,[2,0,1]]]-[[2,0,1]]]",
    ),
    "A2 alone": (FSM, "string2fsm([1, 0, 2], T, F), accept(T, F, q0, X)", "[[1,0,2]]"),
    "A2 empty": (FSM, "string2fsm([], T, F), X = T-F", "[[]-[q0]]"),
    "S1": (
        FRONTIER,
        "member(F, [bfs([a, b]), dfs([a, b])]), add2frontier([c, d], F, X)",
        "[bfs([a,b,c,d]),dfs([c,d,a,b])]",
    ),
    "S4": (
        FRONTIER,
        "member(S, [bfs, astar]), once(route(S, s, Path, Cost)), X = Path-Cost",
        "[[s,a,g]-13,[s,a,b,c,g]-8]",
    ),
    "S4 in order of cost": (FRONTIER, "route(astar, s, _, X)", "[8,9,13,13]"),
}


@pytest.mark.parametrize("name", PROBLEMS)
def test_both_systems_give_the_known_answers(name):
    program, goal, expected = PROBLEMS[name]
    printing = f"findall(X, ({goal}), Xs), numbervars(Xs, 0, _), writeq(Xs)"
    assert SWIPL.run(program, printing) == expected
    assert OURS.run(program, printing) == expected
