% Comparing, mapping and measuring whole terms.

:- module(terms,
          [ foldsubterms/4, foldsubterms/5, mapargs/3, mapsubterms/3, mapsubterms_var/3,
            same_functor/2, same_functor/3, same_functor/4, subsumes/2, subsumes_chk/2,
            term_factorized/3, term_size/2, term_subsumer/3, variant/2
          ]).

:- meta_predicate
    foldsubterms(3, +, +, -), foldsubterms(4, +, ?, +, -), mapargs(2, ?, ?),
    mapsubterms(2, ?, ?), mapsubterms_var(2, ?, ?).

%! variant(@A, @B) is semidet.
%  The same as A =@= B.
variant(A, B) :- A =@= B.

%! subsumes_chk(@General, @Specific) is semidet.
%  The same as subsumes_term/2.
subsumes_chk(General, Specific) :- subsumes_term(General, Specific).

%! subsumes(?General, @Specific) is semidet.
%  General is unified with Specific, which that leaves unchanged.
subsumes(General, Specific) :- subsumes_term(General, Specific), General = Specific.

%! term_subsumer(+A, +B, -General) is det.
%  General is the most specific term of which both A and B are instances.
term_subsumer(A, B, General) :-
    empty_assoc(Empty),
    ( cyclic_term(A-B) -> Remember = all ; Remember = differences ),
    generalised(Remember, A, B, Found, Empty, _),
    General = Found.

generalised(Remember, A, B, General, Known0, Known) :-
    (   A == B
    ->  General = A, Known = Known0
    ;   get_assoc(A-B, Known0, General)
    ->  Known = Known0
    ;   compound(A), compound(B), same_functor(A, B)
    ->  ( Remember == all -> put_assoc(A-B, Known0, General, Known1) ; Known1 = Known0 ),
        rebuilt(A, As, General, Generals),
        compound_name_arguments(B, _, Bs),
        foldl(generalised(Remember), As, Bs, Generals, Known1, Known)
    ;   put_assoc(A-B, Known0, General, Known)
    ).

% New is a compound with the name and arity of Old.
rebuilt(Old, OldArguments, New, NewArguments) :-
    compound_name_arguments(Old, Name, OldArguments),
    same_length(OldArguments, NewArguments),
    compound_name_arguments(New, Name, NewArguments).

%! same_functor(?A, ?B) is semidet.
%  A and B have the same name and arity.
same_functor(A, B) :- same_functor(A, B, _, _).

%! same_functor(?A, ?B, ?Arity) is semidet.
%  A and B have the same name, and Arity.
same_functor(A, B, Arity) :- same_functor(A, B, _, Arity).

%! same_functor(?A, ?B, ?Name, ?Arity) is semidet.
%  A and B both have Name and Arity.
same_functor(A, B, Name, Arity) :-
    (   compound(A)
    ->  compound_name_arity(A, Name, Arity),
        ( var(B) -> true ; compound(B) ),
        compound_name_arity(B, Name, Arity)
    ;   var(A), nonvar(B)
    ->  same_functor(B, A, Name, Arity)
    ;   functor(A, Name, Arity),
        ( atomic(A) -> B = A ; functor(B, Name, Arity) )
    ).

%! mapargs(:Goal, ?Term0, ?Term) is nondet.
%  Term has the functor of Term0, with call(Goal, Old, New) relating their arguments.
mapargs(Goal, Term0, Term) :-
    same_functor(Term0, Term),
    (   compound(Term0)
    ->  rebuilt(Term0, Old, Term, New),
        maplist(Goal, Old, New)
    ;   true
    ).

%! mapsubterms(:Goal, +Term0, -Term) is det.
%  Term is Term0 with each outermost bound subterm for which call(Goal, Old, New) holds replaced.
mapsubterms(Goal, Term0, Term) :- mapped(Term0, Goal, false, Term).

%! mapsubterms_var(:Goal, +Term0, -Term) is det.
%  As mapsubterms/3, but Goal is tried on variables too.
mapsubterms_var(Goal, Term0, Term) :- mapped(Term0, Goal, true, Term).

mapped(Term0, Goal, OnVariables, Term) :-
    (   var(Term0), OnVariables == false
    ->  Term = Term0
    ;   call(Goal, Term0, Term)
    ->  true
    ;   compound(Term0)
    ->  compound_name_arity(Term0, Name, Arity),
        compound_name_arity(Term, Name, Arity),
        mapped_from(1, Arity, Term0, Goal, OnVariables, Term)
    ;   Term = Term0
    ).

