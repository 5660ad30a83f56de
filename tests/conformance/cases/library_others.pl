% The smaller libraries, and the rarer built-in predicates.
:- use_module(library(record)).
:- use_module(library(charsio)).
:- record point(x:integer=0, y).

p(1).
p(2).

case(record_fields, (make_point([y(a)], P), point_x(P, _), set_x_of_point(3, P, Q), point_data(_, Q, _))).
case(record_rest, make_point([z(1), x(2)], _, _)).
case(record_type, (default_point(P), set_x_of_point(a, P, _))).
case(record_test, (member(T, [point(1, _), point(a, b), f]), is_point(T))).
case(hashtable, \+ \+ (ht_new(T), foreach(between(1, 50, X), ht_put(T, X, X)), ht_del(T, 3, _),
                       ht_update(T, 4, 4, four), ht_size(T, S), ht_pairs(T, L), print(S-L))).
case(hashtable_backtracks, \+ \+ (ht_new(T), ( ht_put(T, a, 1), fail ; \+ ht_get(T, a, _) ))).
case(utf8, (phrase(utf8_codes([0x41, 0xE9, 0x7FF, 0x800, 0x20AC, 0x1F600]), B), phrase(utf8_codes(_), B), !)).
case(ctypes, (member(C, `a1 B.`), member(T, [is_alpha, is_digit, is_space, is_upper, is_period]), call(T, C))).
case(cases, upper_lower(_, 0'a)).
case(comma_list, (comma_list((a, (b, c), d), _), comma_list(_, [a, b]), semicolon_list((a ; b), _))).
case(heads, (pi_head(m:f/2, _), pi_head(g//1, _), pi_head(_, h(a)), most_general_goal(f(a), _))).
case(joins, (mkconj(true, a, _), mkconj(a, b, _), mkdisj(false, a, _), extend_goal(f(a), [b], _), !)).
case(charsio, format_to_chars("~w", [a], _)).
case(display, display('A'+[1])).
case(functor_4, (member(T, [a, 1, f(), f(x)]), functor(T, _, _, _))).
case(copy_term_4, (copy_term([X], f(X, Y, X), _, C), C = f(1, 2, _), Y == 2)).
case(singletons, term_singletons(f(X, _, g(X, _)), _)).
case(general, (member(T, [a, 1, f(_, _), f(X, X), [_, _], [_|_], f(a)]), is_most_general_term(T))).
case(nth_clause, \+ \+ (nth_clause(p(_), 2, R), clause(H, _, R), nth_clause(_, N, R), print(H-N))).
case(erased_twice, \+ \+ (assertz(t(a), R), erase(R), \+ erase(R), clause_property(R, erased))).
case(copy_clauses, (copy_predicate_clauses(p/1, copied/1), copied(_))).
case(mutex, with_mutex(m, with_mutex(m, p(_)))).
case(default_modules, default_module(fresh, _)).
