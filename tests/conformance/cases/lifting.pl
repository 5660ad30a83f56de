% Closures and goals that the compiler turns into predicates of their own. They must be in clauses.
:- use_module(library(apply)).
:- use_module(library(yall)).

n(1). n(2). n(3).
pair(a, 1). pair(b, 2). pair(a, 3). pair(b, 1).
wrap(Tag, X, Tag-X).
weigh(W, X, Y, S0, S) :- S is S0 + W * X * Y.
other:wrap(_, X, other(X)).
mine:maplist(_, mine).
mine:(asks(X) :- maplist(n, X)).

run(choices, L) :- length(L, 2), maplist(n, L).
run(open_list, L) :- once((maplist(=(x), L), L = [_, _])).
run(carried, T-L) :- maplist(wrap(f(T)), [1, 2], L), T = t.
run(backwards, L) :- maplist(wrap(k), L, [k-1, k-2]).
run(qualified, L) :- maplist(other:wrap(k), [1], L).
run(nested, L) :- maplist(maplist(wrap(k)), [[1], [2, 3]], L).
run(folded, S) :- foldl(weigh(2), [1, 2], [3, 4], 0, S).
run(in_line, L-M) :- maplist(succ, L, [1, 2]), maplist(is, M, [1 + 1, 2 * 3]).
run(filters, [A, B, C, D]) :-
    include(<(1), [1, 2, 3], A), exclude(==(2), [1, 2], B), partition(n, [0, 1], C, D).
run(converted, L) :- convlist(pair, [a, c, b], L).
run(construct, x) :- maplist(;(!), [true]).
run(missing, x) :- maplist(nowhere(1), [a]).
run(no_list, x) :- maplist(n, [1|a]).
run(lambda, L) :- maplist([X, Y]>>(n(Y), Y > X), [1, 2], L).
run(lambda_cut, L) :- ( maplist([_, Y]>>(n(Y), !), [1, 2], L) ; L = after ).
run(lambda_pattern, L) :- maplist([K-V, V-K]>>true, [a-1, b-2], L).
run(lambda_spare, L) :- maplist([X]>>wrap(X, X), [1, 2], L).
run(lambda_free, F-L) :- maplist({F}/[X, X-F]>>(F = 1), [a, b], L).
run(lambda_locals, L) :- foldl([X, A, [Z|A]]>>(Y is X * X, Z = Y-_), [1, 2], [], L).
run(own_definition, X) :- mine:asks(X).
run(caught, X-Y) :- catch((n(X), X > 1, throw(at(X))), at(Z), (Y is Z + 1 ; Y = 0)).
run(cut_is_local, X) :- ( catch((n(X), !), _, true) ; X = after ).
run(late_cut, X) :- G = !, catch((n(X), G), _, true).
run(not_a_body, x) :- catch((fail, 1), error(type_error(_, _), _), true).
run(bag_order, K-V-L) :- bagof(X, (pair(K, V), n(X), X < V), L).
run(bag_quantified, K-L) :- setof(X, V^W^(pair(K, V), W = V, n(X), X =< V), L).
run(late_quantifier, L) :- G = V^pair(K, V), setof(K, G, L).
run(counted, C) :- aggregate_all(count, (n(X), \+ X = 2), C).
run(cleaned, X) :- setup_call_cleanup((write(a), write(b)), (n(X), X > 2), (write(c) ; true)).

case(Name, run(Name, _)) :- clause(run(Name, _), _).
