heap(Seed, Heap) :-
    findall(P-I, ( between(1, 12, I), P is (I * I * Seed + I) mod 7 ), Pairs),
    list_to_heap(Pairs, Heap).

case(the_empty_heap, (empty_heap(H), heap_size(H, _), \+ get_from_heap(H, _, _, _))).
case(one_entry, (singleton_heap(H, 1, a), min_of_heap(H, _, _))).
case(ties_come_out_in_the_same_order, (between(1, 7, S), heap(S, H), heap_to_list(H, _))).
case(adding, (heap(2, H), member(P, [-1, 0, 9]), add_to_heap(H, P, new, _))).
case(getting, (between(1, 7, S), heap(S, H), get_from_heap(H, _, _, _))).
case(merging, (heap(1, A), heap(2, B), merge_heaps(A, B, H), heap_size(H, _))).
case(the_first_two, (between(1, 7, S), heap(S, H), min_of_heap(H, _, _, _, _))).
case(deleting_by_key, (heap(3, H), between(0, 12, K), delete_from_heap(H, _, K, _))).
case(is_heap_checks_the_form,
     (heap(1, G), member(H, [G, _, foo, heap(nil, 0), heap(nil, 1)]), is_heap(H))).
