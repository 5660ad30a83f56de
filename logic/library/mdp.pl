% Markov decision processes.
% Loaded only by use_module/1.
%
% A process is stated by transition(State, Action, Next, Probability) and any of start(State),
% action(State, Action), terminal(State), discount(Factor), reward(State, Reward),
% reward(State, Action, Reward) and reward(State, Action, Next, Reward). Processes and solutions are
% the objects of logic.mdp, so those made in Python serve as well.

:- module(mdp,
          [ mdp/1, mdp/2, mdp_states/2, solve_mdp/2, solve_mdp/3, evaluate_policy/3,
            q_learning/3, sarsa/3, td0/4, episode_returns/2,
            best_action/3, state_value/3, q_value/4, solution_facts/2, assert_solution/1,
            look_ahead_h/4, look_ahead_q/4, plot_solution/2, plot_returns/2
          ]).

:- '$load_builtins'(mdp).

:- meta_predicate mdp(:), mdp(:, +), assert_solution(:), look_ahead_h(2, +, -, +),
                  look_ahead_q(3, +, -, +).

%! mdp(-MDP) is det.
%! mdp(-MDP, +Options) is det.
%  MDP is the process that the calling module states. Options are discount(Factor), start(State)
%  and max_states(N).
mdp(MDP) :- mdp(MDP, []).
mdp(Module:MDP, Options) :- '$mdp'(Module, Options, MDP).

%! mdp_states(+MDP, -States) is det.
%  States lists the states in the order in which they were found.
mdp_states(MDP, States) :- '$mdp_states'(MDP, States).

%! solve_mdp(+MDP, -Solution) is det.
%! solve_mdp(+MDP, -Solution, +Options) is det.
%  Solution is optimal. Options are tolerance(Error), method(Name), max_iterations(N), and
%  horizon(N) for the best to do with N steps left.
solve_mdp(MDP, Solution) :- solve_mdp(MDP, Solution, []).
solve_mdp(MDP, Solution, Options) :- '$mdp_solve'(MDP, Options, Solution).

%! evaluate_policy(+MDP, +Policy, -Solution) is det.
%  Solution has the values of Policy, which is a list of State-Action or another solution.
evaluate_policy(MDP, Policy, Solution) :- '$mdp_evaluate'(MDP, Policy, Solution).

%! q_learning(+World, -Solution, +Options) is det.
%  Solution is learnt in an MDP or a gymnasium environment. Options are episodes(N), seed(N),
%  epsilon(P), rate(Size), discount(Factor) and max_steps(N).
q_learning(World, Solution, Options) :- '$mdp_learn'(World, q_learning, [], Options, Solution).

%! sarsa(+World, -Solution, +Options) is det.
%  As q_learning/3, for the values of the exploring policy itself.
sarsa(World, Solution, Options) :- '$mdp_learn'(World, sarsa, [], Options, Solution).

%! td0(+World, +Policy, -Solution, +Options) is det.
%  As q_learning/3, for the values of the states under Policy.
td0(World, Policy, Solution, Options) :- '$mdp_learn'(World, td0, Policy, Options, Solution).

%! episode_returns(+Solution, -Returns) is det.
%  Returns lists the total reward of each episode from which Solution was learnt.
episode_returns(Solution, Returns) :- '$mdp_returns'(Solution, Returns).

%! best_action(+Solution, ?State, ?Action) is nondet.
%  The policy takes Action in State.
best_action(Solution, State, Action) :-
    (   ground(State)
    ->  '$mdp_state'(Solution, State, _, [Action])
    ;   '$mdp_results'(Solution, policy, Pairs),
        member(State-Action, Pairs)
    ).

%! state_value(+Solution, ?State, ?Value) is nondet.
%  State is worth Value.
state_value(Solution, State, Value) :-
    (   ground(State)
    ->  '$mdp_state'(Solution, State, Value, _)
    ;   '$mdp_results'(Solution, value, Pairs),
        member(State-Value, Pairs)
    ).

%! q_value(+Solution, ?State, ?Action, ?Value) is nondet.
%  Taking Action in State is worth Value.
q_value(Solution, State, Action, Value) :-
    (   ground(State)
    ->  '$mdp_worths'(Solution, State, Actions)
    ;   '$mdp_results'(Solution, q, Pairs),
        member(State-Actions, Pairs)
    ),
    member(Action-Value, Actions).

