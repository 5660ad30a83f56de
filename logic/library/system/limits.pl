% Calling a goal within bounds, and delimited control.

:- module('$limits',
          [ call_with_inference_limit/3, call_with_depth_limit/3, '$ring'/1,
            reset/3, call_continuation/1, prolog_cut_to/1
          ]).

:- meta_predicate
    call_with_inference_limit(0, +, -), call_with_depth_limit(0, +, -), reset(0, ?, -).

% The driver calls this with the goal of an alarm.
'$ring'(Goal) :- \+ \+ ignore(Goal).

%! reset(:Goal, ?Ball, -Continuation) is nondet.
%  Calls Goal. If that calls shift(Ball), Continuation is what is left of it; otherwise it is 0.
reset(Goal, Ball, Continuation) :- delimit(Goal, '$delimiter'(Ball, Continuation)).

% shift/1 knows this frame by its one live slot.
delimit(Goal, Delimiter) :-
    call(Goal),
    Delimiter = '$delimiter'(_, 0).

%! call_continuation(+Frames) is nondet.
%  Runs what shift/1 has captured.
call_continuation([]).
call_continuation([Frame|Frames]) :-
    (   Frames == []
    ->  resume(Frame)
    ;   resume(Frame),
        call_continuation(Frames)
    ).

resume(Frame) :-
    (   Frame = '$caught'(Frames, Catcher, Recovery)
    ->  catch(call_continuation(Frames), Catcher, '$reinstate'(Recovery))
    ;   Frame = '$delimiter'(Goal, Delimiter)
    ->  delimit(Goal, Delimiter)
    ;   '$reinstate'(Frame)
    ).

%! prolog_cut_to(+Choice) is det.
%  Cuts the choice points made since prolog_current_choice/1 gave Choice.
prolog_cut_to(Choice) :- '$barrier'(Choice, Barrier), '$cut'(Barrier).

%! call_with_inference_limit(:Goal, +Limit, -Result) is nondet.
%  Calls Goal with so many inferences for each answer. Result is ! if the answer is the last,
%  true if there may be more, or inference_limit_exceeded.
call_with_inference_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    ( Limit >= 0 -> true ; domain_error(not_less_than_zero, Limit) ),
    '$inference_ceiling'(Outer),
    (   catch(counted(Goal, Limit, Outer, Outcome), Ball, stopped(Ball, Outer, Outcome)),
        ( Outcome == true -> true ; ! ),
        Result = Outcome
    ;   '$set_inference_ceiling'(Outer), fail
    ).

counted(Goal, Limit, Outer, Outcome) :-
    '$choice'(Before),
    '$allow_inferences'(Limit),
    call(Goal),
    '$set_inference_ceiling'(Outer),
    '$choice'(After),
    (   Before == After
    ->  Outcome = !
    ;   ( Outcome = true ; '$allow_inferences'(Limit), fail )
    ).

stopped(Ball, Outer, Ball) :-
    '$set_inference_ceiling'(Outer),
    ( Ball == inference_limit_exceeded -> true ; throw(Ball) ).

%! call_with_depth_limit(:Goal, +Limit, -Result) is nondet.
%  Calls Goal, failing the calls that are nested deeper than Limit. Result is the deepest level
%  used, or depth_limit_exceeded in place of a failure that the limit may have caused.
%
%  The machine keeps no depth, so the clauses are interpreted.
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    Depths = depths(Limit, 0),
    (   '$choice'(Before),
        at_depth(Goal, 1, Depths),
        '$choice'(After),
        arg(2, Depths, Deepest),
        (   Before == After
        ->  !
        ;   ( true ; nb_setarg(2, Depths, 0), fail )
        ),
        Result is max(1, Deepest)
    ;   arg(2, Depths, Deepest), Deepest > Limit,
        Result = depth_limit_exceeded
    ).

% A goal that is put together at run time. Its control constructs are a level of their own.
at_depth(Qualified, Depth, Depths) :-
    strip_module(Qualified, Module, Goal),
    (   \+ callable(Goal)
    ->  call(Qualified)
    ;   is_control(Goal)
    ->  reach(Depth, Depths),
        Deeper is Depth + 1,
        '$body'(Goal, Body),
        opaque(Body, Module, Deeper, Depths)
    ;   descend(Goal, Module, Depth, Depths)
    ).

