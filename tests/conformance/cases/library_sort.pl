by_key(Order, A-_, B-_) :- compare(Order, A, B).
loudly(Order, A, B) :- write(A-B), write(' '), compare(Order, A, B).
either(Order, _, _) :- member(Order, [<, >]).

case(equal_elements_are_dropped, predsort(by_key, [2-a, 1-b, 2-c, 3-d, 1-e], _)).
case(comparisons_come_in_the_same_order, predsort(loudly, [5, 3, 4, 1, 3, 7, 6, 2, 5, 9, 0, 1], _)).
case(short_lists, (predsort(compare, [], _), predsort(compare, [a], _))).
case(a_failing_comparison, predsort(by_key, [a, b], _)).
case(comparisons_backtrack, predsort(either, [1, 2, 3], _)).
case(sorting_text, locale_sort([b, c, a, b], _)).
