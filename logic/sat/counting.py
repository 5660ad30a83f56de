"""Counting models without visiting them: branch, split into independent parts, and remember."""

from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator
from itertools import chain

from logic.engine.query import Budget
from logic.limits import allowed
from logic.sat.clauses import CNF

MOST_REMEMBERED = 5_000_000  # clauses, over all the parts in the cache

Clause = tuple[int, ...]
Part = frozenset[Clause]


def count_models(clauses: CNF, budget: Budget) -> int:
    """A branch asks for the count of a part by yielding it, so depth takes no recursion."""
    sets = (set(clause) for clause in clauses.clauses)
    useful = [tuple(sorted(each)) for each in sets if each.isdisjoint(-n for n in each)]
    cache: dict[Part, int] = {}
    remembered, most = 0, allowed(MOST_REMEMBERED)
    stack = [(Part(), _count_under(useful, clauses.size, []))]
    answer: int | None = None
    while True:
        try:
            part = stack[-1][1].send(answer)
        except StopIteration as result:
            part, answer = stack.pop()[0], int(result.value)
            if not stack:
                return answer
            remembered += len(part)
            if remembered > most:
                cache, remembered = {}, 0
            cache[part] = answer
            continue
        answer = cache.get(part)
        if answer is None:
            budget.steps -= 1
            budget.check()
            stack.append((part, _count_part(part)))


def _count_part(part: Part) -> Generator[Part, int | None, int]:
    """Of the commonest variables take the middle one, which cuts a chain in half."""
    uses = Counter(map(abs, chain.from_iterable(part)))
    most = max(uses.values())
    commonest = sorted(variable for variable, count in uses.items() if count == most)
    variable = commonest[len(commonest) // 2]
    if_true = yield from _count_under(part, len(uses), [variable])
    if_false = yield from _count_under(part, len(uses), [-variable])
    return if_true + if_false


def _count_under(
    clauses: Iterable[Clause], size: int, units: list[int]
) -> Generator[Part, int | None, int]:
    """The models over so many variables in which the units hold."""
    left = dict(enumerate(clauses))
    places: dict[int, list[int]] = defaultdict(list)
    for place, clause in left.items():
        if len(clause) < 2:
            if not clause:
                return 0
            units.append(clause[0])
        for literal in clause:
            places[literal].append(place)
    known: set[int] = set()
    for unit in units:
        if unit in known:
            continue
        known.add(unit)
        for place in places[unit]:
            left.pop(place, None)
        for place in places[-unit]:
            if place in left:
                clause = left[place] = tuple(literal for literal in left[place] if literal != -unit)
                if len(clause) < 2:
                    if not clause:
                        return 0
                    units.append(clause[0])
    total = 1 << size - len(known) - len(set(map(abs, chain.from_iterable(left.values()))))
    for part in sorted(_parts(left, places), key=len):
        total *= (yield part) or 0
        if not total:
            break
    return total


def _parts(left: dict[int, Clause], places: dict[int, list[int]]) -> Iterator[Part]:
    """Empty `left` into sets of clauses that share no variable."""
    while left:
        part = [left.popitem()[1]]
        for clause in part:
            for literal in clause:
                if literal in places:
                    linked = chain(places.pop(literal), places.pop(-literal, ()))
                    part += [left.pop(place) for place in linked if place in left]
        yield Part(part)
