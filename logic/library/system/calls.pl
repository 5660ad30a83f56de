% The rarer ways to call a goal.

:- module('$calls',
          [ ($)/0, ($)/1, (@)/2, abort/0, sig_atomic/1, thread_self/1, with_mutex/2,
            mutex_create/1, mutex_destroy/1, '$guarded'/1
          ]).

:- meta_predicate $(0), '$guarded'(0), @(0, +), sig_atomic(0), with_mutex(+, 0).

%! $ is det.
%  In a clause, a cut after which the rest of the conjunction is checked as by $/1.
($).

'$guarded'(Goal) :- checked(Goal, guard_in_caller).

%! $(:Goal) is det.
%  Goal must succeed and leave no choice point; anything else is a determinism_error.
$(Goal) :- checked(Goal, goal).

checked(Goal, Why) :-
    (   call_cleanup(Goal, Ended = true), ( Ended == true -> Found = det ; Found = nondet )
    ->  true
    ;   Found = fail
    ),
    (   Found == det
    ->  true
    ;   ( Goal = user:Plain -> true ; Plain = Goal ),
        throw(error(determinism_error(Plain, det, Found, Why), _))
    ).

%! @(:Goal, +Context) is nondet.
%  Calls Goal, whose own goal arguments are taken to belong to the module Context.
@(Qualified, Context) :-
    strip_module(Qualified, Module, Goal),
    must_be(atom, Context),
    (   compound(Goal), predicate_property(Module:Goal, meta_predicate(Declared))
    ->  Declared =.. [Name|Modes], Goal =.. [Name|Arguments],
        maplist(qualified(Context), Modes, Arguments, Results),
        Call =.. [Name|Results]
    ;   Call = Goal
    ),
    call(Module:Call).

qualified(Context, Mode, Argument, Result) :-
    (   ( integer(Mode) ; memberchk(Mode, [:, ^, //]) )
    ->  Result = Context:Argument
    ;   Result = Argument
    ).

%! abort
%  Gives up the query, by throwing '$aborted'.
abort :- throw('$aborted').

%! sig_atomic(:Goal) is semidet.
%  As once/1.
sig_atomic(Goal) :- once(Goal).

%! thread_self(-Name) is det.
%  Name is main, as a program starts no threads of its own.
thread_self(main).

%! mutex_create(?Name) is det.
%! mutex_destroy(+Name) is det.
%  An unbound Name becomes a new one. Any atom names a mutex for with_mutex/2 without these.
mutex_create(Name) :- ( var(Name) -> gensym('$mutex', Name) ; must_be(atom, Name) ).
mutex_destroy(Name) :- must_be(atom, Name).

%! with_mutex(+Name, :Goal) is semidet.
%  Calls Goal once. Queries from other Python threads that ask for the same Name wait meanwhile.
with_mutex(Name, Goal) :- setup_call_cleanup(lock(Name), once(Goal), '$unlock'(Name)).

lock(Name) :- ( '$try_lock'(Name) -> true ; sleep(0.0002), lock(Name) ).
