% People smoke from stress or because a friend does, and friendship runs in circles: a probabilistic
% program with cyclic rules.
%
%   logic prob kb/smokers.pl
%   logic query kb/smokers.pl "prob(smokes(X), [asthma(dan)], P)"

:- use_module(library(probability)).

person(ann).
person(bob).
person(cy).
person(dan).

knows(ann, bob).
knows(bob, cy).
knows(cy, ann).
knows(cy, dan).

friend(X, Y) :- knows(X, Y) ; knows(Y, X).

0.3::stressed(X) :- person(X).
0.2::sways(X, Y) :- friend(X, Y).
0.4::asthma(X) :- smokes(X).

smokes(X) :- stressed(X).
smokes(X) :- sways(Y, X), smokes(Y).

evidence(smokes(bob), true).

query(smokes(_)).
