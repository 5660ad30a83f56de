% The mind of a cleaning robot: it covers the room, and returns to its dock.
%
%   logic sim Logic-Cleaning-v0 --watch

:- use_module(library(robot)).
:- use_module(library(search)).

action(Move) :- intention(Aim, [Move|_]), \+ moot(Aim), !.
action(Move) :- aim(Aim), plan_for(Aim, Plan), intend(Aim, Plan), Plan = [Move|_].

% It sweeps until it knows the whole room and little of it is left, and then plans all the rest.
aim(sweep) :- ( call_nth(cell(_, _, dirt), 41) ; unseen_edge ), !.
aim(shortest_tour) :- count(free(_), Tiles), Tiles =< 24.
aim(tour).

moot(sweep) :- \+ aim(sweep).

unseen_edge :- free(at(X, Y)), neighbour(X, Y, X1, Y1), \+ cell(X1, Y1, _).

count(Goal, Count) :- aggregate_all(count, Goal, Count).

plan_for(Aim, Plan) :-
    pose(X, Y, _),
    once(path_for(Aim, at(X, Y), Path)),
    actions_along(Path, Plan).

path_for(sweep, Here, Path) :-
    search(ucs, sweep, Here, ==(end), Cells, _),
    append(Path, [end], Cells).
path_for(shortest_tour, Here, Path) :-
    dock(Dock), dirt(Dirt),
    flag(expansions, _, 0),
    catch(search(astar(still_to_clean), clean, Here-Dirt, ==(Dock-[]), States, _), too_hard, fail),
    pairs_keys(States, Path).
path_for(tour, Here, Path) :-
    dock(Dock), dirt(Dirt),
    arc_table(adjoin, Room),
    order(Room, Here, Dirt, Dock, Stops),
    legs([Here|Stops], Room, Path).

% With the full map of a small room, the whole run is planned at the start.
expected(steps, Steps) :- aim(Aim), Aim \== sweep, plan_for(Aim, Plan), !, length(Plan, Steps).


%% The room

free(at(X, Y)) :- cell(X, Y, Kind), Kind \== wall.

dock(at(X, Y)) :- cell(X, Y, dock).

dirt(Cells) :- findall(at(X, Y), cell(X, Y, dirt), Found), sort(Found, Cells).

adjoin(at(X0, Y0), at(X, Y), 1) :- free(at(X0, Y0)), neighbour(X0, Y0, X, Y), free(at(X, Y)).


%% Sweeping: to the nearest dirt, and first to that with least around it, or else to what is unseen

sweep(From, To, Cost) :- adjoin(From, To, Cost).
sweep(at(X0, Y0), at(X, Y), 3) :- cell(X0, Y0, _), neighbour(X0, Y0, X, Y), \+ cell(X, Y, _).
sweep(at(X, Y), end, 0) :- \+ cell(X, Y, _).
sweep(at(X, Y), end, Cost) :-
    cell(X, Y, dirt),
    count(( neighbour(X, Y, X1, Y1), cell(X1, Y1, dirt) ), Dirty),
    Cost is Dirty / 5.


%% The shortest tour: A* over states Cell-Dirt, which gives way to a good tour if it takes too long

clean(_, _, _) :- flag(expansions, Count, Count + 1), Count > 3000, throw(too_hard).
clean(From-Dirt, To-Left, 1) :- adjoin(From, To, _), ord_del_element(Dirt, To, Left).

% Each dirty tile takes a step, and one more if it cannot be entered from here or from other dirt.
still_to_clean(_-[], 0) :- !.
still_to_clean(Here-Dirt, Steps) :-
    length(Dirt, Dirty),
    count(( member(Cell, Dirt), \+ touches(Cell, [Here|Dirt]) ), Stranded),
    Steps is Dirty + Stranded + 1.

touches(at(X, Y), Cells) :- neighbour(X, Y, X1, Y1), memberchk(at(X1, Y1), Cells).


%% A good tour: a travelling salesman's, whose first stop is left from here and reached at the dock

order(_, _, [], Dock, [Dock]) :- !.
order(Room, Here, Dirt, Dock, Stops) :-
    tour(leg(Room, Here, Dirt, Dock), start, [start|Tour], _),
    append(Order, [start], Tour),
    append(Order, [Dock], Stops).

leg(Room, Here, Dirt, Dock, From, To, Steps) :-
    member(From, [start|Dirt]),
    ( From == start -> distances(Room, Here, Distances) ; distances(Room, From, Distances) ),
    member(Cell-Steps, Distances),
    ( Cell == Dock -> To = start ; memberchk(Cell, Dirt), To = Cell ),
    From \== To.

legs([Last], _, [Last]).
legs([From, To|Stops], Room, Path) :-
    shortest_path(Room, From, To, Leg, _),
    append(Way, [To], Leg),
    append(Way, Rest, Path),
    legs([To|Stops], Room, Rest).
