% Who may read what, by tabled rules over groups that contain each other.
%
%   logic query kb/access.pl "may_read(Who, payroll)"
%   logic query kb/access.pl "retract(member_of(ana, finance)), may_read(Who, payroll)"
%   logic query kb/access.pl "distance(ana, Group, Steps)"
%   logic why kb/access.pl "may_read(ana, handbook)"

:- table belongs/2, barred/2, may_read/2, distance(_, _, min).
:- dynamic member_of/2, grant/2, ban/2.

% Left recursion round a cycle: without its table this would never end.
belongs(Member, Group) :- belongs(Member, Inner), member_of(Inner, Group).
belongs(Member, Group) :- member_of(Member, Group).

barred(User, File) :- belongs(User, Group), ban(Group, File).

may_read(User, File) :-
    user(User),
    belongs(User, Group),
    grant(Group, File),
    tnot(barred(User, File)).

% The fewest memberships that lead to a group.
distance(Member, Group, 1) :- member_of(Member, Group).
distance(Member, Group, Steps) :-
    distance(Member, Inner, Before),
    member_of(Inner, Group),
    Steps is Before + 1.

user(ana).
user(ben).
user(cy).

member_of(ana, finance).
member_of(ben, audit).
member_of(cy, audit).
member_of(cy, contractors).
member_of(finance, audit).
member_of(audit, finance).
member_of(finance, staff).

grant(finance, payroll).
grant(staff, handbook).

ban(contractors, payroll).
