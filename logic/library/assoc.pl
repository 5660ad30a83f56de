% Association lists: immutable maps, as AVL trees.
%
% The empty tree is `t`. A node is t(Key, Value, Balance, Left, Right), where Balance is `<` if
% Left is the deeper side, `>` if Right is, and `-` if neither.

:- module(assoc,
          [ assoc_to_keys/2, assoc_to_list/2, assoc_to_values/2, del_assoc/4, del_max_assoc/4,
            del_min_assoc/4, empty_assoc/1, gen_assoc/3, get_assoc/3, get_assoc/5, is_assoc/1,
            list_to_assoc/2, map_assoc/2, map_assoc/3, max_assoc/3, min_assoc/3,
            ord_list_to_assoc/2, put_assoc/4
          ]).

:- meta_predicate map_assoc(1, ?), map_assoc(2, ?, ?).

%! empty_assoc(?Assoc) is semidet.
%  Assoc has no keys.
empty_assoc(t).

%! is_assoc(@Term) is semidet.
%  Term is a balanced tree with its keys in order.
is_assoc(Term) :-
    depth(Term, _),
    assoc_to_keys(Term, Keys),
    is_ordset(Keys).

depth(Tree, Depth) :-
    (   Tree == t
    ->  Depth = 0
    ;   nonvar(Tree),
        Tree = t(_, _, Balance, Left, Right),
        depth(Left, LeftDepth),
        depth(Right, RightDepth),
        Lean is RightDepth - LeftDepth,
        lean(Lean, Expected),
        Balance == Expected,
        Depth is max(LeftDepth, RightDepth) + 1
    ).

lean(-1, <).
lean(0, -).
lean(1, >).

need_assoc(Assoc, Call) :-
    (   nonvar(Assoc), ( Assoc = t(_, _, _, _, _) ; Assoc = t )
    ->  true
    ;   existence_error(matching_rule, assoc:Call)
    ).

%! get_assoc(+Key, +Assoc, -Value) is semidet.
%  Assoc maps Key to Value.
get_assoc(Key, Assoc, Value) :-
    (   nonvar(Assoc), Assoc = t(_, _, _, _, _)
    ->  '$tree_lookup'(Assoc, Key, Value)
    ;   Assoc \== t,
        must_be(nonvar, Assoc),
        type_error(btree, Assoc)
    ).

%! get_assoc(+Key, +Assoc0, ?Old, -Assoc, ?New) is semidet.
%  Assoc0 maps Key to Old, and Assoc is the same but for mapping it to New.
get_assoc(Key, Assoc0, Old, Assoc, New) :-
    need_assoc(Assoc0, get_assoc(Key, Assoc0, Old, Assoc, New)),
    '$tree_replace'(Assoc0, Key, Old, New, Assoc).

%! gen_assoc(?Key, +Assoc, ?Value) is nondet.
%  Assoc maps Key to Value; keys come in ascending order.
gen_assoc(Key, Assoc, Value) :-
    (   ground(Key)
    ->  get_assoc(Key, Assoc, Value)
    ;   need_assoc(Assoc, gen_assoc(Key, Assoc, Value)),
        entry(Assoc, Key, Value)
    ).

entry(t(K, V, _, Left, Right), Key, Value) :-
    (   entry(Left, Key, Value)
    ;   Key = K, Value = V
    ;   entry(Right, Key, Value)
    ).

%! max_assoc(+Assoc, -Key, -Value) is semidet.
%  Key is the greatest key, and maps to Value.
max_assoc(Assoc, Key, Value) :-
    need_assoc(Assoc, max_assoc(Assoc, Key, Value)),
    Assoc = t(K, V, _, _, Right),
    ( Right == t -> Key = K, Value = V ; max_assoc(Right, Key, Value) ).

%! min_assoc(+Assoc, -Key, -Value) is semidet.
%  Key is the least key, and maps to Value.
min_assoc(Assoc, Key, Value) :-
    need_assoc(Assoc, min_assoc(Assoc, Key, Value)),
    Assoc = t(K, V, _, Left, _),
    ( Left == t -> Key = K, Value = V ; min_assoc(Left, Key, Value) ).

%! assoc_to_list(+Assoc, -Pairs) is det.
%  Pairs holds each Key-Value, in ascending order of key.
assoc_to_list(Assoc, Pairs) :- must_be(nonvar, Assoc), pairs(Assoc, Pairs, []).

pairs(t, Tail, Tail).
pairs(t(K, V, _, L, R), Pairs, Tail) :- pairs(L, Pairs, [K-V|Rest]), pairs(R, Rest, Tail).

%! assoc_to_keys(+Assoc, -Keys) is det.
%  Keys holds the keys, in ascending order.
assoc_to_keys(Assoc, Keys) :- must_be(nonvar, Assoc), keys(Assoc, Keys, []).

