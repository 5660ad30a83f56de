% Checking the types of arguments, and raising the standard errors.
%
% A program adds a type with a clause for error:has_type(Type, Value).

:- module(error,
          [ current_type/3, domain_error/2, existence_error/2, existence_error/3,
            instantiation_error/1, is_of_type/2, must_be/2, permission_error/3,
            representation_error/1, resource_error/1, syntax_error/1, type_error/2,
            uninstantiation_error/1
          ]).

:- multifile has_type/2.

%! type_error(+Type, +Culprit) is erroneous.
%  Raises a type error.
type_error(Type, Culprit) :- throw(error(type_error(Type, Culprit), _)).

%! domain_error(+Domain, +Culprit) is erroneous.
%  Raises a domain error: the type is right but the value is not.
domain_error(Domain, Culprit) :- throw(error(domain_error(Domain, Culprit), _)).

%! existence_error(+Kind, +Culprit) is erroneous.
%  Raises an existence error.
existence_error(Kind, Culprit) :- throw(error(existence_error(Kind, Culprit), _)).

%! existence_error(+Kind, +Culprit, +Collection) is erroneous.
%  Raises an existence error that says where Culprit was looked for.
existence_error(Kind, Culprit, In) :- throw(error(existence_error(Kind, Culprit, In), _)).

%! permission_error(+Action, +Kind, +Culprit) is erroneous.
%  Raises a permission error.
permission_error(Action, Kind, Culprit) :- throw(error(permission_error(Action, Kind, Culprit), _)).

%! instantiation_error(@Culprit) is erroneous.
%  Raises an instantiation error.
instantiation_error(_) :- throw(error(instantiation_error, _)).

%! uninstantiation_error(+Culprit) is erroneous.
%  Raises the error for an argument that should have been unbound.
uninstantiation_error(Culprit) :- throw(error(uninstantiation_error(Culprit), _)).

%! representation_error(+Limit) is erroneous.
%  Raises a representation error.
representation_error(Limit) :- throw(error(representation_error(Limit), _)).

%! resource_error(+Resource) is erroneous.
%  Raises a resource error.
resource_error(Resource) :- throw(error(resource_error(Resource), _)).

%! syntax_error(+Culprit) is erroneous.
%  Raises a syntax error.
syntax_error(Culprit) :- throw(error(syntax_error(Culprit), _)).

%! must_be(+Type, @Value) is det.
%  Value has Type, or else the fitting error is raised.
must_be(Type, Value) :-
    (   nonvar(Type), has_type(Type, Value)
    ->  true
    ;   var(Type)
    ->  instantiation_error(Type)
    ;   \+ clause(has_type(Type, _), _)
    ->  existence_error(type, Type)
    ;   reject(Type, Value)
    ).

reject(var, Value) :- !, uninstantiation_error(Value).
reject(cyclic, Value) :- !, domain_error(cyclic_term, Value).
reject(acyclic, Value) :- !, domain_error(acyclic_term, Value).
reject(chars, Value) :- !, reject(list(char), Value).
reject(codes, Value) :- !, reject(list(code), Value).
reject(list_or_partial_list, Value) :- !, type_error(list, Value).
reject(list, Value) :- is_of_type(list_or_partial_list, Value), !, instantiation_error(Value).
reject(list(Type), Value) :-
    is_of_type(list_or_partial_list, Value),
    !,
    must_be(list, Value),
    maplist(must_be(Type), Value).
reject(Type, Value) :-
    (   ( var(Value) ; needs_ground(Type), \+ ground(Value) )
    ->  instantiation_error(Value)
    ;   type_error(Type, Value)
    ).

needs_ground(ground).
needs_ground(oneof(_)).
needs_ground(rational).
needs_ground(stream).
needs_ground(string).
needs_ground(text).

%! is_of_type(+Type, @Value) is semidet.
%  Value has Type.
is_of_type(Type, Value) :-
    (   var(Type)
    ->  instantiation_error(Type)
    ;   has_type(Type, Value)
    ->  true
    ).

%! current_type(?Type, @Value, -Test) is nondet.
%  Type is a known type, and Test succeeds if Value has it.
current_type(Type, Value, Test) :- clause(has_type(Type, Value), Test).

has_type(any, _).
has_type(acyclic, X) :- acyclic_term(X).
has_type(atom, X) :- atom(X).
has_type(atomic, X) :- atomic(X).
has_type(between(Low, High), X) :- in_range(Low, High, X).
has_type(boolean, X) :- ( X == true -> true ; X == false ).
has_type(callable, X) :- callable(X).
has_type(char, X) :- atom(X), atom_length(X, 1).
has_type(chars, X) :- has_type(list(char), X).
has_type(code, X) :- integer(X), X >= 0, X =< 0x10ffff.
has_type(codes, X) :- has_type(list(code), X).
has_type(compound, X) :- compound(X).
has_type(constant, X) :- atomic(X).
has_type(cyclic, X) :- cyclic_term(X).
has_type(dict, _) :- fail.
has_type(encoding, X) :-
    atom(X),
    memberchk(X, [octet, ascii, iso_latin_1, text, utf8, unicode_be, unicode_le, wchar_t]).
has_type(float, X) :- float(X).
has_type(ground, X) :- ground(X).
has_type(integer, X) :- integer(X).
has_type(list, X) :- is_list(X).
has_type(list(Type), X) :- is_list(X), all_of_type(X, Type).
has_type(list_or_partial_list, X) :- '$skip_list'(_, X, End), ( var(End) -> true ; End == [] ).
has_type(negative_integer, X) :- integer(X), X < 0.
has_type(nonneg, X) :- integer(X), X >= 0.
has_type(nonvar, X) :- nonvar(X).
has_type(number, X) :- number(X).
has_type(oneof(Values), X) :- ground(X), \+ \+ memberchk(X, Values).
has_type(pair, X) :- nonvar(X), X = _-_.
has_type(positive_integer, X) :- integer(X), X > 0.
has_type(proper_list, X) :- is_list(X).
has_type(rational, X) :- rational(X).
has_type(stream, X) :- is_stream(X).
has_type(string, X) :- string(X).
has_type(symbol, X) :- atom(X).
has_type(text, X) :- once(( atom(X) ; string(X) ; has_type(chars, X) ; has_type(codes, X) )).
has_type(type, X) :- ground(X), \+ \+ clause(has_type(X, _), _).
has_type(var, X) :- var(X).

all_of_type([], _).
all_of_type([X|Xs], Type) :- is_of_type(Type, X), all_of_type(Xs, Type).

% Integer bounds ask for an integer, other bounds for any number.
in_range(Low, High, X) :-
    (   integer(Low), ( integer(High) ; High == inf ; High == infinite )
    ->  integer(X),
        between(Low, High, X)
    ;   number(X),
        X >= Low,
        X =< High
    ).
