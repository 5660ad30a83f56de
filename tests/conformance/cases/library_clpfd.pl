:- use_module(library(clpfd)).

domains(Variables, Goal, Domains) :- call(Goal), maplist(fd_dom, Variables, Domains).
solutions(Variables, Goal, All) :- findall(Variables, (Goal, label(Variables)), All).
shown(Variables, Goal, Copy-Goals) :-
    findall(C-G, (Goal, copy_term(Variables, C, G)), [Copy-Goals]).
in_order(Options, All) :-
    findall([X,Y,Z], (X in 1..4, Y in 0..1\/5, Z in 2..3, X #\= Z, labeling(Options, [X,Y,Z])), All).

factorial(0, 1).
factorial(N, F) :- N #> 0, M #= N - 1, F #= N * G, factorial(M, G).
compared_factorial(N, F) :- zcompare(Order, N, 0), compared_factorial(Order, N, F).
compared_factorial(=, _, 1).
compared_factorial(>, N, F) :- F #= G * N, M #= N - 1, compared_factorial(M, G).
sized([], 0).
sized([_|Xs], N) :- N #> 0, M #= N - 1, sized(Xs, M).
money([S,E,N,D,M,O,R,Y]) :-
    [S,E,N,D,M,O,R,Y] ins 0..9, all_different([S,E,N,D,M,O,R,Y]), M #\= 0, S #\= 0,
    S*1000 + E*100 + N*10 + D + M*1000 + O*100 + R*10 + E #= M*10000 + O*1000 + N*100 + E*10 + Y.
turns(Xs, N) :-
    signature(Xs, Signs),
    automaton(Signs, _, Signs, [source(s), sink(i), sink(j), sink(s)],
              [ arc(s,0,s), arc(s,1,i), arc(s,2,j), arc(i,0,i), arc(i,1,i), arc(i,2,j,[C+1]),
                arc(j,0,j), arc(j,1,i,[C+1]), arc(j,2,j) ], [C], [0], [N]).
signature([_], []).
signature([X,Y|Xs], [S|Ss]) :-
    X #= Y #<==> S #= 0, X #< Y #<==> S #= 1, X #> Y #<==> S #= 2, signature([Y|Xs], Ss).
sum_of(X, Y, Z) :- Z #= X + Y.
halved(X, Y, Z) :- Z #= X // Y.
:- dynamic kept/1.

% Arithmetic in every direction.
case(known, (X #= 1 + 2, 3 #= Y + 2, 12 #= 4 * Z, X #> Y, Z #\= 4)).
case(functions, (_ #= -7 // 2, _ #= -7 div 2, _ #= -7 mod 2, _ #= -7 rem 2, _ #= 2^70, _ #= abs(-3), _ #= min(1, 2) + max(3, 4))).
case(bitwise, (_ #= 5 /\ 3, _ #= 5 \/ 3, _ #= 5 xor 3, _ #= 1 << 70, _ #= 9 >> 1, _ #= \ 5, _ #= msb(9), _ #= popcount(7))).
case(by_zero, (_ #= 1 // 0 ; _ #= 1 mod 0 ; halved(1, 0, _) ; _ #= 2^(-1))).
case(units, (_ #= 1^(-3), _ #= (-1)^(-3), _ #= 0^0)).
case(bound_late, (sum_of(1, 2, _), sum_of(1, _, 3), sum_of(2*3, 1, _))).
case(never_wraps, (X #= 2^62, Y #= X * X * 4, Y #= _ + X)).
case(large_bounds, domains([X,Y], (X in 0..4611686018427387904, Y #= X * 8 + X), _)).
case(square_root, domains([X], X * X #= 144, _)).
case(square_root_by_power, domains([X], X^2 #= 144, _)).
case(logarithm, 2^_ #= 1024).
case(cube_root, _^3 #= -27).
case(doubled, (X + X #= 10)).
case(odd_double, 2 * _ #= 7).
case(two_equations, ([X,Y] ins 0..sup, X + Y #= 30, 2*X + 4*Y #= 74)).
case(factorial_forwards, once(factorial(25, _))).
case(factorial_backwards, factorial(_, 120)).
case(factorial_of_none, factorial(_, 3)).
case(factorial_of_all, limit(6, factorial(_, _))).
case(compared_factorial, compared_factorial(30, _)).
case(length_both_ways, (sized([a,b], _), sized(_, 2))).
case(money, domains(Xs, money(Xs), _)).
case(money_labelled, (money(Xs), label(Xs))).

% Unbounded variables.
case(less_than_itself, X #< X).
case(differs_from_itself, X #\= X).
case(each_greater, (X #> Y, Y #> X, X in 0..100)).
case(each_greater_unbounded, (X #> Y, Y #> X)).
case(each_greater_on_one_side, (X #> Y, Y #> X, X #> 0)).
case(beyond_its_magnitude, X #> abs(X)).
case(ordered_then_unified, (X #< Y, X = Y)).
case(different_then_unified, (X #\= Y, X = Y)).
case(all_different_then_unified, (all_different([X,Y]), X = Y, X = 1)).
case(equal_is_unified, (X #= Y, X == Y)).
case(half_bounded, domains([X,Y,Z], (X #> 3, Y #= X + 2, Z #= -Y), _)).

% How much is pruned.
case(holes, domains([X,Y], (X in 1..10, X #\= 5, Y #= X + 2), _)).
case(wide_holes, domains([X], (X in 1..1000000, X #\= 500, X #\= 501, X #\= 1), _)).
case(union, domains([X], X in 7 \/ 1..3 \/ 2..5 \/ 9..sup, _)).
case(magnitude, domains([X,Y], (X in -3..5, Y #= abs(X), Y #> 1), _)).
case(product, domains([Z], (X in -2..3, Y in 4..5, Z #= X * Y), _)).
case(remainder, domains([Y], (X in 0..100, Y #= X mod 7), _)).
case(extremes, domains([A,B], (X in 1..5, Y in 3..9, A #= min(X, Y), B #= max(X, Y)), _)).
case(distance, domains([Y], (X = 4, Y in 1..8, abs(X - Y) #\= 2), _)).
case(pigeons, (length(Xs, 4), Xs ins 1..3, all_distinct(Xs))).
case(hall_set, domains([Z], ([X,Y] ins 1..2, Z in 1..4, all_distinct([X,Y,Z])), _)).
case(element, domains([I,V], (element(I, [10,20,30,20], V), V #> 10), _)).
case(table, domains([X,Y], (tuples_in([[X,Y]], [[1,2],[1,5],[4,0],[4,3]]), X = 4), _)).
case(sum, domains([A,B,C], ([A,B,C] ins 0..sup, sum([A,B,C], #=, 100)), _)).
case(chain, domains([X,Y,Z], ([X,Y,Z] ins 1..4, chain([X,Y,Z], #>)), _)).
case(not_in, domains([X], #\ X in -3..0 \/ 10..80, _)).
case(reflection, (X in 1..3 \/ 8..sup, fd_var(X), fd_inf(X, _), fd_sup(X, _), fd_size(X, _), \+ fd_var(_), \+ fd_var(1))).
case(reflection_of_others, (fd_dom(_, _), fd_size(_, _), fd_dom(3, _), fd_size(3, _), fd_inf(3, _))).

% Reification.
case(decided, (X in 1..3, X #< 5 #<==> _, X #= 7 #<==> _, X #\= 7 #<==> _)).
case(decided_later, (X #= Y #<==> _, X in 0..3, Y in 4..5)).
case(decided_by_unification, (X #= Y #<==> _, X = Y)).
case(undefined_is_false, (_ // 0 #= _ #<==> _)).
case(booleans, solutions([P,Q,R], (P #\/ Q #==> R, P #\ R), _)).
case(counted, solutions([X,Y], ([X,Y] ins 1..3, X #= 2 #<==> A, Y #= 2 #<==> B, A + B #= 1), _)).
case(not_a_boolean, (B #<==> _ #= 1, B = 2)).

% Global constraints.
case(cardinality, solutions([X,Y,Z], global_cardinality([X,Y,Z], [1-2, 3-_]), _)).
case(cardinality_with_cost, (global_cardinality([X,Y], [1-1,2-1], [cost(_, [[3,5],[7,1]])]), label([X,Y]))).
case(circuit, (length(Xs, 4), circuit(Xs), label(Xs))).
case(serialized, solutions([X,Y,Z], ([X,Y,Z] ins 0..3, serialized([X,Y,Z], [1,2,3])), _)).
case(cumulative, solutions([X,Y,Z], ([X,Y,Z] ins 0..3, cumulative([task(X,3,_,1,_), task(Y,2,_,1,_), task(Z,2,_,2,_)], [limit(2)])), _)).
case(rectangles, solutions([X,Y], ([X,Y] ins 0..2, disjoint2([r(X,2,Y,1), r(1,1,1,2)])), _)).
case(lex_chain, solutions([A,B,C,D], ([A,B,C,D] ins 0..1, lex_chain([[A,B],[C,D]])), _)).
case(automaton, (length(Xs, 3), automaton(Xs, [source(a),sink(c)], [arc(a,0,a), arc(a,1,b), arc(b,0,a), arc(b,1,c), arc(c,0,c), arc(c,1,c)]), label(Xs))).
case(automaton_with_counter, turns([1,2,3,3,2,1,3,0], _)).
case(zcompare, (zcompare(_, 1, 2), zcompare(_, X, 3), X in 5..9, zcompare(=, _, 4), zcompare(_, Y, Y))).
case(zcompare_decided_later, domains([X], (zcompare(Order, X, 0), Order = (<)), _)).
case(transpose, (transpose([[1,2,3],[4,5,6]], _), transpose([], _), transpose([[],[]], _))).
case(transpose_ragged, transpose([[1,2],[3]], _)).
case(empty, (all_different([]), all_distinct([]), sum([], #=, _), label([]), [] ins 1..2, tuples_in([], []), chain([], #<), lex_chain([]), serialized([], []))).
case(sets, (X in 1..3\/7, fd_set(X, S), fdset_to_list(S, L), fdset_size(S, N), Y in_set S, fd_dom(Y, D), print(L-N-D), fail)).

% Labelling.
case(order(Options), in_order(Options, _)) :-
    member(Selection, [leftmost, ff, ffc, min, max]),
    member(Direction, [up, down]),
    member(Branching, [step, enum, bisect]),
    Options = [Selection, Direction, Branching].
case(least_first, ([X,Y] ins 1..3, labeling([min(X - Y)], [X,Y]))).
case(two_objectives, ([X,Y] ins 10..12, labeling([max(X), min(Y)], [X,Y]))).
case(greatest_product, ([X,Y] ins 0..20, X + Y #= 15, once(labeling([ff, max(X * Y)], [X,Y])))).
case(no_optimum, ([X,Y,Z] ins 0..1, all_different([X,Y,Z]), labeling([min(X)], [X,Y,Z]))).
case(optimum_of_a_wide_range, (X in 0..300, once(labeling([max(X)], [X])))).
case(indomain, (X in -1..1 \/ 5, indomain(X))).
case(with_other_attributes, (X in 1..4, dif(X, 2), freeze(X, X \== 3), label([X]))).
case(woken_goal_constrains, ([X,Y] ins 1..3, freeze(X, Y #> X), label([X,Y]))).

% Copies are independent.
case(copied(High), domains([X,Y], (X in 1..High, X #\= 5, copy_term(X, Y), Y #\= 7, X #\= 8), _)) :- member(High, [20, 200, 200000]).
case(found(High), domains([X,Y], (X in 1..High, X #\= 5, findall(X, true, [Y]), Y #\= 7), _)) :- member(High, [20, 200, 200000]).
case(copied_table, solutions([X,Y,A,B], (tuples_in([[X,Y]], [[1,2],[2,3],[3,1]]), copy_term(X-Y, A-B), X #\= 1, A #\= 3), _)).
case(copied_network, solutions([A,B,X,Y], ([X,Y] ins 1..3, X #< Y, all_distinct([X,Y]), copy_term(X-Y, A-B), A #\= X), _)).
case(in_a_global, domains([Y], (X in 1..5, nb_setval(kept, X), nb_getval(kept, Y), Y #> 2), _)).
case(thrown, domains([Y], catch((X in 1..5, throw(ball(X))), ball(Y), true), _)).
case(asserted, (X in 1..5, assertz(kept(X)), kept(Y), \+ fd_var(Y))).
case(in_bagof, (bagof(X, (X in 1..3, indomain(X)), _), aggregate_all(count, (Y in 1..9, Y mod 2 #= 0, label([Y])), _))).

% Residual goals.
case(shown(Goal), shown(Variables, Goal, _)) :-
    member(Goal, [ X #> 3, X #\= 3, X in 1..3\/5, X #= Y + 2, X #= Y + Z, X #\= Y, X #< Y, X #=< Y,
                   X #>= Y, X #> Y, X * Y #= Z,
                   all_different([X,Y]), all_distinct([X,Y]), X #= 2 * Y ]),
    term_variables(Goal, Variables).

% Bad input.
case(bad(Goal), Goal) :-
    member(Goal, [ label([_]), (X #> 0, label([X])), label([a]), label(_), label([1|_]), label(a),
                   indomain(_), labeling([fast], []), labeling([_], []), labeling([ff, ff], []),
                   labeling([up, down], []), labeling(_, []), labeling(ff, []),
                   (X in 1..2, labeling([min(_)], [X])),
                   _ #= a, _ #= 1.5, _ #= 1 / 2, _ #= "a", _ #= [1], _ #= f(_), 1.0 #< 2, sum_of(1.0, 2, _),
                   _ in a, _ in _, _ in 1.._, _ in 1.0..2, a in 1..2, _ in 3..1, _ in sup..inf,
                   _ ins 1..2, [a] ins 1..2, a ins 1..2, (X in 1..2, X = a), (X in 1..2, X = 1.0),
                   all_different(_), all_different([a]), all_different([_+1]), all_distinct([1.0]),
                   sum([_], foo, 1), sum([a], #=, 1), sum(_, #=, 1), sum([_], _, 1),
                   scalar_product([a], [_], #=, 1), scalar_product([_], [_], #=, 1),
                   scalar_product([1,2], [_], #=, 1), element(_, [], _), element(_, a, _),
                   tuples_in([[_]], [[a]]), tuples_in([[_]], [[_]]), tuples_in(_, []),
                   global_cardinality([_], [a]), global_cardinality([_], [1-_, 1-_]),
                   chain([_], #\=), a #\/ _, 2 #<==> _, #\ foo(_), zcompare(_, a, 1), zcompare(less, _, 1),
                   fd_dom(a, _), fd_inf(a, _), transpose(a, _), transpose([a], _), serialized([_], [a]) ]).
