% New atoms from a base name and a counter.

:- module(gensym, [gensym/2, reset_gensym/0, reset_gensym/1]).

:- dynamic counter/2.

%! gensym(+Base, -Atom) is det.
%  Atom is Base followed by the next number for Base, starting at 1.
gensym(Base, Atom) :-
    atom_concat(Base, '', Key),
    ( retract(counter(Key, Last)) -> Number is Last + 1 ; Number = 1 ),
    assertz(counter(Key, Number)),
    atom_concat(Key, Number, Atom).

%! reset_gensym is det.
%  Starts the numbering of every base again.
reset_gensym :- retractall(counter(_, _)).

%! reset_gensym(+Base) is det.
%  Starts the numbering of Base again.
reset_gensym(Base) :-
    atom_concat(Base, '', Key),
    retractall(counter(Key, _)).
