scaled(Factor, Xs, Ys) :- maplist({Factor}/[X, Y]>>(Y is X * Factor), Xs, Ys).

case(parameters_are_bound, call([X, Y]>>(Y is X + 1), 1, _)).
case(other_variables_are_copied, call([X]>>(X = _), 1)).
case(bound_variables_are_seen, (Y = 2, call([X, Z]>>(Z is X + Y), 1, _))).
case(free_variables_are_shared, call({Y}/[X]>>(X = Y), 1)).
case(no_free_variables, call({}/[X]>>(X = _), 1)).
case(lambdas_in_a_clause, scaled(3, [1, 2], _)).
case(extra_arguments_are_added, call([X]>>succ(X), 1, _)).
case(seven_arguments, call([A, B, C, D, E, F, [A, B, C, D, E, F]]>>true, 1, 2, 3, 4, 5, 6, _)).
case(no_arguments, {X}/[]>>(X = 1, _ = 2)).
case(parameters_are_patterns, include([a-_]>>true, [a-1, b-2, a-3], _)).
case(lambdas_backtrack, call([X]>>member(X, [1, 2]), _)).
case(a_cut_is_local, (member(Y, [1, 2]), call([X]>>(!, X > 0), Y))).
case(lambdas_nest, maplist([Row, Out]>>maplist([X, Y]>>(Y is -X), Row, Out), [[1, 2], [3]], _)).
case(too_many_parameters, catch(call([_, _]>>true, 1), error(domain_error(_, _), _), true)).
case(parameters_must_be_a_list, call(foo>>true, 1)).
case(parameters_must_be_bound, call(_>>true, 1)).
case(free_must_be_in_braces, call([_]/[_]>>true, 1)).
case(free_must_be_bound, call(_/[_]>>true, 1)).
case(the_body_must_be_callable, call([_]>>3, 1)).
case(free_without_parameters, {X}/(X = 1, _ = 2)).
case(free_with_arguments, call({}/plus(1), 2, _)).
case(is_lambda_checks_the_form,
     (member(L, [[X]>>a, {X}/[]>>a, X/[]>>a, {X}/a, foo>>a, []>>_, []>>3, _]), is_lambda(L))).
case(lambda_calls_with_a_count, lambda_calls([X, Y]>>foo(X, Y), 3, _)).
case(lambda_calls_with_arguments, lambda_calls({Z}/[X]>>foo(X, Z), [a, b], _)).
case(lambda_calls_of_a_call, lambda_calls(/({X}, foo(X), a, b), _)).
case(lambda_calls_of_another_term, lambda_calls(foo, _)).

% Lambdas written in a clause are compiled, and must still behave as if they were copied.
compiled(outer_variable_is_copied, Y) :- maplist([X]>>(X = Y), [1, 2]).
compiled(outer_value_is_seen, L) :- N = f(1), maplist([X, X-N]>>true, [a, b], L).
compiled(partial_value_is_copied, T-L) :- T = f(_), maplist([X, T]>>(T = f(X)), [1, 2], L).
compiled(free_variable_is_shared, Y) :- maplist({Y}/[X]>>(X = Y), [1, 1]).
compiled(free_variable_inside_an_outer_one, V-L) :-
    T = f(V, _), maplist({V}/[T]>>(V = 1), L), L = [_, _], !.
compiled(bound_parameter_is_a_pattern, L) :- X = 2, include([X]>>true, [1, 2, 3], L).
compiled(names_are_reused, A-B) :- call([X, Y]>>(Y = X), 1, A), call([X, Y]>>(Y = X), 2, B).
compiled(free_in_one_lambda_only, X-L) :- call({X}/[X]>>true, 1), include([X]>>true, [1, 2], L).
compiled(spare_arguments, S) :- foldl([X]>>plus(X), [1, 2], 0, S).
compiled(nested, L) :- maplist([R, S]>>maplist([X, R-X]>>true, R, S), [[1, 2], [3]], L).
compiled(cut, X-Y) :- member(X, [1, 2]), call([Z]>>(member(Z, [a, b]), !), Y).
compiled(variable_body, R) :- G = member(R, [1, 2]), call({R}/[]>>G).
compiled(empty_list_needs_no_body, ok) :- maplist([_]>>(true, 3), []).
compiled(in_a_branch, L) :- ( N = 1 ; N = 2 ), maplist([X, Y]>>(Y is X + N), [1], L).

case(compiled_lambdas, compiled(_, _)).
case(a_clause_shows_its_lambda, clause(scaled(_, _, _), _)).
