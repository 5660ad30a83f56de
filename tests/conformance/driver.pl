% Loaded by both systems. It runs every case(Name, Goal) and prints what happens, in a form that
% is the same wherever the behaviour is. It calls no library predicate, since a program under
% test may define its own.

conformance_run :-
    (   case(Name, Goal),
        conformance_case(Name, Goal),
        fail
    ;   true
    ).

conformance_case(Name, Goal) :-
    write('\n\x1e\'), conformance_print(Name),
    catch(conformance_answers(Goal), Ball, conformance_print(raised(Ball))).

conformance_answers(Goal) :-
    conformance_plain(Goal, Visible),
    term_variables(Visible, Variables),
    Count = count(0),
    (   call(Goal),
        conformance_print(answer(Variables)),
        arg(1, Count, Before),
        After is Before + 1,
        nb_setarg(1, Count, After),
        After >= 50
    ->  conformance_print(more)
    ;   conformance_print(end)
    ).

conformance_print(Term) :-
    (   acyclic_term(Term)
    ->  copy_term_nat(Term, Copy),
        conformance_plain(Copy, Plain),
        term_variables(Plain, Variables),
        conformance_number(Variables, 0)
    ;   Plain = cyclic
    ),
    write_term(Plain, [quoted(true)]), nl.

conformance_number([], _).
conformance_number(['$v'(N)|Variables], N) :-
    Next is N + 1,
    conformance_number(Variables, Next).

% Leaves out what each system is free to choose: an error's context and a handle's address.
conformance_plain(Term, Plain) :-
    (   var(Term)
    ->  Plain = Term
    ;   Term = error(Formal, _)
    ->  Plain = error(PlainFormal),
        conformance_plain(Formal, PlainFormal)
    ;   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments),
        conformance_plain_all(Arguments, PlainArguments),
        compound_name_arguments(Plain, Name, PlainArguments)
    ;   \+ ( atom(Term) ; number(Term) ; string(Term) ; Term == [] )
    ->  Plain = '$handle'
    ;   Plain = Term
    ).

conformance_plain_all([], []).
conformance_plain_all([Term|Terms], [Plain|Plains]) :-
    conformance_plain(Term, Plain),
    conformance_plain_all(Terms, Plains).
