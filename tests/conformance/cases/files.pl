:- tmp_file(files, Directory), make_directory(Directory), working_directory(_, Directory).

:- multifile user:file_search_path/2.
user:file_search_path(top, d).
user:file_search_path(below, top(sub)).

touch(File) :- open(File, write, S), write(S, abc), close(S).

% An answer with the working directory taken off, since each system has its own.
found(File, Options, Name) :-
    working_directory(Here, Here),
    absolute_file_name(File, Path, Options),
    atom_concat(Here, Name, Path).

tree(Directory, Options, Paths) :-
    findall(Path, directory_member(Directory, Path, Options), Found),
    msort(Found, Paths).

case(make, (make_directory_path('d/sub'), maplist(touch, ['d/a.pl', 'd/b.txt', 'd/.h', 'd/sub/c.pl']),
            exists_directory(d), \+ exists_file(d), exists_file('d/a.pl'), size_file('d/a.pl', _))).
case(list, \+ \+ (directory_files(d, Names), msort(Names, Sorted), print(Sorted))).
case(members(O), tree(d, O, _)) :-
    member(O, [[], [recursive(true)], [hidden(false)], [recursive(true), extensions([pl])],
               [file_type(directory)], [matches('*.txt')]]).
case(copy_and_delete, (copy_directory(d, e), rename_file('e/a.pl', 'e/z'), copy_file('e/z', 'e/sub'),
                       tree(e, [recursive(true)], _), link_file('../d', 'e/link', symbolic),
                       delete_directory_and_contents(e), \+ exists_directory(e), exists_file('d/a.pl'))).
case(permissions, (touch(x), \+ access_file(x, execute), chmod(x, +x), access_file(x, execute),
                   delete_file(x), access_file(x, write), \+ access_file(x, exist))).
case(times, (set_time_file(d, [], [modified(1000)]), time_file(d, _), set_time_file(d, [modified(_)], []))).
case(same_file, (same_file(d, './d'), \+ same_file(d, 'd/sub'))).
case(absolute(F, O), found(F, O, _)) :-
    member(F-O, ['a/../b/./c'-[], top(x)-[], d/a-[], "s"-[], 'd/a'-[extensions([x, pl]), access(read)],
                 'd/a'-[file_type(prolog)], top(a)-[file_type(prolog), access(read)],
                 below('.')-[file_type(directory)], no-[access(read)], d-[access(read)],
                 no-[access(read), file_errors(fail)], a-[relative_to(d)], a-[relative_to('d/a.pl')],
                 'd/*.pl'-[expand(true)], no(x)-[], _-[], a-[file_type(foo)],
                 a-[extensions([x, y]), solutions(all)]]).
case(expand(P), expand_file_name(P, _)) :-
    member(P, ['d/*', 'd/{a,b}.*', no, 'no*', 'd/[ab].p?', '*/sub', '$NO_SUCH_VARIABLE/x']).
case(parts(P), (file_base_name(P, _), file_directory_name(P, _), file_name_extension(_, _, P))) :-
    member(P, ['a/b/', /, '', "a/b.c", 'a//b', '/a', 'a.b.c', '.h', 'a.', 'a.b/c']).
case(extension(B, E, N), file_name_extension(B, E, N)) :-
    member(B+E+N, [a+b+_, 'a.b'+b+_, a+'.b'+_, a+''+_, _+'.b'+'a.b', _+c+'a.b', _+''+a, _+_+_]).
case(join(D, F, P), directory_file_path(D, F, P)) :-
    member(D+F+P, [a+b+_, 'a/'+b+_, a+'/b'+_, '.'+b+_, "a"+"b"+_, _+_+'a/b/c', a+_+'a/b/c', _+c+'a/b/c']).
case(relative, (relative_file_name('/a/b/c', '/a/d/e', _), relative_file_name(_, '/a/d/e', '../x'))).
case(temporary, \+ \+ (tmp_file_stream(F, S, [extension(txt)]), write(S, é), close(S), size_file(F, 2),
                       file_name_extension(_, txt, F), tmp_file_stream(binary, _, B), put_byte(B, 1))).
case(environment, (setenv(logic_case, 1), getenv(logic_case, _), shell('exit $logic_case', _),
                   unsetenv(logic_case), \+ getenv(logic_case, _), \+ shell('exit 3'))).
case(bad(G), G) :-
    member(G, [delete_file(no), delete_directory(no), delete_directory(d), make_directory(d),
               make_directory('no/x'), rename_file(no, other), size_file(no, _), time_file(no, _),
               directory_files(no, _), exists_file(_), exists_file(1), access_file(d, foo),
               working_directory(_, no), setenv('a=b', 1), sleep(a)]).
