% Hash tables that change in place, and change back on backtracking. Keys must be ground.
%
% A table is ht(Size, Buckets), where each argument of Buckets is a list of Key-Value.

:- module(hashtable,
          [ ht_del/3, ht_gen/3, ht_get/3, ht_is_hashtable/1, ht_keys/2, ht_new/1, ht_pairs/2,
            ht_put/3, ht_put/5, ht_put_new/3, ht_size/2, ht_update/4
          ]).

%! ht_new(-Table) is det.
%  Table is empty.
ht_new(Table) :- buckets(8, Buckets), Table = ht(0, Buckets).

buckets(Count, Buckets) :- length(Lists, Count), maplist(=([]), Lists), Buckets =.. [buckets|Lists].

%! ht_is_hashtable(@Term) is semidet.
%! ht_size(+Table, -Count) is det.
%  Term is a table; Table has Count keys.
ht_is_hashtable(Term) :- nonvar(Term), Term = ht(Size, _), integer(Size).
ht_size(ht(Size, _), Size).

bucket(Table, Key, Place, Pairs) :-
    ( ht_is_hashtable(Table) -> arg(2, Table, Buckets) ; type_error(hashtable, Table) ),
    term_hash(Key, Hash),
    ( var(Hash) -> instantiation_error(Key) ; true ),
    functor(Buckets, _, Count),
    Place is Hash mod Count + 1,
    arg(Place, Buckets, Pairs).

set_bucket(Table, Place, Pairs, Growth) :-
    Table = ht(Before, Buckets),
    Size is Before + Growth,
    setarg(Place, Buckets, Pairs),
    setarg(1, Table, Size),
    functor(Buckets, _, Count),
    ( Size > Count -> grow(Table, Buckets, Count) ; true ).

grow(Table, Old, Count) :-
    Larger is Count * 4,
    buckets(Larger, Buckets),
    setarg(1, Table, 0), setarg(2, Table, Buckets),
    Old =.. [_|Lists],
    maplist(maplist(put_pair(Table)), Lists).

put_pair(Table, Key-Value) :- ht_put(Table, Key, Value).

%! ht_get(+Table, +Key, -Value) is semidet.
%  Key has Value.
ht_get(Table, Key, Value) :- bucket(Table, Key, _, Pairs), memberchk(Key-Found, Pairs), Value = Found.

%! ht_put(+Table, +Key, +Value) is det.
%! ht_put(+Table, +Key, +Value, +IfNew, -Old) is det.
%  Gives Key the Value. Old is the one that it had, or else IfNew.
ht_put(Table, Key, Value) :- ht_put(Table, Key, Value, _, _).
ht_put(Table, Key, Value, IfNew, Old) :-
    bucket(Table, Key, Place, Pairs),
    (   selectchk(Key-Found, Pairs, Others)
    ->  Old = Found, set_bucket(Table, Place, [Key-Value|Others], 0)
    ;   Old = IfNew, set_bucket(Table, Place, [Key-Value|Pairs], 1)
    ).

%! ht_put_new(+Table, +Key, +Value) is semidet.
%! ht_update(+Table, +Key, ?Old, +New) is semidet.
%  As ht_put/3, for a Key that is absent, or that has the value Old.
ht_put_new(Table, Key, Value) :- \+ ht_get(Table, Key, _), ht_put(Table, Key, Value).
ht_update(Table, Key, Old, New) :- ht_get(Table, Key, Old), ht_put(Table, Key, New).

%! ht_del(+Table, +Key, -Value) is semidet.
%  Removes Key, which had Value.
ht_del(Table, Key, Value) :-
    bucket(Table, Key, Place, Pairs),
    selectchk(Key-Found, Pairs, Others),
    Value = Found,
    set_bucket(Table, Place, Others, -1).

%! ht_gen(+Table, ?Key, ?Value) is nondet.
%  Key has Value, in no set order.
ht_gen(ht(_, Buckets), Key, Value) :- arg(_, Buckets, Pairs), member(Key-Value, Pairs).

%! ht_pairs(?Table, ?Pairs) is det.
%! ht_keys(+Table, -Keys) is det.
%  The entries or keys in the order of the keys. Given Pairs, ht_pairs/2 makes the Table.
ht_pairs(Table, Pairs) :-
    (   var(Table)
    ->  must_be(list(pair), Pairs), ht_new(Table), maplist(put_pair(Table), Pairs)
    ;   Table = ht(_, Buckets), Buckets =.. [_|Lists], append(Lists, All), keysort(All, Pairs)
    ).
ht_keys(Table, Keys) :- ht_pairs(Table, Pairs), pairs_keys(Pairs, Keys).
