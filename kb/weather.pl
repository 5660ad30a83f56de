% The weather as a Markov chain.
%
%   logic prob kb/weather.pl
%   logic prob kb/weather.pl --start rain --after 3

transition(sun, sun, 0.9).
transition(sun, rain, 0.1).
transition(rain, sun, 0.3).
transition(rain, rain, 0.7).
