"""The `Automaton` class: users' states and symbols around a numbered graph."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from logic.automata import constructions, facts
from logic.automata.errors import AutomatonError
from logic.automata.graph import NO_SYMBOL, Graph
from logic.automata.minimal import minimal
from logic.automata.picture import draw
from logic.automata.reading import Reader, accepted_words, accepting_run
from logic.automata.symbols import EMPTY, OTHER, example, in_order
from logic.diagram import Diagram
from logic.syntax.layout import portray_clause
from logic.syntax.terms import Term

if TYPE_CHECKING:
    from logic.api.knowledge_base import KnowledgeBase

Transition = tuple[Any, Any, Any]


class Automaton:
    """A finite automaton, deterministic or not. It never changes; operations give new ones.

    States and symbols are any hashable values. A transition is `(state, symbol, state)`, and the
    symbol `None` or `""` makes it an empty move. `alphabet` adds symbols that no transition uses.
    """

    def __init__(
        self,
        transitions: Iterable[Sequence[Any]],
        start: Hashable,
        finals: Iterable[Hashable],
        alphabet: Iterable[Hashable] = (),
    ) -> None:
        if isinstance(finals, str) or not isinstance(finals, Iterable):
            raise AutomatonError(f"finals must be a collection of states, such as [{finals!r}]")
        triples = [checked_transition(triple) for triple in transitions]
        symbols = in_order(proper_symbols([*(symbol for _, symbol, _ in triples), *alphabet]))
        columns = {symbol: column for column, symbol in enumerate(symbols)}
        numbers = {checked("start state", start): 0}
        moves = [
            (
                numbers.setdefault(source, len(numbers)),
                columns.get(symbol, NO_SYMBOL),
                numbers.setdefault(target, len(numbers)),
            )
            for source, symbol, target in triples
        ]
        ends = [numbers.setdefault(checked("final state", s), len(numbers)) for s in finals]
        graph = Graph.of_moves(moves, len(numbers), ends, len(columns))
        self._fill(graph, columns, list(numbers).copy)

    def _fill(
        self, graph: Graph, columns: dict[Any, int], names: Callable[[], Sequence[Any]] | None
    ) -> None:
        self._graph = graph
        self._columns = columns
        # Naming a million subsets costs more than finding them, so it waits until it is wanted.
        self._make_names = names
        self._idle_readers: list[Reader] = []

    @classmethod
    def _of(
        cls, graph: Graph, columns: dict[Any, int], names: Callable[[], Sequence[Any]] | None = None
    ) -> Automaton:
        automaton = cls.__new__(cls)
        automaton._fill(graph, columns, names)
        return automaton

    @classmethod
    def from_regex(cls, text: str) -> Automaton:
        """The words that `re.fullmatch(text, word, re.ASCII)` matches."""
        from logic.automata.regex import translate

        if not isinstance(text, str):
            raise AutomatonError(f"a regular expression must be a str, not {type(text).__name__}")
        return cls._of(*translate(str(text)))

    @classmethod
    def from_word(cls, word: Iterable[Hashable]) -> Automaton:
        """Accepts this word alone. State n has read n symbols."""
        transitions = [(n, symbol, n + 1) for n, symbol in enumerate(word)]
        return cls(transitions, 0, [len(transitions)])

    @classmethod
    def from_facts(
        cls,
        kb: KnowledgeBase,
        transition: str = "transition",
        start: str = "start",
        final: str = "final",
    ) -> Automaton:
        """From the solutions of the predicates so named, of arity 3, 1 and 1."""

        def solutions(name: str, arity: int) -> list[Any]:
            goal = "length(Row, N), Goal =.. [Name|Row], call(Goal)"
            rows = []
            for answer in kb.query(f"{goal}, term_variables(Row, Free)", Name=name, N=arity):
                if answer["Free"]:
                    raise AutomatonError(f"{name}/{arity} has a solution with an unbound variable")
                rows.append(answer["Row"] if arity > 1 else answer["Row"][0])
            return rows

        starts = solutions(start, 1)
        if len(starts) != 1:
            raise AutomatonError(f"{start}/1 must give one start state, but gives {len(starts)}")
        parts = solutions(transition, 3), starts[0], solutions(final, 1)
        return cls(*facts.arguments(*parts, facts.natural))

    def to_facts(
        self, transition: str = "transition", start: str = "start", final: str = "final"
    ) -> str:
        """Prolog source that `from_facts` reads back. Tuples and sets become lists."""
        declared = [Term("/", start, 1), Term("/", final, 1), Term("/", transition, 3)]
        declarations = [Term(":-", Term("dynamic", indicator)) for indicator in declared]
        clauses = facts.facts(self, transition, start, final)
        return "".join(map(portray_clause, [*declarations, *clauses]))

    @cached_property
    def _names(self) -> Sequence[Any]:
        return self._make_names() if self._make_names else range(self._graph.size)

    @cached_property
    def states(self) -> frozenset[Any]:
        return frozenset(self._names)

    @property
    def start(self) -> Any:
        return self._names[0]

    @cached_property
    def finals(self) -> frozenset[Any]:
        return frozenset(self._names[state] for state in self._graph.finals)

    @cached_property
    def alphabet(self) -> tuple[Any, ...]:
        return tuple(self._columns)

    @cached_property
    def transitions(self) -> tuple[Transition, ...]:
        symbols: dict[int, list[Any]] = {NO_SYMBOL: [EMPTY]}
        for symbol, column in self._columns.items():
            symbols.setdefault(column, []).append(symbol)
        return tuple(
            (self._names[source], symbol, self._names[target])
            for source, column, target in self._graph.moves()
            for symbol in symbols[column]
        )

    @cached_property
    def is_deterministic(self) -> bool:
        """Whether there is no empty move, and no state has two moves for one symbol."""
        return NO_SYMBOL not in self._graph.columns and all(
            first[:2] != second[:2] for first, second in pairwise(self._graph.moves())
        )

    def accepts(self, word: Iterable[Any]) -> bool:
        """Whether a string, or any other iterable of symbols, is in the language."""
        reader = self._take_reader()
        accepted = reader.accepts(word)
        self._idle_readers.append(reader)
        return accepted

    __contains__ = accepts

    def _take_reader(self) -> Reader:
        """A reader serves one word at a time, so each thread takes its own."""
        try:
            return self._idle_readers.pop()
        except IndexError:
            return Reader(self._graph, self._columns)

    def run(self, word: Iterable[Any]) -> list[Transition] | None:
        """The transitions of a shortest accepting run, or `None` if the word is rejected."""
        symbols = list(word)
        moves = accepting_run(self._graph, self._take_reader().numbered(symbols))
        if moves is None:
            return None
        unread = iter(symbols)
        return [
            (self._names[source], EMPTY if column == NO_SYMBOL else next(unread), self._names[to])
            for source, column, to in moves
        ]

    def words(self, length: int | None = None) -> Iterator[tuple[Any, ...]]:
        """Each accepted word once, shortest first and then alphabetically; or those of a length."""
        columns = {example(s, self._columns): column for s, column in self._columns.items()}
        return accepted_words(self._graph, columns, length)

    def is_empty(self) -> bool:
        """Whether no word is accepted."""
        return self._graph.reachable([0]).isdisjoint(self._graph.finals)

    def determinize(self) -> Automaton:
        """The complete deterministic automaton whose states are frozensets of this one's."""
        graph, subsets = constructions.deterministic(self._graph)

        def names() -> list[frozenset[Any]]:
            name = self._names.__getitem__
            return [frozenset(map(name, subsets.members(subset))) for subset in range(graph.size)]

        return self._of(graph, self._columns, names)

    def minimize(self) -> Automaton:
        """The smallest complete deterministic automaton, its states numbered breadth-first."""
        return self._of(minimal(constructions.deterministic(self._graph)[0]), self._columns)

    def trim(self) -> Automaton:
        """Without the states that are on no accepting run. The start always stays."""
        graph = self._graph
        useful = graph.reachable([0]) & graph.reversed().reachable(graph.finals)
        numbers = {state: number for number, state in enumerate(sorted(useful | {0}))}
        moves = [
            (numbers[source], column, numbers[target])
            for source, column, target in graph.moves()
            if source in useful and target in useful
        ]
        finals = (numbers[state] for state in graph.finals if state in useful)
        trimmed = Graph.of_moves(moves, len(numbers), finals, graph.width)
        return self._of(trimmed, self._columns, lambda: [self._names[state] for state in numbers])

    def complement(self, alphabet: Iterable[Hashable] = ()) -> Automaton:
        """The rejected words over this automaton's alphabet and any further symbols given."""
        columns = self._columns_over(proper_symbols(alphabet))
        widened = self._graph._replace(width=max(columns.values(), default=-1) + 1)
        graph = constructions.deterministic(widened)[0]
        flipped = bytes(not accepts for accepts in graph.accepting)
        return self._of(graph._replace(accepting=flipped), columns)

    def _columns_over(self, symbols: Iterable[Any]) -> dict[Any, int]:
        """Columns for a larger alphabet. A new symbol has that of `OTHER`, or one without moves."""
        foreign = self._columns.get(OTHER, self._graph.width)
        return {s: self._columns.get(s, foreign) for s in in_order([*self._columns, *symbols])}

    def _paired_columns(self, other: Automaton) -> dict[Any, tuple[int, int]]:
        if not isinstance(other, Automaton):
            raise TypeError(f"expected an Automaton, not {type(other).__name__}")
        ours, theirs = self._columns_over(other._columns), other._columns_over(self._columns)
        return {symbol: (column, theirs[symbol]) for symbol, column in ours.items()}

    def product(self, other: Automaton) -> Automaton:
        """The words that both accept. Its states are pairs."""
        numbers: dict[tuple[int, int], int] = {}
        paired = self._paired_columns(other)
        columns = {s: numbers.setdefault(pair, len(numbers)) for s, pair in paired.items()}
        graph, pairs = constructions.product(self._graph, other._graph, list(numbers))
        return self._of(
            graph, columns, lambda: [(self._names[p], other._names[q]) for p, q in pairs]
        )

    def union(self, other: Automaton) -> Automaton:
        """The words that either accepts. Its states are 0, and `(1, p)` and `(2, q)` for theirs."""
        alphabet = self._paired_columns(other)
        transitions: list[Transition] = []
        for side, part in (1, self), (2, other):
            unnamed = [symbol for symbol in alphabet if symbol not in part._columns]
            transitions.append((0, EMPTY, (side, part.start)))
            transitions += [
                ((side, source), read, (side, target))
                for source, symbol, target in part.transitions
                for read in ([OTHER, *unnamed] if symbol is OTHER else [symbol])
            ]
        finals = [(1, state) for state in self.finals] + [(2, state) for state in other.finals]
        return Automaton(transitions, 0, finals, alphabet)

    def difference(self, other: Automaton) -> Automaton:
        """The words that this accepts and the other does not."""
        alphabet = self._paired_columns(other)
        return self.product(other.complement(alphabet))

    __and__, __or__, __sub__, __invert__ = product, union, difference, complement

    def counterexample(self, other: Automaton) -> tuple[Any, ...] | None:
        """A shortest word that just one of the two accepts, or `None` if they are equivalent."""
        paired = self._paired_columns(other)
        symbols: dict[tuple[int, int], Any] = {}
        for symbol, pair in paired.items():
            symbols.setdefault(pair, example(symbol, paired))
        word = constructions.difference(self._graph, other._graph, symbols)
        return None if word is None else tuple(symbols[pair] for pair in word)

    def equivalent(self, other: Automaton) -> bool:
        """Whether both accept the same words."""
        return self.counterexample(other) is None

    def diagram(self) -> Diagram:
        """The state diagram, for `.dot()`, `.svg()` or `.save(path)`."""
        return draw(self._names, self.finals, self.transitions, self.alphabet)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._of, (self._graph, self._columns, list(self._names).copy)

    def __repr__(self) -> str:
        return f"<Automaton: {self._graph.size} states, {len(self._columns)} symbols>"


def checked(role: str, value: Any) -> Any:
    try:
        hash(value)
    except TypeError:
        cure = "use a tuple for a list and a frozenset for a set"
        raise AutomatonError(f"the {role} {value!r} is not hashable: {cure}") from None
    return value


def proper_symbols(symbols: Iterable[Any]) -> Iterator[Any]:
    return (symbol for symbol in symbols if checked("symbol", symbol) not in (EMPTY, ""))


def checked_transition(triple: Sequence[Any]) -> Transition:
    try:
        source, symbol, target = triple
    except TypeError, ValueError:
        raise AutomatonError(f"a transition is (state, symbol, state), not {triple!r}") from None
    return checked("state", source), symbol, checked("state", target)
