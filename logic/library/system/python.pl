% What the Python interface does in Prolog.

:- module('$python', ['$yielded'/3, '$retract_each'/2, '$flatten_image'/2, '$raise_image'/2]).

% No value is asked for before it is needed, and the generator is closed when its goal is done.
'$yielded'(Generator, Variables, Value) :-
    setup_call_cleanup(true, yielded(Generator, Variables, Value), '$end_yields'(Generator)).

yielded(Generator, Variables, Value) :-
    repeat,
    (   '$next_yield'(Generator, Variables, Next)
    ->  Value = Next
    ;   !, fail
    ).

'$retract_each'([], _).
'$retract_each'([Fact|Facts], Module) :-
    (   retract(Module:(Fact :- true)), fail
    ;   '$retract_each'(Facts, Module)
    ).

% A kept term as one that Python can hold: its attributes apart, and its cycles as equations.
'$flatten_image'(Image, [Shape, Flat]) :-
    '$load_image'(Image, Term),
    term_attvars(Term, Variables),
    attributes(Variables, Attributes),
    copy_term_nat(kept(Term, Variables, Attributes), Flat),
    ( acyclic_term(Flat) -> Shape = acyclic ; Shape = cyclic ).

'$raise_image'([Shape, Flat], Image) :-
    (   Shape == cyclic
    ->  Flat = @(Kept, Equations), equate(Equations)
    ;   Kept = Flat
    ),
    Kept = kept(Term, Variables, Attributes),
    put_each(Variables, Attributes),
    '$image'(Term, Image).

attributes([], []).
attributes([Variable|Variables], [Own|Others]) :-
    get_attrs(Variable, Own),
    attributes(Variables, Others).

put_each([], []).
put_each([Variable|Variables], [Own|Others]) :-
    put_attrs(Variable, Own),
    put_each(Variables, Others).

equate([]).
equate([Term = Term|Equations]) :- equate(Equations).
