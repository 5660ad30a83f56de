:- use_module(library(csv)).

parsed(Text, Options, Rows) :- string_codes(Text, Codes), phrase(csv(Rows, Options), Codes).

written(Rows, Options, Text) :- phrase(csv(Rows, Options), Codes), string_codes(Text, Codes).

% Runs Goal with File naming a temporary file that holds Rows.
with_table(Extension, Rows, Template, File^Goal, Answers) :-
    findall(Template,
            ( tmp_file(table, Base),
              file_name_extension(Base, Extension, File),
              setup_call_cleanup(csv_write_file(File, Rows), Goal, delete_file(File))
            ),
            Answers).

rows_by_one(Text, Rows) :-
    csv_options(Options, []),
    open_string(Text, Stream),
    findall(Row, ( between(1, 4, _), csv_read_row(Stream, Row, Options) ), Rows).

case(fields_are_converted, parsed("a,1,2.5, x ,\"3\",\"a\"\"b\",-1,0x1A,\n", [], _)).
case(any_line_end, (member(T, ["a\r\nb\r\n", "a\nb", "a\rb", "", "\n"]), parsed(T, [], _))).
case(quotes_hold_line_ends, parsed("\"a\r\n,b\",c\"d\n", [], _)).
case(broken_quotes, (member(T, ["\"a\"b\n", "\"a,b\n"]), parsed(T, [], _))).
case(rows_must_be_equally_long, parsed("a,b\n\nc,d\n", [], _)).
case(rows_may_differ, parsed("a,b\n\nc\n", [match_arity(false)], _)).
case(an_arity_is_checked, parsed("a,b\n", [arity(3)], _)).
case(stripping, parsed(" a , \"b\" ,1 \n", [strip(true)], _)).
case(literal_fields, parsed("\"a\",1\n", [ignore_quotes(true), convert(false), functor(r)], _)).
case(separator_and_case,
     (member(C, [up, down]), parsed("Ab;1,2;3\n", [separator(0';), case(C)], _))).
case(a_header_is_skipped, parsed("#x\n#y\n\na\n#z\n", [skip_header('#')], _)).
case(writing_quotes_where_needed, written([row(a, 1, 2.5, 'a,b', 'q"', "s t", 'l\nm', '')], [], _)).
case(writing_with_a_separator, written([row('a;b', 'a,b')], [separator(0';)], _)).
case(writing_needs_atomic_fields, written([row(f(x))], [], _)).
case(writing_to_a_stream, csv_write_stream(current_output, [row(a, b), row(1, 2)], [])).
case(reading_a_stream, findall(R, (open_string("a,b\n1,2\n", S), csv_read_stream(S, R, [])), _)).
case(reading_row_by_row, rows_by_one("a,\"b\n\nc\"\r\n1,2\n", _)).
case(a_file_reads_back,
     (member(E, [csv, tsv]), with_table(E, [row('a,b', 1)], R, F^csv_read_file(F, R), _))).
case(rows_of_a_file_are_numbered,
     with_table(csv, [row(a), row(b)], N-R, F^csv_read_file_row(F, R, [line(N)]), _)).
case(a_missing_file, csv_read_file('no such file.csv', _)).
