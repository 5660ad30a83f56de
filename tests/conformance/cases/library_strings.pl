case(splitting_lines, (member(S, ["a\nb\n", "a\n\nb", "", "a\n\n"]), string_lines(S, _))).
case(joining_lines, (member(L, [[], ["a", b]]), string_lines(_, L))).
case(lines_need_one_side, string_lines(_, _)).
case(indenting_skips_blank_lines, (member(S, ["a\n\n  \nb\n", "a", ""]), indent_lines("> ", S, _))).
case(indenting_with_a_filter, indent_lines(string, "> ", "a\n\nb\n", _)).
case(dedenting,
     (member(S, ["  a\n    b\n\n  c", "\n  a\n \n   b\n  ", "\ta\n  b", "", "  "]),
      dedent_lines(S, _, []))).
case(dedenting_tabs, (member(S, ["\t\ta\n\tb", "\t\ta\n  b"]), dedent_lines(S, _, [tab(4)]))).
case(dedenting_other_characters, dedent_lines("..a\n.b", _, [chars(".")])).
case(filling_a_template,
     once(interpolate_string("{X} {Y,3} {X,4} {x} { X } {", _, ['X'=f('A')], []))).
case(a_missing_name, interpolate_string("{Z}", _, [], [])).
case(goals_in_a_template, once(interpolate_string("a {@write(b)}", _, [], [goals(true)]))).
