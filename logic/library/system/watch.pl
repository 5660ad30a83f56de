% Watching a run: proofs, and how far a goal without one got.
%
% logic/explain/diversion.py sends each call that the user's code makes to '$watched'/1. A clause
% is taken from the machine's own cursor, and its body goes to '$solve'/3 like any goal built at
% run time, so every goal in it comes back here. The backtrackable variable '$watch' says what
% this query is watched for:
%
%   proof(Parent, Tail, Trial)  Parent is the node(Call, How, Children) under way, and Tail the
%                               open end of its Children.
%   frame(...)                  The tracer's: see tracer.pl.
%   running(...)                The profiler's: see profiler.pl.
%
% Trial is none, or trial(Attempt, Way, Count, Proved) if failures are noted too. Attempt is the
% Python object for the Parent's failures, Way the clause and the branches taken in it, and Proved
% the Count goals that have succeeded there, latest first.

:- module('$watch',
          [ why/1, why_not/1, '$watched'/1, '$prove'/2, '$explain'/2, '$watched_clause'/3,
            '$watched_builtin'/2, '$mark_branches'/3
          ]).

:- '$load_builtins'(explain).

:- meta_predicate why(0), why_not(0), '$prove'(0, -), '$explain'(:, -).

%! why(:Goal) is nondet.
%  Calls Goal, and prints the proof of each answer.
why(Goal) :-
    watching(explain(Goal, none, Proof)),
    '$print_explanation'(Proof).

%! why_not(:Goal) is semidet.
%  Goal has no answer. Prints how far each of its clauses got.
why_not(Goal) :-
    '$first_attempt'(Attempt),
    \+ watching(explain(Goal, Attempt, _)),
    '$print_explanation'(Attempt).

watching(Goal) :- setup_call_cleanup('$begin_watching', Goal, '$end_watching').

'$explain'(Module:question(Goal, Inputs = Inputs, Attempt), Proof) :-
    explain(Module:Goal, Attempt, Proof).

% Proof is a Python object. Attempt is one too, or none.
explain(Goal, Attempt, Proof) :-
    strip_module(Goal, _, Plain),
    ( Attempt == none -> true ; '$name_attempt'(Attempt, Plain) ),
    proved(Goal, Attempt, Nodes),
    '$proof'(Plain-Nodes, Proof).

% A strategy runs this for a goal that it does not take apart. Once a machine has set '$watch', the
% search copies its whole log to another, so a builtin that can call nothing does without.
'$prove'(Module:Goal, Nodes) :-
    (   compound(Goal), '$is_leaf'(Module, Goal)
    ->  call(Goal),
        Nodes = [node(call(Goal, Module, system:Goal, builtin), builtin, [])]
    ;   proved(Module:Goal, none, Nodes)
    ).

proved(Goal, Attempt, Nodes) :-
    ( '$global'('$watch', Outer) -> true ; Outer = none ),
    enter(node(none, _, Nodes), Attempt, []),
    branches(Attempt, Goal, Body),
    call(Body),
    b_setval('$watch', Outer).

'$watched'(Call) :-
    '$discount'(true),
    ( '$global'('$watch', State) -> true ; State = none ),
    (   State = proof(Parent, Tail, Trial)
    ->  logged(Call, Parent, Tail, Trial)
    ;   '$debugging'
    ->  '$traced'(Call, State)
    ;   '$profiling'
    ->  '$profiled'(Call, State)
    ;   Call = call(Goal, Module, _, _),
        '$enter'(Module:Goal)
    ).

logged(call(true, _, _, builtin), _, _, _) :- !.
logged(Call, Parent, Tail0, Trial0) :-
    Node = node(Call, _, _),
    extend(Tail0, Node, Tail),
    Call = call(Goal, _, Home:_, Kind),
    (   Trial0 = trial(Outer, Way, Count0, Proved)
    ->  '$attempt'(Outer, Goal, Home, Kind, Attempt, Inner),
        (   prove(Kind, Node, Parent, Inner)
        *-> Count is Count0 + 1,
            Trial = trial(Outer, Way, Count, [Goal|Proved])
        ;   '$attempt_failed'(Outer, Way, Count0, Proved, Attempt),
            fail
        )
    ;   Trial = none,
        prove(Kind, Node, Parent, none)
    ),
    b_setval('$watch', proof(Parent, Tail, Trial)),
    '$discount'(false).

% A woken goal, or a continuation that runs twice, may have got to the end of the list first.
extend(List, Node, Tail) :-
    (   var(List)
    ->  List = [Node|Tail]
    ;   List = [_|Rest], extend(Rest, Node, Tail)
    ).

