% A road map of Florida, in miles, searched both as a state space and by proving route/3.
%
%   logic query kb/roads.pl "drive(tallahassee, miami, Cities, Miles)"
%   logic query kb/roads.pl "route(tallahassee, miami, Cities)" --strategy astar --limit 1

:- use_module(library(search)).

road(tallahassee, jacksonville, 164).
road(jacksonville, orlando, 141).
road(orlando, tampa, 85).
road(tampa, tallahassee, 275).
road(tampa, miami, 280).
road(orlando, miami, 236).
road(jacksonville, miami, 347).

% position(City, MilesEast, MilesNorth), from Tallahassee.
position(tallahassee, 0, 0).
position(jacksonville, 156, -8).
position(orlando, 175, -131).
position(tampa, 110, -172).
position(miami, 250, -323).

%!  leg(?From, ?To, ?Miles) is nondet.
%   Every road runs both ways.
leg(From, To, Miles) :- road(From, To, Miles).
leg(From, To, Miles) :- road(To, From, Miles).

%!  crow_flies(+To, +From, -Miles) is det.
%   The straight-line distance, which no road beats.
crow_flies(To, From, Miles) :-
    position(From, X0, Y0),
    position(To, X1, Y1),
    Miles is floor(sqrt((X1 - X0)**2 + (Y1 - Y0)**2)).

%!  drive(+From, +To, -Cities, -Miles) is semidet.
%   The shortest drive, by A* over the cities.
drive(From, To, Cities, Miles) :-
    once(search(astar(crow_flies(To)), leg, From, ==(To), Cities, Miles)).

%!  route(?From, ?To, ?Cities) is nondet.
%   Any drive at all. Depth-first search goes round in circles here, `bfs` finds the fewest legs,
%   and `astar` the fewest miles, by the two predicates below.
route(City, City, [City]).
route(From, To, [From|Cities]) :-
    leg(From, Next, _),
    route(Next, To, Cities).

step_cost(road(_, _, Miles), Miles).
step_cost(leg(_, _, _), 0).
step_cost(route(_, _, _), 0).

goal_estimate(route(From, To, _), Miles) :- crow_flies(To, From, Miles).
