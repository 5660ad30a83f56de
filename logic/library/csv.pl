% Reading and writing comma-separated values (RFC 4180). Each record is a term row(Field, ...).
%
% The options are separator(Code), ignore_quotes(Bool), strip(Bool), skip_header(CommentStart),
% convert(Bool), case(preserve|up|down), functor(Name), arity(Count) and match_arity(Bool).

:- module(csv,
          [ csv//1, csv//2, csv_options/2, csv_read_file/2, csv_read_file/3, csv_read_file_row/3,
            csv_read_row/3, csv_read_stream/3, csv_write_file/2, csv_write_file/3,
            csv_write_stream/3
          ]).

%! csv_options(-Compiled, +Options) is det.
%  Compiled is Options in the form that csv_read_row/3 takes.
csv_options(csv_options(Separator, Strip, Literal, Convert, Case, Name, Arity, Match, Header),
            Options) :-
    setting(separator, code, Options, 0',, Separator),
    setting(strip, boolean, Options, false, Strip),
    setting(ignore_quotes, boolean, Options, false, Literal),
    setting(convert, boolean, Options, true, Convert),
    setting(case, oneof([down, preserve, up]), Options, preserve, Case),
    setting(functor, atom, Options, row, Name),
    setting(arity, integer, Options, _, Arity),
    setting(match_arity, boolean, Options, true, Match),
    setting(skip_header, text, Options, _, Header).

setting(Name, Type, Options, Default, Value) :-
    Option =.. [Name, Value],
    ( option(Option, Options) -> must_be(Type, Value) ; Value = Default ).

%! csv(?Rows)// is semidet.
%  Rows, as comma-separated text.
csv(Rows) --> csv(Rows, []).

%! csv(?Rows, +Options)// is semidet.
%  Reads Rows from a list of codes, or writes them if they are given.
csv(Rows, Options) -->
    { csv_options(Format, Options) },
    (   { ground(Rows) }
    ->  { arg(1, Format, Separator) },
        written_rows(Rows, Separator)
    ;   { arg(9, Format, Header) },
        ( { var(Header) } -> [] ; { atom_codes(Header, Start) }, header(Start) ),
        rows(Rows, Format)
    ).

header(Start, Codes, Rest) :-
    (   append(Start, Comment, Codes), Codes \== []
    ->  plain(Comment, none, _, End),
        line_end(End, Next),
        header(Start, Next, Rest)
    ;   empty_lines(Codes, Rest)
    ).

empty_lines --> ( ( "\n" ; "\r" ) -> empty_lines ; [] ).

rows(Rows, Format, Codes, Rest) :-
    (   Codes = []
    ->  Rows = [], Rest = []
    ;   Rows = [Row|Later],
        row(Row, Format, Codes, Next),
        rows(Later, Format, Next, Rest)
    ).

row(Row, Format) -->
    { Format = csv_options(Separator, _, _, _, _, Name, Arity, Match, _) },
    fields(Fields, Separator, Format),
    { Found =.. [Name|Fields],
      functor(Found, _, Count),
      ( ( Arity = Count ; Match == false ) -> Row = Found ; domain_error(row_arity(Arity), Count) )
    }.

fields([Field|Fields], Separator, Format) -->
    field(Codes, Format),
    { value(Codes, Format, Field) },
    ( [Separator] -> fields(Fields, Separator, Format) ; { Fields = [] }, line_end ).

line_end --> ( "\n" -> [] ; "\r\n" -> [] ; "\r" -> [] ; \+ [_] ).

field(Field, csv_options(Separator, Strip, Literal, _, _, _, _, _, _), Codes, Rest) :-
    (   Literal == false, Codes = [0'"|Inside]
    ->  quoted(Inside, Field, Rest)
    ;   Strip == false
    ->  plain(Codes, Separator, Field, Rest)
    ;   plain(Codes, Separator, Padded, Rest),
        split_string(Padded, "", " \t", [Stripped]),
        string_codes(Stripped, Field)
    ).

plain(Codes, Separator, Field, Rest) :-
    (   Codes = [Code|Later], Code \== Separator, Code \== 0'\n, Code \== 0'\r
    ->  Field = [Code|More],
        plain(Later, Separator, More, Rest)
    ;   Field = [], Rest = Codes
    ).

quoted([Code|Codes], Field, Rest) :-
    (   Code \== 0'"
    ->  Field = [Code|More], quoted(Codes, More, Rest)
    ;   Codes = [0'"|Later]
    ->  Field = [Code|More], quoted(Later, More, Rest)
    ;   Field = [], Rest = Codes
    ).

value(Codes, csv_options(_, _, _, Convert, Case, _, _, _, _), Value) :-
    ( Convert == true -> name(Read, Codes) ; atom_codes(Read, Codes) ),
    (   ( Case == preserve ; number(Read) ) -> Value = Read
    ;   Case == up -> upcase_atom(Read, Value)
    ;   downcase_atom(Read, Value)
    ).

written_rows([], _) --> [].
written_rows([Row|Rows], Separator) -->
    { Row =.. [_|Fields] },
    written_fields(Fields, Separator),
    "\r\n",
    written_rows(Rows, Separator).

written_fields([], _) --> [].
written_fields([Field|Fields], Separator) -->
    { atomic(Field) -> atom_codes(Field, Codes) ; type_error(number, Field) },
    (   { plain(Codes, Separator, _, []), \+ memberchk(0'", Codes) }
    ->  verbatim(Codes)
    ;   "\"", escaped(Codes), "\""
    ),
    ( { Fields == [] } -> [] ; [Separator], written_fields(Fields, Separator) ).

verbatim(Front, Codes, Rest) :- append(Front, Rest, Codes).

escaped([]) --> [].
escaped([Code|Codes]) --> ( { Code == 0'" } -> "\"\"" ; [Code] ), escaped(Codes).

%! csv_read_file(+File, -Rows) is semidet.
%  Rows holds the records of File.
csv_read_file(File, Rows) :- csv_read_file(File, Rows, []).

%! csv_read_file(+File, -Rows, +Options) is semidet.
%  As csv_read_file/2; a file named *.tsv is split at tabs, and open/4 sees the options too.
csv_read_file(File, Rows, Options) :-
    with_file(File, read, Options, Stream, All, csv_read_stream(Stream, Rows, All)).

with_file(File, Mode, Options, Stream, All, Goal) :-
    must_be(list, Options),
    (   atomic(File), file_name_extension(_, Extension, File), downcase_atom(Extension, tsv),
        \+ option(separator(_), Options)
    ->  All = [separator(0'\t)|Options]
    ;   All = Options
    ),
    include(open_option, Options, Opening),
    ( compound(File) -> absolute_file_name(File, Path, [access(Mode)]) ; Path = File ),
    setup_call_cleanup(open(Path, Mode, Stream, Opening), Goal, close(Stream)).

open_option(encoding(_)).
open_option(bom(_)).

%! csv_read_stream(+Stream, -Rows, +Options) is semidet.
%  Rows holds the records that are left in Stream.
csv_read_stream(Stream, Rows, Options) :-
    read_string(Stream, _, Text),
    string_codes(Text, Codes),
    csv(Found, Options, Codes, []),
    Rows = Found.

%! csv_read_file_row(+File, -Row, +Options) is nondet.
%  Row is each record of File in turn; the option line(N) gives its number.
csv_read_file_row(File, Row, Options) :-
    with_file(File, read, Options, Stream, All, each_row(Stream, Row, All)).

each_row(Stream, Row, Options) :-
    csv_options(Format, Options),
    between(1, inf, Number),
    csv_read_row(Stream, Found, Format),
    (   Found == end_of_file
    ->  !, fail
    ;   Row = Found,
        option(line(Number), Options, Number)
    ).

%! csv_read_row(+Stream, -Row, +Compiled) is semidet.
%  Row is the next record of Stream, or `end_of_file`; Compiled comes from csv_options/2.
csv_read_row(Stream, Row, Format) :-
    (   at_end_of_stream(Stream)
    ->  Row = end_of_file
    ;   record(Stream, Format, start, Codes),
        row(Row, Format, Codes, [])
    ).

% Reads lines until one ends outside quotes.
record(Stream, Format, State0, Codes) :-
    read_line_to_codes(Stream, Line),
    Line \== end_of_file,
    Format = csv_options(Separator, _, Literal, _, _, _, _, _, _),
    (   Literal == false, ( State0 == quoted ; memberchk(0'", Line) ),
        foldl(scan(Separator), Line, State0, State), State == quoted
    ->  append(Line, [0'\n|More], Codes),
        record(Stream, Format, State, More)
    ;   Codes = Line
    ).

% After a closing quote, as at the start of a field, a quote leads into quoted text.
scan(Separator, Code, State0, State) :-
    (   State0 == quoted -> ( Code == 0'" -> State = start ; State = quoted )
    ;   Code == Separator -> State = start
    ;   Code == 0'", State0 == start -> State = quoted
    ;   State = plain
    ).

%! csv_write_file(+File, +Rows) is det.
%  Writes Rows to File.
csv_write_file(File, Rows) :- csv_write_file(File, Rows, []).

%! csv_write_file(+File, +Rows, +Options) is det.
%  As csv_write_file/2, with the options of csv_read_file/3.
csv_write_file(File, Rows, Options) :-
    need_rows(Rows),
    with_file(File, write, Options, Stream, All, csv_write_stream(Stream, Rows, All)).

%! csv_write_stream(+Stream, +Rows, +Options) is det.
%  Writes Rows to Stream, each ended by a carriage return and a line feed.
csv_write_stream(Stream, Rows, Options) :-
    need_rows(Rows),
    csv_options(Format, Options),
    arg(1, Format, Separator),
    forall(member(Row, Rows),
           ( written_rows([Row], Separator, Codes, []), format(Stream, "~s", [Codes]) )).

need_rows(Rows) :- must_be(list, Rows), must_be(ground, Rows).
