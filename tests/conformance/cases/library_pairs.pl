case(keys_and_values_of_pairs, pairs_keys_values([a-1, b-2], _, _)).
case(pairs_of_keys_and_values, pairs_keys_values(_, [a, b], [1, 2])).
case(pairs_of_keys, pairs_keys(_, [a, b])).
case(values_of_pairs, pairs_values([a-1, b-2], _)).
case(keys_of_other_terms, pairs_keys([a], _)).
case(groups_are_runs, group_pairs_by_key([a-1, a-2, _-3, b-4, a-5], _)).
case(groups_of_nothing, group_pairs_by_key([], _)).
case(groups_of_other_terms, group_pairs_by_key([a-1, foo], _)).
case(transposing_is_stable, transpose_pairs([c-2, b-1, a-2], _)).
case(keys_come_from_a_function, map_list_to_pairs(atom_length, [abc, a], _)).
