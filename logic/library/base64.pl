% Base 64.

:- module(base64, [base64/2]).

%! base64(?Plain, ?Encoded) is det.
%  Encoded is the base 64 of the text Plain, whose characters are bytes.
base64(Plain, Encoded) :-
    (   nonvar(Plain)
    ->  '$to_base64'(Plain, iso_latin_1, Encoded)
    ;   '$from_base64'(Encoded, iso_latin_1, Plain)
    ).
