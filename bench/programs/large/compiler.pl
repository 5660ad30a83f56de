% A compiler for a small imperative language: a tokeniser, a parser, a checker, an optimiser, a code
% generator, an assembler and the stack machine that runs the result.

:- use_module(library(assoc)).

top :-
    findall(Name, source(Name, _), Names),
    numlist(1, 180, Rounds),
    foldl(round(Names), Rounds, 0, Sum),
    writeln(Sum).

round(Names, Round, Sum0, Sum) :- foldl(compile_and_run(Round), Names, Sum0, Sum).

compile_and_run(Round, Name, Sum0, Sum) :-
    source(Name, Lines),
    atomic_list_concat(Lines, '\n', Text),
    catch(( compile(Text, Code), Input is 20 + Round mod 7, run(Code, Input, Output) ),
          rejected(Why),
          rejection(Why, Output)),
    foldl(mix, Output, Sum0, Sum).

rejection(Why, [Length]) :- format(atom(Message), "~q", [Why]), atom_length(Message, Length).

mix(X, Hash0, Hash) :- Hash is (Hash0 * 31 + X) mod 1000003.

compile(Text, Code) :-
    atom_codes(Text, Codes),
    phrase(tokens(Tokens), Codes),
    ( phrase(program(Functions), Tokens) -> true ; throw(rejected(syntax)) ),
    check(Functions),
    maplist(optimise_function, Functions, Optimised),
    phrase(generate(Optimised), Instructions),
    peephole(Instructions, Tight),
    assemble(Tight, Code).

source(primes,
       [ 'fun prime(n) { var d; d = 2; # trial division',
         '  while (d * d <= n) { if (n % d == 0) { return 0; } d = d + 1; }',
         '  return n > 1; }',
         'fun main(n) { var i, count; i = 0; count = 0 * n;',
         '  while (i < n * (2 + 1)) { if (prime(i)) { count = count + 1; print i; } i = i + 1; }',
         '  print count; return 0; }'
       ]).
source(fibonacci,
       [ 'fun fib(n) { if (n < 2) { return n; } else { return fib(n - 1) + fib(n - 2); } }',
         'fun main(n) { print fib(n / 2) * 1 + 0; return 0; }'
       ]).
source(collatz,
       [ 'fun steps(n) { var s; s = 0;',
         '  while (n != 1) { if (n % 2 == 0) { n = n / 2; } else { n = 3 * n + 1; } s = s + 1; }',
         '  return s; }',
         'fun gcd(a, b) { if (b == 0) { return a; } return gcd(b, a % b); }',
         'fun main(n) { var best; best = 0;',
         '  while (n > 16 && !(n == 0)) { if (steps(n) > best || 0) { best = steps(n); } n = n - 1; }',
         '  if (1 > 2) { print 0; } print gcd(best * 12, 18); print -best + 1000; return 0; }'
       ]).
source(undeclared, ['fun main(n) { total = n + 1; return total; }']).
source(miscounted, ['fun f(a, b) { return a; }', 'fun main(n) { return f(n); }']).

% Tokens

tokens(Tokens) --> [C], { code_type(C, space) }, !, tokens(Tokens).
tokens(Tokens) --> "#", !, rest_of_line, tokens(Tokens).
tokens([Token|Tokens]) --> token(Token), !, tokens(Tokens).
tokens([]) --> [].

rest_of_line --> "\n", !.
rest_of_line --> [_], !, rest_of_line.
rest_of_line --> [].

token(number(N)) --> digit(D), digits(Ds), { number_codes(N, [D|Ds]) }.
token(Token) -->
    [C], { code_type(C, csymf) }, word(Cs),
    { atom_codes(Name, [C|Cs]), ( keyword(Name) -> Token = Name ; Token = name(Name) ) }.
token(Mark) --> [A, B], { atom_codes(Mark, [A, B]), long_mark(Mark) }.
token(Mark) --> [C], { char_code(Mark, C) }.

digit(D) --> [D], { D >= 0'0, D =< 0'9 }.

digits([D|Ds]) --> digit(D), !, digits(Ds).
digits([]) --> [].

