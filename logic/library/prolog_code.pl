% Taking clauses apart and putting them together.

:- module(prolog_code,
          [ comma_list/2, extend_goal/3, head_name_arity/3, is_control_goal/1,
            is_predicate_indicator/1, mkconj/3, mkdisj/3, most_general_goal/2, pi_head/2,
            semicolon_list/2
          ]).

%! comma_list(?Conjunction, ?Goals) is semidet.
%! semicolon_list(?Disjunction, ?Goals) is semidet.
%  Goals lists the members of a term built with `,` or `;`.
comma_list(Term, Goals) :- joined(',', Term, Goals).
semicolon_list(Term, Goals) :- joined(;, Term, Goals).

joined(Name, Term, Goals) :-
    (   var(Term), is_list(Goals)
    ->  Goals = [First|Rest], chain(Rest, First, Name, Term)
    ;   members(Term, Name, Found, []), Goals = Found
    ).

chain([], Last, _, Last).
chain([Next|Rest], First, Name, Term) :- Term =.. [Name, First, Tail], chain(Rest, Next, Name, Tail).

members(Term, Name, Goals, Tail) :-
    (   compound(Term), Term =.. [Name, Left, Right]
    ->  members(Left, Name, Goals, Middle), members(Right, Name, Middle, Tail)
    ;   Goals = [Term|Tail]
    ).

%! mkconj(+A, +B, -Conjunction) is det.
%! mkdisj(+A, +B, -Disjunction) is det.
%  Joins two goals, leaving out a `true` from a conjunction and a `false` from a disjunction.
mkconj(A, B, Goal) :- join(',', [true], A, B, Goal).
mkdisj(A, B, Goal) :- join(;, [false, fail], A, B, Goal).

join(Name, Units, A, B, Goal) :-
    (   atom(A), memberchk(A, Units) -> Goal = B
    ;   atom(B), memberchk(B, Units) -> Goal = A
    ;   members(A, Name, [First|Rest], [B]), chain(Rest, First, Name, Goal)
    ).

%! pi_head(?Indicator, ?Head) is det.
%  Head is the most general goal of Name/Arity or Name//Arity.
pi_head(Indicator, Head) :-
    (   ( nonvar(Indicator) -> Indicator = _:_ ; nonvar(Head), Head = _:_ )
    ->  Indicator = Module:Plain, Head = Module:Inner, pi_head(Plain, Inner)
    ;   nonvar(Indicator), Indicator = Name//Count
    ->  Arity is Count + 2, functor(Head, Name, Arity)
    ;   Indicator = Name/Arity, head_name_arity(Head, Name, Arity)
    ).

%! head_name_arity(?Head, ?Name, ?Arity) is det.
%  As functor/3, also for a compound with no arguments.
head_name_arity(Head, Name, Arity) :-
    ( compound(Head) -> compound_name_arity(Head, Name, Arity) ; functor(Head, Name, Arity) ).

%! most_general_goal(+Goal, -General) is det.
%  General has the predicate of Goal, and new variables as its arguments.
most_general_goal(Goal, General) :- pi_head(Indicator, Goal), pi_head(Indicator, General).

%! extend_goal(+Goal, +Arguments, -Extended) is det.
%  Extended is Goal with Arguments added.
extend_goal(Goal, Arguments, Extended) :-
    (   var(Goal)
    ->  Extended =.. [call, Goal|Arguments]
    ;   Goal = Module:Plain
    ->  Extended = Module:Inner, extend_goal(Plain, Arguments, Inner)
    ;   must_be(callable, Goal), Goal =.. Parts, append(Parts, Arguments, All), Extended =.. All
    ).

%! is_control_goal(@Goal) is semidet.
%  Goal is a conjunction, disjunction, condition or negation.
is_control_goal(Goal) :- nonvar(Goal), memberchk(Goal, [(_, _), (_ ; _), (_ -> _), (_ *-> _), \+ _]).

%! is_predicate_indicator(@Term) is semidet.
%  Term is Name/Arity or Name//Arity, perhaps qualified.
is_predicate_indicator(Term) :-
    ground(Term),
    ( Term = Module:Plain -> atom(Module) ; Plain = Term ),
    ( Plain = Name/Arity -> true ; Plain = Name//Arity ),
    atom(Name), integer(Arity), Arity >= 0.
