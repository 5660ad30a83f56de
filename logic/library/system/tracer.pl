% The four-port tracer. watch.pl brings each call here, and logic/explain/tracer.py shows a port.
%
% The ports come in SWI-Prolog's order. A call that exits with no choice left is not seen again,
% and on backtracking only the call that owns the newest choice point shows a Redo.
%
% The variable '$watch' holds frame(Call, Depth, Shown) for the call under way. Shown is the newest
% choice point that a call below it has left, and which needs no Redo from this one.

:- module('$tracer',
          [ trace/0, notrace/0, notrace/1, tracing/0, debug/0, nodebug/0, debugging/0,
            spy/1, nospy/1, nospyall/0, leash/1, visible/1, '$traced'/2
          ]).

:- '$load_builtins'(explain).

:- meta_predicate notrace(0), spy(:), nospy(:).

%! trace is det.
%  Shows each port from here on, in this query and in later ones.
trace :- '$tracer_mode'(trace).

%! notrace is det.
%  Stops tracing, until the next spy point.
notrace :- '$tracer_mode'(notrace).

%! notrace(:Goal) is semidet.
%  Calls Goal once, unseen by the tracer.
notrace(Goal) :- setup_call_cleanup('$pause_tracer'(1), once(Goal), '$pause_tracer'(-1)).

%! tracing is semidet.
%  The tracer is showing ports.
tracing :- '$tracer_mode'(tracing).

%! debug is det.
%  Has the tracer start at spy points.
debug :- '$tracer_mode'(debug).

%! nodebug is det.
%  Stops tracing, and passes spy points by.
nodebug :- '$tracer_mode'(nodebug).

%! debugging is det.
%  Prints whether debug mode is on, and the spy points.
debugging :- '$report_debugging'.

%! spy(:Predicates) is det.
%  Has the tracer start at these predicates, given as Name, Name/Arity, Name//Arity or a list.
spy(Predicates) :- '$spy'(Predicates, on).

%! nospy(:Predicates) is det.
%  Removes the spy points from these predicates.
nospy(Predicates) :- '$spy'(Predicates, off).

%! nospyall is det.
%  Removes every spy point.
nospyall :- '$nospyall'.

%! leash(+Ports) is semidet.
%  Chooses the ports that wait for a key: +Port, -Port, a list, or all, full, tight, half, loose.
leash(Ports) :- '$choose_ports'(leashed, Ports).

%! visible(+Ports) is semidet.
%  Chooses the ports that are shown, as leash/1 does.
visible(Ports) :- '$choose_ports'(visible, Ports).

'$traced'(Call, Outer) :-
    ( Outer = frame(Caller, Above, _) -> Depth is Above + 1 ; Caller = none, Depth = 1 ),
    port(call, Call, Depth),
    (   b_setval('$watch', frame(Call, Depth, none)),
        '$choice'(Before),
        catch(run(Call, Caller, Depth), Ball, raised(Ball, Call, Depth)),
        '$choice'(After),
        (   Before == After
        ->  !,
            b_setval('$watch', Outer)
        ;   hidden_choice(Call, Depth, After),
            '$choice'(Shown),
            ( Caller == none -> Next = Outer ; Next = frame(Caller, Above, Shown) ),
            b_setval('$watch', Next)
        ),
        port(exit, Call, Depth),
        '$discount'(false)
    ;   port(fail, Call, Depth),
        fail
    ).

run(Call, Caller, Depth) :-
    Call = call(_, _, Home:_, Kind),
    (   has_clauses(Kind)
    ->  '$choice'(Barrier),
        '$watched_clause'(Call, Body, _),
        '$choice'(After),
        ( Barrier == After -> true ; redo(Call, Depth) ),
        port(unify, Call, Depth),
        (   Body == true
        ->  true
        ;   '$mark_branches'(Body, '$tracer':branch, Marked),
            '$solve'(Marked, Home, Barrier)
        )
    ;   '$watched_builtin'(Call, Caller)
    ).

has_clauses(clauses).
has_clauses(rules).

% A choice point inside a built-in or library predicate counts as that predicate's.
hidden_choice(Call, Depth, Choice) :-
    Call = call(_, _, _, Kind),
    (   ( has_clauses(Kind) ; '$global'('$watch', frame(_, _, Shown)), Shown == Choice )
    ->  true
    ;   redo(Call, Depth)
    ).

% Shows the call as it stood at the newest choice point, on the way back to that.
redo(_, _).
redo(Call, Depth) :- '$rewind', port(redo, Call, Depth), fail.

branch(_) :-
    ( '$global'('$watch', frame(Call, Depth, _)) -> port(redo, Call, Depth) ; true ).

% A negation fails in its own clause, and that call then shows no Redo: it was never left.
refuted :- '$global'('$watch', frame(Call, Depth, _)), port(refuted, Call, Depth), fail.

raised(Ball, Call, Depth) :- port(exception, Call, Depth), throw(Ball).

port(Name, call(Goal, _, Home:_, _), Depth) :- '$port'(Name, Depth, Home, Goal).
