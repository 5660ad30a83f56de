% A left-recursive grammar on a long list of tokens: the calls and answers are large terms.

:- table sum//1, product//1.

top :-
    numlist(1, 600, Numbers),
    foldl(tokens, Numbers, Tokens, [0]),
    phrase(sum(Value), Tokens),
    writeln(Value).

sum(V) --> sum(A), [+], product(B), { V is A + B }.
sum(V) --> product(V).

product(V) --> product(A), [*], [B], { V is A * B }.
product(V) --> [V], { integer(V) }.

tokens(N, [N, Operator|Rest], Rest) :- ( N mod 3 =:= 0 -> Operator = (*) ; Operator = (+) ).