is_control((_, _)).
is_control((_ ; _)).
is_control((_ -> _)).
is_control((_ *-> _)).
is_control(\+ _).

reach(Depth, Depths) :-
    Depths = depths(Limit, Deepest),
    ( Depth > Deepest -> nb_setarg(2, Depths, Depth) ; true ),
    Depth =< Limit.

opaque(Body, Module, Depth, Depths) :-
    '$choice'(Barrier),
    body(Body, Module, Barrier, Depth, Depths).

body(true, _, _, _, _) :- !.
body(fail, _, _, _, _) :- !, fail.
body(X = Y, _, _, _, _) :- !, X = Y.
body(!, _, Barrier, _, _) :- !, '$cut'(Barrier).
body((A, B), Module, Barrier, Depth, Depths) :- !,
    body(A, Module, Barrier, Depth, Depths),
    body(B, Module, Barrier, Depth, Depths).
body((A ; B), Module, Barrier, Depth, Depths) :- !,
    (   A = (If -> Then)
    ->  ( opaque(If, Module, Depth, Depths) -> Next = Then ; Next = B )
    ;   A = (If *-> Then)
    ->  ( opaque(If, Module, Depth, Depths) *-> Next = Then ; Next = B )
    ;   ( Next = A ; Next = B )
    ),
    body(Next, Module, Barrier, Depth, Depths).
body((If -> Then), Module, Barrier, Depth, Depths) :- !,
    body((If -> Then ; fail), Module, Barrier, Depth, Depths).
body((If *-> Then), Module, Barrier, Depth, Depths) :- !,
    body((If *-> Then ; fail), Module, Barrier, Depth, Depths).
body(\+ Goal, Module, _, Depth, Depths) :- !,
    \+ opaque(Goal, Module, Depth, Depths).
body(Module:Goal, _, Barrier, Depth, Depths) :- atom(Module), !,
    '$body'(Goal, Body),
    body(Body, Module, Barrier, Depth, Depths).
body(Goal, Module, _, Depth, Depths) :-
    (   called(Goal, Module, Called)
    ->  at_depth(Called, Depth, Depths)
    ;   descend(Goal, Module, Depth, Depths)
    ).

called(Goal, Module, Home:Called) :-
    compound(Goal),
    compound_name_arguments(Goal, call, [Closure|Extra]),
    strip_module(Module:Closure, Home, Plain),
    callable(Plain),
    Plain =.. Parts,
    append(Parts, Extra, All),
    Called =.. All.

descend(Goal, Module, Depth, Depths) :-
    reach(Depth, Depths),
    Deeper is Depth + 1,
    (   called(Goal, Module, Called)
    ->  at_depth(Called, Deeper, Depths)
    ;   '$interpretable'(Module:Goal, Home, Modes, Kind),
        Goal =.. [Name|Arguments],
        passed(Modes, Arguments, Kind, Module, Deeper, Depths, Passed),
        Head =.. [Name|Passed],
        (   Kind == clauses
        ->  '$choice'(Barrier),
            clause(Home:Head, Body),
            body(Body, Home, Barrier, Deeper, Depths)
        ;   call(Module:Head)
        )
    ).

% The arguments of a meta-predicate. The goals that a built-in one is given stay under the limit.
passed([], Arguments, _, _, _, _, Arguments).
passed([Mode|Modes], [Argument|Arguments], Kind, Module, Depth, Depths, [Passed|Others]) :-
    (   Kind == opaque, ( Mode == 0 ; Mode == ^ )
    ->  limited(Argument, Module, Depth, Depths, Passed)
    ;   Kind == clauses, ( integer(Mode) ; memberchk(Mode, [:, ^, //]) )
    ->  strip_module(Module:Argument, Home, Plain), Passed = Home:Plain
    ;   Passed = Argument
    ),
    passed(Modes, Arguments, Kind, Module, Depth, Depths, Others).

limited(Goal, Module, Depth, Depths, Limited) :-
    (   nonvar(Goal), Goal = Variables^Inner
    ->  Limited = Variables^Rest, limited(Inner, Module, Depth, Depths, Rest)
    ;   Limited = '$limits':at_depth(Module:Goal, Depth, Depths)
    ).
