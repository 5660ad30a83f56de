% Grammar rules that take other rules: repetition and choice.

:- module(dcg_high_order,
          [foreach//2, foreach//3, optional//2, sequence//2, sequence//3, sequence//5]).

:- meta_predicate
    foreach(0, //, ?, ?), foreach(0, //, //, ?, ?), optional(//, //, ?, ?), sequence(3, ?, ?, ?),
    sequence(3, //, ?, ?, ?), sequence(//, 3, //, //, ?, ?, ?).

%! sequence(:Element, ?List)// is nondet.
%  Element for each member of List, longest first.
sequence(Element, List) --> repeated(List, Element).

repeated([X|Xs], Element) --> call(Element, X), repeated(Xs, Element).
repeated([], _) --> [].

%! sequence(:Element, :Separator, ?List)// is nondet.
%  Element for each member of List, with Separator between; a separator needs an element after it.
sequence(Element, Separator, List) -->
    { prepared(Separator, Gap) },
    (   { List = [X|Xs] }, call(Element, X)
    *-> ( { Xs = [_|_] }, call(Gap) -> !, separated(Xs, Element, Gap) ; { Xs = [] } )
    ;   { List = [] }
    ).

% A separator commits to the element before it.
separated([X|Xs], Element, Gap) -->
    call(Element, X),
    ( { Xs = [_|_] }, call(Gap) -> !, separated(Xs, Element, Gap) ; { Xs = [] } ).

% Spares a literal from being translated at each use.
prepared(Body, Closure) :-
    strip_module(Body, _, Plain),
    (   is_list(Plain) -> Closure = terminals(Plain)
    ;   string(Plain) -> string_codes(Plain, Codes), Closure = terminals(Codes)
    ;   Closure = phrase(Body)
    ).

terminals([]) --> [].
terminals([Token|Tokens]) --> [Token], terminals(Tokens).

%! sequence(:Start, :Element, :Separator, :End, ?List)// is semidet.
%  As sequence//3, between Start and End.
sequence(Start, Element, Separator, End, List) -->
    Start, sequence(Element, Separator, List), End, !.

%! optional(:Match, :Default)// is nondet.
%  Match if it is there, and otherwise Default.
optional(Match, Default) --> ( Match -> [] ; Default ).

%! foreach(:Generator, :Element)// is nondet.
%  Element for each answer of Generator.
foreach(Generator, Element) --> foreach(Generator, Element, []).

%! foreach(:Generator, :Element, :Separator)// is nondet.
%  Element for each answer of Generator, with Separator between.
foreach(Generator, Element, Separator) -->
    { term_variables(Generator, Generated),
      term_variables(Generated-Element, All),
      append(Generated, Kept, All),
      findall(Kept-Element, Generator, Instances)
    },
    joined(Instances, Kept, Separator).

joined([], _, _) --> [].
joined([Kept-Body|Instances], Kept, Separator) -->
    Body,
    ( { Instances == [] } -> [] ; Separator, joined(Instances, Kept, Separator) ).
