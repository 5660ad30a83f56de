% Colour and emphasis on a terminal.

:- module(ansi_term, [ansi_format/3, ansi_hyperlink/2, ansi_hyperlink/3]).

:- meta_predicate ansi_format(+, +, :).

%! ansi_format(+Attributes, +Template, :Arguments) is det.
%  As format/2, with attributes such as `bold` and fg(red) if the output is a colour terminal.
ansi_format(Attributes, Template, Module:Arguments) :-
    current_output(Stream),
    (   stream_property(Stream, tty(true)),
        \+ current_prolog_flag(color_term, false)
    ->  phrase(codes(Attributes), Codes),
        atomic_list_concat(Codes, ;, Sequence),
        setup_call_cleanup(control(Stream, Sequence),
                           Module:format(Template, Arguments),
                           control(Stream, 0))
    ;   Module:format(Template, Arguments)
    ).

%! ansi_hyperlink(+Stream, +Location) is det.
%  Write a URL or a file's location.
ansi_hyperlink(Stream, Location) :- ansi_hyperlink(Stream, Location, Location).

%! ansi_hyperlink(+Stream, +Location, +Label) is det.
%  Write the label of a URL or of a file's location.
ansi_hyperlink(Stream, _, Label) :- write(Stream, Label).

% A control sequence takes no room on the line.
control(Stream, Sequence) :-
    line_position(Stream, Column),
    format(Stream, "\e[~wm", [Sequence]),
    set_stream(Stream, line_position(Column)).

codes(Attribute) --> { var(Attribute) }, !, { instantiation_error(Attribute) }.
codes([]) --> !.
codes([Attribute|Attributes]) --> !, codes(Attribute), codes(Attributes).
codes(Class) --> { class(Class, Attributes) }, !, codes(Attributes).
codes(Attribute) --> attribute(Attribute), !.
codes(Attribute) --> { domain_error(sgr_code, Attribute) }.

class(error, [bold, fg(red)]).
class(warning, fg(red)).
class(code, fg(blue)).
class(comment, fg(green)).

attribute(Effect) --> { effect(Effect, Code) }, [Code].
attribute(font(Number)) --> { integer(Number), Code is 10 + Number }, [Code].
attribute(fg(Colour)) --> colour(Colour, 30).
attribute(bg(Colour)) --> colour(Colour, 40).
attribute(hfg(Colour)) --> named(Colour, 90).
attribute(hbg(Colour)) --> named(Colour, 100).
attribute(fg8(Colour)) --> [38, 5], indexed(Colour).
attribute(bg8(Colour)) --> [48, 5], indexed(Colour).
attribute(fg(Red, Green, Blue)) --> [38, 2], byte(Red), byte(Green), byte(Blue).
attribute(bg(Red, Green, Blue)) --> [48, 2], byte(Red), byte(Green), byte(Blue).

colour(Colour, Base) --> named(Colour, Base).
colour(Colour, Base) -->
    { atom(Colour),
      atom_concat(#, Digits, Colour),
      atom_concat('0x', Digits, Hexadecimal),
      atom_number(Hexadecimal, Value),
      Code is Base + 8, Red is Value >> 16, Green is Value >> 8 /\ 255, Blue is Value /\ 255
    },
    [Code, 2, Red, Green, Blue].

indexed(Colour) --> byte(Colour) | named(Colour, 0).

byte(Value) --> { integer(Value), between(0, 255, Value) }, [Value].

named(default, Base) --> { Code is Base + 9 }, [Code].
named(Colour, Base) -->
    { nth0(Offset, [black, red, green, yellow, blue, magenta, cyan, white], Colour),
      Code is Base + Offset
    },
    [Code].

effect(reset, 0).
effect(bold, 1).
effect(faint, 2).
effect(italic, 3).
effect(underline, 4).
effect(blink(slow), 5).
effect(blink(rapid), 6).
effect(negative, 7).
effect(conceal, 8).
effect(crossed_out, 9).
effect(font(primary), 10).
effect(fraktur, 20).
effect(underline(double), 21).
effect(intensity(normal), 22).
effect(framed, 51).
effect(encircled, 52).
effect(overlined, 53).
