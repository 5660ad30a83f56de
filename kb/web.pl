% Five pages and their links, for PageRank.
%
%   logic prob kb/web.pl

link(1, 2).
link(2, 5).
link(3, To) :- member(To, [1, 2, 4, 5]).
link(4, 3).
link(4, 5).
link(5, 4).
