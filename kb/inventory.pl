% How much to order, when the store holds two items and demand is uncertain. A cost is a negative
% reward.
%
%   logic mdp kb/inventory.pl --horizon 3

start(0).

action(Stock, order(N)) :- Room is 2 - Stock, between(0, Room, N).

demand(0, 0.1).
demand(1, 0.7).
demand(2, 0.2).

transition(Stock, order(N), Left, P) :- demand(Wanted, P), Left is max(0, Stock + N - Wanted).

% Each item ordered costs 1, and a surplus or a shortage costs its square.
reward(Stock, order(N), Reward) :-
    aggregate_all(sum(P * (Stock + N - Wanted) ** 2), demand(Wanted, P), Mismatch),
    Reward is -(N + Mismatch).
