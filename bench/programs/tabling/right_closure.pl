% Right-recursive closure of a cyclic graph: one component with a table for each node.

:- table path/2.

top :-
    aggregate_all(count, path(_, _), Count),
    writeln(Count).

path(X, Y) :- edge(X, Y).
path(X, Y) :- edge(X, Z), path(Z, Y).

edge(From, To) :-
    ( var(From) -> between(1, 400, From) ; true ),
    ( To is From mod 400 + 1 ; To is From * From mod 400 + 1 ).
