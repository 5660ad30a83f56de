% Directed graphs, as ordered lists of pairs Vertex-Neighbours, with Neighbours an ordered set.

:- module(ugraphs,
          [ add_edges/3, add_vertices/3, complement/2, compose/3, connect_ugraph/3, del_edges/3,
            del_vertices/3, edges/2, neighbors/3, neighbours/3, reachable/3, top_sort/2,
            top_sort/3, transitive_closure/2, transpose_ugraph/2, ugraph_union/3, vertices/2,
            vertices_edges_to_ugraph/3
          ]).

%! vertices(+Graph, -Vertices) is det.
%  Vertices holds the vertices of Graph.
vertices(Graph, Vertices) :- pairs_keys(Graph, Vertices).

%! edges(+Graph, -Edges) is det.
%  Edges holds a pair From-To for each edge of Graph.
edges([], []).
edges([From-Targets|Graph], Edges) :- edges_from(Targets, From, Edges, Rest), edges(Graph, Rest).

edges_from([], _, Tail, Tail).
edges_from([To|Targets], From, [From-To|Edges], Tail) :- edges_from(Targets, From, Edges, Tail).

%! vertices_edges_to_ugraph(+Vertices, +Edges, -Graph) is det.
%  Graph has the From-To Edges, their ends, and Vertices.
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    sort(Edges, EdgeSet),
    ends(EdgeSet, Vertices, All),
    sort(All, VertexSet),
    gather(VertexSet, EdgeSet, Graph).

ends([], Tail, Tail).
ends([From-To|Edges], Tail, [From, To|Ends]) :- ends(Edges, Tail, Ends).

gather([], _, []).
gather([Vertex|Vertices], Edges, [Vertex-Targets|Graph]) :-
    targets(Edges, Vertex, Targets, Rest),
    gather(Vertices, Rest, Graph).

targets(Edges, Vertex, Targets, Rest) :-
    (   Edges = [From-To|Later], From == Vertex
    ->  Targets = [To|More],
        targets(Later, Vertex, More, Rest)
    ;   Targets = [],
        Rest = Edges
    ).

%! ugraph_union(+Graph1, +Graph2, -Graph) is det.
%  Graph has the vertices and edges of both.
ugraph_union([], Graph, Graph).
ugraph_union([Entry|Graph1], Graph2, Graph) :- united(Graph2, Entry, Graph1, Graph).

united([], Entry, Graph, [Entry|Graph]).
united([W-Ws|Graph2], V-Vs, Graph1, [Entry|Graph]) :-
    (   V @< W
    ->  Entry = V-Vs,
        united(Graph1, W-Ws, Graph2, Graph)
    ;   V @> W
    ->  Entry = W-Ws,
        united(Graph2, V-Vs, Graph1, Graph)
    ;   ord_union(Vs, Ws, Targets),
        Entry = V-Targets,
        ugraph_union(Graph1, Graph2, Graph)
    ).

%! add_vertices(+Graph0, +Vertices, -Graph) is det.
%  Graph is Graph0 with Vertices.
add_vertices(Graph0, Vertices, Graph) :-
    vertices_edges_to_ugraph(Vertices, [], Added),
    ugraph_union(Graph0, Added, Graph).

%! add_edges(+Graph0, +Edges, -Graph) is det.
%  Graph is Graph0 with the From-To Edges and their ends.
add_edges(Graph0, Edges, Graph) :-
    vertices_edges_to_ugraph([], Edges, Added),
    ugraph_union(Graph0, Added, Graph).

%! del_vertices(+Graph0, +Vertices, -Graph) is det.
%  Graph is Graph0 without Vertices and the edges that touch them.
del_vertices(Graph0, Vertices, Graph) :-
    vertices_edges_to_ugraph(Vertices, [], Entries),
    ord_list_to_assoc(Entries, Gone),
    surviving(Graph0, Gone, Graph).

