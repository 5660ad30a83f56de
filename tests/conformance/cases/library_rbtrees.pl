keys(Seed, Count, Keys) :-
    findall(Key, ( between(1, Count, I), Key is (I * I * Seed + I * 7919) mod 1009 mod 40 ), Keys).

put(Key, Tree0, Tree) :- rb_insert(Tree0, Key, v, Tree).
del(Key, Tree0, Tree) :- ( rb_delete(Tree0, Key, Tree) -> is_rbtree(Tree) ; Tree = Tree0 ).
grown(Seed, Tree) :- keys(Seed, 40, Keys), rb_new(Empty), foldl(put, Keys, Empty, Tree).
ace(Tree) :- list_to_rbtree([c-2, a-1, e-3], Tree).

% The keys that are left after many deletions, each of which must keep the tree sound.
thinned(Seed, Left) :-
    grown(Seed, Full),
    Other is Seed + 50,
    keys(Other, 30, Keys),
    foldl(del, Keys, Full, Tree),
    rb_keys(Tree, Left).

prepend(Pair, Pairs, [Pair|Pairs]).

case(the_empty_tree, (rb_new(T), rb_empty(T), rb_size(T, _), \+ rb_min(T, _, _))).
case(insertion_gives_the_same_tree, (between(1, 20, Seed), grown(Seed, T), is_rbtree(T))).
case(deletion_keeps_the_tree_sound, (between(1, 50, Seed), thinned(Seed, _))).
case(a_list_gives_the_same_tree,
     (between(0, 17, N), findall(K-x, between(1, N, K), L), list_to_rbtree(L, _))).
case(an_ordered_list, ord_list_to_rbtree([a-1, b-2], _)).
case(lookup_finds_values, (ace(T), member(K, [a, b, e, '']), rb_lookup(K, _, T))).
case(lookup_needs_a_tree, rb_lookup(a, _, foo)).
case(insert_replaces, (ace(T), rb_insert(T, c, new, _))).
case(insert_new_refuses_old_keys, (ace(T), member(K, [b, c]), rb_insert_new(T, K, new, _))).
case(insert_needs_a_tree, rb_insert(foo, a, 1, _)).
case(update_needs_the_key,
     (ace(T), member(K, [a, b]), rb_update(T, K, new, _), rb_update(T, K, _, new, _))).
case(apply_changes_one_value, (ace(T), rb_apply(T, e, succ, _))).
case(delete_gives_the_value, (ace(T), member(K, [a, b, c]), rb_delete(T, K, _, _))).
case(extreme_keys, (ace(T), rb_min(T, _, _), rb_max(T, _, _))).
case(deleting_extreme_keys, (ace(T), rb_del_min(T, _, _, U), rb_del_max(U, _, _, _))).
case(next_keys, (grown(1, T), findall(K-N, (between(0, 40, K), rb_next(T, K, N, _)), _))).
case(previous_keys, (grown(1, T), findall(K-N, (between(0, 40, K), rb_previous(T, K, N, _)), _))).
case(in_enumerates, (ace(T), rb_in(_, _, T))).
case(conversions_to_lists, (ace(T), rb_visit(T, _), rb_keys(T, _), rb_size(T, _))).
case(map_visits_each_value, (ace(T), rb_map(T, write))).
case(map_changes_values, (ace(T), rb_map(T, succ, _))).
case(partial_map_changes_some,
     (ace(T), member(Keys, [[a, e], [a, b], []]), rb_partial_map(T, Keys, succ, _))).
case(fold_goes_in_order, (ace(T), rb_fold(prepend, T, [], _))).
case(clone_has_new_values, (ace(T), rb_clone(T, _, _))).
case(other_terms_are_not_trees, (member(T, [_, foo, t]), is_rbtree(T))).
