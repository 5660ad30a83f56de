% Formatted output in the Edinburgh style. New programs use format/2.

:- module(writef, [swritef/2, swritef/3, writef/1, writef/2]).

%! writef(+Template) is det.
%  Write a template that takes no arguments.
writef(Template) :- writef(Template, []).

%! writef(+Template, +Arguments) is det.
%  Write Template, with an argument for each `%w`, `%d`, `%p`, `%s`, `%n`, `%r` or `%8L`.
writef(Template, Arguments) :-
    text_to_string(Template, Text),
    string_codes(Text, Codes),
    write_codes(Codes, Arguments).

%! swritef(-String, +Template) is det.
%  String is what writef/1 would write.
swritef(String, Template) :- swritef(String, Template, []).

%! swritef(-String, +Template, +Arguments) is det.
%  String is what writef/2 would write.
swritef(String, Template, Arguments) :-
    with_output_to(string(String), writef(Template, Arguments)).

write_codes([], _).
write_codes([Code|Codes], Arguments) :-
    (   Code == 0'%,
        directive(Arguments, Later, Codes, Rest)
    ->  write_codes(Rest, Later)
    ;   Code == 0'\\,
        escape(Escaped, Codes, Rest)
    ->  put_code(Escaped),
        write_codes(Rest, Arguments)
    ;   put_code(Code),
        write_codes(Codes, Arguments)
    ).

directive([Term|Later], Later) --> "w", { write(Term) }.
directive([Term|Later], Later) --> "d", { write_canonical(Term) }.
directive([Term|Later], Later) --> "p", { print(Term) }.
directive([Text|Later], Later) --> "s", { format("~s", [Text]) }.
directive([Code|Later], Later) --> "n", { put_code(Code) }.
directive([Term, Times|Later], Later) --> "r", { forall(between(1, Times, _), write(Term)) }.
directive(Later, Later) --> "f", { ttyflush }.
directive([Term|Later], Later) -->
    number(9, Width),
    [Letter],
    { format(string(Text), "~w", [Term]),
      string_length(Text, Length),
      Spare is max(0, Width - Length),
      indent(Letter, Spare, Before),
      tab(Before), write(Text), tab(Spare - Before)
    }.

indent(Letter, _, 0) :- memberchk(Letter, `lL`).
indent(Letter, Spare, Spare) :- memberchk(Letter, `rR`).
indent(Letter, Spare, Half) :- memberchk(Letter, `cC`), Half is (Spare + 1) // 2.

escape(0'\n) --> "n" | "l" | "r".
escape(0'\t) --> "t".
escape(0'%) --> "%".
escape(0'\\) --> "\\".
escape(Code) --> number(3, Code).

number(MostDigits, Number) --> digit(First), digits(MostDigits, First, Number).

digits(Most, Sum, Number) -->
    (   { Most > 1 },
        digit(Digit)
    ->  { Fewer is Most - 1, Next is Sum * 10 + Digit },
        digits(Fewer, Next, Number)
    ;   { Number = Sum }
    ).

digit(Digit) --> [Code], { between(0'0, 0'9, Code), Digit is Code - 0'0 }.
