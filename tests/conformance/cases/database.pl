% Changing and inspecting clauses, under the logical update view.
:- dynamic p/1, q/2, empty/0, (r/1, s/1), [counter/1].
:- dynamic rule//1.

fixed(1).
fixed(X) :- X > 1, \+ fixed(0).

fill(Items) :- retractall(p(_)), forall(member(X, Items), assertz(p(X))).
all(Items) :- findall(X, p(X), Items).
caught(Goal, Formal) :- catch(Goal, error(Formal, _), true).
round_trip(Body, Back) :- retractall(r(_)), assertz((r(_) :- Body)), clause(r(_), Back).
churn(0) :- !.
churn(N) :- assertz(s(N)), retract(s(_)), !, M is N - 1, churn(M).

case(declared_fails, empty).
case(declared_nonterminal, rule(_, _, _)).
case(order, (fill([]), assertz(p(2)), asserta(p(1)), assert(p(3)), p(_))).
case(copies, (fill([]), assertz(p(f(X, X, _))), X = 1, p(_))).
case(boxed, (fill([1.5, "s", 100000000000000000000, 1r3, [], '[]', f()]), p(_))).
case(creates_predicate, (assertz(fresh(1)), fresh(_), predicate_property(fresh(_), dynamic))).
case(rule, (assertz((double(X, Y) :- Y is 2 * X)), double(4, _))).
case(rule_with_cut, (fill([]), assertz((p(1) :- !)), assertz(p(2)), p(_))).
case(additions_unseen, (fill([1, 2]), p(X), Y is X + 10, assertz(p(Y)), all(_))).
case(addition_to_last_unseen, (fill([1]), p(_), assertz(p(2)))).
case(front_additions_unseen, (fill([1, 2]), p(_), asserta(p(0)), all(_))).
case(removals_unseen, (fill([1, 2, 3]), p(_), retractall(p(_)))).
case(removals_unseen_by_clause, (fill([1, 2, 3]), clause(p(_), true), retractall(p(_)))).
case(retract_each, (fill([1, 2, 3]), retract(p(_)), all(_))).
case(retract_skips_removed, (fill([1, 2, 3]), retract(p(X)), (X = 1 -> retract(p(2)) ; true))).
case(retract_nested, (fill([1, 2, 3]), retract(p(_)), retract(p(_)))).
case(retract_and_add, (fill([1, 2]), retract(p(X)), assertz(p(X)), all(_))).
case(retract_fact_only, (fill([]), assertz((p(1) :- fail)), assertz(p(2)), retract(p(_)))).
case(retract_rule, (fill([0]), assertz((p(X) :- X > 1, !)), retract((p(_) :- _)))).
case(retract_unknown, retract(nowhere(_))).
case(clause_removes_itself, (fill([]), assertz((p(X) :- retractall(p(_)), churn(300), member(X, [a, b]))), p(_))).
case(open_call_outlives_churn, (retractall(s(_)), assertz(s(a)), assertz(s(b)), s(_), churn(300))).
case(retractall_some, (fill([f(1), g(1), f(2)]), retractall(p(f(_))), all(_))).
case(retractall_rules, (fill([]), assertz((p(1) :- fail)), retractall(p(_)), \+ clause(p(_), _))).
case(retractall_binds_nothing, (fill([1]), retractall(p(_)))).
case(retractall_shared, (assertz(q(1, 1)), assertz(q(1, 2)), retractall(q(X, X)), q(_, _))).
case(retractall_declares, (retractall(brand_new(_)), \+ brand_new(_))).
case(abolish_dynamic, (assertz(gone(1)), abolish(gone/1), gone(_))).
case(abolish_unknown, abolish(nowhere/7)).
case(clause_static, clause(fixed(_), _)).
case(clause_unknown, clause(nowhere, _)).
case(clause_body_pattern, clause(fixed(_), (_, _))).
case(body(Body), round_trip(Body, _)) :-
    member(Body, [true, (a, b, c), (a ; b), (a -> b ; c), (a *-> b ; c), \+ a, (a, !), (a, true), fail]).
case(body_variable_is_called, (assertz((meta(G) :- G, \+ G)), clause(meta(_), _))).
case(reference, (fill([]), assertz(p(1), Ref), clause(_, _, Ref), erase(Ref), all(_))).
case(reference_from_clause, (fill([1, 2, 3]), clause(p(2), true, Ref), erase(Ref), all(_))).
case(reference_first, (fill([1]), asserta(p(0), Ref), clause(p(_), true, Ref))).
case(current_predicate, current_predicate(fixed/_)).
case(current_predicate_unknown, current_predicate(nowhere/_)).
case(current_predicate_without_clauses, current_predicate(empty/0)).
case(current_predicate_by_head, current_predicate(fixed, _)).
case(property(Head, Property), predicate_property(Head, Property)) :-
    member(Head, [fixed(_), empty, nowhere]),
    member(Property, [dynamic, static, defined, built_in, number_of_clauses(_)]).
case(property_built_in, predicate_property(atom(_), built_in)).
case(property_control, predicate_property((_, _), built_in)).
case(property_library, predicate_property(append(_, _, _), defined)).
case(global_survives, (nb_setval(g, 1), (nb_setval(g, f(_)), fail ; nb_getval(g, _)))).
case(global_is_a_copy, (nb_setval(g, f(X)), X = 1, nb_getval(g, _))).
case(global_backtracks, (b_setval(h, 1), (b_setval(h, 2), fail ; b_getval(h, _)))).
case(global_shares, (b_setval(h, f(X)), X = 1, b_getval(h, _))).
case(global_changed_in_place, (nb_setval(g, f(1)), nb_getval(g, T), nb_setarg(1, T, 2), nb_getval(g, _))).
case(global_unknown, nb_getval(unset, _)).
case(global_deleted, (nb_setval(g, 1), nb_delete(g), nb_current(g, _))).
case(cyclic_clause, \+ \+ (X = f(X), assertz(p(X)))).
case(error(N), Goal) :-
    nth1(N, [ assertz(_), assertz(1), assertz("s"), assertz((_ :- true)), assertz((1 :- true)),
              assertz((foo :- 1)), assertz((foo :- a, 1)), assertz(fixed(2)),
              asserta(atom(_)), assertz((a, b)), assertz(((a ; b) :- true)), assertz(!),
              assertz(_:foo), assertz(1:foo),
              retract(_), retract((_ :- true)), retract(1), retract(fixed(_)), retract(atom(_)),
              retractall(_), retractall(1), retractall(fixed(_)), retractall(atom(_)),
              clause(_, _), clause(1, _), clause(p(_), 1), clause(atom(_), _),
              abolish(_), abolish(a), abolish(a/_), abolish(_/1), abolish(a/b), abolish(1/1),
              abolish(a/(-1)), abolish(atom/1),
              dynamic(a), dynamic(a/b), dynamic(atom/1),
              current_predicate(1), current_predicate(a/b), current_predicate(1/_),
              erase(_), erase(a), nb_setval(_, 1), nb_getval(1, _)
            ], Goal).
