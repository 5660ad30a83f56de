% The mind of a robot on a slippery floor. The facts state a Markov decision process, which is
% solved at the start of each episode, and the robot follows its policy.
%
%   logic sim Logic-Slippery-v0 --episodes 1000

:- use_module(library(robot)).
:- use_module(library(mdp)).

action(Move) :-
    pose(X, Y, _),
    memory(solution, Solution),
    best_action(Solution, at(X, Y), Move),
    state_value(Solution, at(X, Y), Exact),
    Value is round(Exact * 1000) / 1000,
    route(Solution, at(X, Y), [], Plan),
    intend(expect(Value), Plan).

on_percept :- memory(solution, _), !.
on_percept :- mdp(Process), solve_mdp(Process, Solution), remember(solution, Solution).

% Where the policy leads if nothing slips.
route(Solution, Cell, Before, Moves) :-
    (   \+ memberchk(Cell, Before), best_action(Solution, Cell, Move)
    ->  Moves = [Move|Rest],
        result(Cell, Move, Next),
        route(Solution, Next, [Cell|Before], Rest)
    ;   Moves = []
    ).

expected(reward, Value) :-
    pose(X, Y, _), memory(solution, Solution), state_value(Solution, at(X, Y), Value).


%% The process, as mdp/1 reads it

discount(1).

start(at(X, Y)) :- pose(X, Y, _).

terminal(at(X, Y)) :- cell(X, Y, Kind), payoff(Kind, _).

reward(at(X, Y), Reward) :- cell(X, Y, Kind), ( payoff(Kind, Reward) -> true ; payoff(step, Reward) ).

transition(Cell, Move, Next, Chance) :-
    slip(Slip),
    member(Move, [east, south, west, north]),
    (   Heading = Move, Chance is 1 - Slip
    ;   turn(Move, _, Heading), Chance is Slip / 2
    ),
    result(Cell, Heading, Next).

result(at(X0, Y0), Heading, Next) :-
    next_cell(Heading, X0, Y0, X, Y),
    ( cell(X, Y, wall) -> Next = at(X0, Y0) ; Next = at(X, Y) ).
