% The output predicates that run goals.

:- module('$output', [with_output_to/2, '$format_goals'/5]).

:- meta_predicate with_output_to(?, 0).

%! with_output_to(+Sink, :Goal) is semidet.
%  Run Goal once, writing to a stream or to a Sink such as atom(A), string(S) or codes(Codes).
with_output_to(Sink, Goal) :-
    '$divert_output'(Sink, Diversion),
    '$cleanup'(_-'$close_sink'(_, Diversion), Choice),
    once(Goal),
    '$exit'(Choice, _),
    '$close_sink'(Sink, Diversion).

% Finishes a call of format/2 that has stopped at a directive with a goal.
'$format_goals'(done, _, _, _, _) :- !.
'$format_goals'(goal(Closure, Skipped, Count), Formatting, Module, Arguments, Sink) :-
    length(Before, Skipped),
    length(Own, Count),
    prefix(Before, Arguments, Rest),
    prefix(Own, Rest, _),
    Goal =.. [call, Closure|Own],
    \+ \+ setup_call_cleanup('$format_target'(Formatting, Earlier),
                             once(Module:Goal),
                             '$restore_output'(Earlier)),
    '$format_resume'(Formatting, Sink, Next),
    '$format_goals'(Next, Formatting, Module, Arguments, Sink).

prefix([], Rest, Rest).
prefix([Item|Items], [Item|List], Rest) :- prefix(Items, List, Rest).
