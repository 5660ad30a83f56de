% A mind with no memory for the noisy maze: it picks at random among the ways that look free. Its
% walk is a Markov chain, whose hitting times are the steps to expect.
%
%   logic sim Logic-NoisyMaze-v0 --kb kb/wanderer.pl --episodes 20

:- use_module(library(robot)).
:- use_module(library(probability)).

action(Move) :-
    findall(Heading, sensed(Heading, free), Ways),
    choices(Ways, Moves),
    random_member(Move, Moves).

choices([], [wait]).
choices([Way|Ways], [Way|Ways]).

expected(steps, Mean) :-
    markov_chain(Chain),
    findall(at(X, Y), cell(X, Y, goal), Goals),
    hitting_times(Chain, Goals, Times),
    findall(Steps, ( entrance(X, Y), memberchk(at(X, Y)-Steps, Times) ), All),
    sum_list(All, Sum), length(All, Count),
    Mean is Sum / Count.

transition(at(X, Y), Next, Chance) :-
    cell(X, Y, Kind), Kind \== wall,
    aggregate(sum(Share), leads(X, Y, Next, Share), Chance).

% One reading of the sensors, and one choice after it.
leads(X, Y, Next, Share) :-
    looks_free([east, south, west, north], X, Y, Ways, Chance),
    choices(Ways, Moves),
    length(Moves, Count),
    Share is Chance / Count,
    member(Move, Moves),
    ( is_free(Move, X, Y, X1, Y1) -> Next = at(X1, Y1) ; Next = at(X, Y) ).

looks_free([], _, _, [], 1).
looks_free([Heading|Headings], X, Y, Ways, Chance) :-
    looks_free(Headings, X, Y, Others, Rest),
    noise(Noise),
    ( is_free(Heading, X, Y, _, _) -> Free is 1 - Noise ; Free = Noise ),
    (   Ways = [Heading|Others], Chance is Rest * Free
    ;   Ways = Others, Chance is Rest * (1 - Free)
    ).

is_free(Heading, X, Y, X1, Y1) :- next_cell(Heading, X, Y, X1, Y1), \+ cell(X1, Y1, wall).
