% One search loop, three strategies. They differ only in add2frontier/3.
%
%     logic query kb/frontier.pl "member(S, [dfs, bfs, astar]), once(route(S, s, Path, Cost))"
%
% A frontier is dfs(Nodes), bfs(Nodes) or astar(Nodes). A node is node(Trail, Cost), where
% Trail lists the states visited, latest first. For another problem, replace arc/3, goal/1
% and estimate/2.

%!  route(+Strategy, +Start, -Path, -Cost) is nondet.
%   Path leads from Start to a goal. Paths come in the order that Strategy finds them.
route(Strategy, Start, Path, Cost) :-
    Frontier =.. [Strategy, [node([Start], 0)]],
    frontier_search(Frontier, node(Trail, Cost)),
    reverse(Trail, Path).

frontier_search(Frontier, Found) :-
    take(Frontier, Node, Rest),
    (   Node = node([State|_], _),
        goal(State),
        Found = Node
    ;   findall(Child, child(Node, Child), Children),
        add2frontier(Children, Rest, Next),
        frontier_search(Next, Found)
    ).

take(dfs([Node|Nodes]), Node, dfs(Nodes)).
take(bfs([Node|Nodes]), Node, bfs(Nodes)).
take(astar([Node|Nodes]), Node, astar(Nodes)).

child(node([State|Trail], Cost0), node([Next, State|Trail], Cost)) :-
    arc(State, Next, Step),
    Cost is Cost0 + Step.

%!  add2frontier(+Children, +Frontier0, -Frontier) is det.
%   Children go to the front, to the back, or into order of cost plus estimate.
add2frontier(Children, dfs(Nodes0), dfs(Nodes)) :-
    append(Children, Nodes0, Nodes).
add2frontier(Children, bfs(Nodes0), bfs(Nodes)) :-
    append(Nodes0, Children, Nodes).
add2frontier(Children, astar(Nodes0), astar(Nodes)) :-
    foldl(insert, Children, Nodes0, Nodes).

insert(Node, [], [Node]).
insert(Node, [First|Nodes0], Nodes) :-
    promise(Node, New),
    promise(First, Old),
    (   New < Old
    ->  Nodes = [Node, First|Nodes0]
    ;   Nodes = [First|Nodes1],
        insert(Node, Nodes0, Nodes1)
    ).

promise(node([State|_], Cost), Total) :-
    estimate(State, Remaining),
    Total is Cost + Remaining.

% The problem: from s to g.
arc(s, a, 1).
arc(s, b, 4).
arc(s, d, 2).
arc(a, b, 2).
arc(a, g, 12).
arc(b, c, 2).
arc(c, g, 3).
arc(d, g, 11).

goal(g).

estimate(s, 6).
estimate(a, 5).
estimate(b, 4).
estimate(c, 2).
estimate(d, 9).
estimate(g, 0).
