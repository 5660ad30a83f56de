% Sowing seeds round 6 pits a side, without captures. A state is s(Mine, Store, Theirs, Store).

start(s([4, 4, 4, 4, 4, 4], 0, [4, 4, 4, 4, 4, 4], 0)).

move(s(Mine, Store, Theirs, Other), s(Theirs1, Other, Mine1, Store1)) :-
    pick(Mine, Picked, Left),
    round(Left, Picked, Store, Theirs, Mine1, Store1, Theirs1).

pick([Seeds|Pits], [0|Sown], Left) :- Seeds > 0, sow(Pits, Seeds, Sown, Left).
pick([Seeds|Pits], [Seeds|Sown], Left) :- pick(Pits, Sown, Left).

sow([], Left, [], Left).
sow([Pit|Pits], Seeds, Sown, Left) :-
    (   Seeds =:= 0
    ->  Sown = [Pit|Pits], Left = 0
    ;   More is Pit + 1, Fewer is Seeds - 1, Sown = [More|Rest],
        sow(Pits, Fewer, Rest, Left)
    ).

round(Seeds, Mine, Store, Theirs, Mine2, Store2, Theirs2) :-
    (   Seeds =:= 0
    ->  Mine2 = Mine, Store2 = Store, Theirs2 = Theirs
    ;   Store1 is Store + 1, Fewer is Seeds - 1,
        sow(Theirs, Fewer, Theirs1, Over),
        sow(Mine, Over, Mine1, Left),
        round(Left, Mine1, Store1, Theirs1, Mine2, Store2, Theirs2)
    ).

score(s(_, Store, _, Other), Value) :- Value is Store - Other.
