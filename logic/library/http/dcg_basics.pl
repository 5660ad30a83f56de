% library(dcg/basics), under its older name.

:- module(http_dcg_basics, []).

:- reexport(library(dcg/basics)).
