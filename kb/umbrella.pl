% Is it raining, to judge by who brings an umbrella? A hidden Markov model.
%
%   logic prob kb/umbrella.pl --observe yes,yes,no,yes,yes

initial(rain, 0.5).
initial(dry, 0.5).

transition(rain, rain, 0.7).
transition(rain, dry, 0.3).
transition(dry, rain, 0.3).
transition(dry, dry, 0.7).

emission(rain, yes, 0.9).
emission(rain, no, 0.1).
emission(dry, yes, 0.2).
emission(dry, no, 0.8).
