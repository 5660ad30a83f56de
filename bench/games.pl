% The peer of bench/games.py: the search of best_move/6, written in Prolog.
%
% It visits the same nodes. Like it, it makes a move only when it is needed, which takes a loop
% that fails and nb_setarg/3, and is faster than one over the list that findall/3 gives.

alpha_beta(State, Depth, Next, Value) :-
    Best = best(none, -1000000),
    (   move(State, Child),
        Best = best(_, Alpha),
        Floor is -Alpha,
        Left is Depth - 1,
        negamax(Left, Child, -1000000, Floor, Theirs),
        Ours is -Theirs,
        Ours > Alpha,
        nb_setarg(1, Best, Child),
        nb_setarg(2, Best, Ours),
        fail
    ;   Best = best(Next, Value)
    ).

negamax(0, State, _, _, Value) :- !,
    score(State, Value), !.
negamax(Depth, State, Alpha, Beta, Value) :-
    Best = best(-1000000),
    Left is Depth - 1,
    Ceiling is -Beta,
    (   move(State, Child),
        Best = best(Old),
        Floor is -max(Alpha, Old),
        negamax(Left, Child, Ceiling, Floor, Theirs),
        Ours is -Theirs,
        Ours > Old,
        nb_setarg(1, Best, Ours),
        Ours >= Beta
    ->  Value = Ours
    ;   Best = best(Found), Found > -1000000
    ->  Value = Found
    ;   score(State, Value), !
    ).

% The same again as textbooks write it, over the list of a position's moves.
listed_alpha_beta(State, Depth, Next, Value) :-
    listed(Depth, State, -1000000, 1000000, Next, Value).

listed(Depth, State, Alpha, Beta, Next, Value) :-
    (   Depth > 0, findall(Child, move(State, Child), Children), Children \== []
    ->  Left is Depth - 1,
        best_of(Children, Left, Alpha, Beta, none, -1000000, Next, Value)
    ;   score(State, Value), !
    ).

best_of([], _, _, _, Next, Value, Next, Value).
best_of([Child|Children], Depth, Alpha, Beta, Leader, Best, Next, Value) :-
    Floor is -max(Alpha, Best),
    Ceiling is -Beta,
    listed(Depth, Child, Ceiling, Floor, _, Theirs),
    Ours is -Theirs,
    (   Ours >= Beta
    ->  Next = Child, Value = Ours
    ;   Ours > Best
    ->  best_of(Children, Depth, Alpha, Beta, Child, Ours, Next, Value)
    ;   best_of(Children, Depth, Alpha, Beta, Leader, Best, Next, Value)
    ).
