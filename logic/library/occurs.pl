% Finding and counting subterms. The `term` predicates match by unification, the `var` ones by ==.

:- module(occurs,
          [ contains_term/2, contains_var/2, free_of_term/2, free_of_var/2, occurrences_of_term/3,
            occurrences_of_var/3, sub_term/2, sub_term_shared_variables/3, sub_var/2
          ]).

%! sub_term(?Sub, +Term) is nondet.
%  Sub is Term or a subterm of it, from left to right.
sub_term(Term, Term).
sub_term(Sub, Term) :-
    compound(Term),
    compound_name_arity(Term, _, Arity),
    Arity > 0,
    in_arguments(1, Arity, Term, Sub).

in_arguments(Index, Arity, Term, Sub) :-
    arg(Index, Term, Argument),
    (   Index =:= Arity
    ->  sub_term(Sub, Argument)
    ;   (   sub_term(Sub, Argument)
        ;   Next is Index + 1,
            in_arguments(Next, Arity, Term, Sub)
        )
    ).

%! sub_var(@Sub, +Term) is nondet.
%  Sub is identical to a subterm of Term, once for each place.
sub_var(Sub, Term) :- sub_term(Found, Term), Found == Sub.

%! contains_term(?Sub, +Term) is semidet.
%  Sub unifies with a subterm of Term.
contains_term(Sub, Term) :- sub_term(Sub, Term), !.

%! contains_var(@Sub, +Term) is semidet.
%  Sub is identical to a subterm of Term.
contains_var(Sub, Term) :- sub_var(Sub, Term), !.

%! free_of_term(@Sub, +Term) is semidet.
%  Sub unifies with no subterm of Term.
free_of_term(Sub, Term) :- \+ sub_term(Sub, Term).

%! free_of_var(@Sub, +Term) is semidet.
%  Sub is identical to no subterm of Term.
free_of_var(Sub, Term) :- \+ sub_var(Sub, Term).

%! occurrences_of_term(@Sub, +Term, -Count) is det.
%  Count subterms of Term unify with Sub.
occurrences_of_term(Sub, Term, Count) :- aggregate_all(count, sub_term(Sub, Term), Count).

%! occurrences_of_var(@Sub, +Term, -Count) is det.
%  Count subterms of Term are identical to Sub.
occurrences_of_var(Sub, Term, Count) :- aggregate_all(count, sub_var(Sub, Term), Count).

%! sub_term_shared_variables(+Sub, +Term, -Variables) is det.
%  Variables is the ordered set of those in Sub, a part of Term, that also occur outside it.
sub_term_shared_variables(Sub, Term, Variables) :-
    mapsubterms_var(blanked(Sub), Term, Outside),
    term_variables(Sub, Inner),
    term_variables(Outside, Outer),
    sort(Inner, InnerSet),
    sort(Outer, OuterSet),
    ord_intersection(InnerSet, OuterSet, Variables).

blanked(Sub, Term, []) :- same_term(Sub, Term).
