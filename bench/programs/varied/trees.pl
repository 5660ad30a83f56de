% A red-black tree built and searched with the standard order of terms.

top :-
    fill(120000, 1, nil, Tree),
    height(Tree, Height),
    hits(200000, Tree, 0, Hits),
    write(Height-Hits), nl.

fill(0, _, Tree, Tree) :- !.
fill(N, Seed0, Tree0, Tree) :-
    Seed is Seed0 * 16807 mod 2147483647,
    Key is Seed mod 200000,
    insert(Tree0, Key, t(_, L, K, R)),
    M is N - 1,
    fill(M, Seed, t(black, L, K, R), Tree).

insert(nil, X, t(red, nil, X, nil)).
insert(t(C, L, K, R), X, Tree) :-
    (   X @< K -> insert(L, X, L1), balance(C, L1, K, R, Tree)
    ;   X @> K -> insert(R, X, R1), balance(C, L, K, R1, Tree)
    ;   Tree = t(C, L, K, R)
    ).

balance(black, t(red, t(red, A, X, B), Y, C), Z, D, T) :- !, node(A, X, B, Y, C, Z, D, T).
balance(black, t(red, A, X, t(red, B, Y, C)), Z, D, T) :- !, node(A, X, B, Y, C, Z, D, T).
balance(black, A, X, t(red, t(red, B, Y, C), Z, D), T) :- !, node(A, X, B, Y, C, Z, D, T).
balance(black, A, X, t(red, B, Y, t(red, C, Z, D)), T) :- !, node(A, X, B, Y, C, Z, D, T).
balance(C, L, K, R, t(C, L, K, R)).

node(A, X, B, Y, C, Z, D, t(red, t(black, A, X, B), Y, t(black, C, Z, D))).

height(nil, 0).
height(t(_, L, _, R), H) :- height(L, A), height(R, B), H is max(A, B) + 1.

has(t(_, L, K, R), X) :- ( X == K -> true ; X @< K -> has(L, X) ; has(R, X) ).

hits(0, _, Hits, Hits) :- !.
hits(N, Tree, Hits0, Hits) :-
    ( has(Tree, N) -> Hits1 is Hits0 + 1 ; Hits1 = Hits0 ),
    M is N - 1,
    hits(M, Tree, Hits1, Hits).
