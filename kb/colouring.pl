% Colouring maps, so that neighbours differ.
%
%   logic query kb/colouring.pl "colouring(south, [green, yellow, blue], Map)" --limit 1

:- use_module(library(clpfd)).

%!  colouring(+Map, +Colours, -Pairs) is nondet.
%   Pairs has a Region-Colour for each region of the map: australia, south or usa.
colouring(Map, Colours, Pairs) :-
    regions(Map, Regions),
    pairs_keys_values(Numbered, Regions, Numbers),
    length(Colours, Count),
    Numbers ins 1..Count,
    findall(A-B, ( member(A, Regions), border(Map, A, B), memberchk(B, Regions) ), Borders),
    maplist(differ(Numbered), Borders),
    label(Numbers),
    maplist(colour(Colours), Numbered, Pairs).

differ(Numbered, A-B) :-
    memberchk(A-First, Numbered),
    memberchk(B-Second, Numbered),
    First #\= Second.

colour(Colours, Region-Number, Region-Colour) :- nth1(Number, Colours, Colour).

regions(australia, [wa, nt, sa, q, nsw, v, t]).
regions(south, [al, ar, de, fl, ga, ky, la, md, ms, nc, ok, sc, tn, tx, va, wv]).
regions(usa, States) :- setof(A, B^( border(usa, A, B) ; border(usa, B, A) ), States).

%!  border(+Map, ?Region, ?Neighbour) is nondet.
%   Each border is given once.
border(australia, A, B) :-
    member(A-B, [wa-nt, wa-sa, nt-sa, nt-q, sa-q, sa-nsw, sa-v, q-nsw, nsw-v]).
border(Map, A, B) :-
    Map \== australia,
    borders(A, Neighbours),
    member(B, Neighbours).

% The 48 contiguous states.
borders(al, [fl, ga, ms, tn]).
borders(ar, [la, mo, ms, ok, tn, tx]).
borders(az, [ca, nm, nv, ut]).
borders(ca, [nv, or]).
borders(co, [ks, ne, nm, ok, ut, wy]).
borders(ct, [ma, ny, ri]).
borders(de, [md, nj, pa]).
borders(fl, [ga]).
borders(ga, [nc, sc, tn]).
borders(ia, [il, mn, mo, ne, sd, wi]).
borders(id, [mt, nv, or, ut, wa, wy]).
borders(il, ['in', ky, mo, wi]).
borders('in', [ky, mi, oh]).
borders(ks, [mo, ne, ok]).
borders(ky, [mo, oh, tn, va, wv]).
borders(la, [ms, tx]).
borders(ma, [nh, ny, ri, vt]).
borders(md, [pa, va, wv]).
borders(me, [nh]).
borders(mi, [oh, wi]).
borders(mn, [nd, sd, wi]).
borders(mo, [ne, ok, tn]).
borders(ms, [tn]).
borders(mt, [nd, sd, wy]).
borders(nc, [sc, tn, va]).
borders(nd, [sd]).
borders(ne, [sd, wy]).
borders(nh, [vt]).
borders(nj, [ny, pa]).
borders(nm, [ok, tx]).
borders(nv, [or, ut]).
borders(ny, [pa, vt]).
borders(oh, [pa, wv]).
borders(ok, [tx]).
borders(or, [wa]).
borders(pa, [wv]).
borders(sd, [wy]).
borders(tn, [va]).
borders(ut, [wy]).
borders(va, [wv]).
