is_goal(goal).

case(the_first_option_counts, option(a(_), [b(0), a(1), a(2)])).
case(a_later_option_is_hidden, option(a(2), [a(1), a(2)])).
case(either_form_is_found, (option(a(_), [a=1]), option(b(_), [b=1, b(2)]))).
case(a_missing_option, option(a(_), [b(1)])).
case(options_must_be_a_list, option(a(_), foo)).
case(a_default_fills_in, (option(a(_), [b(1)], 7), option(b(_), [b(1)], 7))).
case(a_default_does_not_override, option(a(2), [a(1)], 2)).
case(selecting_leaves_the_rest,
     (member(L, [[b(1), a(2), a(3)], [a=1, b(2)], []]), select_option(a(_), L, _))).
case(selecting_with_a_default, (member(L, [[a(1)], [b(1)]]), select_option(a(_), L, _, 7))).
case(new_options_override, merge_options([b(1), a=2], [c(3), a(1), d=4], _)).
case(merging_with_nothing, (merge_options([], [c(3), a=1], _), merge_options([c(3), a=1], [], _))).
case(goals_are_qualified, meta_options(is_goal, m:[goal(g), size(1), goal=h, goal(n:i)], _)).
