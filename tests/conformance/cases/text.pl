% Atoms and strings: each predicate on terms of every shape, then its own modes.

sample(Term) :-
    member(Term, [_, ab, "ab", 12, 1.5, 1r3, [], [a, b], [97, 955], ['1'], f(x), [a|_], [a, _],
                  [a, 98], [97, b], [ab], [-1], [a|b], [0x110000], ["a"], '', 'ñ😀']).

size(Size) :- member(Size, [_, 0, 1, 3, 4]).

letters(0, _, []) :- !.
letters(N, Alphabet, [C|Cs]) :- member(C, Alphabet), M is N - 1, letters(M, Alphabet, Cs).

is_deterministic(Goal) :- call_cleanup(Goal, Done = true), Done == true.

case(Name-forwards, call(Name, Term, _)) :-
    member(Name, [atom_length, string_length, atom_chars, atom_codes, string_chars, string_codes,
                  number_codes, number_chars, atom_number, number_string, atom_string, name,
                  upcase_atom, downcase_atom, string_upper, string_lower, text_to_string,
                  collation_key, char_code, atomic_list_concat, atomics_to_string]),
    sample(Term).
case(Name-backwards, call(Name, _, Term)) :-
    member(Name, [atom_chars, atom_codes, string_chars, string_codes, number_codes, number_chars,
                  atom_number, number_string, atom_string, name, char_code]),
    sample(Term).
