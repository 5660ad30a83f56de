row(2, c, 1).
row(1, b, 2).
row(2, a, 3).
row(1, b, 4).

case(limit_stops_early, (member(N, [0, 2, 9, infinite]), limit(N, member(_, [a, b, c])))).
case(limit_does_not_run_on, limit(2, (between(1, inf, X), write(X)))).
case(limit_needs_a_number, limit(a, true)).
case(offset_skips, (between(0, 4, N), offset(N, member(_, [a, b, c])))).
case(offset_refuses_negatives, offset(-1, true)).
case(limit_and_offset_page, limit(2, offset(3, between(1, inf, _)))).
case(call_nth_counts, call_nth(member(_, [a, b, c]), _)).
case(call_nth_picks, call_nth(between(5, inf, _), 3)).
case(call_nth_refuses_zero, call_nth(true, 0)).
case(call_nth_needs_an_integer, call_nth(true, a)).
case(distinct_answers, distinct(member(_, [a, b, a, 1, 1.0, b]))).
case(distinct_witnesses, distinct(X, row(X, _, _))).
case(distinct_variants, distinct(X, member(X, [_, _, f(_, _), f(A, A), f(_, _)]))).
case(distinct_over_many,
     aggregate_all(count, distinct(X, (between(1, 3000, I), X is I * I mod 1009)), _)).
case(reduced_drops_repeats, reduced(member(_, [a, b, a]))).
case(reduced_forgets, reduced(X, member(X, [a, a, b, b, a, c, c, a, b]), [size_limit(2)])).
case(order_by_is_stable, order_by([desc(X)], row(X, _, _))).
case(order_by_several_keys, order_by([desc(X), asc(Y), desc(Z)], row(X, Y, Z))).
case(order_by_needs_an_order, order_by([], true)).
case(order_by_needs_a_direction, order_by([up(_)], true)).
case(group_by_ignores_other_variables, group_by(X, Y, row(X, Y, _), _)).
