% Type inference for the lambda calculus, over all closed terms up to a size.

top :-
    findall(x, (closed(12, Term), type(Term, [], _)), Typed),
    length(Typed, Count),
    write(Count), nl.

closed(Size, Term) :- Nodes is Size - 5, term(Term, 0, Nodes, 0).

term(v(I), Depth, N, N) :- Top is Depth - 1, between(0, Top, I).
term(l(Body), Depth, N0, N) :- N0 > 0, N1 is N0 - 1, D is Depth + 1, term(Body, D, N1, N).
term(a(F, X), Depth, N0, N) :- N0 > 0, N1 is N0 - 1, term(F, Depth, N1, N2), term(X, Depth, N2, N).

type(v(I), Context, Type) :- nth0(I, Context, Found), unify_with_occurs_check(Found, Type).
type(l(Body), Context, (A -> B)) :- type(Body, [A|Context], B).
type(a(F, X), Context, B) :- type(F, Context, (A -> B)), type(X, Context, A).
