"""The robot crosses a lava field. How risky would the cells that it saw be with slipping wheels?"""

from logic.robot import Robot

robot = Robot("MiniGrid-LavaCrossingS9N2-v0")
robot.run(4)
print(robot.scene())

robot.kb.load("""
    :- use_module(library(mdp)).

    discount(1).
    start(at(0, 0)).
    terminal(at(X, Y)) :- cell(X, Y, Kind), memberchk(Kind, [goal, lava]).
    reward(at(X, Y), 1) :- cell(X, Y, goal).

    transition(at(X0, Y0), Move, Next, Chance) :-
        memory(slip, Slip),
        member(Move, [east, south, west, north]),
        ( Heading = Move, Chance is 1 - Slip ; turn(Move, _, Heading), Chance is Slip / 2 ),
        next_cell(Heading, X0, Y0, X, Y),
        ( cell(X, Y, Kind), Kind \\== wall -> Next = at(X, Y) ; Next = at(X0, Y0) ).

    survival(Slip, Chance, Move) :-
        remember(slip, Slip), mdp(Process), solve_mdp(Process, Solution),
        state_value(Solution, at(0, 0), Chance), best_action(Solution, at(0, 0), Move).
""")
for slip in (0, 0.1, 0.3):
    best = robot.kb.once("survival(Slip, Chance, Move)", Slip=slip)
    print(f"slip {slip}: start {best['Move']}, and arrive with probability {best['Chance']:.3f}")
