% Questions in English about a made-up atlas: a chart parser, a translation to logic, a query planner
% and an evaluator over dynamic facts, and a report of the answers.

:- dynamic country/1, city/2, river/1, flows/2, borders/2, population/2, area/2, edge/5.

top :-
    atlas(60),
    findall(Text, question(Text), Texts),
    numlist(1, 200, Rounds),
    foldl(round(Texts), Rounds, 0, Sum),
    writeln(Sum).

round(Texts, Round, Sum0, Sum) :- foldl(ask(Round), Texts, Sum0, Sum).

ask(Round, Template, Sum0, Sum) :-
    First is Round * 7 mod 60 + 1,
    Second is Round * 11 mod 60 + 1,
    filled(Template, [First, Second], Text),
    words(Text, Words),
    (   parse(Words, Meaning)
    ->  planned(Meaning, Plan),
        answer(Plan, Answer)
    ;   Answer = not_understood
    ),
    report(Answer, Report),
    string_codes(Report, Codes),
    foldl(mix, Codes, Sum0, Sum).

mix(X, Hash0, Hash) :- Hash is (Hash0 * 31 + X) mod 1000003.

filled(Template, Numbers, Text) :-
    aggregate_all(count, sub_string(Template, _, _, _, "~"), Count),
    length(Used, Count),
    append(Used, _, Numbers),
    format(string(Text), Template, Used).

question("Which countries border land~d?").
question("Does land~d border land~d?").
question("Which rivers flow through a country that borders land~d?").
question("How many cities lie in a large country that borders land~d?").
question("Which countries border no populous country?").
question("Does every river that flows through land~d flow through a large country?").
question("What is the population of land~d?").
question("Which is the largest country that borders a country that borders land~d?").
question("How many countries border a country that contains a populous city?").
question("Which small countries border land~d and border land~d?").
question("What is the total area of the countries that border land~d?").
question("Which rivers borders the the country?").

% The atlas

atlas(Size) :-
    forall(member(Fact, [country(_), city(_, _), river(_), flows(_, _), borders(_, _)]), retractall(Fact)),
    retractall(population(_, _)),
    retractall(area(_, _)),
    forall(between(1, Size, N), add_country(N, Size)),
    forall(between(1, 25, N), add_river(N, Size)).

named(Stem, N, Name) :- atom_concat(Stem, N, Name).

add_country(N, Size) :-
    named(land, N, Country),
    assertz(country(Country)),
    People is (N * N * 7919) mod 90 + 1,
    Area is (N * 104729) mod 900 + 20,
    assertz(population(Country, People)),
    assertz(area(Country, Area)),
    forall(member(Step, [1, 7, 8]), ( M is N + Step, ( M =< Size -> neighbours(N, M) ; true ) )),
    forall(between(1, 4, K), add_city(Country, N, K)).

neighbours(N, M) :-
    named(land, N, A), named(land, M, B),
    assertz(borders(A, B)), assertz(borders(B, A)).

add_city(Country, N, K) :-
    Number is N * 4 + K,
    named(town, Number, City),
    People is Number * 37 mod 64,
    assertz(city(City, Country)),
    assertz(population(City, People)).

add_river(N, Size) :-
    named(stream, N, River),
    assertz(river(River)),
    Length is N mod 5 + 2,
    forall(between(1, Length, K),
           ( M is (N * 13 + K * 7) mod Size + 1, named(land, M, Country), assertz(flows(River, Country)) )).

% Words

words(Text, Words) :-
    string_lower(Text, Lower),
    split_string(Lower, " ", "?", Strings),
    maplist([String, Word]>>atom_string(Word, String), Strings, Words).

word(Word, noun(Number), Meaning) :- number_form(Word, Stem, Number), noun(Stem, Meaning).
word(Word, verb(Number), Meaning) :-
    number_form(Word, Stem, Form), verb(Stem, Meaning), opposite(Form, Number).
word(Word, verb(Number, Preposition), Meaning) :-
    number_form(Word, Stem, Form), verb(Stem, Preposition, Meaning), opposite(Form, Number).
word(Word, adjective, Meaning) :- adjective(Word, Meaning).
word(Word, superlative, Meaning) :- superlative(Word, Meaning).
word(Word, determiner(Number), Meaning) :- determiner(Word, Number, Meaning).
word(Word, attribute, Word) :- memberchk(Word, [population, area]).
word(Word, name, Word) :- country(Word).
word(Word, word(Word), Word).

number_form(Word, Word, singular).
number_form(Word, Stem, plural) :- atom_concat(Stem, s, Word).
number_form(Word, Stem, plural) :- atom_concat(Root, ies, Word), atom_concat(Root, y, Stem).

opposite(singular, plural).
opposite(plural, singular).

noun(country, X^country(X)).
noun(city, X^city(X, _)).
noun(river, X^river(X)).

verb(border, X^Y^borders(X, Y)).
verb(contain, X^Y^city(Y, X)).

verb(flow, through, X^Y^flows(X, Y)).
verb(lie, in, X^Y^city(X, Y)).

adjective(large, X^(area(X, A), A > 600)).
adjective(small, X^(area(X, A), A < 500)).
adjective(populous, X^(population(X, P), P > 55)).

superlative(largest, area).

determiner(a, singular, (_^Noun)^Scope^(Noun, Scope)).
determiner(no, singular, (_^Noun)^Scope^(\+ (Noun, Scope))).
determiner(every, singular, (_^Noun)^Scope^(\+ (Noun, \+ Scope))).

% The grammar: rule(Category-Meaning, Parts)

