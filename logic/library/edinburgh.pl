% Names from DEC-10 Prolog and C-Prolog.

:- module(edinburgh, [display/1, display/2, reconsult/1, unknown/2]).

:- meta_predicate reconsult(:), unknown(:, +).

%! display(+Term) is det.
%! display(+Stream, +Term) is det.
%  Writes Term quoted, and with its operators as plain functors.
display(Term) :- display(current_output, Term).
display(Stream, Term) :- write_term(Stream, Term, [quoted(true), ignore_ops(true), no_lists(true)]).

%! reconsult(:File) is det.
%  As consult/1.
reconsult(File) :- consult(File).

%! unknown(-Old, +New) is det.
%  Reads and then sets the flag unknown; `trace` stands for error.
unknown(Qualified, New) :-
    strip_module(Qualified, Module, Old),
    Module:current_prolog_flag(unknown, Now),
    ( Now == error -> Old = trace ; Old = Now ),
    ( New == trace -> Value = error ; Value = New ),
    Module:set_prolog_flag(unknown, Value).