word([C|Cs]) --> [C], { code_type(C, csym) }, !, word(Cs).
word([]) --> [].

keyword(fun). keyword(var). keyword(if). keyword(else).
keyword(while). keyword(return). keyword(print).

long_mark('=='). long_mark('!='). long_mark('<='). long_mark('>='). long_mark('&&'). long_mark('||').

% Syntax

program([Function|Functions]) --> function(Function), !, program(Functions).
program([]) --> [].

function(function(Name, Parameters, Locals, Body)) -->
    [fun, name(Name), '('], names(Parameters), [')', '{'],
    ( [var] -> names(Locals), [;] ; { Locals = [] } ),
    statements(Body), ['}'].

names([Name|Names]) --> [name(Name)], !, ( [','] -> names(Names) ; { Names = [] } ).
names([]) --> [].

block(Body) --> ['{'], statements(Body), ['}'].

statements([Statement|Statements]) --> statement(Statement), !, statements(Statements).
statements([]) --> [].

statement(assign(Name, Value)) --> [name(Name), =], expression(Value), [;].
statement(if(Test, Then, Else)) -->
    [if, '('], expression(Test), [')'], block(Then), ( [else] -> block(Else) ; { Else = [] } ).
statement(while(Test, Body)) --> [while, '('], expression(Test), [')'], block(Body).
statement(return(Value)) --> [return], expression(Value), [;].
statement(print(Value)) --> [print], expression(Value), [;].

expression(Tree) --> expression(1, Tree).

expression(Level, Tree) --> operand(Left), operations(Level, Left, Tree).

operations(Level, Left, Tree) -->
    [Mark], { binary(Mark, Own, Name), Own >= Level }, !,
    { Tighter is Own + 1 },
    expression(Tighter, Right),
    operations(Level, binary(Name, Left, Right), Tree).
operations(_, Tree, Tree) --> [].

operand(number(N)) --> [number(N)].
operand(call(Name, Arguments)) --> [name(Name), '('], !, arguments(Arguments), [')'].
operand(variable(Name)) --> [name(Name)].
operand(Tree) --> ['('], expression(Tree), [')'].
operand(binary(subtract, number(0), Tree)) --> [-], operand(Tree).
operand(binary(equal, Tree, number(0))) --> [!], operand(Tree).

arguments([Tree|Trees]) --> expression(Tree), !, ( [','] -> arguments(Trees) ; { Trees = [] } ).
arguments([]) --> [].

binary('||', 1, or).
binary('&&', 2, and).
binary('==', 3, equal).
binary('!=', 3, unequal).
binary(<, 4, less).
binary('<=', 4, at_most).
binary(>, 4, greater).
binary('>=', 4, at_least).
binary(+, 5, add).
binary(-, 5, subtract).
binary(*, 6, multiply).
binary(/, 6, divide).
binary('%', 6, remainder).

% Checks

check(Functions) :-
    findall(Name/Arity,
            ( member(function(Name, Parameters, _, _), Functions), length(Parameters, Arity) ),
            Known),
    forall(( member(function(_, Parameters, Locals, Body), Functions),
             append(Parameters, Locals, Scope),
             part(Body, Part)
           ),
           sound(Part, Scope, Known)).

part(Tree, Tree).
part(Tree, Part) :- compound(Tree), arg(_, Tree, Child), part(Child, Part).

sound(Part, Scope, Known) :-
    (   ( Part = variable(Name) ; Part = assign(Name, _) )
    ->  ( memberchk(Name, Scope) -> true ; throw(rejected(undeclared(Name))) )
    ;   Part = call(Name, Arguments)
    ->  length(Arguments, Arity),
        ( memberchk(Name/Arity, Known) -> true ; throw(rejected(unknown(Name/Arity))) )
    ;   true
    ).

% Optimisation

optimise_function(function(Name, Parameters, Locals, Body), function(Name, Parameters, Locals, New)) :-
    optimise_block(Body, New).

