% The older names for library(codesio). Despite the names, the lists hold codes.

:- module(charsio, []).

:- reexport(library(codesio),
            [ format_to_codes/3 as format_to_chars, format_to_codes/4 as format_to_chars,
              open_codes_stream/2 as open_chars_stream, read_from_codes/2 as read_from_chars,
              read_term_from_codes/3 as read_term_from_chars,
              with_output_to_codes/2 as with_output_to_chars,
              with_output_to_codes/3 as with_output_to_chars,
              with_output_to_codes/4 as with_output_to_chars,
              write_to_codes/2 as write_to_chars, write_to_codes/3 as write_to_chars
            ]).
