% Random numbers, choices and orders. set_random(seed(Seed)) makes them repeatable.

:- module(random,
          [ getrand/1, maybe/0, maybe/1, maybe/2, random/1, random/3, random_between/3,
            random_member/2, random_numlist/4, random_perm2/4, random_permutation/2,
            random_select/3, random_subseq/3, randseq/3, randset/3, setrand/1
          ]).

%! random(-X) is det.
%  X is a random float between 0 and 1, both excluded.
random(X) :- X is random_float.

%! random(+Low, +High, -X) is det.
%  X is random, at least Low and below High; it is an integer if both are.
random(Low, High, X) :-
    (   integer(Low), integer(High)
    ->  X is Low + random(High - Low)
    ;   must_be(number, Low),
        must_be(number, High),
        X is Low + (High - Low) * random_float
    ).

%! random_between(+Low, +High, -X) is semidet.
%  X is a random integer from Low to High, both included.
random_between(Low, High, X) :-
    (   integer(Low), integer(High)
    ->  High >= Low,
        X is Low + random(High - Low + 1)
    ;   must_be(integer, Low),
        must_be(integer, High)
    ).

%! getrand(-State) is det.
%  State is the state of the generator, for setrand/1.
getrand(State) :- random_property(state(State)).

%! setrand(+State) is det.
%  Puts the generator back in a State from getrand/1.
setrand(State) :- set_random(state(State)).

%! maybe is semidet.
%  Succeeds half of the time.
maybe :- random(2) =:= 0.

%! maybe(+Probability) is semidet.
%  Succeeds with Probability.
maybe(Probability) :-
    must_be(between(0.0, 1.0), Probability),
    random_float < Probability.

%! maybe(+K, +N) is semidet.
%  Succeeds K times out of N.
maybe(K, N) :-
    must_be(nonneg, K),
    must_be(nonneg, N),
    ( K =< N -> random(N) < K ; domain_error(not_less_than_zero, N-K) ).

%! random_perm2(?A, ?B, ?X, ?Y) is semidet.
%  X and Y are A and B in a random order.
random_perm2(A, B, X, Y) :- ( maybe -> X = A, Y = B ; X = B, Y = A ).

%! random_member(-X, +List) is semidet.
%  X is a random element of List.
random_member(X, List) :-
    random_index(List, Index),
    nth0(Index, List, X).

%! random_select(?X, ?List, ?Rest) is semidet.
%  X is at a random place in List, and Rest holds the others; either list may be given.
random_select(X, List, Rest) :-
    (   \+ is_list(List), is_list(Rest)
    ->  random_index([X|Rest], Index)
    ;   random_index(List, Index)
    ),
    nth0(Index, List, X, Rest).

random_index(List, Index) :-
    must_be(list, List),
    length(List, Length),
    Length > 0,
    Index is random(Length).

%! random_permutation(?List, ?Shuffled) is det.
%  Shuffled is List in a random order; either may be given.
random_permutation(List, Shuffled) :-
    (   \+ is_list(List), is_list(Shuffled)
    ->  shuffle(Shuffled, List)
    ;   must_be(list, List),
        shuffle(List, Shuffled)
    ).

shuffle(List, Shuffled) :-
    random_keys(List, Keyed),
    keysort(Keyed, Sorted),
    pairs_values(Sorted, Shuffled).

random_keys([], []).
random_keys([X|Xs], [Key-X|Keyed]) :- Key is random_float, random_keys(Xs, Keyed).

%! random_subseq(?List, ?Chosen, ?Rest) is semidet.
%  Each element of List goes at random to Chosen or to Rest; given those two, List interleaves them.
random_subseq(List, Chosen, Rest) :-
    (   \+ is_list(List), is_list(Chosen), is_list(Rest)
    ->  length(Chosen, Left),
        length(Rest, Right),
        interleave(Left, Right, List, Chosen, Rest)
    ;   deal(List, Chosen, Rest)
    ).

deal([], [], []).
deal([X|Xs], Chosen, Rest) :-
    (   maybe
    ->  Chosen = [X|More], deal(Xs, More, Rest)
    ;   Rest = [X|More], deal(Xs, Chosen, More)
    ).

interleave(Left, Right, List, Chosen, Rest) :-
    (   Left + Right =:= 0
    ->  List = []
    ;   random(Left + Right) < Left
    ->  List = [X|Xs], Chosen = [X|More], Fewer is Left - 1,
        interleave(Fewer, Right, Xs, More, Rest)
    ;   List = [X|Xs], Rest = [X|More], Fewer is Right - 1,
        interleave(Left, Fewer, Xs, Chosen, More)
    ).

%! random_numlist(+Probability, +Low, +High, -List) is det.
%  List holds each integer from Low to High with Probability.
random_numlist(Probability, Low, High, List) :-
    must_be(between(0.0, 1.0), Probability),
    findall(X, ( between(Low, High, X), random_float < Probability ), List).

%! randset(+K, +N, -Set) is semidet.
%  Set is an ordered set of K random integers from 1 to N.
randset(K, N, Set) :-
    must_be(nonneg, K),
    K =< N,
    (   K * 8 < N
    ->  sparse_sample(K, N, [], Set)
    ;   dense_sample(K, N, [], Set)
    ).

% Draws as many as are missing until there are no repeats; few are, as K is far below N.
sparse_sample(K, N, Set0, Set) :-
    length(Set0, Size),
    (   Size =:= K
    ->  Set = Set0
    ;   Missing is K - Size,
        findall(X, ( between(1, Missing, _), X is random(N) + 1 ), Drawn, Set0),
        sort(Drawn, Set1),
        sparse_sample(K, N, Set1, Set)
    ).

dense_sample(K, N, Set0, Set) :-
    (   K =:= 0
    ->  Set = Set0
    ;   Below is N - 1,
        (   ( K =:= N ; random_float * N < K )
        ->  Fewer is K - 1,
            dense_sample(Fewer, Below, [N|Set0], Set)
        ;   dense_sample(K, Below, Set0, Set)
        )
    ).

%! randseq(+K, +N, -List) is semidet.
%  List holds K different random integers from 1 to N, in a random order.
randseq(K, N, List) :-
    randset(K, N, Set),
    shuffle(Set, List).
