% Take from one heap; whoever takes the last wins. The rules are cheap, so the search dominates.

start([3, 4, 5, 6]).

move([Heap|Heaps], [Left|Heaps]) :- Most is Heap - 1, between(0, Most, Left).
move([Heap|Heaps], [Heap|Others]) :- move(Heaps, Others).

score(Heaps, Value) :- ( Heaps = [0, 0, 0, 0] -> Value = -1 ; Value = 0 ).
