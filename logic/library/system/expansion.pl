% Term and goal expansion.
%
% The hooks term_expansion/2 and goal_expansion/2 of the module being loaded apply first, then those
% of user and of system. Their forms with four arguments get no source positions.

:- module('$expansion',
          [expand_term/2, expand_term/4, expand_goal/2, expand_goal/4, '$expand_clauses'/3]).

%! expand_term(+Term, -Expanded) is det.
%  Expanded is what loading Term would add: after term_expansion/2, the translation of a grammar
%  rule and goal_expansion/2. It is a list if a hook gave one.
expand_term(Term, Expanded) :- source_module(Module), term(Module, Term, Expanded).
expand_term(Term, _, Expanded, _) :- expand_term(Term, Expanded).

%! expand_goal(+Goal, -Expanded) is det.
%  Expanded is Goal after goal_expansion/2 has been applied to each goal in it, again and again.
expand_goal(Goal, Expanded) :- source_module(Module), body(Module, Goal, Expanded).
expand_goal(Goal, _, Expanded, _) :- expand_goal(Goal, Expanded).

source_module(Module) :- ( prolog_load_context(module, Module) -> true ; Module = user ).

'$expand_clauses'(Module, Term, Clauses) :-
    term(Module, Term, Expanded),
    ( is_list(Expanded) -> Clauses = Expanded ; Clauses = [Expanded] ).

term(Module, Term, Expanded) :-
    '$expansion_hooks'(Module, term_expansion, Hooks),
    rewritten(Hooks, Term, Rewritten),
    each(final(Module), Rewritten, Final),
    Expanded = Final.

rewritten([], Term, Term).
rewritten([Hook|Hooks], Term, Rewritten) :-
    each(rewrite(Hook), Term, Next),
    rewritten(Hooks, Next, Rewritten).

rewrite(Hook, Term, Next) :- ( hook(Hook, term_expansion, Term, Next) -> true ; Next = Term ).

hook(Module/2, Name, Old, New) :- call(Module:Name, Old, New).
hook(Module/4, Name, Old, New) :- call(Module:Name, Old, _, New, _).

% Applies a step to a term, or to each of a list, whose results make one flat list.
each(Step, Terms, Results) :-
    (   var(Terms)
    ->  Results = Terms
    ;   is_list(Terms)
    ->  spliced(Terms, Step, Results)
    ;   call(Step, Terms, Results)
    ).

spliced([], _, []).
spliced([Term|Terms], Step, Results) :-
    each(Step, Term, Result),
    ( is_list(Result) -> append(Result, Rest, Results) ; Results = [Result|Rest] ),
    spliced(Terms, Step, Rest).

final(Module, Term, Final) :-
    (   Term = (_ --> _)
    ->  dcg_translate_rule(Term, Clause), final(Module, Clause, Final)
    ;   Term = Other:Clause, atom(Other), nonvar(Clause)
    ->  final(Other, Clause, Inner), Final = Other:Inner
    ;   Term = (Left => Body), nonvar(Left), Left = (Head, Guard)
    ->  body(Module, Guard, Test), body(Module, Body, Expanded), Final = (Head, Test => Expanded)
    ;   with_body(Term, Body, Final, Expanded)
    ->  body(Module, Body, Expanded)
    ;   Final = Term
    ).

with_body((Head :- Body), Body, (Head :- Expanded), Expanded).
with_body((Head => Body), Body, (Head => Expanded), Expanded).
with_body((:- Body), Body, (:- Expanded), Expanded).
with_body((?- Body), Body, (?- Expanded), Expanded).

body(Module, Body, Expanded) :-
    '$expansion_hooks'(Module, goal_expansion, Hooks),
    ( Hooks == [] -> Result = Body ; goal(Body, in(Module, Hooks, []), Result) ),
    Expanded = Result.

% Done has the goals that this one came from, which are not expanded again.
goal(Goal, _, Goal) :- \+ callable(Goal), !.
goal(Module:Goal, _, Module:Expanded) :- !,
    ( atom(Module) -> body(Module, Goal, Expanded) ; Expanded = Goal ).
goal(Goal, in(Module, Hooks, Done), Expanded) :-
    \+ ( member(Earlier, Done), Earlier == Goal ),
    member(Hook, Hooks),
    hook(Hook, goal_expansion, Goal, Next),
    Next \== Goal,
    !,
    goal(Next, in(Module, Hooks, [Goal|Done]), Expanded).
goal((A, B), Context, Expanded) :- !,
    goal(A, Context, First),
    goal(B, Context, Second),
    (   First == true, A \== true -> Expanded = Second
    ;   Second == true, B \== true -> Expanded = First
    ;   Expanded = (First, Second)
    ).
goal((A ; B), Context, (First ; Second)) :- !,
    goal(A, Context, Left),
    ( is_condition(Left), \+ is_condition(A) -> First = (Left, true) ; First = Left ),
    goal(B, Context, Second).
goal(Goal, Context, Expanded) :-
    compound(Goal),
    modes(Goal, Context, Modes),
    !,
    Goal =.. [Name|Arguments],
    maplist(argument(Context), Modes, Arguments, Results),
    Expanded =.. [Name|Results].
goal(Goal, _, Goal).

is_condition(Goal) :- nonvar(Goal), ( Goal = (_ -> _) ; Goal = (_ *-> _) ), !.

modes((_ -> _), _, [0, 0]).
modes((_ *-> _), _, [0, 0]).
modes(call(_), _, [0]).
modes(Goal, in(Module, _, _), Modes) :-
    predicate_property(Module:Goal, meta_predicate(Declared)),
    Declared =.. [_|Modes].

argument(Context, Mode, Argument, Result) :-
    (   Mode == (^), nonvar(Argument), Argument = Variable^Inner
    ->  Result = Variable^Expanded,
        argument(Context, ^, Inner, Expanded)
    ;   ( Mode == 0 ; Mode == (^) )
    ->  goal(Argument, Context, Result)
    ;   integer(Mode), closure(Argument, Mode, Context, Closure)
    ->  Result = Closure
    ;   Result = Argument
    ).

% A closure is expanded if its missing arguments stay last.
closure(Closure, Count, Context, Expanded) :-
    callable(Closure), Closure \= _:_,
    length(Extra, Count),
    Closure =.. Parts, append(Parts, Extra, Whole), Goal =.. Whole,
    goal(Goal, Context, Result),
    compound(Result),
    Result =.. Longer,
    append(Shorter, Last, Longer), Last == Extra, !,
    term_variables(Shorter, Variables),
    \+ ( member(X, Variables), member(Y, Extra), X == Y ),
    Expanded =.. Shorter.
