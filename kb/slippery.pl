% The mind of a robot on a slippery floor. The facts state a Markov decision process, and the
% robot follows its optimal policy.
%
%   logic sim Logic-Slippery-v0 --episodes 1000

:- use_module(library(robot)).
:- use_module(library(mdp)).

:- dynamic solved/2.

action(Move) :- pose(X, Y, _), memory(solution, Solution), best_action(Solution, at(X, Y), Move).

expected(reward, Value) :-
    pose(X, Y, _), memory(solution, Solution), state_value(Solution, at(X, Y), Value).

% The intention is only for pictures: where the policy leads next if nothing slips.
on_percept :-
    ( memory(solution, Solution) -> true ; solution(Solution), remember(solution, Solution) ),
    pose(X, Y, _),
    route(Solution, at(X, Y), 12, Plan),
    expected(reward, Exact),
    Value is round(Exact * 1000) / 1000,
    intend(expect(Value), Plan).

route(Solution, Cell, Most, Moves) :-
    (   Most > 0, best_action(Solution, Cell, Move), result(Cell, Move, Next)
    ->  Moves = [Move|Rest],
        ( Next == Cell -> Fewer = 0 ; Fewer is Most - 1 ),
        route(Solution, Next, Fewer, Rest)
    ;   Moves = []
    ).

% One solution serves for every episode that starts from the same facts.
solution(Solution) :-
    findall(Fact, ( member(Fact, [pose(_, _, _), slip(_), cell(_, _, _)]), call(Fact) ), Facts),
    (   solved(Facts, Solution)
    ->  true
    ;   mdp(Process), solve_mdp(Process, Solution),
        retractall(solved(_, _)), assertz(solved(Facts, Solution))
    ).


%% The process, as mdp/1 reads it

discount(1).

start(at(X, Y)) :- pose(X, Y, _).

terminal(at(X, Y)) :- cell(X, Y, Kind), payoff(Kind, _).

reward(at(X, Y), Reward) :-
    cell(X, Y, Kind),
    ( payoff(Kind, Reward) -> true ; payoff(step, Reward) ).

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
