% The vacuum world: two squares, each of them clean or dirty. A state is w(Place, Left, Right).
%
%   ?- states(All), sensorless_search(reliable, All, all_clean, Actions).
%   ?- and_or_search(erratic, w(left, dirty, dirty), all_clean, Plan).
%   ?- and_or_search(slippery, w(left, dirty, dirty), all_clean, Plan, [cyclic(true)]).
%   ?- states(All), contingent_search(reliable, underfoot, All, all_clean, Plan).

:- use_module(library(search)).

states(All) :- findall(w(Place, L, R), ( place(Place), square(L), square(R) ), All).

place(left).
place(right).

square(clean).
square(dirty).

all_clean(w(_, clean, clean)).

% The one sensor tells where the robot is, and whether that square is dirty.
underfoot(w(left, Square, _), at(left, Square)).
underfoot(w(right, _, Square), at(right, Square)).

reliable(w(left, _, R), suck, w(left, clean, R)).
reliable(w(right, L, _), suck, w(right, L, clean)).
reliable(w(_, L, R), right, w(right, L, R)).
reliable(w(_, L, R), left, w(left, L, R)).

% Sucking up dirt may clean the other square too, and sucking a clean square may soil it.
erratic(State, Action, Next) :- reliable(State, Action, Next).
erratic(State, suck, w(Place, clean, clean)) :- underfoot(State, at(Place, dirty)).
erratic(w(left, clean, R), suck, w(left, dirty, R)).
erratic(w(right, L, clean), suck, w(right, L, dirty)).

% A move may fail.
slippery(State, Action, Next) :- reliable(State, Action, Next).
slippery(State, Move, State) :- place(Move).
