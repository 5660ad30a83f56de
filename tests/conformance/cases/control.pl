% Cut, conditions, negation and call/N. Each construct runs through call/1 and as a clause body.
:- dynamic as_clause/1.

n(1). n(2). n(3).
twice(!) :- write(cut).
twice(true) :- write(plain).
add(X, Y, Z) :- Z is X + Y.
wide(A, B, C, D, E, F, G, H, [A,B,C,D,E,F,G,H]).
run(G) :- G.
run(_) :- write(second).
both(A, B) :- A, B.

in_clause(Goal) :-
    term_variables(Goal, Variables),
    retractall(as_clause(_)),
    assertz((as_clause(Variables) :- Goal)),
    assertz((as_clause(_) :- write(next_clause))),
    as_clause(Variables).

caught(Goal, Formal) :- catch(Goal, error(Formal, _), true).

case(called(Name), Goal) :- construct(Name, Goal).
case(compiled(Name), in_clause(Goal)) :- construct(Name, Goal).
case(call_unbound, call(_)).
case(call_number, call(1)).
case(call_string, call("true")).
case(call_checks_the_whole_body_first, call((write(a), 1))).
case(call_checks_after_fail, call((fail, 1))).
case(call_checks_disjunction, call((true ; 1))).
case(call_checks_condition, call((1 -> true ; true))).
case(call_checks_negation, call((true, \+ 1))).
case(call_unbound_later, call((write(a), _))).
case(call_binds_its_own_goal, call((X = n(Y), X, Y > 1))).
case(call_bound_cut_is_transparent, (Z = !, call((Z = !, n(_), Z)))).
case(call_late_cut_is_opaque, call((Z = !, n(_), Z))).
case(call_late_number, call((Z = 1, Z))).
case(call_late_condition_is_opaque, call((Z = (true -> write(a)), (Z ; write(b))))).
case(call_closure, call(add(1), 2, _)).
case(call_nested, call(call, call, add, 1, 2, _)).
case(call_many, call(wide(1), 2, 3, 4, 5, 6, 7, 8, _)).
case(call_builds_conjunction, call(',', n(X), X > 1)).
case(call_builds_disjunction, call(;, n(_), true)).
case(call_builds_if_then_else, call(;(n(_) -> true), write(no))).
case(call_builds_negation, call(\+, fail)).
case(call_qualified_closure, call(user:add(1), 2, _)).
case(call_n_unbound, call(_, a)).
case(call_n_number, call(1, a)).
case(call_n_unknown, call(nowhere(a), b)).
case(variable_goal_hides_cut, run((n(_), !))).
case(variable_goals, both(n(_), !)).
case(variable_goal_unbound, run(_)).
case(cut_as_data, (twice(X), call(X), write(forwards))).
case(unknown_procedure, nowhere(1, 2)).
case(unknown_arity, n(1, 2)).
case(unknown_can_fail, setup_call_cleanup(set_prolog_flag(unknown, fail), nowhere, set_prolog_flag(unknown, error))).
case(once_unbound, once(_)).
case(once_number, once(3)).
case(ignore_unbound, ignore(_)).
case(not_unbound, \+ _).
case(forall_unbound, forall(_, true)).
case(apply, apply(add, [1, 2, _])).
case(between_up, between(1, 3, _)).
case(between_empty, between(3, 1, _)).
case(between_test, between(1, 3, 3)).
case(between_endless, between(1, inf, _)).
case(between_past_small_integers, between(1152921504606846974, 1152921504606846977, _)).
case(between_past_words, between(9223372036854775806, 9223372036854775809, _)).
case(between_errors, (member(G, [between(_,1,_), between(1,_,_), between(a,1,_), between(1,2.0,_), between(1,2,a)]), caught(G, _))).
case(repeat, repeat).
case(false, false).

