% Sets as lists in the standard order of terms, without duplicates.
%
% Each merge keeps the head of its first set in an argument and dispatches on the second.

:- module(ordsets,
          [ is_ordset/1, list_to_ord_set/2, ord_add_element/3, ord_del_element/3, ord_disjoint/2,
            ord_empty/1, ord_intersect/2, ord_intersect/3, ord_intersection/2, ord_intersection/3,
            ord_intersection/4, ord_memberchk/2, ord_selectchk/3, ord_seteq/2, ord_subset/2,
            ord_subtract/3, ord_symdiff/3, ord_union/2, ord_union/3, ord_union/4
          ]).

%! is_ordset(@Term) is semidet.
%  Term is a list in strictly ascending order.
is_ordset(Term) :-
    is_list(Term),
    ( Term = [First|Rest] -> ascending(Rest, First) ; true ).

ascending([], _).
ascending([X|Xs], Before) :- Before @< X, ascending(Xs, X).

%! list_to_ord_set(+List, -Set) is det.
%  Set has the elements of List.
list_to_ord_set(List, Set) :- sort(List, Set).

%! ord_empty(?Set) is semidet.
%  Set is empty.
ord_empty([]).

%! ord_seteq(+Xs, +Ys) is semidet.
%  Xs and Ys are the same set.
ord_seteq(Xs, Ys) :- Xs == Ys.

%! ord_memberchk(@Element, +Set) is semidet.
%  Element is identical to a member of Set.
ord_memberchk(Element, Set) :-
    (   var(Set)
    ->  instantiation_error(Set)
    ;   Set = [A, B, C, D|Rest]
    ->  (   Element @> D
        ->  ord_memberchk(Element, Rest)
        ;   ( Element == D ; Element == C ; Element == B ; Element == A )
        ->  true
        )
    ;   Set = [A|Rest],
        ( Element == A -> true ; ord_memberchk(Element, Rest) )
    ).

%! ord_add_element(+Set0, +Element, -Set) is det.
%  Set is Set0 with Element.
ord_add_element([], Element, [Element]).
ord_add_element([X|Xs], Element, Set) :-
    (   X @< Element
    ->  Set = [X|Rest],
        ord_add_element(Xs, Element, Rest)
    ;   X == Element
    ->  Set = [X|Xs]
    ;   Set = [Element, X|Xs]
    ).

%! ord_del_element(+Set0, +Element, -Set) is det.
%  Set is Set0 without Element.
ord_del_element([], _, []).
ord_del_element([X|Xs], Element, Set) :-
    (   X @< Element
    ->  Set = [X|Rest],
        ord_del_element(Xs, Element, Rest)
    ;   X == Element
    ->  Set = Xs
    ;   Set = [X|Xs]
    ).

%! ord_selectchk(?Element, ?Set, ?Rest) is semidet.
%  Set is Rest with Element, which Rest does not hold.
ord_selectchk(Element, [X|Xs], Rest) :-
    (   Rest = [X|Others], X @< Element
    ->  ord_selectchk(Element, Xs, Others)
    ;   X = Element,
        Rest = Xs,
        ( Xs = [Next|_] -> Element @< Next ; true )
    ).

%! ord_subset(+Xs, +Ys) is semidet.
%  Each element of Xs is in Ys.
ord_subset([], _).
ord_subset([X|Xs], Ys) :- subset_from(Ys, X, Xs).

subset_from([Y|Ys], X, Xs) :- ( X == Y -> ord_subset(Xs, Ys) ; X @> Y, subset_from(Ys, X, Xs) ).

%! ord_intersect(+Xs, +Ys) is semidet.
%  Xs and Ys have an element in common.
ord_intersect([X|Xs], Ys) :- meets(Ys, X, Xs).

meets([Y|Ys], X, Xs) :-
    compare(Order, X, Y),
    ( Order == (<) -> meets(Xs, Y, Ys) ; Order == (>) -> meets(Ys, X, Xs) ; true ).

%! ord_disjoint(+Xs, +Ys) is semidet.
%  Xs and Ys have no element in common.
ord_disjoint(Xs, Ys) :- \+ ord_intersect(Xs, Ys).

%! ord_intersect(+Xs, +Ys, -Both) is det.
%  The same as ord_intersection/3.
ord_intersect(Xs, Ys, Both) :- ord_intersection(Xs, Ys, Both).

