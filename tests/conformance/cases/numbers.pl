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

draw(X) :- X is random(1 << 80).
