case(numbering, (T = f(X, _, X), numbervars(T))).
case(numbers_become_variables, varnumbers(f('$VAR'(0), '$VAR'(2), ['$VAR'(0)], _, '$VAR'(a)), _)).
case(numbers_from_a_start, varnumbers(f('$VAR'(3), '$VAR'(4), '$VAR'(3)), 3, _)).
case(names_become_variables, varnumbers_names(f('$VAR'('Y'), '$VAR'('X'), '$VAR'('Y')), _, _)).
case(the_greatest_number,
     (max_var_number(f('$VAR'(3), _, '$VAR'(a)), -1, _), max_var_number(f, -1, _))).
