% Proving as search. A rule is a list [Head|Body], a knowledge base is a list of rules,
% and a search node is the list of goals still open.
%
%     logic query kb/prove.pl "example(loop_free, KB), prove([i], KB)"
%     logic query kb/prove.pl "example(looping, KB), prove([i], KB)" --strategy bfs --limit 1

%!  prove(+Goals, +KB) is nondet.
%   Every goal follows from KB. The rules are propositional: none is renamed before use.
prove([], _).
prove(Goals, KB) :-
    arc(Goals, Next, KB),
    prove(Next, KB).

%!  arc(+Goals, -Next, +KB) is nondet.
%   Next is Goals with the first goal replaced by the body of a rule for it.
arc([Goal|Goals], Next, KB) :-
    member([Goal|Body], KB),
    append(Body, Goals, Next).

%!  example(?Name, -KB) is nondet.
%   Depth-first search proves i from the first, and never returns from the second.
example(loop_free, [[i, p, q], [i, r], [p], [r]]).
example(looping, [[i, p, q], [i, r], [p, i], [r]]).
