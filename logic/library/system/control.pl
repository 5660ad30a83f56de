% Control: what the compiler does in line, made callable, and the predicates that call goals.

:- module('$control',
          [ true/0, otherwise/0, fail/0, false/0, !/0, (\+)/1, not/1, once/1, ignore/1, forall/2,
            repeat/0, between/3, apply/2, (^)/2, catch/3, catch_with_backtrace/3,
            setup_call_cleanup/3, setup_call_catcher_cleanup/4, call_cleanup/2, call_cleanup/3,
            phrase/2, phrase/3, call_dcg/3,
            (=)/2, (\=)/2, (==)/2, (\==)/2, (@<)/2, (@=<)/2, (@>)/2, (@>=)/2, compare/3,
            (is)/2, (<)/2, (=<)/2, (=:=)/2, (=\=)/2, (>=)/2, (>)/2,
            var/1, nonvar/1, attvar/1, atom/1, number/1, integer/1, rational/1, float/1, string/1,
            atomic/1, compound/1, callable/1, arg/3, functor/3,
            '$solve'/3, '$each_arg'/4, '$run_cleanup'/2, '$unwind'/3
          ]).

:- meta_predicate
    \+(0), not(0), once(0), ignore(0), forall(0, 0), apply(:, +), ^(?, 0),
    catch(0, ?, 0), catch_with_backtrace(0, ?, 0),
    setup_call_cleanup(0, 0, 0), setup_call_catcher_cleanup(0, 0, ?, 0),
    call_cleanup(0, 0), call_cleanup(0, ?, 0),
    phrase(//, ?), phrase(//, ?, ?), call_dcg(//, ?, ?).

% None of the first definitions recurses: the compiler turns each body into instructions.

%! true is det.
%! otherwise is det.
%  Succeeds.
true.
otherwise.

%! fail is semidet.
%! false is semidet.
%  Fails.
fail :- fail.
false :- fail.

%! ! is det.
%  Commits to the clause that it is in, and to the answers so far of the goals before it.
!.

%! \+ :Goal is semidet.
%! not(:Goal) is semidet.
%  Goal has no proof.
\+ Goal :- \+ Goal.
not(Goal) :- \+ Goal.

%! once(:Goal) is semidet.
%! ignore(:Goal) is det.
%  The first answer of Goal. If there is none, ignore/1 still succeeds.
once(Goal) :- once(Goal).
ignore(Goal) :- ignore(Goal).

%! forall(:Condition, :Action) is semidet.
%  Action holds for each answer of Condition.
forall(Condition, Action) :- forall(Condition, Action).

%! ?X = ?Y is semidet.
%! @X \= @Y is semidet.
%  X and Y unify, or do not.
X = X.
X \= Y :- X \= Y.

%! @X == @Y is semidet.
%! @X \== @Y is semidet.
%! @X @< @Y is semidet.
%! @X @=< @Y is semidet.
%! @X @> @Y is semidet.
%! @X @>= @Y is semidet.
%  Compares in the standard order: variables, numbers, strings, atoms, compounds.
X == Y :- X == Y.
X \== Y :- X \== Y.
X @< Y :- X @< Y.
X @=< Y :- X @=< Y.
X @> Y :- X @> Y.
X @>= Y :- X @>= Y.

%! ?Number is +Expression is semidet.
%  Number is the value of Expression. current_arithmetic_function/1 lists the functions.
X is Y :- X is Y.

%! +X < +Y is semidet.
%! +X =< +Y is semidet.
%! +X =:= +Y is semidet.
%! +X =\= +Y is semidet.
%! +X >= +Y is semidet.
%! +X > +Y is semidet.
%  Compares the values of two expressions.
X < Y :- X < Y.
X =< Y :- X =< Y.
X =:= Y :- X =:= Y.
X =\= Y :- X =\= Y.
X >= Y :- X >= Y.
X > Y :- X > Y.

%! var(@Term) is semidet.
%! nonvar(@Term) is semidet.
%! attvar(@Term) is semidet.
%! atom(@Term) is semidet.
%! number(@Term) is semidet.
%! integer(@Term) is semidet.
%! rational(@Term) is semidet.
%! float(@Term) is semidet.
%! string(@Term) is semidet.
%! atomic(@Term) is semidet.
%! compound(@Term) is semidet.
%! callable(@Term) is semidet.
%  Term is of this type now.
var(X) :- var(X).
nonvar(X) :- nonvar(X).
attvar(X) :- attvar(X).
atom(X) :- atom(X).
number(X) :- number(X).
integer(X) :- integer(X).
rational(X) :- rational(X).
float(X) :- float(X).
string(X) :- string(X).
atomic(X) :- atomic(X).
compound(X) :- compound(X).
callable(X) :- callable(X).

%! arg(?N, +Term, ?Argument) is nondet.
%  Argument is the Nth of Term, counting from 1.
arg(N, Term, Argument) :- arg(N, Term, Argument).

'$each_arg'(N, Arity, Term, Argument) :-
    between(1, Arity, I),
    arg(I, Term, Argument),
    N = I.

%! functor(?Term, ?Name, ?Arity) is semidet.
%  Term has this name and arity.
functor(Term, Name, Arity) :-
    (   nonvar(Term)
    ->  functor(Term, Name0, Arity0), Name = Name0, Arity = Arity0
    ;   functor(New, Name, Arity), Term = New
    ).

%! compare(?Order, @X, @Y) is semidet.
%  Order is <, = or >, by the standard order of terms.
compare(Order, X, Y) :-
    (   ( var(Order) ; Order == (<) ; Order == (=) ; Order == (>) )
    ->  compare(Found, X, Y), Order = Found
    ;   atom(Order)
    ->  throw(error(domain_error(order, Order), context(system:compare/3, _)))
    ;   throw(error(type_error(atom, Order), context(system:compare/3, _)))
    ).

% Runs a body that was put together at run time. Its cuts go back to Barrier.
'$solve'((A, B), Module, Barrier) :- !,
    '$solve'(A, Module, Barrier),
    '$solve'(B, Module, Barrier).
'$solve'((A ; B), Module, Barrier) :- !,
    either(A, B, Module, Barrier).
'$solve'('|'(A, B), Module, Barrier) :- !,
    either(A, B, Module, Barrier).
'$solve'((If -> Then), Module, Barrier) :- !,
    either((If -> Then), fail, Module, Barrier).
'$solve'((If *-> Then), Module, Barrier) :- !,
    condition(If, Module),
    '$solve'(Then, Module, Barrier).
'$solve'(!, _, Barrier) :- !,
    '$cut'(Barrier).
'$solve'(Module:Goal, _, Barrier) :- atom(Module), nonvar(Goal), !,
    '$body'(Goal, Body),
    '$solve'(Body, Module, Barrier).
'$solve'(Goal, Module, _) :-
    call(Module:Goal).

either((If -> Then), Else, Module, Barrier) :- !,
    (   condition(If, Module)
    ->  '$solve'(Then, Module, Barrier)
    ;   '$solve'(Else, Module, Barrier)
    ).
either((If *-> Then), Else, Module, Barrier) :- !,
    (   condition(If, Module)
    *-> '$solve'(Then, Module, Barrier)
    ;   '$solve'(Else, Module, Barrier)
    ).
either(A, B, Module, Barrier) :-
    (   '$solve'(A, Module, Barrier)
    ;   '$solve'(B, Module, Barrier)
    ).

condition(Goal, Module) :-
    '$choice'(Barrier),
    '$solve'(Goal, Module, Barrier).

%! repeat is multi.
%  Succeeds any number of times.
repeat.
repeat :- repeat.

%! between(+Low, +High, ?X) is nondet.
%  X is an integer from Low to High, which may be inf or infinite.
between(Low, High, X) :-
    (   integer(Low), ( integer(High) ; High == inf ; High == infinite ), ( var(X) ; integer(X) )
    ->  (   nonvar(X)
        ->  X >= Low, ( atom(High) -> true ; X =< High )
        ;   atom(High)
        ->  count_from(Low, X)
        ;   Low =< High, count(Low, High, X)
        )
    ;   ( \+ integer(Low) -> Culprit = Low ; nonvar(X), integer(High) -> Culprit = X ; Culprit = High ),
        ( var(Culprit) -> Error = instantiation_error ; Error = type_error(integer, Culprit) ),
        throw(error(Error, context(system:between/3, _)))
    ).

count(Low, High, X) :-
    (   Low == High
    ->  X = Low
    ;   (   X = Low
        ;   Next is Low + 1, count(Next, High, X)
        )
    ).

count_from(Low, X) :-
    (   X = Low
    ;   Next is Low + 1, count_from(Next, X)
    ).

%! apply(:Goal, +Arguments) is nondet.
%  Calls Goal with these arguments added.
apply(Goal, Arguments) :-
    Call =.. [call, Goal|Arguments],
    call(Call).

_ ^ Goal :- call(Goal).

%! catch(:Goal, ?Catcher, :Recovery) is nondet.
%  Calls Goal, and Recovery in its place if it throws a ball that unifies with Catcher.
catch(Goal, Catcher, Recovery) :-
    '$catch'(Catcher, Choice),          % returns a second time, with [], on catching a ball
    (   Choice == []
    ->  call(Recovery)
    ;   call(Goal), '$exit'(Choice, _)
    ).

catch_with_backtrace(Goal, Catcher, Recovery) :- catch(Goal, Catcher, Recovery).

%! setup_call_cleanup(:Setup, :Goal, :Cleanup) is nondet.
%  Calls Setup once and then Goal, and Cleanup as soon as Goal has ended in any way.
setup_call_cleanup(Setup, Goal, Cleanup) :- setup_call_catcher_cleanup(Setup, Goal, _, Cleanup).

call_cleanup(Goal, Cleanup) :- setup_call_catcher_cleanup(true, Goal, _, Cleanup).
call_cleanup(Goal, Catcher, Cleanup) :- setup_call_catcher_cleanup(true, Goal, Catcher, Cleanup).

%! setup_call_catcher_cleanup(:Setup, :Goal, ?Catcher, :Cleanup) is nondet.
%  The same, where Cleanup runs only if Catcher unifies with the way that Goal ended.
setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    once(Setup),
    '$cleanup'(Catcher-Cleanup, Choice),
    call(Goal),
    '$exit'(Choice, Ended),
    (   Ended == true
    ->  '$run_cleanup'(Catcher-Cleanup, exit)
    ;   true
    ).

'$run_cleanup'(Catcher-Cleanup, Reason) :-
    ignore((Catcher = Reason, Cleanup)).

% The ball that is under way outranks one that the handler throws.
'$unwind'(Handler, Kind, Ball) :-
    Reason =.. [Kind, Ball],
    \+ \+ catch('$run_cleanup'(Handler, Reason), _, true),
    throw(Ball).

%! phrase(:Grammar, ?List) is nondet.
%  The grammar body describes List.
phrase(Grammar, List) :- phrase(Grammar, List, []).

%! phrase(:Grammar, ?List, ?Rest) is nondet.
%  The grammar body describes List up to Rest.
phrase(Grammar, List, Rest) :-
    must_be_text(List),
    must_be_text(Rest),
    call_dcg(Grammar, List, Rest).

must_be_text(List) :-
    (   ( var(List) ; List == [] )
    ->  true
    ;   List = [_|_]
    ->  true
    ;   throw(error(type_error(list, List), _))
    ).

call_dcg(Grammar, Start, End) :-
    '$grammar_goal'(Grammar, Start, End, Goal),
    call(Goal).
