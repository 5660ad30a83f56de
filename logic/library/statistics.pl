% What a goal, or the program so far, has used.

:- module(statistics, [call_time/2, call_time/3, statistics/0]).

:- meta_predicate call_time(0, -), call_time(0, -, -).

%! call_time(:Goal, -Time) is nondet.
%! call_time(:Goal, -Time, -Result) is multi.
%  Time is [cpu=Seconds, inferences=Count, wall=Seconds] since Goal was called: a list where
%  SWI-Prolog has a dict. Result is true for each answer, or false if there is none.
call_time(Goal, Time) :- call_time(Goal, Time, Result), Result == true.

call_time(Goal, Time, Result) :-
    usage(Start),
    ( call(Goal) *-> Outcome = true ; Outcome = false ),
    usage(End),
    maplist(difference, Start, End, Time),
    Result = Outcome.

usage([cpu=Processor, inferences=Inferences, wall=Wall]) :-
    statistics(cputime, Processor), statistics(inferences, Inferences), get_time(Wall).

difference(Name=Before, Name=After, Name=Used) :- Used is After - Before.

%! statistics is det.
%  Prints the time, inferences and memory used so far.
statistics :-
    maplist(statistics, [cputime, inferences, stack, program_space, atoms], Values),
    format(user_error,
           "% ~3f seconds for ~D inferences~n% ~D bytes of stacks, ~D of program; ~D atoms~n",
           Values).
