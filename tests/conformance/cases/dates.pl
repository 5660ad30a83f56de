case(date(S, Z), stamp_date_time(S, _, Z)) :-
    member(S, [0, 1.5, 951782400, -1.0e12, 1.0e12]),
    member(Z, ['UTC', -3600]).
case(local, (stamp_date_time(1.0e9, D, local), date_time_stamp(D, _))).
case(stamp(D), date_time_stamp(D, _)) :-
    member(D, [date(2000, 14, 35, 25, 0, 1.5, 0, -, -), date(2000, 1, 1), foo,
               date(-400, 0, 0, 0, 0, 0, 3600, _, _), date(2000, 1, 1, _, _, _, _, _, _)]).
case(formatted(T), format_time(atom(_), Template, T)) :-
    Template = '%a %A %b %B %c %C %d %D %e %f %3f %F %g %G %h %H %I %j %k %l %m %M %n %p %P %r %R \c
                %s %S %t %T %u %U %V %w %W %x %X %y %Y %z %:z %Z %+ %%',
    member(T, [1000000000.25, date(2020, 3, 4, 17, 6, 7.5, -3600, 'CET', false), date(2021, 1, 1)]).
case(parsed(T), parse_time(T, _, _)) :-
    member(T, ['2020-03-04', '2020-03-04T05:06:07Z', "2020-03-04T05:06:07+01:00", '2020-W10-3',
               'Wed, 04 Mar 2020 05:06:07 GMT', x]).
case(days, (day_of_the_week(date(2020, 3, 8), _), day_of_the_year(date(2020, 3, 4), _))).
case(fields, date_time_value(_, date(1, 2, 3, 4, 5, 6, 7, 8, 9), _)).
case(sleep_takes_its_time, \+ \+ (get_time(A), sleep(0.05), get_time(B), B - A >= 0.05)).
case(bad(G), G) :-
    member(G, [stamp_date_time(0, _, foo), stamp_date_time(a, _, 0), format_time(atom(_), '%q', 0),
               format_time(atom(_), '%Y', foo)]).
