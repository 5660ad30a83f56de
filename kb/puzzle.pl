% The 8-puzzle. A board lists its tiles row by row, and 0 is the blank.
%
%   logic query kb/puzzle.pl "unscramble([7,2,4, 5,0,6, 8,3,1], _Boards, Moves)"

:- use_module(library(search)).

solved([0,1,2, 3,4,5, 6,7,8]).

%!  slide(?Board, ?Next, ?Cost) is nondet.
%   A tile moves into the blank.
slide(Board, Next, 1) :- forward(Board, Next).
slide(Board, Next, 1) :- forward(Next, Board).

% The blank moves right or down.
forward([0,B,C, D,E,F, G,H,I], [B,0,C, D,E,F, G,H,I]).
forward([A,0,C, D,E,F, G,H,I], [A,C,0, D,E,F, G,H,I]).
forward([A,B,C, 0,E,F, G,H,I], [A,B,C, E,0,F, G,H,I]).
forward([A,B,C, D,0,F, G,H,I], [A,B,C, D,F,0, G,H,I]).
forward([A,B,C, D,E,F, 0,H,I], [A,B,C, D,E,F, H,0,I]).
forward([A,B,C, D,E,F, G,0,I], [A,B,C, D,E,F, G,I,0]).
forward([0,B,C, D,E,F, G,H,I], [D,B,C, 0,E,F, G,H,I]).
forward([A,0,C, D,E,F, G,H,I], [A,E,C, D,0,F, G,H,I]).
forward([A,B,0, D,E,F, G,H,I], [A,B,F, D,E,0, G,H,I]).
forward([A,B,C, 0,E,F, G,H,I], [A,B,C, G,E,F, 0,H,I]).
forward([A,B,C, D,0,F, G,H,I], [A,B,C, D,H,F, G,0,I]).
forward([A,B,C, D,E,0, G,H,I], [A,B,C, D,E,I, G,H,0]).

%!  manhattan(+Board, -Moves) is det.
%   How far the tiles are from their squares, in rows and columns.
manhattan(Board, Moves) :-
    foldl(tile_distance, Board, [0,1,2, 3,4,5, 6,7,8], 0, Moves).

tile_distance(Tile, Square, Sum0, Sum) :-
    (   Tile =:= 0
    ->  Sum = Sum0
    ;   Sum is Sum0 + abs(Tile // 3 - Square // 3) + abs(Tile mod 3 - Square mod 3)
    ).

%!  unscramble(+Board, -Boards, -Moves) is semidet.
%   A shortest solution. Half of all boards have none.
unscramble(Board, Boards, Moves) :-
    once(search(astar(manhattan), slide, Board, solved, Boards, Moves)).
