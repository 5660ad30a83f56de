% Applying a goal to the elements of lists.
%
% Each export hands its qualified goal to a loop that takes the list first.

:- module(apply,
          [ convlist/3, exclude/3, foldl/4, foldl/5, foldl/6, foldl/7, include/3, maplist/2,
            maplist/3, maplist/4, maplist/5, partition/4, partition/5, scanl/4, scanl/5, scanl/6,
            scanl/7
          ]).

:- meta_predicate
    convlist(2, +, -), exclude(1, +, -), include(1, +, -),
    partition(1, +, -, -), partition(2, +, -, -, -),
    maplist(1, ?), maplist(2, ?, ?), maplist(3, ?, ?, ?), maplist(4, ?, ?, ?, ?),
    foldl(3, +, +, -), foldl(4, +, +, +, -), foldl(5, +, +, +, +, -), foldl(6, +, +, +, +, +, -),
    scanl(3, +, +, -), scanl(4, +, +, +, -), scanl(5, +, +, +, +, -), scanl(6, +, +, +, +, +, -).

%! maplist(:Goal, ?Xs) is nondet.
%  Goal holds for each element of Xs.
maplist(Goal, Xs) :- map(Xs, Goal).

map([], _).
map([X|Xs], Goal) :-
    call(Goal, X),
    map(Xs, Goal).

%! maplist(:Goal, ?Xs, ?Ys) is nondet.
%  Goal holds for the elements at each position of two lists.
maplist(Goal, Xs, Ys) :- map(Xs, Ys, Goal).

map([], [], _).
map([X|Xs], [Y|Ys], Goal) :-
    call(Goal, X, Y),
    map(Xs, Ys, Goal).

%! maplist(:Goal, ?Xs, ?Ys, ?Zs) is nondet.
%  Goal holds for the elements at each position of three lists.
maplist(Goal, Xs, Ys, Zs) :- map(Xs, Ys, Zs, Goal).

map([], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], Goal) :-
    call(Goal, X, Y, Z),
    map(Xs, Ys, Zs, Goal).

%! maplist(:Goal, ?Xs, ?Ys, ?Zs, ?Ws) is nondet.
%  Goal holds for the elements at each position of four lists.
maplist(Goal, Xs, Ys, Zs, Ws) :- map(Xs, Ys, Zs, Ws, Goal).

map([], [], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], [W|Ws], Goal) :-
    call(Goal, X, Y, Z, W),
    map(Xs, Ys, Zs, Ws, Goal).

%! foldl(:Goal, ?Xs, +State0, -State) is nondet.
%  State is State0 after call(Goal, X, Before, After) for each element, from the left.
foldl(Goal, Xs, State0, State) :- fold(Xs, Goal, State0, State).

fold([], _, State, State).
fold([X|Xs], Goal, State0, State) :-
    call(Goal, X, State0, State1),
    fold(Xs, Goal, State1, State).

%! foldl(:Goal, ?Xs, ?Ys, +State0, -State) is nondet.
%  As foldl/4, over two lists in step.
foldl(Goal, Xs, Ys, State0, State) :- fold(Xs, Ys, Goal, State0, State).

fold([], [], _, State, State).
fold([X|Xs], [Y|Ys], Goal, State0, State) :-
    call(Goal, X, Y, State0, State1),
    fold(Xs, Ys, Goal, State1, State).

%! foldl(:Goal, ?Xs, ?Ys, ?Zs, +State0, -State) is nondet.
%  As foldl/4, over three lists in step.
foldl(Goal, Xs, Ys, Zs, State0, State) :- fold(Xs, Ys, Zs, Goal, State0, State).

fold([], [], [], _, State, State).
fold([X|Xs], [Y|Ys], [Z|Zs], Goal, State0, State) :-
    call(Goal, X, Y, Z, State0, State1),
    fold(Xs, Ys, Zs, Goal, State1, State).

%! foldl(:Goal, ?Xs, ?Ys, ?Zs, ?Ws, +State0, -State) is nondet.
%  As foldl/4, over four lists in step.
foldl(Goal, Xs, Ys, Zs, Ws, State0, State) :- fold(Xs, Ys, Zs, Ws, Goal, State0, State).

fold([], [], [], [], _, State, State).
fold([X|Xs], [Y|Ys], [Z|Zs], [W|Ws], Goal, State0, State) :-
    call(Goal, X, Y, Z, W, State0, State1),
    fold(Xs, Ys, Zs, Ws, Goal, State1, State).

