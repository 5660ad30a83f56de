% The mind of a robot that has the map of a maze, noisy wall sensors, and no idea where it is. A
% hidden Markov model gives its belief, and it walks out from the likeliest cell.
%
%   logic sim Logic-NoisyMaze-v0 --watch

:- use_module(library(robot)).
:- use_module(library(probability)).
:- use_module(library(search)).

:- dynamic surveyed/1, steps_out/3, built/2.

action(Move) :- memory(likeliest, at(X, Y)), belief(X, Y, _), downhill(at(X, Y), Move, _).

likeliest(at(X, Y)) :-
    aggregate_all(max(Chance, X0/Y0), ( belief(X0, Y0, Chance), steps_out(at(X0, Y0), _) ),
                  max(_, X/Y)).


%% The filter

on_percept :-
    sensed(east, E), sensed(south, S), sensed(west, W), sensed(north, N),
    ( did(Move) -> memory(belief, Before) ; survey, Move = wait, Before = [] ),
    model(Move, HMM),
    hmm_update(HMM, walls(E, S, W, N), Before, Belief),
    remember(belief, Belief),
    believe(Belief),
    likeliest(Cell),
    remember(likeliest, Cell),
    way_out(Cell, Plan), intend(leave(Cell), Plan).     % for pictures

% There is a model for each move: hmm/1 reads the three predicates below.
model(Move, HMM) :- built(Move, HMM), !.
model(Move, HMM) :- remember(move, Move), hmm(HMM), assertz(built(Move, HMM)).

initial(Cell, Chance) :-
    aggregate_all(count, cell(_, _, floor), Count),
    cell(X, Y, floor), Cell = at(X, Y),
    Chance is 1 / Count.

transition(Cell, Next, 1) :- memory(move, Move), free(Cell), result(Cell, Move, Next).

% At the goal the run would have ended, so any reading rules it out.
emission(at(X, Y), out, 1) :- cell(X, Y, goal).
emission(at(X, Y), walls(E, S, W, N), Chance) :-
    cell(X, Y, floor),
    foldl(sign(X, Y), [east, south, west, north], [E, S, W, N], 1, Chance).

sign(X, Y, Heading, Sign, Chance0, Chance) :-
    next_cell(Heading, X, Y, X1, Y1),
    ( cell(X1, Y1, wall) -> Truth = wall ; Truth = free ),
    noise(Noise),
    member(Sign, [free, wall]),
    ( Sign == Truth -> Chance is Chance0 * (1 - Noise) ; Chance is Chance0 * Noise ).


%% The map

free(at(X, Y)) :- cell(X, Y, Kind), Kind \== wall.

result(at(X0, Y0), Move, Next) :-
    ( next_cell(Move, X0, Y0, X, Y), free(at(X, Y)) -> Next = at(X, Y) ; Next = at(X0, Y0) ).

steps_out(at(X, Y), Steps) :- steps_out(X, Y, Steps).

% The distances and the models serve for every episode in the same maze.
survey :-
    findall(cell(X, Y, Kind), ( cell(X, Y, Kind), Kind \== wall ), Cells), noise(Noise),
    ( surveyed(Cells-Noise) -> true ; survey(Cells, Noise) ).

survey(Cells, _) :-
    length(Cells, Count), Count > 2500,
    format(atom(Text), "the maze has ~D free tiles, and the filter takes at most 2,500", [Count]),
    throw(error(resource_error(maze_size), explanation(Text))).
survey(Cells, Noise) :-
    maplist(retractall, [surveyed(_), steps_out(_, _, _), built(_, _)]),
    distances(back, outside, Pairs),
    forall(member(at(X, Y)-Steps, Pairs), assertz(steps_out(X, Y, Steps))),
    assertz(surveyed(Cells-Noise)).

back(outside, at(X, Y), 0) :- cell(X, Y, goal).
back(at(X0, Y0), at(X, Y), 1) :- free(at(X0, Y0)), neighbour(X0, Y0, X, Y), free(at(X, Y)).

way_out(Cell, []) :- steps_out(Cell, 0), !.
way_out(Cell, [Move|Moves]) :- downhill(Cell, Move, Next), way_out(Next, Moves).

downhill(at(X0, Y0), Move, at(X, Y)) :-
    steps_out(at(X0, Y0), Steps),
    next_cell(Move, X0, Y0, X, Y), steps_out(at(X, Y), Fewer), Fewer < Steps, !.

% What a robot that knew its place would need, on average over the places where it may start.
expected(steps_if_not_lost, Mean) :-
    findall(Steps, ( entrance(X, Y), steps_out(at(X, Y), Steps) ), All),
    sum_list(All, Sum), length(All, Count),
    Mean is Sum / Count.
