% Unifying, testing, building and taking apart terms.
sample([_, a, [], '[]', {}, "s", 1, -1, 100000000000000000000, 1.5, 1r3, f(_), f(a), f(), [a], [a|_], [a|b]]).

case(type(Test), (sample(L), findall(X, (member(X, L), call(Test, X)), _))) :-
    member(Test, [ var, nonvar, atom, number, atomic, compound, callable, is_list, string, integer,
                   float, rational, ground, acyclic_term, cyclic_term ]).
case(unify_pairs, (sample(L), member(A, L), findall(B, (member(B, L), A = B), _))).
case(unify_chain, f(_, Y, Z) = f(Y, Z, g(W, W))).
case(unify_cyclic, \+ \+ (X = f(X), Y = f(f(Y)), X = Y)).
case(unify_cyclic_fails, \+ (X = f(X, a), Y = f(Y, b), X = Y)).
case(unify_cyclic_lists, \+ \+ (X = [a|X], Y = [a, a|Y], X = Y)).
case(not_unifiable_binds_nothing, f(X, b, X) \= f(a, _, c)).
case(occurs_direct, unify_with_occurs_check(X, f(X))).
case(occurs_indirect, unify_with_occurs_check(f(X, Y), f(g(Y), g(X)))).
case(occurs_none, unify_with_occurs_check(f(X, g(_)), f(g(_), X))).
case(occurs_in_list, unify_with_occurs_check(X, [a|X])).
case(decided, (member(A-B, [a-a, a-b, X-X, _-a, f(X, a)-f(_, b)]), ?=(A, B))).
case(subsumes(N), subsumes_term(A, B)) :-
    nth1(N, [f(_)-f(a), f(a)-f(_), f(X, X)-f(_, _), f(_, _)-f(X, X), X-f(X), g(X)-g(X)], A-B).
case(functor_of, (sample([_|L]), member(T, L), T \== f(), functor(T, _, _))).
case(functor_builds, (member(N/A, [f/2, f/0, 1/0, 1.5/0, "s"/0, []/0, '[|]'/2]), functor(_, N, A))).
case(functor_list_is_a_list, (functor(T, '[|]', 2), T = [a|b])).
case(functor_wide, \+ \+ (functor(T, f, 5000), arg(5000, T, x), functor(T, _, 5000))).
case(arg, arg(2, f(a, b), _)).
case(arg_enumerates, arg(_, f(a, b, a), a)).
case(arg_list, arg(_, [a, b], _)).
case(arg_outside, (member(N, [0, 3, -1, 100000000000000000000]), arg(N, f(a, b), _))).
case(univ_of, (sample([_|L]), member(T, L), T \== f(), T =.. _)).
case(univ_builds, (member(L, [[f, a, _], [a], [1], ["s"], ['[|]', a, []]]), _ =.. L)).
case(univ_partial, f(a, b) =.. [_|_]).
case(compound_name_arity, (compound_name_arity(f(), _, _), compound_name_arity(_, g, 0), compound_name_arity(_, g, 2))).
case(compound_name_arguments, (compound_name_arguments([a], _, _), compound_name_arguments(_, g, []))).
case(copy, copy_term(f(X, _, X, 1.5, "s"), _)).
case(copy_onto, copy_term(X + _, a + X)).
case(copy_cyclic, \+ \+ (X = f(X, V), copy_term(X, Y), Y = f(f(_, A), B), A == B, A \== V)).
case(copy_keeps_sharing, \+ \+ (foldl([_, A, f(A, A)]>>true, `abcdefghijklmnopqrstuvwxyzabcdefghijklmn`, _, T), copy_term(T, C), term_variables(C, [_]), \+ ground(C), acyclic_term(C), T =@= C, T = C)).
case(duplicate, (T = f(a), duplicate_term(T, D), setarg(1, D, b))).
case(variables, term_variables(f(X, g(_, X), [_|_]), _)).
case(variables_tail, term_variables(f(_), _, _)).
case(variables_cyclic, \+ \+ (X = f(X, V), term_variables(X, L), L == [V])).
case(cyclic_tests, \+ \+ (X = [a|X], cyclic_term(X), ground(X), \+ is_list(X))).
case(setarg, (T = f(a, b), setarg(1, T, g(_)))).
case(setarg_backtracks, (T = f(a), (setarg(1, T, b), setarg(1, T, c) ; true))).
case(setarg_list, (T = [a], setarg(2, T, [b]))).
case(setarg_outside, setarg(2, f(a), b)).
case(nb_setarg_survives, (T = f(a), (length(L, 2), nb_setarg(1, T, g(L, 1.5)), fail ; length(_, 9)))).
case(nb_setarg_accumulates, (T = f([]), (between(1, 9, N), arg(1, T, L), nb_setarg(1, T, [N|L]), fail ; true))).
case(same_term, (T = f(_), same_term(T, T), \+ same_term(T, f(_)))).
case(numbervars, numbervars(f(X, _, X), 3, _)).
case(length_of, length([a, b], _)).
case(length_builds, length(_, 2)).
case(length_extends, length([a|_], 3)).
case(length_too_long, length([a, b|_], 1)).
case(length_enumerates, (length([a|_], N), (N > 3 -> ! ; true))).
case(length_cyclic, \+ \+ (L = [a|L], catch(length(L, _), error(type_error(_, _), _), true))).
case(error(N), Goal) :-
    nth1(N, [ functor(_, _, 1), functor(_, f, _), functor(_, f, a), functor(_, f(a), 1),
              functor(_, f(a), 0), functor(_, 1, 1), functor(_, f, -1), functor(f(), _, _),
              arg(_, _, _), arg(1, a, _), arg(a, f(a), _), arg(1.0, f(a), _),
              _ =.. _, _ =.. [], _ =.. [f|_], _ =.. [_, a], _ =.. [f(a), b], _ =.. [1, a], _ =.. a,
              _ =.. [f|a], _ =.. [f(a)], f(a) =.. a, f() =.. _,
              compound_name_arity(a, _, _), compound_name_arity(_, _, 1),
              compound_name_arguments(a, _, _), compound_name_arguments(_, f, _),
              setarg(_, f(a), b), setarg(1, a, b), setarg(-1, f(a), b), nb_setarg(a, f(a), b),
              length(a, _), length([a|b], _), length(_, a), length(_, -1), length([a], -1),
              length([], 0.0), length(L, L), numbervars(_, a, _), term_variables(f(_), a)
            ], Goal).