keys(t, Tail, Tail).
keys(t(K, _, _, L, R), Keys, Tail) :- keys(L, Keys, [K|Rest]), keys(R, Rest, Tail).

%! assoc_to_values(+Assoc, -Values) is det.
%  Values holds the values, in ascending order of key.
assoc_to_values(Assoc, Values) :- must_be(nonvar, Assoc), values(Assoc, Values, []).

values(t, Tail, Tail).
values(t(_, V, _, L, R), Values, Tail) :- values(L, Values, [V|Rest]), values(R, Rest, Tail).

%! list_to_assoc(+Pairs, -Assoc) is det.
%  Assoc holds the Key-Value Pairs, whose keys must differ.
list_to_assoc(Pairs, Assoc) :-
    keysort(Pairs, Sorted),
    (   ascending(Sorted)
    ->  from_sorted(Sorted, Assoc)
    ;   domain_error(unique_key_pairs, Pairs)
    ).

%! ord_list_to_assoc(+Pairs, -Assoc) is det.
%  Assoc holds the Key-Value Pairs, whose keys must ascend strictly.
ord_list_to_assoc(Pairs, Assoc) :-
    (   is_list(Pairs), ascending(Pairs)
    ->  from_sorted(Pairs, Assoc)
    ;   domain_error(key_ordered_pairs, Pairs)
    ).

ascending([]).
ascending([Key-_|Pairs]) :- ascending(Pairs, Key).

ascending([], _).
ascending([Key-_|Pairs], Before) :- Before @< Key, ascending(Pairs, Key).

from_sorted(Pairs, Assoc) :-
    length(Pairs, Count),
    build(Count, Pairs, _, Tree),
    Assoc = Tree.

% The left side gets the odd node, which deepens it only when Count is a power of two.
build(Count, Pairs, Rest, Tree) :-
    (   Count =:= 0
    ->  Tree = t,
        Rest = Pairs
    ;   Count =:= 1
    ->  Pairs = [K-V|Rest],
        Tree = t(K, V, -, t, t)
    ;   LeftCount is Count >> 1,
        RightCount is Count - LeftCount - 1,
        ( Count /\ (Count - 1) =:= 0 -> Balance = (<) ; Balance = (-) ),
        Tree = t(K, V, Balance, Left, Right),
        build(LeftCount, Pairs, [K-V|Later], Left),
        build(RightCount, Later, Rest, Right)
    ).

%! map_assoc(:Test, +Assoc) is nondet.
%  Test holds for each value.
map_assoc(Test, Assoc) :-
    need_assoc(Assoc, map_assoc(Test, Assoc)),
    values(Assoc, Values, []),
    maplist(Test, Values).

%! map_assoc(:Goal, +Assoc0, -Assoc) is nondet.
%  Assoc has the keys of Assoc0, with call(Goal, Old, New) relating their values.
map_assoc(Goal, Assoc0, Assoc) :-
    need_assoc(Assoc0, map_assoc(Goal, Assoc0, Assoc)),
    mapped(Assoc0, Goal, Assoc).

mapped(t, _, t).
mapped(t(K, V0, B, L0, R0), Goal, t(K, V, B, L, R)) :-
    mapped(L0, Goal, L),
    call(Goal, V0, V),
    mapped(R0, Goal, R).

%! put_assoc(+Key, +Assoc0, +Value, -Assoc) is det.
%  Assoc is Assoc0 with Key mapped to Value.
put_assoc(Key, Assoc0, Value, Assoc) :-
    (   '$tree_replace'(Assoc0, Key, _, Value, Tree)
    ->  true
    ;   need_assoc(Assoc0, put_assoc(Key, Assoc0, Value, Assoc)),
        insert(Assoc0, Key, Value, Tree, _)
    ),
    Assoc = Tree.

% Key is new. The last argument, here and below, tells whether the depth changed.
insert(t, Key, Value, t(Key, Value, -, t, t), true).
insert(t(K, V, B, L, R), Key, Value, Tree, Grew) :-
    (   Key @< K
    ->  insert(L, Key, Value, L1, Deeper),
        (   Deeper == false
        ->  Tree = t(K, V, B, L1, R), Grew = false
        ;   tip_left(B, K, V, L1, R, Tree), leans(Tree, Grew, _)
        )
    ;   insert(R, Key, Value, R1, Deeper),
        (   Deeper == false
        ->  Tree = t(K, V, B, L, R1), Grew = false
        ;   tip_right(B, K, V, L, R1, Tree), leans(Tree, Grew, _)
        )
    ).

% After tipping, an insertion has deepened a tree that leans, and a deletion has lowered one
% that does not.
leans(t(_, _, Balance, _, _), Leans, Level) :-
    ( Balance == (-) -> Leans = false, Level = true ; Leans = true, Level = false ).

