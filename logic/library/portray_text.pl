% Printing lists of codes as text.

:- module(portray_text, [portray_text/1, set_portray_text/2, set_portray_text/3]).

:- dynamic setting/2.
:- multifile user:portray/1.

setting(enabled, false).
setting(min_length, 3).
setting(ellipsis, 30).

%! portray_text(+OnOrOff) is det.
%  While it is true, print/1 shows a list of printable codes as `text`.
portray_text(OnOrOff) :- set_portray_text(enabled, OnOrOff).

%! set_portray_text(+Key, +Value) is det.
%! set_portray_text(+Key, -Old, +Value) is det.
%  Key is enabled, min_length (of a list that is shown as text) or ellipsis (the most that is shown).
set_portray_text(Key, Value) :- set_portray_text(Key, _, Value).

set_portray_text(Key, Old, Value) :-
    must_be(oneof([enabled, min_length, ellipsis]), Key),
    once(setting(Key, Old)),
    ( Key == enabled -> must_be(boolean, Value) ; must_be(nonneg, Value) ),
    retractall(setting(Key, _)),
    assertz(setting(Key, Value)).

user:portray(Codes) :-
    setting(enabled, true),
    is_list(Codes), length(Codes, Length),
    setting(min_length, Least), Length >= Least,
    maplist(is_printable, Codes),
    setting(ellipsis, Most),
    string_codes(Text, Codes),
    (   Length > Most
    ->  Kept is max(0, Most - 5),
        sub_string(Text, 0, Kept, _, Start), sub_string(Text, _, 5, 0, End),
        Parts = [Start, "...", End]
    ;   Parts = [Text]
    ),
    put_char('`'),
    forall(( member(Part, Parts), sub_atom(Part, _, 1, _, Character) ), put_escaped(Character)),
    put_char('`').

is_printable(Code) :- integer(Code), ( between(32, 126, Code) -> true ; memberchk(Code, `\t\n\r`) ).

put_escaped(Character) :-
    (   memberchk(Character-Letter, ['\t'-t, '\n'-n, '\r'-r, (\)-(\), '`'-'`'])
    ->  put_char(\), put_char(Letter)
    ;   put_char(Character)
    ).
