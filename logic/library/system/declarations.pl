% Declarations that steer SWI-Prolog's compiler, debugger or memory, and are not needed here.

:- module('$declarations',
          [ (dynamic)/2, (module_transparent)/1, (public)/1, (volatile)/1, compile_predicates/1,
            det/1, license/1, license/2, non_terminal/1, noprofile/1, redefine_system_predicate/1,
            require/1, set_prolog_gc_thread/1, set_prolog_stack/2, trim_stacks/0
          ]).

:- meta_predicate dynamic(:, +), module_transparent(:).

%! dynamic(:Predicates, +Options) is det.
%  As dynamic/1. Options such as incremental(true) are not needed: tables always follow the facts.
dynamic(Predicates, Options) :- must_be(list, Options), dynamic(Predicates).

%! module_transparent(:Predicates) is det.
%  Has no effect, and outside `user` warns so: a goal's module is that of its clause.
module_transparent(Qualified) :-
    (   strip_module(Qualified, Module, Predicates), Module \== user
    ->  Text = "module_transparent has no effect; declare the goal arguments of ~q by meta_predicate",
        print_message(warning, format(Text, [Predicates]))
    ;   true
    ).

%! compile_predicates(:Predicates) is det.
%! det(:Predicates) is det.
%! license(+Name) is det.
%! non_terminal(:Predicates) is det.
%! noprofile(:Predicates) is det.
%! public(:Predicates) is det.
%! redefine_system_predicate(:Head) is det.
%! require(:Predicates) is det.
%! set_prolog_gc_thread(+Status) is det.
%! set_prolog_stack(+Stack, +Setting) is det.
%! volatile(:Predicates) is det.
%  Accepted, with no effect.
compile_predicates(_).
det(_).
license(_).
license(_, _).
non_terminal(_).
noprofile(_).
public(_).
redefine_system_predicate(_).
require(_).
set_prolog_gc_thread(_).
set_prolog_stack(_, _).
volatile(_).

%! trim_stacks is det.
%  As garbage_collect/0.
trim_stacks :- garbage_collect.
