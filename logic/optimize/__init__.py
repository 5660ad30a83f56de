"""Linear, integer and smooth programs written as Prolog terms. scipy solves them."""

from logic.optimize.programs import linear_program, smooth_program
from logic.optimize.statement import NoConvergence, ProgramError, Solution

__all__ = ["NoConvergence", "ProgramError", "Solution", "linear_program", "smooth_program"]
