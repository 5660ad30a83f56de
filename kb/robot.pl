% The mind of a MiniGrid robot. It explores, fetches keys, opens doors, moves what is in its way and
% keeps out of lava. library(robot) supplies the facts, and asks for action/1 at each step.
%
%   logic sim MiniGrid-DoorKey-8x8-v0 --watch
%   logic sim MiniGrid-DoorKey-8x8-v0 --why 5

:- use_module(library(robot)).
:- use_module(library(search)).

% Work on the most pressing aim for which there is a plan.
action(Action) :- aim(Aim), plan_for(Aim, Plan), first_action(Plan, Action).
action(left).                           % there is none: look about, in case something changes

first_action([forward|_], toggle) :- ahead(X, Y), door(X, Y, _, closed), !.
first_action([Action|_], Action).


%% The mission

task(enter, goal) :- mission(Words), memberchk(goal, Words).
task(pick_up, Thing) :-
    mission(Words), \+ memberchk(goal, Words),
    once(( member(Verb, [pick, fetch, get]), append(_, [Verb|Rest], Words) )),
    once(named(Rest, Thing)).
task(visit, Thing) :- mission([go, to|Words]), once(named(Words, Thing)).
task(open, Door) :- mission([open|Words]), once(( named(Words, Door), \+ is_open(Door) )).

named(Words, Thing) :-
    append(_, [Before, Kind|_], Words),
    memberchk(Kind, [key, ball, box, door]),
    ( memberchk(Before, [the, a]) -> true ; Colour = Before ),
    Thing =.. [Kind, Colour].

is_open(door(Colour)) :- nonvar(Colour), door(_, _, Colour, open).


%% Aims, the most pressing first

aim(Aim) :- errand(Errand), ready_for(Errand, Aim).
aim(explore(_, _)).
aim(Aim) :- last_resort(Errand), ready_for(Errand, Aim).

% Each is do(Verb, Thing, X, Y).
errand(do(Verb, Thing, X, Y)) :-
    task(Verb, Thing), place(Thing, X, Y),
    \+ ( Verb == open, door(X, Y, _, State), State \== closed ).
errand(do(open, door(Colour), X, Y)) :- carrying(key(Colour)), door(X, Y, Colour, locked).
errand(do(pick_up, key(Colour), X, Y)) :- object(X, Y, key(Colour)), needs_key(Colour).

last_resort(do(open, box(Colour), X, Y)) :-         % a key may be inside
    object(X, Y, box(Colour)), \+ task(_, box(Colour)), once(door(_, _, _, locked)).
last_resort(do(pick_up, Thing, X, Y)) :- legal(pickup), object(X, Y, Thing), in_the_way(X, Y).

% The robot has one hand, which it frees for the thing at (X, Y).
ready_for(do(pick_up, _, X, Y), Aim) :- carrying(Held), !, Aim = put_down(Held, X, Y).
ready_for(Errand, Errand).

needs_key(Colour) :- \+ carrying(key(Colour)), door(X, Y, Colour, locked), within_reach(X, Y).

in_the_way(X, Y) :- neighbour(X, Y, X1, Y1), \+ solid(X1, Y1), \+ within_reach(X1, Y1), !.

place(goal, X, Y) :- cell(X, Y, goal).
place(door(Colour), X, Y) :- door(X, Y, Colour, _).
place(Thing, X, Y) :- object(X, Y, Thing).


%% The map

% Only cells that have been seen are passable, and lava never is.
passable(X, Y) :-
    cell(X, Y, Kind),
    (   Kind == floor
    ->  \+ object(X, Y, _)
    ;   Kind == door, \+ door(X, Y, _, locked)
    ).

ahead(X, Y) :- pose(X0, Y0, Heading), next_cell(Heading, X0, Y0, X, Y).

solid(X, Y) :- cell(X, Y, Kind), ( Kind == wall -> true ; Kind == lava ).

:- table reachable/2.
reachable(X, Y) :- pose(X, Y, _).
reachable(X, Y) :- reachable(X0, Y0), neighbour(X0, Y0, X, Y), passable(X, Y).

within_reach(X, Y) :- \+ out_of_reach(X, Y).

out_of_reach(X, Y) :- \+ ( reachable(X0, Y0), abs(X - X0) + abs(Y - Y0) =< 1 ).

