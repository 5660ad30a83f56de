% Loading this library has no effect: maplist/2 and its kin need no expansion to be fast.

:- module(apply_macros, []).
