% Reading a line as words, numbers and punctuation.

:- module(readln, [readln/1, readln/2, readln/5]).

%! readln(-Words) is det.
%! readln(-Words, -Last) is det.
%! readln(-Words, -Last, ?Stops, ?WordCodes, ?Case) is det.
%  Words are the atoms and numbers in the input up to Last, the first code among Stops (a line end
%  by default) or end_of_file. WordCodes count as letters (digits and _ by default). With Case
%  lowercase, words are put in lower case.
readln(Words) :- readln(Words, _).
readln(Words, Last) :- readln(Words, Last, _, _, _).

readln(Words, Last, Stops, WordCodes, Case) :-
    default(Stops, `\n`), default(WordCodes, `_0123456789`), default(Case, uppercase),
    get_code(First),
    line(First, Stops, Codes, End),
    phrase(tokens(WordCodes, Case, Found), Codes),
    Words = Found, Last = End.

default(Value, Default) :- ( var(Value) -> Value = Default ; true ).

line(-1, _, [], end_of_file) :- !.
line(Code, Stops, [Code|Codes], Last) :-
    (   memberchk(Code, Stops)
    ->  Codes = [], Last = Code
    ;   get_code(Next), line(Next, Stops, Codes, Last)
    ).

tokens(Extra, Case, Tokens) -->
    (   [Code]
    ->  (   { Code =< 0'\s }
        ->  { Tokens = Later }
        ;   token(Code, Extra, Case, Token), { Tokens = [Token|Later] }
        ),
        tokens(Extra, Case, Later)
    ;   { Tokens = [] }
    ).

token(Code, _, _, Number) -->
    { is_decimal(Code) }, !,
    run(is_decimal, Whole),
    (   ".", run(is_decimal, [Digit|Digits])
    ->  { append(Whole, [0'., Digit|Digits], Rest) }
    ;   { Rest = Whole }
    ),
    { number_codes(Number, [Code|Rest]) }.
token(Code, Extra, Case, Word) -->
    ( { in_word(Extra, Code) } -> run(in_word(Extra), Codes) ; { Codes = [] } ),
    { atom_codes(Atom, [Code|Codes]),
      ( Case == lowercase -> downcase_atom(Atom, Word) ; Word = Atom ) }.

run(Test, [Code|Codes]) --> [Code], { call(Test, Code) }, !, run(Test, Codes).
run(_, []) --> [].

is_decimal(Code) :- between(0'0, 0'9, Code).

in_word(Extra, Code) :- ( memberchk(Code, Extra) -> true ; code_type(Code, csymf), Code \== 0'_ ).
