domain:attr_unify_hook(Domain, Other) :-
    (   get_attr(Other, domain, Second)
    ->  intersection(Domain, Second, Both), Both \== [], put_attr(Other, domain, Both)
    ;   var(Other)
    ->  put_attr(Other, domain, Domain)
    ;   memberchk(Other, Domain)
    ).
domain:attribute_goals(X) --> { get_attr(X, domain, Domain) }, [in(X, Domain)].

residue(Goal, Goals) :- call(Goal), copy_term(Goal, Copy, Goals), strip(Goal), Goal = Copy.
strip(Term) :- term_attvars(Term, Variables), maplist(del_attrs, Variables).
first(a).
first(b).
committed(X) :- X = 1, !.
committed(2).

case(put_and_get, (put_attr(X, a, 1), put_attr(X, b, 2), put_attr(X, a, 3), get_attrs(X, _))).
case(backtracking_restores, (put_attr(X, a, 1), (put_attr(X, a, 2) ; del_attr(X, a) ; true), get_attr(X, a, _))).
case(the_last_one_removed, (put_attr(X, a, 1), del_attr(X, a), \+ attvar(X), X = 1)).
case(one_of_several_removed, (put_attrs(X, att(a, 1, att(b, 2, att(c, 3, [])))), del_attr(X, b), get_attrs(X, _))).
case(a_value_outlives_its_attribute, (put_attr(X, a, V), copy_term(X-V, Y-W), put_attr(Y, a, 1), var(W))).
case(only_variables_have_them, put_attr(a, a, 1)).
case(the_module_is_an_atom, put_attr(_, _, 1)).
case(a_hook_is_needed, (put_attr(X, nowhere, 1), X = 1)).
case(hooks_veto, (put_attr(X, domain, [a, c]), first(X))).
case(hooks_merge, (put_attr(X, domain, [a, b]), put_attr(Y, domain, [b, c]), X = Y, get_attr(X, domain, _))).
case(goals_by_the_module, residue(put_attr(_, domain, [a]), _)).
case(goals_by_default, residue((put_attr(X, a, 1), put_attr(X, b, 2)), _)).
case(variables_in_attributes, (put_attr(X, a, f(Y)), put_attr(Y, a, X), term_attvars(g(_, X), _))).
case(unifiers, (member(A-B, [f(X, Y, Z)-f(1, Z, 2), X-Y, a-a, a-b]), unifiable(A, B, _))).
case(freeze_in_order, (freeze(X, write(a)), freeze(X, write(b)), write(c), X = 1)).
case(freeze_at_once, freeze(1, first(_))).
case(freeze_backtracks, (freeze(X, first(_)), X = 1)).
case(freeze_merges, (freeze(X, write(a)), freeze(Y, write(b)), X = Y, write(c), Y = 1)).
case(freeze_before_a_cut, (freeze(X, X > 1), committed(X))).
case(freeze_in_a_condition, (freeze(X, fail), (X = 1 -> write(yes) ; write(no)), \+ X = 2)).
case(freeze_throws, (freeze(X, throw(up)), catch(X = 1, _, true))).
case(frozen_goals, (frozen(X, _), freeze(X, a), freeze(X, b), frozen(X, _))).
case(copies_keep_goals, (freeze(X, write(a)), findall(X, true, [Y]), copy_term(X, Z), Y = 1, Z = 1)).
case(dif_of_atoms, (dif(X, a), first(X))).
case(dif_of_variables, (dif(X, Y), (X = Y ; first(X), first(Y)))).
case(dif_of_compounds, (dif(f(X, Y), f(Y, Z)), first(X), first(Y), first(Z))).
case(dif_by_aliasing, (dif([X, Y], [Z, Z]), X = Y, \+ Y = Z)).
case(dif_goes_deeper, (dif(X, Y), X = f(A, B), Y = f(C, D), A = C, \+ B = D, first(B), first(D))).
case(dif_is_decided, (\+ dif(a, a), dif(a, b), dif(f(X), g(X)), \+ attvar(X))).
case(dif_lets_go, (dif(f(X, Y), f(1, 2)), X = 2, \+ attvar(Y))).
case(dif_goals, (member(G, [dif(_, _), dif(a, _), dif(f(_, _), f(1, 2)), (dif(f(X, _), f(1, 2)), X = 1)]), residue(G, _))).
case(when_nonvar, (when(nonvar(X), write(a)), write(b), X = f(_))).
case(when_ground, (when(ground(X), write(a)), X = f(Y, Z), Z = 1, write(b), Y = 2)).
case(when_decided, (when(?=(X, Y), write(a)), write(b), (X = Y ; X = 1, write(c), Y = 2))).
case(when_either_runs_once, (when((nonvar(X) ; nonvar(Y)), write(a)), X = 1, Y = 1)).
case(when_both, (when((nonvar(X), nonvar(Y)), write(a)), Y = 1, write(b), X = 1)).
case(when_goals, residue((when((nonvar(X), ground(Y)), a), when((nonvar(Y) ; nonvar(_)), b), X = 1), _)).
case(when_checks, (member(C, [_, foo, (nonvar(_), _)]), catch(when(C, true), _, true))).
case(residue_out_of_reach, (call_residue_vars((freeze(_, a), freeze(X, true), X = 1), Vs), length(Vs, _))).
case(residue_nests, (call_residue_vars(call_residue_vars(freeze(_, a), _), Vs), length(Vs, _))).
