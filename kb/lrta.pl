% A robot driven by learning real-time A*. It steps to the neighbour that looks nearest to the goal,
% and so comes to think less of the cells that it keeps leaving.
%
%   logic sim MiniGrid-LavaCrossingS9N2-v0 --kb kb/lrta.pl --watch

:- ensure_loaded(online).

% What was learnt while the goal was out of sight would only mislead, so a new agent takes over.
agent(Agent) :- ( cell(_, _, goal) -> agent(homing, Agent) ; agent(seeking, Agent) ).

agent(Phase, Agent) :- memory(agent(Phase), Agent), !.
agent(Phase, Agent) :-
    online_agent(lrta, way, is_goal, Agent, [estimate(to_goal), result(beside)]),
    remember(agent(Phase), Agent).

beside(at(X0, Y0), Way, at(X, Y)) :- next_cell(Way, X0, Y0, X, Y).

% Until the goal has been seen, the estimate is 0.
to_goal(at(X, Y), Steps) :-
    aggregate_all(min(abs(GoalX - X) + abs(GoalY - Y)), cell(GoalX, GoalY, goal), Steps).
