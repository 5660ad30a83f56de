% Priority queues, as pairing heaps. The least priority in the standard order comes out first.
%
% A heap is heap(Tree, Size), and a tree is `nil` or t(Key, Priority, Subtrees).

:- module(heaps,
          [ add_to_heap/4, delete_from_heap/4, empty_heap/1, get_from_heap/4, heap_size/2,
            heap_to_list/2, is_heap/1, list_to_heap/2, merge_heaps/3, min_of_heap/3,
            min_of_heap/5, singleton_heap/3
          ]).

%! empty_heap(?Heap) is semidet.
%  Heap is empty.
empty_heap(heap(nil, 0)).

%! singleton_heap(?Heap, ?Priority, ?Key) is semidet.
%  Heap holds just Key, with Priority.
singleton_heap(heap(t(Key, Priority, []), 1), Priority, Key).

%! heap_size(+Heap, -Size) is det.
%  Heap has Size entries.
heap_size(heap(_, Size), Size).

%! is_heap(@Term) is semidet.
%  Term is a heap.
is_heap(Term) :-
    nonvar(Term),
    Term = heap(Tree, Size),
    integer(Size),
    (   Tree == nil
    ->  Size =:= 0
    ;   Size > 0,
        nonvar(Tree),
        Tree = t(_, Priority, _),
        no_earlier(Priority, Tree)
    ).

no_earlier(Bound, Tree) :-
    nonvar(Tree),
    Tree = t(_, Priority, Subtrees),
    Bound @=< Priority,
    is_list(Subtrees),
    maplist(no_earlier(Priority), Subtrees).

%! add_to_heap(+Heap0, +Priority, ?Key, -Heap) is det.
%  Heap is Heap0 with Key at Priority.
add_to_heap(heap(Tree0, Size0), Priority, Key, heap(Tree, Size)) :-
    Size is Size0 + 1,
    meld(Tree0, t(Key, Priority, []), Tree).

%! merge_heaps(+Heap1, +Heap2, -Heap) is det.
%  Heap has the entries of both heaps.
merge_heaps(heap(Tree1, Size1), heap(Tree2, Size2), heap(Tree, Size)) :-
    Size is Size1 + Size2,
    meld(Tree1, Tree2, Tree).

meld(Left, Right, Tree) :-
    (   Left == nil
    ->  Tree = Right
    ;   Right == nil
    ->  Tree = Left
    ;   Left = t(LeftKey, LeftPriority, LeftTrees),
        Right = t(RightKey, RightPriority, RightTrees),
        (   LeftPriority @< RightPriority
        ->  Tree = t(LeftKey, LeftPriority, [Right|LeftTrees])
        ;   Tree = t(RightKey, RightPriority, [Left|RightTrees])
        )
    ).

%! get_from_heap(+Heap0, ?Priority, ?Key, -Heap) is semidet.
%  Key has the least Priority in Heap0, and Heap holds the other entries.
get_from_heap(heap(t(Key, Priority, Subtrees), Size0), Priority, Key, heap(Tree, Size)) :-
    Size is Size0 - 1,
    meld_all(Subtrees, Tree).

meld_all([], nil).
meld_all([First|Trees], Tree) :- meld_pairs(Trees, First, Tree).

meld_pairs([], Tree, Tree).
meld_pairs([Second|Trees], First, Tree) :-
    meld(First, Second, Pair),
    meld_all(Trees, Rest),
    meld(Pair, Rest, Tree).

%! delete_from_heap(+Heap0, ?Priority, ?Key, -Heap) is semidet.
%  Heap is Heap0 without the earliest entry that unifies with Priority and Key.
delete_from_heap(Heap0, Priority, Key, Heap) :-
    get_from_heap(Heap0, First, FirstKey, Rest0),
    (   First-FirstKey = Priority-Key
    ->  Heap = Rest0
    ;   delete_from_heap(Rest0, Priority, Key, Rest),
        add_to_heap(Rest, First, FirstKey, Heap)
    ).

%! min_of_heap(+Heap, ?Priority, ?Key) is semidet.
%  Key has the least Priority in Heap.
min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).

%! min_of_heap(+Heap, ?Priority1, ?Key1, ?Priority2, ?Key2) is semidet.
%  Key1 and Key2 are the first two to come out of Heap.
min_of_heap(Heap, Priority1, Key1, Priority2, Key2) :-
    get_from_heap(Heap, Priority1, Key1, Rest),
    min_of_heap(Rest, Priority2, Key2).

%! list_to_heap(+Pairs, -Heap) is det.
%  Heap holds the Priority-Key Pairs.
list_to_heap(Pairs, Heap) :- add_all(Pairs, nil, 0, Heap).

add_all([], Tree, Size, heap(Tree, Size)).
add_all([Priority-Key|Pairs], Tree0, Size0, Heap) :-
    meld(Tree0, t(Key, Priority, []), Tree),
    Size is Size0 + 1,
    add_all(Pairs, Tree, Size, Heap).

%! heap_to_list(+Heap, -Pairs) is det.
%  Pairs holds each Priority-Key, in the order in which they come out.
heap_to_list(heap(Tree, _), Pairs) :- drain(Tree, Pairs).

drain(nil, []).
drain(t(Key, Priority, Subtrees), [Priority-Key|Pairs]) :-
    meld_all(Subtrees, Tree),
    drain(Tree, Pairs).
