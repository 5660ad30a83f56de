:- op(700, xfx, likes).

portray(secret(_)) :- write('<hidden>').
only_a(Term, _) :- Term == a, write(x).

reading(Text, Term, Options) :- open_string(Text, In), read_term(In, Term, Options).

faulty_op(op(_, xfx, a)).
faulty_op(op(Priority, xfx, a)) :- member(Priority, [a, 1201, -1]).
faulty_op(op(200, Kind, a)) :- member(Kind, [_, 1, yfy]).
faulty_op(op(200, xfx, Name)) :-
    member(Name, [_, 1, [_|_], [1], [_], f(a), "a", ',', '|', [m:a], system:a]).
faulty_op(op(1100, fy, '|')).
faulty_op(current_op(Priority, _, _)) :- member(Priority, [a, 1201]).
faulty_op(current_op(_, Kind, _)) :- member(Kind, [1, yfy]).
faulty_op(current_op(_, _, Name)) :- member(Name, [1, f(x)]).

faulty_options(Options) :- member(Options, [_, foo, [quoted(true)|_]]).
faulty_options([Option]) :-
    member(Option,
           [ _, foo, 1, foo(a, b), quoted(_), quoted(a), max_depth(a), priority(1300), spacing(a),
             attributes(a), variable_names(a), variable_names([a]), variable_names([a = _]),
             variable_names([_ = _]), variable_names([1 = _])
           ]).

case(operator_errors, (faulty_op(Goal), catch(Goal, _Error, true))).
case(operators_of_a_name, setof(P-K, current_op(P, K, -), _)).
case(operators_of_a_priority, setof(K-N, current_op(200, K, N), _)).
case(operator_added_and_removed,
     ( op(200, xfy, [up, down]), writeq(up(a, down(b, c))),
       op(0, xfy, [up, down]), writeq(up(a, b)), \+ current_op(_, _, up) )).
case(operator_of_another_module,
     ( op(200, xfx, m:hidden), \+ current_op(_, _, hidden), current_op(_, _, m:hidden),
       write_term(hidden(a, b), [module(m)]), write(hidden(a, b)) )).

case(writers,
     ( member(Writer, [write, print, writeln, writeq, write_canonical, portray_clause]),
       call(Writer, ['A b', "s", a likes {b}, '$VAR'(1), secret(1), '\x1\', -(1), 1.0e20, 1r3]) )).
case(writers_to_a_stream,
     ( member(Writer, [write, print, writeln, writeq, write_canonical, portray_clause]),
       call(Writer, user_output, 'A'-1) )).
case(writing_to_no_stream, (member(S, [_, foo, user_input]), catch(write(S, a), _Error, true))).
case(canonical_variables, write_canonical(f(X, _, X, Y, Y))).
case(cyclic_term, \+ \+ (X = f(X), print(X))).
case(write_option_errors, (faulty_options(Options), catch(write_term(a, Options), _Error, true))).
case(write_options,
     ( member(Options,
              [ [quoted], [quoted = true], [quoted(on), quoted(false)], [unknown(a)],
                [portray(true)], [portray_goal(only_a)], [max_depth(2)], [ignore_ops(true)],
                [spacing(next_argument), fullstop(true), nl(true)], [priority(0)], [dotlists(true)]
              ]),
       write_term([a, 'B', secret(1)] likes '$VAR'(2), Options) )).
case(first_variable_name_wins, write_term(X-Y, [variable_names(['A'=1, 'B'=X, 'C'=X, '_y'=Y])])).
case(write_length, write_length('a b', _, [quoted(true)])).
case(write_length_limit, write_length(abc, _, [max_length(2)])).

case(text_to_term,
     ( member(Text, ['f(X, Y, X)', "a likes b.", `ab`, 12, '', 'a. b', 'a b', 'foo(a', f(x)]),
       catch(term_to_atom(_Term, Text), _Error, true) )).
case(term_to_text, (term_to_atom(f('A', "s", '$VAR'(1), a+b), _), term_string('A'-[1], _))).
case(term_and_text_both_given, term_to_atom(f(_), 'f(a)')).
case(term_string_writes_names, term_string(f(X, 'A'), _, [variable_names(['X'=X])])).
case(term_string_reads_names, term_string(_, "f(X, Y)", [variable_names(_)])).
case(term_string_quietly, term_string(_, "a b", [syntax_errors(quiet)])).
case(atom_to_term, atom_to_term('f(X, _Y, _, X)', _, _)).
case(atom_to_term_unbound, atom_to_term(_, _, _)).
case(read_term_from_atom, read_term_from_atom('f(X)', _, [])).

case(read_results,
     reading("% a\n% b\n f(X, _, Y, X, _Z, \"s\").", _,
             [variable_names(_), singletons(_), double_quotes(codes)])).
case(read_variables, reading("f(X, _, Y, X).", _, [variables(_)])).
case(read_position, reading("\n  a.", _, [term_position('$stream_position'(_, _, _, _))])).
case(read_comments,
     \+ \+ ( reading("% a\n% b\n f( /* c */ x).", _, [comments(Comments)]),
             forall(member(_-Comment, Comments), print(Comment)) )).
case(read_var_prefix, reading("f(Tom, _x).", _, [var_prefix(true)])).
case(read_at_the_end, reading(" % nothing", _, [variable_names(_)])).
case(read_without_full_stop, reading("a", _, [])).
case(read_option_errors,
     ( member(Options, [_, a, [_], [foo], [double_quotes(a)]]),
       catch(reading("a.", _, Options), _Error, true) )).
case(read_goes_on_after_an_error,
     ( open_string("a. b c. d.\ne", In), read(In, _), catch(read(In, _), _Error, true),
       read(In, _), get_char(In, _) )).
case(read_from_an_output, read(user_output, _)).

case(char_conversion,
     setup_call_cleanup(
         ( char_conversion(z, y), set_prolog_flag(char_conversion, true) ),
         ( current_char_conversion(z, _), term_to_atom(_, 'f(z, \'z\')') ),
         ( set_prolog_flag(char_conversion, false), char_conversion(z, z) ))).
case(char_conversion_errors,
     ( member(Goal, [char_conversion(_, a), char_conversion(ab, a), current_char_conversion(ab, _)]),
       catch(Goal, _Error, true) )).
case(cyclic_to_a_depth,
     \+ \+ ( X = f(X, a), L = [1, 2|L], Y = g(Z, L), Z = h(Y),
             forall((member(T, [X, L, k(Y)]), between(2, 6, D)), (write_term(T, [max_depth(D)]), nl)) )).
