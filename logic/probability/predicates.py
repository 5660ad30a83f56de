"""The builtins behind library(probability)."""

from typing import Any

from logic import probability
from logic.bridge import FILE, served
from logic.engine.errors import domain_error, type_error
from logic.engine.foreign import ATOM, ITEMS, MACHINE, OUT, TERM, builtin, host_builtin
from logic.probability.bridge import facts_in, options_of, seeded
from logic.probability.checks import plain_list
from logic.probability.facts import from_pairs, pairs, to_name, to_term
from logic.syntax.terms import Term, is_compound

CLASSES = {
    "bayes_net": "BayesNet",
    "joint_table": "Joint",
    "markov_chain": "MarkovChain",
    "hmm": "HMM",
}


def model_of(*kinds: str) -> Any:
    """The kind of argument for one of these models. No class is imported just to be asked about."""

    def checked(_: Any, value: Any) -> Any:
        names = {
            kind.__name__ for kind in type(value).__mro__ if kind.__module__.startswith("logic.")
        }
        if names.isdisjoint(CLASSES[kind] for kind in kinds):
            raise type_error(kinds[0], value)
        return value

    return TERM.refined(kinds[0], checked)


NET = model_of("bayes_net")
VARIABLES = model_of("bayes_net", "joint_table")
CHAIN, HMM = model_of("markov_chain"), model_of("hmm")
MODEL = model_of(*CLASSES)


def _evidence(term: Any) -> Any:
    return from_pairs(term, "=", "Variable=State")


def _names(term: Any) -> list[Any]:
    """A list of names, or one alone."""
    return list(to_name(term if type(term) is list else [term]))


def _start(term: Any) -> Any:
    if type(term) is list and term and all(is_compound(item, "-", 2) for item in term):
        return from_pairs(term, "-", "State-Probability")
    return to_name(term)


def _observations(terms: list[Any]) -> list[Any]:
    return [None if term == "?" else to_name(term) for term in terms]


@builtin("$probability_model", MACHINE, ATOM, ATOM, ITEMS, OUT)
@served
def model(machine: Any, kind: str, module: str, options: list[Any]) -> Any:
    """Model is the one of this kind that Module states."""
    if kind not in CLASSES:
        raise domain_error("model_kind", kind)
    chosen = {name: value == "true" for name, value in options_of(options, "normalize").items()}
    return getattr(probability, CLASSES[kind]).from_facts(facts_in(machine, module), **chosen)


@builtin("$model_facts", MODEL, OUT)
def model_facts(model: Any) -> Any:
    """Facts state Model."""
    return model.facts()


@host_builtin("$read_bif", MACHINE, FILE, OUT)
@served
def read_bif(_: Any, path: Any) -> Any:
    """Net is the one in File."""
    return probability.BayesNet.read(path)


@host_builtin("$write_bif", MACHINE, NET, FILE)
@served
def write_bif(_: Any, net: Any, path: Any) -> None:
    """Saves Net."""
    net.write(path)


@builtin("$fit_bayes_net", MACHINE, TERM, ITEMS, ITEMS, OUT)
@served
def fit_bayes_net(_: Any, structure: Any, rows: list[Any], options: list[Any]) -> Any:
    """Net is fitted to the rows. Its structure is naive(Target) or a list of Variable-Parents."""
    data, chosen = list(map(_evidence, rows)), options_of(options, "smoothing")
    if is_compound(structure, "naive", 1):
        return probability.BayesNet.naive_bayes(data, to_name(structure.args[0]), **chosen)
    return probability.BayesNet.fit(data, from_pairs(structure, "-", "Variable-Parents"), **chosen)


@builtin("$posterior", MACHINE, VARIABLES, ITEMS, TERM, ITEMS, OUT)
@served
def posterior(
    machine: Any, model: Any, variables: list[Any], evidence: Any, options: list[Any]
) -> Any:
    """Distribution is that of the variables, or each variable's if there are none."""
    known = ("method", "samples", "seed") if hasattr(model, "parents") else ()
    arguments, chosen = _evidence(evidence), options_of(options, *known)
    if "method" in chosen:
        chosen = seeded(machine, chosen)
    if not variables:
        return pairs(model.posteriors(arguments, **chosen))
    return pairs(model.posterior(_names(variables), arguments, **chosen))


