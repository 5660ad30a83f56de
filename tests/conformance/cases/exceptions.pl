% catch/3, throw/1 and cleanup handlers.
n(1). n(2). n(3).
dive(0) :- throw(bottom).
dive(N) :- N > 0, M is N - 1, dive(M), write(never).
guarded(0) :- throw(level(0)).
guarded(N) :- N > 0, M is N - 1, catch(guarded(M), level(M), throw(level(N))).
said(Goal) :- setup_call_cleanup(write(s), Goal, write(c)).
first(Goal) :- said(Goal), !, write(after).
why(Goal) :- setup_call_catcher_cleanup(true, Goal, Why, (functor(Why, Name, _), write(Name))).
loop(0) :- !.
loop(N) :- catch(true, _, true), M is N - 1, loop(M).

case(uncaught, throw(ball)).
case(throw_unbound, throw(_)).
case(ball_is_copied, catch((X = 1, throw(f(X, Y, Y))), f(_, _, _), true)).
case(ball_shares_nothing, (catch(throw(f(X)), f(Y), true), X \== Y)).
case(ball_keeps_boxed_values, catch(throw(f(1.5, "s", 100000000000000000000, 1r3)), _, true)).
case(ball_may_be_cyclic, \+ \+ (X = f(X), catch(throw(X), f(Y), true), Y = f(_))).
case(catcher_does_not_match, catch(throw(a), b, true)).
case(catcher_half_matches, catch(catch(throw(f(1, 2)), f(X, 3), true), f(_, _), var(X))).
case(catcher_bound_by_goal, catch((X = 1, throw(f(2))), f(X), true)).
case(catcher_bound_to_fit, catch((X = g(_), throw(f(g(2)))), f(X), true)).
case(outer_catcher_bound_by_goal, catch(catch((X = 1, throw(f(2))), other, true), f(X), true)).
case(inner_first, catch(catch(throw(a), a, R = inner), a, R = outer)).
case(recovery_throws, catch(catch(throw(a), _, throw(b)), b, true)).
case(recovery_is_outside, catch(throw(a), _, throw(b))).
case(recovery_backtracks, catch(throw(a), a, n(_))).
case(recovery_fails, catch(throw(a), a, fail)).
case(recovery_unbound, catch(throw(a), a, _)).
case(goal_unbound, catch(_, error(_, _), true)).
case(goal_number, catch(1, error(_, _), true)).
case(transparent, catch(n(_), _, true)).
case(inactive_after_exit, (catch(n(_), _, write(wrong)), throw(late))).
case(active_again_on_redo, catch((n(X), (X > 1 -> throw(X) ; true)), _, write(caught))).
case(removes_choices, catch((n(_), n(_), throw(a)), a, true)).
case(keeps_older_choices, (n(X), catch(throw(X), _, true))).
case(through_frames, catch(dive(1000), _, true)).
case(through_many_catches, catch(guarded(200), level(_), true)).
case(through_findall, (catch(findall(X, (n(X), X > 1, throw(X)), _), _, true), findall(Y, n(Y), _))).
case(inside_findall, findall(X-L, (n(X), catch(findall(Y, (n(Y), (Y > X -> throw(t) ; true)), L), t, L = no)), _)).
case(through_negation, catch(\+ throw(a), _, true)).
case(through_condition, catch((throw(a) -> true ; true), _, true)).
case(undoes_setarg, (T = f(1), catch((setarg(1, T, 2), throw(a)), _, true))).
case(undoes_b_setval, (b_setval(v, 1), catch((b_setval(v, 2), throw(a)), _, true), b_getval(v, _))).
case(many_in_a_loop, loop(1000)).
case(cleanup_on_exit, (said(true), write(after))).
case(cleanup_on_failure, (said(fail) ; write(after))).
case(cleanup_on_error, catch(said(throw(a)), a, write(after))).
case(cleanup_on_last_answer, said(n(_))).
case(cleanup_on_exhaustion, said((n(_) ; fail))).
case(cleanup_on_cut, first(n(_))).
case(cleanup_on_condition, (said(n(_)) -> write(after) ; true)).
case(cleanup_not_on_soft_cut, (said(n(_)) *-> write(after) ; true)).
case(cleanup_on_negation, (\+ \+ said(n(_)), write(after))).
case(cleanup_on_later_error, catch((said(n(_)), throw(a)), a, write(after))).
case(cleanup_innermost_first, once((call_cleanup(n(_), write(a)), call_cleanup(n(_), write(b))))).
case(cleanup_nested, once(call_cleanup(call_cleanup(n(_), write(inner)), write(outer)))).
case(cleanup_sees_bindings, call_cleanup(X = 1, write(X))).
case(cleanup_sees_bindings_at_cut, (call_cleanup(n(X), write(X-Y)), Y = 2, !)).
case(cleanup_after_failure_sees_none, call_cleanup((X = 1, fail), (var(X) -> write(free) ; write(X)))).
case(cleanup_binds, call_cleanup(true, _ = done)).
case(cleanup_may_fail, call_cleanup(true, fail)).
case(cleanup_runs_once, call_cleanup(true, (n(X), write(X)))).
case(cleanup_throws, call_cleanup(true, throw(a))).
case(cleanup_throws_at_cut, catch((call_cleanup(n(_), throw(a)), !, write(after)), a, write(caught))).
case(cleanup_throws_on_failure, call_cleanup(fail, throw(a))).
case(first_ball_wins, call_cleanup(throw(a), throw(b))).
case(cleanup_catches_inside, catch(call_cleanup(throw(a), catch(throw(b), b, write(b))), a, true)).
case(cleanup_unbound, setup_call_cleanup(true, true, _)).
case(cleanup_goal_unbound, said(_)).
case(setup_fails, setup_call_cleanup(fail, true, write(c))).
case(setup_throws, setup_call_cleanup(throw(a), true, write(c))).
case(setup_runs_once, setup_call_cleanup(n(_), true, write(c))).
case(catcher_exit, why(true)).
case(catcher_fail, why(fail)).
case(catcher_cut, (why(n(_)), !)).
case(catcher_exception, why(throw(a))).
case(catcher_external, (why(n(_)), throw(a))).
case(late_cleanup_sees_no_bindings,
     catch(( setup_call_cleanup(true, n(X), (var(X) -> write(free) ; write(X))), throw(a) ), a, true)).
case(late_cleanups_keep_older_bindings,
     catch(( call_cleanup(n(X), (var(X), var(Y), write(outer))), Y = 1,
             call_cleanup(n(Z), (var(Z), write(X-Y))), throw(a) ), a, true)).
case(late_cleanup_revives_no_catch,
     catch(( catch((why(n(_)), catch(why(n(_)), _, write(wrong))), _, write(wrong)), throw(a) ),
           a, write(right))).
case(older_catch_lives_again,
     ( catch((n(X), (X == 2 -> throw(b) ; true)), b, write(caught)),
       catch((said(n(_)), throw(a)), a, true) )).
