% Qualified goals, clauses in other modules, and meta-predicates.
:- meta_predicate which(:, -), lib:twice(0), lib:map(2, +, -), lib:seen(0, -), lib:each(?, ^, -).

which(Qualified, Qualified).
everywhere(user).
shadowed(user).

lib:shadowed(lib).
lib:private(1).
lib:private(2).
lib:twice(Goal) :- Goal, Goal.
lib:seen(Goal, Goal).
lib:map(Closure, X, Y) :- call(Closure, X, Y).
lib:each(X, Goal, Set) :- setof(X, Goal, Set).
lib:(inside(X) :- shadowed(X)).
lib:(inherits(X) :- everywhere(X)).
lib:(plain(Goal) :- call(Goal)).
lib:(collects(L) :- findall(X, private(X), L)).
lib:(stores(X) :- assertz(store(X))).
lib:outside(X) :- shadowed(X).
other:shadowed(other).
other:step(X, other(X)).
other:pair(2, a).
other:pair(1, b).

case(qualified, lib:private(_)).
case(private, private(_)).
case(unknown_in_module, lib:nowhere).
case(unknown_module, nowhere:nothing).
case(own_definition_wins, lib:inside(_)).
case(body_stays_outside, lib:outside(_)).
case(inherits_from_user, lib:inherits(_)).
case(innermost_wins, other:lib:shadowed(_)).
case(qualified_conjunction, lib:(shadowed(_), other:shadowed(_), shadowed(_))).
case(qualified_control, lib:(\+ private(3) -> private(_) ; true)).
case(qualified_builtin, lib:atom_length(abc, _)).
case(qualified_library, lib:append(_, _, [a])).
case(module_bound_later, (member(M, [lib, other, user]), M:shadowed(_))).
case(goal_bound_later, (G = shadowed(_), lib:G)).
case(qualified_call, lib:call(shadowed, _)).
case(qualified_catch, lib:catch(throw(a), a, shadowed(_))).
case(qualified_findall, lib:findall(X, shadowed(X), _)).
case(qualified_forall, lib:forall(private(X), private(X))).
case(qualified_cleanup, lib:setup_call_cleanup(shadowed(_), shadowed(_), (shadowed(X), write(X)))).
case(qualified_maplist, other:maplist(step, [1, 2], _)).
case(plain_predicate_calls_at_home, lib:plain(shadowed(_))).
case(findall_at_home, lib:collects(_)).
case(meta_argument, which(a, _)).
case(meta_argument_from_module, lib:which(a, _)).
case(meta_argument_qualified, which(other:a, _)).
case(meta_argument_twice_qualified, which(lib:other:a, _)).
case(meta_argument_unbound, which(_, _)).
case(meta_qualified_call, lib:seen(a, _)).
case(meta_goal, lib:twice(other:shadowed(_))).
case(meta_closure, lib:map(other:step, 1, _)).
case(meta_caret, lib:each(X, Y^(other:pair(X, Y)), _)).
case(assert_at_home, (lib:stores(1), lib:store(_), \+ current_predicate(user:store/1))).
case(assert_qualified, (assertz(fresh:a(1)), fresh:assertz(a(2)), assertz(fresh:(a(X) :- X = 3)), fresh:a(_))).
case(retract_qualified, (retract(fresh:a(1)), fresh:retract(a(2)), findall(X, fresh:a(X), _))).
case(clause_qualified, clause(lib:inside(_), _)).
case(clause_with_foreign_body, clause(lib:outside(_), _)).
case(dynamic_qualified, (dynamic(fresh:none/1), \+ fresh:none(_))).
case(current_predicate_qualified, current_predicate(lib:private/_)).
case(current_predicate_finds_modules, setof(M, current_predicate(M:private/1), _)).
case(current_module, current_module(lib)).
case(strip_module, (member(T, [a, lib:a, lib:other:a, _:a, 1:a]), strip_module(T, _, _))).
case(meta_property, predicate_property(lib:map(_, _, _), meta_predicate(_))).
case(import, (lib:export(private/1), importer:import(lib:private/1), importer:private(_))).
case(imported_from, predicate_property(importer:private(_), imported_from(_))).
case(import_renamed, (renamer:use_module(library(lists), [append/3 as glue]), renamer:glue([a], [b], _))).
case(library_predicate_redefined, (assertz(mine:append(x, y, z)), mine:append(_, _, _), append([], [], _))).
case(module_unbound, _:true).
case(module_number, 1:true).
case(goal_unbound, lib:_).
case(goal_number, lib:1).
case(missing_library, use_module(library(nowhere))).

from_text(Name, Text) :- open_string(Text, In), load_files(Name, [stream(In)]), close(In).
case(first_import_stays,
     ( from_text(rival_a, ":- module(rival_a, [rival/1]). :- dynamic rival/1. rival(a). rival(b) :- fail."),
       from_text(rival_b, ":- module(rival_b, [rival/1]). rival(c)."),
       rival(_) )).
case(listing_an_import, listing(rival/1)).
case(number_of_rules, predicate_property(rival(_), number_of_rules(_))).
case(listing_what_is_not_exported,
     ( from_text(shy, ":- module(shy, []). hidden_away(1)."), listing(hidden_away) )).
