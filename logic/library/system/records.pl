% The recorded database, flag/3, and clauses by their reference.

:- module('$records',
          [ recorda/2, recorda/3, recordz/2, recordz/3, recorded/2, recorded/3, current_key/1,
            instance/2, flag/3, rule/2, rule/3, nth_clause/3, source_file/2, copy_predicate_clauses/2
          ]).

:- meta_predicate
    rule(:, -), rule(:, -, ?), nth_clause(:, ?, ?), source_file(:, ?), copy_predicate_clauses(:, :).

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

%! nth_clause(?Head, ?N, ?Reference) is nondet.
%  Reference is that of the Nth clause of Head's predicate.
nth_clause(Qualified, N, Reference) :-
    strip_module(Qualified, Context, Head),
    (   nonvar(Reference)
    ->  clause_property(Reference, predicate(Module:Name/Arity)),
        functor(General, Name, Arity),
        ( Module == Context -> Head = General ; Head = Module:General ),
        once(( call_nth(clause(Module:General, _, Found), Place), Found == Reference )),
        N = Place
    ;   functor(Head, Name, Arity), functor(General, Name, Arity),
        call_nth(clause(Context:General, _, Reference), N)
    ).

%! source_file(:Head, ?File) is nondet.
%  Head's predicate was loaded from File.
source_file(Head, File) :- predicate_property(Head, file(File)).

%! copy_predicate_clauses(:From, :To) is det.
%  Adds the clauses of the predicate From, given as Name/Arity, to the dynamic predicate To.
copy_predicate_clauses(From, To) :-
    strip_module(From, Source, Old/Arity), strip_module(To, Target, New/Arity),
    length(Arguments, Arity),
    Head =.. [Old|Arguments], Copy =.. [New|Arguments],
    dynamic(Target:New/Arity),
    forall(clause(Source:Head, Body), assertz(Source:(Target:Copy :- Body))).
