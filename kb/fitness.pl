% To exercise or to relax? The answer depends on the discount.
%
%   logic mdp kb/fitness.pl
%   logic mdp kb/fitness.pl --discount 0.5

discount(0.9).

transition(fit, exercise, fit, 0.99).
transition(fit, exercise, unfit, 0.01).
transition(fit, relax, fit, 0.7).
transition(fit, relax, unfit, 0.3).
transition(unfit, exercise, fit, 0.2).
transition(unfit, exercise, unfit, 0.8).
transition(unfit, relax, unfit, 1).

reward(fit, exercise, 8).
reward(fit, relax, 10).
reward(unfit, exercise, 0).
reward(unfit, relax, 5).
