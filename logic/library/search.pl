% Search: proofs in any order, paths through state spaces, and algorithms over arcs.
% Loaded only by use_module/1.
%
% Arcs are the answers of call(Arc, From, To, Cost). A state is any finite term, and two states are
% the same if they are variants.

:- module(search,
          [ solve/2, solve/3, search/6, search/7,
            max_estimate/3, pattern_database/3, pattern_estimate/4, estimate_faults/5,
            arc_table/2, landmarks/3, shortest_path/5, distances/3, all_distances/2,
            bellman_ford/3, spanning_tree/3, tour/4, tour/5
          ]).

:- '$load_builtins'(search).
:- use_module(library(support/options), [report/2]).
:- use_module(library(search/handles)).
:- reexport(library(search/games)).
:- reexport(library(search/local)).
:- reexport(library(search/uncertain)).

:- meta_predicate
    solve(0, :), solve(0, :, +), search(:, 3, +, 1, -, -), search(:, 3, +, 1, -, -, +),
    max_estimate(:, +, -), pattern_database(3, +, -), pattern_estimate(+, 2, +, -),
    estimate_faults(3, +, 1, 2, -),
    arc_table(3, -), landmarks(3, +, -), shortest_path(3, +, +, -, -), distances(3, +, -),
    all_distances(3, -), bellman_ford(3, +, -), spanning_tree(3, -, -),
    tour(3, +, -, -), tour(3, +, +, -, -).

%! solve(:Goal, +Strategy) is nondet.
%  Proves Goal in the order of dfs, cut, bfs, iddfs, dls(Depth), ucs, greedy, astar,
%  astar(:Estimate) or astar(:Estimate, :StepCost).
solve(Goal, Strategy) :-
    (   strip_module(Strategy, _, Plain), Plain == dfs
    ->  call(Goal)
    ;   solve(Goal, Strategy, [])
    ).

%! solve(:Goal, +Strategy, +Options) is nondet.
%  The options are cost(-Cost), statistics(-List), trace(+Boolean) and tree(+File).
solve(Goal, Strategy, Options) :-
    strip_module(Strategy, Home, Plain),
    (   nonvar(Plain), proof_order(Plain, Home, Order, Own)
    ->  true
    ;   unknown(Plain, proof_order(_, _, _, _))
    ),
    settings(Options, [cost, statistics, trace, tree], Own, Settings),
    strip_module(Goal, Module, Body),
    term_attvars(Body, Constrained),
    maplist(get_attrs, Constrained, Attributes),
    term_variables(Body-Attributes, Variables),
    result('$open_proofs'(Variables, Module, Body, Order, Settings), Values-(Cost-Statistics)),
    maplist(del_attrs, Constrained),    % the Values carry what is left of the constraints
    Variables = Values,
    report(cost(Cost), Options),
    report(statistics(Statistics), Options).

proof_order(dfs, _, dfs, []).
proof_order(cut, _, cut, []).
proof_order(bfs, _, bfs, []).
proof_order(iddfs, _, iddfs, []).
proof_order(dls(Depth), _, cut, [depth-Depth]).
proof_order(ucs, _, ucs, []).
proof_order(greedy, _, greedy, []).
proof_order(astar, _, astar, []).
proof_order(astar(Estimate), M, astar, [estimate-(M:Estimate)]).
proof_order(astar(Estimate, Cost), M, astar, [estimate-(M:Estimate), cost-(M:Cost)]).
proof_order(frontier(Object), _, Object, []).

%! search(+Strategy, :Arc, +Start, :IsGoal, -Path, -Cost) is nondet.
%  Path lists the states from Start to one that passes call(IsGoal, State): one path for each.
search(Strategy, Arc, Start, IsGoal, Path, Cost) :-
    search(Strategy, Arc, Start, IsGoal, Path, Cost, []).

