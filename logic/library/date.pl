% Dates and times. Time stamps and format_time/3 are built in.

:- module(date,
          [date_time_value/3, day_of_the_week/2, day_of_the_year/2, parse_time/2, parse_time/3]).

%! date_time_value(?Key, +DateTime, ?Value) is nondet.
%  Value is the field Key of a date/9 term.
date_time_value(year, date(Year, _, _, _, _, _, _, _, _), Year).
date_time_value(month, date(_, Month, _, _, _, _, _, _, _), Month).
date_time_value(day, date(_, _, Day, _, _, _, _, _, _), Day).
date_time_value(hour, date(_, _, _, Hour, _, _, _, _, _), Hour).
date_time_value(minute, date(_, _, _, _, Minute, _, _, _, _), Minute).
date_time_value(second, date(_, _, _, _, _, Second, _, _, _), Second).
date_time_value(utc_offset, date(_, _, _, _, _, _, Offset, _, _), Offset).
date_time_value(time_zone, date(_, _, _, _, _, _, _, Zone, _), Zone) :- Zone \== (-).
date_time_value(daylight_saving, date(_, _, _, _, _, _, _, _, Saving), Saving) :- Saving \== (-).
date_time_value(date, date(Year, Month, Day, _, _, _, _, _, _), date(Year, Month, Day)).
date_time_value(time, date(_, _, _, Hour, Minute, Second, _, _, _), time(Hour, Minute, Second)).

%! day_of_the_week(+Date, -Day) is det.
%  Day is 1 if date(Year, Month, Day) is a Monday, and so on to 7.
day_of_the_week(Date, Day) :- field('%u', Date, Day).

%! day_of_the_year(+Date, -Day) is det.
%  Day is 1 if date(Year, Month, Day) is the first of January, and so on.
day_of_the_year(Date, Day) :- field('%j', Date, Day).

field(Directive, Date, Number) :-
    format_time(codes(Digits), Directive, Date),
    number_codes(Number, Digits).

%! parse_time(+Text, -Stamp) is semidet.
%  Text gives the time Stamp in one of the formats of parse_time/3.
parse_time(Text, Stamp) :- parse_time(Text, _, Stamp).

%! parse_time(+Text, ?Format, -Stamp) is semidet.
%  Text gives the time Stamp in the Format `iso_8601` or `rfc_1123`.
parse_time(Text, Format, Stamp) :- '$parse_time'(Text, Format-Stamp).
