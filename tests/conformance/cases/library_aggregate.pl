age(ann, 31, north).
age(bob, 25, south).
age(cy, 31, south).
age(di, 25, south).

case(count_of_nothing, aggregate_all(count, fail, _)).
case(count_of_answers, aggregate_all(count, age(_, _, _), _)).
case(sum_evaluates, aggregate_all(sum(X*2), member(X, [1, 2+3, 0.5]), _)).
case(sum_of_nothing, aggregate_all(sum(_), fail, _)).
case(max_and_min_evaluate,
     (L = [2, 2+3, 1], aggregate_all(max(X), member(X, L), _), aggregate_all(min(X),
      member(X, L), _))).
case(max_of_equal_numbers, aggregate_all(max(X), member(X, [1, 1.0]), _)).
case(max_of_nothing, aggregate_all(max(_), fail, _)).
case(max_of_atoms, aggregate_all(max(X), member(X, [a, b]), _)).
case(max_keeps_the_first_witness, aggregate_all(max(A, P), age(P, A, _), _)).
case(min_keeps_the_first_witness, aggregate_all(min(A, P), age(P, A, _), _)).
case(witness_needs_a_number, aggregate_all(max(P, A), age(P, A, _), _)).
case(witness_of_nothing, aggregate_all(min(_, _), fail, _)).
case(bag_and_set,
     (aggregate_all(bag(A), age(_, A, _), _), aggregate_all(set(A), P^age(P, A, _), _))).
case(several_operations,
     aggregate_all(r(count, sum(A), max(A), min(A, P), set(A)), age(P, A, _), _)).
case(several_operations_on_nothing, aggregate_all(count-sum(_), fail, _)).
case(an_unbound_template, aggregate_all(_, true, _)).
case(an_unknown_template, aggregate_all(average, true, _)).
case(a_number_as_template, aggregate_all(3, true, _)).
case(an_unknown_operation, aggregate_all(r(count, a), true, _)).
case(nested_aggregation,
     aggregate_all(sum(N), (between(1, 4, I), aggregate_all(count, between(1, I, _), N)), _)).
case(a_cut_is_local, aggregate_all(count, (member(_, [1, 2]), !), _)).
case(distinct_answers_count_once, aggregate_all(count, A, age(_, A, _), _)).
case(distinct_answers_are_sorted, aggregate_all(bag(P), A, age(P, A, _), _)).
case(grouped_count, aggregate(count, P^A^age(P, A, _), _)).
case(grouped_sum, aggregate(sum(A), P^age(P, A, _), _)).
case(grouped_by_two, aggregate(bag(P), age(P, _, _), _)).
case(grouped_witness, aggregate(max(A+1, P)-min(A), age(P, A, _), _)).
case(grouped_nothing, aggregate(count, fail, _)).
case(grouped_distinct, aggregate(sum(A), A, P^age(P, A, _), _)).
case(foreach_keeps_bindings, (length(L, 2), foreach(member(X, [1, 2]), member(X, L)))).
case(foreach_shares_other_variables, foreach(member(X, [1, 2]), _ = X)).
case(foreach_backtracks, foreach(member(_, [1, 2]), member(_, [a, b]))).
case(foreach_runs_in_order, foreach(age(P, _, south), writeln(P))).
case(foreach_of_nothing, foreach(fail, fail)).
case(free_variables_skip_the_template, free_variables(f(X, Y, _, Y), X, [], _)).
case(free_variables_skip_quantified,
     free_variables((a(_), Y^b(Y, Z), \+ c(_), setof(A, d(A, _), _)), [], [Z, _], _)).
