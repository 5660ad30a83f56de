% Text as UTF-8 bytes.

:- module(utf8, [utf8_codes//1]).

%! utf8_codes(?Codes)// is nondet.
%  The bytes are the UTF-8 form of Codes.
utf8_codes([Code|Codes]) --> ( { nonvar(Code) } -> encoded(Code) ; decoded(Code) ), !, utf8_codes(Codes).
utf8_codes([]) --> [].

encoded(Code) -->
    (   { Code < 0x80 }
    ->  [Code]
    ;   { More is (msb(Code) - 1) // 5, Lead is (0x3F80 >> More) /\ 0xFF \/ Code >> (6 * More) },
        [Lead], trail(More, Code)
    ).

trail(0, _) --> !.
trail(Count, Code) -->
    { More is Count - 1, Byte is 0x80 \/ (Code >> (6 * More) /\ 0x3F) }, [Byte], trail(More, Code).

decoded(Code) -->
    [Lead],
    (   { Lead < 0x80 }
    ->  { Code = Lead }
    ;   { between(0xC0, 0xFD, Lead), Bits is msb(0xFF xor Lead), More is 6 - Bits,
          High is Lead /\ (1 << Bits - 1) },
        gathered(More, High, Code)
    ).

gathered(0, Code, Code) --> !.
gathered(Count, High, Code) -->
    [Byte],
    { Byte >> 6 =:= 2, Next is High << 6 \/ (Byte /\ 0x3F), More is Count - 1 },
    gathered(More, Next, Code).
