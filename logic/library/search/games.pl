% Games of two sides: part of library(search).
%
% call(Move, State, Next) gives the moves, and has no answer once the game is over. There, and where
% the search stops short, call(Score, State, Value) gives the value for the side to move.

:- module(search_games, [best_move/6, best_move/7, play/3]).

:- use_module(library(search/handles)).
:- use_module(library(support/options)).

:- meta_predicate best_move(2, 2, +, +, -, -), best_move(2, 2, +, +, -, -, :), play(3, 2, :).

%! best_move(:Move, :Score, +State, +Depth, -Next, -Value) is semidet.
%  Next is the first of the best moves, by alpha-beta to Depth moves, which may be inf. Fails if
%  there is no move.
best_move(Move, Score, State, Depth, Next, Value) :-
    best_move(Move, Score, State, Depth, Next, Value, []).

%! best_move(:Move, :Score, +State, +Depth, -Next, -Value, :Options) is semidet.
%  The options are strategy(+Name), order(:Rank), table(+Boolean), move_time(+Seconds),
%  chance(:Outcome), player(:Player) and statistics(-List).
best_move(Move, Score, State, Depth, Next, Value, Options) :-
    must_be(nonvar, State),
    ( ( Depth == inf ; Depth == infinite ) -> true ; must_be(positive_integer, Depth) ),
    option_pairs(Options,
                 [ strategy-oneof([alphabeta, minimax, expectimax]), order-closure,
                   (table)-boolean, move_time-between(0.0, inf), chance-closure, player-closure,
                   statistics-output
                 ], Settings),
    once(result('$open_game'(State, [move-Move, score-Score, depth-Depth|Settings]), Found)),
    Found = Next-(Value-Statistics),
    report(statistics(Statistics), Options).

%! play(:Move, :Score, :Options) is det.
%  Plays against the user, who types the Name of a move of call(Move, State, Name, Next). The
%  options are start(+State), show(:Show), first(+Who), which is user or computer, depth(+Depth),
%  and those of best_move/7 but for chance and player.
play(Move, Score, Module:Options) :-
    must_be(list, Options),
    ( select(start(Start), Options, Options1) -> true ; existence_error(option, start) ),
    select_option(show(Show), Options1, Options2, print),
    select_option(first(First), Options2, Options3, user),
    select_option(depth(Depth), Options3, Search, inf),
    must_be(oneof([user, computer]), First),
    turn(First, Start, game(Move, Score, Module:Show, Depth, Module:Search)).

turn(Side, State, Game) :-
    Game = game(Move, Score, Show, _, _),
    findall(Name-Next, call(Move, State, Name, Next), Moves),
    ( ( Side == user ; Moves == [] ) -> nl, once(call(Show, State)), nl ; true ),
    (   Moves == []
    ->  once(call(Score, State, Value)),
        verdict(Side, Value)
    ;   choose(Side, State, Game, Moves, Chosen)
    ->  opponent(Side, Other),
        turn(Other, Chosen, Game)
    ;   true
    ).

opponent(user, computer).
opponent(computer, user).

choose(user, _, _, Moves, Next) :-
    ask(Moves, Next).
choose(computer, State, game(Move, Score, _, Depth, Options), Moves, Next) :-
    best_move(unnamed(Move), Score, State, Depth, Next, _, Options),
    member(Name-Same, Moves),
    Same =@= Next,
    format("I play ~w.~n", [Name]).

unnamed(Move, State, Next) :- call(Move, State, _, Next).

% Fails if the user gives up.
ask(Moves, Next) :-
    pairs_keys(Moves, Names),
    msort(Names, Sorted),
    format("Your move, one of ~w, or quit: ", [Sorted]),
    flush_output,
    current_input(Input),
    setup_call_cleanup(prompt(Prompt, ''),
                       read_line_to_string(Input, Line),
                       prompt(_, Prompt)),
    (   Line == end_of_file
    ->  nl, fail
    ;   bare(Line, Typed),
        (   member(Name-Next, Moves), bare(Name, Typed)
        ->  true
        ;   \+ memberchk(Typed, ["q", "quit"]),
            format("That is not a move.~n"),
            ask(Moves, Next)
        )
    ).

bare(Term, Bare) :-
    format(string(Text), "~w", [Term]),
    string_lower(Text, Lower),
    split_string(Lower, "", " \t\r.", [Bare]).

verdict(Side, Value) :-
    (   Value =:= 0
    ->  format("A draw.~n")
    ;   ( Value > 0 -> Side == user ; Side == computer )
    ->  format("You win.~n")
    ;   format("I win.~n")
    ).
