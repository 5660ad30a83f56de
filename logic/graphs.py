"""Algorithms on small graphs of any hashable nodes."""

from collections.abc import Callable, Hashable, Iterable

FINISHED = 1 << 62


def strong_components[Node: Hashable](
    roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]]
) -> list[list[Node]]:
    """The strongly connected components that the roots reach, each after those that it reaches.

    A component lists its nodes in the order in which they were found.
    """
    lows: dict[Node, int] = {}
    stack: list[Node] = []
    components = []
    for root in roots:
        if root in lows:
            continue
        lows[root] = 0
        stack.append(root)
        path = [(root, 0, iter(successors(root)))]
        while path:
            node, place, others = path[-1]
            for other in others:
                if other not in lows:
                    lows[other] = len(stack)
                    path.append((other, len(stack), iter(successors(other))))
                    stack.append(other)
                    break
                lows[node] = min(lows[node], lows[other])
            else:
                path.pop()
                if lows[node] < place:
                    lows[path[-1][0]] = min(lows[path[-1][0]], lows[node])
                else:
                    components.append(stack[place:])
                    lows.update(dict.fromkeys(stack[place:], FINISHED))
                    del stack[place:]
    return components