enter(Node, Attempt, Way) :-
    Node = node(_, _, Children),
    ( Attempt == none -> Trial = none ; Trial = trial(Attempt, Way, 0, []) ),
    b_setval('$watch', proof(Node, Children, Trial)).

prove(Kind, Node, _, Attempt) :-
    ( Kind == clauses ; Kind == rules ),
    !,
    Node = node(Call, How, _),
    Call = call(_, _, Home:_, _),
    enter(Node, none, []),
    '$choice'(Barrier),
    next_clause(Attempt, Call, Body, Clause),
    '$clause_position'(Clause, Position),
    (   Body == true
    ->  How = fact(Position)
    ;   How = rule(Position),
        ( Attempt == none -> true ; enter(Node, Attempt, [Clause]) ),
        branches(Attempt, Body, Marked),
        '$solve'(Marked, Home, Barrier)
    ).
prove(tabled, Node, _, _) :-
    !,
    Node = node(Call, How, _),
    Call = call(_, _, Home:Head, _),
    b_setval('$watch', none),
    (   \+ '$keeps_derived_answers'(Home, Head, _)
    ->  How = tabled,
        '$watched_builtin'(Call, none)
    ;   '$global'('$deriving', true)
    ->  How = derived(Image),
        derived(Home:Head, Image)
    ;   copy_term_nat(Head, Variant),
        '$watched_builtin'(Call, none),
        ( derivation(Home:Variant, Head, Image) -> How = derived(Image) ; How = tabled )
    ).
prove(Kind, Node, node(Caller, _, _), Attempt) :-
    Node = node(Call, How, _),
    Call = call(Goal0, Module, Head, _),
    enter(Node, Attempt, []),
    (   collecting(Goal0, Attempt, Template, Inner0, Goal, Inner),
        kept(Inner0, Template, Bag, Witness, Inner)
    ->  '$solution_bag'(Attempt, Bag),
        How = solutions(Bag, Witness),
        '$enter'(Module:Goal)
    ;   How = Kind,
        '$watched_builtin'(call(Goal0, Module, Head, Kind), Caller)
    ).

% A table keeps no proofs, so its clauses are run again, watched, into a table that keeps the first
% proof of each answer. That rests only on answers found before it, so no proof is circular. Image
% is a handle on one node, in which tabled goals are handles in turn: nothing is copied twice.
:- table derived(_, first), derivations/2.

derived(Home:Head, Image) :-
    copy_term_nat(Head, Variant),
    Node = node(call(Head, Home, Home:Head, clauses), _, _),
    prove(clauses, Node, none, none),
    b_setval('$watch', none),
    (   '$keeps_derived_answers'(Home, Head, moded)
    ->  once(( '$enter'(Home:Variant), Variant =@= Head ))  % not one that a better one replaced
    ;   true
    ),
    '$node_image'(Node, Image).

derivations(Home:Head, Index) :-
    '$global'('$watch', none),  % like all that read a global, this table lasts for one query
    '$derivation_index'(Index),
    b_setval('$deriving', true),
    forall(derived(Home:Head, Image), ( variant_key(Head, Key), '$index_node'(Index, Key, Image) )).

derivation(Variant, Answer, Image) :-
    catch(derivations(Variant, Index), error(_, _), fail),
    variant_key(Answer, Key),
    '$indexed_node'(Index, Key, Image).

variant_key(Term, Key) :-
    copy_term_nat(Term, Copy),
    numbervars(Copy, 0, _, [functor_name('$variable')]),
    format(string(Key), '~k', [Copy]).

% A cut in the clause takes away the second branch too, which is how why_not/1 knows of it.
next_clause(Attempt, Call, Body, Clause) :-
    (   Attempt == none
    ->  '$watched_clause'(Call, Body, Clause)
    ;   '$watched_clause'(Call, Body, Clause),
        '$clause_tried'(Attempt, Clause)
    ;   '$clauses_exhausted'(Attempt),
        fail
    ).

'$watched_clause'(call(_, _, Home:Head, Kind), Body, Clause) :-
    (   Kind == clauses
    ->  clause(Home:Head, Body, Clause)
    ;   functor(Head, Name, Arity),
        '$rule'(Home, Name, Arity, Head0, Body, Clause),
        Head = Head0
    ).

% The error for an unknown procedure names its caller, which must not be the watcher.
'$watched_builtin'(call(Goal, Module, _, Kind), Caller) :-
    (   Kind == undefined
    ->  Error = existence_error(procedure, _),
        catch('$enter'(Module:Goal), error(Error, _), unknown(Error, Caller))
    ;   '$enter'(Module:Goal)
    ).

