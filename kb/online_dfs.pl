% A robot driven by online depth-first search. It walks each passage at most twice each way.
%
%   logic sim MiniGrid-MazeS11-v0 --kb kb/online_dfs.pl --watch

:- ensure_loaded(online).

agent(Agent) :- memory(agent, Agent), !.
agent(Agent) :- online_agent(dfs, way, is_goal, Agent), remember(agent, Agent).
