% Named fields for the arguments of a term.
%
% `:- record point(x:integer=0, y).` defines default_point/1, is_point/1, make_point/2,3,
% point_data/3, set_point_field/3 and set_point_fields/3,4; and for each field point_x/2,
% set_x_of_point/2,3 and nb_set_x_of_point/2.

:- module(record, [(record)/1, op(1150, fx, record)]).

:- use_module(library(error)).

:- meta_predicate record(:).

%! record(+Specification) is det.
%  As a directive, defines the predicates for Name(Field:Type=Default, ...), or for several.
record(Qualified) :-
    strip_module(Qualified, _, Specification),
    comma_list(Specification, Records),
    forall(member(Record, Records), define(Record)).

define(Record) :-
    must_be(compound, Record),
    Record =.. [Name|Written],
    maplist(field, Written, Fields),
    findall(Clause, definition(Name, Fields, Clause), Clauses),
    compile_aux_clauses(Clauses).

field(Written, field(Name, Type, Default)) :-
    ( nonvar(Written), Written = (Typed = Default) -> true ; Typed = Written ),
    ( nonvar(Typed), Typed = Name:Type -> true ; Name = Typed, Type = any ),
    must_be(atom, Name).

goal(Parts, Arguments, Goal) :- atomic_list_concat(Parts, Name), Goal =.. [Name|Arguments].

% Term has Value in the field at Place, and Changed has New there.
shape(Name, Fields, Field, Place, Term-Value, Changed-New) :-
    nth1(Place, Fields, Field),
    same_length(Fields, Values),
    nth1(Place, Values, Value, Others), nth1(Place, News, New, Others),
    Term =.. [Name|Values], Changed =.. [Name|News].

check(any, _, true) :- !.
check(Type, Value, must_be(Type, Value)).

definition(Name, Fields, Head) :-
    maplist(arg(3), Fields, Defaults),
    Term =.. [Name|Defaults],
    goal([default_, Name], [Term], Head).
definition(Name, Fields, (Head :- nonvar(Given), Given = Term, Fit)) :-
    Fit = maplist((record):fits, Fields, Values),
    same_length(Fields, Values),
    Term =.. [Name|Values],
    goal([is_, Name], [Given], Head).
definition(Name, _, (error:has_type(Name, Term) :- Module:Test)) :-
    prolog_load_context(module, Module),
    goal([is_, Name], [Term], Test).
definition(Name, _, (Head :- Default, Set)) :-
    member(Rest, [[], [_]]),
    goal([make_, Name], [List, Term|Rest], Head),
    goal([default_, Name], [Start], Default),
    goal([set_, Name, '_fields'], [List, Start, Term|Rest], Set).
definition(Name, _, (Head :- foldl(One, List, Start, Term))) :-
    goal([set_, Name, '_fields'], [List, Start, Term], Head),
    goal([set_, Name, '_field'], [], One).
definition(Name, _, Clause) :-
    Stem = [set_, Name, '_fields'],
    (   goal(Stem, [[], Term, Term, []], Clause)
    ;   goal(Stem, [[Field|Fields], Start, Term, Rest], Head),
        goal([set_, Name, '_field'], [Field, Start, Next], One),
        goal(Stem, [Fields, Next, Term, Others], More),
        Clause = (Head :- ( One -> Rest = Others ; Next = Start, Rest = [Field|Others] ), More)
    ).
definition(Name, Fields, Clause) :-
    member(Kind, [get, data, copy, set, nb_set, field]),
    shape(Name, Fields, field(Field, Type, _), Place, Term-Value, Changed-New),
    check(Type, New, Check),
    (   Kind == get -> goal([Name, '_', Field], [Term, Value], Clause)
    ;   Kind == data -> goal([Name, '_data'], [Field, Term, Value], Clause)
    ;   Kind == copy
    ->  goal([set_, Field, '_of_', Name], [New, Term, Changed], Head), Clause = (Head :- Check)
    ;   Kind == field
    ->  Option =.. [Field, New],
        goal([set_, Name, '_field'], [Option, Term, Changed], Head), Clause = (Head :- Check)
    ;   goal([Kind, '_', Field, '_of_', Name], [New, Given], Head),
        goal([Kind, arg], [Place, Given, New], Set),
        Clause = (Head :- Check, Set)
    ).

fits(field(_, Type, Default), Value) :- ( var(Default), var(Value) -> true ; is_of_type(Type, Value) ).
