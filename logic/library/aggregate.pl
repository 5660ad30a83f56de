% Counting, summing and collecting the answers of a goal.
%
% A template is count, sum(X), max(X), min(X), max(X, Witness), min(X, Witness), bag(X), set(X),
% or a compound term whose arguments are such operations.

:- module(aggregate,
          [ aggregate/3, aggregate/4, aggregate_all/3, aggregate_all/4, foreach/2,
            free_variables/4
          ]).

:- meta_predicate
    aggregate(?, ^, -), aggregate(?, ?, ^, -), aggregate_all(?, 0, -), aggregate_all(?, ?, 0, -),
    foreach(0, 0).

%! aggregate(+Template, :Goal, -Result) is nondet.
%  Result aggregates the answers of Goal, once for each binding of its free variables.
aggregate(Template, Goal, Result) :-
    plan(Template, Goal, Row, Query, Plan),
    bagof(Row, Query, Rows),
    summary(Plan, Rows, Result).

%! aggregate(+Template, +Discriminator, :Goal, -Result) is nondet.
%  As aggregate/3, but answers that agree on Discriminator and Template count once.
aggregate(Template, Discriminator, Goal, Result) :-
    plan(Template, Goal, Row, Query, Plan),
    setof(Discriminator-Row, Query, Pairs),
    pairs_values(Pairs, Rows),
    summary(Plan, Rows, Result).

%! aggregate_all(+Template, :Goal, -Result) is semidet.
%  Result aggregates all answers of Goal; count, sum, max and min take constant space.
aggregate_all(Template, _, _) :-
    var(Template),
    !,
    instantiation_error(Template).
aggregate_all(count, Goal, Count) :-
    !,
    sum_all(1, Goal, Count).
aggregate_all(sum(X), Goal, Sum) :-
    !,
    sum_all(X, Goal, Sum).
aggregate_all(max(X), Goal, Max) :-
    !,
    State = best(none),
    (   call(Goal),
        arg(1, State, Old),
        ( Old == none -> New is X ; New is max(Old, X), New \== Old ),
        nb_setarg(1, State, New),
        fail
    ;   best(State, Max)
    ).
aggregate_all(min(X), Goal, Min) :-
    !,
    State = best(none),
    (   call(Goal),
        arg(1, State, Old),
        ( Old == none -> New is X ; New is min(Old, X), New \== Old ),
        nb_setarg(1, State, New),
        fail
    ;   best(State, Min)
    ).
aggregate_all(max(X, Witness), Goal, Max) :-
    !,
    best_witness(max(X, Witness), Goal, Max).
aggregate_all(min(X, Witness), Goal, Min) :-
    !,
    best_witness(min(X, Witness), Goal, Min).
aggregate_all(Template, Goal, Result) :-
    plan(Template, Goal, Row, Query, Plan),
    unquantified(Query, Plain, _),
    findall(Row, Plain, Rows),
    summary(Plan, Rows, Result).

sum_all(X, Goal, Sum) :-
    State = sum(0),
    (   call(Goal),
        arg(1, State, Old),
        New is Old + X,
        nb_setarg(1, State, New),
        fail
    ;   arg(1, State, Sum)
    ).

best_witness(Template, Goal, Result) :-
    State = best(none),
    (   call(Goal),
        arg(1, State, Old),
        (   Old == none
        ->  arg(1, Template, X),
            must_be(number, X)
        ;   beats(Template, Old)
        ),
        nb_setarg(1, State, Template),
        fail
    ;   best(State, Result)
    ).

best(best(Found), Result) :- Found \== none, Result = Found.

beats(max(X, _), max(Y, _)) :- X > Y.
beats(min(X, _), min(Y, _)) :- X < Y.

%! aggregate_all(+Template, +Discriminator, :Goal, -Result) is semidet.
%  As aggregate_all/3, but answers that agree on Discriminator and Template count once.
aggregate_all(Template, Discriminator, Goal, Result) :-
    plan(Template, Goal, Row, Query, Plan),
    unquantified(Query, Plain, _),
    findall(Discriminator-Row, Plain, Answers),
    sort(Answers, Pairs),
    pairs_values(Pairs, Rows),
    summary(Plan, Rows, Result).

% Query is Goal followed by the template's arithmetic, and each answer of it fills in Row.
% Plan is one(Operation) or several(Name, Operations).
plan(Template, Goal, Row, Query, Plan) :-
    (   operation(Template, Operation, Row, Steps, [])
    ->  Plan = one(Operation)
    ;   compound(Template)
    ->  compound_name_arguments(Template, Name, Parts),
        operations(Parts, Operations, Row, Steps),
        Plan = several(Name, Operations)
    ;   bad_template(Template)
    ),
    (   Steps == []
    ->  Query = Goal
    ;   unquantified(Goal, Plain, Bound),
        foldl(then, Steps, Plain, Whole),
        Query = (Bound-Steps)^Whole
    ).

then(Step, Goal, (Goal, Step)).

operations([], [], [], []).
operations([Part|Parts], [Operation|Operations], [Cell|Row], Steps) :-
    (   operation(Part, Operation, Cell, Steps, Later)
    ->  operations(Parts, Operations, Row, Later)
    ;   bad_template(Part)
    ).

