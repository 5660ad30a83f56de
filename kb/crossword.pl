% A 3 by 3 crossword whose rows and columns are six different words.
%
%   logic query kb/crossword.pl "crossword(Across, Down)"

:- use_module(library(clpfd)).

%!  crossword(-Across, -Down) is nondet.
%   A slot is its word's number and then its letters, which it shares with the slots that cross it.
crossword(Across, Down) :-
    Rows = [[_,_,_], [_,_,_], [_,_,_]],
    transpose(Rows, Columns),
    append(Rows, Columns, Lines),
    maplist(slot, Numbers, Lines, Slots),
    words(Words),
    findall([Number|Letters], ( nth1(Number, Words, Word), atom_codes(Word, Letters) ), Dictionary),
    tuples_in(Slots, Dictionary),
    all_different(Numbers),
    label(Numbers),
    maplist(atom_codes, Across, Rows),
    maplist(atom_codes, Down, Columns).

slot(Number, Letters, [Number|Letters]).

words([add, age, aid, aim, air, are, arm, art, bad, bat, bee, boa, dim, ear, eel, eft, far, fat,
       lee, oaf, rat, tar, tie, toe]).
