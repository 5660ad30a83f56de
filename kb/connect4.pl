% Connect four, on 7 columns of 6.
%
%   logic kb/connect4.pl -g play -t halt
%   logic query kb/connect4.pl "start(_S), best_move(move, score, _S, 8, Next, Value)"
%
% A state is board(Mine, Theirs, Count): the discs of the side to move and of the other, and their
% number. Discs are the bits of an integer. A column takes 7, from the bottom up; the top one stays
% empty, so that no line runs on into the next column.

:- use_module(library(search)).

start(board(0, 0, 0)).

% From the middle outwards, as the better moves usually are: alpha-beta prunes more that way.
column(4). column(3). column(5). column(2). column(6). column(1). column(7).

%!  move(+State, -Next) is nondet.
move(State, Next) :- move(State, _, Next).

%!  move(+State, ?Column, -Next) is nondet.
%   The side to move drops a disc, unless it has lost.
move(board(Mine, Theirs, Count), Column, board(Theirs, More, Next)) :-
    \+ four(Theirs),
    Next is Count + 1,
    column(Column),
    Shift is 7 * (Column - 1),
    Stack is (Mine \/ Theirs) >> Shift /\ 63,
    Stack < 63,
    More is Mine \/ (Stack + 1) << Shift.

% The distance in bits to the next disc of a line: up, along, and on the two diagonals.
direction(1). direction(7). direction(6). direction(8).

four(Discs) :-
    direction(Step),
    Pairs is Discs /\ Discs >> Step,
    Pairs /\ Pairs >> (2 * Step) =\= 0.

%!  score(+State, -Value) is det.
%   A loss is worse the sooner it comes. Short of the end, threats and the middle column count.
score(board(Mine, Theirs, Count), Value) :-
    (   four(Theirs)
    ->  Value is Count - 1000
    ;   Count =:= 42
    ->  Value = 0
    ;   Empty is 0xFDFBF7EFDFBF xor (Mine \/ Theirs),
        promise(Mine, Empty, Ours),
        promise(Theirs, Empty, Others),
        Value is Ours - Others
    ).

promise(Discs, Empty, Value) :-
    gaps(Discs, 6, Down), gaps(Discs, 7, Along), gaps(Discs, 8, Up),
    Threats is (Down \/ Along \/ Up) /\ Empty,
    Middle is Discs >> 21 /\ 63,
    bits(Threats, 0, Open),
    bits(Middle, 0, Central),
    Value is 4 * Open + Central.

% Gaps are the squares that would complete a line in one direction.
gaps(Discs, Step, Gaps) :-
    Back1 is Discs >> Step, Back2 is Back1 >> Step, Back3 is Back2 >> Step,
    On1 is Discs << Step /\ 0xFFFFFFFFFFFF,
    On2 is On1 << Step /\ 0xFFFFFFFFFFFF,
    On3 is On2 << Step,
    Gaps is (Back1 /\ Back2 /\ (Back3 \/ On1)) \/ (On1 /\ On2 /\ (On3 \/ Back1)).

bits(Bits, Seen, Count) :-
    (   Bits =:= 0
    ->  Count = Seen
    ;   Rest is Bits /\ (Bits - 1),
        More is Seen + 1,
        bits(Rest, More, Count)
    ).

%!  play is det.
%!  play(+First, +Seconds) is det.
%   Plays a game at the terminal. First is user or computer, which takes Seconds for a move.
play :- play(user, 1).

play(First, Seconds) :-
    start(State),
    play(move, score, [start(State), show(show), first(First), move_time(Seconds)]).

show(board(Mine, Theirs, Count)) :-
    ( Count mod 2 =:= 0 -> Xs = Mine, Os = Theirs ; Xs = Theirs, Os = Mine ),
    forall(between(1, 6, Line),
           ( forall(between(0, 6, Column), show_square(Xs, Os, 7 * Column + 6 - Line)), nl )),
    format(" 1 2 3 4 5 6 7~n").

show_square(Xs, Os, Bit) :-
    (   Xs >> Bit /\ 1 =:= 1
    ->  write(' X')
    ;   Os >> Bit /\ 1 =:= 1
    ->  write(' O')
    ;   write(' .')
    ).
