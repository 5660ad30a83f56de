% Times each predicate that takes a list or text, on inputs of a given size.
% In a job, an argument the(Kind) stands for input(Kind, Size, Argument).

:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).
:- use_module(library(csv)).

% Prints a line for each job: the job, and the seconds that one call takes at each size.
report(Sizes) :-
    forall(( jobs(Jobs), member(Job, Jobs) ),
           (   \+ \+ write_label(Job),
               forall(member(Size, Sizes), ( seconds(Job, Size, Time), format("\t~e", [Time]) )),
               nl
           )).

write_label(Job) :-
    term_variables(Job, Open),
    maplist(=('$VAR'('_')), Open),
    Job =.. [Name|Arguments],
    maplist(shown, Arguments, Shown),
    Label =.. [Name|Shown],
    write_term(Label, [quoted(true), numbervars(true), spacing(next_argument)]).

shown(Argument, Shown) :- ( Argument = the(Shown) -> true ; Shown = Argument ).

seconds(Job, Size, Time) :-
    Job =.. [Name|Arguments],
    maplist(actual(Size), Arguments, Actuals),
    Goal =.. [Name|Actuals],
    ( \+ \+ Goal -> true ; throw(failed(Job)) ),
    per_call(Goal, 1, Time).

actual(Size, Argument, Actual) :-
    (   nonvar(Argument), Argument = the(Kind)
    ->  once(input(Kind, Size, Actual))
    ;   Actual = Argument
    ).

per_call(Goal, Calls, Time) :-
    statistics(cputime, Start),
    ( between(1, Calls, _), \+ Goal, fail ; true ),
    statistics(cputime, End),
    (   End - Start > 0.004
    ->  Time is (End - Start) / Calls
    ;   More is Calls * 3,
        per_call(Goal, More, Time)
    ).

input(size, N, N).
input(ascending, N, List) :- numlist(1, N, List).
input(evens, N, List) :- findall(X, ( between(1, N, I), X is 2 * I ), List).
input(shuffled, N, List) :- findall(X, ( between(1, N, I), X is I * 7919 mod N + 1 ), List).
input(variables, N, List) :- length(List, N).
input(atoms, N, List) :- input(shuffled, N, Keys), maplist(atom_concat(k), Keys, List).
input(strings, N, List) :- input(atoms, N, Atoms), maplist(atom_string, Atoms, List).
input(pairs, N, List) :- input(shuffled, N, Keys), pairs_keys_values(List, Keys, Keys).
input(sorted_pairs, N, List) :- input(pairs, N, Pairs), keysort(Pairs, List).
input(nested, N, List) :- findall([X, Y], ( between(1, N, X), Y is X + 1 ), List).
input(options, N, List) :- input(atoms, N, Names), findall(Name=1, member(Name, Names), List).
input(rows, N, List) :- findall(row(X, abc, 'd,e'), between(1, N, X), List).
input(compound, N, Term) :- input(shuffled, N, List), Term =.. [f|List].
input(parts, N, [f|List]) :- input(shuffled, N, List).
input(assoc, N, Assoc) :- input(pairs, N, Pairs), list_to_assoc(Pairs, Assoc).
input(rbtree, N, Tree) :- input(pairs, N, Pairs), list_to_rbtree(Pairs, Tree).
input(heap, N, Heap) :- input(pairs, N, Pairs), list_to_heap(Pairs, Heap).
input(edges, N, Edges) :- M is N // 10, findall(A-B, ( between(2, M, B), A is B // 2 ), Edges).
input(vertices, N, List) :- M is N // 20, numlist(1, M, List).
input(graph, N, Graph) :- input(edges, N, Edges), vertices_edges_to_ugraph([], Edges, Graph).
input(codes, N, List) :-
    findall(C, ( between(1, N, I), ( I mod 8 =:= 0 -> C = 32 ; C is 97 + I mod 26 ) ), List).