mapped_from(Index, Arity, Term0, Goal, OnVariables, Term) :-
    (   Index > Arity
    ->  true
    ;   arg(Index, Term0, Old),
        arg(Index, Term, New),
        (   Index =:= Arity
        ->  mapped(Old, Goal, OnVariables, New)
        ;   mapped(Old, Goal, OnVariables, New),
            Next is Index + 1,
            mapped_from(Next, Arity, Term0, Goal, OnVariables, Term)
        )
    ).

%! foldsubterms(:Goal, +Term, +State0, -State) is det.
%  State is State0 after call(Goal, Sub, Before, After) on each outermost subterm where it holds.
foldsubterms(Goal, Term, State0, State) :- folded(unchanged(Goal), Term, _, State0, State).

unchanged(Goal, Term, Term, State0, State) :- call(Goal, Term, State0, State).

%! foldsubterms(:Goal, +Term0, -Term, +State0, -State) is det.
%  As foldsubterms/4, where call(Goal, Old, New, Before, After) also replaces the subterm.
foldsubterms(Goal, Term0, Term, State0, State) :- folded(Goal, Term0, Term, State0, State).

folded(Goal, Term0, Term, State0, State) :-
    (   call(Goal, Term0, Term, State0, State)
    ->  true
    ;   compound(Term0)
    ->  rebuilt(Term0, Old, Term, New),
        foldl(folded(Goal), Old, New, State0, State)
    ;   Term = Term0, State = State0
    ).

%! term_factorized(+Term, -Skeleton, -Substitutions) is det.
%  Skeleton is Term with a variable for each repeated compound, as the list of Var=Value says.
term_factorized(Term, Skeleton, Substitutions) :-
    empty_assoc(Empty),
    note_repeats(Term, Empty, Seen),
    assoc_to_list(Seen, Entries),
    convlist(substitution(Seen), Entries, Substitutions),
    factored(Seen, Term, Skeleton).

% Maps each compound subterm to a variable, which is bound to repeated(Name) at a second sight.
note_repeats(Term, Seen0, Seen) :-
    (   \+ compound(Term)
    ->  Seen = Seen0
    ;   get_assoc(Term, Seen0, repeated(_))
    ->  Seen = Seen0
    ;   put_assoc(Term, Seen0, _, Seen1),
        compound_name_arguments(Term, _, Arguments),
        foldl(note_repeats, Arguments, Seen1, Seen)
    ).

substitution(Seen, Term-Mark, Name=Value) :-
    nonvar(Mark),
    Mark = repeated(Name),
    mapargs(factored(Seen), Term, Value).

factored(Seen, Term, Skeleton) :-
    (   \+ compound(Term)
    ->  Skeleton = Term
    ;   get_assoc(Term, Seen, Mark), nonvar(Mark)
    ->  Mark = repeated(Skeleton)
    ;   mapargs(factored(Seen), Term, Skeleton)
    ).

%! term_size(@Term, -Cells) is det.
%  Term takes Cells words, as SWI-Prolog counts them; a shared subterm counts once.
term_size(Term, Cells) :- findall(Count, cells([Term], 0, Count), [Cells]).

% A compound that has been counted holds '$counted'(Itself), until findall/3 undoes that.
cells([], Count, Count).
cells([Term|Terms], Count0, Count) :-
    (   compound(Term), \+ counted(Term)
    ->  compound_name_arguments(Term, _, Arguments),
        length(Arguments, Arity),
        ( Arity > 0 -> setarg(1, Term, '$counted'(Term)) ; true ),
        append(Arguments, Terms, Open),
        Count1 is Count0 + Arity + 1
    ;   Open = Terms,
        boxed_cells(Term, Cells),
        Count1 is Count0 + Cells
    ),
    cells(Open, Count1, Count).

counted(Term) :- compound_name_arity(Term, '$counted', 1), !.
counted(Term) :-
    arg(1, Term, Mark),
    nonvar(Mark),
    Mark = '$counted'(Owner),
    same_term(Owner, Term).

boxed_cells(Term, Cells) :-
    (   float(Term) -> Cells = 3
    ;   string(Term) -> string_length(Term, Length), Cells is 2 + (Length + 9) // 8
    ;   integer(Term), abs(Term) >= 1 << 63 -> Cells is 4 + msb(abs(Term)) // 64
    ;   integer(Term), abs(Term) >= 1 << 56 -> Cells = 3
    ;   Cells = 0
    ).
