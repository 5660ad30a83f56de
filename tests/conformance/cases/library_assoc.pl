keys(Seed, Count, Keys) :-
    findall(Key, ( between(1, Count, I), Key is (I * I * Seed + I * 7919) mod 1009 mod 40 ), Keys).

put(Key, Assoc0, Assoc) :- put_assoc(Key, Assoc0, v(Key), Assoc).
del(Key, Assoc0, Assoc) :- ( del_assoc(Key, Assoc0, _, Assoc) -> true ; Assoc = Assoc0 ).
grown(Seed, Assoc) :- keys(Seed, 40, Keys), foldl(put, Keys, t, Assoc).
abc(Assoc) :- list_to_assoc([b-2, a-1, c-3], Assoc).

case(the_empty_assoc, empty_assoc(_)).
case(insertion_gives_the_same_tree, (between(1, 30, Seed), grown(Seed, A), is_assoc(A))).
case(deletion_gives_the_same_tree,
     (between(1, 30, S), grown(S, A), T is S + 50, keys(T, 25, Ks), foldl(del, Ks, A, _))).
case(del_min_gives_the_same_tree, (between(1, 10, S), grown(S, A), del_min_assoc(A, _, _, _))).
case(del_max_gives_the_same_tree, (between(1, 10, S), grown(S, A), del_max_assoc(A, _, _, _))).
case(a_list_gives_the_same_tree,
     (between(0, 33, N), findall(K-x, between(1, N, K), L), list_to_assoc(L, _))).
case(an_ordered_list, (ord_list_to_assoc([a-1, b-2], _), ord_list_to_assoc([], _))).
case(duplicate_keys_are_refused, list_to_assoc([a-1, a-2], _)).
case(unordered_keys_are_refused, ord_list_to_assoc([b-1, a-2], _)).
case(pairs_are_needed, list_to_assoc([a], _)).
case(get_finds_values, (abc(A), member(K, [a, c, z, _]), get_assoc(K, A, _))).
case(get_tells_integers_from_floats, (list_to_assoc([1-a, 1.0-b], A), get_assoc(1.0, A, _))).
case(get_from_the_empty_assoc, get_assoc(a, t, _)).
case(get_needs_an_assoc, get_assoc(a, foo, _)).
case(get_needs_a_bound_assoc, get_assoc(a, _, _)).
case(get_replaces_a_value, (abc(A), get_assoc(c, A, _, _, new))).
case(put_replaces_a_value, (abc(A), put_assoc(a, A, new, _))).
case(put_needs_an_assoc, \+ \+ catch(put_assoc(a, foo, 1, _),
      error(existence_error(matching_rule, _), _), write(refused))).
case(gen_enumerates_in_order, (abc(A), gen_assoc(_, A, _))).
case(gen_unifies_keys, (list_to_assoc([f(1)-a, g(2)-b, f(3)-c], A), gen_assoc(f(_), A, _))).
case(conversions_to_lists,
     (abc(A), assoc_to_list(A, _), assoc_to_keys(A, _), assoc_to_values(A, _))).
case(extreme_keys, (abc(A), min_assoc(A, _, _), max_assoc(A, _, _))).
case(no_extreme_key, (min_assoc(t, K, V) ; max_assoc(t, K, V) ; del_min_assoc(t, K, V, _))).
case(map_visits_in_order, (abc(A), map_assoc(write, A))).
case(map_changes_values, (abc(A), map_assoc(succ, A, _))).
case(del_checks_the_value, (abc(A), member(V, [1, 2]), del_assoc(b, A, V, _))).
case(is_assoc_checks_balance_and_order,
     (member(A, [t, _, foo, t(a,1,<,t,t), t(a,1,<,t(b,1,-,t,t),t)]), is_assoc(A))).