% The left side has gained a level on the right one, in a node whose balance was as given.
tip_left(>, K, V, L, R, t(K, V, -, L, R)).
tip_left(-, K, V, L, R, t(K, V, <, L, R)).
tip_left(<, K, V, t(LK, LV, B, LL, LR), R, Tree) :-
    (   B == (<)
    ->  Tree = t(LK, LV, -, LL, t(K, V, -, LR, R))
    ;   B == (-)
    ->  Tree = t(LK, LV, >, LL, t(K, V, <, LR, R))
    ;   LR = t(MK, MV, MB, ML, MR),
        after_double_rotation(MB, BL, BR),
        Tree = t(MK, MV, -, t(LK, LV, BL, LL, ML), t(K, V, BR, MR, R))
    ).

tip_right(<, K, V, L, R, t(K, V, -, L, R)).
tip_right(-, K, V, L, R, t(K, V, >, L, R)).
tip_right(>, K, V, L, t(RK, RV, B, RL, RR), Tree) :-
    (   B == (>)
    ->  Tree = t(RK, RV, -, t(K, V, -, L, RL), RR)
    ;   B == (-)
    ->  Tree = t(RK, RV, <, t(K, V, >, L, RL), RR)
    ;   RL = t(MK, MV, MB, ML, MR),
        after_double_rotation(MB, BL, BR),
        Tree = t(MK, MV, -, t(K, V, BL, L, ML), t(RK, RV, BR, MR, RR))
    ).

after_double_rotation(<, -, >).
after_double_rotation(-, -, -).
after_double_rotation(>, <, -).

%! del_assoc(+Key, +Assoc0, ?Value, -Assoc) is semidet.
%  Assoc is Assoc0 without Key, which it maps to Value.
del_assoc(Key, Assoc0, Value, Assoc) :-
    need_assoc(Assoc0, del_assoc(Key, Assoc0, Value, Assoc)),
    remove(Assoc0, Key, Value, Tree, _),
    Assoc = Tree.

remove(t(K, V, B, L, R), Key, Value, Tree, Shrank) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  remove(L, Key, Value, L1, Lower),
        new_left(Lower, K, V, B, L1, R, Tree, Shrank)
    ;   Order == (>)
    ->  remove(R, Key, Value, R1, Lower),
        new_right(Lower, K, V, B, L, R1, Tree, Shrank)
    ;   Value = V,
        remove_root(B, L, R, Tree, Shrank)
    ).

remove_root(B, L, R, Tree, Shrank) :-
    (   L == t
    ->  Tree = R, Shrank = true
    ;   B == (>)
    ->  remove_min(R, K, V, R1, Lower),
        new_right(Lower, K, V, B, L, R1, Tree, Shrank)
    ;   remove_max(L, K, V, L1, Lower),
        new_left(Lower, K, V, B, L1, R, Tree, Shrank)
    ).

new_left(false, K, V, B, L, R, t(K, V, B, L, R), false).
new_left(true, K, V, B, L, R, Tree, Shrank) :-
    tip_right(B, K, V, L, R, Tree),
    leans(Tree, _, Shrank).

new_right(false, K, V, B, L, R, t(K, V, B, L, R), false).
new_right(true, K, V, B, L, R, Tree, Shrank) :-
    tip_left(B, K, V, L, R, Tree),
    leans(Tree, _, Shrank).

%! del_min_assoc(+Assoc0, ?Key, ?Value, -Assoc) is semidet.
%  Assoc is Assoc0 without its least Key, which it maps to Value.
del_min_assoc(Assoc0, Key, Value, Assoc) :-
    must_be(nonvar, Assoc0),
    remove_min(Assoc0, Key, Value, Assoc, _).

remove_min(t(K, V, B, L, R), Key, Value, Tree, Shrank) :-
    (   L == t
    ->  Key = K, Value = V, Tree = R, Shrank = true
    ;   remove_min(L, Key, Value, L1, Lower),
        new_left(Lower, K, V, B, L1, R, Tree, Shrank)
    ).

%! del_max_assoc(+Assoc0, ?Key, ?Value, -Assoc) is semidet.
%  Assoc is Assoc0 without its greatest Key, which it maps to Value.
del_max_assoc(Assoc0, Key, Value, Assoc) :-
    must_be(nonvar, Assoc0),
    remove_max(Assoc0, Key, Value, Assoc, _).

remove_max(t(K, V, B, L, R), Key, Value, Tree, Shrank) :-
    (   R == t
    ->  Key = K, Value = V, Tree = L, Shrank = true
    ;   remove_max(R, Key, Value, R1, Lower),
        new_right(Lower, K, V, B, L, R1, Tree, Shrank)
    ).
