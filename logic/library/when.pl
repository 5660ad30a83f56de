% Goals that wait for a condition.
%
% A variable's attribute is a list of waiting(Over, Condition, Goal), newest first. Over is bound
% when one of the variables that it waits on is, and the condition is then looked at afresh.

:- module(when, [when/2]).

:- meta_predicate when(+, 0).

%! when(@Condition, :Goal) is nondet.
%  Calls Goal as soon as Condition holds. That is nonvar(X), ground(X), ?=(X, Y), or a conjunction
%  or disjunction of these.
when(Condition, Goal) :-
    must_be_condition(Condition),
    await(Condition, Goal).

must_be_condition(Condition) :-
    (   var(Condition)
    ->  instantiation_error(Condition)
    ;   ( Condition = (A, B) ; Condition = (A ; B) )
    ->  must_be_condition(A), must_be_condition(B)
    ;   ( Condition = nonvar(_) ; Condition = ground(_) ; Condition = ?=(_, _) )
    ->  true
    ;   domain_error(when_condition, Condition)
    ).

await(Condition, Goal) :-
    unmet(Condition, Rest, Variables, []),
    (   Rest == true
    ->  call(Goal)
    ;   watch(Variables, waiting(_, Rest, Goal))
    ).

% unmet(+Condition, -Rest)// gives the variables of which one must be bound before Rest can hold.
unmet(nonvar(X), Rest) -->
    ( { var(X) } -> [X], { Rest = nonvar(X) } ; { Rest = true } ).
unmet(ground(X), Rest) -->
    ( { nonground(X, Variable) } -> [Variable], { Rest = ground(X) } ; { Rest = true } ).
unmet(?=(X, Y), Rest) -->
    (   { unifiable(X, Y, Equations), Equations \== [] }
    ->  sides(Equations), { Rest = ?=(X, Y) }
    ;   { Rest = true }
    ).
unmet((A, B), Rest) -->
    unmet(A, RestA),
    ( { RestA == true } -> unmet(B, Rest) ; { Rest = (RestA, B) } ).
unmet((A ; B), Rest) -->
    unmet(A, RestA),
    unmet(B, RestB),
    { ( RestA == true ; RestB == true ) -> Rest = true ; Rest = (RestA ; RestB) }.

sides([]) --> [].
sides([X = Y|Equations]) -->
    [X], ( { var(Y) } -> [Y] ; [] ),
    sides(Equations).

watch([], _).
watch([Variable|Variables], Entry) :-
    (   get_attr(Variable, when, Entries0)
    ->  still_waiting(Entries0, Entries)
    ;   Entries = []
    ),
    put_attr(Variable, when, [Entry|Entries]),
    watch(Variables, Entry).

still_waiting(Entries0, Entries) :-
    (   Entries0 = [waiting(Over, _, _)|Older], nonvar(Over)
    ->  still_waiting(Older, Entries)
    ;   Entries = Entries0
    ).

attr_unify_hook([], _).
attr_unify_hook([waiting(Over, Condition, Goal)|Older], Value) :-
    attr_unify_hook(Older, Value),
    ( var(Over) -> Over = true, await(Condition, Goal) ; true ).

attribute_goals(Variable) -->
    { get_attr(Variable, when, Entries) },
    goals(Entries).

goals([]) --> [].
goals([waiting(Over, Condition, Goal)|Older]) -->
    goals(Older),
    ( { var(Over) } -> { Over = true }, [when(Condition, Goal)] ; [] ).
