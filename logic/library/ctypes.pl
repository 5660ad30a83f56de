% Classes of characters, under their Quintus names. Each takes a code or a character.

:- module(ctypes,
          [ is_alnum/1, is_alpha/1, is_ascii/1, is_cntrl/1, is_csym/1, is_csymf/1, is_digit/1,
            is_digit/3, is_endfile/1, is_endline/1, is_graph/1, is_lower/1, is_newline/1,
            is_newpage/1, is_paren/2, is_period/1, is_print/1, is_punct/1, is_quote/1, is_space/1,
            is_upper/1, is_white/1, to_lower/2, to_upper/2, upper_lower/2
          ]).

%! is_alnum(?Code) is nondet.
%! is_digit(?Code) is nondet.
%! is_upper(?Code) is nondet.
%  As code_type/2 with the type in the name. So too for alpha, ascii, cntrl, csym, csymf, endfile,
%  endline, graph, lower, newline, newpage, period, print, punct, quote, space and white.
is_alnum(Code) :- code_type(Code, alnum).
is_alpha(Code) :- code_type(Code, alpha).
is_ascii(Code) :- code_type(Code, ascii).
is_cntrl(Code) :- code_type(Code, cntrl).
is_csym(Code) :- code_type(Code, csym).
is_csymf(Code) :- code_type(Code, csymf).
is_digit(Code) :- code_type(Code, digit).
is_endfile(Code) :- code_type(Code, end_of_file).
is_endline(Code) :- code_type(Code, end_of_line).
is_graph(Code) :- code_type(Code, graph).
is_lower(Code) :- code_type(Code, lower).
is_newline(Code) :- code_type(Code, newline).
is_newpage(12).
is_period(Code) :- code_type(Code, period).
is_print(Code) :- code_type(Code, graph).
is_punct(Code) :- code_type(Code, punct).
is_quote(Code) :- code_type(Code, quote).
is_space(Code) :- code_type(Code, space).
is_upper(Code) :- code_type(Code, upper).
is_white(Code) :- code_type(Code, white).

%! is_paren(?Open, ?Close) is nondet.
%  The codes are a pair of brackets.
is_paren(0'(, 0')).
is_paren(0'[, 0']).
is_paren(0'{, 0'}).

%! is_digit(?Code, +Base, ?Weight) is nondet.
%  Code is a digit of Weight in Base, which is at most 16.
is_digit(Code, Base, Weight) :- code_type(Code, xdigit(Weight)), Weight < Base.

%! to_lower(+Code, -Lower) is det.
%! to_upper(+Code, -Upper) is det.
%  The code in the other case, or itself if it has none.
to_lower(Code, Lower) :- ( upper_lower(Code, Found) -> Lower = Found ; Lower = Code ).
to_upper(Code, Upper) :- ( upper_lower(Found, Code) -> Upper = Found ; Upper = Code ).

%! upper_lower(?Upper, ?Lower) is nondet.
%  The codes are the two cases of one letter.
upper_lower(Upper, Lower) :-
    ( nonvar(Lower) -> code_type(Lower, lower(Upper)) ; code_type(Upper, upper(Lower)) ).
