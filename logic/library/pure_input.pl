% Grammars over files and streams, which are read as the grammar asks for more.
%
% The unread end of a lazy list is a variable whose attribute is a block of the stream. A block
% reads its text once and keeps it, so backtracking needs no repositioning.

:- module(pure_input,
          [ lazy_list_character_count//1, lazy_list_location//1, phrase_from_file/2,
            phrase_from_file/3, phrase_from_stream/2, stream_to_lazy_list/2, syntax_error//1
          ]).

:- meta_predicate
    phrase_from_file(//, +),
    phrase_from_file(//, +, +),
    phrase_from_stream(//, +).

%! phrase_from_file(:Grammar, +File) is nondet.
%  Grammar describes the codes of the file.
phrase_from_file(Grammar, File) :- phrase_from_file(Grammar, File, []).

%! phrase_from_file(:Grammar, +File, +Options) is nondet.
%  Grammar describes the codes of the file, opened with the options of open/4.
phrase_from_file(Grammar, File, Options) :-
    setup_call_cleanup(open(File, read, Stream, Options),
                       phrase_from_stream(Grammar, Stream),
                       close(Stream)).

%! phrase_from_stream(:Grammar, +Stream) is nondet.
%  Grammar describes the codes that are left in the stream.
phrase_from_stream(Grammar, Stream) :-
    stream_to_lazy_list(Stream, Codes),
    phrase(Grammar, Codes).

%! stream_to_lazy_list(+Stream, -Codes) is det.
%  Codes is the codes that are left in the stream, read when they are needed.
stream_to_lazy_list(Stream, Codes) :-
    '$first_block'(Stream, Block),
    put_attr(Codes, pure_input, Block).

attr_unify_hook(Block, Value) :-
    '$block_codes'(Block, Codes, Tail, Next),
    (   Codes == Tail
    ->  Value = []
    ;   put_attr(Tail, pure_input, Next),
        Value = Codes
    ).

%! lazy_list_location(-Location)// is det.
%  Location is file(Name, Line, Column, Offset) or stream(Stream, Line, Column, Offset). In a list
%  that has been read to its end it is end_of_file-CodesLeft.
lazy_list_location(Location, Here, Here) :-
    already_read(Here, Codes, Tail),
    (   get_attr(Tail, pure_input, Block)
    ->  '$block_location'(Block, Codes, Location)
    ;   length(Codes, Left),
        Location = end_of_file-Left
    ).

%! lazy_list_character_count(-Offset)// is det.
%  Offset is the number of characters that come before this place.
lazy_list_character_count(Offset) -->
    lazy_list_location(Location),
    { arg(4, Location, Found) -> Offset = Found ; Offset = Location }.

%! syntax_error(+Message)//
%  Raise a syntax error at this place.
syntax_error(Message) -->
    lazy_list_location(Location),
    { throw(error(syntax_error(Message), Location)) }.

already_read(List, Codes, Tail) :-
    (   nonvar(List),
        List = [Code|Rest]
    ->  Codes = [Code|Later],
        already_read(Rest, Later, Tail)
    ;   Codes = [],
        Tail = List
    ).
