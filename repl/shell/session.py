"""The shell's loop: queries answered as SWI-Prolog's top level does, and the commands."""

from collections.abc import Callable
from difflib import get_close_matches
from itertools import islice
from time import perf_counter
from typing import Any

from logic import Answer, Answers, BudgetExceeded, Halt, KnowledgeBase, PrologError, Term
from logic.api.goals import read_goal
from logic.api.strategies import DEFAULT_STRATEGY, STRATEGY_NAMES
from logic.builtins.flags import Flags
from logic.builtins.help import OVERVIEW
from logic.explain import Aborted, Tracer
from logic.explain.profiler import profiling
from logic.syntax.terms import is_compound
from logic.syntax.tokens import scan, shape
from repl.answers import TOP_LEVEL_DEPTH, as_cells, as_top_level
from repl.main import message_of
from repl.shell.console import COMMAND, MOST_ANSWERS, Console
from repl.why import explanation

# Each is the method `do_NAME`: what follows the name, and what it does.
COMMANDS = {
    "strategy": ("[NAME]", f"show or set the order of search: {', '.join(STRATEGY_NAMES)}"),
    "why": ("[GOAL]", "the proof of a goal's first answer, or why it has none"),
    "whynot": ("[GOAL]", "how far each clause got, and what stopped it"),
    "table": ("[GOAL]", "all answers as a table"),
    "time": ("[GOAL]", "the inferences and time that all answers take"),
    "profile": ("[GOAL]", "the same, by predicate"),
    "depth": ("N", f"shorten terms past this depth: {TOP_LEVEL_DEPTH} at first, 0 for never"),
    "help": ("", "this list"),
    "quit": ("", "leave, as halt. and Ctrl-D do"),
}
KEYS = """\
    ; space tab n    the next answer
    . enter          no more
    w, p             this answer in full, or shortened"""
WRITING = "answer_write_options"  # the flag, of which the shell heeds max_depth
NOT_CODE = ("LAYOUT", "LINE_COMMENT", "BLOCK_COMMENT")


class Misuse(Exception):
    """What was typed is not something that the shell does."""


