% A robot in the MiniGrid simulator. Needs the extra sim.
% Loaded only by use_module/1.
%
% The facts below are kept in step with the open world. The robot's mind is the module that opened
% it: action(-Action) picks each action, and on_percept/0, if there is one, runs once after each
% observation. X grows to the east and Y to the south.

:- module(robot,
          [ open_world/1, open_world/2, new_episode/1, step/0, step/1, act/1, run/0, show/0,
            why_step/0, why_step/1,
            cell/3, object/3, door/4, carrying/1, pose/3, visited/2, surprise/2, mission/1,
            legal/1, clock/1, did/1, outcome/2, sensed/2, entrance/2, noise/1, slip/1, payoff/2,
            intention/2, intend/2, memory/2, remember/2, belief/3, believe/1,
            next_cell/5, neighbour/4, turn/3, actions_along/2
          ]).

:- '$load_builtins'(robot).
:- use_module(library(support/options), [option_pairs/3]).

:- meta_predicate open_world(:), open_world(:, +).

:- dynamic world/2, home/1, episode_seed/1, taken/2.

%! cell(?X, ?Y, ?Kind) is nondet.
%  The robot has seen that a cell is a floor, wall, door, goal, lava, dirt or dock.
:- dynamic cell/3.

%! object(?X, ?Y, ?Thing) is nondet.
%! carrying(?Thing) is semidet.
%  A key(Colour), ball(Colour) or box(Colour) was last seen on a cell, or is in the robot's hand.
:- dynamic object/3, carrying/1.

%! door(?X, ?Y, ?Colour, ?State) is nondet.
%  A door was open, closed or locked when it was last seen.
:- dynamic door/4.

%! pose(?X, ?Y, ?Heading) is semidet.
%! visited(?X, ?Y) is nondet.
%  The robot is on a cell, facing east, south, west or north; or has been on it.
:- dynamic pose/3, visited/2.

%! surprise(?X, ?Y) is nondet.
%  The last observation showed a change in this cell that the robot did not make.
:- dynamic surprise/2.

%! mission(?Words) is semidet.
%! legal(?Action) is nondet.
%  The world sets a task, as a list of atoms, and has these actions.
:- dynamic mission/1, legal/1.

%! clock(?Steps) is semidet.
%! did(?Action) is semidet.
%! outcome(?Outcome, ?Reward) is semidet.
%  So many actions have been taken, this one last. The episode ended in success, failure or timeout.
:- dynamic clock/1, did/1, outcome/2.

%! sensed(?Heading, ?Sign) is nondet.
%! noise(?P) is semidet.
%  In the noisy maze, a sensor says wall or free, and is wrong with probability P.
:- dynamic sensed/2, noise/1.

%! slip(?P) is semidet.
%! payoff(?For, ?Reward) is nondet.
%  On the slippery floor a move goes sideways with probability P. For is step, goal or lava.
:- dynamic slip/1, payoff/2.

%! entrance(?X, ?Y) is nondet.
%  In the maze or on the slippery floor, the robot may have started on this cell.
:- dynamic entrance/2.

%! intention(?Aim, ?Plan) is semidet.
%! memory(?Key, ?Value) is nondet.
%! belief(?X, ?Y, ?Chance) is nondet.
%  What the mind has stated by intend/2, remember/2 and believe/1.
:- dynamic intention/2, memory/2, belief/3.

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
    retractall(home(_)),
    assertz(world(Simulation, Mind)),
    forall(( current_predicate(Mind:action/1),
             predicate_property(Mind:action(_), imported_from(Home))
           ), assertz(home(Home))).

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
    forall(( episode_fact(Fact) ; Fact = episode_seed(_) ; Fact = taken(_, _) ), retractall(Fact)),
    assertz(episode_seed(Seed)),
    perceive([], Facts, Mind).

perceive(Gone, New, Mind) :-
    forall(member(Fact, Gone), retractall(Fact)),
    forall(member(Fact, New), assertz(Fact)),
    (   \+ outcome(_, _), hook(Mind, on_percept/0, Home), \+ Home:on_percept
    ->  stop("on_percept/0 failed", [])
    ;   true
    ).

% A mind that is a module need export only action/1.
hook(Mind, Indicator, Mind) :- current_predicate(Mind:Indicator), !.
hook(_, Indicator, Home) :- home(Home), current_predicate(Home:Indicator).

%! step is semidet.
%  Takes the action that the mind picks, and shows the result.
step :- step(Action), format("~w~n", [Action]), show.

%! step(-Action) is semidet.
%  Takes the Action that the mind picks. Fails if the episode is over.
step(Action) :-
    opened(Simulation, Mind),
    \+ outcome(_, _),
    pick(Picked),
    perform(Simulation, Mind, Picked, mind),
    Action = Picked.

pick(Picked) :-
    opened(_, Mind),
    seed_step,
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

% Each step has random numbers of its own, so that explaining it does not change what follows.
seed_step :-
    episode_seed(Seed), clock(Taken),
    Mixed is (Seed << 32) + Taken + 1,
    set_random(seed(Mixed)).

%! act(+Action) is det.
%  Takes an Action of your own choice.
act(Action) :- must_be(atom, Action), act(Action, user).

act(Action, Chooser) :- opened(Simulation, Mind), perform(Simulation, Mind, Action, Chooser).

perform(Simulation, Mind, Action, Chooser) :-
    '$act'(Simulation, Action, Gone, New),
    assertz(taken(Action, Chooser)),
    (   retract(intention(Aim, Plan)), Plan = [Action|Rest], Rest \== []
    ->  assertz(intention(Aim, Rest))
    ;   true
    ),
    perceive(Gone, New, Mind).

%! run is det.
%  Steps until the episode is over, when outcome(Outcome, Reward) holds.
run :- ( step(_) -> run ; true ).

%! why_step is det.
%! why_step(+Step) is det.
%  Prints the proof of the next action, or of that of a Step, counted from 1. For an earlier one the
%  episode is played again from its seed, up to the present.
why_step :- why_step(next).
why_step(Step) :-
    opened(_, Mind),
    rewind(Step, Before, After),
    maplist(retake, Before),
    seed_step,
    ( why(Mind:action(_)) -> true ; pick(_) ),
    maplist(retake, After).

% Starts the episode again if need be. Before then leads to the Step, and After back to the present.
rewind(Step, Before, After) :-
    ( Step == next -> true ; must_be(integer, Step) ),
    clock(Taken),
    (   ( Step == next ; Step =:= Taken + 1 )
    ->  ( outcome(_, _) -> complain("the episode is over; name one of its steps", []) ; true ),
        Before = [], After = []
    ;   \+ between(1, Taken, Step)
    ->  complain("there is no step ~d: the episode has had ~d", [Step, Taken])
    ;   findall(Action-Chooser, taken(Action, Chooser), History),
        Skipped is Step - 1,
        length(Before, Skipped),
        append(Before, After, History),
        ( After = [_-mind|_] -> true ; complain("the mind did not pick action ~d", [Step]) ),
        episode_seed(Seed),
        new_episode(Seed)
    ).

retake(Action-user) :- act(Action, user).
retake(Action-mind) :-
    pick(Picked),
    (   Picked == Action
    ->  act(Action, mind)
    ;   stop("the rules pick ~w, where they picked ~w the first time", [Picked, Action])
    ).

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
            ( hook(Mind, expected/2, Home), Home:expected(Measure, Sum), Value is Sum ),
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
