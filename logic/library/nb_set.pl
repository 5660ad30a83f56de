% Sets that keep their elements on backtracking. Two terms that are variants are one element.
%
% A set is nb_set(Buckets, Size): a hash table that grows fourfold when it is full.

:- module(nb_set,
          [ add_nb_set/2, add_nb_set/3, empty_nb_set/1, gen_nb_set/2, nb_set_to_list/2,
            size_nb_set/2
          ]).

%! empty_nb_set(?Set) is semidet.
%  Set is a new set, or an empty one.
empty_nb_set(Set) :-
    (   var(Set)
    ->  buckets(32, [], Buckets),
        Set = nb_set(Buckets, 0)
    ;   Set = nb_set(_, 0)
    ).

%! add_nb_set(+Key, +Set) is det.
%  Adds a copy of Key to Set.
add_nb_set(Key, Set) :- add_nb_set(Key, Set, _).

%! add_nb_set(+Key, +Set, ?New) is semidet.
%  New tells whether Key was missing from Set, and it is added unless New is `false`.
add_nb_set(Key, Set, New) :-
    arg(1, Set, Buckets),
    functor(Buckets, _, Capacity),
    slot(Key, Capacity, Slot),
    arg(Slot, Buckets, Bucket),
    (   has_variant(Bucket, Key)
    ->  New = false
    ;   New = true,
        nb_setarg(Slot, Buckets, [Key|Bucket]),
        arg(2, Set, Before),
        Size is Before + 1,
        nb_setarg(2, Set, Size),
        ( Size > Capacity -> grow(Set, Capacity) ; true )
    ).

has_variant([Member|Members], Key) :- ( Member =@= Key -> true ; has_variant(Members, Key) ).

slot(Key, Capacity, Slot) :-
    '$shape_hash'(Key, Hash),
    Slot is Hash mod Capacity + 1.

grow(Set, Capacity) :-
    Larger is Capacity * 4,
    elements(Set, Keys),
    buckets(Larger, Keys, Buckets),
    nb_setarg(1, Set, Buckets).

buckets(Capacity, Keys, Buckets) :-
    functor(Buckets, buckets, Capacity),
    clear(Capacity, Buckets),
    fill(Keys, Capacity, Buckets).

clear(Slot, Buckets) :-
    (   Slot > 0
    ->  arg(Slot, Buckets, []),
        Next is Slot - 1,
        clear(Next, Buckets)
    ;   true
    ).

fill([], _, _).
fill([Key|Keys], Capacity, Buckets) :-
    slot(Key, Capacity, Slot),
    arg(Slot, Buckets, Bucket),
    setarg(Slot, Buckets, [Key|Bucket]),
    fill(Keys, Capacity, Buckets).

elements(nb_set(Buckets, _), Keys) :-
    Buckets =.. [_|Lists],
    append(Lists, Keys).

%! nb_set_to_list(+Set, -List) is det.
%  List holds the elements of Set, in the standard order of terms.
nb_set_to_list(Set, List) :-
    elements(Set, Keys),
    sort(Keys, List).

%! gen_nb_set(+Set, ?Key) is nondet.
%  Key is an element of Set; they come in the standard order of terms.
gen_nb_set(Set, Key) :-
    nb_set_to_list(Set, Keys),
    member(Key, Keys).

%! size_nb_set(+Set, -Size) is det.
%  Set has Size elements.
size_nb_set(nb_set(_, Size), Size).
