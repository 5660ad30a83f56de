% Immutable maps, as red-black trees.
%
% A tree is t(Nil, Root). A node is red(Left, Key, Value, Right) or black(Left, Key, Value, Right),
% and every leaf is Nil, the term black('', _, _, ''). No red node has a red child, and all paths
% from the root meet the same number of black nodes.

:- module(rbtrees,
          [ is_rbtree/1, list_to_rbtree/2, ord_list_to_rbtree/2, rb_apply/4, rb_clone/3,
            rb_del_max/4, rb_del_min/4, rb_delete/3, rb_delete/4, rb_empty/1, rb_fold/4, rb_in/3,
            rb_insert/4, rb_insert_new/4, rb_keys/2, rb_lookup/3, rb_map/2, rb_map/3, rb_max/3,
            rb_min/3, rb_new/1, rb_next/4, rb_partial_map/4, rb_previous/4, rb_size/2,
            rb_update/4, rb_update/5, rb_visit/2
          ]).

:- meta_predicate
    rb_apply(+, +, 2, -), rb_fold(3, +, +, -), rb_map(?, 1), rb_map(+, 2, -),
    rb_partial_map(+, +, 2, -).

%! rb_new(-Tree) is det.
%  Tree is a new, empty tree.
rb_new(t(Nil, Nil)) :- Nil = black('', _, _, '').

%! rb_empty(?Tree) is semidet.
%  Tree is empty.
rb_empty(Tree) :- rb_new(Tree).

root(Tree, Nil, Root, Call) :-
    (   nonvar(Tree), Tree = t(Nil, Root)
    ->  true
    ;   functor(Call, Name, Arity),
        throw(error(existence_error(matching_rule, rbtrees:Call), context(rbtrees:Name/Arity, _)))
    ).

% Takes a node apart, and fails for a leaf.
node(red(L, K, V, R), red, L, K, V, R).
node(black(L, K, V, R), black, L, K, V, R) :- L \== ''.

make(red, L, K, V, R, red(L, K, V, R)).
make(black, L, K, V, R, black(L, K, V, R)).

blacken(red(L, K, V, R), black(L, K, V, R)).
blacken(black(L, K, V, R), black(L, K, V, R)).

%! is_rbtree(@Term) is semidet.
%  Term is a red-black tree with its keys in order.
is_rbtree(Term) :-
    nonvar(Term),
    Term = t(_, Root),
    black_height(Root, black, _),
    rb_keys(Term, Keys),
    is_ordset(Keys).

black_height(Node, Above, Height) :-
    nonvar(Node),
    (   node(Node, Colour, L, _, _, R)
    ->  black_height(L, Colour, Below),
        black_height(R, Colour, Below),
        ( Colour == black -> Height is Below + 1 ; Above == black, Height = Below )
    ;   Node = black(_, _, _, _),
        Height = 0
    ).

%! rb_lookup(+Key, -Value, +Tree) is semidet.
%  Tree maps Key to Value.
rb_lookup(Key, Value, Tree) :-
    root(Tree, _, Root, rb_lookup(Key, Value, Tree)),
    '$tree_lookup'(Root, Key, Value).

%! rb_in(?Key, ?Value, +Tree) is nondet.
%  Tree maps Key to Value; keys come in ascending order.
rb_in(Key, Value, Tree) :-
    root(Tree, _, Root, rb_in(Key, Value, Tree)),
    entry(Root, Key, Value).

entry(Node, Key, Value) :-
    node(Node, _, L, K, V, R),
    ( entry(L, Key, Value) ; Key = K, Value = V ; entry(R, Key, Value) ).

%! rb_min(+Tree, -Key, -Value) is semidet.
%  Key is the least key, and maps to Value.
rb_min(Tree, Key, Value) :-
    root(Tree, _, Root, rb_min(Tree, Key, Value)),
    first(Root, Key-Value).

first(Node, Pair) :-
    node(Node, _, L, K, V, _),
    ( arg(1, L, '') -> Pair = K-V ; first(L, Pair) ).

%! rb_max(+Tree, -Key, -Value) is semidet.
%  Key is the greatest key, and maps to Value.
rb_max(Tree, Key, Value) :-
    root(Tree, _, Root, rb_max(Tree, Key, Value)),
    final(Root, Key-Value).

final(Node, Pair) :-
    node(Node, _, _, K, V, R),
    ( arg(1, R, '') -> Pair = K-V ; final(R, Pair) ).

%! rb_next(+Tree, +Key, -Next, -Value) is semidet.
%  Next is the key after Key, which is in Tree, and maps to Value.
rb_next(Tree, Key, Next, Value) :-
    root(Tree, _, Root, rb_next(Tree, Key, Next, Value)),
    locate(Root, Key, none, none, _, Above, _, R),
    ( first(R, Pair) -> true ; Pair = Above ),
    Pair = Next-Value.

