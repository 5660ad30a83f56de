% Which digit is this 3 x 5 bitmap, if each pixel is wrong one time in ten? A naive Bayes net.
%
%   logic query kb/digits.pl "recognize('111001111001110', Digits)"

:- use_module(library(probability)).

bitmap(0, '111101101101111').
bitmap(1, '010010010010010').
bitmap(2, '111001111100111').
bitmap(3, '111001111001111').
bitmap(4, '101101111001001').
bitmap(5, '111100111001111').

pixel(Bitmap, N, Bit) :- atom_chars(Bitmap, Chars), nth1(N, Chars, Char), atom_number(Char, Bit).

cpt(digit, [], Row) :- findall(Digit-1/6, bitmap(Digit, _), Row).
cpt(pixel(N), [digit=Digit], [Bit-0.9, Flipped-0.1]) :-
    bitmap(Digit, Bitmap),
    pixel(Bitmap, N, Bit),
    Flipped is 1 - Bit.

%!  recognize(+Bitmap, -Digits) is det.
%   Digits lists Digit-Probability.
recognize(Bitmap, Digits) :-
    findall(pixel(N)=Bit, pixel(Bitmap, N, Bit), Seen),
    bayes_net(Net),
    posterior(Net, digit, Seen, Digits).
