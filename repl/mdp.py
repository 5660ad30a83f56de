"""`logic mdp FILE`: solve a Markov decision process, or learn in one."""

from argparse import ArgumentParser, Namespace
from os.path import exists
from re import fullmatch
from typing import Any
from warnings import catch_warnings

from logic import KnowledgeBase, memory_limit, time_limit
from logic.diagram import IMAGE_SUFFIXES
from logic.extras import require
from logic.mdp import MDP, Learning, ProbabilityError, Solution, q_learning, sarsa, td0
from logic.mdp.learning import GYMNASIUM_DISCOUNT
from logic.mdp.model import METHODS
from logic.probability.facts import Facts, result_rows, to_name
from repl.options import add_model_options, count, given, load_program, picture, refuse
from repl.results import print_columns, print_results
from repl.status import ANSWERED

LEARNERS = {"q_learning": q_learning, "sarsa": sarsa, "td0": td0}
SOLVING = {"tolerance", "max_iterations", "horizon"}
LEARNING = {"episodes", "epsilon", "rate", "max_steps", "seed"}


def command_line() -> ArgumentParser:
    parser = ArgumentParser(
        prog="logic mdp",
        description="Print the best action and the value of each state of an MDP.",
    )
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="rules, or a gymnasium name such as Taxi-v4")
    add(
        "--method",
        choices=[*METHODS, *LEARNERS],
        metavar="NAME",
        help=", ".join([*METHODS, *LEARNERS]),
    )
    add("--discount", type=float, metavar="FACTOR", help="in place of discount/1")
    add("--tolerance", type=float, metavar="ERROR", help="of each value; the default is 1e-6")
    add("--horizon", type=count, metavar="N", help="the best to do with N steps left")
    add("--evaluate", action="store_true", default=None, help="the values of the files' policy/2")
    add("--q", action="store_true", help="print the Q value of each action instead")
    add("--max-iterations", type=count, metavar="N")
    add("--max-states", type=count, metavar="N", help="the default is a million")
    add = parser.add_argument_group("learning").add_argument
    add("--episodes", type=count, metavar="N", help="the default is 1000")
    add("--epsilon", type=float, metavar="P", help="the chance of exploring; the default is 0.1")
    add("--rate", type=float, metavar="SIZE", help="a fixed step size; the default shrinks")
    add("--max-steps", type=count, metavar="N", help="in an episode; the default is 1000")
    add(
        "--curve",
        type=picture(*IMAGE_SUFFIXES, drawn_by="matplotlib"),
        metavar="OUT",
        help="save the learning curve",
    )
    add_model_options(parser)
    return parser


def main(arguments: list[str]) -> int:
    options = command_line().parse_intermixed_args(arguments)
    with time_limit(options.timeout), memory_limit(options.memory):
        kb, env = KnowledgeBase(), environment(options)
        load_program(kb, options)
        solution = solved(kb, env, options)
        if options.plot:
            solution.plot(options.plot, **grid_of(env))
    if options.json or options.as_facts:
        print_results(options, solution.results())
    elif options.q:
        print_columns([("state", "action", "q"), *result_rows(solution.named_q())])
    else:
        policy = solution.named_policy()
        rows = [(state, policy.get(state, "-"), v) for state, v in solution.named_values().items()]
        print_columns([("state", "action", "value"), *rows])
    return ANSWERED


def environment(options: Namespace) -> Any:
    """The gymnasium environment that the first of the files names, which it takes from them."""
    name = options.files[0]
    if not fullmatch(r"[\w/-]+-v\d+", name) or exists(name) or exists(f"{name}.pl"):
        return None
    gymnasium = require("gymnasium", "sim")
    try:
        with catch_warnings(record=True):  # gymnasium warns of what it then raises
            return gymnasium.make(options.files.pop(0))
    except gymnasium.error.Error as fault:
        raise ProbabilityError(str(fault)) from None


def grid_of(env: Any) -> dict[str, Any]:
    """The layout of the two gymnasium environments whose states are the cells of a grid."""
    inner: Any = getattr(env, "unwrapped", None)
    if type(inner).__name__ == "FrozenLakeEnv":
        return {"shape": inner.desc.shape, "arrows": ["left", "down", "right", "up"]}
    if type(inner).__name__ == "CliffWalkingEnv":
        return {"shape": inner.shape, "arrows": ["up", "right", "down", "left"]}
    return {}


def stated_policy(kb: KnowledgeBase) -> dict[Any, Any]:
    rows = Facts.of(kb).rows("policy", 2, "a policy to evaluate")
    return dict(map(to_name, reversed(rows)))


def solved(kb: KnowledgeBase, env: Any, options: Namespace) -> Solution:
    is_learning = options.method in LEARNERS
    refuse(
        options,
        SOLVING | {"evaluate"} if is_learning else LEARNING | {"curve"},
        "learning" if is_learning else "solving; choose a --method that learns",
    )
    if env is None:
        world = MDP.from_facts(kb, options.discount, **given(options, "max_states"))
    elif is_learning:
        world = env
    else:
        world = MDP.from_gymnasium(
            env, GYMNASIUM_DISCOUNT if options.discount is None else options.discount
        )
    if is_learning:
        learn: Any = LEARNERS[options.method]
        policy = [stated_policy(kb)] if learn is td0 else []
        learning: Learning = learn(world, *policy, **given(options, "discount", *LEARNING))
        if options.curve:
            learning.plot_returns(options.curve)
        return learning
    if options.evaluate:
        refuse(options, {"method", "horizon", "max_iterations"}, "--evaluate")
        return world.evaluate(stated_policy(kb), **given(options, "tolerance"))
    if options.horizon is not None:
        refuse(options, {"method", "tolerance", "max_iterations"}, "--horizon")
        return world.stage(options.horizon)
    return world.solve(**given(options, "tolerance", "method", "max_iterations"))
