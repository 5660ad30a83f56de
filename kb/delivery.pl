% A delivery robot has five tasks, A to E, each to start at a time from 1 to 4.
%
%   logic query kb/delivery.pl "schedule(A, B, C, D, E)"

:- use_module(library(clpfd)).

%!  schedule(?A, ?B, ?C, ?D, ?E) is semidet.
%   Propagation alone finds the one solution, so nothing is labelled.
schedule(A, B, C, D, E) :-
    [A, B, C, D, E] ins 1..4,
    B #\= 3, C #\= 2,
    A #\= B, B #\= C, B #\= D,
    C #< D, A #= D,
    maplist(#<(E), [A, B, C, D]).
