% Pure input, under its shorter name.

:- module(pio, []).

:- reexport(library(pure_input)).
