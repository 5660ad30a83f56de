"""Probability: joint tables, Bayes nets, probabilistic logic, Markov models and time warping.

Each name is imported on first use, since between them they need scipy, Lark and PySDD.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from logic.probability.chains import MarkovChain as MarkovChain
    from logic.probability.emissions import Gaussian as Gaussian
    from logic.probability.errors import ImpossibleEvidence as ImpossibleEvidence
    from logic.probability.errors import ProbabilityError as ProbabilityError
    from logic.probability.facts import add_results as add_results
    from logic.probability.hmm import HMM as HMM
    from logic.probability.hmm import Tracker as Tracker
    from logic.probability.joint import Joint as Joint
    from logic.probability.network import BayesNet as BayesNet
    from logic.probability.programs import ProbabilisticProgram as ProbabilisticProgram
    from logic.probability.ranking import pagerank as pagerank
    from logic.probability.warping import Warping as Warping
    from logic.probability.warping import dtw as dtw

_HOMES = {
    "chains": ["MarkovChain"],
    "emissions": ["Gaussian"],
    "errors": ["ImpossibleEvidence", "ProbabilityError"],
    "facts": ["add_results"],
    "hmm": ["HMM", "Tracker"],
    "joint": ["Joint"],
    "network": ["BayesNet"],
    "programs": ["ProbabilisticProgram"],
    "ranking": ["pagerank"],
    "warping": ["Warping", "dtw"],
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