% Something left here cuts nothing off: the open sides are all joined round the corners.
spare(X, Y) :-
    aggregate_all(count, ( neighbour(X, Y, X1, Y1), \+ solid(X1, Y1) ), Sides),
    aggregate_all(count, open_corner(X, Y), Corners),
    Sides - Corners =< 1.

open_corner(X, Y) :-
    member(DX, [-1, 1]), X1 is X + DX, passable(X1, Y),
    member(DY, [-1, 1]), Y1 is Y + DY, passable(X, Y1), passable(X1, Y1).

% With something left at Spot, there is still a way from one cell to the side of another.
way_past(Spot, From, To) :- once(search(bfs, walk(Spot), From, beside(To), _, _)).

walk(Spot, X0/Y0, X/Y, 1) :- neighbour(X0, Y0, X, Y), passable(X, Y), X/Y \== Spot.

beside(X/Y, X1/Y1) :- neighbour(X, Y, X1, Y1).


%% Plans

% A plan goes only through cells that were seen to be passable, so it holds until a surprise.
plan_for(Aim, Plan) :- intention(Aim, Plan), \+ surprise(_, _), \+ moot(Aim), !.
plan_for(Aim, Plan) :- worth_planning(Aim), new_plan(Aim, Plan), intend(Aim, Plan).

moot(explore(X, Y)) :- cell(X, Y, _).

worth_planning(explore(_, _)).
worth_planning(do(_, _, X, Y)) :- within_reach(X, Y).
worth_planning(put_down(_, X, Y)) :- within_reach(X, Y).

% A* over poses. The last state, end(Actions, X, Y), has what is done on arrival, and to which cell.
new_plan(Aim, Plan) :-
    pose(X, Y, Heading),
    search(astar(estimate(Aim)), arc(Aim), at(X, Y, Heading), is_end, Path, _),
    !,
    append(Poses, [end(Last, EndX, EndY)], Path),
    ignore(Aim = explore(EndX, EndY)),
    actions_along(Poses, Moves),
    append(Moves, Last, Plan).

is_end(end(_, _, _)).

estimate(do(_, _, X, Y), at(X0, Y0, _), Steps) :- Steps is abs(X - X0) + abs(Y - Y0).

arc(Aim, at(X0, Y0, Heading), end(Actions, X, Y), Cost) :-
    next_cell(Heading, X0, Y0, X, Y),
    arrival(Aim, X0/Y0, X, Y, Actions, Cost).
arc(_, at(X0, Y0, Heading), at(X, Y, Heading), Cost) :-
    next_cell(Heading, X0, Y0, X, Y),
    passable(X, Y),
    ( door(X, Y, _, closed) -> Cost = 2 ; Cost = 1 ).
arc(_, at(X, Y, Heading), at(X, Y, Next), 1) :- turn(Heading, _, Next).

% What to do, and at what cost, when facing (X, Y) from Here.
arrival(do(Verb, _, X, Y), _, X, Y, [Action], 1) :- deed(Verb, Action).
arrival(explore(_, _), _, X, Y, [], Cost) :- \+ cell(X, Y, _), dullness(X, Y, Cost).
arrival(put_down(_, NextX, NextY), Here, X, Y, [drop], Cost) :-
    cell(X, Y, floor), \+ object(X, Y, _),
    (   spare(X, Y)
    ->  Cost = 1
    ;   \+ ( neighbour(X, Y, X1, Y1), door(X1, Y1, _, locked) ),
        way_past(X/Y, Here, NextX/NextY),
        Cost = 6
    ).

deed(enter, forward).
deed(pick_up, pickup).
deed(open, toggle).
deed(visit, done).

% An unseen cell is worth less the further it is from the goal, or else the more is known near it.
dullness(X, Y, Cost) :- cell(GoalX, GoalY, goal), !, Cost is abs(GoalX - X) + abs(GoalY - Y).
dullness(X, Y, Cost) :- aggregate_all(count, known_near(X, Y), Cost).

known_near(X, Y) :-
    member(DX, [-2, 0, 2]), X1 is X + DX,
    member(DY, [-2, 0, 2]), Y1 is Y + DY,
    cell(X1, Y1, _).
