% Writing a term over several lines.

:- module(pprint, [print_term/2]).

%! print_term(+Term, +Options) is det.
%  Writes Term, with one argument a line wherever it would pass right_margin(Column), 72 by default.
%  The other options are output(Stream) and write_options(List).
print_term(Term, Options) :-
    option(output(Stream), Options, current_output),
    option(right_margin(Margin), Options, 72),
    option(write_options(Style), Options, [quoted(true), numbervars(true), portray(true)]),
    laid_out(Term, 1200, 0, layout(Stream, Margin, Style)).

laid_out(Term, Priority, Column, Layout) :-
    Layout = layout(Stream, Margin, Style),
    format(string(Text), "~W", [Term, [priority(Priority)|Style]]),
    string_length(Text, Width),
    (   ( Column + Width < Margin ; \+ compound(Term) ; cyclic_term(Term) )
    ->  write(Stream, Text)
    ;   is_list(Term)
    ->  write(Stream, '[ '), Inner is Column + 2, items(Term, Inner, Layout),
        format(Stream, "~n~*c]", [Column, 0'\s])
    ;   compound_name_arguments(Term, Name, Arguments), Arguments \== [], \+ current_op(_, _, Name)
    ->  format(string(Opening), "~W(", [Name, Style]), write(Stream, Opening),
        string_length(Opening, Length), Inner is Column + Length,
        items(Arguments, Inner, Layout), write(Stream, ')')
    ;   write(Stream, Text)
    ).

items([Item|Items], Column, Layout) :-
    laid_out(Item, 999, Column, Layout),
    arg(1, Layout, Stream),
    ( Items == [] -> true ; format(Stream, ",~n~*c", [Column, 0'\s]), items(Items, Column, Layout) ).
