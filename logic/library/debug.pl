% Messages that are switched on by topic, and assertions.

:- module(debug,
          [ assertion/1, debug/1, debug/3, debug_message_context/1, debugging/1, debugging/2,
            list_debug_topics/0, list_debug_topics/1, nodebug/1
          ]).

:- meta_predicate assertion(0), debug(+, +, :).
:- dynamic topic/2, timestamps/1.      % topic(Topic, Streams) is off when there are no Streams
:- multifile prolog:assertion_failed/2.
:- dynamic prolog:assertion_failed/2.

%! debug(+Topic) is det.
%  Switches on the messages of Topic; `Topic > Where` sends them to a stream or file.
debug(Request) :-
    destination(Request, Topic, Where),
    ( var(Where) -> Stream = user_error ; stream_for(Where, Stream) ),
    change(Topic, with(Stream)).

%! nodebug(+Topic) is det.
%  Switches off the messages of Topic, or with `Topic > Stream` only those to Stream.
nodebug(Request) :-
    destination(Request, Topic, Stream),
    change(Topic, without(Stream)).

destination(Request, Topic, Where) :-
    ( nonvar(Request), Request = (Topic > Where) -> true ; Topic = Request ).

stream_for(Where, Stream) :-
    ( is_stream(Where) -> Stream = Where ; open(Where, append, Stream, [encoding(utf8)]) ).

change(Topic, How) :-
    findall(Topic-Streams, retract(topic(Topic, Streams)), Known),
    ( Known == [] -> Topics = [Topic-[]] ; Topics = Known ),
    forall(member(Each-Old, Topics), ( call(How, Old, New), assertz(topic(Each, New)) )).

with(Stream, Old, New) :- union(Old, [Stream], New).

without(Stream, Old, New) :- delete(Old, Stream, New).

%! debugging(?Topic) is nondet.
%  The messages of Topic are on.
debugging(Topic) :- topic(Topic, [_|_]).

%! debugging(?Topic, ?On) is nondet.
%  On is `true` or `false`, for a Topic that has been switched either way.
debugging(Topic, On) :-
    topic(Topic, Streams),
    ( Streams == [] -> On = false ; On = true ).

%! debug(+Topic, +Format, :Arguments) is det.
%  Prints a line as format/2 would, if the messages of Topic are on.
debug(Topic, Format, Arguments) :-
    (   topic(Topic, [First|Others])
    ->  forall(member(Stream, [First|Others]), debug_line(Stream, Format, Arguments))
    ;   true
    ).

debug_line(Stream, Format, Qualified) :-
    format(Stream, "~N% ", []),
    forall(timestamps(Layout), ( get_time(Now), format_time(Stream, Layout, Now), tab(Stream, 1) )),
    strip_module(Qualified, Module, Arguments),
    Module:format(Stream, Format, Arguments),
    nl(Stream),
    flush_output(Stream).

%! debug_message_context(+Change) is det.
%  With `+time` or `+time(Format)` each message shows the time, and with `-time` it does not.
debug_message_context(Change) :-
    (   Change = +time
    ->  debug_message_context(+time('%T.%3f'))
    ;   Change = +time(Layout)
    ->  retractall(timestamps(_)),
        assertz(timestamps(Layout))
    ;   ( Change = -time ; Change = -time(_) )
    ->  retractall(timestamps(_))
    ;   ( Change = +_ ; Change = -_ )
    ->  true
    ).

%! list_debug_topics is det.
%  Prints the known topics, and where their messages go.
list_debug_topics :- list_debug_topics([]).

%! list_debug_topics(+Options) is det.
%  As list_debug_topics/0, keeping to the topics that match active(Bool) and search(Text).
list_debug_topics(Options) :-
    option(active(On), Options, _),
    option(search(Text), Options, ''),
    forall(( debugging(Topic, On),
             format(atom(Name), "~p", [Topic]),
             once(sub_atom(Name, _, _, _, Text)),
             once(topic(Topic, Streams))
           ),
           format(user_error, "% ~w~t~30| ~w~t~37| ~p~n", [Name, On, Streams])).

%! assertion(:Goal) is det.
%  Goal has an answer, whose bindings are dropped; otherwise an error is printed and raised.
assertion(Goal) :-
    (   \+ \+ catch(Goal, Error, broken(Error, Goal))
    ->  true
    ;   broken(fail, Goal)
    ).

broken(Reason, Goal) :-
    (   passes_through(Reason)
    ->  throw(Reason)
    ;   prolog:assertion_failed(Reason, Goal)
    ->  true
    ;   format(user_error, "~NERROR: Assertion failed: ~p~n", [Goal]),
        throw(error(assertion_error(Reason, Goal), _))
    ).

passes_through(time_limit_exceeded).
passes_through('$aborted').