%! ord_intersection(+Sets, -Common) is semidet.
%  Common holds what is in all of Sets, of which there is at least one.
ord_intersection(Sets, Common) :-
    must_be(list, Sets),
    Sets = [First|Others],
    foldl(ord_intersection, Others, First, Common).

%! ord_intersection(+Xs, +Ys, -Both) is det.
%  Both holds what is in Xs and in Ys.
ord_intersection([], _, []).
ord_intersection([X|Xs], Ys, Both) :- common(Ys, X, Xs, Both).

common([], _, _, []).
common([Y|Ys], X, Xs, Both) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  common(Xs, Y, Ys, Both)
    ;   Order == (>)
    ->  common(Ys, X, Xs, Both)
    ;   Both = [X|Rest],
        ord_intersection(Xs, Ys, Rest)
    ).

%! ord_intersection(+Xs, +Ys, -Both, -OnlyYs) is det.
%  Both holds what is in Xs and in Ys, and OnlyYs the rest of Ys.
ord_intersection(Xs, Ys, Both, OnlyYs) :-
    ord_intersection(Xs, Ys, Both),
    difference(Ys, Xs, OnlyYs).

%! ord_subtract(+Xs, +Ys, -Rest) is det.
%  Rest holds what is in Xs but not in Ys.
ord_subtract(Xs, Ys, Rest) :-
    need_sets(Xs, Ys, ord_subtract(Xs, Ys, Rest)),
    difference(Xs, Ys, Rest).

difference([], _, []).
difference([X|Xs], Ys, Rest) :- difference(Ys, X, Xs, Rest).

difference([], X, Xs, [X|Xs]).
difference([Y|Ys], X, Xs, Rest) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  Rest = [X|Rest1],
        without(Xs, Y, Ys, Rest1)
    ;   Order == (>)
    ->  difference(Ys, X, Xs, Rest)
    ;   difference(Xs, Ys, Rest)
    ).

without([], _, _, []).
without([X|Xs], Y, Ys, Rest) :-
    (   X @< Y
    ->  Rest = [X|Rest1],
        without(Xs, Y, Ys, Rest1)
    ;   X == Y
    ->  difference(Xs, Ys, Rest)
    ;   difference(Ys, X, Xs, Rest)
    ).

%! ord_symdiff(+Xs, +Ys, -Either) is det.
%  Either holds what is in just one of Xs and Ys.
ord_symdiff([], Ys, Ys).
ord_symdiff([X|Xs], Ys, Either) :- either(Ys, X, Xs, Either).

either([], X, Xs, [X|Xs]).
either([Y|Ys], X, Xs, Either) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  Either = [X|Rest],
        either(Xs, Y, Ys, Rest)
    ;   Order == (>)
    ->  Either = [Y|Rest],
        either(Ys, X, Xs, Rest)
    ;   ord_symdiff(Xs, Ys, Either)
    ).

%! ord_union(+Sets, -Union) is det.
%  Union holds what is in any of Sets.
ord_union(Sets, Union) :-
    (   is_list(Sets)
    ->  append(Sets, All),
        sort(All, Union)
    ;   existence_error(matching_rule, ordsets:ord_union(Sets, Union))
    ).

%! ord_union(+Xs, +Ys, -Union) is det.
%  Union holds what is in Xs or in Ys.
ord_union(Xs, Ys, Union) :-
    need_sets(Xs, Ys, ord_union(Xs, Ys, Union)),
    merged(Xs, Ys, Union).

merged([], Ys, Ys).
merged([X|Xs], Ys, Union) :- merged(Ys, X, Xs, Union).

merged([], X, Xs, [X|Xs]).
merged([Y|Ys], X, Xs, Union) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  Union = [X|Rest],
        merged(Xs, Y, Ys, Rest)
    ;   Order == (>)
    ->  Union = [Y|Rest],
        merged(Ys, X, Xs, Rest)
    ;   Union = [X|Rest],
        merged(Xs, Ys, Rest)
    ).

%! ord_union(+Xs, +Ys, -Union, -New) is det.
%  Union holds what is in Xs or in Ys, and New what only Ys has.
ord_union(Xs, Ys, Union, New) :-
    ord_union(Xs, Ys, Union),
    difference(Ys, Xs, New).

% Only the first cells are checked: a merge may stop long before the end of either set.
need_sets(Xs, Ys, Call) :-
    (   ( Xs == [] ; nonvar(Xs), Xs = [_|_], nonvar(Ys), ( Ys = [_|_] ; Ys = [] ) )
    ->  true
    ;   existence_error(matching_rule, ordsets:Call)
    ).
