swap(a, b).
unknown(X, ?) :- var(X).
atoms(X, Seen, [X|Seen]) :- atom(X).
numbered(X, N, N, Next) :- atom(X), Next is N + 1.

case(variants, (variant(f(A, B), f(B, A)), \+ variant(f(A, A), f(A, B)))).
case(subsumption, (subsumes_chk(f(_), f(a)), subsumes(g(_), g(b)), \+ subsumes(a, _))).
case(the_least_generalisation, term_subsumer(f(a, b, a, g(c, X)), f(d, b, d, g(e, X)), _)).
case(same_functor_builds,
     (same_functor(f(a), _), same_functor(_, g(a, b), _), same_functor(_, _, h, 1))).
case(same_functor_of_constants, (same_functor(a, _, _, _), same_functor(f(), _))).
case(other_functors, (same_functor(f(a), g(a)) ; same_functor(f(a), f) ; same_functor(a, f(a)))).
case(same_functor_needs_one, same_functor(_, _)).
case(mapargs_either_way,
     (mapargs(succ, f(1, 2), _), mapargs(succ, _, f(1, 2)), mapargs(succ, a, _))).
case(mapsubterms_skips_variables, mapsubterms(swap, f(a, _, [a, c]), _)).
case(mapsubterms_var_sees_variables, mapsubterms_var(unknown, f(a, _, [_]), _)).
case(foldsubterms_collects, foldsubterms(atoms, f(a, _, g(b), 1), [], _)).
case(foldsubterms_replaces, foldsubterms(numbered, f(a, _, g(b)), _, 0, _)).
case(repeats_are_factored,
     term_factorized(f(g(a), g(a), h(g(a)), h(g(a)), k(z(1)), k(z(1)), b, b), _, _)).
case(sizes, (member(T, [a, f(_, 1.0), f(a, "abc", [1]), "a longer string"]), term_size(T, _))).
case(a_shared_term_counts_once, (X = g(a), term_size(f(X, X), _))).
case(a_cyclic_term_has_a_hash,
     \+ \+ (X = f(X), Y = f(f(Y)), term_hash(X, A), term_hash(Y, B), integer(A), integer(B))).
