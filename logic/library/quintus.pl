% Names from Quintus Prolog.

:- module(quintus,
          [ abs/2, acos/2, asin/2, atan/2, atan2/3, ceiling/2, cos/2, floor/2, log/2, log10/2,
            pow/3, round/2, sign/2, sin/2, sqrt/2, tan/2,
            atom_char/2, compile/1, genarg/3, (mode)/1, no_style_check/1, on_exception/3,
            prolog_flag/2, raise_exception/1, simple/1, skip_line/0, skip_line/1
          ]).

:- meta_predicate compile(:), on_exception(?, 0, 0).

%! abs(+X, -Value) is det.
%! acos(+X, -Value) is det.
%! asin(+X, -Value) is det.
%! atan(+X, -Value) is det.
%! ceiling(+X, -Value) is det.
%! cos(+X, -Value) is det.
%! floor(+X, -Value) is det.
%! log(+X, -Value) is det.
%! log10(+X, -Value) is det.
%! round(+X, -Value) is det.
%! sign(+X, -Value) is det.
%! sin(+X, -Value) is det.
%! sqrt(+X, -Value) is det.
%! tan(+X, -Value) is det.
%! atan2(+Y, +X, -Value) is det.
%! pow(+X, +Y, -Value) is det.
%  Value is that of the arithmetic function of this name; pow is (**).
abs(X, Value) :- Value is abs(X).
acos(X, Value) :- Value is acos(X).
asin(X, Value) :- Value is asin(X).
atan(X, Value) :- Value is atan(X).
ceiling(X, Value) :- Value is ceiling(X).
cos(X, Value) :- Value is cos(X).
floor(X, Value) :- Value is floor(X).
log(X, Value) :- Value is log(X).
log10(X, Value) :- Value is log10(X).
round(X, Value) :- Value is round(X).
sign(X, Value) :- Value is sign(X).
sin(X, Value) :- Value is sin(X).
sqrt(X, Value) :- Value is sqrt(X).
tan(X, Value) :- Value is tan(X).
atan2(Y, X, Value) :- Value is atan2(Y, X).
pow(X, Y, Value) :- Value is X ** Y.

%! atom_char(?Character, ?Code) is det.
%! compile(:Files) is det.
%! genarg(?N, +Term, ?Argument) is nondet.
%! prolog_flag(?Flag, ?Value) is nondet.
%! raise_exception(+Ball)
%  As char_code/2, consult/1, arg/3, current_prolog_flag/2 and throw/1.
atom_char(Character, Code) :- char_code(Character, Code).
compile(Files) :- consult(Files).
genarg(N, Term, Argument) :- arg(N, Term, Argument).
prolog_flag(Flag, Value) :- current_prolog_flag(Flag, Value).
raise_exception(Ball) :- throw(Ball).

%! on_exception(?Catcher, :Goal, :Recovery) is nondet.
%  As catch/3, with the catcher first.
on_exception(Catcher, Goal, Recovery) :- catch(Goal, Catcher, Recovery).

%! mode(+Declaration) is det.
%  Accepted, with no effect.
mode(_).

%! no_style_check(+Check) is det.
%  Turns a warning off: single_var, discontiguous or all.
no_style_check(Check) :-
    forall(check_name(Check, Name), style_check(-Name)).

check_name(Check, singleton) :- memberchk(Check, [single_var, all]).
check_name(Check, discontiguous) :- memberchk(Check, [discontiguous, all]).

%! simple(@Term) is semidet.
%  Term is not compound.
simple(Term) :- \+ compound(Term).

%! skip_line is det.
%! skip_line(+Stream) is det.
%  Reads past the next line end.
skip_line :- skip(0'\n).
skip_line(Stream) :- skip(Stream, 0'\n).
