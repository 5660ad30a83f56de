"""`logic prob FILE`: the probabilities in a ProbLog program, a Bayes net or a Markov model."""

import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from itertools import islice
from typing import Any

from logic import KnowledgeBase, memory_limit, probability, time_limit
from logic.api.tables import read_table
from logic.builtins.sources import candidate_paths, existing_file
from logic.engine.errors import PrologError
from logic.files import read_text
from logic.probability import ProbabilityError
from logic.probability.checks import Names
from logic.probability.facts import Facts, shown, to_name
from repl.options import add_model_options, count, given, load_tables, refuse
from repl.results import Results, print_results
from repl.status import ANSWERED, NO_ANSWER

ASKING = {"evidence", "query"}
SAMPLING = {"method", "samples", "seed"}
SEQUENCE = {"observe", "observations", "after", "method", "samples", "seed", "plot"}
CHAIN = {"start", "after", "target", "plot"}
OWN_OPTIONS = {*ASKING, *SEQUENCE, *CHAIN, "mpe", "normalize", "jump", "band"}
SEQUENCE_METHODS = "smooth", "filter", "viterbi", "particle_filter"


def command_line() -> ArgumentParser:
    parser = ArgumentParser(
        prog="logic prob",
        description="Print the probabilities in a ProbLog program, a .bif network, or facts that "
        "state a Bayes net, a joint table, a Markov chain, an HMM, links or two series.",
    )
    parser.add_argument("file", metavar="FILE")
    add = parser.add_argument
    add("--evidence", action="append", metavar="VAR=STATE", help="or for a program GOAL=true|false")
    add("--query", action="append", metavar="VAR", help="a variable or goal to ask about")
    add("--method", metavar="NAME", help=f"of inference; for an HMM {', '.join(SEQUENCE_METHODS)}")
    add("--samples", type=count, metavar="N", help="samples or particles")
    add("--mpe", action="store_true", default=None, help="print the most probable explanation")
    add("--normalize", action="store_true", default=None, help="take joint/2 as weights")
    add = parser.add_argument_group("Markov models, links and series").add_argument
    add("--observe", metavar="A,B,...", help="an HMM's observations; ? is a missing one")
    add("--observations", metavar="TABLE", help="the same, as the rows of a CSV file")
    add("--after", type=count, metavar="N", help="the distribution so many steps on")
    add("--start", metavar="STATE", help="of a chain")
    add("--target", action="append", metavar="STATE", help="print hitting times and probabilities")
    add("--jump", type=float, metavar="P", help="PageRank's; the default is 0.15")
    add("--band", type=count, metavar="N", help="the greatest shift in time warping")
    add_model_options(parser)
    return parser


def main(arguments: list[str]) -> int:
    options = command_line().parse_intermixed_args(arguments)
    with time_limit(options.timeout), memory_limit(options.memory):
        results = answer(options)
    if not any(results.values()):
        print(
            f"{options.file}: no query has an answer; add query(Goal), or --query", file=sys.stderr
        )
    print_results(options, results)
    return ANSWERED if any(results.values()) else NO_ANSWER


def answer(options: Namespace) -> Results:
    try:
        path = existing_file(candidate_paths(options.file, []), options.file)
    except PrologError:
        raise ProbabilityError(f"no such file: {options.file}") from None
    if path.suffix.lower() == ".bif":
        return of_net(probability.BayesNet.read(path), options)
    kb, text = KnowledgeBase(), read_text(path, ProbabilityError)
    load_tables(kb, options)
    if re.search(r"::|\bquery\(", text):
        program = probability.ProbabilisticProgram(text, kb, path=path)
        if program.is_probabilistic:
            return of_program(program, options)
    kb.consult(path)
    for (name, arity), report in MODELS.items():
        if Facts.of(kb).defines(name, arity):
            return report(kb, options)
    if Facts.of(kb).defines("transition", 4):
        raise ProbabilityError(
            f"{options.file}: transition/4 states an MDP, which logic mdp solves"
        )
    known = ", ".join(f"{name}/{arity}" for name, arity in MODELS)
    raise ProbabilityError(
        f"{options.file}: there is no model here: no clause with ::, and none of {known}"
    )


def only(options: Namespace, names: set[str], model: str) -> None:
    refuse(options, OWN_OPTIONS - names, model)


def of_program(program: Any, options: Namespace) -> Results:
    only(options, ASKING, "a probabilistic program")
    evidence = [
        text.rsplit("=", 1) if "=" in text else (text, True) for text in options.evidence or ()
    ]
    answers = program.answers(options.query, evidence)
    if options.as_facts:
        return {"probability": {to_name(term): chance for term, chance in answers}}
    return {"probability": dict(sorted((shown(term), chance) for term, chance in answers))}


def evidence_in(options: Namespace) -> dict[str, str]:
    evidence: dict[str, str] = {}
    for text in options.evidence or ():
        variable, sign, state = map(str.strip, text.partition("="))
        if not sign:
            raise ProbabilityError(f"--evidence {text}: expected VAR=STATE")
        if evidence.setdefault(variable, state) != state:
            cause = f"{variable}={evidence[variable]} and {variable}={state} cannot both hold"
            raise probability.ImpossibleEvidence({variable: state}, cause)
    return evidence


