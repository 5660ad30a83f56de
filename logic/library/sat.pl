% Propositional logic.
% Loaded only by use_module/1.
%
% A formula is true, false, a list of formulas that all hold, or made with not, and, or, xor,
% implies and iff. The functors ~ & => <=> and \+ , ; -> /\ \/ mean the same. Any other atom,
% compound or variable is a proposition, but a string is the text of a formula. A model
% is a list of Proposition = true or false, and a clause a list of propositions and their negations.

:- module(sat,
          [ op(700, fy, not), op(720, xfy, and), op(740, xfy, or), op(750, xfy, implies),
            op(760, yfx, iff),
            sat/1, sat/2, satisfiable/1, sat_count/2, valid/1, entails/2, counter_model/3,
            equivalent/2, cnf/2, tseitin/2, clauses_formula/2, parse_formula/2, read_dimacs/2,
            truth_table/1, truth_table/3, resolution_proof/2, resolution_proof/3
          ]).

:- '$load_builtins'(sat).

%! sat(+Formula) is nondet.
%  Binds the variables among Formula's propositions to true or false, once for each model.
sat(Formula) :-
    sat(Formula, Model),
    bind_variables(Model).

bind_variables([]).
bind_variables([Proposition = Value|Model]) :-
    ( var(Proposition) -> Proposition = Value ; true ),
    bind_variables(Model).

%! sat(+Formula, -Model) is nondet.
%  Model makes Formula true. Each comes once.
sat(Formula, Model) :- '$sat_model'(Formula, Model).

%! satisfiable(+Formula) is semidet.
%  Formula has a model.
satisfiable(Formula) :- '$sat_first'(Formula, _).

%! sat_count(+Formula, -Count) is det.
%  Formula has Count models.
sat_count(Formula, Count) :- '$sat_count'(Formula, Count).

%! valid(+Formula) is semidet.
%  Formula is true in every model.
valid(Formula) :- entails(true, Formula).

%! entails(+Premises, +Conclusion) is semidet.
%  Conclusion is true in every model of Premises.
entails(Premises, Conclusion) :- \+ counter_model(Premises, Conclusion, _).

%! counter_model(+Premises, +Conclusion, -Model) is semidet.
%  Model makes Premises true and Conclusion false.
counter_model(Premises, Conclusion, Model) :- '$sat_first'(Premises and not Conclusion, Model).

%! equivalent(+Formula, +Other) is semidet.
%  The two have the same models.
equivalent(Formula, Other) :- valid(Formula iff Other).

%! cnf(+Formula, -Clauses) is det.
%  Clauses are equivalent to Formula.
cnf(Formula, Clauses) :- '$sat_clauses'(equivalent, Formula, Clauses).

%! tseitin(+Formula, -Clauses) is det.
%  Clauses, of linear size, have one model for each of Formula's. They define propositions aux(N).
tseitin(Formula, Clauses) :- '$sat_clauses'(tseitin, Formula, Clauses).

%! clauses_formula(+Clauses, -Formula) is det.
%  Formula is true when each of Clauses has a true member.
clauses_formula(Clauses, Formula) :-
    must_be(list(list), Clauses),
    maplist(disjunction, Clauses, Formula).

disjunction([], false).
disjunction([First|Others], Formula) :-
    (   Others == []
    ->  Formula = First
    ;   Formula = (First or Rest), disjunction(Others, Rest)
    ).

%! parse_formula(+Text, -Formula) is det.
%  Formula is the term for a text such as "p & ~q -> r".
parse_formula(Text, Formula) :- '$sat_parse'(Text, Formula).

%! read_dimacs(+File, -Clauses) is det.
%  Clauses are those of a DIMACS file, over propositions x(N).
read_dimacs(File, Clauses) :-
    absolute_file_name(File, Path, [access(read)]),
    '$sat_dimacs'(Path, Clauses).

%! truth_table(+Formula) is det.
%  Prints Formula's truth table.
truth_table(Formula) :- '$sat_table_text'(Formula, Text), writeln(Text).

%! truth_table(+Formula, -Propositions, -Rows) is det.
%  Each of Rows is Values-Value: those of Propositions, and that of Formula.
truth_table(Formula, Propositions, Rows) :- '$sat_table'(Formula, Propositions, Rows).

%! resolution_proof(+Premises, +Conclusion) is semidet.
%  Prints a proof that Premises entail Conclusion.
resolution_proof(Premises, Conclusion) :- '$sat_proof'(Premises, Conclusion, _, Text), writeln(Text).

%! resolution_proof(+Premises, +Conclusion, -Steps) is semidet.
%  Steps end in the empty clause. Each is step(Number, Clause, Reason), where Reason is premise,
%  negated_conclusion or resolvent(Step, Step, Proposition).
resolution_proof(Premises, Conclusion, Steps) :- '$sat_proof'(Premises, Conclusion, Steps, _).
