% Knuth-Bendix completion of the axioms of groups and their kin, with the lexicographic path order,
% and then the word problem: normal forms of pseudo-random terms under the completed rules.

top :-
    findall(Name, theory(Name, _, _), Names),
    numlist(1, 12, Rounds),
    foldl(round(Names), Rounds, 0, Sum),
    writeln(Sum).

round(Names, Round, Sum0, Sum) :- foldl(study(Round), Names, Sum0, Sum).

study(Round, Name, Sum0, Sum) :-
    theory(Name, Precedence, Axioms),
    complete(Axioms, Precedence, Rules),
    length(Rules, Count),
    signature(Axioms, Signature),
    words(60, Signature, Round, Words),
    maplist(normal(Rules), Words, Normals),
    classes(Normals, Sizes),
    maplist(size, Normals, Lengths),
    append([Count|Sizes], Lengths, Figures),
    foldl(mix, Figures, Sum0, Sum).

mix(X, Hash0, Hash) :- Hash is (Hash0 * 31 + X) mod 1000003.

% theory(Name, Precedence from the greatest down, Axioms)
theory(group, [i, *, e],
       [e * X = X, i(Y) * Y = e, (A * B) * C = A * (B * C)]).
theory(homomorphism, [h, i, *, e],
       [e * X = X, i(Y) * Y = e, (A * B) * C = A * (B * C), h(P * Q) = h(P) * h(Q)]).
theory(central_groupoid, [*],
       [(_ * Y) * (Y * _) = Y]).
theory(loop, [l, r, *, e],
       [ A * l(A, B) = B, r(C, D) * D = C, l(E, E * F) = F, r(G * H, H) = G, e * X = X, Y * e = Y ]).
theory(lists, [rev, app, cons, nil],
       [ app(nil, X) = X, app(cons(A, B), C) = cons(A, app(B, C)), rev(nil) = nil,
         app(app(P, Q), R) = app(P, app(Q, R)), app(Y, nil) = Y,
         rev(cons(D, E)) = app(rev(E), cons(D, nil))
       ]).

% Completion. Equations wait in a heap, the smallest first.

complete(Axioms, Precedence, Rules) :-
    empty_heap(Empty),
    foldl(enqueue, Axioms, Empty-0, Queue),
    saturate(Queue, Precedence, [], Rules).

enqueue(Equation, Heap0-Count0, Heap-Count) :-
    size(Equation, Size),
    Count is Count0 + 1,
    add_to_heap(Heap0, Size-Count, Equation, Heap).

saturate(Heap0-Count, Precedence, Rules0, Rules) :-
    (   get_from_heap(Heap0, _, S = T, Heap)
    ->  normal(Rules0, S, Left),
        normal(Rules0, T, Right),
        (   Left == Right
        ->  saturate(Heap-Count, Precedence, Rules0, Rules)
        ;   orient(Left, Right, Precedence, Rule),
            adopt(Rule, Rules0, Rules1, Equations),
            foldl(enqueue, Equations, Heap-Count, Queue),
            saturate(Queue, Precedence, Rules1, Rules)
        )
    ;   Rules = Rules0
    ).

orient(S, T, Precedence, Rule) :-
    (   greater(S, T, Precedence) -> copy_term(S -> T, Rule)
    ;   greater(T, S, Precedence) -> copy_term(T -> S, Rule)
    ;   throw(cannot_orient(S = T))
    ).

% A rule whose left side the new one rewrites becomes an equation again.
adopt(Rule, Rules0, [Rule|Rules], Equations) :-
    partition(is_collapsed_by(Rule), Rules0, Collapsed, Kept),
    maplist(composed([Rule|Kept]), Kept, Rules),
    findall(L = R, member(L -> R, Collapsed), Again),
    findall(Pair, ( member(Other, [Rule|Rules]), overlap(Rule, Other, Pair) ), Pairs),
    append(Again, Pairs, Equations).

is_collapsed_by(Rule, Left -> _) :- subterm(Left, Part), rewrites(Rule, Part, _), !.

composed(Rules, Left -> Right, Left -> Normal) :- normal(Rules, Right, Normal).

overlap(A, B, Pair) :- critical_pair(A, B, Pair).
overlap(A, B, Pair) :- A \== B, critical_pair(B, A, Pair).

critical_pair(First, Second, Right = Other) :-
    copy_term(First, Left -> Right),
    copy_term(Second, Pattern -> Replacement),
    context(Left, Part, Other, Replacement),
    unify_with_occurs_check(Part, Pattern).

% New is Term with Replacement in the place of Part, which is no variable.
context(Term, Term, Replacement, Replacement) :- nonvar(Term).
context(Term, Part, New, Replacement) :-
    compound(Term),
    Term =.. [Name|Arguments],
    select(Argument, Arguments, Changed, Others),
    context(Argument, Part, Changed, Replacement),
    New =.. [Name|Others].