surviving([], _, []).
surviving([Vertex-Targets0|Graph0], Gone, Graph) :-
    (   get_assoc(Vertex, Gone, _)
    ->  Graph = Rest
    ;   Graph = [Vertex-Targets|Rest],
        exclude(has_key(Gone), Targets0, Targets)
    ),
    surviving(Graph0, Gone, Rest).

has_key(Assoc, Key) :- get_assoc(Key, Assoc, _).

%! del_edges(+Graph0, +Edges, -Graph) is det.
%  Graph is Graph0 without the From-To Edges.
del_edges(Graph0, Edges, Graph) :-
    vertices_edges_to_ugraph([], Edges, Entries),
    ord_list_to_assoc(Entries, Gone),
    maplist(without_edges(Gone), Graph0, Graph).

without_edges(Gone, Vertex-Targets0, Vertex-Targets) :-
    (   get_assoc(Vertex, Gone, Unwanted)
    ->  ord_subtract(Targets0, Unwanted, Targets)
    ;   Targets = Targets0
    ).

%! transpose_ugraph(+Graph, -Transposed) is det.
%  Transposed is Graph with each edge turned round.
transpose_ugraph(Graph, Transposed) :-
    vertices(Graph, Vertices),
    edges(Graph, Edges),
    transpose_pairs(Edges, Turned),
    vertices_edges_to_ugraph(Vertices, Turned, Transposed).

%! neighbours(+Vertex, +Graph, -Neighbours) is semidet.
%  Neighbours holds the vertices that Vertex has an edge to.
neighbours(Vertex, [V-Targets|Graph], Neighbours) :-
    ( V == Vertex -> Neighbours = Targets ; neighbours(Vertex, Graph, Neighbours) ).

%! neighbors(+Vertex, +Graph, -Neighbours) is semidet.
%  The same as neighbours/3.
neighbors(Vertex, Graph, Neighbours) :- neighbours(Vertex, Graph, Neighbours).

%! complement(+Graph, -Complement) is det.
%  Complement has the edges between different vertices that Graph lacks.
complement(Graph, Complement) :-
    vertices(Graph, Vertices),
    maplist(missing_edges(Vertices), Graph, Complement).

missing_edges(Vertices, Vertex-Targets, Vertex-Missing) :-
    ord_add_element(Targets, Vertex, Present),
    ord_subtract(Vertices, Present, Missing).

%! compose(+First, +Second, -Graph) is det.
%  Graph has an edge for each edge of First that is followed by one of Second.
compose(First, Second, Graph) :-
    vertices(Second, Vertices),
    add_vertices(First, Vertices, Starts),
    list_to_assoc(Second, Steps),
    maplist(two_steps(Steps), Starts, Graph).

two_steps(Steps, Vertex-Middles, Vertex-Targets) :-
    convlist(value_in(Steps), Middles, Sets),
    ord_union(Sets, Targets).

value_in(Assoc, Key, Value) :- get_assoc(Key, Assoc, Value).

%! connect_ugraph(+Graph0, ?Start, -Graph) is semidet.
%  Graph is Graph0 with a new first vertex, Start, that has an edge to every other.
connect_ugraph([], 0, []).
connect_ugraph([First-Targets|Graph], Start, [Start-Vertices, First-Targets|Graph]) :-
    vertices([First-Targets|Graph], Vertices),
    ( number(First) -> Start is First - 1 ; Start = 0 ).

%! reachable(+Vertex, +Graph, -Vertices) is semidet.
%  Vertices holds Vertex and all that a path from it leads to.
reachable(Vertex, Graph, Vertices) :-
    maplist(unvisited, Graph, Entries),
    list_to_assoc(Entries, Index),
    explore([Vertex], Index, [], Found),
    sort(Found, Vertices).

unvisited(Vertex-Targets, Vertex-(Targets-_Visited)).

explore([], _, Found, Found).
explore([Vertex|Vertices], Index, Found0, Found) :-
    get_assoc(Vertex, Index, Targets-Visited),
    (   var(Visited)
    ->  Visited = true,
        append(Targets, Vertices, Open),
        explore(Open, Index, [Vertex|Found0], Found)
    ;   explore(Vertices, Index, Found0, Found)
    ).

