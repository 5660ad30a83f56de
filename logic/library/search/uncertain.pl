% Search in an uncertain world: part of library(search).
%
% call(Outcome, State, Action, Next) has an answer for each result that an action may have. A
% conditional plan is a list of actions, which may end in case([Observation-Plan, ...]), or in
% goto(N) to go on from label(N).

:- module(search_uncertain,
          [ and_or_search/4, and_or_search/5, sensorless_search/4, sensorless_search/5,
            contingent_search/5, contingent_search/6,
            online_agent/4, online_agent/5, online_step/3, online_step/4, online_walk/4,
            online_estimates/2
          ]).

:- '$load_builtins'(search).
:- use_module(library(support/options)).

:- meta_predicate
    and_or_search(3, +, 1, -), and_or_search(3, +, 1, -, +),
    sensorless_search(3, +, 1, -), sensorless_search(3, +, 1, -, :),
    contingent_search(3, 2, +, 1, -), contingent_search(3, 2, +, 1, -, +),
    online_agent(+, 2, 1, -), online_agent(+, 2, 1, -, :), online_walk(+, 3, +, -).

%! and_or_search(:Outcome, +Start, :IsGoal, -Plan) is semidet.
%! and_or_search(:Outcome, +Start, :IsGoal, -Plan, +Options) is semidet.
%  The conditional Plan reaches a goal whatever the results, for an agent that sees each state. The
%  options are cyclic(+Boolean), strategy(+Name), which is bfs or dfs, policy(-Pairs), depth(-Most)
%  and statistics(-List).
and_or_search(Outcome, Start, IsGoal, Plan) :- and_or_search(Outcome, Start, IsGoal, Plan, []).
and_or_search(Outcome, Start, IsGoal, Plan, Options) :-
    must_be(nonvar, Start),
    conditional(Outcome, [Start], [is_goal-IsGoal], [policy-output], Plan, Options).

%! contingent_search(:Outcome, :Percept, +States, :IsGoal, -Plan) is semidet.
%! contingent_search(:Outcome, :Percept, +States, :IsGoal, -Plan, +Options) is semidet.
%  As and_or_search/5, for an agent in one of the States that observes only an answer of
%  call(Percept, State, Observation), at the start and after each action. There is no policy.
contingent_search(Outcome, Percept, States, IsGoal, Plan) :-
    contingent_search(Outcome, Percept, States, IsGoal, Plan, []).
contingent_search(Outcome, Percept, States, IsGoal, Plan, Options) :-
    must_be(list(nonvar), States),
    Closures = [is_goal-IsGoal, percept-(search_uncertain:answer(Percept))],
    conditional(Outcome, States, Closures, [], Plan, Options).

conditional(Outcome, States, Closures, Outputs, Plan, Options) :-
    Types = [cyclic-boolean, strategy-oneof([bfs, dfs]), depth-output, statistics-output|Outputs],
    option_pairs(Options, Types, Given),
    append([outcome-(search_uncertain:part(Outcome))|Closures], Given, Settings),
    '$conditional_plan'(States, Settings, found(Plan, Policy, Depth, Statistics)),
    report(policy(Policy), Options),
    report(depth(Depth), Options),
    report(statistics(Statistics), Options).

%! sensorless_search(:Outcome, +States, :IsGoal, -Actions) is semidet.
%! sensorless_search(:Outcome, +States, :IsGoal, -Actions, :Options) is semidet.
%  Actions end in a goal from any of the States, whatever their results. The options are
%  strategy(+Name), estimate(:Estimate) of the actions that a state needs, beliefs(-Lists) and
%  statistics(-List).
sensorless_search(Outcome, States, IsGoal, Actions) :-
    sensorless_search(Outcome, States, IsGoal, Actions, []).