bad_template(Template) :-
    (   callable(Template)
    ->  domain_error(aggregate_template, Template)
    ;   type_error(aggregate_template, Template)
    ).

operation(Template, _, _) --> { var(Template), instantiation_error(Template) }.
operation(count, count, 1) --> [].
operation(sum(X), sum, Value) --> [Value is X].
operation(max(X), max, Value) --> [Value is X].
operation(min(X), min, Value) --> [Value is X].
operation(max(X, Witness), witness, max(Value, Witness)) --> [Value is X].
operation(min(X, Witness), witness, min(Value, Witness)) --> [Value is X].
operation(bag(X), bag, X) --> [].
operation(set(X), set, X) --> [].

summary(one(Operation), Rows, Result) :- column_summary(Operation, Rows, Result).
summary(several(Name, Operations), Rows, Result) :-
    foldl(first_column_summary, Operations, Results, Rows, _),
    compound_name_arguments(Result, Name, Results).

first_column_summary(Operation, Result, Rows, Rests) :-
    first_column(Rows, Column, Rests),
    column_summary(Operation, Column, Result).

first_column([], [], []).
first_column([[Cell|Rest]|Rows], [Cell|Column], [Rest|Rests]) :- first_column(Rows, Column, Rests).

column_summary(count, Column, Count) :- length(Column, Length), Count = Length.
column_summary(sum, Column, Sum) :- sum_list(Column, Sum).
column_summary(max, Column, Max) :- max_list(Column, Max).
column_summary(min, Column, Min) :- min_list(Column, Min).
column_summary(witness, [First|Column], Best) :- foldl(better, Column, First, Best).
column_summary(bag, Bag, Bag).
column_summary(set, Column, Set) :- sort(Column, Set).

better(New, Old, Best) :- ( beats(New, Old) -> Best = New ; Best = Old ).

% Plain is Goal without its leading `Term^`, and Bound lists those terms.
unquantified(Goal, Plain, Bound) :-
    strip_module(Goal, Module, Inner),
    (   nonvar(Inner), Inner = Term^Rest
    ->  Bound = [Term|More],
        unquantified(Module:Rest, Plain, More)
    ;   Plain = Module:Inner,
        Bound = []
    ).

%! foreach(:Generator, :Goal) is nondet.
%  Goal holds for all answers of Generator together; unlike forall/2, it keeps Goal's bindings.
foreach(Generator, Goal) :-
    term_variables(Generator, Generated),
    term_variables(Generated-Goal, All),
    append(Generated, Free, All),
    term_variables(Free-Goal, Used),
    append(Free, Varying, Used),
    findall(Varying, Generator, Answers),
    strip_module(Goal, Module, Plain),
    (   compound(Plain)
    ->  compound_name_arguments(Plain, Name, Arguments),
        foldl(held_out(Varying), Arguments, Slots, Pairs, []),
        compound_name_arguments(Outline, Name, Slots)
    ;   Outline = Plain, Pairs = []
    ),
    pairs_keys_values(Pairs, Holes, Shared),
    copy_term_nat(Varying-(Free+Holes)-(Module:Outline), Pattern),
    instances(Answers, Pattern, Free+Shared).

% An argument that does not vary is not copied, so what setarg/3 does to it stays.
held_out(Varying, Argument, Slot, Pairs, Rest) :-
    term_variables(Argument, Variables),
    (   member(X, Variables), member(Y, Varying), X == Y
    ->  Slot = Argument, Pairs = Rest
    ;   Pairs = [Slot-Argument|Rest]
    ).

instances([], _, _).
instances([Answer|Answers], Pattern, Kept) :-
    copy_term_nat(Pattern, Answer-Kept-Goal),
    call(Goal),
    instances(Answers, Pattern, Kept).

%! free_variables(+Goal, +Template, +Known, -Free) is det.
%  Free is the variables of Goal that neither Template nor a quantifier binds, followed by Known.
free_variables(Goal, Template, Known, Free) :-
    phrase(free(Goal, Template), Occurrences),
    term_variables(Known, Old),
    reverse(Occurrences, LastFirst),
    term_variables(Old-LastFirst, All),
    append(Old, Backwards, All),
    reverse(Backwards, New),
    append(New, Known, Free).

free(Term, Bound) -->
    (   { var(Term) }
    ->  ( { contains_var(Term, Bound) } -> [] ; [Term] )
    ;   { binder(Term, Local, Scope) }
    ->  free(Scope, Local-Bound)
    ;   { compound(Term) }
    ->  { compound_name_arguments(Term, _, Arguments) },
        all_free(Arguments, Bound)
    ;   []
    ).

all_free([], _) --> [].
all_free([Term|Terms], Bound) --> free(Term, Bound), all_free(Terms, Bound).

binder(\+ _, [], []).
binder(not(_), [], []).
binder(Local^Goal, Local, Goal).
binder(setof(Local, Goal, Set), Local, Goal-Set).
binder(bagof(Local, Goal, Bag), Local, Goal-Bag).
