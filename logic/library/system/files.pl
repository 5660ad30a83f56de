% Finding files.

:- module('$files',
          [ absolute_file_name/2, absolute_file_name/3, expand_file_search_path/2,
            working_directory/2, '$file_type_extensions'/2
          ]).

%! working_directory(-Old, +New) is det.
%  Old is the working directory, which then becomes New.
working_directory(Old, New) :-
    '$working_directory'(Old),
    (   Old == New
    ->  true
    ;   chdir(New)
    ).

%! absolute_file_name(+File, -Path) is semidet.
%  Path is the full name of File, which need not exist.
absolute_file_name(File, Path) :-
    absolute_file_name(File, Path, [relative_to('.'), file_errors(fail)]).

%! absolute_file_name(+File, -Path, +Options) is nondet.
%  Path is the full name of a File such as `data`, `src/data` or library(lists). The options are
%  `access`, `expand`, `extensions`, `file_errors`, `file_type`, `relative_to` and `solutions`.
absolute_file_name(File, Options, Path) :-
    is_list(Options),
    \+ is_list(Path),
    !,
    absolute_file_name(File, Path, Options).
absolute_file_name(File, Path, Options) :-
    must_be(list, Options),
    must_be(ground, File),
    (   memberchk(solutions(all), Options)
    ->  findall(Found, match(File, Options, Found), Paths0),
        list_to_set(Paths0, Paths)
    ;   match(File, Options, Found)
    ->  Paths = [Found]
    ;   Paths = []
    ),
    (   Paths == [],
        \+ memberchk(file_errors(fail), Options)
    ->  existence_error(source_sink, File)
    ;   member(Path, Paths)
    ).

match(File, Options, Path) :-
    extensions(Options, Extensions),
    candidate(File, Options, Name),
    base(File, Options, Directory),
    '$absolute_path'(Name, Directory, Stem),
    member(Extension, Extensions),
    file_name_extension(Stem, Extension, Path),
    suits(Path, Options).

candidate(File, Options, Name) :-
    expand_file_search_path(File, Expanded),
    (   memberchk(expand(true), Options)
    ->  expand_file_name(Expanded, Names),
        member(Name, Names)
    ;   Name = Expanded
    ).

% While a file loads, a plain name is first looked for beside it.
base(File, Options, Directory) :-
    (   memberchk(relative_to(Base), Options)
    ->  (   exists_directory(Base)
        ->  Directory = Base
        ;   file_directory_name(Base, Directory)
        )
    ;   \+ ( compound(File), functor(File, _, 1) ),
        '$load_directory'(Directory)
    ;   Directory = '.'
    ).

extensions(Options, Extensions) :-
    (   memberchk(extensions(Extensions), Options)
    ->  must_be(list, Extensions)
    ;   memberchk(file_type(Type), Options)
    ->  '$file_type_extensions'(Type, Extensions)
    ;   Extensions = ['']
    ).

'$file_type_extensions'(Type, Extensions) :-
    must_be(atom, Type),
    (   memberchk(Type, [prolog, source])
    ->  Extensions = [pl, prolog, '']
    ;   memberchk(Type, [txt, regular, directory, executable])
    ->  Extensions = ['']
    ;   domain_error(file_type, Type)
    ).

suits(Path, Options) :-
    (   memberchk(file_type(directory), Options)
    ->  exists_directory(Path)
    ;   \+ ( member(access(Mode), Options), Mode \== none, exists_directory(Path) )
    ),
    forall(member(access(Mode), Options), access_file(Path, Mode)).

%! expand_file_search_path(+File, -Name) is nondet.
%  Name is File with an alias, as in library(lists), replaced as user:file_search_path/2 says.
expand_file_search_path(File, Name) :- expand_alias(File, [], Name).

expand_alias(File, Above, Name) :-
    (   compound(File),
        File =.. [Alias, Rest]
    ->  search_path(Alias, Place),
        \+ memberchk(Alias-Place, Above),
        expand_alias(Place, [Alias-Place|Above], Directory),
        path_text(Directory/Rest, Name)
    ;   path_text(File, Name)
    ).

search_path(Alias, Place) :-
    current_predicate(user:file_search_path/2),
    user:file_search_path(Alias, Place).
search_path(library, Directory) :-
    current_predicate(user:library_directory/1),
    user:library_directory(Directory).
search_path(library, Directory) :- '$library_directory'(Directory).

path_text(Path, Text) :-
    (   nonvar(Path),
        Path = Left/Right
    ->  path_text(Left, Directory),
        path_text(Right, File),
        atomic_list_concat([Directory, File], /, Text)
    ;   text_to_string(Path, String),
        atom_string(Text, String)
    ).
