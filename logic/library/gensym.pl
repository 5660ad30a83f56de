% New atoms from a base name and a counter. Each counter is a flag/3.

:- module(gensym, [gensym/2, reset_gensym/0, reset_gensym/1]).

%! gensym(+Base, -Atom) is det.
%  Atom is Base followed by the next number for Base, starting at 1.
gensym(Base, Atom) :-
    counter(Base, Counter),
    flag(Counter, Last, Last + 1),
    Number is Last + 1,
    atom_concat(Base, Number, Atom).

%! reset_gensym is det.
%  Starts the numbering of every base again.
reset_gensym :-
    forall(( current_flag(Counter), atom(Counter), counter(_, Counter) ), flag(Counter, _, 0)).

%! reset_gensym(+Base) is det.
%  Starts the numbering of Base again.
reset_gensym(Base) :-
    counter(Base, Counter),
    flag(Counter, _, 0).

counter(Base, Counter) :- atom_concat('$gs_', Base, Counter).
