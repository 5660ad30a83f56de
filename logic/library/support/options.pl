% The option lists of the modules' libraries. Unlike library(option), a misspelt one is an error.

:- module(support_options, [option_pairs/3, report/2, wanted/2]).

%! option_pairs(:Options, +Types, -Pairs) is det.
%  Pairs has Name-Value for each option that is an input. Types has Name-Type for all that are
%  known, where Type is output, closure or one of must_be/2.
option_pairs(Qualified, Types, Pairs) :-
    strip_module(Qualified, Module, Options),
    must_be(list, Options),
    foldl(option_pair(Module, Types), Options, Pairs, []).

option_pair(Module, Types, Option, Pairs, Rest) :-
    must_be(nonvar, Option),
    (   Option =.. [Name, Value], memberchk(Name-Type, Types)
    ->  true
    ;   pairs_keys(Types, Names),
        domain_error(oneof(Names), Option)
    ),
    (   Type == output
    ->  Pairs = Rest
    ;   Type == closure
    ->  must_be(callable, Value),
        Pairs = [Name-(Module:Value)|Rest]
    ;   must_be(Type, Value),
        Pairs = [Name-Value|Rest]
    ).

%! wanted(+Name, :Options) is semidet.
%  Options has one of this Name.
wanted(Name, Qualified) :-
    strip_module(Qualified, _, Options),
    functor(Option, Name, 1),
    memberchk(Option, Options).

%! report(+Output, :Options) is semidet.
%  Unifies Output with the option of the same name, if there is one.
report(Output, Qualified) :-
    strip_module(Qualified, _, Options),
    functor(Output, Name, 1),
    functor(Option, Name, 1),
    (   memberchk(Option, Options)
    ->  Option = Output
    ;   true
    ).
