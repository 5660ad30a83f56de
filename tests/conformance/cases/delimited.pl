count(Low, High) :- Low =< High -> shift(yield(Low)), Next is Low + 1, count(Next, High) ; true.
gather(Goal, Items) :-
    reset(Goal, yield(Item), Rest),
    ( Rest == 0 -> Items = [] ; Items = [Item|Others], gather(Rest, Others) ).
walk(nil).
walk(t(Left, X, Right)) :- walk(Left), shift(yield(X)), walk(Right).
state(Goal, State0, State) :-
    reset(Goal, Command, Rest),
    (   Rest == 0 -> State = State0
    ;   Command = get(State0) -> state(Rest, State0, State)
    ;   Command = put(State1), state(Rest, State1, State)
    ).
step :- shift(get(N)), M is N + 1, shift(put(M)).
guarded(Ball) :- catch((shift(yield(1)), shift(yield(2)), throw(Ball)), mine(X), shift(yield(X))), write(after).
committed(X) :- shift(yield(1)), member(X, [1, 2]), !.
committed(3).
outer(X) :- inner(X), !.
inner(X) :- shift(yield(1)), member(X, [1, 2]).
tested(Y) :- ( shift(yield(1)), member(Y, [1, 2]) -> write(then) ; write(else) ).
woken(X, Y) :- X = 1, Y is X + 1.
woken_in_frame(X, Y) :- inner(_), X = 1, Y is X + 1, !, write(Y), inner(_).
twice(X) :- shift(ask(X)), write(X).
chosen(X) :- prolog_current_choice(Choice), member(X, [1, 2, 3]), X > 1, prolog_cut_to(Choice).

case(no_shift, reset(member(_, [1, 2]), _, _)).
case(a_generator, gather(count(1, 4), _)).
case(nested_frames, gather(walk(t(t(nil, 1, t(nil, 2, nil)), 3, t(nil, 4, nil))), _)).
case(a_goal_built_at_run_time, gather((shift(yield(a)), (shift(yield(b)) ; shift(yield(c)))), _)).
case(state, state((step, step, step), 0, _)).
case(balls_pass_other_resets, gather(state_of_inner, _)).
case(no_reset, shift(a)).
case(no_reset_takes_it, reset(shift(a), b, _)).
case(catch_goes_along, gather(guarded(mine(3)), _)).
case(catch_lets_others_pass, gather(guarded(other), _)).
case(a_cut_after_the_shift, gather(committed(_), _)).
case(a_cut_in_an_outer_frame, gather(outer(_), _)).
case(a_shift_in_a_condition, once(gather(tested(_), _))).
case(a_shift_in_a_woken_goal, (freeze(X, shift(yield(X))), gather(woken(X, _), _))).
case(a_shift_in_a_woken_goal_with_a_frame, (freeze(X, shift(yield(X))), once(gather(woken_in_frame(X, _), _)))).
case(copies_run_apart, \+ \+ (reset(twice(_), ask(X), K), copy_term(X-K, 1-K1), copy_term(X-K, 2-K2), K1, K2)).
case(kept_in_a_clause, \+ \+ (reset(twice(_), ask(X), K), assertz(kept(X, K)), garbage_collect, kept(5, K1), K1)).
case(cut_to_a_choice, chosen(_)).

state_of_inner :- reset((shift(yield(1)), shift(other), write(never)), other, _), shift(yield(2)).
