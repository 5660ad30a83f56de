% Two satisfiability solvers to read. A clause is a list of literals: Atom or not(Atom).
%
%   logic query kb/dpll.pl "dpll([[p, q], [not(p), r], [not(r)]], Model)"

%!  generate_and_test(+Clauses, -Model) is nondet.
%   Model has a literal for each atom, and each clause has one of them. It tries every assignment.
generate_and_test(Clauses, Model) :-
    findall(Atom, ( member(Clause, Clauses), member(Literal, Clause), atom_of(Literal, Atom) ), All),
    sort(All, Atoms),
    maplist(literal_of, Atoms, Model),
    forall(member(Clause, Clauses), \+ subtract(Clause, Model, Clause)).

atom_of(Literal, Atom) :- ( Literal = not(Inner) -> Atom = Inner ; Atom = Literal ).

literal_of(Atom, Atom).
literal_of(Atom, not(Atom)).

opposite(Literal, Opposite) :- ( Literal = not(Atom) -> Opposite = Atom ; Opposite = not(Literal) ).

%!  dpll(+Clauses, -Model) is semidet.
%   The literals of Model satisfy Clauses, whatever values the other atoms have. A unit clause or a
%   pure literal is taken without a choice. Otherwise both values of an atom are tried.
dpll(Clauses, Model) :- once(extend(Clauses, Model)).

extend([], []).
extend([First|Others], [Literal|Model]) :-
    Clauses = [First|Others],
    \+ memberchk([], Clauses),
    (   memberchk([Literal], Clauses)
    ->  true
    ;   pure(Clauses, Literal)
    ->  true
    ;   First = [Guess|_],
        ( Literal = Guess ; opposite(Guess, Literal) )
    ),
    opposite(Literal, False),
    simplify(Clauses, Literal, False, Simpler),
    extend(Simpler, Model).

% A literal is pure if its opposite is in no clause.
pure(Clauses, Literal) :-
    append(Clauses, All),
    sort(All, Literals),
    member(Literal, Literals),
    opposite(Literal, Opposite),
    \+ memberchk(Opposite, Literals).

% Drop the clauses that now hold, and the false literal from the others.
simplify([], _, _, []).
simplify([Clause|Clauses], True, False, Simpler) :-
    (   memberchk(True, Clause)
    ->  Simpler = Rest
    ;   delete(Clause, False, Shorter),
        Simpler = [Shorter|Rest]
    ),
    simplify(Clauses, True, False, Rest).
