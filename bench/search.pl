% Programs to prove breadth-first, and the meta-interpreter that does so in SWI-Prolog.

:- dynamic reaches/2, link/2, arrangement/2, pick/3, queens/3, safe/3, sum/3.

reaches(X, Z) :- reaches(X, Y), link(Y, Z).
reaches(X, Y) :- link(X, Y).

:- forall(( between(0, 999, X), between(0, 2, K) ), ( Y is (3 * X + K) mod 1000, assertz(link(X, Y)) )).

pick(X, [X|Xs], Xs).
pick(X, [Y|Ys], [Y|Zs]) :- pick(X, Ys, Zs).

arrangement([], []).
arrangement([Y|Ys], [X|Xs]) :- pick(X, [Y|Ys], Rest), arrangement(Rest, Xs).

queens([], Queens, Queens).
queens([R|Rs], Placed, Queens) :-
    pick(Row, [R|Rs], Rest),
    safe(Placed, Row, 1),
    queens(Rest, [Row|Placed], Queens).

safe([], _, _).
safe([Other|Others], Row, Apart) :-
    abs(Other - Row) =\= Apart,
    Next is Apart + 1,
    safe(Others, Row, Next).

sum(1, [1|Rest], Rest).
sum(A + B, Text, Rest) :- sum(A, Text, [+|Middle]), sum(B, Middle, Rest).

% The queue is a difference list of the nodes, each a list of open goals.
report(Goal, Answers) :-
    Start is cputime,
    breadth_first([[Goal]|Back], Back, Answers, 0, Expanded),
    Seconds is cputime - Start,
    format("~w ~w~n", [Seconds, Expanded]).

breadth_first([Goals|Front], Back, Answers, Count0, Count) :-
    (   Goals = [Goal|Rest]
    ->  findall(Child, step(Goal, Rest, Child), Back, Back1),
        Count1 is Count0 + 1,
        breadth_first(Front, Back1, Answers, Count1, Count)
    ;   Answers > 1
    ->  Left is Answers - 1,
        breadth_first(Front, Back, Left, Count0, Count)
    ;   Count = Count0
    ).

step(X is Y, Rest, Rest) :- !, X is Y.
step(X =\= Y, Rest, Rest) :- !, X =\= Y.
step(Goal, Rest, Child) :-
    clause(Goal, Body),
    push(Body, Rest, Child).

push(true, Rest, Rest) :- !.
push((A, B), Rest, [A|Goals]) :- !, push(B, Rest, Goals).
push(Goal, Rest, [Goal|Rest]).