class Session:
    def __init__(self, kb: KnowledgeBase, console: Console) -> None:
        self.kb, self.console = kb, console
        self.tracer: Tracer = kb.program.state(Tracer)
        self.strategy = DEFAULT_STRATEGY
        self.flags: Flags = kb.program.state(Flags)
        self.latest: str | None = None  # the goal for a command that is given none

    @property
    def depth(self) -> int:
        options = self.flags[WRITING]
        for option in options if type(options) is list else ():
            match option:
                case Term("max_depth", (int(depth),)):
                    return max(depth, 0)
        return 0

    def run(self) -> None:
        while (entry := self.console.read(self.prompt())) is not None:
            try:
                self.obey(entry)
            except Halt, BrokenPipeError:
                raise
            except Aborted:
                self.console.note("% aborted")
            except KeyboardInterrupt:
                if not self.console.recover():
                    raise
                self.console.note("% interrupted")
            except PrologError as error:
                is_abort = error.term == "$aborted"
                self.console.note(*(("% aborted",) if is_abort else (str(error), "error")))
            except (Misuse, BudgetExceeded) as error:
                self.console.note(str(error), "error")
            except Exception as error:
                self.console.note(message_of(error), "error")
            self.console.start_line()
            self.console.write("\n")

    def prompt(self) -> str:
        modes = [self.strategy] * (self.strategy != DEFAULT_STRATEGY)
        modes += ["trace"] if self.tracer.is_tracing else ["debug"] * self.tracer.is_debugging
        return "".join(f"[{mode}] " for mode in modes) + "?- "

    def obey(self, entry: str) -> None:
        if command := COMMAND.match(entry):
            name = command[1].replace("_", "")
            if name not in COMMANDS:
                near = get_close_matches(name, COMMANDS, 1) or ["help"]
                raise Misuse(f"unknown command :{command[1]}; try :{near[0]}")
            action: Callable[[str], None] = getattr(self, f"do_{name}")
            action(command[2].strip())
        elif any(kind not in NOT_CODE for kind, _, _ in scan(shape(entry))):
            with self.ask(self.goal(entry)) as answers:
                self.converse(answers)

    def goal(self, text: str) -> Any:
        """The goal in a text, or else the latest one."""
        self.latest = text or self.latest
        if self.latest is None:
            raise Misuse("this command needs a goal")
        term, _ = read_goal(self.kb.program.user, self.latest)
        if is_compound(term, ":-", 2) or is_compound(term, "-->", 2):
            raise Misuse("that is a clause, and this prompt takes queries: [user]. takes clauses")
        if is_compound(term, "?-", 1) or is_compound(term, ":-", 1):  # pasted with its prompt
            return Term("call", term.args[0])
        return self.latest

    def ask(self, goal: Any) -> Answers:
        if self.tracer.is_debugging and self.strategy != DEFAULT_STRATEGY:
            self.console.note("% the tracer follows dfs only; `logic query --trace` shows a search")
        return self.kb.query(goal, strategy=self.strategy, underscored=True)

    def converse(self, answers: Answers) -> None:
        console = self.console
        for count, answer in enumerate(answers, 1):
            with console.listening():
                self.show(answer, self.depth)
                choice = "stop" if answers.is_finished else self.choose(answer, count)
            console.write(";\n" if choice == "next" else ".\n")
            if choice == "enough":
                console.note(f"% stopped after {count:,} answers; `logic query` prints them all")
            if choice != "next":
                return
        console.start_line()
        console.write("false.\n", "false")

    def show(self, answer: Answer, depth: int) -> None:
        text = as_top_level(self.kb, answer, depth)
        self.console.start_line()
        self.console.write(text, "true" if text == "true" else "code")

    def choose(self, answer: Answer, count: int) -> str:
        while True:
            self.console.write(" ")
            choice = self.console.choose(count)
            if choice not in ("write", "print", "help"):
                return choice
            if choice == "help":
                self.console.note(KEYS)
            self.show(answer, 0 if choice == "write" else self.depth)

    def do_strategy(self, text: str) -> None:
        name = text.removesuffix(".") or self.strategy
        if name not in STRATEGY_NAMES:
            raise Misuse(f"unknown strategy {name}; choose from {', '.join(STRATEGY_NAMES)}")
        self.strategy = name
        self.console.note(f"% the strategy is {name}")

    def do_why(self, text: str) -> None:
        found = explanation(self.kb, self.goal(text), self.strategy)
        self.console.start_line()
        self.console.write(f"{found or 'false.'}\n", "tree")

    def do_whynot(self, text: str) -> None:
        found = self.kb.why_not(self.goal(text))
        self.console.start_line()
        if found is None:
            self.console.note("% it has an answer, whose proof :why shows")
        else:
            self.console.write(f"{found}\n", "tree")

    def do_table(self, text: str) -> None:
        with self.kb.query(self.goal(text), strategy=self.strategy) as answers:
            rows = [as_cells(self.kb, answer) for answer in islice(answers, MOST_ANSWERS + 1)]
        names = answers.names + ["only if"] * any(len(row) > len(answers.names) for row in rows)
        self.console.start_line()
        if rows and names:
            padded = [row + [""] * (len(names) - len(row)) for row in rows[:MOST_ANSWERS]]
            self.console.table(names, padded)
        if len(rows) > MOST_ANSWERS:
            self.console.note(f"% the first {MOST_ANSWERS:,}; `logic query --csv` prints them all")
        else:
            self.console.note(f"% {_counted(len(rows))}")

    def do_time(self, text: str) -> None:
        goal, program = self.goal(text), self.kb.program
        count, before, start = 0, program.inferences, perf_counter()
        with self.ask(goal) as answers:
            try:
                for _ in answers:
                    count += 1
            finally:
                seconds = perf_counter() - start
                work = f"{program.inferences - before:,} inferences"
                if expanded := getattr(answers.statistics, "expanded", None):
                    work = f"{expanded:,} nodes expanded"
                self.console.note(f"% {_counted(count)}, {work}, {seconds:.3f} s")

    def do_profile(self, text: str) -> None:
        goal = self.goal(text)
        with profiling(self.kb.program), self.ask(goal) as answers:
            self.console.note(f"% {_counted(sum(1 for _ in answers))}")

    def do_depth(self, text: str) -> None:
        if not text.removesuffix(".").isdecimal():
            raise Misuse(":depth needs a whole number, or 0 to shorten nothing")
        self.flags[WRITING] = [
            Term("quoted", "true"),
            Term("max_depth", int(text.removesuffix("."))),
        ]

    def do_help(self, text: str) -> None:
        if text:
            return self.obey(f"help(({text.removesuffix('.')})).")
        for name, (argument, meaning) in COMMANDS.items():
            self.console.write(f"{f':{name} {argument}':17}{meaning}\n")
        self.console.write(f"A command without its GOAL takes the latest query.\n\n{OVERVIEW}")
        self.console.write("[user]           type clauses, up to Ctrl-D\n")
        self.console.write("trace            step through queries; spy(Name) starts at Name\n")

    def do_quit(self, text: str) -> None:
        self.kb.holds("halt")


def _counted(answers: int) -> str:
    return f"{answers:,} answer{'s' * (answers != 1)}"
