% Linear, integer and smooth programs, solved by scipy.
% Loaded only by use_module/1.
%
% An Objective is min(Term) or max(Term). A constraint is A =< B, A >= B or A = B, or in a linear
% program integer(Xs) or binary(Xs). The unknowns are Prolog variables, which the optimum binds, or
% names: atoms, and ground terms such as x(1, 2). sum(List) adds up its terms.

:- module(optimize, [linear_program/3, linear_program/4, smooth_program/3, smooth_program/4]).

:- '$load_builtins'(optimize).
:- use_module(library(support/options)).

%! linear_program(+Objective, +Constraints, -Value) is semidet.
%  Value is the optimum. Fails if the program is infeasible, and raises an error if it is unbounded.
linear_program(Objective, Constraints, Value) :-
    linear_program(Objective, Constraints, Value, []).

%! linear_program(+Objective, +Constraints, -Value, +Options) is semidet.
%  The options are values(-Pairs), duals(-List), multipliers(-List) and status(-Status). With that
%  it succeeds in any case, and Status is optimal, infeasible or unbounded.
linear_program(Objective, Constraints, Value, Options) :-
    must_be(list, Constraints),
    outputs(Outputs),
    option_pairs(Options, Outputs, _),
    '$linear_program'(Objective, Constraints, Outcome),
    outcome(Outcome, linear_program/3, Value, Options).

%! smooth_program(+Objective, +Constraints, -Value) is semidet.
%  As linear_program/3, for smooth terms. Value is the best local optimum from several starts.
smooth_program(Objective, Constraints, Value) :-
    smooth_program(Objective, Constraints, Value, []).

%! smooth_program(+Objective, +Constraints, -Value, +Options) is semidet.
%  The options are those of linear_program/4, start(+Pairs) of Unknown = Number, and seed(+Seed).
smooth_program(Objective, Constraints, Value, Options) :-
    must_be(list, Constraints),
    outputs(Outputs),
    option_pairs(Options, [start-list, seed-nonneg|Outputs], _),
    option(start(Start), Options, []),
    option(seed(Seed), Options, 0),
    '$smooth_program'(Objective, Constraints, Start, Seed, Outcome),
    outcome(Outcome, smooth_program/3, Value, Options).

outputs([status-output, values-output, duals-output, multipliers-output]).

outcome(optimal(Optimum, Pairs, Duals, Multipliers), Where, Value, Options) :-
    (   Duals == none, ( wanted(duals, Options) ; wanted(multipliers, Options) )
    ->  throw(error(existence_error(dual_solution, integer_program),
                    context(Where, 'only a program without integer variables has one')))
    ;   true
    ),
    named(Pairs, Named),
    Value = Optimum,
    report(status(optimal), Options),
    report(values(Named), Options),
    report(duals(Duals), Options),
    report(multipliers(Multipliers), Options).
outcome(infeasible, _, _, Options) :-
    memberchk(status(infeasible), Options).
outcome(unbounded, Where, _, Options) :-
    (   wanted(status, Options)
    ->  report(status(unbounded), Options)
    ;   throw(error(evaluation_error(unbounded),
                    context(Where, 'the objective improves without end; a bound may be missing')))
    ).

% Binds the variables, and keeps the pairs of the names.
named([], []).
named([Unknown = Value|Pairs], Named) :-
    (   var(Unknown)
    ->  Unknown = Value, Named = Rest
    ;   Named = [Unknown = Value|Rest]
    ),
    named(Pairs, Rest).
