% Local search: part of library(search).

:- module(search_local, [local_search/6, local_search/7]).

:- use_module(library(search/handles)).
:- use_module(library(support/options)).

:- meta_predicate local_search(+, 2, 2, ?, -, -), local_search(+, 2, 2, ?, -, -, :).

%! local_search(+Strategy, :Neighbour, :Cost, ?Start, -Best, -Least) is det.
%  Best is the state of least call(Cost, State, Amount) that the Strategy came upon, going from
%  Start by call(Neighbour, State, Next). Strategy is steepest, stochastic, first_choice,
%  annealing, beam or genetic.
local_search(Strategy, Neighbour, Cost, Start, Best, Least) :-
    local_search(Strategy, Neighbour, Cost, Start, Best, Least, []).

%! local_search(+Strategy, :Neighbour, :Cost, ?Start, -Best, -Least, :Options) is det.
%  The options are seed(+Integer), target(+Amount), iterations(+Count), restarts(+Count),
%  random_state(:Draw), random_neighbour(:Draw), history(-Steps), statistics(-List), and those of
%  the Strategy. With random_state, Start may be unbound.
local_search(Strategy, Neighbour, Cost, Start, Best, Least, Options) :-
    must_be(atom, Strategy),
    option_pairs(Options,
                 [ seed-integer, target-number, iterations-nonneg, restarts-nonneg,
                   random_state-closure, random_neighbour-closure, crossover-closure,
                   sideways-nonneg, tries-positive_integer, temperature-number, cooling-number,
                   schedule-closure, width-positive_integer, population-positive_integer,
                   mutation-number, elite-nonneg, history-output, statistics-output
                 ], Given),
    append(Given, [crossover-(search_local:one_point)], Settings),
    ( wanted(history, Options) -> Kept = history ; Kept = best ),
    Open = '$open_local'(Strategy, Start, Kept, [neighbours-Neighbour, cost-Cost|Settings]),
    once(result(Open, Found)),
    Found = found(Best, Least, History, Statistics),
    report(history(History), Options),
    report(statistics(Statistics), Options).

% The start of one list or compound, and the rest of another.
one_point(Mother, Father, Child) :-
    (   is_list(Mother)
    ->  length(Mother, Length),
        Point is 1 + random(max(1, Length - 1)),
        splice(Point, Mother, Father, Child)
    ;   compound(Mother)
    ->  Mother =.. [Name|Hers],
        Father =.. [_|His],
        one_point(Hers, His, Parts),
        Child =.. [Name|Parts]
    ;   throw(error(type_error(list, Mother), context(local_search/7, 'give a crossover')))
    ).

splice(Count, Mother, Father, Child) :-
    (   Count > 0, Mother = [Gene|Hers], Father = [_|His]
    ->  Child = [Gene|Rest],
        Left is Count - 1,
        splice(Left, Hers, His, Rest)
    ;   Child = Father
    ).
