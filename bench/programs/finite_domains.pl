% Jobs for two solvers. Each supplies domain/3, all_different/1, label/1 and first_fail/1.

count(Goal) :- findall(x, Goal, Found), length(Found, Count), write(Count), nl.

all_queens(N) :- count(queens(N, _)).

first_queens(N) :- count(once(queens(N, _))).

queens(N, Queens) :-
    length(Queens, N),
    domain(Queens, 1, N),
    safe(Queens),
    first_fail(Queens).

safe([]).
safe([Queen|Queens]) :- no_attack(Queens, Queen, 1), safe(Queens).

no_attack([], _, _).
no_attack([Other|Others], Queen, Distance) :-
    Queen #\= Other, Queen #\= Other + Distance, Queen + Distance #\= Other,
    Next is Distance + 1,
    no_attack(Others, Queen, Next).

golomb(Count) :- once((between(1, 100, Length), ruler(Count, Length))), write(Length), nl.

ruler(Count, Length) :-
    length(Marks, Count),
    domain(Marks, 0, Length),
    Marks = [0|_],
    last(Marks, Length),
    differences(Marks, Length, Differences),
    all_different(Differences),
    label(Marks).

differences([], _, []).
differences([Mark|Marks], Length, Differences) :-
    distances(Marks, Mark, Length, Differences, Rest),
    differences(Marks, Length, Rest).

distances([], _, _, Rest, Rest).
distances([Later|Marks], Mark, Length, [Distance|Distances], Rest) :-
    domain([Distance], 1, Length),
    Mark + Distance #= Later,
    distances(Marks, Mark, Length, Distances, Rest).

magic_squares :- count(magic(_)).

magic(Cells) :-
    Cells = [A,B,C,D, E,F,G,H, I,J,K,L, M,N,O,P],
    domain(Cells, 1, 16),
    all_different(Cells),
    A+B+C+D #= 34, E+F+G+H #= 34, I+J+K+L #= 34, M+N+O+P #= 34,
    A+E+I+M #= 34, B+F+J+N #= 34, C+G+K+O #= 34, D+H+L+P #= 34,
    A+F+K+P #= 34, D+G+J+M #= 34,
    first_fail(Cells).

cipher(Times) :- count((between(1, Times, _), letters(_))).

letters(Letters) :-
    Letters = [A,B,C,_,E,F,G,H,I,J,K,L,M,N,O,P,Q,R,S,T,U,V,W,X,Y,Z],
    domain(Letters, 1, 26),
    all_different(Letters),
    B+A+L+L+E+T #= 45, C+E+L+L+O #= 43, C+O+N+C+E+R+T #= 74, F+L+U+T+E #= 30,
    F+U+G+U+E #= 50, G+L+E+E #= 66, J+A+Z+Z #= 58, L+Y+R+E #= 47, O+B+O+E #= 53,
    O+P+E+R+A #= 65, P+O+L+K+A #= 59, Q+U+A+R+T+E+T #= 50, S+A+X+O+P+H+O+N+E #= 134,
    S+C+A+L+E #= 51, S+O+L+O #= 37, S+O+N+G #= 61, S+O+P+R+A+N+O #= 82, T+H+E+M+E #= 72,
    V+I+O+L+I+N #= 100, W+A+L+T+Z #= 34,
    label(Letters).
