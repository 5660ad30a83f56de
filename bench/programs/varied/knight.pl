% Counting a knight's paths by depth-first search, with a visited list and negation.

top :-
    findall(x, path(9, 1/1, [1/1]), Paths),
    length(Paths, Count),
    write(Count), nl.

path(0, _, _) :- !.
path(N, From, Visited) :-
    jump(From, To),
    \+ member(To, Visited),
    M is N - 1,
    path(M, To, [To|Visited]).

jump(X0/Y0, X/Y) :-
    offset(DX, DY),
    X is X0 + DX, X >= 1, X =< 8,
    Y is Y0 + DY, Y >= 1, Y =< 8.

offset(1, 2).  offset(2, 1).  offset(2, -1).  offset(1, -2).
offset(-1, -2).  offset(-2, -1).  offset(-2, 1).  offset(-1, 2).