optimise_block([], []).
optimise_block([Statement|Statements], Block) :-
    optimise(Statement, New),
    (   last(New, return(_))
    ->  Block = New
    ;   append(New, Rest, Block),
        optimise_block(Statements, Rest)
    ).

optimise(assign(Name, Value), [assign(Name, New)]) :- fold(Value, New).
optimise(return(Value), [return(New)]) :- fold(Value, New).
optimise(print(Value), [print(New)]) :- fold(Value, New).
optimise(while(Test, Body), Block) :-
    fold(Test, New),
    ( New == number(0) -> Block = [] ; optimise_block(Body, Inner), Block = [while(New, Inner)] ).
optimise(if(Test, Then, Else), Block) :-
    fold(Test, New),
    optimise_block(Then, Yes),
    optimise_block(Else, No),
    ( New = number(N) -> ( N =:= 0 -> Block = No ; Block = Yes ) ; Block = [if(New, Yes, No)] ).

fold(number(N), number(N)).
fold(variable(Name), variable(Name)).
fold(call(Name, Arguments), call(Name, New)) :- maplist(fold, Arguments, New).
fold(binary(Name, Left, Right), Tree) :- fold(Left, A), fold(Right, B), simplify(Name, A, B, Tree).

simplify(Name, number(A), number(B), number(C)) :- operate(Name, A, B, C), !.
simplify(add, Tree, number(0), Tree) :- !.
simplify(add, number(0), Tree, Tree) :- !.
simplify(multiply, Tree, number(1), Tree) :- !.
simplify(multiply, number(0), variable(_), number(0)) :- !.
simplify(Name, A, B, binary(Name, A, B)).

% Code

generate(Functions) --> [call(Main), stop], { memberchk(main-Main, Entries) }, functions(Functions, Entries).

functions([], _) --> [].
functions([function(Name, Parameters, Locals, Body)|Functions], Entries) -->
    { memberchk(Name-Entry, Entries),
      append(Parameters, Locals, Names),
      length(Parameters, Given),
      length(Names, Size)
    },
    [label(Entry), enter(Given, Size)],
    block_code(Body, scope(Names, Entries)),
    [push(0), return],
    functions(Functions, Entries).

block_code([], _) --> [].
block_code([Statement|Statements], Scope) --> code(Statement, Scope), block_code(Statements, Scope).

code(assign(Name, Value), Scope) --> code(Value, Scope), { slot(Scope, Name, Slot) }, [store(Slot)].
code(return(Value), Scope) --> code(Value, Scope), [return].
code(print(Value), Scope) --> code(Value, Scope), [print].
code(if(Test, Then, Else), Scope) -->
    code(Test, Scope), [unless(Otherwise)],
    block_code(Then, Scope), [jump(End), label(Otherwise)],
    block_code(Else, Scope), [label(End)].
code(while(Test, Body), Scope) -->
    [label(Start)], code(Test, Scope), [unless(End)],
    block_code(Body, Scope), [jump(Start), label(End)].
code(number(N), _) --> [push(N)].
code(variable(Name), Scope) --> { slot(Scope, Name, Slot) }, [load(Slot)].
code(binary(Name, A, B), Scope) --> code(A, Scope), code(B, Scope), [operate(Name)].
code(call(Name, Arguments), Scope) -->
    { Scope = scope(_, Entries), memberchk(Name-Entry, Entries) },
    block_code(Arguments, Scope), [call(Entry)].

slot(scope(Names, _), Name, Slot) :- once(nth1(Slot, Names, Name)).

peephole([], []).
peephole([First|Rest], Code) :-
    (   shorter([First|Rest], Shorter)
    ->  peephole(Shorter, Code)
    ;   Code = [First|Later],
        peephole(Rest, Later)
    ).

shorter([jump(A), label(B)|Rest], [label(B)|Rest]) :- A == B.
shorter([return, Dead|Rest], [return|Rest]) :- Dead \= label(_).
shorter([push(N), operate(Name)|Rest], [operate(Name, N)|Rest]).

assemble(Instructions, Code) :- place(Instructions, 1, Placed), Code =.. [code|Placed].

