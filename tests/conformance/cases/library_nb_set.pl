case(the_empty_set, (empty_nb_set(S), empty_nb_set(S))).
case(additions_survive_backtracking,
     findall(L-N, (empty_nb_set(S), forall(member(X, [c, a, c]), add_nb_set(X, S)),
      nb_set_to_list(S, L), size_nb_set(S, N)), _)).
case(variants_are_one_element,
     findall(A-B, (empty_nb_set(S), add_nb_set(f(_), S, A), add_nb_set(f(_), S, B)), _)).
case(asking_adds_nothing,
     findall(N, (empty_nb_set(S), \+ add_nb_set(a, S, false), size_nb_set(S, N)), _)).
case(elements_come_in_order,
     findall(K, (empty_nb_set(S), forall(between(1, 300, I),
      (J is I * 7 mod 200, add_nb_set(J, S))), gen_nb_set(S, K)), _)).
case(a_set_is_needed, add_nb_set(a, foo)).
case(equal_terms_of_every_kind_are_found_again,
     findall(N, (empty_nb_set(S), forall((between(1, 2, _),
      B is 10**30, F is 1/3.0, R is 1 rdiv 3, string_concat(a, b, T),
      member(X, [B, F, R, T, ab, -7, [], g(), [a, "s"]])), add_nb_set(X, S)),
      size_nb_set(S, N)), _)).
