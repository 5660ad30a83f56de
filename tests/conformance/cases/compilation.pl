% Clause shapes that strain register allocation, inline arithmetic and the collector.

show(A, B, C, t(A, B, C)).
rotate(A, B, C, R) :- show(B, C, A, R).
swap(A, B, C, R) :- show(B, A, C, R).
spread(A, _, _, R) :- show(A, A, A, R).
wrap(A, B, C, R) :- show(f(C, B), [A|C], g(A), R).
unwrap(f(B, A), [C|_], A, R) :- show(A, B, C, R).
fresh(_, _, _, R) :- show(X, f(X, Y), Y, R).
summed(A, B, C, R) :- D is A + B, E is B * C, show(E, D, A, R).
branch(A, B, C, R) :- ( A < B -> show(C, B, A, R) ; show(B, C, A, R) ).
late(A, B, C, R) :- ( X = A ; Y = B ; show(C, C, C, X) ), show(X, Y, C, R).
alias(A, B, C, R) :- X = Y, Y = Z, Z = f(A, W), W = B, show(X, C, W, R).
inner(A, B, C, R) :- \+ \+ X = A, ( X = B, fail -> true ; show(X, C, A, R) ).

same(X, X).
nested(f(X, g(X, Y), [Y, Z|Z]), Z).
voids(f(_, _, _, a, _, _)).
boxes(f(1.5, "s", 100000000000000000000, 1r3, [2.5])).
self(R) :- X = f(X), ( cyclic_term(X) -> R = cyclic ; R = finite ).
untouched(R) :- ( var(X) -> R = var ; R = bound ), X == X, X \== Y.
unset(R) :- R is X + 1.
literal(R) :- T = f(a, [b]), arg(1, T, R), setarg(1, T, changed).

plus(A, B, R, +) :- R is A + B.
plus(A, B, R, -) :- R is A - B.
plus(A, B, R, *) :- R is A * B.
plus(A, B, R, min) :- R is min(A, B).
plus(A, B, R, max) :- R is max(A, B).
plus(A, _, R, negated) :- R is -A.
plus(A, _, R, abs) :- R is abs(A).
plus(A, _, R, next) :- R is A + 1.
plus(A, _, R, previous) :- R is A - 1.
plus(A, B, R, nested) :- R is A * B - B * A + A.
plus(A, B, R, /) :- R is A / B.
whole(A, B, R, //) :- R is A // B.
whole(A, B, R, mod) :- R is A mod B.
whole(A, B, R, rem) :- R is A rem B.
whole(A, B, R, div) :- R is A div B.
whole(A, B, R, /\) :- R is A /\ B.
whole(A, B, R, \/) :- R is A \/ B.
whole(A, B, R, xor) :- R is A xor B.
shift(A, B, L, R) :- L is A << B, R is A >> B.
holds(A, B, <) :- A < B.
holds(A, B, =<) :- A =< B.
holds(A, B, =:=) :- A =:= B.
holds(A, B, =\=) :- A =\= B.
holds(A, B, not_above) :- \+ A > B.
holds(A, B, below) :- ( A >= B -> fail ; true ).
three(X) :- 3 is X.

edge(X) :- member(X, [ 1, -2, 7, -7, 4294967296, 1152921504606846975, -1152921504606846976,
                       1152921504606846976, 9223372036854775807, -9223372036854775808 ]).
operand(X) :- edge(X) ; member(X, [2.5, -0.5, 1r3, 1 + 2]).

litter(0) :- !.
litter(N) :- length(L, 5), X is N * 1.5, _ = f(L, X), atom_concat(junk, N, _), M is N - 1, litter(M).
collect :- litter(30), garbage_collect.
tree(0, leaf(_)) :- !.
tree(N, node(L, F, R)) :- M is N - 1, tree(M, L), litter(2), F is N / 3.0, tree(M, R).
kept(X, Y) :- T = f(X, _), ( collect, fail ; collect, Y = T ).
dead(R) :- numlist(1, 5, L), ( collect, R = first ; R = L ).

case(shuffle(Name), call(Name, 1, 2, 3, _)) :-
    member(Name, [rotate, swap, spread, wrap, fresh, summed, branch, late, alias, inner]).
case(unwrap, (unwrap(f(1, 2), [3], _, _) ; unwrap(_, _, _, _))).
case(same, same(f(_, b), f(a, _))).
case(nested, (member(T, [_, f(1, _, _), f(_, g(1, 2), [_|_]), f(1, g(2, _), _)]), nested(T, _))).
case(nested_aliased, nested(f(A, g(_, A), _), A)).
case(voids, (voids(_) ; voids(f(1, 2, 3, _, 5, 6)))).
case(boxes, (boxes(X), boxes(X), \+ boxes(f(1.5, s, _, _, _)))).
case(self, self(_)).
case(untouched, untouched(_)).
case(unset, unset(_)).
case(literal_is_built_afresh, (literal(_), literal(_))).
case(arithmetic, (operand(A), findall(R, (operand(B), plus(A, B, R, _)), _))).
case(integer_arithmetic, (edge(A), findall(R, (edge(B), whole(A, B, R, _)), _))).
case(shifts, (edge(A), findall(L-R, (member(B, [0, 1, 3, 31, 59, 60, 61, 63, 64, 70, -2]), shift(A, B, L, R)), _))).
case(comparisons, (operand(A), findall(Op, (operand(B), holds(A, B, Op)), _))).
case(comparisons_with_nan, (X is nan, (holds(X, 1, _) ; holds(X, X, _)))).
case(bad_operands, (member(A-B, [1-0, 1.5-1, a-1, _-1, 1-f(x)]), member(Op, [//, mod]), catch(whole(A, B, _, Op), error(_, _), true))).
case(first_fault(E), _ is E) :- member(E, [f(1), f(x), a + b, _ + a, a + _, f(1 / 0), [_|a], [[c]|_], [-1], [a, b]]).
case(first_fault_in_line, plus(a, b, _, -)).
case(arguments_keep_their_places, _ is powm(2, 10, 1000) - 7 // 2).
case(float_overflow, plus(1.0e308, 10, _, *)).
case(is_with_bound_result, (member(X, [3, 3.0, 1 + 2, 4]), three(X))).
case(collect_under_structure, (tree(3, _), collect)).
case(collect_under_choice, kept(_, _)).
case(collect_keeps_what_a_branch_needs, dead(_)).
case(collect_then_undo, (T = f(X, _), (X = g(Y), collect, Y = 1.5, collect ; collect, T = f(2, _)))).
case(collect_then_undo_setarg, (T = f(g(1.5)), (setarg(1, T, h("s")), collect, fail ; collect))).
case(collect_inside_findall, findall(X-T, (between(1, 3, X), tree(1, T), collect), _)).
case(collect_inside_catch, catch((tree(1, T), collect, throw(T)), node(_, _, _), collect)).
case(collect_inside_cleanup, (once(call_cleanup(member(X, [f(1.5), b]), (collect, write(X)))), collect)).
case(collect_keeps_globals, (b_setval(b, f(_, 2.5)), nb_setval(n, g("s")), collect, b_getval(b, _), nb_getval(n, _))).
case(collect_keeps_cycles, \+ \+ (X = f(X, 1.5), collect, X = f(f(_, Y), Y))).
case(collect_keeps_new_atoms, (atom_concat(only, here, A), B is 7 ** 40, collect, atom_length(A, _), _ is B mod 1000)).