place([], _, []).
place([Instruction|Instructions], Address, Placed) :-
    (   Instruction = label(Address)
    ->  place(Instructions, Address, Placed)
    ;   Placed = [Instruction|Rest],
        Next is Address + 1,
        place(Instructions, Next, Rest)
    ).

% The machine. Its frame is an assoc from slots to values.

run(Code, Input, Output) :- empty_assoc(Frame), step(1, Code, [Input], Frame, [], Output).

step(Address, Code, Stack, Frame, Calls, Output) :-
    arg(Address, Code, Instruction),
    Next is Address + 1,
    execute(Instruction, Next, Code, Stack, Frame, Calls, Output).

execute(stop, _, _, _, _, _, []).
execute(push(N), Next, Code, Stack, Frame, Calls, Output) :-
    step(Next, Code, [N|Stack], Frame, Calls, Output).
execute(load(Slot), Next, Code, Stack, Frame, Calls, Output) :-
    get_assoc(Slot, Frame, N),
    step(Next, Code, [N|Stack], Frame, Calls, Output).
execute(store(Slot), Next, Code, [N|Stack], Frame0, Calls, Output) :-
    put_assoc(Slot, Frame0, N, Frame),
    step(Next, Code, Stack, Frame, Calls, Output).
execute(operate(Name), Next, Code, [B, A|Stack], Frame, Calls, Output) :-
    operate(Name, A, B, C),
    step(Next, Code, [C|Stack], Frame, Calls, Output).
execute(operate(Name, B), Next, Code, [A|Stack], Frame, Calls, Output) :-
    operate(Name, A, B, C),
    step(Next, Code, [C|Stack], Frame, Calls, Output).
execute(jump(Target), _, Code, Stack, Frame, Calls, Output) :-
    step(Target, Code, Stack, Frame, Calls, Output).
execute(unless(Target), Next, Code, [N|Stack], Frame, Calls, Output) :-
    ( N =:= 0 -> Address = Target ; Address = Next ),
    step(Address, Code, Stack, Frame, Calls, Output).
execute(call(Target), Next, Code, Stack, Frame, Calls, Output) :-
    step(Target, Code, Stack, Frame, [Next-Frame|Calls], Output).
execute(enter(Given, Size), Next, Code, Stack0, _, Calls, Output) :-
    slots(Size, Given, Stack0, Stack, [], Pairs),
    list_to_assoc(Pairs, Frame),
    step(Next, Code, Stack, Frame, Calls, Output).
execute(return, _, Code, Stack, _, [Next-Frame|Calls], Output) :-
    step(Next, Code, Stack, Frame, Calls, Output).
execute(print, Next, Code, [N|Stack], Frame, Calls, [N|Output]) :-
    step(Next, Code, Stack, Frame, Calls, Output).

slots(0, _, Stack, Stack, Pairs, Pairs) :- !.
slots(Slot, Given, Stack0, Stack, Pairs0, Pairs) :-
    ( Slot > Given -> Value = 0, Stack1 = Stack0 ; Stack0 = [Value|Stack1] ),
    Earlier is Slot - 1,
    slots(Earlier, Given, Stack1, Stack, [Slot-Value|Pairs0], Pairs).

operate(add, A, B, C) :- C is A + B.
operate(subtract, A, B, C) :- C is A - B.
operate(multiply, A, B, C) :- C is A * B.
operate(divide, A, B, C) :- B =\= 0, C is A // B.
operate(remainder, A, B, C) :- B =\= 0, C is A mod B.
operate(equal, A, B, C) :- truth(A =:= B, C).
operate(unequal, A, B, C) :- truth(A =\= B, C).
operate(less, A, B, C) :- truth(A < B, C).
operate(at_most, A, B, C) :- truth(A =< B, C).
operate(greater, A, B, C) :- truth(A > B, C).
operate(at_least, A, B, C) :- truth(A >= B, C).
operate(and, A, B, C) :- truth((A =\= 0, B =\= 0), C).
operate(or, A, B, C) :- truth((A =\= 0 ; B =\= 0), C).

truth(Test, Value) :- ( call(Test) -> Value = 1 ; Value = 0 ).