input(digits, N, List) :- findall(C, ( between(1, N, I), C is 0'1 + I mod 9 ), List).
input(numeral, N, Atom) :- input(digits, N, Codes), atom_codes(Atom, Codes).
input(chars, N, List) :- input(atom, N, Atom), atom_chars(Atom, List).
input(atom, N, Atom) :- input(codes, N, Codes), atom_codes(Atom, Codes).
input(string, N, String) :- input(codes, N, Codes), string_codes(String, Codes).
input(lines, N, String) :- input(strings, N, Lines), string_lines(String, Lines).
input(source, N, Atom) :- input(atoms, N, List), term_to_atom(List, Atom).
input(table, N, Codes) :- input(rows, N, Rows), phrase(csv(Rows), Codes).
input(numbered, N, List) :- length(List, N), numbervars(List, 0, _).

jobs([ length(the(ascending), _), length(_, the(size)), is_list(the(ascending)),
       memberchk(the(size), the(ascending)), msort(the(shuffled), _), msort(the(atoms), _),
       sort(the(pairs), _), sort(0, @>=, the(shuffled), _), sort(2, @<, the(pairs), _),
       keysort(the(pairs), _), predsort(compare, the(shuffled), _), the(compound) =.. _,
       _ =.. the(parts), copy_term(the(variables), _), duplicate_term(the(pairs), _),
       term_variables(the(variables), _), numbervars(the(variables), 0, _), ground(the(pairs)),
       term_hash(the(pairs), _), the(pairs) = the(pairs), the(pairs) == the(pairs),
       the(variables) =@= the(variables), compare(_, the(pairs), the(pairs)),
       subsumes_term(the(variables), the(pairs)), acyclic_term(the(pairs)),
       unify_with_occurs_check(the(variables), the(pairs)), stored(the(pairs)),
       nb_setval(key, the(pairs)), collected(findall, the(shuffled)),
       collected(bagof, the(shuffled)), collected(setof, the(shuffled)), grouped(the(pairs))
     ]).
jobs([ atom_codes(the(atom), _), atom_codes(_, the(codes)), atom_chars(the(atom), _),
       atom_chars(_, the(chars)), atom_length(the(atom), _), atom_string(the(atom), _),
       string_codes(the(string), _), string_codes(_, the(codes)), string_chars(the(string), _),
       string_chars(_, the(chars)), string_length(the(string), _), text_to_string(the(codes), _),
       number_codes(_, the(digits)), atom_number(the(numeral), _), name(_, the(codes)),
       atom_concat(the(atom), the(atom), _), string_concat(the(string), the(string), _),
       upcase_atom(the(atom), _), string_lower(the(string), _),
       string_code(the(size), the(string), _),
       all(sub_atom(_, 1, _, _), the(atom)), all(sub_string(_, _, _, " "), the(string)),
       atomic_list_concat(the(atoms), _), atomic_list_concat(the(shuffled), ', ', _),
       atomic_list_concat(_, ' ', the(atom)), split_string(the(string), " ", "", _),
       split_string(the(string), "", " ", _), normalize_space(atom(_), the(atom)),
       term_to_atom(the(pairs), _), term_to_atom(_, the(source)), printed("~w", the(pairs)),
       printed("~q", the(atoms)), printed("~s", the(codes)), printed("~a", the(atom))
     ]).
jobs([ append(the(ascending), [a], _), append(_, [_], the(ascending)), append(the(nested), _),
       member(the(size), the(ascending)), select(the(size), the(ascending), _),
       selectchk(the(size), the(ascending), _), select(the(size), the(ascending), a, _),
       nextto(_, the(size), the(ascending)), prefix(the(ascending), the(ascending)),
       delete(the(ascending), 7, _), nth1(the(size), the(ascending), _),
       nth1(_, the(ascending), the(size)), nth1(the(size), the(ascending), _, _),
       last(the(ascending), _), same_length(the(ascending), _), reverse(the(ascending), _),
       permutation(the(ascending), _), flatten(the(nested), _), clumped(the(ascending), _),
       max_member(_, the(atoms)), min_member(@=<, _, the(atoms)), sum_list(the(shuffled), _),
       max_list(the(shuffled), _), min_list(the(shuffled), _), numlist(1, the(size), _),
       is_set(the(shuffled)), list_to_set(the(shuffled), _), subset([1, 2], the(shuffled)),
       intersection(the(shuffled), [1, 2, 3], _), union(the(shuffled), [1, 2, 3], _),
       subtract(the(shuffled), [1, 2, 3], _), must_be(list(integer), the(ascending))
     ]).
jobs([ maplist(integer, the(ascending)), maplist(succ, the(ascending), _),
       maplist(plus, the(ascending), the(evens), _), foldl(plus, the(ascending), 0, _),
       scanl(plus, the(ascending), 0, _), include(odd, the(ascending), _),
       exclude(odd, the(ascending), _), partition(odd, the(ascending), _, _),
       convlist(succ, the(ascending), _), maplist([X, Y]>>(Y is X + 1), the(ascending), _),
       pairs_keys_values(the(pairs), _, _), pairs_keys(the(pairs), _), pairs_values(the(pairs), _),
       group_pairs_by_key(the(sorted_pairs), _), transpose_pairs(the(pairs), _),
       map_list_to_pairs(succ, the(ascending), _), over(aggregate_all, count, the(shuffled)),
       over(aggregate_all, max, the(shuffled)), over(aggregate, sum, the(shuffled)),
       each(distinct, the(shuffled)), each(order_by, the(shuffled)), each(foreach, the(shuffled))
     ]).
jobs([ list_to_assoc(the(pairs), _), assoc_to_list(the(assoc), _), assoc_to_keys(the(assoc), _),
       map_assoc(succ, the(assoc), _), foldl(insert, the(shuffled), t, _),
       foldl(look_up, the(shuffled), the(assoc), _), foldl(remove, the(shuffled), the(assoc), _),
       list_to_rbtree(the(pairs), _), rb_visit(the(rbtree), _), rb_keys(the(rbtree), _),
       rb_size(the(rbtree), _), rb_map(the(rbtree), succ, _), rb_filled(the(shuffled)),
       foldl(rb_get, the(shuffled), the(rbtree), _), foldl(rb_del, the(shuffled), the(rbtree), _),
       list_to_heap(the(pairs), _), heap_to_list(the(heap), _), nb_filled(the(shuffled)),
       is_ordset(the(ascending)), ord_memberchk(the(size), the(ascending)),
       ord_add_element(the(ascending), a, _), ord_del_element(the(ascending), a, _),
       ord_subset(the(ascending), the(ascending)), ord_disjoint(the(ascending), [a]),
       ord_union(the(ascending), the(evens), _), ord_union(the(nested), _),
       ord_union(the(ascending), the(evens), _, _), ord_intersection(the(ascending), the(evens), _),
       ord_subtract(the(ascending), the(evens), _), ord_symdiff(the(ascending), the(evens), _)
     ]).
jobs([ vertices_edges_to_ugraph([], the(edges), _), edges(the(graph), _),
       add_edges(the(graph), the(edges), _), del_edges(the(graph), the(edges), _),
       add_vertices(the(graph), the(vertices), _), del_vertices(the(graph), the(vertices), _),
       transpose_ugraph(the(graph), _), ugraph_union(the(graph), the(graph), _),
       compose(the(graph), the(graph), _), reachable(1, the(graph), _), top_sort(the(graph), _),
       transitive_closure(the(graph), _), random_member(_, the(ascending)),
       random_permutation(the(ascending), _), randseq(the(size), the(size), _),
       merge_options(the(options), the(options), _), option(absent(_), the(options), none),
       occurrences_of_var(_, the(pairs), _), mapsubterms(renamed, the(pairs), _),
       term_factorized(the(pairs), _, _), varnumbers(the(numbered), _),
       string_lines(the(lines), _), indent_lines("  ", the(lines), _),
       dedent_lines(the(lines), _, []), phrase(csv(_), the(table)), tabulated(the(rows)),
       phrase(digits(_), the(digits)), phrase(string_without(`,`, _), the(codes)),
       phrase(sequence(nonblanks, ` `, _), the(codes))
     ]).

odd(X) :- X mod 2 =:= 1.
renamed(1, one).
stored(Term) :- assertz(store(Term)), retract(store(_)).
collected(How, List) :- call(How, X, member(X, List), _).
grouped(Pairs) :- forall(bagof(Value, member(_Key-Value, Pairs), _), true).
printed(Format, Term) :- format(string(_), Format, [Term]).
tabulated(Rows) :- phrase(csv(Rows), _).

all(Search, Text) :- Search =.. [Name|Rest], Goal =.. [Name, Text|Rest], forall(Goal, true).

over(How, count, List) :- call(How, count, member(_, List), _).
over(How, max, List) :- call(How, max(X), member(X, List), _).
over(How, sum, List) :- call(How, sum(X), member(X, List), _).

each(distinct, List) :- forall(distinct(X, member(X, List)), true).
each(order_by, List) :- forall(order_by([asc(X)], member(X, List)), true).
each(foreach, List) :- foreach(member(X, List), integer(X)).

insert(Key, Assoc0, Assoc) :- put_assoc(Key, Assoc0, Key, Assoc).
look_up(Key, Assoc, Assoc) :- get_assoc(Key, Assoc, _).
remove(Key, Assoc0, Assoc) :- del_assoc(Key, Assoc0, _, Assoc).

rb_filled(Keys) :- rb_new(Empty), foldl(rb_put, Keys, Empty, _).
rb_put(Key, Tree0, Tree) :- rb_insert(Tree0, Key, Key, Tree).
rb_get(Key, Tree, Tree) :- rb_lookup(Key, _, Tree).
rb_del(Key, Tree0, Tree) :- rb_delete(Tree0, Key, Tree).

nb_filled(Keys) :- empty_nb_set(Set), forall(member(Key, Keys), add_nb_set(Key, Set)).
