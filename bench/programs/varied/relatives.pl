% Rules over a table of facts: joins, and look-ups by either argument.

:- dynamic parent/2, born/2.

top :-
    retractall(parent(_, _)), retractall(born(_, _)),
    forall(between(2, 30000, Child), add(Child)),
    aggregate_all(count, older_cousin(_, _), Cousins),
    aggregate_all(count, (between(1, 30000, X), ancestor(_, X)), Ancestors),
    write(Cousins-Ancestors), nl.

add(Child) :-
    Parent is (Child + 2) // 4,
    Year is Child * 37 mod 101,
    assertz(parent(Parent, Child)),
    assertz(born(Child, Year)).

sibling(A, B) :- parent(P, A), parent(P, B), A \== B.
cousin(A, B) :- parent(P, A), sibling(P, Q), parent(Q, B).
older_cousin(A, B) :- cousin(A, B), born(A, X), born(B, Y), X < Y.

ancestor(A, X) :- parent(A, X).
ancestor(A, X) :- parent(P, X), ancestor(A, P).
