:- dynamic stock/2, empty/1, (+)/2.
:- multifile shared/1.
:- meta_predicate twice(0, *).

stock('Bo B', "s").
stock(Item, Count) :- empty(Item), Count = 0.

walk([]).
walk([Step|Steps], _Unused, _) :- ( Step > 0 -> twice((a, b), Steps) ; \+ walk(Steps) ).
walk(a, b, c).
walk(X, X, Y) :- findall(Z, (member(Z, X), Z > 1), Y).

shared(1).
portray(a) :- write(portrayed).
twice(_, _).

tail(Rest) --> [a|Rest].

case(listing,
     ( member(Spec, [stock, stock/2, stock(_, 0), empty, walk, walk//1, [shared, twice], (+)/2]),
       listing(Spec) )).
case(generated_names, listing(walk/3, [variable_names(generated)])).
case(another_module, (assertz(other:fact(_, 1)), listing(other:fact))).
case(listing_errors, (member(Spec, [nope, nope/3, 1, "s"]), catch(listing(Spec), _Error, true))).
case(named_variables, portray_clause(user_output, f(X, Y, Y), [variable_names(['Q'=X])])).
case(indented, portray_clause(user_output, (a :- b), [indent(4)])).
case(meta_calls, portray_clause((a :- forall(b, (c, d)), maplist((e ; f), g), bagof(a, (b, c), d)))).
case(partial_terminal_list, phrase(tail([b]), _)).
case(translated_rules,
     ( member(Rule, [(a(X), [b] --> [X], user:c, m:d), (a --> 1), (_ --> a), no_rule]),
       catch(dcg_translate_rule(Rule, _Clause), _Error, true) )).

phrase_of(s(X, Y)) --> [X], word(Y), { atom(X) }, !.
phrase_of(a) --> "ab", [c].
phrase_of(b), [p] --> [x].
folded(X, Y) :- X = f(Z), Y = 2, walk(Z).
folded(X, _) :- X = f(Y), walk(X, X, Y).
folded(X, Y) :- X = Y.
case(leading_unifications_join_the_head, (listing(phrase_of), listing(folded))).
case(grammar_clauses, clause(phrase_of(_, _, _), _)).
case(conjunctions_nest_to_the_right, (assertz((nested :- ((a, b), c), \+ ((d, e), f))), clause(nested, _))).
case(in_mid_line, (numlist(1, 40, L), write('is '), portray_clause(l(L)), write('is '), portray_clause((a :- b)))).
