% Rules that send depth-first search round in circles, past proofs that a fair strategy finds.
%
%   logic query kb/loops.pl i --strategy bfs --limit 1 --trace
%   logic compare kb/loops.pl "above(top, floor)"

:- dynamic q/0.

% Depth-first search visits [i], [p,q], [i,q], [p,q,q], ... and no list of goals ever repeats.
i :- p, q.
i :- r.

p :- i.

r.

% Left recursion, with the recursive rule first.
above(X, Z) :- above(X, Y), on(Y, Z).
above(X, Y) :- on(X, Y).

on(top, middle).
on(middle, bottom).
on(bottom, floor).