%! scanl(:Goal, ?Xs, +State0, -States) is nondet.
%  States holds State0 and every later state that foldl/4 passes through.
scanl(Goal, Xs, State0, [State0|States]) :- scan(Xs, Goal, State0, States).

scan([], _, _, []).
scan([X|Xs], Goal, State0, [State|States]) :-
    call(Goal, X, State0, State),
    scan(Xs, Goal, State, States).

%! scanl(:Goal, ?Xs, ?Ys, +State0, -States) is nondet.
%  As scanl/4, over two lists in step.
scanl(Goal, Xs, Ys, State0, [State0|States]) :- scan(Xs, Ys, Goal, State0, States).

scan([], [], _, _, []).
scan([X|Xs], [Y|Ys], Goal, State0, [State|States]) :-
    call(Goal, X, Y, State0, State),
    scan(Xs, Ys, Goal, State, States).

%! scanl(:Goal, ?Xs, ?Ys, ?Zs, +State0, -States) is nondet.
%  As scanl/4, over three lists in step.
scanl(Goal, Xs, Ys, Zs, State0, [State0|States]) :- scan(Xs, Ys, Zs, Goal, State0, States).

scan([], [], [], _, _, []).
scan([X|Xs], [Y|Ys], [Z|Zs], Goal, State0, [State|States]) :-
    call(Goal, X, Y, Z, State0, State),
    scan(Xs, Ys, Zs, Goal, State, States).

%! scanl(:Goal, ?Xs, ?Ys, ?Zs, ?Ws, +State0, -States) is nondet.
%  As scanl/4, over four lists in step.
scanl(Goal, Xs, Ys, Zs, Ws, State0, [State0|States]) :- scan(Xs, Ys, Zs, Ws, Goal, State0, States).

scan([], [], [], [], _, _, []).
scan([X|Xs], [Y|Ys], [Z|Zs], [W|Ws], Goal, State0, [State|States]) :-
    call(Goal, X, Y, Z, W, State0, State),
    scan(Xs, Ys, Zs, Ws, Goal, State, States).

%! include(:Test, +List, -Passed) is det.
%  Passed holds the elements for which Test succeeds.
include(Test, List, Passed) :- passed(List, Test, Passed).

passed([], _, []).
passed([X|Xs], Test, Passed) :-
    (   call(Test, X)
    ->  Passed = [X|Rest]
    ;   Passed = Rest
    ),
    passed(Xs, Test, Rest).

%! exclude(:Test, +List, -Failed) is det.
%  Failed holds the elements for which Test fails.
exclude(Test, List, Failed) :- failed(List, Test, Failed).

failed([], _, []).
failed([X|Xs], Test, Failed) :-
    (   call(Test, X)
    ->  Failed = Rest
    ;   Failed = [X|Rest]
    ),
    failed(Xs, Test, Rest).

%! partition(:Test, +List, -Passed, -Failed) is det.
%  Passed holds the elements for which Test succeeds, and Failed the others.
partition(Test, List, Passed, Failed) :- split(List, Test, Passed, Failed).

split([], _, [], []).
split([X|Xs], Test, Passed, Failed) :-
    (   call(Test, X)
    ->  Passed = [X|Rest],
        split(Xs, Test, Rest, Failed)
    ;   Failed = [X|Rest],
        split(Xs, Test, Passed, Rest)
    ).

%! partition(:Compare, +List, -Less, -Equal, -Greater) is nondet.
%  Each element goes where call(Compare, X, Order) says, with Order one of <, = and >.
partition(Compare, List, Less, Equal, Greater) :- split(List, Compare, Less, Equal, Greater).

split([], _, [], [], []).
split([X|Xs], Compare, Less, Equal, Greater) :-
    call(Compare, X, Order),
    (   Order = (<)
    ->  Less = [X|Rest],
        split(Xs, Compare, Rest, Equal, Greater)
    ;   Order = (=)
    ->  Equal = [X|Rest],
        split(Xs, Compare, Less, Rest, Greater)
    ;   Order = (>)
    ->  Greater = [X|Rest],
        split(Xs, Compare, Less, Equal, Rest)
    ;   must_be(oneof([<, =, >]), Order)
    ).

%! convlist(:Goal, +Xs, -Ys) is det.
%  Ys holds the first Y of call(Goal, X, Y) for each X that has one.
convlist(Goal, Xs, Ys) :- converted(Xs, Goal, Ys).

converted([], _, []).
converted([X|Xs], Goal, Ys) :-
    (   call(Goal, X, Y)
    ->  Ys = [Y|Rest]
    ;   Ys = Rest
    ),
    converted(Xs, Goal, Rest).
