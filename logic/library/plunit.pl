% Unit tests, written between begin_tests/1 and end_tests/1 as clauses of test/1 or test/2.
%
% A unit is a module, plunit_Name, that inherits from the one around it. Each test becomes a clause
% of 'unit body'/2 and a fact of 'unit test'/4 that shares the variables of its options with the
% body. So tests belong to their file, and reloading it replaces them.

:- module(plunit,
          [ begin_tests/1, begin_tests/2, current_test/5, current_test_unit/2, end_tests/1,
            load_test_files/1, run_tests/0, run_tests/1, running_tests/0, set_test_options/1,
            test_report/1
          ]).

:- dynamic unit/3, open_unit/3, setting/1, running/1, outcome/2, broken_assertion/1.
:- multifile prolog:assertion_failed/2.
:- dynamic prolog:assertion_failed/2.

%! set_test_options(+Options) is det.
%  Sets silent(Bool), to report only faults, and stream(Stream), which gets the report.
set_test_options(Options) :-
    must_be(list, Options),
    forall(member(Option, Options), asserta(setting(Option))).

%! begin_tests(+Unit) is det.
%  Starts a unit of tests.
begin_tests(Unit) :- begin_tests(Unit, []).

%! begin_tests(+Unit, +Options) is det.
%  Starts a unit, with the options blocked(Why), condition(Goal), setup(Goal) and cleanup(Goal).
begin_tests(Unit, Options) :-
    must_be(atom, Unit),
    must_be(list, Options),
    maplist(checked(unit_option), Options, _),
    atom_concat(plunit_, Unit, Module),
    '$set_source_module'(Outer, Module),
    set_module(Module:base(Outer)),
    discontiguous((Module:'unit test'/4, Module:'unit body'/2)),
    retractall(unit(Unit, _, _)),
    assertz(unit(Unit, Module, Options)),
    asserta(open_unit(Unit, Module, Outer)).

%! end_tests(+Unit) is det.
%  Ends the unit that was started last.
end_tests(Unit) :-
    (   once(open_unit(Innermost, _, Outer)), Innermost == Unit
    ->  retractall(open_unit(Unit, _, _)),
        '$set_source_module'(_, Outer)
    ;   existence_error(open_test_unit, Unit)
    ).

checked(Kind, Written, Option) :-
    must_be(nonvar, Written),
    ( call(Kind, Written, Option) -> true ; domain_error(Kind, Written) ).

unit_option(Option, Option) :-
    memberchk(Option, [blocked(_), condition(_), setup(_), cleanup(_), sto(_), concurrent(_)]).

test_option(true, true(true)).
test_option(false, fail).
test_option(error(Formal), throws(error(Formal, _))).
test_option(error(Formal, Context), throws(error(Formal, Context))).
test_option(exception(Ball), throws(Ball)).
test_option(Test, true(Test)) :- memberchk(Test, [_ = _, _ == _, _ =:= _, _ =@= _]).
test_option(Option, Option) :-
    memberchk(Option, [true(_), all(_), set(_), throws(_), fail, nondet, fixme(_), forall(_)]).
test_option(Option, Option) :- unit_option(Option, _).

expectation(Option) :- memberchk(Option, [true(_), all(_), set(_), throws(_), fail]).

test_clauses(Clause, Clauses) :-
    open_unit(_, Module, _),
    prolog_load_context(module, Module),
    nonvar(Clause),
    (   Clause = (Head :- Body)
    ->  test_head(Head, Name, Written)
    ;   test_head(Clause, _, _),
        existence_error(body, Clause)
    ),
    ( is_list(Written) -> List = Written ; List = [Written] ),
    maplist(checked(test_option), List, Given),
    include(expectation, Given, Expectations),
    (   Expectations == [] -> Options = [true(true)|Given]
    ;   Expectations = [_] -> Options = Given
    ;   domain_error(one_expected_outcome, Expectations)
    ),
    source_location(File, Line),
    gensym('$test_', Id),
    term_variables(Options, Variables),
    Shared =.. [vars|Variables],
    Clauses = [ 'unit test'(Name, File:Line, Options, 'unit body'(Id, Shared)),
                ('unit body'(Id, Shared) :- Body)
              ].

test_head(Head, Name, Options) :-
    nonvar(Head),
    ( Head = test(Name) -> Options = [] ; Head = test(Name, Options) ).

%! load_test_files(+Options) is det.
%  Loads the file NAME.plt beside each loaded source file NAME.pl that has one.
load_test_files(_) :-
    forall(( source_file(Source),
             file_name_extension(Base, _, Source),
             file_name_extension(Base, plt, Tests),
             exists_file(Tests),
             ( module_property(Module, file(Source)) -> true ; Module = user )
           ),
           ensure_loaded(Module:Tests)).

%! current_test_unit(?Unit, ?Options) is nondet.
%  Unit is loaded, and has Options.
current_test_unit(Unit, Options) :- unit(Unit, _, Options).

