% Shortest paths as lists, joined by a predicate of the program's own.

:- table route(_, _, lattice(shorter/3)).

top :-
    aggregate_all(sum(N), (between(1, 120, From), route(From, _, Route), Route = N-_), Sum),
    writeln(Sum).

route(From, From, 0-[From]).
route(From, To, Length-[To|Path]) :-
    route(From, Via, Route),
    Route = Before-Path,
    member(Stride, [2, 3, 5]),
    To is (Via * Stride + 1) mod 401,
    Length is Before + 1.

shorter(Old, New, Best) :- Old = M-_, New = N-_, ( M =< N -> Best = Old ; Best = New ).
