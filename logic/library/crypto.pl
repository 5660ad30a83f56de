% Digests of text. The ciphers and signatures of SWI-Prolog's library are left out.

:- module(crypto, [crypto_data_hash/3, hex_bytes/2]).

%! crypto_data_hash(+Text, -Hash, +Options) is det.
%  Hash is the digest of Text, in hexadecimal. The options are algorithm(Name), sha256 by default,
%  and encoding(Name), utf8 by default.
crypto_data_hash(Text, Hash, Options) :-
    ( option(hmac(_), Options) -> domain_error(crypto_option, hmac) ; true ),
    option(algorithm(Algorithm), Options, sha256),
    ( var(Algorithm) -> Algorithm = sha256 ; true ),
    option(encoding(Encoding), Options, utf8),
    '$digest'(Algorithm, Text, Encoding, Hash).

%! hex_bytes(?Hex, ?Bytes) is det.
%  Hex has two hexadecimal digits for each of Bytes.
hex_bytes(Hex, Bytes) :-
    (   ground(Hex)
    ->  text_to_string(Hex, String), string_chars(String, Digits),
        ( bytes(Digits, Found) -> Bytes = Found ; domain_error(hex_encoding, Hex) )
    ;   must_be(list(between(0, 255)), Bytes),
        with_output_to(atom(Hex), forall(member(Byte, Bytes), format("~|~`0t~16r~2+", [Byte])))
    ).

bytes([], []).
bytes([High, Low|Digits], [Byte|Bytes]) :-
    char_type(High, xdigit(Sixteens)), char_type(Low, xdigit(Ones)),
    Byte is 16 * Sixteens + Ones,
    bytes(Digits, Bytes).
