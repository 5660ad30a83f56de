% The standard order of terms, and sorting.
sample([ f(b), 1, b, "b", 1.0, [], '[]', [a], g(a), f(a, a), 0.5, 1r2, -1, 'B', '', "", é, z, f(),
         100000000000000000000, 1.0e20, -100000000000000000000, 1152921504606846976, 0, 0.0, -0.0,
         [a|b], a-b, {a}, {}, f(1), f(1.0), "a", ab, a, 1.0Inf, -1.0Inf ]).
by_length(Order, A, B) :- atom_length(A, X), atom_length(B, Y), compare(Order, X, Y).

case(msort, (sample(L), msort(L, _))).
case(sort, (sample(L), append(L, L, Twice), sort(Twice, _))).
case(every_pair, (sample(L), member(A, L), findall(O, (member(B, L), compare(O, A, B)), _))).
case(operators, (member(A-B, [1-2, 2-1, a-a, 1-1.0]), findall(Op, (member(Op, [==, \==, @<, @>, @=<, @>=]), call(Op, A, B)), _))).
case(variable_first, msort([a, 1, _, f(_)], _)).
case(variables_differ, (X \== Y, X == X, X = Y, X == Y)).
case(variables_keep_their_order, \+ \+ (T = f(X, Y), compare(O, X, Y), garbage_collect, T = f(A, B), compare(O, A, B))).
case(not_a_number, (X is nan, msort([1, X, -1.0Inf, 0.0], _), X == X, X = X)).
case(large_integer_and_float, compare(_, 9007199254740993, 9007199254740992.0)).
case(arguments_left_to_right, compare(_, f(g(1), 2), f(g(2), 1))).
case(compare_bound, compare(<, 1, 2)).
case(cyclic_equal, \+ \+ (X = f(X), Y = f(f(Y)), X == Y)).
case(cyclic_different, \+ \+ (X = f(X, a), Y = f(Y, b), X \== Y)).
case(sort_empty, sort([], _)).
case(sort_same_variable, sort([X, a, X], _)).
case(sort_partial_result, sort([b, a], [_|_])).
case(sort_key(Key, Order), sort(Key, Order, [f(2, a), f(1, b), f(2, c), f(1, b), f(3, a)], _)) :-
    member(Key, [0, 1, 2]),
    member(Order, [@<, @=<, @>, @>=]).
case(sort_key_path, sort([1, 1], @<, [f(g(2)), f(g(1))], _)).
case(keysort_stable, keysort([b-1, a-2, b-0, a-1, a-2], _)).
case(keysort_long, (findall(K-N, (between(1, 200, N), K is N * 37 mod 11), L), keysort(L, _))).
case(predsort_drops_equals, predsort(by_length, [ccc, a, bb, b], _)).
case(variant(N), A =@= B) :-
    nth1(N, [f(X, Y)-f(Y, X), f(X, X)-f(X, Y), f(X, Y)-f(Z, Z), X-Y, X-a, 1-1.0, f(X, Y, X)-f(Y, Z, Y)], A-B).
case(not_variant, f(_) \=@= g(_)).
case(variant_cyclic, \+ \+ (X = f(X, _), Y = f(Y, _), X =@= Y)).
case(sort_cyclic_list, \+ \+ (L = [b, a|L], catch(msort(L, _), error(type_error(_, _), _), true))).
case(error(N), Goal) :-
    nth1(N, [ compare(a, 1, 2), compare(1, 1, 2), sort(_, _), sort([a|_], _), sort(a, _),
              sort([a|b], _), msort(_, _), msort(a, _), sort([a], b), keysort(_, _), keysort([_], _),
              keysort([a], _), keysort([a-1|_], _), sort(_, @<, [], _), sort(1.0, @<, [f(a)], _),
              sort(-1, @<, [], _), sort(0, foo, [], _), sort(0, _, [], _), sort(1, @<, [a, b], _),
              sort(2, @<, [f(a), f(b)], _), sort(1, @<, [_, _], _)
            ], Goal).