% Numbers the vertices from 1. Argument N of Names is a vertex, and of Links its targets' numbers.
numbered(Graph, Numbers, Names, Links) :-
    pairs_keys_values(Graph, Vertices, TargetSets),
    foldl(number_vertex, Vertices, Numbers, Entries, 0, _),
    list_to_assoc(Entries, Index),
    maplist(maplist(value_in(Index)), TargetSets, LinkSets),
    compound_name_arguments(Names, names, Vertices),
    compound_name_arguments(Links, links, LinkSets).

number_vertex(Vertex, Number, Vertex-Number, Before, Number) :- Number is Before + 1.

zeros(Numbers, Array) :-
    maplist(zero, Numbers, Zeros),
    compound_name_arguments(Array, array, Zeros).

zero(_, 0).

%! transitive_closure(+Graph, -Closure) is det.
%  Closure has an edge for each path of Graph.
transitive_closure(Graph, Closure) :-
    pairs_keys_values(Graph, Vertices, TargetSets),
    ord_union(TargetSets, Targets),
    sort(Vertices, Listed),
    ord_subtract(Targets, Listed, Unlisted),
    gather(Unlisted, [], Sinks),
    append(Graph, Sinks, Whole),
    numbered(Whole, Numbers, Names, Links),
    zeros(Numbers, Marks),
    foldl(descendants(Names, Links, Marks), Vertices, Closure, 1, _).

descendants(Names, Links, Marks, Vertex, Vertex-Targets, Source, Next) :-
    arg(Source, Links, Children),
    descend(Children, Source, Names, Links, Marks, Found, []),
    sort(Found, Targets),
    Next is Source + 1.

% A vertex is marked with the number of the latest source that reached it.
descend([], _, _, _, _, Tail, Tail).
descend([N|Ns], Source, Names, Links, Marks, Found, Tail) :-
    arg(N, Marks, Mark),
    (   Mark == Source
    ->  Found = Rest
    ;   setarg(N, Marks, Source),
        arg(N, Names, Vertex),
        arg(N, Links, Children),
        Found = [Vertex|Below],
        descend(Children, Source, Names, Links, Marks, Below, Rest)
    ),
    descend(Ns, Source, Names, Links, Marks, Rest, Tail).

%! top_sort(+Graph, -Sorted) is semidet.
%  Sorted lists the vertices so that all edges lead forwards; fails if Graph has a cycle.
top_sort(Graph, Sorted) :- top_sort(Graph, [], Sorted).

%! top_sort(+Graph, ?Tail, -Sorted) is semidet.
%  As top_sort/2, with Sorted ending in Tail.
top_sort(Graph, Tail, Sorted) :-
    numbered(Graph, Numbers, Names, Links),
    zeros(Numbers, Incoming),
    compound_name_arguments(Links, _, LinkSets),
    maplist(maplist(count_edge(Incoming)), LinkSets),
    include(is_source(Incoming), Numbers, Sources),
    peel(Sources, Names, Links, Incoming, Order),
    same_length(Order, Graph),
    append(Order, Tail, Sorted).

count_edge(Incoming, N) :- arg(N, Incoming, Old), New is Old + 1, setarg(N, Incoming, New).

is_source(Incoming, N) :- arg(N, Incoming, 0).

peel([], _, _, _, []).
peel([N|Ready0], Names, Links, Incoming, [Vertex|Order]) :-
    arg(N, Names, Vertex),
    arg(N, Links, Children),
    foldl(drop_edge(Incoming), Children, Ready0, Ready),
    peel(Ready, Names, Links, Incoming, Order).

drop_edge(Incoming, N, Ready0, Ready) :-
    arg(N, Incoming, Old),
    New is Old - 1,
    setarg(N, Incoming, New),
    ( New =:= 0 -> Ready = [N|Ready0] ; Ready = Ready0 ).
