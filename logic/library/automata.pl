% Finite automata.
% Loaded only by use_module/1.
%
% An automaton is the ground term automaton(Transitions, Start, Finals), and a transition is a list
% [From, Label, To]. The label [] reads nothing, except(Symbols) reads any symbol but those, and
% any other label reads itself. A word is a list of symbols.

:- module(automata,
          [ accepts/2, accepting_run/3,
            regex_automaton/2, word_automaton/2, facts_automaton/4, automaton_facts/2,
            determinize/2, minimize/2, trim_automaton/2,
            automaton_complement/2, automaton_complement/3, automaton_product/3,
            automaton_union/3, automaton_difference/3,
            equivalent_automata/2, automata_counterexample/3,
            automaton_dot/2, draw_automaton/2
          ]).

:- '$load_builtins'(automata).

:- '$any_order'([accepts/2, accepting_run/3, run/6]).
:- meta_predicate facts_automaton(3, +, 1, -).

%! accepts(+Automaton, ?Word) is nondet.
%  Automaton accepts Word, which may also be an atom or string that stands for its characters.
%  Each word comes once. A ground word is read by compiled code.
accepts(Automaton, Word) :-
    (   ground(Word)
    ->  '$automaton_accepts'(Automaton, Word)
    ;   minimize(Automaton, Minimal),
        accepting_run(Minimal, Word, _)
    ).

%! accepting_run(+Automaton, ?Word, -Run) is nondet.
%  Run lists the transitions [From, Symbol, To] by which Automaton accepts Word. No run goes round
%  a cycle of empty moves, so a word has finitely many.
accepting_run(Automaton, Word, Run) :-
    trim_automaton(Automaton, automaton(Transitions, Start, Finals)),
    symbols(Word, Symbols),
    run(Run, Symbols, Start, [Start], Transitions, Finals).

% Visited has the states entered since the last symbol was read.
run([], [], State, _, _, Finals) :-
    member(State, Finals).
run([[State, [], Next]|Run], Word, State, Visited, Transitions, Finals) :-
    member([State, [], Next], Transitions),
    \+ memberchk(Next, Visited),
    run(Run, Word, Next, [Next|Visited], Transitions, Finals).
run([[State, Symbol, Next]|Run], [Symbol|Word], State, _, Transitions, Finals) :-
    member([State, Label, Next], Transitions),
    reads(Label, Symbol),
    run(Run, Word, Next, [Next], Transitions, Finals).

reads(Label, Symbol) :-
    (   Label = except(Symbols)
    ->  maplist(dif(Symbol), Symbols)
    ;   Label \== [],
        Symbol = Label
    ).

symbols(Word, Symbols) :-
    (   ( atom(Word) ; string(Word) )
    ->  atom_chars(Word, Symbols)
    ;   Symbols = Word
    ).

%! word_automaton(+Word, -Automaton) is det.
%  Automaton accepts Word alone. State N has read N symbols.
word_automaton(Word, automaton(Transitions, 0, [Final])) :-
    symbols(Word, Symbols),
    must_be(list, Symbols),
    foldl(spell, Symbols, Transitions, 0, Final).

spell(Symbol, [State, Symbol, Next], State, Next) :-
    Next is State + 1.

%! facts_automaton(:Transition, +Start, :Final, -Automaton) is det.
%  Automaton has the solutions of call(Transition, From, Label, To) and call(Final, State).
facts_automaton(Transition, Start, Final, automaton(Transitions, Start, Finals)) :-
    findall([From, Label, To], call(Transition, From, Label, To), Transitions),
    findall(State, call(Final, State), Finals).

%! automaton_facts(+Automaton, -Facts) is det.
%  Facts describe Automaton by start/1, final/1 and transition/3.
automaton_facts(Automaton, Facts) :-
    '$automaton_facts'(Automaton, Facts).

%! regex_automaton(+Text, -Automaton) is det.
%  Automaton accepts the lists of characters that the regular expression matches whole.
regex_automaton(Text, Automaton) :-
    text_to_string(Text, String),
    '$regex_automaton'(String, Automaton).

%! determinize(+Automaton, -Deterministic) is det.
%  The complete deterministic automaton whose states are lists of Automaton's.
determinize(Automaton, Deterministic) :-
    '$automaton_operation'(determinize, [Automaton], Deterministic).

%! minimize(+Automaton, -Minimal) is det.
%  The smallest complete deterministic automaton, its states numbered from 0.
minimize(Automaton, Minimal) :-
    '$automaton_operation'(minimize, [Automaton], Minimal).

%! trim_automaton(+Automaton, -Trimmed) is det.
%  Trimmed lacks the states that are on no accepting run.
trim_automaton(Automaton, Trimmed) :-
    '$automaton_operation'(trim, [Automaton], Trimmed).

%! automaton_complement(+Automaton, -Complement) is det.
%  Complement accepts the other words over the symbols that Automaton reads.
automaton_complement(Automaton, Complement) :-
    automaton_complement(Automaton, [], Complement).

%! automaton_complement(+Automaton, +Symbols, -Complement) is det.
%  The same, over these symbols as well.
automaton_complement(Automaton, Symbols, Complement) :-
    '$automaton_complement'(Automaton, Symbols, Complement).

%! automaton_product(+First, +Second, -Product) is det.
%  Product accepts the words of both. Its states are lists of two.
automaton_product(First, Second, Product) :-
    '$automaton_operation'(product, [First, Second], Product).

%! automaton_union(+First, +Second, -Union) is det.
%  Union accepts the words of either.
automaton_union(First, Second, Union) :-
    '$automaton_operation'(union, [First, Second], Union).

%! automaton_difference(+First, +Second, -Difference) is det.
%  Difference accepts the words of First that Second rejects.
automaton_difference(First, Second, Difference) :-
    '$automaton_operation'(difference, [First, Second], Difference).

%! automata_counterexample(+First, +Second, -Word) is semidet.
%  Word is a shortest word that just one of the two accepts.
automata_counterexample(First, Second, Word) :-
    '$automata_counterexample'(First, Second, Word).

%! equivalent_automata(+First, +Second) is semidet.
%  Both accept the same words.
equivalent_automata(First, Second) :-
    \+ automata_counterexample(First, Second, _).

%! automaton_dot(+Automaton, -String) is det.
%  String is the state diagram in the DOT language.
automaton_dot(Automaton, String) :-
    '$automaton_dot'(Automaton, String).

%! draw_automaton(+Automaton, +File) is det.
%  Saves the state diagram in the format that the suffix of File names.
draw_automaton(Automaton, File) :-
    text_to_string(File, Path),
    '$draw_automaton'(Automaton, Path).