%! solution_facts(+Solution, -Facts) is det.
%  Facts lists policy(State, Action), value(State, Value) and q(State, Action, Value).
solution_facts(Solution, Facts) :- '$mdp_facts'(Solution, Facts).

%! assert_solution(+Solution) is det.
%  Makes those the facts of policy/2, value/2 and q/3 in the calling module.
assert_solution(Module:Solution) :-
    solution_facts(Solution, Facts),
    forall(member(Old, [policy(_, _), value(_, _), q(_, _, _)]), retractall(Module:Old)),
    forall(member(Fact, Facts), assertz(Module:Fact)).

%! look_ahead_h(:Arc, +Goals, -Values, +Options) is det.
%  Values lists Node-H on the graph of call(Arc, From, To). Options are after(N), without which H is
%  the limit, discount(Factor) and nodes(Others).
look_ahead_h(Arc, Goals, Values, Options) :-
    findall([From, To], call(Arc, From, To), Arcs),
    '$look_ahead'(h, Arcs, Goals, Options, Values).

%! look_ahead_q(:Arc, +Goals, -Values, +Options) is det.
%  Values lists From-[To-Q, ...] on the graph of call(Arc, From, To, Cost). Options are after(N),
%  discount(Factor) and reward(ForResting).
look_ahead_q(Arc, Goals, Values, Options) :-
    findall([From, To, Cost], call(Arc, From, To, Cost), Arcs),
    '$look_ahead'(q, Arcs, Goals, Options, Values).

%! plot_solution(+Solution, +File) is det.
%  Saves the values and the policy on a grid. A state holds its x and y, as cell(3, 1) does.
plot_solution(Solution, File) :- '$mdp_plot'(Solution, File).

%! plot_returns(+Solution, +File) is det.
%  Saves the learning curve.
plot_returns(Solution, File) :- '$mdp_plot_returns'(Solution, File).

% For each state its value if it is terminal, or else [Action, Next, P, Reward, Next, ...] for each
% action. Has says which of the optional predicates Module defines.
expand([], _, _, []).
expand([State|States], Module, Has, [Row|Rows]) :-
    Has = has(Terminal, Listed, ForState, _, _),
    gain(ForState, Module:reward(State, Reward), Reward, 0, Gain),
    (   Terminal == true, Module:terminal(State)
    ->  Row = Gain
    ;   actions(Listed, Module, State, Actions),
        pairs(Actions, Module, State, Has, Gain, Row)
    ),
    expand(States, Module, Has, Rows).

actions(true, Module, State, Actions) :-
    findall(Action, Module:action(State, Action), Repeated),
    list_to_set(Repeated, Actions).
actions(false, Module, State, Actions) :-
    findall(Action, Module:transition(State, Action, _, _), Repeated),
    list_to_set(Repeated, Actions).

pairs([], _, _, _, _, []).
pairs([Action|Actions], Module, State, Has, Base, [[Action|Outcomes]|Row]) :-
    Has = has(_, _, _, ForAction, ForOutcome),
    gain(ForAction, Module:reward(State, Action, Reward), Reward, Base, Gain),
    findall(Next-P, Module:transition(State, Action, Next, P), Found),
    outcomes(Found, Module, State, Action, ForOutcome, Gain, Outcomes),
    pairs(Actions, Module, State, Has, Base, Row).

outcomes([], _, _, _, _, _, []).
outcomes([Next-P|Found], Module, State, Action, ForOutcome, Base, [Next, Chance, Gain|Outcomes]) :-
    (   number(P)
    ->  Chance = P
    ;   evaluated(P, Module:transition(State, Action, Next, P), Chance)
    ),
    gain(ForOutcome, Module:reward(State, Action, Next, Reward), Reward, Base, Gain),
    outcomes(Found, Module, State, Action, ForOutcome, Base, Outcomes).

% Adds the first answer of a reward predicate, if there is one.
gain(false, _, _, Gain, Gain).
gain(true, Goal, Reward, Base, Gain) :-
    (   call(Goal)
    ->  evaluated(Reward, Goal, Value),
        Gain is Base + Value
    ;   Gain = Base
    ).

evaluated(Expression, Module:Fact, Value) :-
    (   number(Expression)
    ->  Value = Expression
    ;   catch(Value is Expression, error(_, _), fail)
    ->  true
    ;   '$mdp_number'(Module, Expression, Fact, Value)
    ).
