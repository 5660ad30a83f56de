% Red-black trees that are changed in place, and keep their changes on backtracking.

:- module(nb_rbtrees,
          [nb_rb_get_node/3, nb_rb_insert/3, nb_rb_node_value/2, nb_rb_set_node_value/2]).

%! nb_rb_insert(!Tree, +Key, +Value) is det.
%  Adds copies of Key and Value to Tree, which was made by library(rbtrees).
nb_rb_insert(Tree, Key, Value) :-
    duplicate_term(Key-Value, NewKey-NewValue),
    rb_insert(Tree, NewKey, NewValue, t(_, Root)),
    lasting(Root, key(NewKey), Lasting),
    nb_linkarg(2, Tree, Lasting).

% The new nodes hold bindings that backtracking would undo, so they are built again from values.
% They are those on the way to Key, and their children.
lasting(Node, Key, New) :-
    Node =.. [Colour, Left, Other, Value, Right],
    (   Left == ''
    ->  New = Node
    ;   ( nonvar(Key), Key = key(K), K @=< Other -> ToLeft = Key ; true ),
        ( nonvar(Key), Key = key(K), K @>= Other -> ToRight = Key ; true ),
        (   var(Key)
        ->  NewLeft = Left, NewRight = Right
        ;   lasting(Left, ToLeft, NewLeft), lasting(Right, ToRight, NewRight)
        ),
        functor(New, Colour, 4),
        nb_linkarg(1, New, NewLeft), nb_linkarg(2, New, Other),
        nb_linkarg(3, New, Value), nb_linkarg(4, New, NewRight)
    ).

%! nb_rb_get_node(+Tree, +Key, -Node) is semidet.
%  Node holds Key, until the next insertion.
nb_rb_get_node(t(_, Root), Key, Node) :- found(Root, Key, Node).

found(Here, Key, Node) :-
    arg(1, Here, Left), Left \== '',
    arg(2, Here, Other),
    compare(Order, Key, Other),
    (   Order == (=) -> Node = Here
    ;   Order == (<) -> found(Left, Key, Node)
    ;   arg(4, Here, Right), found(Right, Key, Node)
    ).

%! nb_rb_node_value(+Node, -Value) is det.
%! nb_rb_set_node_value(!Node, +Value) is det.
%  Reads the value of Node, or sets it to a copy of Value.
nb_rb_node_value(Node, Value) :- arg(3, Node, Value).
nb_rb_set_node_value(Node, Value) :- nb_setarg(3, Node, Value).
