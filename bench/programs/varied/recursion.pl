% Textbook recursion without cuts: Fibonacci, Ackermann, Hanoi and merge sort.

top :-
    fib(27, F), ackermann(2, 700, A), hanoi(18, a, b, c, Moves, []), length(Moves, H),
    scrambled(60000, List), merge_sort(List, [Least|_]),
    write([F, A, H, Least]), nl.

fib(0, 0).
fib(1, 1).
fib(N, F) :- N > 1, A is N - 1, B is N - 2, fib(A, FA), fib(B, FB), F is FA + FB.

ackermann(0, N, A) :- A is N + 1.
ackermann(M, 0, A) :- M > 0, K is M - 1, ackermann(K, 1, A).
ackermann(M, N, A) :- M > 0, N > 0, K is M - 1, J is N - 1, ackermann(M, J, B), ackermann(K, B, A).

hanoi(0, _, _, _, Moves, Moves).
hanoi(N, From, To, Via, Moves0, Moves) :-
    N > 0, M is N - 1,
    hanoi(M, From, Via, To, Moves0, [From-To|Moves1]),
    hanoi(M, Via, To, From, Moves1, Moves).

scrambled(0, []).
scrambled(N, [X|Xs]) :- N > 0, X is N * 7919 mod 65521, M is N - 1, scrambled(M, Xs).

merge_sort([], []).
merge_sort([X], [X]).
merge_sort([X, Y|Zs], Sorted) :-
    halves([X, Y|Zs], As, Bs), merge_sort(As, Cs), merge_sort(Bs, Ds), merged(Cs, Ds, Sorted).

halves([], [], []).
halves([X|Xs], [X|As], Bs) :- halves(Xs, Bs, As).

merged([], Ys, Ys).
merged([X|Xs], [], [X|Xs]).
merged([X|Xs], [Y|Ys], [X|Zs]) :- X =< Y, merged(Xs, [Y|Ys], Zs).
merged([X|Xs], [Y|Ys], [Y|Zs]) :- X > Y, merged([X|Xs], Ys, Zs).
