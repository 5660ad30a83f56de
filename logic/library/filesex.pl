% Paths, and operations on whole files and directory trees.

:- module(files_ex,
          [ chmod/2, copy_directory/2, copy_file/2, delete_directory_and_contents/1,
            delete_directory_contents/1, directory_file_path/3, directory_member/3, link_file/3,
            make_directory_path/1, relative_file_name/3, set_time_file/3
          ]).

%! directory_file_path(?Directory, ?File, ?Path) is det.
%  Path is File, taken from Directory unless it is absolute.
directory_file_path(Directory, File, Path) :-
    nonvar(Directory),
    nonvar(File),
    !,
    (   ( is_absolute_file_name(File) ; atom_string(Directory, ".") )
    ->  atom_string(Path, File)
    ;   with_slash(Directory, Prefix),
        atom_concat(Prefix, File, Path)
    ).
directory_file_path(Directory, File, Path) :-
    (   nonvar(Directory)
    ->  with_slash(Directory, Prefix),
        atom_concat(Prefix, File, Path)
    ;   nonvar(File)
    ->  atom_concat(Prefix, File, Path),
        (   Prefix == ''
        ->  Directory = '.'
        ;   atom_concat(Directory, /, Prefix)
        )
    ;   file_directory_name(Path, Directory),
        file_base_name(Path, File)
    ).

with_slash(Directory, Prefix) :-
    (   sub_atom(Directory, _, 1, 0, /)
    ->  Prefix = Directory
    ;   atom_concat(Directory, /, Prefix)
    ).

%! relative_file_name(?Path, +From, ?Relative) is det.
%  Relative leads to Path from the directory of the file From, or from From if it ends in a slash.
relative_file_name(Path, From, Relative) :-
    (   sub_atom(From, _, 1, 0, /)
    ->  Directory = From
    ;   file_directory_name(From, Directory)
    ),
    (   nonvar(Path)
    ->  '$relative_path'(Path, Directory, Relative)
    ;   directory_file_path(Directory, Relative, Joined),
        absolute_file_name(Joined, Path)
    ).

%! directory_member(+Directory, -Path, +Options) is nondet.
%  Path is an entry of Directory. The options are recursive(Bool), follow_links(Bool),
%  hidden(Bool), extensions(List), file_type(Type), access(Mode), matches(Pattern),
%  exclude(Pattern) and exclude_directory(Pattern).
directory_member(Directory, Path, Options) :-
    must_be(list, Options),
    member_below(Directory, [], Path, Options).

member_below(Directory, Above, Path, Options) :-
    \+ ( member(Ancestor, Above), same_file(Ancestor, Directory) ),
    entry(Directory, Name, Entry),
    \+ ( memberchk(hidden(false), Options), sub_atom(Name, 0, 1, _, '.') ),
    (   \+ ( member(Option, Options), rejects(Option, Name, Entry) ),
        Path = Entry
    ;   memberchk(recursive(true), Options),
        exists_directory(Entry),
        \+ ( memberchk(follow_links(false), Options), read_link(Entry, _, _) ),
        \+ ( memberchk(exclude_directory(Pattern), Options), wildcard_match(Pattern, Name) ),
        member_below(Entry, [Directory|Above], Path, Options)
    ).

rejects(extensions(Extensions), Name, _) :-
    file_name_extension(_, Extension, Name),
    \+ memberchk(Extension, Extensions).
rejects(file_type(directory), _, Path) :- \+ exists_directory(Path).
rejects(file_type(Type), Name, Path) :-
    Type \== directory,
    '$file_type_extensions'(Type, Known),
    exclude(==(''), Known, Extensions),
    rejects(extensions(Extensions), Name, Path).
rejects(access(Mode), _, Path) :- \+ access_file(Path, Mode).
rejects(matches(Pattern), Name, _) :- \+ wildcard_match(Pattern, Name).
rejects(exclude(Pattern), Name, _) :- wildcard_match(Pattern, Name).

entry(Directory, Name, Path) :-
    directory_files(Directory, Names),
    member(Name, Names),
    Name \== '.',
    Name \== '..',
    directory_file_path(Directory, Name, Path).

