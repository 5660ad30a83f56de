% A job shop. A job's steps are done in order, and a machine does one step at a time.
%
%   logic query kb/jobshop.pl "schedule(_Tasks, Makespan)"

:- use_module(library(clpfd)).

job(axle, [lathe-5, mill-7, drill-3, press-6]).
job(bracket, [mill-4, lathe-6, press-5, drill-7]).
job(cam, [lathe-8, drill-6, press-3, mill-4]).
job(disc, [lathe-3, drill-8, mill-5, press-4]).
job(elbow, [mill-6, press-7, drill-4, lathe-5]).
job(flange, [mill-8, lathe-7, press-9, drill-6]).

%!  schedule(-Tasks, -Makespan) is semidet.
%   Tasks, each task(Job, Machine, Start, Duration), all end by Makespan, the least possible.
%   The search decides which of each two tasks on a machine goes first; the times then follow.
schedule(Tasks, Makespan) :-
    aggregate_all(sum(Time), ( job(_, Steps), member(_-Time, Steps) ), Horizon),
    Makespan in 0..Horizon,
    findall(Job-Steps, job(Job, Steps), Jobs),
    foldl(job_tasks(Makespan), Jobs, Tasks, []),
    phrase(orders(Tasks), Orders),
    maplist(arg(3), Tasks, Starts),
    append([Makespan|Orders], Starts, Variables),
    once(label(Variables)).

job_tasks(Makespan, Job-Steps) --> steps(Steps, Job, 0, Makespan).

steps([], _, Ready, Makespan) --> { Ready #=< Makespan }.
steps([Machine-Duration|Steps], Job, Ready, Makespan) -->
    [task(Job, Machine, Start, Duration)],
    { Start #>= Ready },
    steps(Steps, Job, Start + Duration, Makespan).

orders([]) --> [].
orders([Task|Tasks]) --> foldl(order(Task), Tasks), orders(Tasks).

order(task(_, Machine, Start, Duration), task(_, Other, Begin, Length)) -->
    (   { Machine == Other }
    ->  [IsFirst],
        { IsFirst #<==> Start + Duration #=< Begin, #\ IsFirst #<==> Begin + Length #=< Start }
    ;   []
    ).
