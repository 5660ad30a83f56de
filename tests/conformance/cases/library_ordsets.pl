set(S) :- member(S, [[], [b], [a, c], [a, b, c, d, e], [1, c, e, f(x)], [d, e, g]]).

case(is_ordset_checks_order,
     (member(S, [[], [a, b], [b, a], [a, a], [a|_], _, foo]), is_ordset(S))).
case(list_to_ord_set_sorts, list_to_ord_set([c, a, c, 1], _)).
case(the_empty_set, ord_empty(_)).
case(equality_is_identity, (member(S, [[X], [_]]), ord_seteq([X], S))).
case(membership, (set(S), member(X, [1, a, b, d, e, z]), ord_memberchk(X, S))).
case(adding, (set(S), member(X, [0, c, z]), ord_add_element(S, X, _))).
case(deleting, (set(S), member(X, [0, c, z]), ord_del_element(S, X, _))).
case(selecting, (set(S), member(X, [a, c, z, _]), ord_selectchk(X, S, _))).
case(selecting_backwards, (member(X, [a, b, c]), ord_selectchk(X, _, [b]))).
case(subset, (set(A), set(B), ord_subset(A, B))).
case(overlap, (set(A), set(B), ord_intersect(A, B))).
case(disjoint, (set(A), set(B), ord_disjoint(A, B))).
case(intersection, (set(A), set(B), ord_intersection(A, B, _), ord_intersect(A, B, _))).
case(intersection_with_the_rest, (set(A), set(B), ord_intersection(A, B, _, _))).
case(intersection_of_many, ord_intersection([[a, b, c], [b, c], [a, c]], _)).
case(intersection_of_none, ord_intersection([], _)).
case(difference, (set(A), set(B), ord_subtract(A, B, _))).
case(difference_needs_a_list, ord_subtract(foo, [a], _)).
case(symmetric_difference, (set(A), set(B), ord_symdiff(A, B, _))).
case(union, (set(A), set(B), ord_union(A, B, _))).
case(union_with_the_new, (set(A), set(B), ord_union(A, B, _, _))).
case(union_of_many, (findall(S, set(S), Sets), ord_union(Sets, _), ord_union([], _))).
case(union_needs_a_list, ord_union(foo, [a], _)).
