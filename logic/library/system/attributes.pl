% Waking attributed variables, their residual goals, and freeze/2.

:- module('$attributes', [freeze/2, frozen/2, copy_term/3, call_residue_vars/2, '$wake'/1]).

:- meta_predicate freeze(?, 0), call_residue_vars(0, ?).

% The machine calls this with an Attributes-Value for each variable that has been bound.
'$wake'([Attributes-Value|Others]) :-
    (   Others == []
    ->  hooks(Attributes, Value)
    ;   hooks(Attributes, Value),
        '$wake'(Others)
    ).

hooks([], _).
hooks(att(Module, Attribute, More), Value) :-
    (   More == []
    ->  hook(Module, Attribute, Value)
    ;   hook(Module, Attribute, Value),
        hooks(More, Value)
    ).

hook(Module, Attribute, Value) :-
    (   Module \== freeze
    ->  call(Module:attr_unify_hook, Attribute, Value)
    ;   var(Value)
    ->  delay(Value, Attribute)
    ;   thaw(Attribute)
    ).

%! freeze(?Variable, :Goal) is nondet.
%  Calls Goal as soon as Variable is bound.
freeze(Variable, Goal) :-
    (   var(Variable)
    ->  delay(Variable, Goal)
    ;   call(Goal)
    ).

delay(Variable, Goal) :-
    (   get_attr(Variable, freeze, Earlier)
    ->  put_attr(Variable, freeze, '$and'(Earlier, Goal))
    ;   put_attr(Variable, freeze, Goal)
    ).

thaw('$and'(First, Second)) :- !, thaw(First), thaw(Second).
thaw(Goal) :- call(Goal).

%! frozen(@Term, -Goal) is det.
%  Goal is the conjunction of the goals that wait on the variables of Term, or true.
frozen(Term, Goal) :-
    term_attvars(Term, Attributed),
    maplist(get_attrs, Attributed, Attributes),
    term_variables(Attributed-Attributes, Variables),
    copy_term(Variables, Variables, Goals),
    (   Goals = [First|Others]
    ->  conjunction(Others, First, Goal)
    ;   Goal = true
    ).

conjunction([], Last, Last).
conjunction([Next|Others], Goal, (Goal, Rest)) :- conjunction(Others, Next, Rest).

%! copy_term(+Term, -Copy, -Goals) is det.
%  Copy is Term without attributes, and Goals would put them back. A module describes its own
%  attribute by attribute_goals//1.
copy_term(Term, Copy, Goals) :-
    term_attvars(Term, Variables),
    (   Variables == []
    ->  copy_term(Term, Copy), Goals = []
    ;   findall(Plain,
                ( once(residuals(Variables, Found, [])), copy_term_nat(Term-Found, Plain) ),
                [Copy-Goals])
    ).

residuals([]) --> [].
residuals([Variable|Variables]) -->
    (   { get_attrs(Variable, Attributes) }
    ->  attribute_residuals(Attributes, Variable)
    ;   []
    ),
    residuals(Variables).

attribute_residuals([], _) --> [].
attribute_residuals(att(Module, Value, More), Variable) -->
    (   { nonvar(Variable) }        % an earlier module has bound it, to mark it as done
    ->  []
    ;   { Module == freeze }
    ->  frozen_goals(Value, Variable)
    ;   { current_predicate(Module:attribute_goals//1) },
        call(Module:attribute_goals, Variable)
    ->  []
    ;   [put_attr(Variable, Module, Value)]
    ),
    attribute_residuals(More, Variable).

frozen_goals('$and'(First, Second), Variable) --> !,
    frozen_goals(First, Variable),
    frozen_goals(Second, Variable).
frozen_goals(Goal, Variable) --> [freeze(Variable, Goal)].

%! call_residue_vars(:Goal, -Variables) is nondet.
%  Calls Goal. Variables are those that it gave attributes to and that still have some.
call_residue_vars(Goal, Variables) :-
    '$swap_residues'(Outer, []),
    call(Goal),
    '$swap_residues'(Noted, true),
    still_attributed(Noted, Found, []),
    (   Outer == true
    ->  true
    ;   append(Found, Outer, All), '$swap_residues'(_, All)
    ),
    sort(Found, Variables).

still_attributed([]) --> [].
still_attributed([Noted|Others]) -->
    ( { attvar(Noted) } -> [Noted] ; [] ),
    still_attributed(Others).
