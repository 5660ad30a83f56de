% Time limits and alarms. An alarm belongs to the query that set it, and goes off at a call.

:- module(time,
          [ call_with_time_limit/2, alarm/3, alarm/4, alarm_at/3, alarm_at/4, remove_alarm/1,
            install_alarm/1, install_alarm/2, uninstall_alarm/1, current_alarm/4
          ]).

:- meta_predicate
    call_with_time_limit(+, 0), alarm(+, 0, -), alarm(+, 0, -, +), alarm_at(+, 0, -),
    alarm_at(+, 0, -, +), current_alarm(?, :, ?, ?).

%! call_with_time_limit(+Seconds, :Goal) is semidet.
%  Calls Goal once, and raises time_limit_exceeded in it if it takes longer.
call_with_time_limit(Seconds, Goal) :-
    (   Seconds > 0
    ->  setup_call_cleanup(alarm(Seconds, throw(time_limit_exceeded), Alarm),
                           once(Goal),
                           remove_alarm(Alarm))
    ;   throw(time_limit_exceeded)
    ).

%! alarm(+Seconds, :Goal, -Alarm, +Options) is det.
%  Has Goal run after so many seconds. With remove(true) the alarm is then forgotten; with
%  install(false) it waits for install_alarm/1.
alarm(Seconds, Goal, Alarm) :- '$alarm'(Seconds, Goal, false, Alarm).

alarm(Seconds, Goal, Alarm, Options) :-
    option(remove(Remove), Options, false),
    '$alarm'(Seconds, Goal, Remove, Alarm),
    ( option(install(false), Options) -> uninstall_alarm(Alarm) ; true ).

%! alarm_at(+Time, :Goal, -Alarm, +Options) is det.
%  As alarm/4, for a time stamp.
alarm_at(Time, Goal, Alarm) :- alarm_at(Time, Goal, Alarm, []).

alarm_at(Time, Goal, Alarm, Options) :-
    get_time(Now),
    Seconds is Time - Now,
    alarm(Seconds, Goal, Alarm, Options).

%! remove_alarm(+Alarm) is det.
%  Forgets an alarm.
remove_alarm(Alarm) :- '$remove_alarm'(Alarm).

%! install_alarm(+Alarm, +Seconds) is det.
%  Schedules an alarm again, for so many seconds from now or for the time that it had.
install_alarm(Alarm) :- '$set_alarm'(Alarm, scheduled).
install_alarm(Alarm, Seconds) :- '$move_alarm'(Alarm, Seconds), install_alarm(Alarm).

%! uninstall_alarm(+Alarm) is det.
%  Keeps an alarm from going off.
uninstall_alarm(Alarm) :- '$set_alarm'(Alarm, inactive).

%! current_alarm(?Time, :Goal, ?Alarm, ?Status) is nondet.
%  Alarm is set for Time, and is scheduled, inactive or done.
current_alarm(Time, Goal, Alarm, Status) :-
    '$alarms'(Alarms),
    member(Alarm, Alarms),
    '$alarm_state'(Alarm, Time, Goal, Status).
