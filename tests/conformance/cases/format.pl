portray(secret(_)) :- write('<hidden>').

hello :- write(hello).

column :- line_position(current_output, Column), write(Column).

case(one_argument_needs_no_list, (format("~w", a), format("~w", f(x)), format("~w", "text"))).
case(template_of_any_text, (format(a), format("b"), format(`c`), format([d]), format([]))).
case(template_must_be_text(T), format(T, [])) :- member(T, [1, f(x), _]).
case(text_before_an_error_is_written, format("a~wb~w", [1])).
case(too_many_arguments, format("a~w", [1, 2])).
case(numbers_are_evaluated, format("~d ~2f ~8r ~D", [1+2, pi, 4*4, 10**6])).
case(bad_number(A), format("~d", [A])) :- member(A, [a, 1.0, 1r3, 2.0*1]).
case(unbound_number, format("~f", [_])).
case(operators_and_quotes, format("~w ~q ~a", ['A'+'$VAR'(1), 'A'+"s", 'A b'])).
case(print_uses_portray, format("~p and ~p", [f(secret(1), 'A'), b])).
case(canonical, format("~k", [['A', "s", X, X, _, 1+2]])).
case(write_options, format("~W.", ['A'+f(1, 2), [quoted(true), spacing(next_argument)]])).
case(goal_writes_in_place, format("a~@b~@c", [hello, column])).
case(goal_in_a_column, format("~t~@~10|~p~t~20|.", [hello, secret(1)])).
case(goal_before_a_stop, format("ab~@~10|.", [hello])).
case(goal_that_fails, format("a~@b", [(hello, fail)])).
case(goal_that_raises, format("a~@b", [(hello, throw(oops))])).
case(goal_binds_nothing, format("~@", [_ = 1])).
case(goal_runs_once, format("~@", [(member(X, [1, 2]), write(X))])).
case(goal_into_a_sink, format(atom(_), "a~@~p", [hello, secret(1)])).
case(goal_may_format, format("~t~@~9|", [format("~w~t~4|.", [a])])).
case(columns_go_on_from_earlier_output, (write(abc), format("~t~w~8|~N~Nx", [d]))).
case(sink(S), format(S, "~w-~w", [a, 1])) :-
    member(S, [atom(_), string(_), codes(_), chars(_), codes(_, _), chars(_, [z]), atom('a-1'),
               atom(other), foo(_), foo, _, user_output, user_input]).
case(captured(S), with_output_to(S, (hello, nl))) :-
    member(S, [atom(_), string(_), codes(_), chars(_, _), foo(_), _, user_output]).
case(captures_nest,
     with_output_to(string(_), (write(a), with_output_to(atom(X), hello), write(X-X)))).
case(capture_takes_one_answer, with_output_to(atom(_), (member(X, [1, 2]), write(X)))).
case(capture_ends_on_failure, (\+ with_output_to(atom(_), (hello, fail)), write(after))).
case(capture_ends_on_error, (catch(with_output_to(atom(_), throw(e)), e, true), write(after))).
case(capture_starts_at_column_zero, (write(ab), with_output_to(atom(_), column))).
case(capture_is_closed_afterwards, (with_output_to(atom(_), current_output(S)), write(S, late))).
case(errors_are_captured_too,
     with_output_to(string(_), (write(user_error, e), write(o)), [capture([user_error])])).
case(own_directive, (format_predicate(0'X, shown(_, _)), format("~X ~3X~w", [a, b, c]))).
case(writef, writef('%w %d %p %s%n%r|%5l|%5R|%4c|\\n\\65\\% %q %w', [a, 'A'+1, 'B', `xy`, 65, -, 2, a, b, c])).
case(swritef, swritef(_, "%w and %w", [a, b, c])).
case(ansi_format_is_plain_off_a_terminal, ansi_format([bold], "a~w", [b])).
case(ansi_format(A), with_output_to(string(_), coloured(A))) :-
    member(A, [bold, [], [fg(red), bg(default), hfg(green), underline], [fg8(200), fg('#ff8000')],
               error, [foo]]).
case(codes, (format_to_codes("~w", [a], _), with_output_to_codes(hello, _, _))).

shown(Count, Term) :- write(Count-Term).

coloured(Attributes) :-
    set_prolog_flag(color_term, true),
    set_stream(current_output, tty(true)),
    ansi_format(Attributes, "a~w", [b]).
