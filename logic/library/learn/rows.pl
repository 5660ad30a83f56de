% From a goal's answers to rows of numbers: part of library(learn), and of logic.learn.

:- module(learn_rows, [fill/3]).

:- '$load_builtins'(learn).

:- meta_predicate fill(+, ?, 0).

%! fill(+Rows, ?Row, :Goal) is det.
%  Adds to Rows the Row, which is [Features|Extras], of each answer of Goal.
fill(Rows, Row, Goal) :-
    (   '$scan_facts'(Rows, Row, Goal)
    ->  true
    ;   strip_module(Goal, _, Answer),
        forall(Goal, '$add_row'(Rows, Row, Answer))
    ).
