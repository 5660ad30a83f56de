% Stream positions, the prompt, and waiting.

:- module('$streams', [current_stream/3, prompt/2, sleep/1, stream_position_data/3]).

%! stream_position_data(?Field, +Position, ?Value) is nondet.
%  Value is the `char_count`, `line_count`, `line_position` or `byte_count` of a stream position.
stream_position_data(char_count, '$stream_position'(Count, _, _, _), Count).
stream_position_data(line_count, '$stream_position'(_, Line, _, _), Line).
stream_position_data(line_position, '$stream_position'(_, _, Column, _), Column).
stream_position_data(byte_count, '$stream_position'(_, _, _, Count), Count).

%! current_stream(?Object, ?Mode, ?Stream) is nondet.
%  Stream is open to `read` or `write` the file or descriptor Object.
current_stream(Object, Mode, Stream) :-
    stream_property(Stream, mode(Opened)),
    (   Opened == read
    ->  Mode = read
    ;   Mode = write
    ),
    (   stream_property(Stream, file_name(Name))
    ->  Object = Name
    ;   stream_property(Stream, file_no(Number))
    ->  Object = Number
    ;   Object = []
    ).

%! prompt(-Old, +New) is det.
%  Change the prompt that is written when a line is read from the terminal.
prompt(Old, New) :- '$prompt'(Old), '$set_prompt'(New).

%! sleep(+Seconds) is det.
%  Wait. Time limits and Ctrl-C still hold.
sleep(Seconds) :-
    '$wake_time'(Seconds, Until),
    flush_output,
    repeat,
    '$nap'(Until),
    !.
