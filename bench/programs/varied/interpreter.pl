% An interpreter for a small imperative language, with its environment in an association list.

top :-
    program(Program),
    execute(Program, [n-0, best-0], Environment),
    lookup(best, Environment, Best),
    write(Best), nl.

% The longest Collatz chain that starts below a limit.
program(while(less(var(n), num(2500)),
              seq([ set(n, add(var(n), num(1))), set(x, var(n)), set(steps, num(0)),
                    while(less(num(1), var(x)),
                          seq([ if(less(rem(var(x), num(2)), num(1)),
                                   set(x, div(var(x), num(2))),
                                   set(x, add(mul(var(x), num(3)), num(1)))),
                                set(steps, add(var(steps), num(1))) ])),
                    if(less(var(best), var(steps)), set(best, var(steps)), seq([])) ]))).

execute(set(Name, Expression), E0, E) :- value(Expression, E0, V), update(Name, V, E0, E).
execute(seq(Statements), E0, E) :- execute_all(Statements, E0, E).
execute(if(Test, Then, Else), E0, E) :-
    ( holds(Test, E0) -> execute(Then, E0, E) ; execute(Else, E0, E) ).
execute(while(Test, Body), E0, E) :-
    ( holds(Test, E0) -> execute(Body, E0, E1), execute(while(Test, Body), E1, E) ; E = E0 ).

execute_all([], E, E).
execute_all([S|Ss], E0, E) :- execute(S, E0, E1), execute_all(Ss, E1, E).

holds(less(A, B), E) :- value(A, E, X), value(B, E, Y), X < Y.

value(num(N), _, N).
value(var(Name), E, V) :- lookup(Name, E, V).
value(add(A, B), E, V) :- value(A, E, X), value(B, E, Y), V is X + Y.
value(mul(A, B), E, V) :- value(A, E, X), value(B, E, Y), V is X * Y.
value(div(A, B), E, V) :- value(A, E, X), value(B, E, Y), V is X // Y.
value(rem(A, B), E, V) :- value(A, E, X), value(B, E, Y), V is X mod Y.

lookup(Name, [Name-V|_], V) :- !.
lookup(Name, [_|E], V) :- lookup(Name, E, V).

update(Name, V, [], [Name-V]).
update(Name, V, [Name-_|E], [Name-V|E]) :- !.
update(Name, V, [Other|E0], [Other|E]) :- update(Name, V, E0, E).
