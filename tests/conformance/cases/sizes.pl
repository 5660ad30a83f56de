% Clauses and runs far larger than the machine's registers, margins and first stacks.
id(X, X).

conjunction(0, true) :- !.
conjunction(N, (X is N + 1, X > 0, Rest)) :- M is N - 1, conjunction(M, Rest).
disjunction(0, _, fail) :- !.
disjunction(N, X, (X = N ; Rest)) :- M is N - 1, disjunction(M, X, Rest).
conditions(0, _, Y, Y = none) :- !.
conditions(N, X, Y, (X = N -> Y = f(N) ; Rest)) :- M is N - 1, conditions(M, X, Y, Rest).
calls([_], true).
calls([A, B|Vs], (id(f(A), B), Rest)) :- calls([B|Vs], Rest).
branches([], true).
branches([V|Vs], ((var(Q) -> V = g(_, Q, 1.5) ; true), Rest)) :- branches(Vs, Rest).

count([], 0).
count([_|T], N) :- count(T, M), N is M + 1.
cleanups(0) :- !.
cleanups(N) :- M is N - 1, call_cleanup((true ; true), tick), cleanups(M).
tick :- nb_getval(ticks, Old), New is Old + 1, nb_setval(ticks, New).
catches(0) :- !, throw(deep).
catches(N) :- M is N - 1, catch(catches(M), other, true), id(_, _).

runaway(frames) :- runaway(frames), id(_, _).
runaway(heap(L)) :- runaway(heap([x|L])).
runaway(choices) :- ( runaway(choices) ; true ).
runaway(bag) :- findall(x, repeat, _).
runaway(list) :- length(_, 100000000).
runaway(cleanup) :- call_cleanup(runaway(frames), write(cleaned)).

case(conjunction, \+ \+ (conjunction(2000, B), assertz((c :- B)), c, call(B))).
case(disjunction, findall(N, (disjunction(2000, X, B), assertz((d(X) :- B)), aggregate_all(count, d(_), N)), _)).
case(conditions, findall(R, (conditions(2000, X, Y, B), assertz((i(X, Y) :- B)), member(K, [1, 2000, a]), i(K, R)), _)).
case(frame_slots, \+ \+ (length(L, 600), calls(L, B), assertz((s(L) :- B)), s(M), last(M, f(f(_))))).
case(registers, \+ \+ (length(L, 1400), branches(L, B), assertz((r(R) :- B, R = L)), r(M), maplist(=(g(1, 2, 1.5)), M))).
case(wide_predicate, \+ \+ (numlist(1, 1000, L), H =.. [w|L], assertz(H), length(V, 1000), G =.. [w|V], reverse(V, R), H2 =.. [v|R], assertz((H2 :- G)), H2, V == L)).
case(too_wide_to_define, \+ \+ (functor(H, w, 2000), assertz(H))).
case(too_wide_to_call, \+ \+ (functor(H, w, 2000), H)).
case(recursion, findall(N, (numlist(1, 200000, L), count(L, N)), _)).
case(cleanups_at_a_cut, (nb_setval(ticks, 0), once(cleanups(2000)), nb_getval(ticks, _))).
case(cleanups_at_a_throw, (nb_setval(ticks, 0), catch((cleanups(2000), throw(a)), a, true), nb_getval(ticks, _))).
case(catches, catch(catches(20000), deep, true)).
case(runaway(Kind), (set_prolog_flag(stack_limit, 10000000), runaway(Kind))) :-
    member(Kind, [frames, heap([]), choices, bag, list, cleanup]).
