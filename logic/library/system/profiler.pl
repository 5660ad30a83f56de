% The profiler. watch.pl brings each call here, and logic/explain/profiler.py keeps the counts.
%
% The variable '$watch' holds running(Number), for the predicate whose time is passing.

:- module('$profiler', [profile/1, '$profiled'/2]).

:- '$load_builtins'(explain).

:- meta_predicate profile(0).

%! profile(:Goal) is semidet.
%  Calls Goal once, and prints the calls and the time of each predicate.
profile(Goal) :- setup_call_cleanup('$begin_profile', once(Goal), '$end_profile').

% A predicate that calls itself needs no exit, so a loop still runs in constant space.
'$profiled'(Call, Outer) :-
    Call = call(Goal, _, Home:_, _),
    ( Outer = running(Caller) -> true ; Caller = 0 ),
    '$profile_call'(Caller, Home, Goal, Callee),
    (   Callee == Caller
    ->  run(Call)
    ;   b_setval('$watch', running(Callee)),
        (   '$choice'(Before),
            run(Call),
            '$choice'(After),
            '$profile_exit'(Callee),
            b_setval('$watch', Outer),
            '$discount'(false),
            ( Before == After -> ! ; true )
        ;   '$profile_exit'(Callee),
            fail
        )
    ).

run(Call) :-
    Call = call(Goal, Module, Home:_, Kind),
    (   Kind == rules
    ->  '$choice'(Barrier),
        '$watched_clause'(Call, Body, _),
        '$solve'(Body, Home, Barrier)
    ;   Kind == clauses
    ->  '$enter_unlooped'(Module:Goal)
    ;   '$watched_builtin'(Call, none)
    ).
