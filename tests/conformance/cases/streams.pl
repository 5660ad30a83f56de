:- tmp_file(streams, Directory), make_directory(Directory), working_directory(_, Directory).

saved(Bytes) :- open(t, write, S, [encoding(octet)]), write(S, Bytes), close(S).

reading(Bytes, Options, S) :- saved(Bytes), open(t, read, S, Options).

bytes(Bytes) :- read_file_to_codes(t, Bytes, [type(binary)]).

written(Options, Text, Bytes) :-
    setup_call_cleanup(open(t, write, S, Options), write(S, Text), close(S)),
    bytes(Bytes).

properties(S, Properties) :-
    findall(P,
            ( member(P, [file_name(_), mode(_), input, output, position(_), end_of_stream(_),
                         eof_action(_), reposition(_), type(_), encoding(_), bom(_), newline(_)]),
              stream_property(S, P)
            ),
            Properties).

all([]) --> [].
all([C|Cs]) --> [C], all(Cs).

faulty --> "ab\nc", syntax_error(here).

case(characters, (reading(ab, [], S), peek_char(S, _), get_char(S, _), peek_code(S, _),
                  get_code(S, _), peek_char(S, _), get_code(S, _), get_char(S, _))).
case(bytes, (reading('\0\\xff\', [type(binary)], S), peek_byte(S, _), get_byte(S, _),
             get_byte(S, _), get_byte(S, _))).
case(properties(O), (reading('a\n', O, S), properties(S, _), read_string(S, _, _), properties(S, _))) :-
    member(O, [[], [type(binary)], [encoding(iso_latin_1)]]).
case(output_properties(M), (open(t, M, S), write(S, 'é\n\ta'), properties(S, _), close(S))) :-
    member(M, [write, append, update]).
case(past_the_end, (reading('', [eof_action(error)], S), get_char(S, _), get_char(S, _))).
case(at_end, (reading(a, [], S), \+ at_end_of_stream(S), get_char(S, _), at_end_of_stream(S))).
case(read(B, O), (reading(B, O, S), read_stream_to_codes(S, _), byte_count(S, _))) :-
    member(B-O, ['a\r\nb'-[], 'a\r\nb'-[newline(dos)], 'a\r\nb'-[newline(detect)],
                 '\xef\\xbb\\xbf\a'-[], '\xef\\xbb\\xbf\a'-[bom(false)], '\xff\\xfe\a\0\'-[],
                 '\xef\\xbb\\xbf\a'-[type(binary)], '\xc3\\xa9\'-[], '\xc3\\xa9\'-[encoding(octet)]]).
case(written(O), written(O, 'é€\n', _)) :-
    member(O, [[], [bom(true)], [newline(dos)], [encoding(utf16be)], [encoding(ascii)]]).
case(encoding_changes_midway, (reading('a\xc3\\xa9\', [], S), get_char(S, _),
                               set_stream(S, encoding(octet)), read_stream_to_codes(S, _))).
case(update_keeps_the_rest, (saved(abcd), open(t, update, S), write(S, x), close(S), bytes(_))).
case(append, (saved(ab), open(t, append, S), write(S, x), close(S), bytes(_))).
case(truncate, (saved(abcd), open(t, update, S), seek(S, 2, bof, _), set_end_of_stream(S), close(S),
                bytes(_))).
case(seek, (reading('ab\xc3\\xa9\z', [], S), read_string(S, 3, _), seek(S, 0, current, _),
            seek(S, -1, eof, _), get_char(S, _), seek(S, 1, bof, _), get_char(S, _))).
case(reposition, (reading('\xc3\\xa9\\nbc', [], S), read_string(S, 3, _), stream_property(S, position(P)),
                  read_string(S, _, _), set_stream_position(S, P), get_char(S, _), line_count(S, _),
                  line_position(S, _), character_count(S, _), stream_position_data(line_count, P, _))).
case(alias, (open(t, write, _, [alias(log)]), put_char(log, a), tab(log, 1+1), nl(log), close(log),
             \+ is_stream(log), bytes(_))).
case(current_input, (reading(ab, [], S), set_input(S), get_char(_), close(S), seeing(_))).
case(closed, (reading(a, [], S), close(S), close(S, [force(true)]), close(S))).
case(null, (open_null_stream(S), write(S, 'ab\nc'), character_count(S, _), line_count(S, _))).
case(edinburgh, (tell(t), write(a), tell(user), write(b), tell(t), put(0'c), told, telling(_),
                 append(t), write(' d\ne'), told,
                 see(t), get0(_), get0(_), get(_), skip(0'\n), get(_), get(_), seen, seeing(_))).
case(separated(T, P), (open_string(T, S), read_string(S, ",\n", P, _, _), read_string(S, ",\n", P, _, _),
                       read_string(S, ",\n", P, _, _))) :-
    member(T-P, ["  a b  ,c"-" ", "\n\na\n\nb"-"\n", ",,"-""]).
case(lines(G), (open_string("\ra\r\r\n\nb\r", S), findall(L, (between(1, 4, _), call(G, S, L)), _))) :-
    member(G, [read_line_to_string, read_line_to_codes]).
case(open_lines, (open_string("a\r\nb", S), read_line_to_codes(S, _, _), read_line_to_codes(S, _, _),
                  read_line_to_codes(S, _, _))).
case(strings, (open_string("abcd", S), peek_string(S, 2, _), read_string(S, 3, _), peek_string(S, 9, _),
               read_string(S, _, _), read_string(S, 5, _))).
case(pending, (reading(ab, [], S), fill_buffer(S), read_pending_codes(S, _, _), fill_buffer(S),
               read_pending_chars(S, _, _))).
case(copy, (open_string("abcd", S), copy_stream_data(S, user_output, 1), nl,
            copy_stream_data(S, user_output))).
case(terms, (saved('a. b(X, X).\n% c.\n'), read_file_to_terms(t, _, [tail(_)]))).
case(whole_file, (saved('a\nb'), read_file_to_string(t, _, []), read_file_to_codes(t, _, [tail(_)]))).
case(grammar_over_a_file, (saved(abc), phrase_from_file(all(_), t))).
case(grammar_backtracks_over_blocks,
     \+ \+ (format(atom(A), "~`at~9000|bc", []), saved(A), phrase_from_file((all(X), "b", all(_)), t),
            length(X, N), write(N))).
case(grammar_error_has_a_place,
     (open_string("ab\ncd", S), catch(phrase_from_stream(faulty, S), error(_, stream(_, _, _, _)), true))).
case(bad(G), G) :-
    member(G, [get_char(user_output, _), put_char(user_input, a), get_char(foo, _), get_char(1, _),
               get_char(_, _), put_char(_), put_char(ab), put_code(-1), put_byte(256),
               (open_string("a", S), peek_char(S, ab)), (open(t, write, S), put_byte(S, 1)),
               (open(t, read, S), get_byte(S, _)), tab(a), tab(1.0), close(foo), close(_),
               open(_, read, _), open(t, _, _), open(t, foo, _), open(f(x), read, _), open(t, read, s),
               open(none, read, _), open('.', write, _), open('a\0\b', read, _),
               open(t, read, _, [foo]), open(t, read, _, [_]), open(t, read, _, foo),
               open(t, read, _, [type(x)]), open(t, read, _, [encoding(x)]),
               open(t, read, _, [eof_action(x)]), open(t, read, _, [bom(x)]), current_output(foo),
               set_input(user_output), stream_property(foo, _), stream_property(_, foo),
               set_stream(user_output, foo), set_stream(user_output, foo(x)), see(none),
               (open(t, read, S), seek(S, -1, bof, _)), (open(t, read, S), seek(S, 0, x, _)),
               (open(t, read, S), set_stream_position(S, x)), open_string(1, _),
               (open_string("a", S), read_string(S, -1, _)), read_file_to_string(none, _, [])]).
