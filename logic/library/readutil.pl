% Reading whole lines, streams and files.

:- module(read_util,
          [ read_file_to_codes/3, read_file_to_string/3, read_file_to_terms/3,
            read_line_to_codes/2, read_line_to_codes/3, read_line_to_string/2,
            read_stream_to_codes/2, read_stream_to_codes/3
          ]).

%! read_line_to_string(+Stream, -Line) is det.
%  Line is the next line without its line end, or `end_of_file`.
read_line_to_string(Stream, Line) :- '$read_line_to_string'(Stream, Line).

%! read_line_to_codes(+Stream, -Line) is det.
%  Line is the codes of the next line without its line end, or `end_of_file`.
read_line_to_codes(Stream, Line) :- '$read_line_to_codes'(Stream, Line).

%! read_line_to_codes(+Stream, -Line, ?Tail) is det.
%  Line is the codes of the next line with its line end, then Tail, which is `[]` at the end.
read_line_to_codes(Stream, Line, Tail) :- '$read_line_to_codes'(Stream, Line, Tail).

%! read_stream_to_codes(+Stream, -Codes) is det.
%  Codes is all the input that is left.
read_stream_to_codes(Stream, Codes) :-
    read_string(Stream, _, Text),
    string_codes(Text, Codes).

%! read_stream_to_codes(+Stream, -Codes, ?Tail) is det.
%  Codes is all the input that is left, then Tail.
read_stream_to_codes(Stream, Codes, Tail) :-
    read_string(Stream, _, Text),
    format(codes(Codes, Tail), "~s", [Text]).

%! read_file_to_string(+File, -Text, +Options) is det.
%  Text is the file's content. Options go to absolute_file_name/3 and open/4.
read_file_to_string(File, Text, Options) :-
    with_file(File, Options, Stream, read_string(Stream, _, Text)).

%! read_file_to_codes(+File, -Codes, +Options) is det.
%  Codes is the file's content, then the Tail of an option tail(Tail).
read_file_to_codes(File, Codes, Options) :-
    tail(Options, Tail),
    with_file(File, Options, Stream, read_stream_to_codes(Stream, Codes, Tail)).

%! read_file_to_terms(+File, -Terms, +Options) is det.
%  Terms is the terms in the file, then the Tail of an option tail(Tail).
read_file_to_terms(File, Terms, Options) :-
    tail(Options, Tail),
    with_file(File, Options, Stream, terms(Stream, Options, Terms, Tail)).

terms(Stream, Options, Terms, Tail) :-
    read_term(Stream, Term, Options),
    (   Term == end_of_file
    ->  Terms = Tail
    ;   Terms = [Term|Rest],
        terms(Stream, Options, Rest, Tail)
    ).

tail(Options, Tail) :-
    must_be(list, Options),
    (   memberchk(tail(Given), Options)
    ->  Tail = Given
    ;   Tail = []
    ).

with_file(File, Options, Stream, Goal) :-
    absolute_file_name(File, Path, [access(read)|Options]),
    setup_call_cleanup(open(Path, read, Stream, Options), Goal, close(Stream)).
