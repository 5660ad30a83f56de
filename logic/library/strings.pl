% Multi-line text: splitting, indenting, and filling in templates.

:- module(strings,
          [dedent_lines/3, indent_lines/3, indent_lines/4, interpolate_string/4, string_lines/2]).

:- use_module(library(dcg/basics), [prolog_var_name//1]).
:- meta_predicate indent_lines(1, +, +, -), interpolate_string(:, -, +, +).

%! string_lines(?String, ?Lines) is det.
%  String is Lines with a line feed after each; when splitting, the last one may be missing.
string_lines(String, Lines) :-
    (   var(String)
    ->  must_be(list, Lines),
        append(Lines, [""], Parts),
        joined(Parts, String)
    ;   split_string(String, "\n", "", Parts),
        ( append(Full, [""], Parts), Lines = Full -> true ; Lines = Parts )
    ).

joined(Parts, String) :-
    atomic_list_concat(Parts, '\n', Text),
    atom_string(Text, String).

%! indent_lines(+Prefix, +Text, -Indented) is det.
%  Indented is Text with Prefix before each line that is not blank.
indent_lines(Prefix, Text, Indented) :- indent_lines(has_text, Prefix, Text, Indented).

has_text(Line) :- string_codes(Line, Codes), leading(Codes, ` \t`, _, text).

%! indent_lines(:Filter, +Prefix, +Text, -Indented) is det.
%  Indented is Text with Prefix before each line that passes Filter.
indent_lines(Filter, Prefix, Text, Indented) :-
    string_lines(Text, Lines),
    maplist(indented(Filter, Prefix), Lines, Parts),
    ( sub_string(Text, _, 1, 0, "\n") -> string_lines(Result, Parts) ; joined(Parts, Result) ),
    Indented = Result.

indented(Filter, Prefix, Line, Result) :-
    ( call(Filter, Line) -> string_concat(Prefix, Line, Result) ; Result = Line ).

%! dedent_lines(+Text, -Dedented, +Options) is det.
%  Dedented is Text without the margin that its lines share; options are chars(Text) and tab(Width).
dedent_lines(Text, Dedented, Options) :-
    option(chars(Chars), Options, " \t"),
    option(tab(Tab), Options, 0),
    string_codes(Chars, Blank),
    split_string(Text, "\n", "", Lines),
    maplist(margin(Blank), Lines, Parts),
    findall(Margin, member(line(_, Margin, text), Parts), All),
    (   sort(All, [First|Others])
    ->  shared_width(Tab, First, Others, Width)
    ;   Width = inf
    ),
    maplist(dedented(Tab, Width), Parts, Results),
    joined(Results, Dedented).

margin(Blank, Line, line(Line, Margin, Content)) :-
    string_codes(Line, Codes),
    leading(Codes, Blank, Margin, Content).

leading([], _, [], blank).
leading([Code|Codes], Blank, Margin, Content) :-
    (   memberchk(Code, Blank)
    ->  Margin = [Code|More],
        leading(Codes, Blank, More, Content)
    ;   Margin = [], Content = text
    ).

% With a tab width margins are measured in columns; without one they must match exactly.
shared_width(Tab, First, Others, Width) :-
    (   Tab > 0
    ->  aggregate_all(min(Columns),
                      ( member(Margin, [First|Others]), foldl(advance(Tab), Margin, 0, Columns) ),
                      Width)
    ;   foldl(common_prefix, Others, First, Shared),
        length(Shared, Width)
    ).

advance(Tab, Code, Column0, Column) :-
    ( Code == 0'\t, Tab > 0 -> Column is (Column0 // Tab + 1) * Tab ; Column is Column0 + 1 ).

common_prefix([Code|Xs], [Code|Ys], [Code|Shared]) :- !, common_prefix(Xs, Ys, Shared).
common_prefix(_, _, []).

dedented(Tab, Width, line(Line, Margin, _), Result) :-
    skip_columns(Margin, Tab, Width, 0, Column, 0, Skipped),
    ( Skipped =:= 0 -> Rest = Line ; sub_string(Line, Skipped, _, 0, Rest) ),
    (   Column > Width
    ->  Overshoot is Column - Width,
        format(string(Result), "~*c~s", [Overshoot, 0'\s, Rest])
    ;   Result = Rest
    ).

skip_columns(Margin, Tab, Width, Column0, Column, Skipped0, Skipped) :-
    (   Column0 < Width, Margin = [Code|Codes]
    ->  advance(Tab, Code, Column0, Column1),
        Skipped1 is Skipped0 + 1,
        skip_columns(Codes, Tab, Width, Column1, Column, Skipped1, Skipped)
    ;   Column = Column0, Skipped = Skipped0
    ).

%! interpolate_string(:Template, -String, +Bindings, +Options) is det.
%  Fills in {Name} and {Name,Default} from a list of Name=Value; with goals(true), also {@Goal}.
interpolate_string(Qualified, String, Bindings, Options) :-
    strip_module(Qualified, Module, Template),
    option(goals(Goals), Options, false),
    split_string(Template, "{", "", [Start|Chunks]),
    maplist(filled(Module, Goals, Bindings), Chunks, Parts),
    atomic_list_concat([Start|Parts], Text),
    atom_string(Text, String).

filled(Module, Goals, Bindings, Chunk, Part) :-
    (   once(sub_string(Chunk, Length, 1, After, "}")),
        sub_string(Chunk, 0, Length, _, Field),
        field_value(Field, Module, Goals, Bindings, Value)
    ->  sub_string(Chunk, _, After, 0, Rest),
        format(string(Part), "~w~w", [Value, Rest])
    ;   string_concat("{", Chunk, Part)
    ).

field_value(Field, Module, true, Bindings, Output) :-
    string_concat("@", Source, Field),
    term_string(Goal, Source, [variable_names(Names)]),
    maplist(bound_from(Bindings), Names),
    with_output_to(string(Output), ignore(Module:Goal)).
field_value(Field, _, _, Bindings, Value) :-
    string_codes(Field, Codes),
    prolog_var_name(Name, Codes, Rest),
    ( Rest == [] ; Rest = [0',|Default] ),
    (   memberchk(Name=Value, Bindings) -> true
    ;   nonvar(Default) -> string_codes(Value, Default)
    ;   existence_error(template_var, Name)
    ).

bound_from(Bindings, Binding) :- ignore(memberchk(Binding, Bindings)).
