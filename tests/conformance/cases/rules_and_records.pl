:- dynamic changing/1.

size(N, Size), N < 10 => Size = small.
size(_, Size) => Size = large.
shape(f(X, X), Kind) => Kind = twins.
shape(f(a, [_|_]), Kind) => member(Kind, [list, pair]).
shape([1, 2], Kind) => Kind = numbers.
shape("text", Kind) => member(Kind, [string, other]), !, true.
shape(X, Kind), X = g(Y), Y > 1 => Kind = big.
changing(a) => true.

looped(X, f(X)).
checked(Mode, Goal) :-
    setup_call_cleanup(set_prolog_flag(occurs_check, Mode), once(Goal), set_prolog_flag(occurs_check, false)).

case(guards_commit, (member(N, [1, 20]), size(N, _))).
case(the_body_unifies, size(1, large)).
case(heads_only_match, (member(T, [f(X, X), f(a, [b]), [1, 2], "text", g(2), f(_, _), f(a, _), [1|_], g(0), _]), catch(shape(T, _), _, true))).
case(rules_as_clauses, clause(size(_, _), _)).
case(rules_as_written, (member(H, [size(_, _), looped(_, _), checked(_, _)]), rule(H, _))).
case(rules_are_listed, listing(size/2, [variable_names(generated)])).
case(rules_are_asserted, (assertz((changing(f(X)) => write(X))), changing(f(1)), changing(g(0)))).
case(rules_do_not_mix, assertz(changing(b))).
case(rules_have_a_property, predicate_property(size(_, _), ssu)).
case(records_in_order, (recordz(k, 1), recorda(k, 0), recordz(k, f(_)), recorded(k, _))).
case(records_are_erased, (once(recorded(k, 1, R)), instance(R, _), erase(R), recorded(k, _))).
case(records_by_reference, (recordz(7, seven, R), recorded(_, _, R))).
case(compound_keys, (recordz(f(a), 1), recordz(f(b), 2), recorded(f(c), _), current_key(f(_)))).
case(records_keep_attributes, (freeze(X, write(woken)), recordz(frozen, X), recorded(frozen, 1))).
case(keys_are_checked, (member(K, [_, 1.0, "a"]), catch(recorda(K, a), _, true))).
case(flags_count, (flag(c, Old, Old + 1), flag(c, N, N * 5), flag(c, _, done), get_flag(c, _))).
case(flags_are_checked, flag(c, _, f(x))).
case(the_occurs_check_fails, (checked(true, X = f(X)) ; checked(true, looped(Y, Y)))).
case(the_occurs_check_raises, checked(error, looped(Y, Y))).
case(asking_for_the_occurs_check_fails, checked(error, unify_with_occurs_check(X, f(X)))).
