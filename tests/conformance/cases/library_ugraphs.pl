graph(G) :- between(1, 6, Seed), edges_of(Seed, Edges), vertices_edges_to_ugraph([0], Edges, G).

edges_of(Seed, Edges) :-
    findall(A-B, ( between(1, 8, I), A is I * Seed mod 7, B is (I * I + Seed) mod 9 ), Edges).

acyclic(G) :-
    between(1, 12, Seed),
    findall(A-B, ( between(1, 9, A), between(1, 9, B), A > B, (A*A + B*Seed) mod 4 =:= 0 ), Edges),
    vertices_edges_to_ugraph([5], Edges, G).

case(vertices_and_edges, (graph(G), vertices(G, _), edges(G, _))).
case(adding_vertices, (graph(G), add_vertices(G, [z, 3, a], _))).
case(deleting_vertices, (graph(G), del_vertices(G, [3, 1, z], _))).
case(adding_edges, (graph(G), add_edges(G, [1-z, y-2, 0-1], _))).
case(deleting_edges, (graph(G), edges_of(2, Es), del_edges(G, Es, _))).
case(transposing, (graph(G), transpose_ugraph(G, _))).
case(neighbours, (graph(G), neighbours(2, G, _), neighbors(0, G, _))).
case(neighbours_of_a_stranger, neighbours(z, [a-[]], _)).
case(complement, (graph(G), complement(G, _))).
case(composition, (graph(G), graph(H), compose(G, H, _))).
case(union, (graph(G), graph(H), ugraph_union(G, H, _))).
case(connecting, (member(G, [[], [a-[b], b-[]], [5-[]]]), connect_ugraph(G, _, _))).
case(reachable, (graph(G), between(0, 4, V), reachable(V, G, _))).
case(closure, (graph(G), transitive_closure(G, _))).
case(closure_with_an_unlisted_vertex, transitive_closure([a-[b], b-[c]], _)).
case(topological_order, (acyclic(G), top_sort(G, _))).
case(topological_order_with_a_tail, top_sort([a-[b], b-[]], _, _)).
case(a_cycle_has_no_order, top_sort([a-[b], b-[a]], _)).
