% Finding the clauses that call themselves again before they have done anything.
%
% The variables of the clause's head stand for whatever the caller gave, so they are bound to terms
% that match only a variable. A chain of first goals that still comes back to the clause, round after
% round, does so whatever the arguments are. A clause that takes its argument apart never comes back.

:- module('$loops', ['$left_recursive'/2]).

% '$left_recursive'(+Module:Name/Arity, -Cycle)
% Cycle has the clauses that lead back to the first of them, which is this predicate's.
'$left_recursive'(Module:Name/Arity, [Clause|Others]) :-
    functor(Head, Name, Arity),
    entered(Module:Head, Clause, Home:Body),
    Body \== true,
    numbervars(Head, 0, _, [functor_name('$given')]),
    \+ is_repeat(Home:Head, Body, Clause),
    once(( back(Home:Body, Clause, [], Others, Again),
           rounds(8, Again, Clause) )).

rounds(0, _, _) :- !.
rounds(N, Body, Clause) :-
    back(Body, Clause, [], _, Again),
    M is N - 1,
    rounds(M, Again, Clause).

back(Module:Body, Start, Seen, Others, Again) :-
    first_goal(Body, Module, Goal),
    entered(Goal, Clause, Next),
    (   Clause == Start
    ->  Others = [], Again = Next
    ;   \+ memberchk(Clause, Seen),
        Others = [Clause|Rest],
        back(Next, Start, [Clause|Seen], Rest, Again)
    ).

% `again. again :- again.` is how a failure-driven loop is meant to go on.
is_repeat(Module:Head, Body, Clause) :-
    Head == Body,
    once(clause(Module:Head, First, Other)),
    First == true,
    Other \== Clause.

first_goal(Goal, _, _) :- \+ callable(Goal), !, fail.
first_goal((First, _), Module, Goal) :- !, first_goal(First, Module, Goal).
first_goal((First -> _), Module, Goal) :- !, first_goal(First, Module, Goal).
first_goal((First *-> _), Module, Goal) :- !, first_goal(First, Module, Goal).
first_goal(\+ First, Module, Goal) :- !, first_goal(First, Module, Goal).
first_goal((Left ; Right), Module, Goal) :- !,
    (   first_goal(Left, Module, Goal)
    ;   Left \= (_ -> _), Left \= (_ *-> _), \+ has_cut(Left),
        first_goal(Right, Module, Goal)
    ).
first_goal(Module:First, _, Goal) :- !, atom(Module), first_goal(First, Module, Goal).
first_goal(Goal, Module, Module:Goal).

% A rule that the goal is sure to get to: no table stops it, and no cut in a clause before it.
entered(Module:Goal, Clause, Home:Body) :-
    current_predicate(_, Module:Goal),
    \+ predicate_property(Module:Goal, built_in),
    \+ predicate_property(Module:Goal, tabled),
    \+ predicate_property(Module:Goal, ssu),
    ( predicate_property(Module:Goal, imported_from(From)) -> Home = From ; Home = Module ),
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    clause(Home:Head, Body, Clause),
    ( has_cut(Body) -> ! ; true ),
    Body \== true,
    Head = Goal.

has_cut(Goal) :- var(Goal), !, fail.
has_cut(!).
has_cut((A, B)) :- ( has_cut(A) -> true ; has_cut(B) ).
has_cut((A ; B)) :- ( has_cut(A) -> true ; has_cut(B) ).
has_cut((_ -> B)) :- has_cut(B).
has_cut((_ *-> B)) :- has_cut(B).
