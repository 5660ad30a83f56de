% The output predicates that run goals.

:- module('$output', [with_output_to/2, '$format_goals'/5]).

:- meta_predicate with_output_to(?, 0).

%! with_output_to(+Sink, :Goal) is semidet.
%  Run Goal once, writing to a stream or to a Sink such as atom(A), string(S) or codes(Codes).
with_output_to(Sink, Goal) :-
    setup_call_cleanup('$divert_output'(Sink, Stream, Earlier),
                       once(Goal),
                       '$restore_output'(Earlier)),
    '$close_sink'(Sink, Stream).

% Finishes a call of format/2 that has stopped at a directive with a goal.
'$format_goals'(done, _, _, _, _) :- !.
'$format_goals'(Request, Formatting, Module, Arguments, Sink) :-
    Request =.. [Name, Index],
    goal(Index, Arguments, Name, Goal),
    \+ \+ setup_call_cleanup('$format_target'(Formatting, Earlier),
                             once(Module:Goal),
                             '$restore_output'(Earlier)),
    '$format_resume'(Formatting, Sink, Next),
    '$format_goals'(Next, Formatting, Module, Arguments, Sink).

goal(0, [Term|Rest], Name, Goal) :-
    !,
    (   Name == write_term
    ->  Rest = [Options|_],
        Goal = write_term(Term, Options)
    ;   Goal =.. [Name, Term]
    ).
goal(Index, [_|Rest], Name, Goal) :-
    Next is Index - 1,
    goal(Next, Rest, Name, Goal).
