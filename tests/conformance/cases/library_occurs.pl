case(subterms_come_from_the_left, sub_term(_, f(a, g(_), [1], h()))).
case(containing_unifies, contains_term(f(_), g(a, f(1), f(2)))).
case(containing_a_variable, (member(V, [X, _]), contains_var(V, f(g(X))))).
case(free_of_a_term, (member(T, [f(a), f(b), f(_)]), free_of_term(a, T))).
case(free_of_a_variable, (member(T, [f(X), f(_)]), free_of_var(X, T))).
case(each_place_of_a_variable, sub_var(X, f(X, _, X))).
case(counting_by_unification, occurrences_of_term(a, f(a, _, g(a), b), _)).
case(counting_by_identity, occurrences_of_var(X, f(a, X, g(X), _), _)).
case(shared_variables, (S = g(_, Y), sub_term_shared_variables(S, f(S, Y, _), _))).