%! search(+Strategy, :Arc, +Start, :IsGoal, -Path, -Cost, +Options) is nondet.
%  The options are mode(+Mode), which is graph, acyclic or tree, statistics(-List),
%  trace(+Boolean) and tree(+File).
search(Strategy, Arc, Start, IsGoal, Path, Cost, Options) :-
    strip_module(Strategy, Home, Plain),
    (   nonvar(Plain), path_order(Plain, Home-Arc, Order, Own)
    ->  true
    ;   unknown(Plain, path_order(_, _, _, _))
    ),
    settings(Options, [mode, statistics, trace, tree], [arc-Arc, is_goal-IsGoal|Own], Settings),
    result('$open_paths'(Order, Start, Settings), States-(Total-Statistics)),
    States = [Start|_],
    last(States, End),
    (   ground(IsGoal-End)
    ->  true
    ;   once(call(IsGoal, End))         % for the bindings that it makes
    ),
    Path = States,
    Cost = Total,
    report(statistics(Statistics), Options).

path_order(dfs, _, dfs, []).
path_order(bfs, _, bfs, []).
path_order(cut, _, cut, []).
path_order(cut(Commits), M-_, cut, [commits-(M:Commits)]).
path_order(dls(Depth), _, dls, [depth-Depth]).
path_order(iddfs, _, iddfs, []).
path_order(ucs, _, ucs, []).
path_order(greedy, _, greedy, []).
path_order(greedy(Estimate), M-_, greedy, [estimate-(M:Estimate)]).
path_order(astar, _, astar, []).
path_order(astar(Estimate), M-_, astar, [estimate-(M:Estimate)]).
path_order(astar(Estimate, Weight), M-_, astar, [estimate-(M:Estimate), weight-Weight]).
path_order(beam(Estimate, Width), M-_, beam, [estimate-(M:Estimate), width-Width]).
path_order(branch_and_bound, _, branch_and_bound, []).
path_order(branch_and_bound(Estimate), M-_, branch_and_bound, [estimate-(M:Estimate)]).
path_order(branch_and_bound(Estimate, Bound), M-_, branch_and_bound,
           [estimate-(M:Estimate), bound-Bound]).
path_order(idastar, _, idastar, []).
path_order(idastar(Estimate), M-_, idastar, [estimate-(M:Estimate)]).
path_order(rbfs, _, rbfs, []).
path_order(rbfs(Estimate), M-_, rbfs, [estimate-(M:Estimate)]).
path_order(smastar(Estimate, Nodes), M-_, smastar, [estimate-(M:Estimate), nodes-Nodes]).
path_order(bidirectional(Goal), _-Arc, bidirectional, [goal-Goal, back-Arc]).
path_order(bidirectional(Goal, Reverse), M-_, bidirectional, [goal-Goal, reverse-(M:Reverse)]).

unknown(Strategy, Table) :-
    must_be(nonvar, Strategy),
    findall(Name/Arity, ( call(Table), arg(1, Table, Known), functor(Known, Name, Arity) ), Names),
    throw(error(domain_error(oneof(Names), Strategy), _)).

% Adds the options that are inputs to a list of Name-Value.
settings(Options, Names, Given, Settings) :-
    must_be(list, Options),
    foldl(setting(Names), Options, Given, Settings).

setting(Names, Option, Given, Settings) :-
    must_be(nonvar, Option),
    (   Option =.. [Name, Value], memberchk(Name, Names)
    ->  (   option_type(Name, Type)
        ->  must_be(Type, Value),
            Settings = [Name-Value|Given]
        ;   Settings = Given
        )
    ;   domain_error(oneof(Names), Option)
    ).

option_type(mode, oneof([graph, acyclic, tree])).
option_type(trace, boolean).
option_type(tree, atom).

%! max_estimate(:Estimates, +State, -Amount) is det.
%  Amount is the largest that a list of estimates gives.
max_estimate(Module:Estimates, State, Amount) :-
    must_be(list, Estimates),
    foldl(larger(Module, State), Estimates, 0, Amount).

larger(Module, State, Estimate, Least, Amount) :-
    (   call(Module:Estimate, State, Own)
    ->  Amount is max(Least, Own)
    ;   Amount = Least
    ).

%! pattern_database(:Reverse, +Goals, -Database) is det.
%  Database holds the distances to the Goals of a simpler problem, whose arcs reversed are Reverse.
pattern_database(Reverse, Goals, Database) :-
    '$pattern_database'(Goals, Reverse, Database).