sensorless_search(Outcome, States, IsGoal, Actions, Options) :-
    must_be(list(nonvar), States),
    Names = [astar, bfs, dfs, greedy, idastar, iddfs, rbfs, ucs],
    option_pairs(Options,
                 [strategy-oneof(Names), estimate-closure, beliefs-output, statistics-output],
                 Given),
    Settings = [outcome-(search_uncertain:part(Outcome)), is_goal-IsGoal|Given],
    '$sensorless_plan'(States, Settings, found(Actions, Unsorted, Statistics)),
    maplist(msort, Unsorted, Beliefs),
    report(beliefs(Beliefs), Options),
    report(statistics(Statistics), Options).

%! online_agent(+Strategy, :Action, :IsGoal, -Agent) is det.
%! online_agent(+Strategy, :Action, :IsGoal, -Agent, :Options) is det.
%  Agent learns where the actions of call(Action, State, Name) lead by taking them. Strategy is dfs
%  or lrta. The options of lrta are estimate(:Estimate), result(:Map) for call(Map, State, Name,
%  Next), and cost(:Cost) for call(Cost, State, Name, Next, Amount).
online_agent(Strategy, Action, IsGoal, Agent) :- online_agent(Strategy, Action, IsGoal, Agent, []).
online_agent(Strategy, Action, IsGoal, Agent, Options) :-
    must_be(oneof([dfs, lrta]), Strategy),
    ( Strategy == lrta -> Types = [estimate-closure, result-closure, cost-closure] ; Types = [] ),
    option_pairs(Options, Types, Given),
    maplist(adapted, Given, Closures),
    Settings = [action-(search_uncertain:answer(Action)), is_goal-IsGoal|Closures],
    '$online_agent'(Strategy, Settings, Agent).

adapted(estimate-Estimate, estimate-Estimate).
adapted(result-Map, result-(search_uncertain:result(Map))).
adapted(cost-Cost, cost-(search_uncertain:cost(Cost))).

%! online_step(+Agent, +State, -Action) is semidet.
%! online_step(+Agent, +State, -Action, -Reason) is semidet.
%  Agent has come to State by its last action, and takes Action next. Fails at a goal, and where it
%  can reach none. Reason is untried, back, detour or cheapest. Backtracking undoes no learning.
online_step(Agent, State, Action) :- online_step(Agent, State, Action, _).
online_step(Agent, State, Action, Reason) :-
    must_be(nonvar, State),
    '$online_step'(Agent, State, [Action], Reason).

%! online_walk(+Agent, :Result, +Start, -Path) is semidet.
%  Path lists the states of one trial from Start to a goal, in the world where an action leads to
%  the first answer of call(Result, State, Action, Next).
online_walk(Agent, Result, Start, Path) :-
    must_be(nonvar, Start),
    '$online_restart'(Agent),
    walk(Agent, Result, Start, States),
    Path = States.

walk(Agent, Result, State, [State|States]) :-
    '$online_step'(Agent, State, Chosen, Reason),
    (   Chosen = [Action]
    ->  result(Result, State-Action, Next, _),
        walk(Agent, Result, Next, States)
    ;   Reason == goal, States = []
    ).

%! online_estimates(+Agent, -Pairs) is det.
%  Pairs lists State-Estimate as lrta has learnt them, in the standard order.
online_estimates(Agent, Pairs) :- '$online_estimates'(Agent, Learnt), keysort(Learnt, Pairs).

% The closures as the builtins call them: arcs of no cost.

part(Outcome, State, Part, 0) :-
    call(Outcome, State, Action, Next),
    ( Part = Action ; Part = Next ),
    must_be(nonvar, Part).

answer(Closure, State, Answer, 0) :- call(Closure, State, Answer), must_be(nonvar, Answer).

result(Result, State-Action, Next, 0) :-
    ( call(Result, State, Action, Next) -> true ; existence_error(result, State-Action) ).

cost(Cost, State-Action-Next, Amount) :-
    ( call(Cost, State, Action, Next, Amount) -> true ; existence_error(cost, State-Action) ).
