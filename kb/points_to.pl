% Andersen's points-to analysis: which objects each pointer of a program may refer to.
%
%   logic datalog kb/points_to.pl --output points_to
%   logic datalog kb/points_to.pl --query "alias(r, Other)"
%   logic datalog kb/points_to.pl --why "points_to(s, b)"

:- table points_to/2.
:- dynamic address/2, assign/2, fetch/2, store/2.

points_to(P, Object) :- address(P, Object).                                    % p = &object
points_to(P, Object) :- assign(P, Q), points_to(Q, Object).                    % p = q
points_to(P, Object) :- fetch(P, Q), points_to(Q, R), points_to(R, Object).    % p = *q
points_to(R, Object) :- store(P, Q), points_to(P, R), points_to(Q, Object).    % *p = q

alias(P, Q) :- points_to(P, Object), points_to(Q, Object), P \== Q.

% p = &a; q = &b; r = p; *r = q; s = *p;
address(p, a).
address(q, b).
assign(r, p).
store(r, q).
fetch(s, p).
