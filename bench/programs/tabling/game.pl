% A subtraction game by tabled negation: many ground subgoals, deeply nested.

:- table wins/1.

top :-
    aggregate_all(count, (between(1, 60000, Below), Heap is 60001 - Below, wins(Heap)), Count),
    writeln(Count).

wins(Heap) :- take(Some), Left is Heap - Some, Left >= 0, tnot(wins(Left)).

take(1).
take(4).
take(9).
take(16).