%! pattern_estimate(+Database, :Simplify, +State, -Amount) is semidet.
%  Amount is the distance of the Pattern that call(Simplify, State, Pattern) gives.
pattern_estimate(Database, Simplify, State, Amount) :-
    once(call(Simplify, State, Pattern)),
    '$pattern_distance'(Database, Pattern, Amount).

%! estimate_faults(:Arc, +Start, :IsGoal, :Estimate, -Faults) is det.
%  Faults has an overestimate(State, Amount, Distance) unless Estimate is admissible, and an
%  inconsistency(From, To, Cost, Fall) unless it is consistent, on the states that Start reaches.
estimate_faults(Arc, Start, IsGoal, Estimate, Faults) :-
    '$estimate_faults'(Start, [arc-Arc, is_goal-IsGoal, estimate-Estimate], Faults).

%! arc_table(:Arc, -Table) is det.
%  Table holds all the arcs. It can stand for Arc in the predicates below, which saves building it.
arc_table(Arc, Table) :-
    strip_module(Arc, _, Plain),
    (   '$is_table'(Plain)
    ->  Table = Plain
    ;   findall(arc(From, To, Cost), call(Arc, From, To, Cost), Arcs),
        '$arc_table'(Arcs, Table)
    ).

%! landmarks(:Arc, +Count, -Table) is det.
%  Table also has distances to Count landmarks, which guide shortest_path/5.
landmarks(Arc, Count, Guided) :-
    must_be(nonneg, Count),
    arc_table(Arc, Table),
    '$landmarks'(Table, Count, Guided).

%! shortest_path(:Arc, +From, +To, -Path, -Cost) is semidet.
%  Path is a cheapest one, found wholly in compiled code.
shortest_path(Arc, From, To, Path, Cost) :-
    must_be(nonvar, From),
    must_be(nonvar, To),
    arc_table(Arc, Table),
    '$shortest_path'(Table, From, To, Path, Cost).

%! distances(:Arc, +Source, -Pairs) is det.
%  Pairs has State-Distance for each state that Source reaches, in the standard order.
distances(Arc, Source, Pairs) :-
    must_be(nonvar, Source),
    arc_table(Arc, Table),
    '$distances'(Table, Source, Found),
    keysort(Found, Pairs).

%! all_distances(:Arc, -Rows) is det.
%  Rows has Source-Pairs for each state, with Pairs as in distances/3.
all_distances(Arc, Rows) :-
    arc_table(Arc, Table),
    '$all_distances'(Table, Found),
    maplist(sorted_row, Found, Unsorted),
    keysort(Unsorted, Rows).

sorted_row(Source-Found, Source-Pairs) :- keysort(Found, Pairs).

%! bellman_ford(:Arc, +Source, -Result) is det.
%  Result is distances(Pairs), or negative_cycle(States) where distances/3 would raise an error.
bellman_ford(Arc, Source, Result) :-
    catch(( distances(Arc, Source, Pairs), Found = distances(Pairs) ),
          error(domain_error(no_negative_cycle, Cycle), _),
          Found = negative_cycle(Cycle)),
    Result = Found.

%! spanning_tree(:Arc, -Arcs, -Cost) is det.
%  Arcs are the arc(From, To, Cost) of a minimum spanning forest. Direction is ignored.
spanning_tree(Arc, Arcs, Cost) :-
    arc_table(Arc, Table),
    '$spanning_tree'(Table, Arcs, Cost).

%! tour(:Arc, +Start, -Tour, -Cost) is semidet.
%  Tour goes from Start through each state once and back: the cheapest such up to 18 states, and a
%  heuristic's beyond.
tour(Arc, Start, Tour, Cost) :- tour(Arc, Start, once, Tour, Cost).

%! tour(:Arc, +Start, +Visits, -Tour, -Cost) is semidet.
%  Visits is once, or repeated to go from each stop to the next by a cheapest path.
tour(Arc, Start, Visits, Tour, Cost) :-
    must_be(nonvar, Start),
    must_be(oneof([once, repeated]), Visits),
    arc_table(Arc, Table),
    '$tour'(Table, Start, Visits, Tour, Cost).
