% Lists of options, each written Name(Value) or Name=Value.

:- module(option,
          [ merge_options/3, meta_options/3, option/2, option/3, select_option/3, select_option/4
          ]).

:- meta_predicate meta_options(1, :, -).

%! option(?Option, +Options) is semidet.
%  Option unifies with the first of Options that has its name.
option(Option, Options) :-
    (   is_list(Options)
    ->  lookup(Option, Options, Found),
        Option = Found
    ;   existence_error(matching_rule, swi_option:option(Option, Options))
    ).

%! option(?Option, +Options, +Default) is semidet.
%  As option/2, with Default as the value if no option has that name.
option(Option, Options, Default) :-
    ( lookup(Option, Options, Found) -> Option = Found ; arg(1, Option, Default) ).

lookup(Option, Options, Found) :-
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    (   memberchk(Found, Options)
    ->  true
    ;   Arity =:= 1,
        arg(1, Found, Value),
        memberchk(Name=Value, Options)
    ).

%! select_option(?Option, +Options, -Rest) is semidet.
%  As option/2, with the other options in Rest.
select_option(Option, Options, Rest) :-
    take(Option, Options, Found, Others),
    Option-Rest = Found-Others.

%! select_option(?Option, +Options, -Rest, +Default) is semidet.
%  As option/3, with the other options in Rest.
select_option(Option, Options, Rest, Default) :-
    (   take(Option, Options, Found, Others)
    ->  Option-Rest = Found-Others
    ;   Rest = Options,
        arg(1, Option, Default)
    ).

take(Option, Options, Found, Rest) :-
    lookup(Option, Options, Found),
    (   selectchk(Found, Options, Rest)
    ->  true
    ;   Found =.. [Name, Value],
        selectchk(Name=Value, Options, Rest)
    ).

%! merge_options(+New, +Old, -Merged) is det.
%  Merged has the options of both as Name(Value), with New overriding Old.
merge_options(New, Old, Merged) :-
    maplist(canonical, New, Overriding),
    maplist(canonical, Old, Defaults),
    (   ( Overriding == [] ; Defaults == [] )
    ->  append(Overriding, Defaults, Merged)
    ;   sort(Overriding, First),
        sort(Defaults, Second),
        overlay(First, Second, Merged)
    ).

canonical(Option, Canonical) :-
    ( Option = (Name=Value) -> Canonical =.. [Name, Value] ; Canonical = Option ).

overlay(News, Olds, Merged) :-
    (   News = [New|LaterNews], Olds = [Old|LaterOlds]
    ->  functor(New, NewName, _),
        functor(Old, OldName, _),
        (   NewName @< OldName
        ->  Merged = [New|Rest], overlay(LaterNews, Olds, Rest)
        ;   NewName @> OldName
        ->  Merged = [Old|Rest], overlay(News, LaterOlds, Rest)
        ;   Merged = [New|Rest], overlay(LaterNews, LaterOlds, Rest)
        )
    ;   append(News, Olds, Merged)
    ).

%! meta_options(:IsMeta, :Options0, -Options) is det.
%  Options is Options0 with the caller's module on each value whose name passes IsMeta.
meta_options(IsMeta, Qualified, Options) :-
    strip_module(Qualified, Module, Options0),
    maplist(qualified(IsMeta, Module), Options0, Options).

qualified(IsMeta, Module, Option0, Option) :-
    (   canonical(Option0, Canonical), Canonical =.. [Name, Value], call(IsMeta, Name)
    ->  strip_module(Module:Value, Home, Plain),
        ( Option0 = (_=_) -> Option = (Name=Home:Plain) ; Option =.. [Name, Home:Plain] )
    ;   Option = Option0
    ).
