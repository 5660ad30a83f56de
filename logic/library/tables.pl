% XSB's names for working with tables.

:- module(tables,
          [ abolish_table_call/1, abolish_table_pred/1, get_returns_for_call/2, 't not'/1,
            tfindall/3, op(900, fy, tnot)
          ]).

:- meta_predicate
    abolish_table_call(:), abolish_table_pred(:), get_returns_for_call(:, ?), 't not'(0),
    tfindall(?, 0, -).

%! abolish_table_call(:Goal) is det.
%! abolish_table_pred(:Predicate) is det.
%  Drops the tables whose calls unify with Goal, or those of a head's or an indicator's predicate.
abolish_table_call(Goal) :- abolish_table_subgoals(Goal).

abolish_table_pred(Qualified) :-
    strip_module(Qualified, Module, Predicate),
    ( Predicate = Name/Arity -> true ; functor(Predicate, Name, Arity) ),
    functor(Head, Name, Arity),
    abolish_table_subgoals(Module:Head).

%! get_returns_for_call(:Goal, ?Answer) is nondet.
%  Answer is in the table that there is for a variant of Goal.
get_returns_for_call(Goal, Answer) :-
    current_table(Goal, _),
    copy_term(Goal, Module:Copy),
    call(Module:Copy),
    Answer = Copy.

%! 't not'(:Goal) is semidet.
%! tfindall(?Template, :Goal, -List) is det.
%  As tnot/1 and findall/3.
't not'(Goal) :- tnot(Goal).
tfindall(Template, Goal, List) :- findall(Template, Goal, List).
