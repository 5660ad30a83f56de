% Limiting, ordering and grouping the answers of a goal, as a database query would.

:- module(solution_sequences,
          [ call_nth/2, distinct/1, distinct/2, group_by/4, limit/2, offset/2, order_by/2,
            reduced/1, reduced/3
          ]).

:- meta_predicate
    call_nth(0, ?), distinct(0), distinct(?, 0), group_by(?, ?, 0, -), limit(+, 0), offset(+, 0),
    order_by(+, 0), reduced(0), reduced(?, 0, +).

%! call_nth(:Goal, ?Nth) is nondet.
%  Goal has just given its Nth answer, counting from 1.
call_nth(Goal, Nth) :-
    (   var(Nth)
    ->  counted(Goal, Nth)
    ;   must_be(integer, Nth),
        Nth < 1
    ->  domain_error(not_less_than_one, Nth)
    ;   counted(Goal, Nth)
    ->  true
    ).

counted(Goal, Nth) :-
    State = count(0),
    call(Goal),
    arg(1, State, Before),
    Count is Before + 1,
    nb_setarg(1, State, Count),
    Nth = Count.

%! limit(+Count, :Goal) is nondet.
%  Gives at most the first Count answers of Goal; Count may be `infinite`.
limit(Count, Goal) :-
    (   Count == infinite
    ->  call(Goal)
    ;   Count > 0,
        counted(Goal, Nth),
        ( Nth =:= Count -> ! ; true )
    ).

%! offset(+Count, :Goal) is nondet.
%  Gives the answers of Goal after the first Count.
offset(Count, Goal) :-
    (   Count >= 0
    ->  counted(Goal, Nth),
        Nth - 1 >= Count
    ;   domain_error(not_less_than_zero, Count)
    ).

%! distinct(:Goal) is nondet.
%  Gives each answer of Goal once.
distinct(Goal) :-
    term_variables(Goal, Variables),
    distinct(Variables, Goal).

%! distinct(?Witness, :Goal) is nondet.
%  Gives the answers of Goal that bind Witness in a new way.
distinct(Witness, Goal) :-
    empty_nb_set(Seen),
    call(Goal),
    add_nb_set(Witness, Seen, true).

%! reduced(:Goal) is nondet.
%  As distinct/1 in bounded memory, so that some repeats may pass.
reduced(Goal) :- reduced(Goal, Goal, []).

%! reduced(?Witness, :Goal, +Options) is nondet.
%  As distinct/2, but forgets all it has seen once that exceeds the option size_limit(Count).
reduced(Witness, Goal, Options) :-
    option(size_limit(Limit), Options, 32),
    empty_nb_set(First),
    State = seen(First),
    call(Goal),
    arg(1, State, Seen),
    add_nb_set(Witness, Seen, true),
    (   size_nb_set(Seen, Size), Size > Limit
    ->  empty_nb_set(Fresh),
        nb_setarg(1, State, Fresh)
    ;   true
    ).

%! order_by(+Orders, :Goal) is nondet.
%  Gives the answers of Goal sorted by Orders, a list of asc(Term) and desc(Term).
order_by(Orders, Goal) :-
    must_be(list, Orders),
    ( Orders == [] -> domain_error(non_empty_list, Orders) ; true ),
    maplist(order, Orders, Keys, Directions),
    term_variables(Goal, Variables),
    Row =.. [row, Variables|Keys],
    findall(Row, Goal, Rows),
    sorted(Directions, 2, Rows, Sorted),
    member(Row, Sorted).

order(Order, Key, Direction) :-
    (   var(Order) -> instantiation_error(Order)
    ;   Order = asc(Key) -> Direction = (@=<)
    ;   Order = desc(Key) -> Direction = (@>=)
    ;   domain_error(order_specifier, Order)
    ).

% The sort is stable, so the least significant key goes first.
sorted([], _, Rows, Rows).
sorted([Direction|Directions], Column, Rows, Sorted) :-
    Next is Column + 1,
    sorted(Directions, Next, Rows, Partly),
    sort(Column, Direction, Partly, Sorted).

%! group_by(+By, +Template, :Goal, -Bag) is nondet.
%  Bag holds Template for the answers of Goal, once for each binding of By.
group_by(By, Template, Goal, Bag) :-
    term_variables(By, Grouped),
    term_variables(Grouped-Goal, All),
    append(Grouped, Others, All),
    bagof(Template, Others^Goal, Bag).
