% The database predicates that loop or backtrack.

:- module('$database', [retractall/1, nb_current/2]).

:- meta_predicate retractall(:).

%! retractall(:Head) is det.
%  Erases every clause whose head unifies with Head.
retractall(Head) :-
    '$make_dynamic'(Head),
    (   retract((Head :- _)), fail
    ;   true
    ).

%! nb_current(?Name, ?Value) is nondet.
%  A global variable has this value.
nb_current(Name, Value) :-
    (   var(Name)
    ->  '$global_names'(Names), member(Name, Names)
    ;   atom(Name)
    ),
    '$global'(Name, Value).
