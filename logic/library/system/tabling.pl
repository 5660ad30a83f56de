% Negation of tabled goals, finding tables, and the modes of tables.

:- module('$tabling',
          [ tnot/1, not_exists/1, current_table/2, abolish_table_subgoals/1,
            abolish_module_tables/1, '$join_answers'/4
          ]).

:- meta_predicate tnot(0), not_exists(0), current_table(:, -), abolish_table_subgoals(:).

%! tnot(:Goal) is semidet.
%  The tabled Goal has no answer. It is an error if Goal depends on this negation.
tnot(Goal) :- '$must_be_tabled'(Goal), \+ Goal.

%! not_exists(:Goal) is semidet.
%  As tnot/1, for any goal.
not_exists(Goal) :- \+ Goal.

%! current_table(:Variant, -Table) is nondet.
%  Table is the complete table for a call that is a variant of Variant, or if that is unbound, any.
current_table(Qualified, Table) :-
    strip_module(Qualified, _, Goal),
    (   var(Goal)
    ->  '$table_of'(Qualified, Goal, Table)
    ;   '$table_of'(Qualified, Variant, Found), Variant =@= Goal
    ->  Table = Found
    ).

%! abolish_table_subgoals(:Goal) is det.
%  Drops the tables whose calls unify with Goal.
abolish_table_subgoals(Qualified) :-
    strip_module(Qualified, _, Goal),
    forall('$table_of'(Qualified, Goal, Table), '$abolish_table'(Table)).

%! abolish_module_tables(+Module) is det.
%  Drops the tables of the predicates that Module sees.
abolish_module_tables(Module) :-
    must_be(atom, Module),
    abolish_table_subgoals(Module:_).

% The values of the moded arguments, when a new answer has the key of an old one.
'$join_answers'([], [], [], []).
'$join_answers'([Mode|Modes], [Old|Olds], [New|News], [Joined|Others]) :-
    join(Mode, Old, New, Joined),
    '$join_answers'(Modes, Olds, News, Others).

join(first, Old, _, Old).
join(last, _, New, New).
join(min, Old, New, Least) :- ( Old @< New -> Least = Old ; Least = New ).
join(max, Old, New, Greatest) :- ( Old @> New -> Greatest = Old ; Greatest = New ).
join(sum, Old, New, Sum) :- Sum is Old + New.
join(lattice(Join), Old, New, Joined) :- once(call(Join, Old, New, Joined)).
join(po(Precedes), Old, New, Kept) :- ( call(Precedes, Old, New) -> Kept = Old ; Kept = New ).
