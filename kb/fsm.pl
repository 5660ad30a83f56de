% Finite-state machines as plain lists. A transition is [From, Symbol, To].
%
%     logic query kb/fsm.pl "example(T, F), length(S, 3), accept(T, F, q0, S)"

%!  accept(+Transitions, +Finals, +Start, ?String) is nondet.
%   Reading String can lead from Start to one of Finals.
accept(_, Finals, State, []) :-
    member(State, Finals).
accept(Transitions, Finals, State, [Symbol|String]) :-
    member([State, Symbol, Next], Transitions),
    accept(Transitions, Finals, Next, String).

%!  string2fsm(+String, -Transitions, -Finals) is det.
%   The machine accepts String alone. It starts in q0, and each later state is the
%   input read so far, reversed.
string2fsm(String, Transitions, [Final]) :-
    spell(String, q0, [], Transitions, Final).

spell([], State, _, [], State).
spell([Symbol|String], State, Read, [[State, Symbol, Next]|Transitions], Final) :-
    Next = [Symbol|Read],
    spell(String, Next, Next, Transitions, Final).

%!  example(-Transitions, -Finals) is det.
%   A nondeterministic machine for a*ab*, starting in q0.
example([[q0, a, q0], [q0, a, q1], [q1, b, q1]], [q1]).
