:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).

reads(Rule, Text, Rest) :- string_codes(Text, Cs), phrase(Rule, Cs, Left), string_codes(Rest, Left).
writes(Rule, Text) :- phrase(Rule, Codes), string_codes(Text, Codes).

case(strings_grow, reads(string(_), "ab", _)).
case(strings_stop, (member(Stop, [`,;`, ",;"]), reads(string_without(Stop, _), "ab;c", _))).
case(the_remainder, reads((remainder(_), eos), "ab", _)).
case(line_ends, (member(T, ["\na", "\r\na", "\ra", "", "a"]), reads(eol, T, _))).
case(layout,
     (member(Rule, [blank, blanks, white, whites, blanks_to_nl]), reads(Rule, " \t\n a", _))).
case(layout_to_the_end, (member(T, ["  ", " a"]), reads(blanks_to_nl, T, _))).
case(visible_characters, reads((nonblank(_), nonblanks(_)), "a1+ c", _)).
case(letters, (member(T, ["Ab", "b", "_", "1"]), reads(alpha_to_lower(_), T, _))).
case(digits, (member(T, ["12a", "a"]), reads(digits(_), T, _))).
case(integers,
     (member(T, ["12a", "-3", "+4", "- 5", "1_000", "1.5", "x"]), reads(integer(_), T, _))).
case(numbers,
     (member(T, ["1", "1.", "-1.5x", "1e3", "1.5E-2", "1.5e", ".5", "1.e3"]), reads(number(_),
      T, _))).
case(floats, (member(T, ["1", "1.5"]), reads(float(_), T, _))).
case(hexadecimals, (member(T, ["fFg", "-10", "g"]), reads(xinteger(_), T, _))).
case(hexadecimal_digits, reads((xdigit(_), xdigits(_)), "a0Fg", _)).
case(variable_names, (member(T, ["_Ab1 c", "X", "ab"]), reads(prolog_var_name(_), T, _))).
case(values_are_written,
     writes((integer(-12), number(1.5), float(2.0), xinteger(255), atom(f(x)), eol), _)).
case(a_given_value_is_matched, reads((integer(12), atom(ab)), "12abc", _)).
case(an_atom_must_be_given, reads(atom(_), "ab", _)).
case(a_number_is_needed, writes(number(a), _)).
case(sequences_shrink, reads(sequence(digit, _), "12a", _)).
case(separated_sequences,
     (member(T, ["1,2a", "1,2,a", "a"]), reads(sequence(digit, `,`, _), T, _))).
case(separated_sequences_backtrack, reads(sequence(string, `,`, _), "a,b", _)).
case(bracketed_sequences,
     (member(T, ["[1,2]a", "[]", "[1,]"]), reads(sequence(`[`, digit, `,`, `]`, _), T, _))).
case(sequences_are_written, writes(sequence(`[`, integer, `, `, `]`, [1, 2]), _)).
case(an_optional_part, (member(T, ["1", "a"]), reads(optional(digit(X), {X = none}), T, _))).
case(one_part_for_each_answer,
     writes((foreach(member(X, [1, 2]), integer(X)), foreach(member(Y, [a, b]), atom(Y), `, `)),
      _)).
case(parts_share_other_variables,
     (member(T, ["11", "12"]), reads(foreach(member(_, [1, 2]), digit(_)), T, _))).
