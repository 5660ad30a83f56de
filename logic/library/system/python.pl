% What the Python interface does in Prolog.

:- module('$python', ['$yielded'/3, '$retract_each'/2]).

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
