% Relations on lists, and on lists taken as sets.
%
% Many programs copy member/2 or select/3 from a textbook. The ones here give the same answers
% but look one element ahead, so that the last answer leaves no choice point.

:- module(lists,
          [ append/2, append/3, clumped/2, delete/3, flatten/2, intersection/3, is_set/1, last/2,
            list_to_set/2, max_list/2, max_member/2, max_member/3, member/2, min_list/2,
            min_member/2, min_member/3, nextto/3, nth0/3, nth0/4, nth1/3, nth1/4, numlist/3,
            permutation/2, prefix/2, proper_length/2, reverse/2, same_length/2, select/3,
            select/4, selectchk/3, selectchk/4, subset/2, subtract/3, sum_list/2, union/3
          ]).

:- meta_predicate max_member(2, -, +), min_member(2, -, +).

%! member(?Element, ?List) is nondet.
%  Element is in List.
member(X, [First|Rest]) :- member_(Rest, X, First).

member_(_, X, X).
member_([Next|Rest], X, _) :- member_(Rest, X, Next).

%! append(?Front, ?Back, ?List) is nondet.
%  List is Front followed by Back.
append([], Back, Back).
append([X|Front], Back, [X|List]) :- append(Front, Back, List).

%! append(+Lists, ?List) is nondet.
%  List is all of Lists, joined.
append(Lists, List) :-
    need_list(Lists),
    join(Lists, List).

join([], []).
join([Front|Lists], List) :-
    append(Front, Back, List),
    join(Lists, Back).

%! prefix(?Front, ?List) is nondet.
%  List starts with Front.
prefix(Front, List) :- append(Front, _, List).

%! select(?Element, ?List, ?Rest) is nondet.
%  Rest is List without one occurrence of Element.
select(X, [First|List], Rest) :- select_(List, First, X, Rest).

select_(List, X, X, List).
select_([Next|List], First, X, [First|Rest]) :- select_(List, Next, X, Rest).

%! selectchk(?Element, ?List, ?Rest) is semidet.
%  Rest is List without the first element that unifies with Element.
selectchk(X, [First|List], Rest) :-
    (   X = First
    ->  Rest = List
    ;   Rest = [First|Rest1],
        selectchk(X, List, Rest1)
    ).

%! select(?X, ?Xs, ?Y, ?Ys) is nondet.
%  Ys is Xs with one occurrence of X replaced by Y.
select(X, Xs, Y, Ys) :- replace(Xs, X, Y, Ys).

replace([X|Rest], X, Y, [Y|Rest]).
replace([Other|Xs], X, Y, [Other|Ys]) :- replace(Xs, X, Y, Ys).

%! selectchk(?X, ?Xs, ?Y, ?Ys) is semidet.
%  The first answer of select/4.
selectchk(X, Xs, Y, Ys) :- replace(Xs, X, Y, Ys), !.

%! nextto(?X, ?Y, ?List) is nondet.
%  Y directly follows X in List.
nextto(X, Y, [X, Y|_]).
nextto(X, Y, [_|List]) :- nextto(X, Y, List).

%! delete(+List, @Pattern, -Rest) is det.
%  Rest is List without the elements that would unify with Pattern.
delete([], _, []).
delete([X|List], Pattern, Rest) :-
    (   X \= Pattern
    ->  Rest = [X|Rest1],
        delete(List, Pattern, Rest1)
    ;   delete(List, Pattern, Rest)
    ).

%! nth0(?Index, ?List, ?Element) is nondet.
%  Element is at Index in List, counting from 0.
nth0(Index, List, X) :- nth(Index, 0, List, X).

%! nth1(?Index, ?List, ?Element) is nondet.
%  Element is at Index in List, counting from 1.
nth1(Index, List, X) :- nth(Index, 1, List, X).

nth(Index, Base, List, X) :-
    (   integer(Index)
    ->  Skip is Index - Base,
        Skip >= 0,
        element_after(Skip, List, X)
    ;   var(Index)
    ->  List = [First|Rest],
        positions(Rest, First, X, Base, Index)
    ;   must_be(integer, Index)
    ).

element_after(Skip, List, X) :-
    (   Skip >= 8
    ->  List = [_, _, _, _, _, _, _, _|Rest],
        Skip1 is Skip - 8,
        element_after(Skip1, Rest, X)
    ;   near_element(Skip, List, X)
    ).

near_element(0, [X|_], X).
near_element(1, [_, X|_], X).
near_element(2, [_, _, X|_], X).
near_element(3, [_, _, _, X|_], X).
near_element(4, [_, _, _, _, X|_], X).
near_element(5, [_, _, _, _, _, X|_], X).
near_element(6, [_, _, _, _, _, _, X|_], X).
near_element(7, [_, _, _, _, _, _, _, X|_], X).

positions(_, X, X, Index, Index).
positions([Next|Rest], _, X, Here, Index) :-
    There is Here + 1,
    positions(Rest, Next, X, There, Index).

%! nth0(?Index, ?List, ?Element, ?Rest) is nondet.
%  Element is at Index in List, counting from 0, and Rest holds the others.
nth0(Index, List, X, Rest) :- nth(Index, 0, nonneg, List, X, Rest).