%! rb_previous(+Tree, +Key, -Previous, -Value) is semidet.
%  Previous is the key before Key, which is in Tree, and maps to Value.
rb_previous(Tree, Key, Previous, Value) :-
    root(Tree, _, Root, rb_previous(Tree, Key, Previous, Value)),
    locate(Root, Key, none, none, Below, _, L, _),
    ( final(L, Pair) -> true ; Pair = Below ),
    Pair = Previous-Value.

% Finds the children of Key's node, and its nearest ancestors with a smaller and a greater key.
locate(Node, Key, Below0, Above0, Below, Above, Left, Right) :-
    node(Node, _, L, K, V, R),
    (   Key @< K
    ->  locate(L, Key, Below0, K-V, Below, Above, Left, Right)
    ;   Key @> K
    ->  locate(R, Key, K-V, Above0, Below, Above, Left, Right)
    ;   Below = Below0, Above = Above0, Left = L, Right = R
    ).

%! rb_visit(+Tree, -Pairs) is det.
%  Pairs holds each Key-Value, in ascending order of key.
rb_visit(Tree, Pairs) :-
    root(Tree, _, Root, rb_visit(Tree, Pairs)),
    pairs(Root, Pairs, []).

pairs(red(L, K, V, R), Pairs, Tail) :- pairs(L, Pairs, [K-V|Rest]), pairs(R, Rest, Tail).
pairs(black(L, K, V, R), Pairs, Tail) :-
    ( L == '' -> Pairs = Tail ; pairs(L, Pairs, [K-V|Rest]), pairs(R, Rest, Tail) ).

%! rb_keys(+Tree, -Keys) is det.
%  Keys holds the keys, in ascending order.
rb_keys(Tree, Keys) :-
    root(Tree, _, Root, rb_keys(Tree, Keys)),
    pairs(Root, Pairs, []),
    pairs_keys(Pairs, Keys).

%! rb_size(+Tree, -Size) is det.
%  Tree has Size keys.
rb_size(Tree, Size) :-
    root(Tree, _, Root, rb_size(Tree, Size)),
    pairs(Root, Pairs, []),
    length(Pairs, Size).

%! rb_fold(:Goal, +Tree, +State0, -State) is nondet.
%  State is State0 after call(Goal, Key-Value, Before, After) for each key, in ascending order.
rb_fold(Goal, Tree, State0, State) :-
    rb_visit(Tree, Pairs),
    foldl(Goal, Pairs, State0, State).

%! rb_map(+Tree, :Test) is nondet.
%  Test holds for each value.
rb_map(Tree, Test) :- rb_map(Tree, tested(Test), _).

tested(Test, Value, Value) :- call(Test, Value).

%! rb_map(+Tree0, :Goal, -Tree) is nondet.
%  Tree has the keys of Tree0, with call(Goal, Old, New) relating their values.
rb_map(Tree0, Goal, Tree) :-
    root(Tree0, Nil, Root0, rb_map(Tree0, Goal, Tree)),
    Tree = t(Nil, Root),
    mapped(Root0, Goal, Root).

mapped(Node0, Goal, Node) :-
    (   node(Node0, Colour, L0, K, V0, R0)
    ->  make(Colour, L, K, V, R, Node),
        call(Goal, V0, V),
        mapped(L0, Goal, L),
        mapped(R0, Goal, R)
    ;   Node = Node0
    ).

%! rb_clone(+Tree0, -Tree, -Pairs) is det.
%  Tree has the keys of Tree0 with new variables as values, and Pairs lists them.
rb_clone(Tree0, Tree, Pairs) :-
    rb_map(Tree0, unrelated, Tree),
    rb_visit(Tree, Pairs).

unrelated(_, _).

%! rb_update(+Tree0, +Key, ?New, -Tree) is semidet.
%  Tree is Tree0 with the value of Key, which it holds, replaced by New.
rb_update(Tree0, Key, New, Tree) :- rb_update(Tree0, Key, _, New, Tree).

%! rb_update(+Tree0, +Key, ?Old, ?New, -Tree) is semidet.
%  Tree0 maps Key to Old, and Tree is the same but for mapping it to New.
rb_update(Tree0, Key, Old, New, Tree) :-
    root(Tree0, Nil, Root0, rb_update(Tree0, Key, Old, New, Tree)),
    '$tree_replace'(Root0, Key, Old, New, Root),
    Tree = t(Nil, Root).

%! rb_apply(+Tree0, +Key, :Goal, -Tree) is nondet.
%  Tree is Tree0 with the value of Key changed by call(Goal, Old, New).
rb_apply(Tree0, Key, Goal, Tree) :-
    rb_update(Tree0, Key, Old, New, Tree),
    call(Goal, Old, New).

