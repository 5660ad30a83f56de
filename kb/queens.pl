% N queens. The I-th number is the row of the queen in column I.
%
%   logic query kb/queens.pl "queens(8, Rows)" --limit 1

:- use_module(library(clpfd)).

%!  queens(+N, -Rows) is nondet.
%   No two queens attack each other.
queens(N, Rows) :-
    board(N, Rows),
    labeling([ff], Rows).

%!  board(+N, -Rows) is det.
%   Rows are constrained, and still to be labelled.
board(N, Rows) :-
    length(Rows, N),
    Rows ins 1..N,
    safe(Rows).

safe([]).
safe([Row|Rows]) :-
    no_attack(Rows, Row, 1),
    safe(Rows).

no_attack([], _, _).
no_attack([Other|Others], Row, Distance) :-
    Row #\= Other,
    abs(Row - Other) #\= Distance,
    Further is Distance + 1,
    no_attack(Others, Row, Further).