%! nth1(?Index, ?List, ?Element, ?Rest) is nondet.
%  Element is at Index in List, counting from 1, and Rest holds the others.
nth1(Index, List, X, Rest) :- nth(Index, 1, positive_integer, List, X, Rest).

nth(Index, Base, Type, List, X, Rest) :-
    (   var(Index)
    ->  removals(List, X, Rest, Base, Index)
    ;   integer(Index), Index >= Base
    ->  remove_at(Base, Index, List, X, Rest)
    ;   must_be(Type, Index)
    ).

removals([X|Rest], X, Rest, Index, Index).
removals([Other|List], X, [Other|Rest], Here, Index) :-
    There is Here + 1,
    removals(List, X, Rest, There, Index).

remove_at(Here, Index, [First|List], X, Rest) :-
    (   Here =:= Index
    ->  X = First,
        Rest = List
    ;   Rest = [First|Rest1],
        There is Here + 1,
        remove_at(There, Index, List, X, Rest1)
    ).

%! last(?List, ?Last) is nondet.
%  Last is the last element of List.
last([First|Rest], Last) :- last_(Rest, First, Last).

last_([], Last, Last).
last_([Next|Rest], _, Last) :- last_(Rest, Next, Last).

%! proper_length(@List, -Length) is semidet.
%  List is a complete list of Length elements.
proper_length(List, Length) :-
    is_list(List),
    length(List, Count),
    Length = Count.

%! same_length(?Xs, ?Ys) is nondet.
%  Xs and Ys are equally long.
same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).

%! reverse(?List, ?Reversed) is nondet.
%  Reversed has the elements of List in the opposite order.
reverse(List, Reversed) :-
    (   var(Reversed)
    ->  true
    ;   same_length(List, Reversed)
    ),
    reverse_onto(List, [], Reversed).

reverse_onto([], Reversed, Reversed).
reverse_onto([X|List], Seen, Reversed) :- reverse_onto(List, [X|Seen], Reversed).

%! permutation(?Xs, ?Ys) is nondet.
%  Ys has the elements of Xs in some order.
permutation(Xs, Ys) :-
    '$skip_list'(_, Xs, XEnd),
    '$skip_list'(_, Ys, YEnd),
    (   ( var(XEnd) ; XEnd == [] ), ( var(YEnd) ; YEnd == [] )
    ->  same_length(Xs, Ys),
        permute(Xs, Ys)
    ;   must_be(list, Xs),
        must_be(list, Ys)
    ).

permute([], []).
permute([First|Xs], [Y|Ys]) :-
    select_(Xs, First, Y, Rest),
    permute(Rest, Ys).

%! flatten(+Nested, -Flat) is det.
%  Flat holds the leaves of the nested lists, in order.
flatten(Nested, Flat) :-
    leaves(Nested, Leaves, []),
    Flat = Leaves.

leaves(Term, Leaves, Tail) :-
    (   var(Term)
    ->  Leaves = [Term|Tail]
    ;   Term = [First|Rest]
    ->  leaves(First, Leaves, Middle),
        leaves(Rest, Middle, Tail)
    ;   Term == []
    ->  Leaves = Tail
    ;   Leaves = [Term|Tail]
    ).

%! clumped(+Items, -Runs) is det.
%  Runs has a pair Item-Count for each run of identical items.
clumped([], []).
clumped([X|Items], [X-Count|Runs]) :- clump(Items, X, 1, Count, Runs).

clump([], _, Count, Count, []).
clump([Y|Items], X, Seen, Count, Runs) :-
    (   X == Y
    ->  Seen1 is Seen + 1,
        clump(Items, X, Seen1, Count, Runs)
    ;   Count = Seen,
        Runs = [Y-Count1|Runs1],
        clump(Items, Y, 1, Count1, Runs1)
    ).

%! max_member(-Max, +List) is semidet.
%  Max is the last element of List in the standard order of terms.
max_member(Max, List) :-
    need_list(List, max_member(Max, List)),
    List = [First|Rest],
    latest(Rest, First, Max).

latest([], Max, Max).
latest([X|Xs], Best, Max) :- ( X @> Best -> latest(Xs, X, Max) ; latest(Xs, Best, Max) ).

%! min_member(-Min, +List) is semidet.
%  Min is the first element of List in the standard order of terms.
min_member(Min, List) :-
    need_list(List, min_member(Min, List)),
    List = [First|Rest],
    earliest(Rest, First, Min).

earliest([], Min, Min).
earliest([X|Xs], Best, Min) :- ( X @< Best -> earliest(Xs, X, Min) ; earliest(Xs, Best, Min) ).

%! max_member(:AtMost, -Max, +List) is semidet.
%  Max is the greatest element of List, where call(AtMost, A, B) means that A is at most B.
max_member(AtMost, Max, List) :-
    need_list(List, max_member(AtMost, Max, List)),
    List = [First|Rest],
    greatest(Rest, AtMost, First, Max).

greatest([], _, Max, Max).
greatest([X|Xs], AtMost, Best, Max) :-
    (   call(AtMost, X, Best)
    ->  greatest(Xs, AtMost, Best, Max)
    ;   greatest(Xs, AtMost, X, Max)
    ).

