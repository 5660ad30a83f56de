% Clause selection: every mode gives the same answers in order, and a call that only one clause
% can match leaves no choice point.
:- dynamic row/3, grid/3.

key(a). key(b). key([]). key('[]'). key(0). key(1). key(-1). key(1.0). key(0.0). key(-0.0).
key("a"). key(1r2). key(1152921504606846976). key(100000000000000000000).
key(f(a)). key(f(b)). key(f(a, b)). key(f()). key(f). key([a]). key([a|b]).

kind(a, 1). kind(_, 2). kind([], 3). kind([_|_], 4). kind(f(_), 5). kind(1, 6). kind(1.0, 7).
kind("a", 8). kind(a, 9). kind(100000000000000000000, 10). kind(f(_, _), 11). kind(_, 12).
kind(0.0, 13). kind(1r2, 14). kind(f, 15). kind(1152921504606846976, 16).

colour(red, 1). colour(green, 2). colour(blue, 3).
size([], 0).
size([_|T], N) :- size(T, M), N is M + 1.
sign(X, negative) :- X < 0.
sign(X, zero) :- X =:= 0.
sign(X, positive) :- X > 0.
class(X, var) :- var(X), !.
class(X, number) :- number(X).
class(f(X), inner(C)) :- !, class(X, C).
class(_, other).

det(Goal) :- call_cleanup(Goal, Done = true), Done == true.
rows :- retractall(row(_, _, _)), forall(key(K), (assertz(row(K, x, K)), assertz(row(y, K, _)))).
grid :-
    retractall(grid(_, _, _)),
    forall((between(1, 12, X), between(1, 12, Y)), (Z is X * 100 + Y, assertz(grid(X, Y, Z)))).

case(static_first, findall(K-Ns, (key(K), findall(N, kind(K, N), Ns)), _)).
case(static_second, (between(0, 17, N), kind(_, N))).
case(static_unbound, kind(_, _)).
case(static_keys_match_themselves, findall(K, (key(K), key(K)), _)).
case(computed_keys, (member(E, [2 - 1.0, 10 ** 20, 2 ** 60, 1 rdiv 2, 2 ** 70 - 2 ** 70 + 1]), K is E, kind(K, _))).
case(dynamic_first, (rows, key(K), findall(A-B, row(K, A, B), _))).
case(dynamic_second, (rows, key(K), findall(A-B, row(A, K, B), _))).
case(dynamic_third, (rows, key(K), findall(A-B, row(A, B, K), _))).
case(dynamic_shared, (rows, row(K, _, K))).
case(two_arguments, (grid, grid(3, 4, _))).
case(index_sees_additions, (grid, once(grid(_, 5, _)), assertz(grid(z, 5, z)), asserta(grid(a, 5, a)), grid(_, 5, _))).
case(index_sees_new_key, (grid, \+ grid(_, new, _), assertz(grid(z, new, z)), grid(_, new, _))).
case(index_sees_variable, (grid, once(grid(_, 5, _)), asserta(grid(a, _, a)), assertz(grid(z, _, z)), member(K, [5, no]), grid(_, K, _))).
case(index_sees_removals, (grid, once(grid(_, 5, _)), retractall(grid(3, _, _)), grid(_, 5, _))).
case(open_index_keeps_its_view, (grid, grid(X, 5, _), retractall(grid(_, _, _)), assertz(grid(X, 5, new)))).
case(open_index_grows, (grid, grid(X, 5, _), forall(between(1, 40, K), asserta(grid(X, K, new))))).
case(retract_by_index, (grid, retract(grid(X, 5, _)), \+ grid(X, 5, _))).
case(clause_by_index, (grid, clause(grid(_, _, 707), true))).
case(guards, (member(X, [-1, 0, 0.0, 2.5, 100000000000000000000, 1 - 2]), sign(X, _))).
case(guard_error, sign(_, positive)).
case(guard_after_head_mismatch, sign(a, none)).
case(type_guards, (member(X, [_, 1, f(_), f(2), a]), class(X, _))).
case(det_first_argument, det(colour(green, _))).
case(det_second_argument, det(colour(_, 2))).
case(det_list, det(size([a, b], _))).
case(det_dynamic, (grid, det(grid(_, _, 707)))).
case(det_retract, (grid, det(retract(grid(_, _, 707))))).
case(det_between, (det(between(1, 1, _)), det(between(1, 3, 2)))).
case(det_catch, det(catch(true, _, true))).
case(det_soft_cut, det((true *-> true ; true))).
