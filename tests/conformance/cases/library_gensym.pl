case(numbers_count_up, (reset_gensym(node), gensym(node, _), gensym(node, _))).
case(bases_count_apart, (reset_gensym, gensym(a, _), gensym(b, _), gensym(a, _))).
case(counters_survive_backtracking, (reset_gensym(x), between(1, 3, _), gensym(x, _))).
case(a_base_is_needed, gensym(_, _)).
