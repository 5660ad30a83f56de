"""One question about a road map, answered under several strategies and by a frontier of our own."""

from logic import BudgetExceeded, KnowledgeBase


class Shallowest(list):
    """Breadth-first, except that it prefers the newest of the nodes at one depth."""

    def add(self, nodes):
        self.extend(nodes)
        self.sort(key=lambda node: -node.depth)


kb = KnowledgeBase()
kb.consult("kb/roads.pl")
for strategy in ("dfs", "bfs", "iddfs", "astar", Shallowest):
    name = getattr(strategy, "__name__", strategy)
    try:
        answer = kb.once("route(tallahassee, miami, Cities)", strategy=strategy, steps=50_000)
        print(f"{name:10} {' - '.join(answer['Cities'])}, at a cost of {answer.cost}")
    except BudgetExceeded:
        print(f"{name:10} is still going round in circles")
