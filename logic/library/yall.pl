% Lambda expressions: `[X, Y]>>Goal`, `{Free}/[X, Y]>>Goal` and `{Free}/Goal`.
%
% A lambda is copied before each call, so only the variables in Free are shared between calls.

:- module(yall,
          [ (>>)/2, (>>)/3, (>>)/4, (>>)/5, (>>)/6, (>>)/7, (>>)/8, (>>)/9,
            (/)/2, (/)/3, (/)/4, (/)/5, (/)/6, (/)/7, (/)/8, (/)/9,
            is_lambda/1, lambda_calls/2, lambda_calls/3
          ]).

:- meta_predicate
    >>(?, 0), /(?, 0),
    >>(?, :, ?), /(?, 1, ?),
    >>(?, :, ?, ?), /(?, 2, ?, ?),
    >>(?, :, ?, ?, ?), /(?, 3, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?), /(?, 4, ?, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?, ?), /(?, 5, ?, ?, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?, ?, ?), /(?, 6, ?, ?, ?, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?, ?, ?, ?), /(?, 7, ?, ?, ?, ?, ?, ?, ?).

%! >>(+Parameters, :Goal) is nondet.
%  Calls a copy of Goal; Parameters is [] or Free/[].
>>(Parameters, Goal) :- call_lambda(Parameters, Goal, []).

%! >>(+Parameters, :Goal, ?A1) is nondet.
%  Calls a copy of Goal, binding its parameters to one argument; spare ones are added.
>>(Parameters, Goal, A1) :- call_lambda(Parameters, Goal, [A1]).

%! >>(+Parameters, :Goal, ?A1, ?A2) is nondet.
%  Calls a copy of Goal, binding its parameters to two arguments; spare ones are added.
>>(Parameters, Goal, A1, A2) :- call_lambda(Parameters, Goal, [A1, A2]).

%! >>(+Parameters, :Goal, ?A1, ?A2, ?A3) is nondet.
%  Calls a copy of Goal, binding its parameters to three arguments; spare ones are added.
>>(Parameters, Goal, A1, A2, A3) :- call_lambda(Parameters, Goal, [A1, A2, A3]).

%! >>(+Parameters, :Goal, ?A1, ?A2, ?A3, ?A4) is nondet.
%  Calls a copy of Goal, binding its parameters to four arguments; spare ones are added.
>>(Parameters, Goal, A1, A2, A3, A4) :- call_lambda(Parameters, Goal, [A1, A2, A3, A4]).

%! >>(+Parameters, :Goal, ?A1, ?A2, ?A3, ?A4, ?A5) is nondet.
%  Calls a copy of Goal, binding its parameters to five arguments; spare ones are added.
>>(Parameters, Goal, A1, A2, A3, A4, A5) :- call_lambda(Parameters, Goal, [A1, A2, A3, A4, A5]).

%! >>(+Parameters, :Goal, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6) is nondet.
%  Calls a copy of Goal, binding its parameters to six arguments; spare ones are added.
>>(Parameters, Goal, A1, A2, A3, A4, A5, A6) :-
    call_lambda(Parameters, Goal, [A1, A2, A3, A4, A5, A6]).

%! >>(+Parameters, :Goal, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6, ?A7) is nondet.
%  Calls a copy of Goal, binding its parameters to seven arguments; spare ones are added.
>>(Parameters, Goal, A1, A2, A3, A4, A5, A6, A7) :-
    call_lambda(Parameters, Goal, [A1, A2, A3, A4, A5, A6, A7]).

%! /(+Free, :Goal) is nondet.
%  Calls a copy of Goal that shares only the variables of Free.
/(Free, Goal) :- copy_sharing(Free, Goal, Copy), call(Copy).

%! /(+Free, :Goal, ?A1) is nondet.
%  As Free/Goal, with one argument added.
/(Free, Goal, A1) :- copy_sharing(Free, Goal, Copy), call(Copy, A1).

%! /(+Free, :Goal, ?A1, ?A2) is nondet.
%  As Free/Goal, with two arguments added.
/(Free, Goal, A1, A2) :- copy_sharing(Free, Goal, Copy), call(Copy, A1, A2).

%! /(+Free, :Goal, ?A1, ?A2, ?A3) is nondet.
%  As Free/Goal, with three arguments added.
/(Free, Goal, A1, A2, A3) :- copy_sharing(Free, Goal, Copy), call(Copy, A1, A2, A3).

