% The rarer ways to look into terms.

:- module('$inspection',
          [ copy_term/4, copy_term_nat/4, functor/4, is_most_general_term/1, term_singletons/2,
            var_number/2, dcg_translate_rule/4
          ]).

%! functor(?Term, ?Name, ?Arity, ?Type) is semidet.
%  As functor/3, where Type is atom, atomic, callable or compound, and so tells f from f().
functor(Term, Name, Arity, Type) :-
    ( var(Type) -> true ; must_be(oneof([atom, atomic, callable, compound]), Type) ),
    (   compound(Term)
    ->  compound_name_arity(Term, Name, Arity), memberchk(Type, [compound, callable])
    ;   nonvar(Term)
    ->  Name = Term, Arity = 0,
        ( atom(Term) -> memberchk(Type, [atom, atomic, callable]) ; Type = atomic )
    ;   Type == compound
    ->  compound_name_arity(Term, Name, Arity)
    ;   Arity == 0, var(Type), atom(Name)
    ->  instantiation_error(Type)
    ;   functor(Term, Name, Arity), functor(Term, _, _, Type)
    ).

%! copy_term(+Variables, +Term, -NewVariables, -Copy) is det.
%! copy_term_nat(+Variables, +Term, -NewVariables, -Copy) is det.
%  Copy is Term with only the variables in Variables renamed; the second drops their attributes.
copy_term(Variables, Term, New, Copy) :- partly(copy_term, Variables, Term, New, Copy).
copy_term_nat(Variables, Term, New, Copy) :- partly(copy_term_nat, Variables, Term, New, Copy).

partly(Copier, Variables, Term, New, Copy) :-
    term_variables(Variables, Renamed),
    term_variables(Renamed-Term, All),
    append(Renamed, Kept, All),
    call(Copier, Variables-Term-Kept, Fresh-Whole-Twins),
    maplist(del_attrs, Twins),
    Twins = Kept, New = Fresh, Copy = Whole.

%! is_most_general_term(@Term) is semidet.
%  Term is an atom, or a compound or list whose arguments are distinct plain variables.
is_most_general_term(Term) :-
    (   is_list(Term) -> Arguments = Term
    ;   compound(Term) -> Term \= [_|_], compound_name_arguments(Term, _, Arguments)
    ;   atom(Term), Arguments = []
    ),
    term_attvars(Arguments, []),
    term_variables(Arguments, Variables),
    Variables == Arguments.

%! term_singletons(+Term, -Variables) is det.
%  Variables are those that occur once in Term.
term_singletons(Term, Variables) :-
    must_be(acyclic, Term),
    term_variables(Term, All),
    copy_term_nat(All-Term, Twins-Copy),
    numbervars(Copy, 0, _, [singletons(true)]),
    pairs_keys_values(Pairs, Twins, All),
    convlist(singleton, Pairs, Variables).

singleton('$VAR'('_')-Variable, Variable).

%! var_number(@Term, -Number) is semidet.
%  Term is '$VAR'(Number), as numbervars/3 makes.
var_number(Term, Number) :- nonvar(Term), Term = '$VAR'(Number).

%! dcg_translate_rule(+Rule, ?Place, -Clause, ?NewPlace) is semidet.
%  As dcg_translate_rule/2. Source positions are not kept.
dcg_translate_rule(Rule, _, Clause, _) :- dcg_translate_rule(Rule, Clause).
