% Scripts: the entry point main/0, and the options on a command line.
%
% A script declares its options with opt_type(Flag, Name, Type), and may describe them with
% opt_help(Name, Text) and opt_meta(Name, Placeholder). The types are boolean, boolean(Value),
% integer, nonneg, natural, number, float, between(Low, High), atom, oneof(Atoms), string, term,
% file, file(Access), directory, and alternatives joined by `|`. The setting
% options_after_arguments(false) ends the options at the first positional argument.

:- module(main,
          [argv_options/3, argv_options/4, argv_usage/1, cli_parse_debug_options/2, main/0]).

:- meta_predicate argv_options(:, -, -), argv_options(:, -, -, +), argv_usage(:).

%! main is det.
%  Calls the script's main/1 with the list of command-line arguments.
main :-
    (   \+ current_predicate(user:main/1), current_predicate(Module:main/1)
    ->  true
    ;   Module = user
    ),
    current_prolog_flag(argv, Arguments),
    Module:main(Arguments).

%! argv_options(:Arguments, -Positional, -Options) is det.
%  Splits Arguments into Positional ones and Options; a bad option ends the program with status 1.
argv_options(Arguments, Positional, Options) :-
    argv_options(Arguments, Positional, Options, [on_error(halt(1))]).

%! argv_options(:Arguments, -Positional, -Options, +Settings) is det.
%  As argv_options/3, but raises errors unless on_error(halt(Status)) is among the Settings.
argv_options(Qualified, Positional, Options, Settings) :-
    strip_module(Qualified, Module, Arguments),
    option(on_error(OnError), Settings, error),
    option(options_after_arguments(Mixed), Settings, true),
    (   declared(Module, opt_type(_, _, _))
    ->  Error = error(opt_error(_), _),
        catch(typed(Arguments, Module, Mixed, Positional, Options), Error, refuse(OnError, Error))
    ;   untyped(Arguments, Positional, Options)
    ).

declared(Module, Fact) :-
    functor(Fact, Name, Arity),
    current_predicate(Module:Name/Arity),
    Module:Fact.

refuse(halt(Status), error(opt_error(Why), _)) :- complain(Why), halt(Status).
refuse(error, Error) :- throw(Error).

bad_option(Why) :- throw(error(opt_error(Why), _)).

untyped([], [], []).
untyped([Argument|Arguments], Positional, Options) :-
    (   Argument == '--'
    ->  Positional = Arguments, Options = []
    ;   atom_concat('--', Long, Argument)
    ->  (   assignment(Long, Flag, Text) -> ( atom_number(Text, Value) -> true ; Value = Text )
        ;   atom_concat('no-', Flag, Long) -> Value = false
        ;   Flag = Long, Value = true
        ),
        underscored(Flag, Name),
        Option =.. [Name, Value],
        Options = [Option|Later],
        untyped(Arguments, Positional, Later)
    ;   Positional = [Argument|Later],
        untyped(Arguments, Later, Options)
    ).

assignment(Long, Flag, Text) :-
    once(sub_atom(Long, Before, 1, After, =)),
    sub_atom(Long, 0, Before, _, Flag),
    sub_atom(Long, _, After, 0, Text).

underscored(Flag, Name) :-
    atomic_list_concat(Words, -, Flag),
    atomic_list_concat(Words, '_', Name).

typed([], _, _, [], []).
typed([Argument|Arguments], Module, Mixed, Positional, Options) :-
    (   Argument == '--'
    ->  Positional = Arguments, Options = []
    ;   help_flag(Module, Flag), dashed(Flag, Argument)
    ->  argv_usage(Module:debug),
        halt(0)
    ;   atom_concat('--', Long, Argument)
    ->  Options = [Option|Later],
        long_option(Long, Module, Option, Arguments, Rest),
        typed(Rest, Module, Mixed, Positional, Later)
    ;   atom_chars(Argument, [-, Flag|Flags])
    ->  short_options([Flag|Flags], Module, Options, Later, Arguments, Rest),
        typed(Rest, Module, Mixed, Positional, Later)
    ;   Mixed == true
    ->  Positional = [Argument|Later],
        typed(Arguments, Module, Mixed, Later, Options)
    ;   Positional = [Argument|Arguments], Options = []
    ).

help_flag(Module, Flag) :- member(Flag, [h, ?, help]), \+ Module:opt_type(Flag, _, _).

dashed(Flag, Text) :-
    ( atom_length(Flag, 1) -> atom_concat(-, Flag, Text) ; atom_concat('--', Flag, Text) ).

% These rules run over the arguments that follow, from which an option may take its value.
long_option(Long, Module, Option) -->
    (   { assignment(Long, Written, Text) }
    ->  { underscored(Written, Flag),
          known(Module, Flag, Name, Type),
          value(Long, Type, Text, Value)
        }
    ;   { underscored(Long, Negated),
          \+ Module:opt_type(Negated, _, _),
          ( atom_concat(no_, Flag, Negated) ; atom_concat(no, Flag, Negated) ),
          Module:opt_type(Flag, Name, Type),
          switch(Type, On)
        }
    ->  { On == true -> Value = false ; Value = true }
    ;   { underscored(Long, Flag), known(Module, Flag, Name, Type) },
        next_value(Flag, Type, Value)
    ),
    { Option =.. [Name, Value] }.

short_options([], _, Tail, Tail) --> [].
short_options([Flag|Flags], Module, [Option|Options], Tail) -->
    { known(Module, Flag, Name, Type), Option =.. [Name, Value] },
    (   { Flags == [] ; switch(Type, _) }
    ->  next_value(Flag, Type, Value),
        short_options(Flags, Module, Options, Tail)
    ;   { atom_chars(Text, Flags), value(Flag, Type, Text, Value), Options = Tail }
    ).