%! rb_partial_map(+Tree0, +Keys, :Goal, -Tree) is nondet.
%  As rb_apply/4 for each of Keys, an ordered set of keys in Tree0.
rb_partial_map(Tree0, Keys, Goal, Tree) :-
    root(Tree0, _, _, rb_partial_map(Tree0, Keys, Goal, Tree)),
    is_ordset(Keys),
    foldl(apply_at(Goal), Keys, Tree0, Tree).

apply_at(Goal, Key, Tree0, Tree) :- rb_apply(Tree0, Key, Goal, Tree).

%! list_to_rbtree(+Pairs, -Tree) is det.
%  Tree holds the Key-Value Pairs, whose keys should differ.
list_to_rbtree(Pairs, Tree) :-
    sort(Pairs, Sorted),
    ord_list_to_rbtree(Sorted, Tree).

%! ord_list_to_rbtree(+Pairs, -Tree) is det.
%  Tree holds the Key-Value Pairs, whose keys should ascend strictly.
ord_list_to_rbtree(Pairs, t(Nil, Root)) :-
    must_be(list, Pairs),
    rb_new(t(Nil, _)),
    length(Pairs, Count),
    Levels is max(1, msb(max(1, Count))),
    (   build(Count, Levels, Nil, Pairs, _, Built)
    ->  Root = Built
    ;   must_be(list(pair), Pairs)
    ).

% The top Levels are black; the one level below them, which may have gaps, is red.
build(Count, Levels, Nil, Pairs, Rest, Node) :-
    (   Count =:= 0
    ->  Node = Nil,
        Rest = Pairs
    ;   Levels =:= 0
    ->  Pairs = [K-V|Rest],
        Node = red(Nil, K, V, Nil)
    ;   RightCount is Count >> 1,
        LeftCount is Count - RightCount - 1,
        Lower is Levels - 1,
        Node = black(L, K, V, R),
        build(LeftCount, Lower, Nil, Pairs, [K-V|Later], L),
        build(RightCount, Lower, Nil, Later, Rest, R)
    ).

%! rb_insert(+Tree0, +Key, ?Value, -Tree) is det.
%  Tree is Tree0 with Key mapped to Value.
rb_insert(Tree0, Key, Value, Tree) :-
    root(Tree0, Nil, Root0, rb_insert(Tree0, Key, Value, Tree)),
    insert(Root0, Key, Value, replace, Root1),
    blacken(Root1, Root),
    Tree = t(Nil, Root).

%! rb_insert_new(+Tree0, +Key, ?Value, -Tree) is semidet.
%  As rb_insert/4, but fails if Tree0 holds Key.
rb_insert_new(Tree0, Key, Value, Tree) :-
    root(Tree0, Nil, Root0, rb_insert_new(Tree0, Key, Value, Tree)),
    insert(Root0, Key, Value, refuse, Root1),
    blacken(Root1, Root),
    Tree = t(Nil, Root).

% A red node may come back with a red child; its black parent repairs that.
insert(red(L, K, V, R), Key, Value, IfPresent, Node) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  Node = red(L1, K, V, R),
        insert(L, Key, Value, IfPresent, L1)
    ;   Order == (>)
    ->  Node = red(L, K, V, R1),
        insert(R, Key, Value, IfPresent, R1)
    ;   IfPresent == replace,
        Node = red(L, K, Value, R)
    ).
insert(black(L, K, V, R), Key, Value, IfPresent, Node) :-
    (   L == ''
    ->  Nil = black(L, K, V, R),
        Node = red(Nil, Key, Value, Nil)
    ;   compare(Order, Key, K),
        (   Order == (<)
        ->  insert(L, Key, Value, IfPresent, L1),
            repair_left(L1, K, V, R, Node)
        ;   Order == (>)
        ->  insert(R, Key, Value, IfPresent, R1),
            repair_right(R1, L, K, V, Node)
        ;   IfPresent == replace,
            Node = black(L, K, Value, R)
        )
    ).

repair_left(L, K, V, R, Node) :-
    (   L = red(A, LK, LV, B), ( A = red(_, _, _, _) ; B = red(_, _, _, _) )
    ->  (   R = red(C, RK, RV, D)
        ->  Node = red(black(A, LK, LV, B), K, V, black(C, RK, RV, D))
        ;   B = red(C, MK, MV, D)
        ->  Node = black(red(A, LK, LV, C), MK, MV, red(D, K, V, R))
        ;   Node = black(A, LK, LV, red(B, K, V, R))
        )
    ;   Node = black(L, K, V, R)
    ).