def of_variables(model: Any, options: Namespace) -> Results:
    evidence, chosen = evidence_in(options), given(options, *SAMPLING)
    if options.mpe:
        refuse(options, {"query", *SAMPLING}, "--mpe")
        states, chance = model.most_probable(evidence)
        return {"explanation": states, "probability": chance}
    if options.query is None:
        return {"posterior": model.posteriors(evidence, **chosen)}
    asked = map(model.variable, options.query)
    return {"posterior": {name: model.posterior([name], evidence, **chosen) for name in asked}}


def of_net(net: Any, options: Namespace) -> Results:
    only(options, {*ASKING, *SAMPLING, "mpe", "plot"}, "a Bayes net")
    results = of_variables(net, options)
    if options.plot:
        net.diagram(evidence_in(options), results.get("posterior")).save(options.plot)
    return results


def of_table(kb: KnowledgeBase, options: Namespace) -> Results:
    only(options, {*ASKING, "mpe", "normalize"}, "a joint table")
    return of_variables(probability.Joint.from_facts(kb, **given(options, "normalize")), options)


def table_of_observations(options: Namespace, symbols: tuple[Any, ...]) -> list[Any]:
    """A column of words does not show whether it has a header, but the model's symbols do."""
    is_told = options.header is not None or not symbols
    header = options.header if is_told else False
    table = read_table(options.observations, header=header, decimal=options.decimal)
    for first, *_ in () if is_told else islice(table, 1):
        if str(first) not in (*map(str, symbols), "?"):
            cause = f"its first row, {first}, is not a symbol; if it is a header, give --header"
            raise ProbabilityError(f"{options.observations}: {cause}")
    return [row if len(row) > 1 else row[0] for row in table]


def observations_in(options: Namespace, symbols: tuple[Any, ...]) -> list[Any]:
    if (options.observe is None) == (options.observations is None):
        raise ProbabilityError("an HMM needs either --observe A,B,... or --observations TABLE")
    if options.observe is not None:
        seen = [word.strip() for word in re.split(r",(?![^()\[\]]*[)\]])", options.observe)]
    elif not (seen := table_of_observations(options, symbols)):
        raise ProbabilityError(f"{options.observations}: there are no observations")
    return [None if reading == "?" else reading for reading in seen]


def of_hmm(kb: KnowledgeBase, options: Namespace) -> Results:
    only(options, SEQUENCE, "an HMM")
    model = probability.HMM.from_facts(kb)
    seen, method = observations_in(options, model.symbols or ()), options.method or "smooth"
    method = SEQUENCE_METHODS[Names(SEQUENCE_METHODS, "method").number(method)]
    if method != "particle_filter":
        refuse(options, {"samples", "seed"}, f"the method {method}")
    if options.after is not None:
        refuse(options, {"method", "plot"}, "--after")
        return {"prediction": model.named(model.predict(seen, options.after))}
    if method == "viterbi":
        refuse(options, {"plot"}, "the method viterbi")
        states, score = model.viterbi(seen)
        return {"state": dict(enumerate(states)), "log_probability": score}
    beliefs = getattr(model, method)(
        seen, *given(options, "samples").values(), **given(options, "seed")
    )
    if options.plot:
        model.plot(beliefs, options.plot)
    return {"belief": model.named(beliefs), "log_likelihood": model.log_likelihood(seen)}


def of_chain(kb: KnowledgeBase, options: Namespace) -> Results:
    only(options, CHAIN, "a Markov chain")
    chain = probability.MarkovChain.from_facts(kb)
    if options.plot:
        chain.diagram().save(options.plot)
    if options.target:
        refuse(options, {"start", "after"}, "--target")
        return {
            "hitting_time": chain.hitting_times(options.target),
            "hitting_probability": chain.hitting_probabilities(options.target),
        }
    if options.after is not None:
        return {"distribution": chain.distribution(options.after, options.start)}
    return {"stationary": chain.stationary(options.start)}


def of_links(kb: KnowledgeBase, options: Namespace) -> Results:
    only(options, {"jump", "after"}, "links")
    ranks = probability.pagerank(kb, after=options.after, **given(options, "jump"))
    return {"rank": dict(sorted(ranks.items(), key=lambda item: -item[1]))}


def of_series(kb: KnowledgeBase, options: Namespace) -> Results:
    only(options, {"band", "plot"}, "time warping")
    if len(rows := Facts.of(kb).rows("series", 2)) != 2:
        raise ProbabilityError(f"time warping needs two series(Name, Points), not {len(rows)}")
    warping = probability.dtw(rows[0][1], rows[1][1], options.band)
    if options.plot:
        warping.plot(options.plot)
    return {"match": warping.path, "cost": warping.cost}


MODELS: dict[tuple[str, int], Callable[[KnowledgeBase, Namespace], Results]] = {
    ("cpt", 3): lambda kb, options: of_net(probability.BayesNet.from_facts(kb), options),
    ("joint", 2): of_table,
    ("emission", 3): of_hmm,
    ("gaussian", 3): of_hmm,
    ("transition", 3): of_chain,
    ("link", 2): of_links,
    ("series", 2): of_series,
}
