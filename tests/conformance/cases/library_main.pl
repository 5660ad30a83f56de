:- use_module(library(main)).

script:opt_type(v, verbose, boolean).
script:opt_type(verbose, verbose, boolean).
script:opt_type(n, count, nonneg).
script:opt_type(count, count, nonneg).
script:opt_type(dry_run, act, boolean(false)).
script:opt_type(level, level, oneof([low, high])).
script:opt_type(t, term, term).
script:opt_type(x, ratio, float).
script:opt_type(s, text, string).

typed(Arguments, Positional, Options) :-
    argv_options(script:Arguments, Positional, Options, [on_error(error)]).

case(undeclared_options,
     argv_options(['--name=x', '--n=3', '--no-foo', '--dry-run', a, '--', '--z'], _, _)).
case(long_options,
     typed(['--count=3', a, '--count', '4', '--dry-run', '--level=low', '--', '-v'], _, _)).
case(short_options, typed(['-vn', '4', '-n5', '-t', 'f(X)', '-x', '1', '-s', abc], _, _)).
case(negated_options,
     typed(['--no-verbose', '--noverbose', '--verbose=false', '--no-dry-run'], _, _)).
case(options_may_stop_at_an_argument,
     argv_options(script:[a, '-v'], _, _, [options_after_arguments(false)])).
case(an_unknown_option, typed(['--colour'], _, _)).
case(a_missing_value, typed(['-n'], _, _)).
case(a_value_of_the_wrong_type, typed(['--count=a'], _, _)).
case(other_options_are_left, cli_parse_debug_options([a(1)], _)).
