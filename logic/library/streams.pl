% Capturing the standard streams.

:- module(streams, [with_output_to/3]).

:- meta_predicate with_output_to(?, 0, +).

%! with_output_to(+Sink, :Goal, +Options) is semidet.
%  As with_output_to/2. The option capture(Aliases) adds `user_output` or `user_error`, and
%  color(true) keeps the colours of ansi_format/3.
with_output_to(Sink, Goal, Options) :-
    option(capture(Aliases), Options, []),
    must_be(list(oneof([user_output, user_error])), Aliases),
    option(color(Colour), Options, false),
    with_output_to(Sink, ( set_stream(current_output, tty(Colour)), capturing(Aliases, Goal) )).

capturing([], Goal) :- once(Goal).
capturing([Alias|Aliases], Goal) :-
    once(stream_property(Earlier, alias(Alias))),
    setup_call_cleanup(set_stream(current_output, alias(Alias)),
                       capturing(Aliases, Goal),
                       set_stream(Earlier, alias(Alias))).
