% Sudoku. A grid is a list of nine rows, with a variable for each empty cell.
%
%   logic query kb/sudoku.pl "puzzle(hard, Rows), sudoku(Rows)"

:- use_module(library(clpfd)).

%!  sudoku(?Rows) is nondet.
%   Each row, column and box has the digits 1 to 9.
sudoku(Rows) :-
    length(Rows, 9),
    maplist(same_length(Rows), Rows),
    append(Rows, Cells),
    Cells ins 1..9,
    maplist(all_distinct, Rows),
    transpose(Rows, Columns),
    maplist(all_distinct, Columns),
    bands(Rows),
    labeling([ff], Cells).

bands([]).
bands([Top, Middle, Bottom|Rows]) :-
    boxes(Top, Middle, Bottom),
    bands(Rows).

boxes([], [], []).
boxes([A,B,C|Top], [D,E,F|Middle], [G,H,I|Bottom]) :-
    all_distinct([A,B,C,D,E,F,G,H,I]),
    boxes(Top, Middle, Bottom).

puzzle(hard, [[_,_,_, 5,_,_, _,_,_],
              [5,_,_, _,_,_, 1,9,_],
              [8,_,7, 3,_,_, _,_,_],
              [2,_,_, _,5,_, _,_,1],
              [7,_,_, _,_,_, 4,_,_],
              [_,_,4, _,_,_, _,_,7],
              [_,2,3, _,_,6, _,_,_],
              [_,_,_, _,3,_, _,8,2],
              [_,_,_, 4,_,_, 6,3,_]]).