unknown(Error, Caller) :-
    (   Caller = call(_, _, Home:Head, Kind), Kind \== builtin
    ->  functor(Head, Name, Arity),
        ( Home == user -> Where = Name/Arity ; Where = Home:Name/Arity )
    ;   true
    ),
    throw(error(Error, context(Where, _))).

% collecting(+Goal0, +Attempt, -Template, -Inner0, -Goal, -Inner)
% Goal0 backtracks over the answers of Inner0, whose proofs would be lost. Goal has Inner in its
% place. If Goal0 groups the answers by the variables that are not in a term, Template has that term.
collecting(findall(T, G0, L), _, all, G0, findall(T, G, L), G).
collecting(findall(T, G0, L, R), _, all, G0, findall(T, G, L, R), G).
collecting(forall(C, G0), _, all, G0, forall(C, G), G).
collecting(aggregate_all(T, G0, R), _, all, G0, aggregate_all(T, G, R), G).
collecting(aggregate_all(T, D, G0, R), _, all, G0, aggregate_all(T, D, G, R), G).
collecting(bagof(T, G0, L), _, but(T), G0, bagof(T, G, L), G).
collecting(setof(T, G0, L), _, but(T), G0, setof(T, G, L), G).
collecting(aggregate(T, G0, R), _, but(T), G0, aggregate(T, G, R), G).
collecting(aggregate(T, D, G0, R), _, but(T-D), G0, aggregate(T, D, G, R), G).
collecting(\+ G0, Attempt, all, G0, \+ G, G) :- Attempt \== none.
collecting(not(G0), Attempt, all, G0, not(G), G) :- Attempt \== none.

kept(Goal0, Template, Bag, Witness, Goal) :-
    callable(Goal0),
    (   Goal0 = Bound^Inner0
    ->  Goal = Bound^Inner,
        ( Template = but(Term) -> Wider = but(Bound-Term) ; Wider = all ),
        kept(Inner0, Wider, Bag, Witness, Inner)
    ;   Goal0 = Module:Inner0, atom(Module)
    ->  Goal = Module:Inner,
        kept(Inner0, Template, Bag, Witness, Inner)
    ;   witness(Template, Goal0, Witness),
        Goal = (call(Goal0), '$watch':keep(Bag, Witness))
    ).

witness(all, _, []).
witness(but(Term), Goal, Witness) :-
    term_variables(Term, Bound),
    term_variables(Bound-Goal, Variables),
    append(Bound, Witness, Variables).

keep(Bag, Witness) :-
    (   '$global'('$watch', proof(node(_, _, Children), _, _))
    ->  '$keep_solution'(Bag, Witness-Children)
    ;   true
    ).

branches(Attempt, Body, Marked) :-
    ( Attempt == none -> Marked = Body ; '$mark_branches'(Body, '$watch':branch, Marked) ).

branch(Number) :-
    (   '$global'('$watch', proof(Parent, Tail, trial(Attempt, Way, Count, Proved)))
    ->  b_setval('$watch', proof(Parent, Tail, trial(Attempt, [Number|Way], Count, Proved)))
    ;   true
    ).

% '$mark_branches'(+Body, +Hook, -Marked)
% Marked calls Hook, with a number for the place, on turning to the second side of a disjunction.
% The tracer's hook also sees a negation succeed.
'$mark_branches'(Body, Hook, Marked) :- marked(Body, Hook, Marked, 1, _).

marked(Goal, _, Goal, N, N) :- var(Goal), !.
marked((A0, B0), Hook, (A, B), N0, N) :- !,
    marked(A0, Hook, A, N0, N1), marked(B0, Hook, B, N1, N).
marked((A0 -> B0), Hook, (A -> B), N0, N) :- !,
    marked(A0, Hook, A, N0, N1), marked(B0, Hook, B, N1, N).
marked((A0 *-> B0), Hook, (A *-> B), N0, N) :- !,
    marked(A0, Hook, A, N0, N1), marked(B0, Hook, B, N1, N).
marked('|'(A, B), Hook, Marked, N0, N) :- !,
    marked((A ; B), Hook, Marked, N0, N).
marked((A0 ; B0), Hook, (A ; system:call(Hook, N0), B), N0, N) :- !,
    N1 is N0 + 1,
    marked(A0, Hook, A, N1, N2), marked(B0, Hook, B, N2, N).
marked(\+ Goal, Hook, Marked, N0, N) :- Hook = '$tracer':_, !,
    marked((Goal -> '$tracer':refuted ; system:true), Hook, Marked, N0, N).
marked(Module:Goal0, Hook, Module:Goal, N0, N) :- !,
    marked(Goal0, Hook, Goal, N0, N).
marked(Goal, _, Goal, N, N).
