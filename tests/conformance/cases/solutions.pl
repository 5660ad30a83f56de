% All-solutions predicates.
age(peter, 7). age(ann, 11). age(pat, 8). age(tom, 5). age(mike, 11).
likes(b, x, 1). likes(a, y, 2). likes(b, y, 3). likes(a, x, 4). likes(a, y, 2).
open(1, f(_)). open(2, f(_)). open(3, g(_)). open(4, f(a)).
pair(1, X, X). pair(2, _, _). pair(3, Y, Y).

case(findall, findall(N-A, age(N, A), _)).
case(findall_none, findall(_, fail, _)).
case(findall_fresh_variables, findall(X-Y-X, (member(Y, [1, 2])), _)).
case(findall_partial_result, findall(N, age(N, 11), [_|_])).
case(findall_mismatch, findall(N, age(N, 11), [mike, ann])).
case(findall_not_a_list, findall(X, member(X, [1]), foo)).
case(findall_tail, findall(N, age(N, 11), _, _)).
case(findall_tail_none, findall(_, fail, _, _)).
case(findall_nested, findall(A-L, (member(A, [5, 11, 0]), findall(N, age(N, A), L)), _)).
case(findall_boxed, findall(X, member(X, [1.5, "s", 100000000000000000000, 1r3]), _)).
case(findall_cyclic, \+ \+ (findall(X, X = f(X), [Y]), Y = f(f(_)))).
case(findnsols, findnsols(2, N, age(N, _), _)).
case(findnsols_none, findnsols(2, _, fail, _)).
case(bagof, bagof(N, age(N, _), _)).
case(bagof_none, bagof(_, fail, _)).
case(bagof_quantified, bagof(N, A^age(N, A), _)).
case(bagof_two_free, bagof(C, likes(_, _, C), _)).
case(bagof_one_quantified, bagof(C, A^likes(A, _, C), _)).
case(bagof_chain, bagof(C, A^B^likes(A, B, C), _)).
case(bagof_quantified_term, bagof(C, [A, B]^likes(A, B, C), _)).
case(bagof_qualified, bagof(C, user:(A^B^likes(A, B, C)), _)).
case(bagof_qualified_inside, bagof(C, A^(user:(B^likes(A, B, C))), _)).
case(bagof_goal_bound_later, (G = A^age(N, A), bagof(N, G, _))).
case(bagof_variant_witnesses, setof(L, W^bagof(N, open(N, W), L), _)).
case(bagof_sharing_witnesses, setof(L, A^B^bagof(N, pair(N, A, B), L), _)).
case(bagof_keeps_free_variables, bagof(X, (X = _ ; X = _), _)).
case(bagof_numbers_differ, bagof(X, member(X-_, [a-1, b-1.0, c-1]), _)).
case(bagof_result_selects, bagof(N, age(N, _), [_, _])).
case(bagof_cut, bagof(N, (age(N, _), !), _)).
case(bagof_negation_is_free, bagof(N, (member(N, [ann, bob]), \+ age(N, _)), _)).
case(setof, setof(C, likes(_, _, C), _)).
case(setof_pairs, setof(A-N, age(N, A), _)).
case(setof_nested, setof(A-Ns, setof(N, age(N, A), Ns), _)).
case(setof_mixed, setof(X, member(X, [b, 1, "s", f(x), 1.0, a, [], 1]), _)).
case(setof_wrong_order, setof(X, member(X, [2, 1]), [2, 1])).
case(aggregate_all(Spec), aggregate_all(Spec, age(N, A), _)) :- spec(N, A, Spec).
case(aggregate_none(Spec), aggregate_all(Spec, fail, _)) :- spec(_, _, Spec).
case(aggregate_sum_mixed, aggregate_all(sum(X), member(X, [1, 2.5, 1 + 1]), _)).
case(aggregate_sum_big, aggregate_all(sum(X), member(X, [1152921504606846975, 1]), _)).
case(aggregate_max_expression, aggregate_all(max(X), member(X, [1 + 2, 2]), _)).
case(aggregate_max_atoms, aggregate_all(max(X), member(X, [a, c, b]), _)).
case(aggregate_nested, aggregate_all(sum(C), (age(_, A), aggregate_all(count, age(_, A), C)), _)).
case(error(N), Goal) :-
    nth1(N, [ findall(_, _, _), findall(_, 1, _), findall(_, (true, 1), _), findall(_, nowhere, _),
              bagof(_, _, _), bagof(_, 1, _), bagof(X, X^_, _), setof(_, _, _),
              bagof(X, member(X, [1]), foo), setof(X, member(X, [1]), [a|b]),
              aggregate_all(_, true, _), aggregate_all(count, _, _),
              aggregate_all(sum(X), member(X, [a]), _)
            ], Goal).

spec(_, _, count).
spec(_, A, sum(A)).
spec(_, A, max(A)).
spec(_, A, min(A)).
spec(N, A, max(A, N)).
spec(N, A, min(A, N)).
spec(_, A, bag(A)).
spec(_, A, set(A)).
