case(lists,
     (sumlist([1, 2], _), sublist(integer, [a, 1], _), checklist(atom, [a]), proper_list([a]))).
case(merging, (merge([1, 3], [1, 2], _), merge_set([1, 3], [1, 2], _))).
case(atoms, concat(_, _, ab)).
case(strings, (string_to_atom("ab", _), string_to_list(_, `ab`), substring("hello", 2, 3, _))).
case(formatting, (sformat(_, "a"), sformat(_, "a~w", [1]))).
case(terms,
     (free_variables(f(X, _, X), _), 'C'([a, b], _, _), \+ \+ (hash_term(a, N), integer(N)))).
case(writing, (write_ln(a), displayq('A'+1), flush)).
case(reading, findall(T-Ns, (open_string("f(X, Y).", S), read_variables(S, T, Ns)), _)).
case(flags, feature(bounded, _)).
case(cleanup, setup_and_call_cleanup(write(a), write(b), write(c))).
