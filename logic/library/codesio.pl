% Reading from and writing to lists of codes.

:- module(codesio,
          [ format_to_codes/3, format_to_codes/4, open_codes_stream/2, read_from_codes/2,
            read_term_from_codes/3, with_output_to_codes/2, with_output_to_codes/3,
            with_output_to_codes/4, write_term_to_codes/3, write_term_to_codes/4,
            write_to_codes/2, write_to_codes/3
          ]).

:- meta_predicate
    with_output_to_codes(0, -),
    with_output_to_codes(0, -, ?),
    with_output_to_codes(0, -, -, ?).

%! format_to_codes(+Template, +Arguments, -Codes) is det.
%  Codes is what format/2 would write.
format_to_codes(Template, Arguments, Codes) :- format(codes(Codes), Template, Arguments).

%! format_to_codes(+Template, +Arguments, -Codes, ?Tail) is det.
%  Codes is what format/2 would write, then Tail.
format_to_codes(Template, Arguments, Codes, Tail) :-
    format(codes(Codes, Tail), Template, Arguments).

%! write_to_codes(+Term, -Codes) is det.
%  Codes is what write/1 would write.
write_to_codes(Term, Codes) :- write_to_codes(Term, Codes, []).

%! write_to_codes(+Term, -Codes, ?Tail) is det.
%  Codes is what write/1 would write, then Tail.
write_to_codes(Term, Codes, Tail) :- format(codes(Codes, Tail), "~w", [Term]).

%! write_term_to_codes(+Term, -Codes, +Options) is det.
%  Codes is what write_term/2 would write.
write_term_to_codes(Term, Codes, Options) :- write_term_to_codes(Term, Codes, [], Options).

%! write_term_to_codes(+Term, -Codes, ?Tail, +Options) is det.
%  Codes is what write_term/2 would write, then Tail.
write_term_to_codes(Term, Codes, Tail, Options) :-
    format(codes(Codes, Tail), "~W", [Term, Options]).

%! read_from_codes(+Codes, -Term) is det.
%  Term is the first term in Codes, which need not end with a full stop.
read_from_codes(Codes, Term) :- term_string(Term, Codes).

%! read_term_from_codes(+Codes, -Term, +Options) is det.
%  As read_from_codes/2, with the options of read_term/2.
read_term_from_codes(Codes, Term, Options) :- term_string(Term, Codes, Options).

%! open_codes_stream(+Codes, -Stream) is det.
%  Stream reads Codes.
open_codes_stream(Codes, Stream) :- open_string(Codes, Stream).

%! with_output_to_codes(:Goal, -Codes) is semidet.
%  Codes is what Goal writes.
with_output_to_codes(Goal, Codes) :- with_output_to(codes(Codes), Goal).

%! with_output_to_codes(:Goal, -Codes, ?Tail) is semidet.
%  Codes is what Goal writes, then Tail.
with_output_to_codes(Goal, Codes, Tail) :- with_output_to(codes(Codes, Tail), Goal).

%! with_output_to_codes(:Goal, -Stream, -Codes, ?Tail) is semidet.
%  Codes is what Goal writes to Stream, which is also the current output, then Tail.
with_output_to_codes(Goal, Stream, Codes, Tail) :-
    with_output_to(codes(Codes, Tail), ( current_output(Stream), Goal )).