%! make_directory_path(+Directory) is det.
%  Make Directory and those above it, where they are missing.
make_directory_path(Directory) :- exists_directory(Directory), !.
make_directory_path(Directory) :-
    file_directory_name(Directory, Parent),
    (   Parent == Directory
    ->  true
    ;   make_directory_path(Parent)
    ),
    (   exists_directory(Directory)
    ->  true
    ;   make_directory(Directory)
    ).

%! copy_file(+From, +To) is det.
%  Copy a file to a new name, or into a directory.
copy_file(From, To) :-
    (   exists_directory(To)
    ->  file_base_name(From, Name),
        directory_file_path(To, Name, Target)
    ;   Target = To
    ),
    '$copy_file'(From, Target).

%! copy_directory(+From, +To) is det.
%  Copy all that is in one directory into another, which is made if need be.
copy_directory(From, To) :-
    findall(Name-Path, entry(From, Name, Path), Entries),
    make_directory_path(To),
    forall(( member(Name-Path, Entries), \+ same_file(Path, To) ),
           (   directory_file_path(To, Name, Target),
               (   exists_directory(Path)
               ->  copy_directory(Path, Target)
               ;   copy_file(Path, Target)
               )
           )).

%! delete_directory_and_contents(+Directory) is det.
%  Delete a directory and all that is in it. A symbolic link is deleted, never followed.
delete_directory_and_contents(Directory) :-
    (   read_link(Directory, _, _)
    ->  delete_file(Directory)
    ;   delete_directory_contents(Directory),
        delete_directory(Directory)
    ).

%! delete_directory_contents(+Directory) is det.
%  Delete all that is in a directory. A symbolic link is deleted, never followed.
delete_directory_contents(Directory) :-
    forall(entry(Directory, _, Path),
           (   exists_directory(Path)
           ->  delete_directory_and_contents(Path)
           ;   delete_file(Path)
           )).

%! link_file(+Existing, +Link, +Type) is det.
%  Make a `hard` or a `symbolic` link.
link_file(Existing, Link, Type) :- '$link_file'(Existing, Link, Type).

%! set_time_file(+File, ?Old, +New) is det.
%  Old has any of the file's times access(T), modified(T) and changed(T). New sets any of the first
%  two to a time stamp or to `now`.
set_time_file(File, Old, New) :-
    '$file_times'(File, Accessed0, Modified0, Changed),
    subset(Old, [access(Accessed0), modified(Modified0), changed(Changed)]),
    (   New == []
    ->  true
    ;   new_time(access, New, Accessed0, Accessed),
        new_time(modified, New, Modified0, Modified),
        '$touch_file'(File, Accessed, Modified)
    ).

new_time(Name, Options, Default, Stamp) :-
    Option =.. [Name, Given],
    option(Option, Options, Default),
    (   Given == now
    ->  get_time(Stamp)
    ;   Stamp = Given
    ).

%! chmod(+File, +Mode) is det.
%  Set a file's permissions to Mode, or add +Mode or take away -Mode. A mode is an integer, a sum
%  of modes, or an atom such as `gor`: any of `ugo`, by default `u`, then any of `rwx`.
chmod(File, Change) :-
    must_be(nonvar, Change),
    (   Change = +Mode
    ->  bits(Mode, Set), Clear = 0
    ;   Change = -Mode
    ->  bits(Mode, Clear), Set = 0
    ;   bits(Change, Set), Clear = 0o7777
    ),
    '$change_mode'(File, Clear, Set).

bits(Mode, Bits) :- must_be(nonvar, Mode), integer(Mode), !, Bits = Mode.
bits(Left+Right, Bits) :- !, bits(Left, Some), bits(Right, More), Bits is Some \/ More.
bits(suid, 0o4000) :- !.
bits(sgid, 0o2000) :- !.
bits(svtx, 0o1000) :- !.
bits(Mode, Bits) :-
    atom_chars(Mode, Letters),
    (   subset(Letters, [u, g, o, r, w, x])
    ->  letter_sum(Letters, [u-0o100, g-0o10, o-1], Who),
        letter_sum(Letters, [r-4, w-2, x-1], What),
        (   Who =:= 0
        ->  Bits is 0o100 * What
        ;   Bits is Who * What
        )
    ;   type_error(file_mode, Mode)
    ).

letter_sum(Letters, Values, Sum) :-
    aggregate_all(sum(Value), ( member(Letter-Value, Values), memberchk(Letter, Letters) ), Sum).
