% A search works in slices, between which this query's budgets and strategy have their say.

:- module(search_handles, [result/2]).

:- '$load_builtins'(search).

%! result(+Open, -Result) is nondet.
%  Result is each of the search that the builtin call(Open, Search) opens.
result(Open, Result) :-
    setup_call_cleanup(call(Open, Search), next_result(Search, Result), '$close_search'(Search)).

next_result(Search, Result) :-
    repeat,
    '$next_result'(Search, Next),
    (   Next == end
    ->  !, fail
    ;   Result = Next
    ).
