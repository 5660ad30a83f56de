% What a goal, or the program so far, has used.

:- module(statistics, [statistics/0]).

%! statistics is det.
%  Prints the time, inferences and memory used so far.
statistics :-
    maplist(statistics, [cputime, inferences, stack, program_space, atoms], Values),
    format(user_error,
           "% ~3f seconds for ~D inferences~n% ~D bytes of stacks, ~D of program; ~D atoms~n",
           Values).