%! current_test(?Unit, ?Test, ?Line, ?Body, ?Options) is nondet.
%  Unit has Test at Line; calling Body runs it.
current_test(Unit, Test, Line, Module:Body, Options) :-
    unit(Unit, Module, _),
    Module:'unit test'(Test, _:Line, Options, Body).

%! running_tests is det.
%  Prints the test that is running, if any.
running_tests :- forall(running(Test), about(Test, "is running", [])).

%! run_tests is semidet.
%  Runs all loaded tests, and fails if any does.
run_tests :-
    findall(Unit, unit(Unit, _, _), Units),
    run_tests(Units).

%! run_tests(+Which) is semidet.
%  Runs a Unit, a Unit:Test, a Unit:ListOfTests, or a list of those.
run_tests(Which) :-
    ( is_list(Which) -> Selections = Which ; Selections = [Which] ),
    retractall(outcome(_, _)),
    forall(member(Selection, Selections), run_selection(Selection)),
    summary,
    \+ outcome(failed, _).

run_selection(Selection) :-
    must_be(nonvar, Selection),
    ( Selection = Unit:Names -> true ; Unit = Selection ),
    ( unit(Unit, Module, Options) -> true ; existence_error(unit_test, Unit) ),
    guarded(unit(Unit), Module, Options, run_unit(Unit, Module, Names)).

run_unit(Unit, Module, Names) :-
    progress("% PL-Unit: ~w ", [Unit]),
    count(failed, Before),
    forall(( Module:'unit test'(Name, Place, Options, Body),
             ( is_list(Names) -> memberchk(Name, Names) ; Name = Names )
           ),
           run_test(Name, Place, Module, Options, Body)),
    ( count(failed, Before) -> progress(" passed~n", []) ; progress(" FAILED~n", []) ).

run_test(Name, Place, Module, Options, Body) :-
    Test = test(Name, Place, Bindings),
    (   memberchk(forall(Generator), Options), \+ memberchk(blocked(_), Options)
    ->  term_variables(Generator, Bindings),
        catch(forall(Module:Generator, run_instance(Test, Module, Options, Body)),
              Ball, ( surprise(raised(Ball), Fault), record(Fault, Test) ))
    ;   Bindings = [],
        run_instance(Test, Module, Options, Body)
    ).

run_instance(Test, Module, Options, Body) :-
    guarded(Test, Module, Options, judge(Test, Module, Options, Body)).

% Runs Goal for a unit or a test, as its options blocked, condition, setup and cleanup say.
guarded(Subject, Module, Options, Goal) :-
    (   memberchk(blocked(Why), Options)
    ->  record(blocked(Why), Subject)
    ;   stage(condition, Subject, Module, Options),
        stage(setup, Subject, Module, Options)
    ->  setup_call_cleanup(true, once(Goal), ignore(stage(cleanup, Subject, Module, Options)))
    ;   true
    ).

stage(Stage, Subject, Module, Options) :-
    Option =.. [Stage, Goal],
    (   memberchk(Option, Options)
    ->  attempt(Module:Goal, Result),
        (   Result = true(_)
        ->  true
        ;   \+ ( Result == false, Stage == condition ),
            surprise(Result, fault(Format, Arguments)),
            record(fault("~w ~@", [Stage, format(Format, Arguments)]), Subject),
            fail
        )
    ;   true
    ).

% Result is true(Deterministic), false or raised(Ball).
attempt(Goal, Result) :-
    catch(( call_cleanup(Goal, Done = true),
            ( Done == true -> Result = true(true) ; Result = true(false) )
          ->  true
          ;   Result = false
          ),
          Ball, Result = raised(Ball)).

judge(Test, Module, Options, Body) :-
    once(( member(Expected, Options), expectation(Expected) )),
    setup_call_cleanup(asserta(running(Test)),
                       with_trees(Options, verdict(Expected, Module, Body, Found)),
                       once(retract(running(_)))),
    findall(Goal, retract(broken_assertion(Goal)), Broken),
    (   Broken = [First|_]
    ->  Verdict = fault("assertion failed: ~p", [First])
    ;   Found == choice_point, memberchk(nondet, Options)
    ->  Verdict = passed
    ;   Verdict = Found
    ),
    ( memberchk(fixme(Why), Options) -> record(fixme(Why, Verdict), Test) ; record(Verdict, Test) ).

with_trees(Options, Goal) :-
    (   memberchk(sto(finite_trees), Options)
    ->  current_prolog_flag(occurs_check, Old),
        setup_call_cleanup(set_prolog_flag(occurs_check, true), Goal,
                           set_prolog_flag(occurs_check, Old))
    ;   call(Goal)
    ).

% Verdict is passed, choice_point or fault(Format, Arguments).
verdict(true(Check), Module, Body, Verdict) :-
    attempt(Module:Body, Result),
    (   Result = true(Deterministic)
    ->  attempt(Module:Check, Checked),
        (   Checked = true(_)
        ->  ( Deterministic == true -> Verdict = passed ; Verdict = choice_point )
        ;   Checked == false
        ->  mismatch(Check, Verdict)
        ;   surprise(Checked, Verdict)
        )
    ;   surprise(Result, Verdict)
    ).
