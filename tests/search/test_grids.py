import random
from itertools import product
from math import hypot, inf, sqrt

import pytest

from logic.search import Grid, MapError, Problem, read_scenarios, solve

MAP = "type octile\nheight 3\nwidth 4\nmap\n..T.\n.@..\n....\n"


@pytest.mark.parametrize("diagonal", [False, True])
def test_grid_paths_cost_what_the_rules_of_movement_give(diagonal):
    for seed in range(40):
        r = random.Random(seed)
        rows = ["".join(r.choices(".@", (3, 1), k=9)) for _ in range(6)]
        free = {(x, y) for x, y in product(range(9), range(6)) if rows[y][x] == "."}

        def moves(cell, free=free):
            x, y = cell
            for dx, dy in product((-1, 0, 1), repeat=2):
                clear = {(x + dx, y + dy), (x + dx, y), (x, y + dy)} <= free
                if clear and (diagonal or not dx or not dy):
                    yield (x + dx, y + dy), hypot(dx, dy)

        start, goal = r.sample(sorted(free), 2)
        found = solve(Grid(rows, diagonal=diagonal).problem(start, goal))
        expected = solve(Problem(start, moves, goal.__eq__), "ucs")
        assert (found.cost if found else inf) == pytest.approx(expected.cost if expected else inf)


def test_water_is_not_entered_from_land():
    grid = Grid([".W.", ".W."])
    assert solve(grid.problem((0, 0), (2, 0))) is None
    assert solve(grid.problem((1, 0), (1, 1))).cost == 1


@pytest.mark.parametrize(
    "text",
    [MAP, "\ufeff" + MAP.replace("\n", " \r\n\r\n"), MAP.replace("height", "HEIGHT\t").strip()],
)
def test_a_map_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "a.map").write_bytes(text.encode())
    path = solve(Grid.read(tmp_path / "a.map").problem((0, 0), (3, 0)))
    assert path.cost == pytest.approx(5 + sqrt(2))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MAP.replace(".@..", ".@."), "a.map:6: the row has 3 cells, not 4"),
        (MAP.replace(".@..", ".x.."), "a.map:6: 'x' in column 2"),
        (MAP.replace("....\n", ""), "the height is 3, but 2 rows follow"),
        (MAP.replace("width 4\n", ""), "gives no width"),
        (MAP.replace("width 4", "width four"), "a.map:3: expected .* not 'width four'"),
        ("", "no line 'map'"),
        ("é", "not UTF-8"),
    ],
)
def test_a_malformed_map_names_place_and_cause(tmp_path, text, message):
    (tmp_path / "a.map").write_bytes(text.encode("latin-1"))
    with pytest.raises(MapError, match=message):
        Grid.read(tmp_path / "a.map")


def test_scenarios_are_read_with_their_published_lengths(tmp_path):
    (tmp_path / "a.scen").write_text("version 1\n0\tmy maps/a.map\t4\t3\t0\t1\t3\t2\t4.5\n")
    assert read_scenarios(tmp_path / "a.scen") == [(0, "my maps/a.map", 4, 3, (0, 1), (3, 2), 4.5)]
    (tmp_path / "a.scen").write_text("version 1\n0 a.map 4 3 0 1 3 2\n")
    with pytest.raises(MapError, match=r"a\.scen:2: expected bucket"):
        read_scenarios(tmp_path / "a.scen")
    (tmp_path / "a.scen").write_text("")
    with pytest.raises(MapError, match="no scenario"):
        read_scenarios(tmp_path / "a.scen")


@pytest.mark.parametrize(("goal", "message"), [((1, 0), "blocked"), ((2, 0), "outside the 2 by 1")])
def test_an_end_that_is_off_the_map_or_blocked_is_refused(goal, message):
    with pytest.raises(ValueError, match=message):
        Grid([".@"]).problem((0, 0), goal)
