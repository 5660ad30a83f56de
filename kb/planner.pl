% A STRIPS planner, with the blocks world to plan in. A state is an ordered set of facts.
%
%   logic query kb/planner.pl "sussman(Actions)"

:- use_module(library(search)).

%!  plan(+Facts, +Goals, -Actions) is semidet.
%   A shortest list of actions that leads from Facts to a state in which all the Goals hold.
plan(Facts, Goals, Actions) :-
    sort(Facts, Start),
    once(search(bfs, progress, Start, satisfies(Goals), States, _)),
    actions_along(States, Actions).

satisfies([], _).
satisfies([Fact|Facts], State) :-
    member(Fact, State),
    satisfies(Facts, State).

progress(State, Next, 1) :- result(State, _, Next).

result(State, Action, Next) :-
    action(Action, Needs, Test, Deletes, Adds),
    satisfies(Needs, State),
    call(Test),
    subtract(State, Deletes, Kept),
    append(Adds, Kept, Facts),
    sort(Facts, Next).

actions_along([_], []) :- !.
actions_along([State, Next|States], [Action|Actions]) :-
    once(( result(State, Action, Reached), Reached == Next )),
    actions_along([Next|States], Actions).

%!  action(?Action, -Needs, -Test, -Deletes, -Adds) is nondet.
action(unstack(Block, From),
       [clear(Block), on(Block, From)], From \== table,
       [on(Block, From)], [on(Block, table), clear(From)]).
action(stack(Block, To),
       [clear(Block), on(Block, table), clear(To)], Block \== To,
       [on(Block, table), clear(To)], [on(Block, To)]).
action(move(Block, From, To),
       [clear(Block), on(Block, From), clear(To)], ( Block \== To, From \== table ),
       [on(Block, From), clear(To)], [on(Block, To), clear(From)]).

%!  sussman(-Actions) is det.
%   The Sussman anomaly: achieving either goal first gets in the way of the other.
sussman(Actions) :-
    plan([on(c, a), on(a, table), on(b, table), clear(c), clear(b)],
         [on(a, b), on(b, c)],
         Actions).
