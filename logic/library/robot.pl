% A robot in the MiniGrid simulator. Needs the extra sim.
% Loaded only by use_module/1.
%
% The facts below are kept in step with the open world. The robot's mind is the module that opened
% it: action(-Action) picks each action, and on_percept/0, if there is one, runs once after each
% observation. X grows to the east and Y to the south.

:- module(robot,
          [ open_world/1, open_world/2, new_episode/1, step/0, step/1, act/1, run/0, show/0,
            cell/3, object/3, door/4, carrying/1, pose/3, visited/2, surprise/2, mission/1,
            legal/1, clock/1, did/1, outcome/2, sensed/2, entrance/2, noise/1, slip/1, payoff/2,
            intention/2, intend/2, memory/2, remember/2, belief/3, believe/1,
            next_cell/5, neighbour/4, turn/3, actions_along/2
          ]).

:- '$load_builtins'(robot).
:- use_module(library(support/options), [option_pairs/3]).

:- meta_predicate open_world(:), open_world(:, +).

:- dynamic world/2, cell/3, object/3, door/4, carrying/1, pose/3, visited/2, surprise/2, mission/1,
           legal/1, clock/1, did/1, outcome/2, sensed/2, entrance/2, noise/1, slip/1, payoff/2,
           intention/2, memory/2, belief/3.

% All that an episode leaves behind, in the order in which a report lists it.
episode_fact(Fact) :-
    member(Fact, [ mission(_), clock(_), did(_), outcome(_, _), pose(_, _, _), carrying(_),
                   sensed(_, _), intention(_, _), surprise(_, _), object(_, _, _), door(_, _, _, _),
                   cell(_, _, _), visited(_, _), legal(_), entrance(_, _), noise(_), slip(_),
                   payoff(_, _), belief(_, _, _), memory(_, _)
                 ]).

%! open_world(+World) is det.
%! open_world(+World, +Options) is det.
%  Starts an episode in the gymnasium environment of that name. The options are seed(Seed), which is
%  0 by default, full_map(Boolean) and max_steps(N), and for our own worlds map(Text),
%  map_file(File), noise(P) and slip(P).
open_world(World) :- open_world(World, []).
open_world(Mind:World, Options) :-
    must_be(atomic, World),
    option_pairs(Options,
                 [ seed-nonneg, full_map-boolean, max_steps-positive_integer, map-text,
                   map_file-text, noise-number, slip-number
                 ], Pairs),
    findall(Name-Value, ( member(Name-Given, Pairs), setting(Name, Given, Value) ), Settings),
    '$simulation'(World, Settings, Simulation),
    ( memberchk(seed-Seed, Pairs) -> true ; Seed = 0 ),
    attach(Simulation, Mind),
    new_episode(Seed).

attach(Simulation, Mind) :-
    retractall(world(_, _)),
    assertz(world(Simulation, Mind)).

setting(Name, Given, Value) :-
    Name \== seed,
    ( is_list(Given) -> text_to_string(Given, Value) ; Value = Given ).

opened(Simulation, Mind) :-
    (   world(Simulation, Mind)
    ->  true
    ;   complain("no world is open; call open_world/2 first", [])
    ).

%! new_episode(?Seed) is det.
%  Starts again in the open world, with all forgotten. An unbound Seed is drawn at random. It also
%  seeds the random numbers of the mind.
new_episode(Seed) :-
    ( var(Seed) -> true ; must_be(nonneg, Seed) ),
    opened(Simulation, Mind),
    '$reset_simulation'(Simulation, Seed, Seed, Facts),
    set_random(seed(Seed)),
    forall(episode_fact(Fact), retractall(Fact)),
    perceive([], Facts, Mind).

perceive(Gone, New, Mind) :-
    forall(member(Fact, Gone), retractall(Fact)),
    forall(member(Fact, New), assertz(Fact)),
    (   \+ outcome(_, _), current_predicate(Mind:on_percept/0), \+ Mind:on_percept
    ->  stop("on_percept/0 failed", [])
    ;   true
    ).

%! step is semidet.
%  Takes the action that the mind picks, and shows the result.
step :- step(Action), format("~w~n", [Action]), show.

%! step(-Action) is semidet.
%  Takes the Action that the mind picks. Fails if the episode is over.
step(Action) :-
    opened(Simulation, Mind),
    \+ outcome(_, _),
    pick(Picked),
    perform(Simulation, Mind, Picked),
    Action = Picked.

pick(Picked) :-
    opened(_, Mind),
    (   \+ current_predicate(Mind:action/1)
    ->  stop("the rules pick no action: they do not define action/1", [])
    ;   Mind:action(Picked)
    ->  true
    ;   stop("the rules pick no action: action/1 failed", [])
    ),
    (   atom(Picked), legal(Picked)
    ->  true
    ;   findall(Legal, legal(Legal), All),
        ( var(Picked) -> Shown = 'an unbound variable' ; format(atom(Shown), "~q", [Picked]) ),
        stop("the rules pick an illegal action, ~w; this world has ~w", [Shown, All])
    ).

%! act(+Action) is det.
%  Takes an Action of your own choice.
act(Action) :-
    must_be(atom, Action),
    opened(Simulation, Mind),
    perform(Simulation, Mind, Action).

