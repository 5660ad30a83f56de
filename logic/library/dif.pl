% Disequality as a constraint.
%
% A variable's attribute is a list of the disequalities that watch it, newest first:
%
%   - unlike(Value): it differs from this atomic term;
%   - apart(Over, X, Y): X differs from Y, one of which is the variable;
%   - among(Apart, group(Over, Pending, Members)): this is one of several, and any one will do.
%
% Over is bound once there is nothing more to watch. Pending counts the members whose sides are not
% yet identical, and each is watched by itself, so binding n variables takes time in n.

:- module(dif, [dif/2]).

%! dif(@X, @Y) is semidet.
%  X and Y are different terms, and fail to unify at any later time.
dif(X, Y) :-
    X \== Y,
    (   var(X)
    ->  variable_differs(X, Y)
    ;   var(Y)
    ->  variable_differs(Y, X)
    ;   compound(X), unifiable(X, Y, Equations)
    ->  (   Equations = [Variable = Value]
        ->  variable_differs(Variable, Value)
        ;   watch_all(Equations, group(_, 0, []))
        )
    ;   true
    ).

variable_differs(X, Y) :-
    (   atomic(Y)
    ->  watch(X, unlike(Y))
    ;   watch_both(X, Y, apart(_, X, Y))
    ).

watch_both(X, Y, Entry) :-
    watch(X, Entry),
    ( var(Y) -> watch(Y, Entry) ; true ).

watch(Variable, Entry) :-
    (   get_attr(Variable, dif, Entries)
    ->  put_attr(Variable, dif, [Entry|Entries])
    ;   put_attr(Variable, dif, [Entry])
    ).

watch_all([], _).
watch_all([X = Y|Equations], Group) :-
    Group = group(_, Pending0, Members),
    Pending is Pending0 + 1,
    Member = apart(_, X, Y),
    setarg(2, Group, Pending),
    setarg(3, Group, [Member|Members]),
    watch_both(X, Y, among(Member, Group)),
    watch_all(Equations, Group).

attr_unify_hook(Entries, Value) :-
    (   var(Value)
    ->  reverse(Entries, InOrder), recheck(InOrder, Value)
    ;   recheck(Entries, Value)
    ).

recheck([], _).
recheck([Entry|Entries], Value) :-
    recheck_one(Entry, Value),
    recheck(Entries, Value).

recheck_one(unlike(Atomic), Value) :-
    ( var(Value) -> watch(Value, unlike(Atomic)) ; Value \== Atomic ).
recheck_one(apart(Over, X, Y), _) :-
    ( var(Over) -> Over = true, dif(X, Y) ; true ).
recheck_one(among(apart(Seen, X, Y), Group), _) :-
    Group = group(Over, Pending0, Members),
    (   ( nonvar(Seen) ; nonvar(Over) )
    ->  true
    ;   unifiable(X, Y, Equations)
    ->  Seen = true,
        Pending is Pending0 - 1,
        ( Equations == [] -> Pending > 0 ; true ),
        setarg(2, Group, Pending),
        watch_all(Equations, Group)
    ;   Over = true,
        release(Members)
    ).

% Takes the finished entries off the variables of a group that can no longer fail.
release([]).
release([apart(_, X, Y)|Members]) :-
    tidy(X), tidy(Y),
    release(Members).

tidy(Term) :-
    (   get_attr(Term, dif, Entries0)
    ->  exclude(is_over, Entries0, Entries),
        ( Entries == [] -> del_attr(Term, dif) ; put_attr(Term, dif, Entries) )
    ;   true
    ).

is_over(apart(Over, _, _)) :- nonvar(Over).
is_over(among(apart(Seen, _, _), group(Over, _, _))) :- ( nonvar(Seen) -> true ; nonvar(Over) ).

attribute_goals(Variable) -->
    { get_attr(Variable, dif, Entries), reverse(Entries, InOrder) },
    goals(InOrder, Variable).

goals([], _) --> [].
goals([Entry|Entries], Variable) -->
    ( { is_over(Entry) } -> [] ; goal(Entry, Variable) ),
    goals(Entries, Variable).

goal(unlike(Atomic), Variable) --> [dif(Variable, Atomic)].
goal(apart(true, X, Y), _) --> [dif(X, Y)].
goal(among(_, group(true, _, Members)), _) -->
    { sides(Members, Xs, Ys) },
    (   { Xs = [X], Ys = [Y] }
    ->  [dif(X, Y)]
    ;   { Left =.. [f|Xs], Right =.. [f|Ys] },
        ( { unifiable(Left, Right, _) } -> [dif(Left, Right)] ; [] )
    ).

sides([], [], []).
sides([apart(Seen, X, Y)|Members], Xs, Ys) :-
    ( var(Seen) -> Xs = [X|Xs1], Ys = [Y|Ys1] ; Xs = Xs1, Ys = Ys1 ),
    sides(Members, Xs1, Ys1).
