"""The builtins behind library(mdp)."""

from typing import Any

from logic.bridge import FILE, instance_of, served
from logic.engine.foreign import ATOM, ITEMS, MACHINE, OUT, TERM, builtin, host_builtin
from logic.mdp import MDP, Learning, Solution, look_ahead_h, look_ahead_q, q_learning, sarsa, td0
from logic.probability.bridge import facts_in, options_of, seeded
from logic.probability.facts import from_pairs, pairs, to_name, to_term

PROCESS = instance_of("mdp", MDP)
SOLUTION = instance_of("mdp_solution", Solution)
LEARNING = instance_of("mdp_learning", Learning)
LEARNING_OPTIONS = "episodes", "discount", "rate", "epsilon", "max_steps", "seed"


@builtin("$mdp", MACHINE, ATOM, ITEMS, OUT)
@served
def build(machine: Any, module: str, options: list[Any]) -> MDP:
    """MDP is the one that Module states."""
    chosen = options_of(options, "discount", "start", "max_states")
    return MDP.from_facts(facts_in(machine, module), **chosen)


@builtin("$mdp_solve", MACHINE, PROCESS, ITEMS, OUT)
@served
def solve(_: Any, process: MDP, options: list[Any]) -> Solution:
    """Solution is optimal."""
    chosen = options_of(options, "tolerance", "method", "max_iterations", "horizon")
    return process.stage(chosen["horizon"]) if "horizon" in chosen else process.solve(**chosen)


@builtin("$mdp_evaluate", MACHINE, PROCESS, TERM, OUT)
@served
def evaluate(_: Any, process: MDP, policy: Any) -> Solution:
    """Solution has the values of a policy."""
    return process.evaluate(_policy(policy))


def _policy(term: Any) -> Any:
    return term if isinstance(term, Solution) else from_pairs(term, "-", "State-Action")


@builtin("$mdp_learn", MACHINE, TERM, ATOM, TERM, ITEMS, OUT)
@served
def learn(machine: Any, world: Any, method: str, policy: Any, options: list[Any]) -> Learning:
    """Solution is what the method learns in World."""
    chosen = seeded(machine, options_of(options, *LEARNING_OPTIONS))
    if method == "td0":
        return td0(world, _policy(policy), **chosen)
    return (sarsa if method == "sarsa" else q_learning)(world, **chosen)


@builtin("$mdp_states", PROCESS, OUT)
def states(process: MDP) -> Any:
    """States are those of MDP."""
    return to_term(process.states)


@builtin("$mdp_results", MACHINE, SOLUTION, ATOM, OUT)
@served
def results(_: Any, solution: Solution, part: str) -> Any:
    """Pairs are the policy, the values or the Q values."""
    if part == "q":
        return pairs(solution.named_q())
    return pairs(solution.named_policy() if part == "policy" else solution.named_values())


@builtin("$mdp_state", MACHINE, SOLUTION, TERM, OUT, OUT)
@served
def look_up(_: Any, solution: Solution, state: Any) -> Any:
    """State has Value, and Actions holds its action unless it is terminal."""
    action = solution.action(to_name(state))
    return solution.value(to_name(state)), [] if action is None else [to_term(action)]


@builtin("$mdp_worths", MACHINE, SOLUTION, TERM, OUT)
@served
def worths(_: Any, solution: Solution, state: Any) -> Any:
    """Pairs are State's actions with their Q values."""
    return pairs(solution.q_values(to_name(state)))


@builtin("$mdp_number", MACHINE, ATOM, TERM, TERM, OUT)
def number(machine: Any, module: str, expression: Any, fact: Any) -> float:
    """Value is that of an expression in Fact, or else an error says where Fact is."""
    return facts_in(machine, module).number(expression, fact)


@builtin("$mdp_facts", SOLUTION, OUT)
def facts(solution: Solution) -> Any:
    """Facts state Solution."""
    return solution.facts()


@builtin("$mdp_returns", LEARNING, OUT)
def returns(learning: Learning) -> Any:
    """Returns are those of the episodes."""
    return learning.returns.tolist()


@builtin("$look_ahead", MACHINE, ATOM, ITEMS, ITEMS, ITEMS, OUT)
@served
def look_ahead(_: Any, kind: str, arcs: list[Any], goals: list[Any], options: list[Any]) -> Any:
    """Values are H or Q."""
    chosen = options_of(options, "after", "discount", "nodes" if kind == "h" else "reward")
    find: Any = look_ahead_h if kind == "h" else look_ahead_q
    return pairs(find(to_name(arcs), list(to_name(goals)), **chosen))


@host_builtin("$mdp_plot", MACHINE, SOLUTION, FILE)
@served
def plot(_: Any, solution: Solution, path: Any) -> None:
    """Saves the values and policy on a grid."""
    solution.plot(path)


@host_builtin("$mdp_plot_returns", MACHINE, LEARNING, FILE)
@served
def plot_returns(_: Any, learning: Learning, path: Any) -> None:
    """Saves the learning curve."""
    learning.plot_returns(path)
