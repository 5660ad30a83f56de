% The terminal.

:- module(tty, [tty_clear/0]).

%! tty_clear is det.
%  Clears the screen, if the output is a terminal.
tty_clear :-
    ( stream_property(user_output, tty(true)) -> format(user_output, "\e[H\e[2J", []) ; true ).
