% Lists of Key-Value pairs.

:- module(pairs,
          [ group_pairs_by_key/2, map_list_to_pairs/3, pairs_keys/2, pairs_keys_values/3,
            pairs_values/2, transpose_pairs/2
          ]).

:- meta_predicate map_list_to_pairs(2, +, -).

%! pairs_keys_values(?Pairs, ?Keys, ?Values) is det.
%  Pairs has the given Keys and Values, in order.
pairs_keys_values([], [], []).
pairs_keys_values([Key-Value|Pairs], [Key|Keys], [Value|Values]) :-
    pairs_keys_values(Pairs, Keys, Values).

%! pairs_keys(?Pairs, ?Keys) is det.
%  Keys are the keys of Pairs.
pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :- pairs_keys(Pairs, Keys).

%! pairs_values(?Pairs, ?Values) is det.
%  Values are the values of Pairs.
pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :- pairs_values(Pairs, Values).

%! group_pairs_by_key(+Pairs, -Groups) is det.
%  Groups has a pair Key-Values for each run of pairs with identical keys.
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    group(Pairs, Key, Values, Groups).

group([], _, [], []).
group([Key-Value|Pairs], Current, Values, Groups) :-
    (   Key == Current
    ->  Values = [Value|Rest],
        group(Pairs, Current, Rest, Groups)
    ;   Values = [],
        Groups = [Key-[Value|Rest]|Later],
        group(Pairs, Key, Rest, Later)
    ).

%! transpose_pairs(+Pairs, -Transposed) is det.
%  Transposed has each key swapped with its value, and is sorted on the new keys.
transpose_pairs(Pairs, Transposed) :-
    swapped(Pairs, Swapped),
    keysort(Swapped, Transposed).

swapped([], []).
swapped([Key-Value|Pairs], [Value-Key|Swapped]) :- swapped(Pairs, Swapped).

%! map_list_to_pairs(:Function, +Values, -Pairs) is nondet.
%  Pairs gives each value the key that call(Function, Value, Key) finds.
map_list_to_pairs(Function, Values, Pairs) :- keyed(Values, Function, Pairs).

keyed([], _, []).
keyed([Value|Values], Function, [Key-Value|Pairs]) :-
    call(Function, Value, Key),
    keyed(Values, Function, Pairs).
