% Timing a goal.

:- module('$timing', [time/1]).

:- meta_predicate time(0).

%! time(:Goal) is nondet.
%  Calls Goal, and reports the inferences and time that each answer took.
time(Goal) :-
    usage(Start),
    Since = since(Start),
    (   catch(call_cleanup(Goal, Ended = true), Ball, (report(Since), throw(Ball))),
        report(Since),
        (   Ended == true
        ->  !
        ;   ( true ; usage(Now), nb_setarg(1, Since, Now), fail )
        )
    ;   report(Since), fail
    ).

usage(usage(Inferences, Processor, Wall)) :-
    statistics(inferences, Inferences),
    statistics(cputime, Processor),
    get_time(Wall).

report(since(usage(Inferences0, Processor0, Wall0))) :-
    usage(usage(Inferences1, Processor1, Wall1)),
    Inferences is Inferences1 - Inferences0,
    Processor is Processor1 - Processor0,
    Wall is Wall1 - Wall0,
    Share is round(100 * Processor / max(Wall, 1.0e-9)),
    Speed is round(Inferences / max(Processor, 1.0e-9)),
    format(user_error, "% ~D inferences, ~3f CPU in ~3f seconds (~d% CPU, ~d Lips)~n",
           [Inferences, Processor, Wall, Share, Speed]).
