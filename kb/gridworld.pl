% A slippery 4 x 3 grid with a prize, a pit and a wall: a Markov decision process as rules.
%
%   logic mdp kb/gridworld.pl --plot gridworld.svg

start(cell(1, 1)).
terminal(cell(4, 3)).
terminal(cell(4, 2)).
wall(cell(2, 2)).
discount(1).

% The first answer counts.
reward(cell(4, 3), 1).
reward(cell(4, 2), -1).
reward(_, -0.04).

direction(up, 0, 1).
direction(down, 0, -1).
direction(left, -1, 0).
direction(right, 1, 0).

% A move goes as meant four times in five, and otherwise to one side.
transition(Cell, Move, Next, P) :-
    direction(Move, DX, DY),
    member(by(X, Y)-P, [by(DX, DY)-0.8, by(DY, DX)-0.1, by(-DY, -DX)-0.1]),
    step(Cell, X, Y, Next).

step(cell(X0, Y0), DX, DY, Next) :-
    X is X0 + DX,
    Y is Y0 + DY,
    (   between(1, 4, X), between(1, 3, Y), \+ wall(cell(X, Y))
    ->  Next = cell(X, Y)
    ;   Next = cell(X0, Y0)
    ).
