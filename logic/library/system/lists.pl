% The list predicates that are part of the system.

:- module('$lists', [length/2, memberchk/2, '$append'/3]).

%! length(?List, ?Length) is nondet.
%  List has Length elements.
length(List, Length) :-
    '$measure'(List, Length, Count, Tail),
    (   Tail == []
    ->  Length = Count
    ;   var(Length)
    ->  lengthen(Tail, Count, Length)
    ;   Missing is Length - Count,
        '$variables'(Missing, Tail)
    ).

lengthen([], Length, Length).
lengthen([_|Tail], Count, Length) :-
    Next is Count + 1,
    lengthen(Tail, Next, Length).

%! memberchk(?X, ?List) is semidet.
%  X unifies with an element of List: the first that it can.
memberchk(X, List) :-
    '$skip_unlike'(X, List, Rest),
    (   Rest = [Y|Later]
    ->  (   X = Y
        ->  true
        ;   '$skip_list'(Length, Later, End),
            ( nonvar(End), End = [_|_] -> in_cycle(Length, X, Later) ; in_list(X, Later) )
        )
    ;   Rest \== [], in_list(X, Rest)
    ).

in_cycle(Left, X, [Y|Later]) :-
    (   X = Y
    ->  true
    ;   Left > 0
    ->  Fewer is Left - 1, in_cycle(Fewer, X, Later)
    ;   throw(error(type_error(list, Later), context(system:memberchk/2, _)))
    ).

in_list(X, List) :-
    '$skip_unlike'(X, List, Rest),
    (   Rest = [Y|Later]
    ->  ( X = Y -> true ; in_list(X, Later) )
    ;   Rest \== [],
        throw(error(type_error(list, Rest), context(system:memberchk/2, _)))
    ).

% What a grammar rule calls for terminals in a partial list.
'$append'([], Tail, Tail).
'$append'([Item|Items], Tail, [Item|Rest]) :- '$append'(Items, Tail, Rest).