@builtin("$event_probability", MACHINE, VARIABLES, TERM, TERM, OUT)
@served
def event_probability(_: Any, model: Any, event: Any, evidence: Any) -> Any:
    """P is the probability of Event."""
    return model.probability(_evidence(event), _evidence(evidence))


@builtin("$most_probable", MACHINE, VARIABLES, TERM, OUT, OUT)
@served
def most_probable(_: Any, model: Any, evidence: Any) -> Any:
    """States is the likeliest explanation, with probability P."""
    states, chance = model.most_probable(_evidence(evidence))
    return pairs(states, "="), chance


@builtin("$independent", MACHINE, VARIABLES, TERM, TERM, TERM)
@served
def independent(_: Any, model: Any, first: Any, second: Any, given: Any) -> bool:
    """The numbers make two sets of variables independent, given a third."""
    groups = [_names(term) for term in (first, second, given)]
    table = (
        model.joint([name for group in groups for name in group])
        if hasattr(model, "joint")
        else model
    )
    return bool(table.independent(*groups))


@builtin("$d_separated", MACHINE, NET, TERM, TERM, TERM)
@served
def d_separated(_: Any, net: Any, first: Any, second: Any, given: Any) -> bool:
    """The arcs make two sets of variables independent, given a third."""
    return bool(net.d_separated(_names(first), _names(second), _names(given)))


@builtin("$markov_blanket", MACHINE, NET, TERM, OUT)
@served
def markov_blanket(_: Any, net: Any, variable: Any) -> Any:
    """Blanket is Variable's."""
    return to_term(net.markov_blanket(to_name(variable)))


@builtin("$draw_sample", MACHINE, model_of("bayes_net", "markov_chain", "hmm"), TERM, ITEMS, OUT)
@served
def draw_sample(machine: Any, model: Any, count: Any, options: list[Any]) -> Any:
    """Sample lists so many worlds, states, or states with their observations."""
    is_chain = not hasattr(model, "parents") and not hasattr(model, "emission")
    chosen = seeded(machine, options_of(options, "seed", *["start"] * is_chain))
    if hasattr(model, "parents"):
        return [pairs(world, "=") for world in model.sample(count, **chosen)]
    if is_chain:
        return to_term(model.sample(count, _start(to_term(chosen.pop("start", None))), **chosen))
    runs = map(plain_list, model.sample(count, **chosen))
    return [Term("-", *to_term(step)) for step in zip(*runs, strict=True)]


@builtin("$prob", MACHINE, ATOM, TERM, ITEMS, OUT)
@served
def prob(machine: Any, module: str, goal: Any, evidence: list[Any]) -> Any:
    """Answers lists Instance-P for Goal, in the probabilistic program of Module."""
    facts, known = facts_in(machine, module), machine.program.state(Programs)
    generation, program = known.get(module, (None, None))
    if generation != machine.program.store.generation:
        program = probability.ProbabilisticProgram.from_facts(facts)
    answers = program.solve([goal], [(each, True) for each in evidence], facts)
    known[module] = machine.program.store.generation, program
    return [Term("-", *answer) for answer in answers]


class Programs(dict[str, tuple[int, Any]]):
    """Each module's probabilistic program, which serves until a clause comes or goes."""


@builtin("$chain", MACHINE, CHAIN, ATOM, ITEMS, OUT)
@served
def chain(_: Any, model: Any, question: str, arguments: list[Any]) -> Any:
    """Pairs is the answer to a question about a chain."""
    match question, arguments:
        case "distribution", [after, start]:
            return pairs(model.distribution(after, _start(start)))
        case "stationary", [] | [_]:
            return pairs(model.stationary(*map(_start, arguments)))
        case "hitting_times" | "hitting_probabilities", [list(targets)]:
            return pairs(getattr(model, question)(_names(targets)))
    raise domain_error("chain_question", question)


