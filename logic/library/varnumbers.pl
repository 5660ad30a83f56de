% Turning the '$VAR'(N) terms of numbervars/3 back into variables.

:- module(varnumbers,
          [max_var_number/3, numbervars/1, varnumbers/2, varnumbers/3, varnumbers_names/3]).

%! numbervars(?Term) is det.
%  Binds the variables of Term to '$VAR'(0), '$VAR'(1) and so on.
numbervars(Term) :- numbervars(Term, 0, _).

%! varnumbers(+Term, -Copy) is det.
%  Copy is Term with a new variable for each '$VAR'(N).
varnumbers(Term, Copy) :- varnumbers(Term, 0, Copy).

%! varnumbers(+Term, +Start, -Copy) is det.
%  As varnumbers/2, for the numbers from Start up.
varnumbers(Term, Start, Copy) :-
    must_be(integer, Start),
    unnumbered(numbered_from(Start), Term, Copy, _).

numbered_from(Start, Number) :- integer(Number), Number >= Start.

%! varnumbers_names(+Term, -Copy, -Names) is det.
%  Copy is Term with a new variable for each '$VAR'(Name), and Names lists each Name=Variable.
varnumbers_names(Term, Copy, Names) :-
    unnumbered(nonvar, Term, Copy, Groups),
    maplist(binding, Groups, Names).

binding(Name-[Variable|_], Name=Variable).

unnumbered(Wanted, Term, Copy, Groups) :-
    must_be(acyclic, Term),
    foldsubterms(placeholder(Wanted), Term, Fresh, Uses, []),
    keysort(Uses, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(one_variable, Groups),
    Copy = Fresh.

placeholder(Wanted, Term, Variable, [Name-Variable|Uses], Uses) :-
    nonvar(Term),
    Term = '$VAR'(Name),
    call(Wanted, Name).

one_variable(_-[Variable|Others]) :- maplist(=(Variable), Others).

%! max_var_number(+Term, +Start, -Max) is det.
%  Max is the greatest of Start and each N for which Term holds '$VAR'(N).
max_var_number(Term, Start, Max) :-
    must_be(acyclic, Term),
    aggregate_all(max(Number), ( Number = Start ; number_in(Term, Number) ), Max).

number_in(Term, Number) :- sub_term(Sub, Term), nonvar(Sub), Sub = '$VAR'(Number), integer(Number).
