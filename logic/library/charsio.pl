% The older names for library(codesio). Despite the names, the lists hold codes.

:- module(charsio,
          [ atom_to_chars/2, atom_to_chars/3, format_to_chars/3, format_to_chars/4,
            number_to_chars/2, number_to_chars/3, open_chars_stream/2, read_from_chars/2,
            read_term_from_chars/3, with_output_to_chars/2, with_output_to_chars/3,
            with_output_to_chars/4, write_to_chars/2, write_to_chars/3
          ]).

:- reexport(library(codesio),
            [ format_to_codes/3 as format_to_chars, format_to_codes/4 as format_to_chars,
              open_codes_stream/2 as open_chars_stream, read_from_codes/2 as read_from_chars,
              read_term_from_codes/3 as read_term_from_chars,
              with_output_to_codes/2 as with_output_to_chars,
              with_output_to_codes/3 as with_output_to_chars,
              with_output_to_codes/4 as with_output_to_chars,
              write_to_codes/2 as write_to_chars, write_to_codes/3 as write_to_chars
            ]).

%! atom_to_chars(+Term, -Codes) is det.
%! atom_to_chars(+Term, -Codes, ?Tail) is det.
%! number_to_chars(+Number, -Codes) is det.
%! number_to_chars(+Number, -Codes, ?Tail) is det.
%  Codes is what write/1 writes, up to Tail.
atom_to_chars(Term, Codes) :- write_to_chars(Term, Codes).
atom_to_chars(Term, Codes, Tail) :- write_to_chars(Term, Codes, Tail).
number_to_chars(Number, Codes) :- write_to_chars(Number, Codes).
number_to_chars(Number, Codes, Tail) :- write_to_chars(Number, Codes, Tail).
