case(member_enumerates, member(_, [a, b, c])).
case(member_extends_a_partial_list, member(a, [b|_])).
case(member_of_an_improper_list, member(_, [a|b])).
case(append_splits, append(_, _, [1, 2, 3])).
case(append_joins_lists, append([[1], [], [2, 3]], _)).
case(append_splits_into_lists, append([_, _, _], [1, 2])).
case(append_needs_a_list, append(foo, _)).
case(append_needs_a_complete_list, append([[1]|_], [1])).
case(prefix_enumerates, prefix(_, [a, b])).
case(select_removes_each, select(_, [a, b, c], _)).
case(select_inserts, select(x, _, [a, b])).
case(select_replaces_each, select(_, [a, b], y, _)).
case(selectchk_removes_the_first, selectchk(a, [b, a, c, a], _)).
case(selectchk_commits_to_the_first, selectchk(a, [a, b, a], [a, b])).
case(selectchk_extends, selectchk(a, _, _)).
case(selectchk_replaces_the_first, selectchk(a, [b, a, a], x, _)).
case(nextto_enumerates, nextto(_, _, [1, 2, 3])).
case(delete_does_not_bind, delete([a, _, f(_), b], f(_), _)).
case(nth0_enumerates, nth0(_, [a, b, c], _)).
case(nth1_finds_positions, nth1(_, [a, b, a], a)).
case(nth0_reaches_every_index, (numlist(1, 20, L), between(-1, 21, I), nth0(I, L, _))).
case(nth1_reaches_every_index, (numlist(1, 20, L), between(-1, 21, I), nth1(I, L, _))).
case(nth0_extends, nth0(9, _, x)).
case(nth0_needs_an_integer, nth0(a, [a], _)).
case(nth1_needs_an_integer, nth1(1.0, [a], _)).
case(nth0_with_rest_enumerates, nth0(_, [a, b, c], _, _)).
case(nth1_with_rest_inserts_anywhere, nth1(_, _, x, [a, b])).
case(nth1_with_rest_inserts_at_an_index, (between(1, 4, I), nth1(I, _, x, [a, b]))).
case(nth0_with_rest_removes, (between(0, 3, I), nth0(I, [a, b, c], _, _))).
case(nth0_with_rest_rejects_negatives, nth0(-1, [a], _, _)).
case(nth1_with_rest_rejects_zero, nth1(0, [a], _, _)).
case(last_of_a_list, last([a, b, c], _)).
case(last_of_nothing, last([], _)).
case(last_generates, last(_, x)).
case(proper_length_counts, (member(L, [[], [a, b], [a|_], foo]), proper_length(L, _))).
case(same_length_either_way, (same_length(_, [1, 2]), same_length([1], _))).
case(reverse_forwards, reverse([1, 2, 3], _)).
case(reverse_backwards_terminates, reverse(_, [1, 2, 3])).
case(reverse_generates, reverse([1|_], _)).
case(reverse_into_a_partial_list, reverse([1, 2, 3], [_|_])).
case(permutation_forwards, permutation([1, 2, 3, 4], _)).
case(permutation_backwards, permutation(_, [1, 2, 3])).
case(permutation_generates, permutation(_, _)).
case(permutation_of_partial_lists, permutation([1|_], [2, 1])).
case(permutation_of_other_lengths, permutation([1, 2], [1, 2, 3|_])).
case(permutation_needs_a_list, permutation(foo, _)).
case(permutation_needs_a_second_list, permutation([1], foo)).
case(flatten_keeps_variables, flatten([a, [_, [c|_]], [], f([x])|z], _)).
case(flatten_of_a_leaf, (flatten(a, _), flatten(_, _))).
case(flatten_is_steadfast, flatten([a, [b]], [a, [b]])).
case(clumped_counts_runs, clumped([a, a, b, X, X, _, a], _)).
case(max_member_uses_standard_order, max_member(_, [1, a, f(x), "s", 1.0])).
case(min_member_uses_standard_order, min_member(_, [1, a, f(x), 1.0])).
case(max_member_of_nothing, max_member(_, [])).
case(max_member_needs_a_list, max_member(_, foo)).
case(max_member_keeps_the_first_tie, max_member([A-_, B-_]>>(A =< B), _, [1-a, 3-b, 3-c, 1-d])).
case(min_member_keeps_the_first_tie, min_member([A-_, B-_]>>(A =< B), _, [2-z, 1-a, 3-b, 1-d])).
case(sum_list_evaluates, (sum_list([1, 2.0, 1+2], _), sum_list([], _))).
case(sum_list_of_an_atom, sum_list([a], _)).
case(sum_list_needs_a_list, sum_list(foo, _)).
case(max_list_and_min_list, (max_list([1, 7, 2.5], _), min_list([3, 1.5, 2], _))).
case(max_list_of_nothing, max_list([], _)).
case(min_list_needs_a_list, min_list(_, _)).
case(numlist_includes_both_ends, (between(-1, 3, High), numlist(1, High, _))).
case(numlist_needs_integers, numlist(1, 3.0, _)).
case(numlist_needs_bounds, numlist(_, 1, _)).
case(is_set_compares_identity,
     (member(L, [[], [a, X, _], [X, X], [a|_], [1, 1.0], foo]), is_set(L))).
case(list_to_set_keeps_the_first, list_to_set([b, X, a, _, X, b, 1, 1.0], _)).
case(list_to_set_needs_a_complete_list, list_to_set([a|_], _)).
case(intersection_unifies, intersection([a, b, _], [b, c], _)).
case(intersection_is_steadfast, intersection([a, b], [a, b], [b])).
case(intersection_needs_a_list, intersection(_, [a], _)).
case(union_keeps_duplicates, union([a, b, a], [b, c], _)).
case(subtract_unifies, subtract([a, b, _], [b], _)).
case(subtract_needs_a_list, subtract(foo, [b], _)).
case(subset_unifies_once, subset([_, b], [a, b])).
case(subset_fails, subset([c], [a, b])).
