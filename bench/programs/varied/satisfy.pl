% A DPLL solver with unit propagation, on a pigeonhole formula.

top :-
    pigeons(8, 7, Clauses),
    ( satisfiable(Clauses) -> write(yes) ; write(no) ), nl.

pigeons(Pigeons, Holes, Clauses) :-
    findall(C, (between(1, Pigeons, P), findall(pos(in(P, H)), between(1, Holes, H), C)), Some),
    findall([neg(in(P, H)), neg(in(Q, H))],
            (between(1, Holes, H), between(1, Pigeons, P), between(P, Pigeons, Q), P \== Q),
            Alone),
    append(Some, Alone, Clauses).

satisfiable([]).
satisfiable([Clause|Clauses]) :-
    (   member([Unit], [Clause|Clauses])
    ->  Literal = Unit
    ;   Clause = [First|_],
        ( Literal = First ; opposite(First, Literal) )
    ),
    opposite(Literal, False),
    assume([Clause|Clauses], Literal, False, Simpler),
    satisfiable(Simpler).

opposite(pos(X), neg(X)).
opposite(neg(X), pos(X)).

assume([], _, _, []).
assume([Clause|Clauses], True, False, Simpler) :-
    (   has(Clause, True)
    ->  Simpler = Rest
    ;   without(Clause, False, Shorter), Shorter \= [], Simpler = [Shorter|Rest]
    ),
    assume(Clauses, True, False, Rest).

has([X|Xs], Y) :- ( X == Y -> true ; has(Xs, Y) ).

without([], _, []).
without([X|Xs], X, Xs) :- !.
without([X|Xs], Y, [X|Ys]) :- without(Xs, Y, Ys).
