% The smaller libraries: quintus, readln, lazy_lists, nb_rbtrees, portray_text, tables, digests.
:- use_module(library(listing)).
:- use_module(library(tabling)).
:- use_module(library(clp/clpfd)).
:- table path/2.
path(a, b).
path(X, Z) :- path(X, Y), Y == b, Z = c.

from(Text, Goal) :-
    current_input(Earlier),
    setup_call_cleanup((open_string(Text, In), set_input(In)), Goal, (set_input(Earlier), close(In))).
below(Limit, N, Next, N) :- N < Limit, write(N), Next is N + 1.
lazily(Text, Source, Options, Items) :-
    open_string(Text, In), Next =.. [Source, In, Options], lazy_list(Next, List),
    \+ List = [no|_], lazy_list_materialize(List), Items = List.
tally(Tree, Key) :-
    (   nb_rb_get_node(Tree, Key, Node)
    ->  nb_rb_node_value(Node, Old), New is Old + 1, nb_rb_set_node_value(Node, New)
    ;   nb_rb_insert(Tree, Key, 1)
    ).
tallies(Pairs) :-
    rb_new(Tree),
    forall((between(1, 300, I), Key is I * I mod 37), tally(Tree, k(Key))),
    rb_visit(Tree, Pairs).

case(functions, (abs(-2, _), sqrt(4, _), pow(2, 3, _), round(2.5, _), sign(-3, _), log(1, _), floor(1.5, _))).
case(quintus, (simple(_), \+ simple(f(x)), genarg(_, f(a, b), _), on_exception(_, raise_exception(a), true))).
case(skip_line, from("a\nb", (skip_line, get_char(_)))).
case(readln, from("Hi, my_name is 12 Bob-3.5 isn't it? a1 1a -4 7.\n\nx\n", (readln(_), readln(_, _), readln(_, _)))).
case(readln_at_the_end, from("a b", (readln(_, _), readln(_, _)))).
case(readln_stops, from("The Cat\nsat_on 3! rest", readln(_, _, `.!?`, `_`, lowercase))).
case(lazy_states, \+ \+ (lazy_list(below(4), 0, L), \+ L = [_, 5|_], lazy_list_length(L, N), print(N-L))).
case(lazy_lines, lazily("a\nb\nc\n", lazy_read_lines, [chunk(2), as(atom)], _)).
case(lazy_terms, lazily("a. f(X, X).", lazy_read_terms, [], _)).
case(lazy_codes, lazily("abcd", lazy_get_codes, 2, _)).
case(nb_rbtrees, tallies(_)).
case(portray_text,
     ( portray_text(true), print(f(`hello\n`, `ab`, [1, 2, 3])), numlist(0'0, 0'Z, L), print(L),
       portray_text(false), print(`abc`) )).
case(tables, (tfindall(x, path(a, _), _), abolish_table_pred(path/2), \+ current_table(path(a, _), _))).
case(call_time, (\+ \+ call_time(true, _), \+ call_time(fail, _))).
case(osets, (oset_union([a, c], [b], _), oset_diff([a, b], [a], _), oset_addel([a], b, _))).
case(charsio, (format_to_chars("~w", [a], _), number_to_chars(12, _), read_from_chars(`a.`, _))).
case(digests, (md5_hash("é", _, []), crypto_data_hash(abc, _, []), sha_hash(abc, B, []), hash_atom(B, _))).
case(base64, (base64("hello", E), base64(_, E))).
case(full_path_of_clpfd, _ #= 1 + 2).
case(prefix_in_mid_line, (write(a), print_message_lines(current_output, 'P ', [b, nl, c]))).
