% A ghost drifts round a 3 x 3 grid, and a sensor in the corner shows roughly how far away it is:
% a hidden Markov model whose tables are rules. Cells are numbered 0 to 8, by rows.
%
%   logic prob kb/ghost.pl --observe red,orange,yellow,green

cell(Cell) :- between(0, 8, Cell).

distance(A, B, Steps) :- Steps is abs(A // 3 - B // 3) + abs(A mod 3 - B mod 3).

clockwise(From, To) :- nextto(From, To, [0, 1, 2, 5, 8, 7, 6, 3, 0]).

% A step that is not clockwise: to stay, or to another neighbour.
drift(From, To) :- cell(To), distance(From, To, Steps), Steps =< 1, \+ clockwise(From, To).

transition(From, To, P) :-
    cell(From),
    (   clockwise(From, To), P = 1/2
    ;   ( clockwise(From, _) -> Rest = 1/2 ; Rest = 1 ),
        aggregate_all(count, drift(From, _), Ways),
        drift(From, To),
        P = Rest / Ways
    ).

% sensor(Distance, Chances)
sensor(0, [red-0.7, orange-0.2, yellow-0.05, green-0.05]).
sensor(1, [red-0.3, orange-0.5, yellow-0.15, green-0.05]).
sensor(2, [red-0.1, orange-0.3, yellow-0.45, green-0.15]).
sensor(3, [red-0.05, orange-0.15, yellow-0.5, green-0.3]).
sensor(4, [red-0.05, orange-0.05, yellow-0.2, green-0.7]).

emission(Cell, Colour, P) :-
    cell(Cell),
    distance(0, Cell, Steps),
    sensor(Steps, Chances),
    member(Colour-P, Chances).