%! min_member(:AtMost, -Min, +List) is semidet.
%  Min is the least element of List, where call(AtMost, A, B) means that A is at most B.
min_member(AtMost, Min, List) :-
    need_list(List, min_member(AtMost, Min, List)),
    List = [First|Rest],
    least(Rest, AtMost, First, Min).

least([], _, Min, Min).
least([X|Xs], AtMost, Best, Min) :-
    (   call(AtMost, Best, X)
    ->  least(Xs, AtMost, Best, Min)
    ;   least(Xs, AtMost, X, Min)
    ).

%! sum_list(+Numbers, -Sum) is det.
%  Sum is the sum of Numbers.
sum_list(Numbers, Sum) :-
    need_list(Numbers, sum_list(Numbers, 0, Sum)),
    total(Numbers, 0, Sum).

total([], Sum, Sum).
total([X|Xs], Sum0, Sum) :- Sum1 is Sum0 + X, total(Xs, Sum1, Sum).

%! max_list(+Numbers, -Max) is semidet.
%  Max is the largest of Numbers.
max_list(Numbers, Max) :-
    need_list(Numbers, max_list(Numbers, Max)),
    Numbers = [First|Rest],
    largest(Rest, First, Max).

largest([], Max, Max).
largest([X|Xs], Max0, Max) :- Max1 is max(Max0, X), largest(Xs, Max1, Max).

%! min_list(+Numbers, -Min) is semidet.
%  Min is the smallest of Numbers.
min_list(Numbers, Min) :-
    need_list(Numbers, min_list(Numbers, Min)),
    Numbers = [First|Rest],
    smallest(Rest, First, Min).

smallest([], Min, Min).
smallest([X|Xs], Min0, Min) :- Min1 is min(Min0, X), smallest(Xs, Min1, Min).

%! numlist(+Low, +High, -List) is semidet.
%  List holds the integers from Low to High, of which there is at least one.
numlist(Low, High, List) :-
    must_be(integer, Low),
    must_be(integer, High),
    Low =< High,
    count_up(Low, High, List).

count_up(Low, High, [Low|List]) :-
    (   Low < High
    ->  Next is Low + 1,
        count_up(Next, High, List)
    ;   List = []
    ).

%! is_set(@List) is semidet.
%  List is a complete list in which no two elements are identical.
is_set(List) :-
    is_list(List),
    sort(List, Distinct),
    same_length(List, Distinct).

%! list_to_set(+List, -Set) is det.
%  Set is List with only the first of any identical elements.
list_to_set(List, Set) :-
    need_list(List),
    numbered(List, 0, Numbered),
    sort(1, @<, Numbered, Firsts),
    sort(2, @<, Firsts, InOrder),
    unnumbered(InOrder, Set).

numbered([], _, []).
numbered([X|Xs], N, [X-N|Pairs]) :- N1 is N + 1, numbered(Xs, N1, Pairs).

unnumbered([], []).
unnumbered([X-_|Pairs], [X|Xs]) :- unnumbered(Pairs, Xs).

%! intersection(+Xs, +Ys, -Both) is det.
%  Both holds the elements of Xs that unify with one of Ys.
intersection(Xs, Ys, Both) :-
    need_list(Xs, intersection(Xs, Ys, Both)),
    present(Xs, Ys, Both).

present([], _, []).
present([X|Xs], Ys, Both) :-
    (   memberchk(X, Ys)
    ->  Both = [X|Both1],
        present(Xs, Ys, Both1)
    ;   present(Xs, Ys, Both)
    ).

%! union(+Xs, +Ys, -Union) is det.
%  Union is the elements of Xs that unify with none of Ys, followed by Ys.
union(Xs, Ys, Union) :-
    need_list(Xs, union(Xs, Ys, Union)),
    absent(Xs, Ys, Union, Ys).

%! subtract(+Xs, +Ys, -Rest) is det.
%  Rest holds the elements of Xs that unify with none of Ys.
subtract(Xs, Ys, Rest) :-
    need_list(Xs, subtract(Xs, Ys, Rest)),
    absent(Xs, Ys, Rest, []).

absent([], _, Tail, Tail).
absent([X|Xs], Ys, Rest, Tail) :-
    (   memberchk(X, Ys)
    ->  absent(Xs, Ys, Rest, Tail)
    ;   Rest = [X|Rest1],
        absent(Xs, Ys, Rest1, Tail)
    ).

%! subset(+Xs, +Ys) is semidet.
%  Each element of Xs unifies with one of Ys.
subset(Xs, Ys) :-
    need_list(Xs, subset(Xs, Ys)),
    all_present(Xs, Ys).

all_present([], _).
all_present([X|Xs], Ys) :- memberchk(X, Ys), all_present(Xs, Ys).

need_list(List) :- ( is_list(List) -> true ; must_be(list, List) ).

% Where SWI-Prolog matches a list by single-sided unification, anything else raises this error.
need_list(List, Call) :- ( is_list(List) -> true ; existence_error(matching_rule, lists:Call) ).
