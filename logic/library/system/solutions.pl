% All the solutions of a goal.

:- module('$solutions', [findall/3, findall/4, findnsols/4, findnsols/5, bagof/3, setof/3]).

:- meta_predicate
    findall(?, 0, -), findall(?, 0, -, ?), findnsols(+, ?, 0, -), findnsols(+, ?, 0, -, ?),
    bagof(?, ^, -), setof(?, ^, -).

%! findall(?Template, :Goal, -List) is det.
%  List has a copy of Template for each solution of Goal.
findall(Template, Goal, List) :- findall(Template, Goal, List).        % compiled in line
findall(Template, Goal, List, Tail) :- findall(Template, Goal, List, Tail).

%! findnsols(+Count, ?Template, :Goal, -List) is nondet.
%  As findall/3, giving Count solutions at a time. Count may be a changing count(N).
findnsols(Count, Template, Goal, List) :- findnsols(Count, Template, Goal, List, []).

findnsols(Count, Template, Goal, List, Tail) :-
    ( compound(Count), Count = count(_) -> Limit = Count ; Limit = count(Count) ),
    arg(1, Limit, Size),
    must_be(nonneg, Size),
    (   Size =:= 0
    ->  List = Tail
    ;   copy_term(Template-Goal, Item-Copy),
        Batch = batch(0, [], first),
        (   call_cleanup(Copy, Ended = true),
            extend_batch(Batch, Item, Length),
            arg(1, Limit, Wanted),
            ( Ended == true -> ! ; Length >= Wanted )
        ;   Batch \= batch(0, _, later)
        ),
        take_batch(Batch, List, Tail)
    ).

extend_batch(Batch, Item, Length) :-
    Batch = batch(Length0, Items, _),
    Length is Length0 + 1,
    duplicate_term(Item, Copy),
    nb_linkarg(2, Batch, [Copy|Items]),
    nb_setarg(1, Batch, Length).

take_batch(Batch, List, Tail) :-
    arg(2, Batch, Items),
    nb_setarg(1, Batch, 0), nb_setarg(2, Batch, []), nb_setarg(3, Batch, later),
    reverse_onto(Items, Tail, List).

reverse_onto([], List, List).
reverse_onto([X|Xs], Tail, List) :- reverse_onto(Xs, [X|Tail], List).

%! bagof(?Template, :Goal, -Bag) is nondet.
%  Bag has the solutions for one binding of the variables that are in neither Template nor a Var^.
bagof(Template, Quantified, Bag) :-
    unquantified(Quantified, user, Goal, Template, Bound),
    term_variables(Bound, BoundVariables),
    term_variables(BoundVariables-Goal, Variables),
    after(BoundVariables, Variables, Free),
    (   Free == []
    ->  findall(Template, Goal, Solutions),
        Solutions \== [],
        Bag = Solutions
    ;   ( Free = [Witness] -> true ; Witness =.. [v|Free] ),
        findall(Witness-Template, Goal, Pairs),
        ( ground(Pairs) -> true ; share_variables(Pairs, _) ),
        keysort(Pairs, [Key-First|Sorted]),
        group(Sorted, Key, First, Witness, Bag)
    ).

%! setof(?Template, :Goal, -Set) is nondet.
%  As bagof/3, sorted and without duplicates.
setof(Template, Goal, Set) :-
    bagof(Template, Goal, Bag),
    sort(Bag, Set).

unquantified(Term, Module, Goal, Bound0, Bound) :-
    (   nonvar(Term), Term = Variables^Inner
    ->  unquantified(Inner, Module, Goal, Variables-Bound0, Bound)
    ;   nonvar(Term), Term = Other:Inner, atom(Other)
    ->  unquantified(Inner, Other, Goal, Bound0, Bound)
    ;   Goal = Module:Term, Bound = Bound0
    ).

after([], List, List).
after([_|Prefix], [_|List], Rest) :- after(Prefix, List, Rest).

% Witnesses that are variants become identical, so that sorting brings them together.
share_variables([], _).
share_variables([Witness-_|Pairs], Shared) :-
    term_variables(Witness, Shared, _),
    share_variables(Pairs, Shared).

group(Pairs, Key, First, Witness, Bag) :-
    same_key(Pairs, Key, Items, Rest),
    (   Rest = [NextKey-Next|Later]
    ->  (   Witness = Key, Bag = [First|Items]
        ;   group(Later, NextKey, Next, Witness, Bag)
        )
    ;   Witness = Key, Bag = [First|Items]
    ).

same_key(Pairs, Key, Items, Rest) :-
    (   Pairs = [Other-Item|Later], Other == Key
    ->  Items = [Item|Items1],
        same_key(Later, Key, Items1, Rest)
    ;   Items = [], Rest = Pairs
    ).
