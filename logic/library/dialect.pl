% Programs that name their dialect.

:- module(dialect, [expects_dialect/1]).

%! expects_dialect(+Dialect) is det.
%  Dialect must be swi: no other is emulated.
expects_dialect(Dialect) :- must_be(oneof([swi]), Dialect).
