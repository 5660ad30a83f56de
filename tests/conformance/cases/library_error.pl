sample(X) :-
    member(X, [_, a, ab, [], 0, 1, -1, 2.0, 1r2, "s", f(a), f(_), [a], [1], [a|_], [_], [a|b], a-b,
               true, utf8]).

verdict(Type, X, Verdict) :-
    catch(( must_be(Type, X), Verdict = ok ), error(Verdict, _), true).

verdicts(Type, Verdicts) :- findall(V, ( sample(X), verdict(Type, X, V) ), Verdicts).

case(simple_types,
     (member(T, [any, atom, atomic, boolean, callable, compound, constant]), verdicts(T, _))).
case(variable_types,
     (member(T, [var, nonvar, ground, pair, symbol, cyclic, acyclic]), verdicts(T, _))).
case(number_types, (member(T, [integer, float, number, rational, nonneg]), verdicts(T, _))).
case(signed_types, (member(T, [positive_integer, negative_integer]), verdicts(T, _))).
case(text_types, (member(T, [char, chars, code, codes, string, text, stream]), verdicts(T, _))).
case(list_types,
     (member(T, [list, proper_list, list_or_partial_list, list(atom)]), verdicts(T, _))).
case(range_types, (member(T, [between(1, 3), between(1.0, 3.0), between(1, inf)]), verdicts(T, _))).
case(enumerated_types, verdicts(oneof([a, 1]), _)).
case(an_unknown_type, must_be(colour, red)).
case(an_unbound_type, must_be(_, red)).
case(is_of_type_fails_quietly, (sample(X), is_of_type(list(integer), X))).
case(is_of_type_of_an_unknown_type, is_of_type(colour, red)).
case(current_type_gives_a_test, current_type(atom, _, _)).
case(type_error_is_raised, type_error(integer, a)).
case(domain_error_is_raised, domain_error(positive, 0)).
case(existence_error_is_raised, existence_error(key, a)).
case(existence_error_names_a_collection, existence_error(key, a, [b])).
case(permission_error_is_raised, permission_error(open, door, 7)).
case(instantiation_error_is_raised, instantiation_error(_)).
case(uninstantiation_error_is_raised, uninstantiation_error(a)).
case(representation_error_is_raised, representation_error(max_arity)).
case(resource_error_is_raised, catch(resource_error(patience), error(Formal, _), Formal =.. _)).
case(syntax_error_is_raised, syntax_error(illegal_number)).
