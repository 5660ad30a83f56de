% The predicates on numbers.

sample(Term) :- member(Term, [_, 0, 1, -7, 1152921504606846975, 100000000000000000000, 1.0, a]).

case(successors, succ(A, B)) :- sample(A), sample(B).
case(sums, plus(A, B, C)) :- sample(A), sample(B), member(C, [_, 1]).
case(divisions, divmod(A, B, _, _)) :- sample(A), sample(B), nonvar(A).
case(roots, nth_integer_root_and_remainder(N, I, _, _)) :- member(N, [0, 1, 2, 3, 99]), sample(I).
case(rationals_have_parts, rational(X, _, _)) :- sample(X) ; X = -2r6.
case(float_classes, float_class(X, _)) :- member(X, [_, 1, 0.0, 5.0e-324, 1.0, 1.0Inf, 1.5NaN]).
case(float_parts, float_parts(X, _, _, _)) :- member(X, [_, 1, 0.0, -0.3, 10.0, 1.0Inf]).
case(bounds, bounded_number(Low, High, X)) :-
    member(Low-High, [_-_, 0-2, 1-2]), member(X, [1, 1.0, 1r2, 1.0Inf]).
case(functions, current_arithmetic_function(Head)) :- member(Head, [pi, sin(_), sin(_, _), 1]).
case(seeds, set_random(Option)) :-
    member(Option, [seed(1), seed(random), seed(a), seed(1.5), state(a), foo, foo(1)]).
case(a_seed_repeats, \+ \+ (set_random(seed(7)), draw(X), set_random(seed(7)), draw(X))).
case(a_state_repeats, \+ \+ (random_property(state(S)), draw(X), set_random(state(S)), draw(X))).

:- discontiguous case/2.
draw(X) :- X is random(1 << 80).

% Where the machine's own arithmetic ends and the table's begins.
edge(X) :-
    member(X, [0, 1, -1, 2, -3, 10, 999999999, 9007199254740993, 1152921504606846975,
               -1152921504606846976, 1152921504606846976, -1152921504606846977,
               0.0, 1.0, 0.5, -2.5, 0.49999999999999994, 1.0e17, -1.0e18, 1.0e30, 7r2]).
edge(X) :- X is -(3 ** 700).

value(Expression, Value) :- catch(Value is Expression, error(Value, _), true).

case(all_functions, aggregate_all(count, current_arithmetic_function(_), _)).
case(unary(Name), forall((edge(X), E =.. [Name, X]), (value(E, V), print(V), nl))) :-
    member(Name, [-, abs, sign, \, truncate, round, integer, floor, ceiling, float, sqrt]).
case(binary(Name, X), forall((edge(Y), E =.. [Name, X, Y]), (value(E, V), print(V), nl))) :-
    member(Name, [+, -, *, /, //, mod, rem, div, gcd, min, max]),
    edge(X).
case(power(X), forall(member(Y, [0, 1, 2, 3, -1, 18, 60, 0.5, 2.0]), (value(X ** Y, V), print(V)))) :-
    edge(X).
case(a_big_difference_is_small_again, (X is 3 ** 700 - 1 << 60 - 3 ** 700, X = -1152921504606846976)).
case(rounding(Mode), _ is roundtoward(1 / 3.0 + roundtoward(-1 / 3.0, to_zero) * pi, Mode) + 0.1) :-
    member(Mode, [to_nearest, to_positive, to_negative, to_zero, up, _]).
