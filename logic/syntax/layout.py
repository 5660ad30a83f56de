"""Lays clauses out as `portray_clause/1` and `listing/1` do."""

from collections.abc import Callable, Collection
from typing import Any

from logic.syntax.operators import (
    ARGUMENT_PRIORITY,
    INFIX,
    MAX_PRIORITY,
    POSTFIX,
    PREFIX,
    STANDARD,
    Operators,
)
from logic.syntax.terms import LIST_FUNCTOR, Term, Var, is_compound, variable_counts
from logic.syntax.writer import variable_name, write_term

INDENT = 4
LINE_WIDTH = 78
# What starts beyond this column stays on one line. That bounds the recursion and the output.
DEEPEST_COLUMN = 240
DECLARATION_PRIORITY = 1150

GoalPositions = Callable[[str, int], Collection[int]]

_GOAL_POSITIONS = {
    **{("call", arity): (0,) for arity in range(1, 9)},
    **{(name, 1): (0,) for name in ("not", "once", "ignore")},
    ("forall", 2): (0, 1),
    ("findall", 3): (1,),
    ("findall", 4): (1,),
    ("catch", 3): (0, 2),
    ("call_cleanup", 2): (0, 1),
    ("setup_call_cleanup", 3): (0, 1, 2),
}


def control_goal_positions(name: str, arity: int) -> Collection[int]:
    """Which arguments of a control predicate are goals, counted from 0."""
    return _GOAL_POSITIONS.get((name, arity), ())


def name_variables(term: object, given: dict[Var, str] | None = None) -> dict[Var, str]:
    """Names for a term's variables: those given, `_` for a singleton, and else `A`, `B`..."""
    names = dict(given or {})
    taken = set(names.values())
    number = 0
    for variable, count in variable_counts(term).items():
        while variable not in names:
            name = "_" if count == 1 else str(variable_name(number))
            number += count > 1
            if count == 1 or name not in taken:
                names[variable] = name
    return names


def portray_clause(
    term: object,
    operators: Operators = STANDARD,
    *,
    goal_positions: GoalPositions = control_goal_positions,
    variable_names: dict[Var, str] | None = None,
    column: int = 0,
    indent: int = 0,
    **options: Any,
) -> str:
    """The clause with its full stop and line end, for a cursor that stands at `column`.

    Further options go to `write_term`.
    """
    defaults = {"quoted": True, "numbervars": True, "character_escapes_unicode": True}
    options = defaults | {"spacing": "next_argument"} | options
    options["variable_names"] = name_variables(term, variable_names)
    page = _Page(operators, goal_positions, options)
    page.column = column
    page.put(" " * indent)
    page.clause(term, indent)
    page.put(write_term(".", preceding=page.pieces[-1], nl=True))
    return "".join(page.pieces)


def _is_branching(goal: object) -> bool:
    return isinstance(goal, Term) and len(goal.args) == 2 and goal.name in (";", "->", "*->")


def _is_control(goal: object) -> bool:
    return _is_branching(goal) or is_compound(goal, ",", 2)


def _is_condition(goal: object) -> bool:
    return _is_branching(goal) and not is_compound(goal, ";", 2)


