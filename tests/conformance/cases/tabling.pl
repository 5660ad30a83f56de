% The order of a table's answers is free, so each case sorts them.

all(Template, Goal, Sorted) :- findall(Template, Goal, Found), msort(Found, Sorted).

edge(a, b). edge(b, c). edge(c, a). edge(c, d). edge(e, e).

:- table left/2, right/2, double/2.
left(X, Y) :- left(X, Z), edge(Z, Y).
left(X, Y) :- edge(X, Y).
right(X, Y) :- edge(X, Z), right(Z, Y).
right(X, Y) :- edge(X, Y).
double(X, Y) :- double(X, Z), double(Z, Y).
double(X, Y) :- edge(X, Y).

:- table even/1, odd/1.
even(0).
even(N) :- odd(M), M < 9, N is M + 1.
odd(N) :- even(M), M < 9, N is M + 1.

:- table shape/1.
shape(f(_, _)). shape(f(X, X)). shape(f(_, _)). shape(f(Y, Y)). shape(X) :- shape(X).

:- table value/1.
value(X) :- member(X, [1, 1.0, 0.0, -0.0, "s", s, [], '[]', [1.5|"t"], f(), f]).
value(X) :- member(E, [2 ** 100, 4 ** 50, 1r3, 2 rdiv 6, 0.5 + 0.5]), X is E.
value(X) :- atom_string(s, X).
value(X) :- value(X).

:- table echo/2.
echo(X, X) :- write(computed).

:- table sum//1.
sum(V) --> sum(A), "-", digit(B), { V is A - B }.
sum(V) --> digit(V).
digit(V) --> [C], { code_type(C, digit(V)) }.

score(a, 3). score(a, 8). score(b, 1). score(a, 5). score(b, 1.5).
:- table least(_, min), greatest(_, max), earliest(_, first), latest(_, last), total(_, sum).
least(K, V) :- score(K, V).
greatest(K, V) :- score(K, V).
earliest(K, V) :- score(K, V).
latest(K, V) :- score(K, V).
total(K, V) :- score(K, V).

:- table range(_, min, max), first_name(min), union(_, lattice(ord_union/3)), top(_, po('>'/2)).
range(K, V, V) :- score(K, V).
first_name(N) :- member(N, [pear, apple, f(x), fig]).
union(X, [Y]) :- edge(X, Y).
union(X, Ys) :- edge(X, Z), union(Z, Ys).
top(K, V) :- score(K, V).

:- table cost(_, _, min).
cost(X, Y, C) :- cost(X, Z, A), cost(Z, Y, B), C is A + B.
cost(X, Y, C) :- member(X-Y-C, [a-b-4, a-c-1, c-b-2.5, b-d-5, d-a-1]).

:- table wins/1.
wins(N) :- member(Take, [1, 3, 4]), Left is N - Take, Left >= 0, tnot(wins(Left)).

:- table fib/2.
fib(0, 0) :- !.
fib(1, 1) :- !.
fib(N, F) :- A is N - 1, B is N - 2, fib(A, FA), fib(B, FB), F is FA + FB.

:- table guarded/1, through/1, interpreted/1, mapped/1.
guarded(0).
guarded(X) :- catch((guarded(Y), ( Y >= 3 -> throw(big) ; X is Y + 1 )), big, X = 3).
through(0).
through(X) :- step(X), true.
step(X) :- through(Y), Y < 4, X is Y + 1.
interpreted(0).
interpreted(X) :- Goal = (interpreted(Y), Y < 4, X is Y + 1), call(Goal).
mapped(1).
mapped(X) :- maplist(mapped, [A, B]), X is A + B, X < 6.

:- table reach/2, counted/2, unreached/1.
reach(X, Y) :- left(X, Y).
counted(X, N) :- member(X, [a, d, e]), findall(Y, reach(X, Y), Ys), length(Ys, N).
unreached(X) :- member(X, [a, b, c, d, e]), \+ reach(a, X).

:- table elsewhere:p/1.
elsewhere:p(1).
elsewhere:(p(X) :- p(Y), Y < 3, X is Y + 1).

:- table empty/1, only_itself/0.
empty(_) :- fail.
only_itself :- only_itself.

plain(1).

case(closure(P), all(X-Y, call(P, X, Y), _)) :- member(P, [left, right, double]).
case(bound(P), (all(Y, call(P, b, Y), _), all(X, call(P, X, d), _))) :- member(P, [left, right, double]).
case(diagonal(P), all(X, call(P, X, X), _)) :- member(P, [left, right, double]).
case(ground(P), (call(P, a, d), \+ call(P, d, a))) :- member(P, [left, right, double]).
case(mutual, (all(N, odd(N), _), all(N, even(N), _))).
case(variants, (aggregate_all(count, shape(_), _), aggregate_all(count, shape(f(a, b)), _))).
case(values, all(X, value(X), _)).
case(calls_that_are_variants_share, (echo(f(_, "s"), _), echo(f(_, "s"), _), echo(f(X, X), _))).
case(grammar, (atom_codes('9-3-2', Codes), phrase(sum(_), Codes))).
case(mode(P), all(K-V, call(P, K, V), _)) :- member(P, [least, greatest, earliest, latest, total]).
case(two_modes, all(K-A-B, range(K, A, B), _)).
case(standard_order, first_name(_)).
case(lattice, all(X-Ys, union(X, Ys), _)).
case(partial_order, all(K-V, top(K, V), _)).
case(recursive_minimum, all(X-Y-C, cost(X, Y, C), _)).
case(bound_moded_argument, least(a, 3)).
case(game, (numlist(0, 20, Heaps), exclude(wins, Heaps, _))).
case(cuts, fib(150, _)).
case(suspended(P), all(X, call(P, X), _)) :- member(P, [guarded, through, interpreted, mapped]).
case(findall_of_a_table, all(X-N, counted(X, N), _)).
case(negation_of_a_table, all(X, unreached(X), _)).
case(module, all(X, elsewhere:p(X), _)).
case(no_answers, (empty(_) ; only_itself)).
case(property, (predicate_property(left(_, _), tabled), \+ predicate_property(edge(_, _), tabled))).
case(abolished, (echo(1, _), abolish_all_tables, echo(1, _), echo(1, _))).
case(abolished_alone, (echo(2, _), echo(3, _), abolish_table_subgoals(echo(2, _)), echo(2, _), echo(3, _))).
case(current, (echo(4, _), \+ \+ current_table(echo(4, _), _), \+ current_table(echo(5, _), _))).
case(untabled, (untable(echo/2), echo(6, _), echo(6, _))).
case(negating_a_plain_predicate, catch(tnot(plain(2)), error(permission_error(_, _, _), _), true)).
case(constraint_in_a_call,
     \+ \+ catch((dif(X, a), left(X, _), fail), error(type_error(free_of_attvar, _), _), write(refused))).
case(bad_mode, table(other(_, biggest))).
case(unbound_declaration, table(_)).
