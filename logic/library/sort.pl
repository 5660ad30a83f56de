% Sorting by a comparison of the program's own.

:- module(sort, [locale_sort/2, predsort/3]).

:- meta_predicate predsort(3, +, -).

%! predsort(:Compare, +List, -Sorted) is nondet.
%  Sorted is List ordered by call(Compare, Order, A, B); of two that are `=`, the later is dropped.
predsort(Compare, List, Sorted) :-
    must_be(list, List),
    length(List, Length),
    sort_front(Length, Compare, List, _, Result),
    Sorted = Result.

sort_front(Count, Compare, List, Rest, Sorted) :-
    (   Count > 2
    ->  Half is Count >> 1,
        Others is Count - Half,
        sort_front(Half, Compare, List, Middle, [X|Xs]),
        sort_front(Others, Compare, Middle, Rest, [Y|Ys]),
        merge(X, Xs, Y, Ys, Compare, Sorted)
    ;   Count =:= 2
    ->  List = [X, Y|Rest],
        call(Compare, Order, X, Y),
        pair(Order, X, Y, Sorted)
    ;   Count =:= 1
    ->  List = [X|Rest],
        Sorted = [X]
    ;   Rest = List,
        Sorted = []
    ).

pair(<, X, Y, [X, Y]).
pair(=, X, _, [X]).
pair(>, X, Y, [Y, X]).

% Merges [X|Xs] and [Y|Ys].
merge(X, Xs, Y, Ys, Compare, Merged) :-
    call(Compare, Order, X, Y),
    !,
    (   Order = (<)
    ->  Merged = [X|Rest],
        ( Xs = [X1|Xs1] -> merge(X1, Xs1, Y, Ys, Compare, Rest) ; Rest = [Y|Ys] )
    ;   Order = (>)
    ->  Merged = [Y|Rest],
        ( Ys = [Y1|Ys1] -> merge(X, Xs, Y1, Ys1, Compare, Rest) ; Rest = [X|Xs] )
    ;   Order = (=),
        Merged = [X|Rest],
        (   Xs = [X1|Xs1], Ys = [Y1|Ys1]
        ->  merge(X1, Xs1, Y1, Ys1, Compare, Rest)
        ;   append(Xs, Ys, Rest)
        )
    ).

%! locale_sort(+Texts, -Sorted) is det.
%  Sorted is Texts in the order of their collation_key/2.
locale_sort(Texts, Sorted) :-
    map_list_to_pairs(collation_key, Texts, Keyed),
    keysort(Keyed, Pairs),
    pairs_values(Pairs, Sorted).
