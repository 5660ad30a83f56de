"""Linear, integer and smooth programs written as Prolog terms. scipy solves them."""

from logic.optimize.programs import linear_program, smooth_program
from logic.optimize.statement import ProgramError, Solution

__all__ = ["ProgramError", "Solution", "linear_program", "smooth_program"]
