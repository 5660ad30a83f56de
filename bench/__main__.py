"""Print a Markdown table for each suite named, or for all. A suite is a module with `rows()`."""

import importlib
import pkgutil
import sys
from collections import defaultdict
from statistics import geometric_mean

import bench


def main(names: list[str]) -> None:
    found = (module.name for module in pkgutil.iter_modules(bench.__path__))
    for name in names or [name for name in found if name != "__main__"]:
        suite = importlib.import_module(f"bench.{name}")
        if not names and not hasattr(suite, "rows"):
            continue
        print(f"\n## {name}\n\n| job | peer | ours | peer's | ratio | |\n|---|---|--:|--:|--:|---|")
        ratios = defaultdict(list)
        for row in suite.rows():
            ratios[row.peer].append(row.ratio)
            figures = f"{figure(row.ours)} {row.unit} | {figure(row.theirs)} {row.unit}"
            print(
                f"| {row.job} | {row.peer} | {figures} | {row.ratio:.2f}x | {row.note} |",
                flush=True,
            )
        for peer, each in ratios.items():
            if len(each) > 1:
                print(f"| geometric mean | {peer} | | | {geometric_mean(each):.2f}x | |")


def figure(amount: float) -> str:
    return f"{amount:.3g}" if amount < 999 else f"{amount:,.0f}"


main(sys.argv[1:])