@builtin("$pagerank", MACHINE, ITEMS, ITEMS, OUT)
@served
def pagerank(_: Any, links: list[Any], options: list[Any]) -> Any:
    """Ranks lists Page-Rank, the highest first."""
    chosen = options_of(options, "jump", "pages", "after", "tolerance")
    ranks = probability.pagerank(links, **chosen)
    return pairs(dict(sorted(ranks.items(), key=lambda item: -item[1])))


@builtin("$hmm", MACHINE, HMM, ATOM, ITEMS, ITEMS, OUT)
@served
def hmm(machine: Any, model: Any, question: str, seen: list[Any], options: list[Any]) -> Any:
    """Answer is that to a question about some observations."""
    observations = _observations(seen)
    if question == "log_likelihood":
        return model.log_likelihood(observations)
    if question == "viterbi":
        path, score = model.viterbi(observations)
        return Term("-", to_term(plain_list(path)), score)
    if question == "predict":
        return pairs(model.named(model.predict(observations, **options_of(options, "after"))))
    if question not in ("filter", "smooth", "particle_filter"):
        raise domain_error("hmm_question", question)
    chosen = options_of(options, "particles", "seed")
    if question == "particle_filter":
        chosen = seeded(machine, chosen)
    beliefs = getattr(model, question)(observations, **chosen)
    return list(map(pairs, model.named(beliefs).values()))


@builtin("$hmm_update", MACHINE, HMM, TERM, TERM, OUT)
@served
def hmm_update(_: Any, model: Any, belief: Any, seen: Any) -> Any:
    """Next is the belief one observation after Belief, which is [] before the first."""
    tracker = model.tracker(from_pairs(belief, "-", "State-Probability") or None)
    return pairs(model.named(tracker.update(*_observations([seen]))))


@builtin("$hmm_fit", MACHINE, HMM, ITEMS, ITEMS, OUT)
@served
def hmm_fit(_: Any, model: Any, sequences: list[Any], options: list[Any]) -> Any:
    """Fitted is what Baum-Welch makes of Model."""
    for sequence in sequences:
        if type(sequence) is not list:
            raise type_error("list", sequence)
    chosen = options_of(options, "tolerance", "max_iterations")
    return model.fit(*map(_observations, sequences), **chosen)


@builtin("$dtw", MACHINE, ITEMS, ITEMS, ITEMS, OUT, OUT)
@served
def dtw(_: Any, first: list[Any], second: list[Any], options: list[Any]) -> Any:
    """Cost and Path are those of the best alignment."""
    warping = probability.dtw(first, second, **options_of(options, "band"))
    return warping.cost, [Term("-", *match) for match in warping.path]


@host_builtin("$draw_model", MACHINE, model_of("bayes_net", "markov_chain"), FILE)
@served
def draw_model(_: Any, model: Any, path: Any) -> None:
    """Saves Model's diagram."""
    model.diagram().save(path)


@host_builtin("$plot_beliefs", MACHINE, ITEMS, FILE)
@served
def plot_beliefs(_: Any, beliefs: list[Any], path: Any) -> None:
    """Saves a plot of beliefs over time."""
    from logic.probability.plots import plot_beliefs

    rows = [from_pairs(belief, "-", "State-Probability") for belief in beliefs]
    states = list(dict.fromkeys(state for row in rows for state in row))
    plot_beliefs([[row.get(state, 0) for state in states] for row in rows], states, path)


@host_builtin("$plot_warping", MACHINE, ITEMS, ITEMS, ITEMS, FILE)
@served
def plot_warping(
    _: Any, first: list[Any], second: list[Any], options: list[Any], path: Any
) -> None:
    """Saves a plot of the best alignment."""
    probability.dtw(first, second, **options_of(options, "band")).plot(path)
