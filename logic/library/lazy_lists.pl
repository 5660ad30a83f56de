% Lists whose elements are made when they are first looked at.
%
% The unmade end is a variable whose attribute is slice(Source, Made). Made is set without a trail,
% so a source is asked only once, however often the program backtracks.

:- module(lazy_lists,
          [ lazy_get_codes/4, lazy_list/2, lazy_list/3, lazy_list_length/2,
            lazy_list_materialize/1, lazy_read_lines/4, lazy_read_terms/4
          ]).

:- meta_predicate lazy_list(2, -), lazy_list(3, +, -).

%! lazy_list(:Next, -List) is det.
%  Each call(Next, Items, Tail) gives more of List. The last binds Tail to [].
lazy_list(Next, List) :- put_attr(List, lazy_lists, slice(iterator(Next), unmade)).

%! lazy_list(:Next, +State, -List) is det.
%  Each call(Next, State, NextState, Item) gives an element of List, until one fails.
lazy_list(Next, State, List) :- put_attr(List, lazy_lists, slice(state(Next, State), unmade)).

attr_unify_hook(Slice, Value) :-
    (   Slice = slice(Source, unmade)
    ->  made(Source, New), nb_setarg(2, Slice, New)
    ;   true
    ),
    arg(2, Slice, made(Items, Later)),
    ( Later == end -> Tail = [] ; put_attr(Tail, lazy_lists, Later) ),
    append(Items, Tail, List),
    Value = List.

made(iterator(Next), made(Items, Later)) :-
    once(call(Next, Items, Tail)),
    ( Tail == [] -> Later = end ; Tail = [], Later = slice(iterator(Next), unmade) ).
made(state(Next, State), Made) :-
    (   call(Next, State, After, Item)
    ->  Made = made([Item], slice(state(Next, After), unmade))
    ;   Made = made([], end)
    ).

%! lazy_list_materialize(?List) is det.
%! lazy_list_length(+List, -Length) is det.
%  Makes all of List, which has Length elements.
lazy_list_materialize(List) :- lazy_list_length(List, _).
lazy_list_length(List, Length) :- counted(List, 0, Length).

counted(List, Before, Length) :-
    (   var(List), \+ attvar(List)
    ->  instantiation_error(List)
    ;   List = [_|Rest]
    ->  After is Before + 1, counted(Rest, After, Length)
    ;   List = [], Length = Before
    ).

%! lazy_get_codes(+Stream, +Count, -Items, -Tail) is det.
%! lazy_read_lines(+Stream, +Options, -Items, -Tail) is det.
%! lazy_read_terms(+Stream, +Options, -Items, -Tail) is det.
%  Sources for lazy_list/2, which read Count items, or chunk(Count), at a time. Lines are strings,
%  or as(Type) atom, codes or chars. Terms are read under the other options.
lazy_get_codes(Stream, Count, Items, Tail) :- chunk(Count, get_code(Stream), -1, Items, Tail).

lazy_read_lines(Stream, Options, Items, Tail) :-
    option(chunk(Count), Options, 10),
    option(as(Type), Options, string),
    chunk(Count, line(Stream, Type), end(file), Items, Tail).

lazy_read_terms(Stream, Options, Items, Tail) :-
    select_option(chunk(Count), Options, Others, 10),
    chunk(Count, term(Stream, Others), end_of_file, Items, Tail).

chunk(0, _, _, Tail, Tail) :- !.
chunk(Count, Read, End, Items, Tail) :-
    call(Read, Item),
    (   Item == End
    ->  Items = [], Tail = []
    ;   Items = [Item|Later], Fewer is Count - 1, chunk(Fewer, Read, End, Later, Tail)
    ).

term(Stream, Options, Term) :- read_term(Stream, Term, Options).

line(Stream, Type, Line) :-
    read_line_to_string(Stream, Text),
    (   Text == end_of_file
    ->  Line = end(file)
    ;   Sink =.. [Type, Line], format(Sink, "~s", [Text])
    ).
