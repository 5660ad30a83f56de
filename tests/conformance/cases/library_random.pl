% Answers are random, so these cases print what holds of many draws.
outcomes(X, Goal, Set) :- findall(X, ( between(1, 400, _), Goal ), All), sort(All, Set).

case(floats_lie_in_the_unit_interval, outcomes(Y, (random(X), Y is truncate(X * 2)), _)).
case(integers_exclude_the_top, outcomes(X, random(1, 4, X), _)).
case(floats_lie_in_a_range, outcomes(Y, (random(1, 3.0, X), float(X), Y is truncate(X)), _)).
case(a_range_needs_numbers, random(a, 3, _)).
case(between_includes_both_ends, outcomes(X, random_between(-1, 2, X), _)).
case(between_an_empty_range, random_between(3, 1, _)).
case(between_needs_integers, random_between(1, 2.0, _)).
case(members, outcomes(X, random_member(X, [a, b, c]), _)).
case(no_member, random_member(_, [])).
case(member_needs_a_list, random_member(_, foo)).
case(selections, outcomes(X-R, random_select(X, [a, b, c], R), _)).
case(insertions, outcomes(L, random_select(x, L, [a, b]), _)).
case(selection_needs_a_list, random_select(_, _, _)).
case(permutations, outcomes(P, random_permutation([a, b, c], P), _)).
case(permutations_backwards, outcomes(P, random_permutation(P, [a, b]), _)).
case(permutation_needs_a_list, random_permutation(_, _)).
case(two_in_either_order, outcomes(X-Y, random_perm2(a, b, X, Y), _)).
case(subsequences, outcomes(A-B, random_subseq([a, b], A, B), _)).
case(numlists, outcomes(L, random_numlist(0.5, 1, 2, L), _)).
case(sets, outcomes(L, randset(2, 4, L), _)).
case(sparse_sets, outcomes(N, (randset(5, 50, L), is_ordset(L), length(L, N)), _)).
case(sequences, outcomes(L, randseq(2, 3, L), _)).
case(too_large_a_set, randset(3, 2, _)).
case(a_negative_count, randseq(-1, 2, _)).
case(maybe_goes_both_ways, outcomes(X, (maybe -> X = yes ; X = no), _)).
case(certainties, (maybe(1.0), maybe(2, 2), \+ maybe(0), \+ maybe(0, 3))).
case(a_probability_is_at_most_one, maybe(2)).
case(a_state_repeats_the_draws, \+ \+ (getrand(S), random(X), setrand(S), random(Y), X == Y)).
