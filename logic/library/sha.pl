% SHA digests, as lists of bytes.

:- module(crypto_hash, [hash_atom/2, sha_hash/3]).

%! sha_hash(+Text, -Bytes, +Options) is det.
%  Bytes is the digest of Text. The options are those of crypto_data_hash/3, but sha1 is the default.
sha_hash(Text, Bytes, Options) :-
    merge_options(Options, [algorithm(sha1)], All),
    crypto_data_hash(Text, Hash, All),
    hex_bytes(Hash, Bytes).

%! hash_atom(+Bytes, -Hex) is det.
%  Hex is the digest Bytes in hexadecimal.
hash_atom(Bytes, Hex) :- hex_bytes(Hex, Bytes).
