% Grammar rules for the common tokens of a list of character codes.
%
% The rules for numbers and atoms also write: given a value, they produce its codes.

:- module(dcg_basics,
          [ alpha_to_lower//1, atom//1, blank//0, blanks//0, blanks_to_nl//0, digit//1, digits//1,
            eol//0, eos//0, float//1, integer//1, nonblank//1, nonblanks//1, number//1,
            prolog_var_name//1, remainder//1, string//1, string_without//2, white//0, whites//0,
            xdigit//1, xdigits//1, xinteger//1
          ]).

%! string(?Codes)// is nondet.
%  Any Codes, shortest first.
string([]) --> [].
string([Code|Codes]) --> [Code], string(Codes).

%! string_without(+Stops, -Codes)// is det.
%  All Codes up to the first that is in Stops, a code list or a string.
string_without(Stops, Codes) -->
    { string(Stops) -> string_codes(Stops, List) ; List = Stops },
    until(List, Codes).

until(Stops, Codes) -->
    (   [Code], { \+ memberchk(Code, Stops) }
    ->  { Codes = [Code|Rest] },
        until(Stops, Rest)
    ;   { Codes = [] }
    ).

%! remainder(-Codes)// is det.
%  All that is left of the input.
remainder(Codes, Codes, []).

%! eos// is semidet.
%  The end of the input.
eos([], []).

%! eol// is semidet.
%  A line end, with or without a carriage return, or the end of the input.
eol --> ( "\n" -> [] ; "\r\n" -> [] ; eos ).

%! blank// is semidet.
%  One layout character, which may be a line end.
blank --> [Code], { nonvar(Code), ( Code > 32, Code < 127 -> fail ; code_type(Code, space) ) }.

%! blanks// is det.
%  All the layout that follows.
blanks --> ( blank -> blanks ; [] ).

%! blanks_to_nl// is semidet.
%  Layout up to and including a line end, or up to the end of the input.
blanks_to_nl --> ( "\n" -> [] ; blank -> blanks_to_nl ; eos ).

%! white// is semidet.
%  One space or tab.
white --> [Code], { Code == 0'\s -> true ; Code == 0'\t }.

%! whites// is det.
%  All the spaces and tabs that follow.
whites --> ( white -> whites ; [] ).

%! nonblank(?Code)// is semidet.
%  One visible character.
nonblank(Code) -->
    [Code],
    { integer(Code), Code > 32, Code < 127 -> true ; code_type(Code, graph) }.

%! nonblanks(?Codes)// is det.
%  All the visible characters that follow.
nonblanks([Code|Codes]) --> nonblank(Code), !, nonblanks(Codes).
nonblanks([]) --> [].

%! alpha_to_lower(?Lower)// is semidet.
%  One letter, whose lower case is Lower.
alpha_to_lower(Lower) -->
    [Code],
    {   var(Code)
    ->  Code = Lower
    ;   code_type(Code, alpha),
        Code \== 0'_,
        \+ code_type(Code, digit),
        ( code_type(Code, upper(Small)) -> Lower = Small ; Lower = Code )
    }.

%! digit(?Code)// is semidet.
%  One decimal digit.
digit(Code) --> [Code], { integer(Code) -> Code >= 0'0, Code =< 0'9 ; code_type(Code, digit) }.

%! digits(?Codes)// is det.
%  All the decimal digits that follow.
digits([Code|Codes]) --> digit(Code), !, digits(Codes).
digits([]) --> [].

%! integer(?Integer)// is semidet.
%  Digits, perhaps after a sign.
integer(Integer) -->
    (   { nonvar(Integer) }
    ->  formatted("~d", Integer)
    ;   signed_digits(Codes, []),
        { number_codes(Integer, Codes) }
    ).

%! number(?Number)// is semidet.
%  An integer, perhaps with a fraction and an exponent.
number(Number) -->
    (   { nonvar(Number) }
    ->  { must_be(number, Number) },
        formatted("~w", Number)
    ;   signed_digits(Codes, Fraction),
        fraction(Fraction, Exponent),
        exponent(Exponent),
        { number_codes(Number, Codes) }
    ).

fraction([0'.|Digits], Tail) --> ".", some_digits(Digits, Tail), !.
fraction(Tail, Tail) --> [].

exponent([0'e|Power]) --> ( "e" ; "E" ), !, signed_digits(Power, []).
exponent([]) --> [].

%! float(?Float)// is semidet.
%  A number with a fraction or an exponent.
float(Float) --> number(Float), { float(Float) }.

signed_digits(Codes, Tail) -->
    ( "-" -> { Codes = [0'-|Digits] } ; "+" -> { Codes = Digits } ; { Codes = Digits } ),
    some_digits(Digits, Tail).

some_digits([Code|Codes], Tail) --> digit(Code), more_digits(Codes, Tail).

more_digits(Codes, Tail) -->
    (   [Code], { integer(Code), Code >= 0'0, Code =< 0'9 }
    ->  { Codes = [Code|Rest] },
        more_digits(Rest, Tail)
    ;   { Codes = Tail }
    ).

%! xdigit(-Weight)// is semidet.
%  One hexadecimal digit, worth Weight.
xdigit(Weight) --> [Code], { code_type(Code, xdigit(Weight)) }.

%! xdigits(-Weights)// is det.
%  All the hexadecimal digits that follow.
xdigits([Weight|Weights]) --> xdigit(Weight), !, xdigits(Weights).
xdigits([]) --> [].

%! xinteger(?Integer)// is semidet.
%  Hexadecimal digits, perhaps after a sign.
xinteger(Integer) -->
    (   { nonvar(Integer) }
    ->  formatted("~16r", Integer)
    ;   ( "-" -> { Sign = -1 } ; "+" -> { Sign = 1 } ; { Sign = 1 } ),
        xdigit(First),
        xdigits(Weights),
        { foldl(shift_in, Weights, First, Magnitude), Integer is Sign * Magnitude }
    ).

shift_in(Weight, Before, After) :- After is Before << 4 + Weight.

%! prolog_var_name(-Name)// is semidet.
%  The Name of a Prolog variable.
prolog_var_name(Name) -->
    [First],
    { code_type(First, prolog_var_start) },
    name_rest(Codes),
    { atom_codes(Name, [First|Codes]) }.

name_rest([Code|Codes]) -->
    [Code], { code_type(Code, prolog_identifier_continue) }, !, name_rest(Codes).
name_rest([]) --> [].

%! atom(+Atom)// is det.
%  The text of Atom, as write/1 gives it.
atom(Atom) --> { must_be(nonvar, Atom) }, formatted("~w", Atom).

formatted(Format, Value, Codes, Tail) :-
    format(string(Text), Format, [Value]),
    string_codes(Text, Front),
    append(Front, Tail, Codes).
