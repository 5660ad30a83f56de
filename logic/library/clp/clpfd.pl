% library(clpfd), under its full path.

:- module(clp_clpfd, []).

:- reexport(library(clpfd)).