verdict(fail, Module, Body, Verdict) :-
    attempt(Module:Body, Result),
    ( Result == false -> Verdict = passed ; surprise(Result, Verdict) ).
verdict(throws(Wanted), Module, Body, Verdict) :-
    attempt(Module:Body, Result),
    (   Result = raised(Ball), subsumes_term(Wanted, Ball)
    ->  Verdict = passed
    ;   surprise(Result, fault(Format, Arguments)),
        Verdict = fault("~@~n    expected it to raise ~p", [format(Format, Arguments), Wanted])
    ).
verdict(all(Check), Module, Body, Verdict) :- all_answers(=, Check, Module, Body, Verdict).
verdict(set(Check), Module, Body, Verdict) :- all_answers(sort, Check, Module, Body, Verdict).

all_answers(Arrange, Check, Module, Body, Verdict) :-
    Check =.. [Comparison, Template, List],
    attempt(( findall(Template, Module:Body, Answers),
              call(Arrange, Answers, Found),
              call(Arrange, List, Wanted),
              ( maplist(Module:Comparison, Found, Wanted) -> Verdict = passed ; true )
            ),
            Result),
    (   Result \= true(_) -> surprise(Result, Verdict)
    ;   Verdict == passed -> true
    ;   Whole =.. [Comparison, Found, Wanted], mismatch(Whole, Verdict)
    ).

surprise(true(_), fault("succeeded", [])).
surprise(false, fault("failed", [])).
surprise(raised(Ball), fault("raised ~p", [Ball])).

mismatch(Check, Fault) :-
    (   Check =.. [Comparison, Found, Wanted], \+ memberchk(Comparison, [',', ;])
    ->  Fault = fault("wrong answer (compared using ~w)~n    expected: ~p~n    got:      ~p",
                      [Comparison, Wanted, Found])
    ;   Fault = fault("wrong answer: ~p does not hold", [Check])
    ).

record(passed, _) :- assertz(outcome(passed, none)), progress(".", []).
record(choice_point, Subject) :-
    assertz(outcome(passed, none)),
    report("~NWarning: ", []),
    about(Subject, "succeeded with a choice point", []).
record(fault(Format, Arguments), Subject) :-
    assertz(outcome(failed, none)),
    report("~NERROR: ", []),
    about(Subject, Format, Arguments).
record(blocked(Why), Subject) :- assertz(outcome(blocked(Why), Subject)).
record(fixme(Why, Verdict), Subject) :-
    ( Verdict = fault(_, _) -> State = fails, Mark = (-) ; State = passes, Mark = (+) ),
    assertz(outcome(fixme(Why, State), Subject)),
    progress("~w", [Mark]).

count(Outcome, Count) :- aggregate_all(count, outcome(Outcome, _), Count).

summary :-
    forall(( \+ silent, outcome(blocked(Why), Subject) ),
           ( report("% ", []), about(Subject, "blocked: ~w", [Why]) )),
    ( silent -> true ; test_report(fixme) ),
    count(passed, Passed),
    count(failed, Failed),
    (   Failed > 0 -> report("~N% ~D failed, ~D passed~n", [Failed, Passed])
    ;   Passed > 1 -> progress("% All ~D tests passed~n", [Passed])
    ;   Passed > 0 -> progress("% 1 test passed~n", [])
    ;   progress("% No tests to run~n", [])
    ).

%! test_report(+What) is det.
%  With `fixme`, prints how the tests with that option fared in the last run.
test_report(What) :-
    must_be(oneof([fixme]), What),
    forall(outcome(fixme(Why, State), Subject),
           ( report("% ", []), about(Subject, "fixme, and ~w: ~w", [State, Why]) )).

about(Subject, Format, Arguments) :-
    (   Subject = test(Name, File:Line, Bindings)
    ->  report("~w:~d: test ~p", [File, Line, Name]),
        ( Bindings == [] -> true ; report(" for ~p", [Bindings]) )
    ;   Subject = unit(Unit),
        report("unit ~p", [Unit])
    ),
    report(": ~@~n", [format(Format, Arguments)]).

silent :- once(setting(silent(Silent))), Silent == true.

progress(Format, Arguments) :- ( silent -> true ; report(Format, Arguments) ).

report(Format, Arguments) :-
    ( setting(stream(Stream)) -> true ; Stream = user_error ),
    format(Stream, Format, Arguments),
    flush_output(Stream).

% A test goes on after a broken assertion, and fails at its end.
prolog:assertion_failed(_, Qualified) :-
    running(_),
    strip_module(Qualified, _, Goal),
    assertz(broken_assertion(Goal)).

system:term_expansion(Clause, Clauses) :- test_clauses(Clause, Clauses).