case(Name-both_given, call(Name, Left, Right)) :-
    member(Name, [atom_chars, atom_codes, string_codes, number_codes, atom_string, name]),
    ( memberchk(Name, [atom_chars, atom_codes]) -> Left = '12'
    ; Name == name -> Left = 12
    ; member(Left, [12, '12', "12"]) ),
    member(Right, ["12", `12`, `012`, ['1', '2'], ['1', _], [0'1|_]]),
    ( Name == atom_string -> ground(Right) ; true ).
case(Name-numeral(Text), call(Name, _, Text)) :-
    member(Name, [number_codes, number_string, name]),
    member(Text, [" 1", "1 ", "+1", "- 1", "-1.5e3", "1.", "0'a", "1_000", "0x1A", "2r4", "inf"]).
case(a_length_must_be_an_integer, atom_length(abc, Length)) :- member(Length, [a, -1, 3, 1.0]).
case(codes_of_characters, char_code(Char, Code)) :-
    member(Char-Code, [_-0, _-0xd800, _-0x110000, _-(-1), a-97, a-98, a-a]).
case(Name-joins, call(Name, Term, x, _)) :-
    member(Name, [atom_concat, string_concat, atomic_concat]),
    sample(Term).
case(Name-divides, call(Name, Front, Back, Whole)) :-
    member(Name, [atom_concat, string_concat]),
    member(Front, [_, '', 1, "12", x]), member(Back, [_, '', 2, x]), member(Whole, [12, "1x", '']).
case(halves_may_be_one_variable, atom_concat(X, X, abab)).
case(separated_in_a_string, atomics_to_string([a, 1], -, _)).
case(separated, atomic_list_concat(List, Separator, Whole)) :-
    member(List, [_, [], [a, 1], [a, _], [a|_], [a|b], [f(x), _]]),
    member(Separator, [_, -, '', "-", f(x)]),
    member(Whole, [_, 'a-1', "a-1", '']),
    \+ ( Separator == '', var(Whole) ).
case(old_name, concat_atom(_, ab, xabyab)).
case(every_mode_of_sub_atom, sub_atom(aba, Before, Length, After, Part)) :-
    size(Before), size(Length), size(After), member(Part, [_, a, '', "aba"]).
case(Name-of_any_term, call(Name, Term, _, 1, _, _)) :-
    member(Name, [sub_atom, sub_string]), sample(Term).
case(Name-any_part, call(Name, ab12, _, _, _, Term)) :-
    member(Name, [sub_atom, sub_string]), sample(Term).
case(sizes_are_natural, sub_atom(abc, Before, _, _, _)) :- member(Before, [-1, a, 1.0]).
case(occurrences_overlap, sub_string(banana, _, _, _, ana)).
case(the_last_answer_leaves_no_choice, is_deterministic(Goal)) :-
    member(Goal, [sub_atom(abc, _, 1, 0, _), atom_concat(_, c, abc), char_type(a, alpha)]).
case(case_is_ignored, sub_atom_icasechk('ABCabc', Start, Part)) :-
    member(Start, [_, 1, 2, 4, 9]), member(Part, [bc, 'bC', 'Ab', x]).
case(prefixes, atom_prefix(abc, Prefix)) :- member(Prefix, [_, ab, b]).
case(Name-indexed, call(Name, Index, "abc", _)) :-
    member(Name, [string_code, get_string_code]), member(Index, [_, -1, 0, 1, 3, 4, a]).
case(split(Separators, Padding), forall(letters(5, `a, `, Text), split(Text, Separators, Padding))) :-
    member(Separators, ["", ",", ", "]), member(Padding, ["", " ", ",", ", "]).
case(splitting_any_term, split_string(Term, "b", "", _)) :- sample(Term).
case(spaces_are_normalized, normalize_space(Sink, " a \n\t b ")) :-
    member(Sink, [atom(_), string(_), codes(_), foo(_)]).
case(case_keeps_the_length, (upcase_atom('ßǆŉÿµᾳ', _), downcase_atom('İΑΣ ẞ', _))).
case(bytes, string_bytes(String, Bytes, Encoding)) :-
    member(String-Bytes, ["é"-_, "λ"-_, _-[195, 169], _-_]),
    member(Encoding, [utf8, iso_latin_1, foo]).
case(wildcard(Pattern), (member(Text, ['', a, ab, abc, 'a*', cd, 'A']), wildcard_match(Pattern, Text))) :-
    member(Pattern, ['', *, 'a*', '?', '*b*', '[a-c]?', 'a\\*', '{a,{b,c}d}', 'a{,b}', '[a', '{a']).
case(wildcards_may_ignore_case, wildcard_match("A*", abc, [case_sensitive(false)])).
case(class(Type), findall(C, (character(C), code_type(C, Type)), _)) :-
    member(Type, [alnum, alpha, csym, csymf, ascii, white, cntrl, digit, space, lower, upper, punct,
                  graph, print, end_of_line, newline, decimal, prolog_var_start, prolog_atom_start]).
case(class(Type), findall(C, (between(1, 127, C), code_type(C, Type)), _)) :-
    member(Type, [period, quote, prolog_symbol, prolog_identifier_continue]).
case(relation(Name), findall(C-X, (character(C), Type =.. [Name, X], code_type(C, Type)), _)) :-
    member(Name, [upper, lower, to_lower, to_upper, paren, digit, decimal, xdigit]).
case(Name-given, (member(Char, [_, a, 'A', '1']), char_type(Char, Type))) :-
    member(Name, [upper, lower, to_lower, to_upper]), member(Other, [a, 'A', 0'1]),
    Type =.. [Name, Other].
case(members, char_type(_, Type)) :-
    member(Type, [alpha, white, digit(_), digit(3), xdigit(11), paren(_), upper(_), end_of_file]).
case(all_classes, setof(Type, char_type(Char, Type), _)) :- member(Char, [a, '1', '(', -1]).
case(wrong_classes, char_type(Char, Type)) :-
    member(Char-Type, [_-_, a-foo, a-1, ab-alpha, -2-alpha, 0x110000-alpha, '1'-digit(a)]).

character(Code) :- between(1, 255, Code) ; member(Code, `λΩж٣日\u2003\u2028€😀`).

split(Text, Separators, Padding) :- split_string(Text, Separators, Padding, Parts), print(Parts).
