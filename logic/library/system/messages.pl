% Printing messages.
%
% A message is a term. The grammar prolog:message//1 may turn it into lines, and
% user:message_hook/3 may take the place of printing them.

:- module('$messages', [print_message/2, print_message_lines/3, message_to_string/2]).

:- dynamic user:message_hook/3, prolog:message/3, prolog:error_message/3.

%! print_message(+Kind, +Message) is det.
%  Prints Message, such as an error term or format(Format, Arguments), on user_error. Kind is error,
%  warning, informational, help, debug(Topic) or silent.
print_message(Kind, Message) :-
    must_be(nonvar, Kind),
    lines(Message, Lines),
    (   user:message_hook(Message, Kind, Lines)
    ->  true
    ;   is_quiet(Kind)
    ->  true
    ;   memberchk(Kind, [error, warning]), source_location(File, Line)
    ->  print_message_lines(user_error, kind(Kind), ['~w:~d:'-[File, Line], nl, '   '|Lines])
    ;   print_message_lines(user_error, kind(Kind), Lines)
    ).

is_quiet(silent).
is_quiet(Kind) :- memberchk(Kind, [informational, banner]), current_prolog_flag(verbose, silent).

lines(Message, Lines) :-
    (   var(Message)
    ->  Lines = ['Unknown message: ~p'-[Message]]
    ;   prolog:message(Message, Lines, [])
    ->  true
    ;   Message = error(Formal, _)
    ->  (   nonvar(Formal), prolog:error_message(Formal, Lines, [])
        ->  true
        ;   '$describe'(Message, Text), Lines = ['~w'-[Text]]
        )
    ;   ( Message = format(Format, Arguments) ; Message = debug(Format, Arguments) )
    ->  Lines = [Format-Arguments]
    ;   Lines = ['Unknown message: ~p'-[Message]]
    ).

%! print_message_lines(+Stream, +Prefix, +Lines) is det.
%  Prints Lines, each after Prefix or that of kind(Kind). An element is Format-Arguments, Format,
%  ansi(Style, Format, Arguments), url(Place), nl, at_same_line or flush.
print_message_lines(Stream, Given, Lines) :-
    must_be(list, Lines),
    ( Given = kind(Kind) -> prefix(Kind, Prefix) ; Prefix = Given ),
    (   Lines = [First|Rest], First == at_same_line
    ->  elements(Rest, Stream, Prefix)
    ;   ( Given = kind(_) -> format(Stream, '~N', []) ; true ),
        element(Prefix, Stream), elements(Lines, Stream, Prefix)
    ).

prefix(error, 'ERROR: ') :- !.
prefix(warning, 'Warning: ') :- !.
prefix(Kind, '') :- memberchk(Kind, [help, banner, query]), !.
prefix(_, '% ').

elements([], Stream, _) :- nl(Stream).
elements([Element|Elements], Stream, Prefix) :-
    (   Element == flush, Elements == []
    ->  flush_output(Stream)
    ;   Element == nl
    ->  nl(Stream), element(Prefix, Stream), elements(Elements, Stream, Prefix)
    ;   element(Element, Stream), elements(Elements, Stream, Prefix)
    ).

element(Format-Arguments, Stream) => format(Stream, Format, Arguments).
element(ansi(_, Format, Arguments), Stream) => format(Stream, Format, Arguments).
element(url(_, Label), Stream) => write(Stream, Label).
element(url(Place), Stream) => write(Stream, Place).
element(full_stop, Stream) => write(Stream, '.').
element(flush, Stream) => flush_output(Stream).
element(Mark, _), memberchk(Mark, [at_same_line, begin(_, _), end(_)]), nonvar(Mark) => true.
element(Format, Stream) => format(Stream, Format, []).

%! message_to_string(+Message, -String) is det.
%  String is the text of Message, with no prefix.
message_to_string(Message, String) :-
    lines(Message, Lines),
    with_output_to(string(Text), print_message_lines(current_output, '', Lines)),
    string_concat(String, "\n", Text).
