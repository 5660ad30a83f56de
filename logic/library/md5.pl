% MD5 digests.

:- module(md5, [md5_hash/3]).

%! md5_hash(+Text, -Hash, +Options) is det.
%  Hash is the digest of Text, in hexadecimal. The option is encoding(Name), utf8 by default.
md5_hash(Text, Hash, Options) :-
    option(encoding(Encoding), Options, utf8),
    '$digest'(md5, Text, Encoding, Hash).