perform(Simulation, Mind, Action) :-
    '$act'(Simulation, Action, Gone, New),
    (   retract(intention(Aim, Plan)), Plan = [Action|Rest], Rest \== []
    ->  assertz(intention(Aim, Rest))
    ;   true
    ),
    perceive(Gone, New, Mind).

%! run is det.
%  Steps until the episode is over, when outcome(Outcome, Reward) holds.
run :- ( step(_) -> run ; true ).

%! show is det.
%  Prints what the robot knows, with its plan as stars.
show :- scene(Scene), '$scene_text'(Scene, Text), format("~w~n", [Text]).

scene(Scene) :-
    opened(Simulation, _),
    (   intention(Aim, Plan)
    ->  format(string(Text), "~W", [Aim, [quoted(true), spacing(next_argument), max_depth(8)]])
    ;   Text = "", Plan = []
    ),
    findall([X, Y, Chance], belief(X, Y, Chance), Belief),
    '$scene'(Simulation, Text, Plan, Belief, Scene).

expectations(Pairs) :-
    opened(_, Mind),
    findall([Measure, Value],
            ( current_predicate(Mind:expected/2), Mind:expected(Measure, Sum), Value is Sum ),
            Pairs).

%! intend(+Aim, +Plan) is det.
%  Makes intention(Aim, Plan) hold, for a list of actions. Taking the first leaves the rest as the
%  Plan, and taking any other ends the intention.
intend(Aim, Plan) :-
    must_be(list(atom), Plan),
    retractall(intention(_, _)),
    assertz(intention(Aim, Plan)).

%! remember(+Key, +Value) is det.
%  Makes memory(Key, Value) hold until the episode ends, in place of what Key had.
remember(Key, Value) :-
    must_be(ground, Key),
    retractall(memory(Key, _)),
    assertz(memory(Key, Value)).

%! believe(+Distribution) is det.
%  Makes belief(X, Y, Chance) hold for each at(X, Y)-Chance whose Chance is not 0. Pictures show it.
believe(Distribution) :-
    must_be(list, Distribution),
    (   member(Pair, Distribution),
        \+ ( Pair = at(X, Y)-Chance, integer(X), integer(Y), number(Chance) )
    ->  type_error(at(x, y)-chance, Pair)
    ;   retractall(belief(_, _, _)),
        forall(( member(at(X, Y)-Chance, Distribution), Chance > 0 ), assertz(belief(X, Y, Chance)))
    ).

%! next_cell(?Heading, +X, +Y, ?X1, ?Y1) is nondet.
%  (X1, Y1) is one step from (X, Y) to the east, south, west or north.
next_cell(east, X, Y, X1, Y) :- X1 is X + 1.
next_cell(south, X, Y, X, Y1) :- Y1 is Y + 1.
next_cell(west, X, Y, X1, Y) :- X1 is X - 1.
next_cell(north, X, Y, X, Y1) :- Y1 is Y - 1.

%! neighbour(+X, +Y, ?X1, ?Y1) is nondet.
%  The two cells share a side.
neighbour(X, Y, X1, Y1) :- next_cell(_, X, Y, X1, Y1).

%! turn(?Heading, ?Side, ?Next) is nondet.
%  A turn to the left or the right changes Heading to Next.
turn(east, left, north).
turn(east, right, south).
turn(south, left, east).
turn(south, right, west).
turn(west, left, south).
turn(west, right, north).
turn(north, left, west).
turn(north, right, east).

%! actions_along(+Path, -Actions) is semidet.
%  Actions lead along a Path of at(X, Y, Heading) by left, right and forward, or along one of
%  at(X, Y) by east, south, west and north.
actions_along([First|Path], Actions) :- foldl(action_between, Path, Actions, First, _).

action_between(To, Action, From, To) :- once(leads(From, Action, To)).

leads(at(X0, Y0), Heading, at(X, Y)) :- next_cell(Heading, X0, Y0, X, Y).
leads(at(X0, Y0, Heading), forward, at(X, Y, Heading)) :- next_cell(Heading, X0, Y0, X, Y).
leads(at(X, Y, Heading), Side, at(X, Y, Next)) :- turn(Heading, Side, Next).

complain(Format, Arguments) :-
    format(string(Text), Format, Arguments),
    throw(error(robot_error(Text), explanation(Text))).

stop(Format, Arguments) :-
    format(string(Cause), Format, Arguments),
    stop_report(Cause, Text),
    complain("~w", [Text]).

% Text gives the step at which the mind cannot go on, the Cause, and a line for each kind of fact.
stop_report(Cause, Text) :-
    clock(Taken),
    Step is Taken + 1,
    findall(Line, fact_line(Line), Lines),
    atomic_list_concat(Lines, '\n  ', Facts),
    format(string(Text), "step ~d: ~w~nthe facts at that point:~n  ~w", [Step, Cause, Facts]).

fact_line(Line) :-
    episode_fact(Fact),
    Fact \= memory(_, _),
    findall(Text, ( call(Fact), format(atom(Text), "~q.", [Fact]) ), [First|Rest]),
    atomic_list_concat([First|Rest], ' ', Line).
