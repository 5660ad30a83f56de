"""Print a Markdown table for each suite named, or for all. A suite is a module with `rows()`."""

import importlib
import pkgutil
import sys
from statistics import geometric_mean

import bench


def main(names: list[str]) -> None:
    found = (module.name for module in pkgutil.iter_modules(bench.__path__))
    for name in names or [name for name in found if name != "__main__"]:
        suite = importlib.import_module(f"bench.{name}")
        if not names and not hasattr(suite, "rows"):
            continue
        print(f"\n## {name}\n\n| job | peer | ours | peer's | ratio |\n|---|---|--:|--:|--:|")
        ratios = []
        for row in suite.rows():
            ratios.append(row.ratio)
            figures = f"{row.ours:.3g} {row.unit} | {row.theirs:.3g} {row.unit}"
            print(f"| {row.job} | {row.peer} | {figures} | {row.ratio:.2f}x |", flush=True)
        print(f"| geometric mean | | | | {geometric_mean(ratios):.2f}x |")


main(sys.argv[1:])
