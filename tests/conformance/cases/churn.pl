% Long pseudo-random runs of updates under open cursors. Everything seen goes into a checksum.
:- dynamic r/3.

draw(Range, N) :-
    nb_getval(seed, Old),
    New is (Old * 1103515245 + 12345) mod 2147483648,
    nb_setval(seed, New),
    N is (New >> 8) mod Range.

note(N) :-
    nb_getval(sum, Old),
    New is (Old * 31 + N) mod 1000000007,
    nb_setval(sum, New).

key(Spread, Key) :- draw(12, Kind), draw(Spread, N), key(Kind, N, Key).

key(0, _, _) :- !.
key(1, N, f(N)) :- !.
key(2, N, f(g(N), _)) :- !.
key(3, N, [a, b, N]) :- !.
key(4, N, Float) :- !, Float is N / 2.0.
key(5, N, Big) :- !, Big is N + 10 ** 20.
key(6, N, Atom) :- !, atom_concat(k, N, Atom).
key(7, _, f(_)) :- !.
key(_, N, N).

pattern(Spread, r(A, B, _)) :-
    draw(4, Mode),
    ( Mode /\ 1 =:= 0 -> key(Spread, A) ; true ),
    ( Mode /\ 2 =:= 0 -> key(Spread, B) ; true ).

add(Spread, How) :-
    key(Spread, A), key(Spread, B), draw(100000, Id), draw(4, Shape),
    ( Shape =:= 0 -> Clause = (r(A, B, X) :- X is Id + 1) ; Clause = r(A, B, Id) ),
    call(How, Clause).

step(Depth, Spread) :- draw(12, Action), pattern(Spread, Head), act(Action, Head, Depth, Spread).

act(Action, _, _, Spread) :- Action < 3, !, add(Spread, assertz).
act(Action, _, _, Spread) :- Action < 5, !, add(Spread, asserta).
act(5, Head, _, _) :- !, ignore(retract((Head :- _))).
act(6, Head, _, _) :- !, ( draw(12, 0) -> retractall(Head) ; true ).
act(7, Head, _, _) :- !, forall(Head, seen(Head)).
act(_, _, 0, _) :- !.
act(Action, Head, Depth, Spread) :-
    Inner is Depth - 1,
    (   cursor(Action, Head), seen(Head), step(Inner, Spread), step(Inner, Spread), draw(4, 0)
    ->  true
    ;   true
    ).

cursor(8, Head) :- call(Head).
cursor(9, Head) :- call(Head).
cursor(10, Head) :- clause(Head, true).
cursor(11, Head) :- retract(Head).

seen(r(_, _, Id)) :- note(Id).

churn(Seed, Spread, Steps, Sum) :-
    retractall(r(_, _, _)),
    nb_setval(seed, Seed),
    nb_setval(sum, 0),
    forall(between(1, Steps, _), step(2, Spread)),
    forall(r(_, _, Id), note(Id)),
    nb_getval(sum, Sum).

case(churn(Seed, Spread), churn(Seed, Spread, 300, _)) :-
    between(1, 4, Seed),
    member(Spread, [2, 10, 200]).
