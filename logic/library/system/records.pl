% The recorded database, flag/3, and clauses by their reference.

:- module('$records',
          [ recorda/2, recorda/3, recordz/2, recordz/3, recorded/2, recorded/3, current_key/1,
            instance/2, flag/3, rule/2, rule/3
          ]).

:- meta_predicate rule(:, -), rule(:, -, ?).

% record(Key, Term, Image): a clause cannot hold attributes or cycles, so a term that has them is
% kept as an image. Otherwise Image is [].
:- dynamic record/3.

%! recorda(+Key, +Term, -Reference) is det.
%  Records Term before the others under Key: an atom, an integer or a compound's name and arity.
recorda(Key, Term) :- as_record(Key, Term, Record), asserta(Record).
recorda(Key, Term, Reference) :- as_record(Key, Term, Record), asserta(Record, Reference).

%! recordz(+Key, +Term, -Reference) is det.
%  Records Term after the others under Key.
recordz(Key, Term) :- as_record(Key, Term, Record), assertz(Record).
recordz(Key, Term, Reference) :- as_record(Key, Term, Record), assertz(Record, Reference).

as_record(Key, Term, Record) :-
    general_key(Key, General),
    (   term_attvars(Term, []), acyclic_term(Term)
    ->  Record = record(General, Term, [])
    ;   '$image'(Term, Image), Record = record(General, _, Image)
    ).

general_key(Key, General) :- ( atom(Key) -> General = Key ; '$record_key'(Key, General) ).

%! recorded(?Key, ?Term, ?Reference) is nondet.
%  Term is recorded under Key.
recorded(Key, Term) :-
    ( var(Key) -> General = Key ; general_key(Key, General) ),
    record(General, Term, Image),
    unpacked(Image, Term).

recorded(Key, Term, Reference) :-
    ( var(Key) -> General = Key ; general_key(Key, General) ),
    clause(record(General, Term, Image), true, Reference),
    unpacked(Image, Term).

unpacked(Image, Term) :- ( Image == [] -> true ; '$load_image'(Image, Term) ).

%! current_key(?Key) is nondet.
%  Something is recorded under Key.
current_key(Key) :-
    (   var(Key)
    ->  distinct(Key, record(Key, _, _))
    ;   \+ \+ recorded(Key, _)
    ).

%! instance(+Reference, -Term) is semidet.
%  Term is the record, or the clause as Head :- Body, with this reference.
instance(Reference, Term) :-
    '$instance'(Reference, Module, Clause),
    (   Module == '$records'
    ->  Clause = (record(_, Term, Image) :- true), unpacked(Image, Term)
    ;   Term = Clause
    ).

%! flag(+Key, -Old, +New) is semidet.
%  The flag Key had the value Old, and is set to New: an atom, or an expression's value.
flag(Key, Old, New) :-
    get_flag(Key, Old),
    ( atom(New) -> Value = New ; Value is New ),
    set_flag(Key, Value).

%! rule(:Head, -Rule, ?Reference) is nondet.
%  Rule is a clause of Head's predicate as it was written: a fact, or a :- or => rule.
rule(Head, Rule) :- rule(Head, Rule, _).

rule(Qualified, Rule, Reference) :-
    strip_module(Qualified, Module, Head),
    (   nonvar(Reference)
    ->  true
    ;   functor(Head, Name, Arity), functor(General, Name, Arity),
        clause(Module:General, _, Reference)
    ),
    '$rule'(Reference, Rule).
