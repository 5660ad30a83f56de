:- use_module(library(time)).

nat(0).
nat(s(X)) :- nat(X).
spin :- spin.
left(X) :- left(X).
left(1).
sum(X) :- X is 1 + 1.
pick(X) :- nat(X), !.
branch(X) :- ( nat(s(0)) -> X = 1 ; X = 2 ).

case(depths, (member(G, [true, (true, true), nat(s(0)), sum(_), pick(_), branch(_), fail, \+ fail, call(nat(0)), once(nat(0)), (nat(0) ; nat(s(0)))]), call_with_depth_limit(G, 4, _))).
case(depth_cuts_off, call_with_depth_limit(nat(_), 4, _)).
case(depth_of_a_loop, call_with_depth_limit(spin, 1000, _)).
case(depth_of_left_recursion, call_with_depth_limit(left(_), 3, _)).
case(depth_under_catch, call_with_depth_limit(catch(spin, _, true), 20, _)).
case(depth_passes_errors, call_with_depth_limit(no_such_predicate, 20, _)).
case(inferences_left, call_with_inference_limit(member(_, [a, b]), 100, _)).
case(inferences_counted, (member(N, [0, 2, 3]), call_with_inference_limit(nat(s(s(0))), N, _))).
case(inferences_for_each_answer, call_with_inference_limit(nat(_), 10, _)).
case(inferences_of_a_loop, (call_with_inference_limit(spin, 100000, _), call_with_inference_limit((repeat, fail), 1000, _))).
case(inferences_and_failure, (call_with_inference_limit(fail, 10, _) ; numlist(1, 1000, L), last(L, _), fail)).
case(inferences_nest, call_with_inference_limit(call_with_inference_limit(spin, 100, _), 10000, _)).
case(inferences_pass_errors, call_with_inference_limit(throw(up), 100, _)).
case(inferences_are_checked, call_with_inference_limit(true, -1, _)).
case(time_left, call_with_time_limit(10, member(_, [a, b]))).
case(time_runs_out, call_with_time_limit(0.02, setup_call_cleanup(true, spin, write(cleaned)))).
case(time_limits_nest, call_with_time_limit(0.02, call_with_time_limit(10, (repeat, fail)))).
case(no_time, call_with_time_limit(0, true)).
case(a_finished_limit_is_gone, (call_with_time_limit(0.02, true), sleep(0.05))).
case(an_alarm_interrupts, (flag(rung, _, 0), alarm(0.01, flag(rung, _, 1), _, [remove(true)]), once((repeat, get_flag(rung, 1))), fail)).
case(an_alarm_waits, (alarm(0, write(rung), A, [install(false)]), sleep(0.02), remove_alarm(A), fail)).