repair_right(R, L, K, V, Node) :-
    (   R = red(C, RK, RV, D), ( C = red(_, _, _, _) ; D = red(_, _, _, _) )
    ->  (   L = red(A, LK, LV, B)
        ->  Node = red(black(A, LK, LV, B), K, V, black(C, RK, RV, D))
        ;   C = red(A, MK, MV, B)
        ->  Node = black(red(L, K, V, A), MK, MV, red(B, RK, RV, D))
        ;   Node = black(red(L, K, V, C), RK, RV, D)
        )
    ;   Node = black(L, K, V, R)
    ).

%! rb_delete(+Tree0, +Key, -Tree) is semidet.
%  Tree is Tree0 without Key, which it holds.
rb_delete(Tree0, Key, Tree) :- rb_delete(Tree0, Key, _, Tree).

%! rb_delete(+Tree0, +Key, ?Value, -Tree) is semidet.
%  Tree is Tree0 without Key, which it maps to Value.
rb_delete(Tree0, Key, Value, Tree) :-
    root(Tree0, Nil, Root0, rb_delete(Tree0, Key, Value, Tree)),
    remove(Root0, Key, Value, Root, _),
    Tree = t(Nil, Root).

%! rb_del_min(+Tree0, ?Key, ?Value, -Tree) is semidet.
%  Tree is Tree0 without its least Key, which it maps to Value.
rb_del_min(Tree0, Key, Value, Tree) :-
    rb_min(Tree0, Key, Value),
    rb_delete(Tree0, Key, _, Tree).

%! rb_del_max(+Tree0, ?Key, ?Value, -Tree) is semidet.
%  Tree is Tree0 without its greatest Key, which it maps to Value.
rb_del_max(Tree0, Key, Value, Tree) :-
    rb_max(Tree0, Key, Value),
    rb_delete(Tree0, Key, _, Tree).

% Short tells whether the paths through Node now lack a black node.
remove(Node0, Key, Value, Node, Short) :-
    node(Node0, Colour, L, K, V, R),
    compare(Order, Key, K),
    (   Order == (<)
    ->  remove(L, Key, Value, L1, Lacks),
        new_left(Lacks, Colour, L1, K, V, R, Node, Short)
    ;   Order == (>)
    ->  remove(R, Key, Value, R1, Lacks),
        new_right(Lacks, Colour, L, K, V, R1, Node, Short)
    ;   Value = V,
        (   arg(1, L, '')
        ->  lift(Colour, R, Node, Short)
        ;   arg(1, R, '')
        ->  lift(Colour, L, Node, Short)
        ;   first(R, NextKey-NextValue),
            remove(R, NextKey, _, R1, Lacks),
            new_right(Lacks, Colour, L, NextKey, NextValue, R1, Node, Short)
        )
    ).

lift(red, Child, Child, false).
lift(black, Child, Node, Short) :-
    (   Child = red(L, K, V, R)
    ->  Node = black(L, K, V, R), Short = false
    ;   Node = Child, Short = true
    ).

new_left(false, Colour, L, K, V, R, Node, false) :- make(Colour, L, K, V, R, Node).
new_left(true, Colour, L, K, V, R, Node, Short) :-
    (   R = red(A, RK, RV, B)
    ->  new_left(true, red, L, K, V, A, L1, _),
        Node = black(L1, RK, RV, B), Short = false
    ;   R = black(red(A, MK, MV, B), RK, RV, C)
    ->  make(Colour, black(L, K, V, A), MK, MV, black(B, RK, RV, C), Node), Short = false
    ;   R = black(A, MK, MV, red(B, RK, RV, C))
    ->  make(Colour, black(L, K, V, A), MK, MV, black(B, RK, RV, C), Node), Short = false
    ;   R = black(A, RK, RV, B),
        Node = black(L, K, V, red(A, RK, RV, B)),
        was_black(Colour, Short)
    ).

new_right(false, Colour, L, K, V, R, Node, false) :- make(Colour, L, K, V, R, Node).
new_right(true, Colour, L, K, V, R, Node, Short) :-
    (   L = red(A, LK, LV, B)
    ->  new_right(true, red, B, K, V, R, R1, _),
        Node = black(A, LK, LV, R1), Short = false
    ;   L = black(A, LK, LV, red(B, MK, MV, C))
    ->  make(Colour, black(A, LK, LV, B), MK, MV, black(C, K, V, R), Node), Short = false
    ;   L = black(red(A, LK, LV, B), MK, MV, C)
    ->  make(Colour, black(A, LK, LV, B), MK, MV, black(C, K, V, R), Node), Short = false
    ;   L = black(A, LK, LV, B),
        Node = black(red(A, LK, LV, B), K, V, R),
        was_black(Colour, Short)
    ).

was_black(red, false).
was_black(black, true).