rule(question-which(X, (N, V)), [word(which)-_, nominal(Number)-(X^N), phrase(Number)-(X^V)]).
rule(question-count(X, (N, V)), [word(how)-_, word(many)-_, nominal(plural)-(X^N), phrase(plural)-(X^V)]).
rule(question-whether(S), [word(does)-_, subject-((X^V)^S), phrase(plural)-(X^V)]).
rule(question-which(V, Goal), [word(what)-_, word(is)-_, word(the)-_, attribute-A, word(of)-_, name-N]) :-
    Goal = value(A, N, V).
rule(question-total(V, (N, value(A, X, V))),
     [word(what)-_, word(is)-_, word(the)-_, word(total)-_, attribute-A, word(of)-_, word(the)-_,
      nominal(plural)-(X^N)]).
rule(question-best(X, V, (N, value(A, X, V))),
     [word(which)-_, word(is)-_, word(the)-_, superlative-A, nominal(singular)-(X^N)]).
rule(subject-((N^S)^S), [name-N]).
rule(subject-((X^V)^S), [determiner(Number)-((X^N)^V^S), nominal(Number)-(X^N)]).
rule(kind(Number)-M, [noun(Number)-M]).
rule(kind(Number)-(X^(N, A)), [adjective-(X^A), kind(Number)-(X^N)]).
rule(nominal(Number)-M, [kind(Number)-M]).
rule(nominal(Number)-(X^(N, V)), [kind(Number)-(X^N), word(that)-_, phrase(Number)-(X^V)]).
rule(simple(Number)-(X^S), [verb(Number)-(X^Y^V), subject-((Y^V)^S)]).
rule(simple(Number)-(X^S), [verb(Number, P)-(X^Y^V), word(P)-_, subject-((Y^V)^S)]).
rule(phrase(Number)-M, [simple(Number)-M]).
rule(phrase(Number)-(X^(A, B)), [simple(Number)-(X^A), word(and)-_, phrase(Number)-(X^B)]).

% The chart: edge(Start, End, Wanted, Rest, Result), where Wanted is `done` or the next part.

parse(Words, Meaning) :-
    retractall(edge(_, _, _, _, _)),
    foldl(scan, Words, 0, End),
    edge(0, End, done, [], question-Meaning),
    !.

scan(Word, Start, End) :-
    End is Start + 1,
    forall(word(Word, Category, Meaning), add(Start, End, [], Category-Meaning)).

add(Start, End, [], Found) :-
    (   edge(Start, End, done, [], Other), Other =@= Found
    ->  true
    ;   assertz(edge(Start, End, done, [], Found)),
        forall(rule(Result, [Found|Rest]), add(Start, End, Rest, Result)),
        forall(edge(Earlier, Start, Found, Rest, Result), add(Earlier, End, Rest, Result))
    ).
add(Start, End, [Wanted|Rest], Result) :- assertz(edge(Start, End, Wanted, Rest, Result)).

% Planning: the cheapest goal first, given the variables that are bound by then.

planned(Meaning, Plan) :-
    Meaning =.. Parts,
    append(Front, [Body], Parts),
    ordered(Body, [], Ordered),
    append(Front, [Ordered], New),
    Plan =.. New.

ordered(Body, Bound, Ordered) :- phrase(conjuncts(Body), Goals), order(Goals, Bound, Ordered).

conjuncts((A, B)) --> !, conjuncts(A), conjuncts(B).
conjuncts(value(Attribute, X, V)) --> !, { Goal =.. [Attribute, X, V] }, [Goal].
conjuncts(Goal) --> [Goal].

order([], _, true).
order([G|Gs], Bound, (First, Rest)) :-
    map_list_to_pairs(cost(Bound), [G|Gs], Pairs),
    keysort(Pairs, [_-Cheapest|Others]),
    pairs_values(Others, Remaining),
    (   Cheapest = (\+ Inner)
    ->  ordered(Inner, Bound, Planned), First = (\+ Planned), Known = Bound
    ;   First = Cheapest, term_variables(Bound-Cheapest, Known)
    ),
    order(Remaining, Known, Rest).

cost(_, \+ _, 1000) :- !.
cost(Bound, Goal, Cost) :-
    Goal =.. [Name|Arguments],
    exclude(is_bound(Bound), Arguments, Free),
    length(Free, Count),
    (   memberchk(Name, [<, >])
    ->  ( Count =:= 0 -> Cost = 0 ; Cost = 2000 )
    ;   size(Name, Size),
        length(Arguments, Arity),
        Cost is Size ** (Count / Arity)
    ).

is_bound(Bound, Term) :- ( nonvar(Term) -> true ; member(Known, Bound), Known == Term -> true ).

size(country, 60). size(city, 240). size(river, 25). size(flows, 100).
size(borders, 330). size(population, 300). size(area, 60).

% Answers

answer(which(X, Goal), list(Xs)) :- findall(X, Goal, All), sort(All, Xs).
answer(count(X, Goal), number(N)) :- findall(X, Goal, All), sort(All, Xs), length(Xs, N).
answer(whether(Goal), truth(T)) :- ( \+ Goal -> T = no ; T = yes ).
answer(total(V, Goal), number(N)) :- aggregate_all(sum(V), Goal, N).
answer(best(X, V, Goal), list(Xs)) :-
    findall(V-X, Goal, Pairs),
    ( max_member(_-Best, Pairs) -> Xs = [Best] ; Xs = [] ).

report(Answer, Report) :- with_output_to(string(Report), say(Answer)).

say(not_understood) :- write('I do not understand.').
say(truth(T)) :- format("~w.", [T]).
say(number(N)) :- format("~D.", [N]).
say(list([])) :- !, write('None.').
say(list([X])) :- !, format("~w.", [X]).
say(list([X, Y])) :- !, format("~w and ~w.", [X, Y]).
say(list([X|Xs])) :- format("~w, ", [X]), say(list(Xs)).