next_value(Flag, Type, Value) -->
    (   { switch(Type, Value) } -> []
    ;   [Text] -> { value(Flag, Type, Text, Value) }
    ;   { bad_option(missing_value(Flag, Type)) }
    ).

known(Module, Flag, Name, Type) :-
    ( Module:opt_type(Flag, Name, Type) -> true ; bad_option(unknown_option(Module:Flag)) ).

switch(boolean, true).
switch(boolean(Value), Value).

value(Flag, Type, Text, Value) :-
    ( converted(Type, Text, Value) -> true ; bad_option(value_type(Flag, Type, Text)) ).

converted('|'(First, Second), Text, Value) :-
    ( converted(First, Text, Value) ; converted(Second, Text, Value) ).
converted(boolean, Text, Value) :-
    downcase_atom(Text, Word),
    memberchk(Word-Value, [true-true, on-true, '1'-true, false-false, off-false, '0'-false]).
converted(boolean(_), Text, Value) :- converted(boolean, Text, Value).
converted(number, Text, Value) :- atom_number(Text, Value).
converted(integer, Text, Value) :- atom_number(Text, Value), integer(Value).
converted(nonneg, Text, Value) :- converted(integer, Text, Value), Value >= 0.
converted(natural, Text, Value) :- converted(integer, Text, Value), Value >= 1.
converted(float, Text, Value) :- atom_number(Text, Number), Value is float(Number).
converted(between(Low, High), Text, Value) :-
    ( integer(Low), integer(High) -> Type = integer ; Type = float ),
    converted(Type, Text, Value),
    Value >= Low,
    Value =< High.
converted(atom, Text, Text).
converted(oneof(Atoms), Text, Text) :- memberchk(Text, Atoms).
converted(string, Text, Value) :- atom_string(Text, Value).
converted(term, Text, Value) :- term_to_atom(Value, Text).
converted(term(Options), Text, Value) :-
    term_string(Term, Text, Options),
    ( option(variable_names(Names), Options) -> Value = Term-Names ; Value = Term ).
converted(file, Text, Text).
converted(file(Access), Text, Text) :-
    ( ( Text == (-) ; access_file(Text, Access) ) -> true ; bad_option(access_file(Text, Access)) ).
converted(directory, Text, Text) :- exists_directory(Text).

%! argv_usage(:Level) is det.
%  Prints to standard error how the script is called, and its options.
argv_usage(Qualified) :-
    strip_module(Qualified, Module, _),
    forall(declared(Module, opt_help(help(header), Header)), usage_line("~w", [Header])),
    ( declared(Module, opt_help(help(usage), Usage)) -> true ; Usage = " [options]" ),
    ( current_prolog_flag(associated_file, File) -> file_base_name(File, Script) ; Script = '' ),
    usage_line("Usage: logic ~w~w~n~nOptions:", [Script, Usage]),
    findall(Flags-Help, usage_entry(Module, Flags, Help), Entries),
    aggregate_all(max(Length + 1), ( member(Flags-_, Entries), atom_length(Flags, Length) ), Width),
    forall(member(Flags-Help, Entries), usage_line("~w~t~*|~w", [Flags, Width, Help])),
    forall(declared(Module, opt_help(help(footer), Footer)), usage_line("~w", [Footer])).

usage_line(Format, Arguments) :- format(user_error, Format, Arguments), nl(user_error).

usage_entry(Module, Flags, "Show this help message and exit") :-
    findall(Text, ( help_flag(Module, Flag), dashed(Flag, Text) ), Texts),
    atomic_list_concat(Texts, ', ', Flags).
usage_entry(Module, Flags, Help) :-
    distinct(Name, declared(Module, opt_type(_, Name, _))),
    findall(Length-Text, flag_usage(Module, Name, Length, Text), Pairs),
    keysort(Pairs, ShortFirst),
    pairs_values(ShortFirst, Texts),
    atomic_list_concat(Texts, ', ', Flags),
    ( declared(Module, opt_help(Name, Help)) -> true ; Help = "" ).

flag_usage(Module, Name, Length, Text) :-
    Module:opt_type(Flag, Name, Type),
    atom_length(Flag, Length),
    dashed(Flag, Dashed),
    (   switch(Type, _)
    ->  Text = Dashed
    ;   (   declared(Module, opt_meta(Name, Placeholder))
        ->  true
        ;   functor(Type, TypeName, _), upcase_atom(TypeName, Placeholder)
        ),
        ( Length =:= 1 -> Gap = ' ' ; Gap = (=) ),
        atomic_list_concat([Dashed, Gap, Placeholder], Text)
    ).

%! cli_parse_debug_options(+Options0, -Options) is det.
%  Switches on the topic of each debug(Topic) option, and leaves the other Options.
cli_parse_debug_options(Options0, Options) :- exclude(debug_option, Options0, Options).

debug_option(debug(Text)) :- term_to_atom(Topic, Text), debug(Topic).

complain(unknown_option(_:Flag)) :-
    dashed(Flag, Text),
    usage_line("ERROR: unknown option ~w (-h for help)", [Text]).
complain(missing_value(Flag, Type)) :-
    dashed(Flag, Text),
    usage_line("ERROR: option ~w needs a value of type ~p", [Text, Type]).
complain(value_type(Flag, Type, Found)) :-
    dashed(Flag, Text),
    usage_line("ERROR: option ~w needs a value of type ~p, not ~w", [Text, Type, Found]).
complain(access_file(File, Access)) :- usage_line("ERROR: cannot ~w the file ~w", [Access, File]).