class _Page:
    """Text under construction. Each method writes a term whose lines align with the cursor."""

    def __init__(
        self, operators: Operators, goal_positions: GoalPositions, options: dict[str, Any]
    ) -> None:
        self.operators = operators
        self.goal_positions = goal_positions
        self.options = options
        names = options["variable_names"]
        repeated = (variable for variable, name in names.items() if name != "_")
        self.stand_ins = dict.fromkeys(names, "$VAR(_)")
        self.stand_ins |= {variable: f"$VAR({number})" for number, variable in enumerate(repeated)}
        self.pieces: list[str] = []
        self.column = 0

    def put(self, text: str) -> None:
        self.pieces.append(text)
        _, newline, last_line = text.rpartition("\n")
        self.column = len(last_line) + (0 if newline else self.column)

    def new_line(self, column: int, text: str = "") -> None:
        self.put("\n" + " " * column + text)

    def text(self, term: object, priority: int) -> str:
        return write_term(term, self.operators, priority=priority, **self.options)

    def width(self, term: object) -> int:
        """SWI-Prolog measures a term unquoted and unspaced, with its variables as `$VAR(0)`."""
        return len(write_term(term, self.operators, variable_names=self.stand_ins))

    def priority(self, term: object) -> int:
        """The priority of the term's principal operator, or 0."""
        match term:
            case Term(name, (_, _)):
                fixities: tuple[int, ...] = (INFIX,)
            case Term(name, (_,)):
                fixities = (PREFIX, POSTFIX)
            case str(name) if type(term) is str:
                fixities = (PREFIX, INFIX, POSTFIX)
            case _:
                return 0
        found = (self.operators.find(name, fixity) for fixity in fixities)
        return max((operator.priority for operator in found if operator), default=0)

    def clause(self, term: object, margin: int) -> None:
        match term:
            case Term(":-", (head, "true")) if type(term.args[1]) is str:
                self.put(self.text(head, MAX_PRIORITY))
            case Term(":-" | "-->" | "=>" as neck, (head, body)):
                self.put(f"{self.text(head, MAX_PRIORITY - 1)} {neck}")
                self.new_line(margin + INDENT)
                if is_compound(body, ":", 2) and _is_control(body.args[1]):
                    self.put(self.text(body.args[0], ARGUMENT_PRIORITY) + ":")
                    self.new_line(margin + INDENT)
                    self.enclosed("(   ", body.args[1], ")")
                else:
                    self.body(body)
            case Term(":-", (Term("module", (name, list(exports))),)):
                self.put(":- module(")
                column = self.column
                self.put(self.text(name, ARGUMENT_PRIORITY) + ",")
                self.new_line(column)
                self.elements(exports)
                self.put(")")
            case Term(":-" | "?-" as neck, (body,)):
                self.put(neck + " ")
                self.body(body, MAX_PRIORITY - 1)
            case _:
                self.body(term, MAX_PRIORITY)

    def enclosed(self, opening: str, goal: object, closing: str) -> None:
        column = self.column
        self.put(opening)
        self.body(goal, MAX_PRIORITY if closing == ")" else 1000)
        self.new_line(column, closing)

    def body(self, body: object, priority: int = 1000) -> None:
        column = self.column
        if column > DEEPEST_COLUMN:
            self.put(self.text(body, min(priority, ARGUMENT_PRIORITY)))
        elif not _is_branching(body) and self.priority(body) > priority:
            self.enclosed("( ", body, ")")
        elif is_compound(body, ",", 2):
            self.conjunction(body)
        else:
            self.goal(body, priority)

    def conjunction(self, goals: Any) -> None:
        column = self.column
        while is_compound(goals, ",", 2):
            goal, goals = goals.args
            if is_compound(goal, ",", 2):
                goal, goals = goal.args[0], Term(",", goal.args[1], goals)
            self.body(goal, ARGUMENT_PRIORITY)
            self.put(",")
            self.new_line(column)
        self.body(goals, ARGUMENT_PRIORITY)

    def goal(self, goal: Any, priority: int) -> None:
        if _is_branching(goal):
            self.branches(goal)
        elif is_compound(goal, "\\+", 1):
            self.put("\\+ ")
            self.body(goal.args[0], 900)
        elif isinstance(goal, Term) and (positions := self.laid_out_arguments(goal)):
            self.arguments(goal, positions)
        else:
            declaration = self.priority(goal) == DECLARATION_PRIORITY
            self.term(goal, ARGUMENT_PRIORITY if declaration else priority)

    def laid_out_arguments(self, goal: Term) -> Collection[int]:
        """The positions of a meta-call's goals, if any of them needs several lines."""
        qualified = is_compound(goal, ":", 2) and type(goal.args[0]) is str
        positions = (1,) if qualified else self.goal_positions(goal.name, len(goal.args))
        return positions if any(_is_control(goal.args[index]) for index in positions) else ()

    def branches(self, goal: Any) -> None:
        column = self.column
        self.put("(   ")
        while is_compound(goal, ";", 2):
            branch, goal = goal.args
            if _is_condition(branch):
                self.body(branch.args[0])
                self.new_line(column, branch.name.ljust(INDENT))
                branch = branch.args[1]
            self.body(branch)
            self.new_line(column, ";   ")
        while _is_condition(goal):
            self.body(goal.args[0])
            self.new_line(column, goal.name.ljust(INDENT))
            goal = goal.args[1]
        self.body(goal)
        self.new_line(column, ")")

    def term(self, term: Any, priority: int = ARGUMENT_PRIORITY) -> None:
        text = self.text(term, priority)
        if self.column > DEEPEST_COLUMN:
            self.put(text)
        elif is_compound(term, "{}", 1):
            self.enclosed("{ ", term.args[0], "}")
        elif self.column == 0 or self.column + self.width(term) <= LINE_WIDTH:
            self.put(text)
        elif isinstance(term, list) or is_compound(term, LIST_FUNCTOR, 2):
            self.elements(term)
        elif isinstance(term, Term) and not self.priority(term) and term.name != "$VAR":
            self.arguments(term, ())
        else:
            self.put(text)

    def arguments(self, term: Term, goal_positions: Collection[int]) -> None:
        self.put(self.text(term.name, ARGUMENT_PRIORITY) + "(")
        column = self.column
        for index, argument in enumerate(term.args):
            if index:
                self.put(",")
                self.new_line(column)
            if index in goal_positions:
                self.body(argument, ARGUMENT_PRIORITY)
            else:
                self.term(argument)
        self.put(")")

    def elements(self, tail: Any) -> None:
        items = []
        while is_compound(tail, LIST_FUNCTOR, 2):
            item, tail = tail.args
            items.append(item)
        if isinstance(tail, list):
            items, tail = items + tail, []
        if not items:
            self.put("[]")
            return
        column = self.column
        self.put("[ ")
        for index, item in enumerate(items):
            if index:
                self.put(",")
                self.new_line(column + 2)
            self.term(item)
        if not isinstance(tail, list):
            self.new_line(column, "| ")
            self.term(tail)
        self.new_line(column, "]")
