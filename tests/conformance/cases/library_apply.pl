sum(A, B, C, Sum) :- Sum is A + B + C.
sum(A, B, C, D, Sum) :- Sum is A + B + C + D.
sum(A, B, C, D, E, Sum) :- Sum is A + B + C + D + E.
bit(0).
bit(1).
half(X, Y) :- 0 =:= X mod 2, Y is X // 2.
against(Pivot, X, Order) :- compare(Order, X, Pivot).

case(maplist_backtracks, (length(L, 3), maplist(bit, L))).
case(maplist_generates, maplist(=(a), _)).
case(maplist_runs_backwards, maplist(succ, _, [1, 2])).
case(maplist_over_three_lists, maplist(plus, [1, 2], _, [5, 7])).
case(maplist_over_four_lists, maplist(sum, [1, 2], [3, 4], [5, 6], _)).
case(maplist_needs_equal_lengths, maplist(succ, [1], [2, 3])).
case(maplist_needs_a_goal, maplist(_, [1])).
case(maplist_fails_on_other_terms, maplist(bit, foo)).
case(foldl_over_one_list, foldl(plus, [1, 2, 3], 0, _)).
case(foldl_over_two_lists, foldl(sum, [1, 2], [3, 4], 0, _)).
case(foldl_over_three_lists, foldl(sum, [1, 2], [3, 4], [5, 6], 0, _)).
case(foldl_over_four_lists, foldl(sum, [1, 2], [3, 4], [5, 6], [7, 8], 0, _)).
case(scanl_over_one_list, (scanl(plus, [1, 2, 3], 0, _), scanl(plus, [], 0, _))).
case(scanl_over_two_lists, scanl(sum, [1, 2], [3, 4], 0, _)).
case(scanl_over_three_lists, scanl(sum, [1, 2], [3, 4], [5, 6], 0, _)).
case(scanl_over_four_lists, scanl(sum, [1, 2], [3, 4], [5, 6], [7, 8], 0, _)).
case(include_keeps_bindings, include(bit, [0, a, _, 1], _)).
case(exclude_drops_matches, exclude(bit, [0, a, _, 2], _)).
case(partition_in_two, partition(bit, [0, a, 1, b], _, _)).
case(partition_in_three, partition(against(2), [3, 1, 2, 0], _, _, _)).
case(partition_needs_an_order, partition(=, [foo], _, _, _)).
case(convlist_skips_failures, convlist(half, [1, 2, 3, 4], _)).