subterm(Term, Term) :- nonvar(Term).
subterm(Term, Part) :- compound(Term), arg(_, Term, Argument), subterm(Argument, Part).

% Rewriting, innermost first

normal(Rules, Term, Normal) :-
    (   var(Term)
    ->  Normal = Term
    ;   Term =.. [Name|Arguments],
        maplist(normal(Rules), Arguments, Normals),
        Inner =.. [Name|Normals],
        (   member(Rule, Rules), rewrites(Rule, Inner, Next)
        ->  normal(Rules, Next, Normal)
        ;   Normal = Inner
        )
    ).

rewrites(Left -> Right, Term, Result) :-
    match(Left, Term, [], Bindings),
    instance(Right, Bindings, Result).

match(Pattern, Term, Bindings0, Bindings) :-
    (   var(Pattern)
    ->  (   bound(Bindings0, Pattern, Value)
        ->  Value == Term, Bindings = Bindings0
        ;   Bindings = [Pattern-Term|Bindings0]
        )
    ;   nonvar(Term),
        functor(Pattern, Name, Arity),
        functor(Term, Name, Arity),
        match_arguments(Arity, Pattern, Term, Bindings0, Bindings)
    ).

match_arguments(0, _, _, Bindings, Bindings) :- !.
match_arguments(N, Pattern, Term, Bindings0, Bindings) :-
    arg(N, Pattern, P),
    arg(N, Term, T),
    match(P, T, Bindings0, Bindings1),
    M is N - 1,
    match_arguments(M, Pattern, Term, Bindings1, Bindings).

bound([Known-Found|Bindings], Variable, Value) :-
    ( Known == Variable -> Value = Found ; bound(Bindings, Variable, Value) ).

instance(Pattern, Bindings, Term) :-
    (   var(Pattern)
    ->  bound(Bindings, Pattern, Term)
    ;   Pattern =.. [Name|Patterns],
        instances(Patterns, Bindings, Terms),
        Term =.. [Name|Terms]
    ).

instances([], _, []).
instances([Pattern|Patterns], Bindings, [Term|Terms]) :-
    instance(Pattern, Bindings, Term),
    instances(Patterns, Bindings, Terms).

% The lexicographic path order

greater(S, T, Precedence) :-
    nonvar(S),
    (   var(T)
    ->  term_variables(S, Variables), member(V, Variables), V == T
    ;   S =.. [F|Ss],
        T =.. [G|Ts],
        (   member(Part, Ss), ( Part == T ; greater(Part, T, Precedence) )
        ;   ( F == G -> first_greater(Ss, Ts, Precedence) ; precedes(F, G, Precedence) ),
            forall(member(Part, Ts), greater(S, Part, Precedence))
        )
    ),
    !.

first_greater([S|Ss], [T|Ts], Precedence) :-
    ( S == T -> first_greater(Ss, Ts, Precedence) ; greater(S, T, Precedence) ).

precedes(F, G, Precedence) :- append(_, [F|Later], Precedence), memberchk(G, Later).

size(Term, Size) :-
    (   compound(Term)
    ->  Term =.. [_|Arguments], foldl(add_size, Arguments, 1, Size)
    ;   Size = 1
    ).

add_size(Term, Size0, Size) :- size(Term, Own), Size is Size0 + Own.

% Words

signature(Axioms, Signature) :-
    setof(Name/Arity, symbol(Axioms, Name, Arity), Symbols),
    partition([_/A]>>(A =:= 0), Symbols, Constants, Functions),
    Signature = [a/0, b/0|Constants]-Functions.

symbol(Axioms, Name, Arity) :-
    member(S = T, Axioms), member(Side, [S, T]), subterm(Side, Part), functor(Part, Name, Arity).

words(Count, Signature, Seed, Words) :-
    length(Words, Count),
    foldl(word(5, Signature), Words, Seed, _).

word(Depth, Signature, Word, Seed0, Seed) :-
    Seed1 is Seed0 * 48271 mod 2147483647,
    Signature = Constants-Functions,
    ( ( Depth =:= 0 ; Seed1 mod 11 =:= 0 ) -> Symbols = Constants ; Symbols = Functions ),
    length(Symbols, Count),
    Index is Seed1 // 16 mod Count,
    nth0(Index, Symbols, Name/Arity),
    length(Arguments, Arity),
    Below is Depth - 1,
    foldl(word(Below, Signature), Arguments, Seed1, Seed),
    Word =.. [Name|Arguments].

classes(Normals, Sizes) :- msort(Normals, Sorted), clumped(Sorted, Pairs), pairs_values(Pairs, Sizes).