%! /(+Free, :Goal, ?A1, ?A2, ?A3, ?A4) is nondet.
%  As Free/Goal, with four arguments added.
/(Free, Goal, A1, A2, A3, A4) :- copy_sharing(Free, Goal, Copy), call(Copy, A1, A2, A3, A4).

%! /(+Free, :Goal, ?A1, ?A2, ?A3, ?A4, ?A5) is nondet.
%  As Free/Goal, with five arguments added.
/(Free, Goal, A1, A2, A3, A4, A5) :- copy_sharing(Free, Goal, Copy), call(Copy, A1, A2, A3, A4, A5).

%! /(+Free, :Goal, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6) is nondet.
%  As Free/Goal, with six arguments added.
/(Free, Goal, A1, A2, A3, A4, A5, A6) :-
    copy_sharing(Free, Goal, Copy),
    call(Copy, A1, A2, A3, A4, A5, A6).

%! /(+Free, :Goal, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6, ?A7) is nondet.
%  As Free/Goal, with seven arguments added.
/(Free, Goal, A1, A2, A3, A4, A5, A6, A7) :-
    copy_sharing(Free, Goal, Copy),
    call(Copy, A1, A2, A3, A4, A5, A6, A7).

call_lambda(Parameters, Goal, Arguments) :-
    instance(Parameters, Goal, Arguments, Copy, Extra),
    (   Extra == []
    ->  call(Copy)
    ;   Call =.. [call, Copy|Extra],
        call(Call)
    ).

% Copy is Goal with the parameters bound to the first Arguments; Extra are the others.
instance(Parameters, Goal, Arguments, Copy, Extra) :-
    (   nonvar(Parameters), Parameters = Free/List
    ->  copy_sharing(Free, List-Goal, Formals-Copy)
    ;   copy_term_nat(Parameters-Goal, Formals-Copy)
    ),
    (   is_list(Formals) -> true ; must_be(list, Formals) ),
    (   bind(Formals, Arguments, Extra)
    ->  true
    ;   length(Formals, Wanted),
        length(Arguments, Given),
        Wanted > Given,
        domain_error(lambda_parameters, Parameters>>Goal)
    ).

bind([], Extra, Extra).
bind([Argument|Formals], [Argument|Arguments], Extra) :- bind(Formals, Arguments, Extra).

copy_sharing(Free, Term, Copy) :-
    (   is_free(Free)
    ->  copy_term_nat(Free-Term, Free-Copy)
    ;   var(Free)
    ->  instantiation_error(Free)
    ;   type_error(lambda_free, Free)
    ).

is_free(Free) :- nonvar(Free), ( Free = {_} -> true ; Free == {} ).

%! is_lambda(@Term) is semidet.
%  Term is a well-formed lambda expression.
is_lambda(Term) :-
    nonvar(Term),
    (   Term = (Parameters>>Goal)
    ->  (   nonvar(Parameters), Parameters = Free/List
        ->  is_free(Free),
            is_list(List)
        ;   is_list(Parameters)
        )
    ;   Term = Free/Goal,
        is_free(Free)
    ),
    strip_module(Goal, _, Plain),
    callable(Plain).

%! lambda_calls(+Call, -Goal) is semidet.
%  Goal is what runs for Call, a lambda expression with its arguments added.
lambda_calls(Call, Goal) :-
    compound(Call),
    compound_name_arguments(Call, Name, [Left, Right|Arguments]),
    compound_name_arguments(Lambda, Name, [Left, Right]),
    lambda_calls(Lambda, Arguments, Goal).

%! lambda_calls(+Lambda, +Arguments, -Goal) is semidet.
%  Goal is what Lambda runs for Arguments, which is a list or a count.
lambda_calls(Lambda, Given, Goal) :-
    (   integer(Given)
    ->  length(Arguments, Given)
    ;   must_be(list, Given),
        Arguments = Given
    ),
    (   Lambda = (Parameters>>Body)
    ->  instance(Parameters, Body, Arguments, Copy, Extra)
    ;   Lambda = Free/Body,
        copy_sharing(Free, Body, Copy),
        Extra = Arguments
    ),
    extended(Copy, Extra, Goal).

extended(Closure, Extra, Goal) :-
    (   Extra == []
    ->  Goal = Closure
    ;   nonvar(Closure), Closure = Module:Plain
    ->  Goal = Module:Inner,
        extended(Plain, Extra, Inner)
    ;   must_be(callable, Closure),
        Closure =.. Parts,
        append(Parts, Extra, All),
        Goal =.. All
    ).
