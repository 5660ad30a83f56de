% Tic-tac-toe. A state is Player-Board: the side to move, and the squares row by row, e if empty.
%
%   logic kb/tictactoe.pl -g play -t halt
%   logic query kb/tictactoe.pl "best_move(move, score, o-[x,e,e, e,o,e, e,e,x], inf, Next, Value)"

:- use_module(library(search)).

start(x-[e,e,e, e,e,e, e,e,e]).

other(x, o).
other(o, x).

%!  move(+State, -Next) is nondet.
move(State, Next) :- move(State, _, Next).

%!  move(+State, ?Square, -Next) is nondet.
%   The side to move marks a Square, from 1 to 9, unless it has lost.
move(Player-Board, Square, Other-Marked) :-
    other(Player, Other),
    \+ line(Board, Other),
    mark(Board, Player, 1, Square, Marked).

mark([e|Rest], Player, Square, Square, [Player|Rest]).
mark([Mark|Rest], Player, Here, Square, [Mark|Marked]) :-
    Next is Here + 1,
    mark(Rest, Player, Next, Square, Marked).

line([P,P,P, _,_,_, _,_,_], P).
line([_,_,_, P,P,P, _,_,_], P).
line([_,_,_, _,_,_, P,P,P], P).
line([P,_,_, P,_,_, P,_,_], P).
line([_,P,_, _,P,_, _,P,_], P).
line([_,_,P, _,_,P, _,_,P], P).
line([P,_,_, _,P,_, _,_,P], P).
line([_,_,P, _,P,_, P,_,_], P).

%!  score(+State, -Value) is det.
%   Value is -1 if the side to move has lost, and else 0.
score(Player-Board, Value) :-
    other(Player, Other),
    ( line(Board, Other) -> Value = -1 ; Value = 0 ).

%!  play is det.
%!  play(+First) is det.
%   Plays a game at the terminal. First is user or computer.
play :- play(user).

play(First) :-
    start(State),
    play(move, haste, [start(State), show(show), first(First)]).

% A win counts for more the sooner it comes.
haste(Player-Board, Value) :-
    score(Player-Board, Sign),
    include(==(e), Board, Empty),
    length(Empty, Count),
    Value is Sign * (Count + 1).

show(_-Board) :-
    foldl(label, Board, Labels, 1, _),
    format(" ~w | ~w | ~w~n---+---+---~n ~w | ~w | ~w~n---+---+---~n ~w | ~w | ~w~n", Labels).

label(Mark, Label, Square, Next) :-
    ( Mark == e -> Label = Square ; upcase_atom(Mark, Label) ),
    Next is Square + 1.