construct(cut_alone, !).
construct(cut_fail, (!, fail)).
construct(cut_after, (n(_), !)).
construct(cut_before, (!, n(_))).
construct(cut_between, (n(_), !, n(_))).
construct(cut_twice, (n(_), !, n(_), !, n(_))).
construct(cut_left_branch, (n(_), ! ; write(other))).
construct(cut_right_branch, (n(_), (true ; !))).
construct(cut_deep_branch, (n(X), (X > 1, (fail ; (true, ! ; true)) ; true))).
construct(cut_in_then, (n(X), (X > 1 -> ! ; true))).
construct(cut_in_else, (n(X), (X < 2 -> true ; !))).
construct(cut_in_condition, (n(_), (n(Y), !, Y > 1 -> R = then ; R = else))).
construct(cut_in_condition_branch, (((!, fail ; true) -> R = then ; R = else))).
construct(cut_in_soft_condition, (n(_), (n(_), ! *-> R = then ; R = else))).
construct(cut_fail_in_soft_condition, ((!, fail) *-> R = then ; R = else)).
construct(cut_in_soft_then, (n(_), (n(_) *-> ! ; true))).
construct(cut_in_soft_else, (n(_), (fail *-> true ; !))).
construct(cut_in_negation, (n(_), \+ (!, fail))).
construct(cut_in_call, (n(_), call(!))).
construct(cut_in_once, (n(_), once(!))).
construct(cut_in_catch, (n(_), catch((n(_), !), _, true))).
construct(cut_in_recovery, (n(_), catch(throw(a), _, (n(_), !)))).
construct(cut_in_findall, (n(_), findall(X, (n(X), !), _))).
construct(cut_in_forall, (n(_), forall((n(X), !), X =:= 1))).
construct(cut_qualified, (n(_), user:!)).
construct(if_then, (n(X) -> n(Y), X < Y)).
construct(if_then_fails, (fail -> true)).
construct(if_then_inside_disjunction, ((true -> X = 1), true ; X = 2)).
construct(if_undoes_bindings, (X = 1, fail -> true ; var(X))).
construct(if_chain, (n(X), (X =:= 1 -> R = a ; X =:= 2 -> R = b ; R = c))).
construct(if_in_condition, (n(X), ((X > 1 -> X < 3 ; fail) -> R = a ; R = b))).
construct(if_partial_unification, (T = f(A, 1), (T = f(2, 2) -> true ; var(A)))).
construct(soft_all, (n(_) *-> true ; write(no))).
construct(soft_else, (fail *-> true ; n(_))).
construct(soft_then_fails, (n(_) *-> fail ; write(no))).
construct(soft_alone, (n(X) *-> X > 1)).
construct(soft_nested, ((n(X) *-> X > 1 ; fail) *-> n(_) ; write(no))).
construct(soft_inside_condition, ((n(X) *-> X > 1 ; true) -> true ; write(no))).
construct(negation_binds_nothing, (\+ \+ X = 1, var(X))).
construct(negation_of_choice, \+ (n(X), X > 5)).
construct(not, (n(X), not(X = 2))).
construct(bar, '|'(X = 1, X = 2)).
construct(disjunction_fresh_variable, ((X = 1 ; true), Y = f(X), Y = f(2))).
construct(once, once(n(_))).
construct(ignore, (ignore(fail), ignore(n(_)))).
construct(forall, (forall(n(X), write(X)), \+ forall(n(Y), Y < 3), forall(fail, fail))).
construct(repeat_cut, (repeat, n(X), X > 2, !)).

sure(X) :- X > 0, $, X < 5.
sure(_) :- write(second).
unsure(X) :- $, ( X = 1 ; X = 2 ).
case(dollar_cuts, (sure(1), sure(0))).
case(dollar_checks_the_rest,
     forall(member(Goal, [sure(7), unsure(_)]),
            catch(Goal, error(determinism_error(_, det, Found, _), _), write(Found)))).
case(dollar_goal, $(fail)).
case(memberchk_in_a_cycle,
     \+ \+ ( L = [a, b|L], memberchk(b, L), catch(memberchk(c, L), error(type_error(T, _), _), write(T)) )).
