% A mind that makes no plan: an online search picks each next cell, knowing only the cells beside
% the robot and what its own moves have taught it. kb/online_dfs.pl and kb/lrta.pl each load this
% file, and define agent/1.

:- use_module(library(robot)).
:- use_module(library(search)).
:- multifile agent/1.

action(left) :- unseen_neighbour, !.
action(Action) :- choice(Way, Reason), intend(go(Way, Reason), [Way]), towards(Way, Action).

choice(Way, Reason) :- pose(X, Y, _), memory(choice, from(X, Y, Way, Reason)).

unseen_neighbour :- pose(X, Y, _), neighbour(X, Y, X1, Y1), \+ cell(X1, Y1, _).

towards(Way, Way) :- legal(Way).
towards(Way, toggle) :- pose(X, Y, Way), next_cell(Way, X, Y, X1, Y1), door(X1, Y1, _, closed).
towards(Way, forward) :- pose(_, _, Way).
towards(Way, Side) :- pose(_, _, Heading), turn(Heading, Side, Way).
towards(_, right).

% The agent is told of each cell that the robot comes to. When it gives up there is no choice.
on_percept :- unseen_neighbour, !.
on_percept :- choice(Way, _), \+ did(Way), !.
on_percept :-
    agent(Agent),
    pose(X, Y, _),
    (   online_step(Agent, at(X, Y), Way, Reason)
    ->  remember(choice, from(X, Y, Way, Reason))
    ;   remember(choice, none)
    ).

way(at(X0, Y0), Way) :-
    next_cell(Way, X0, Y0, X, Y),
    cell(X, Y, Kind), Kind \== wall, Kind \== lava,
    \+ object(X, Y, _), \+ door(X, Y, _, locked).

is_goal(at(X, Y)) :- cell(X, Y, goal).
