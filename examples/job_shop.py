"""Find the shortest schedule for a job shop, and draw it."""

from collections import defaultdict

from logic.csp import Model

JOBS = {
    "a": [("lathe", 5), ("mill", 7), ("drill", 3), ("press", 6)],
    "b": [("mill", 4), ("lathe", 6), ("press", 5), ("drill", 7)],
    "c": [("lathe", 8), ("drill", 6), ("press", 3), ("mill", 4)],
    "d": [("lathe", 3), ("drill", 8), ("mill", 5), ("press", 4)],
    "e": [("mill", 6), ("press", 7), ("drill", 4), ("lathe", 5)],
    "f": [("mill", 8), ("lathe", 7), ("press", 9), ("drill", 6)],
}

model = Model()
times = range(1 + sum(duration for steps in JOBS.values() for _, duration in steps))
makespan = model.var(times)
tasks = defaultdict(list)
for job, steps in JOBS.items():
    ready = 0
    for machine, duration in steps:
        start = model.var(times)
        model.require(start >= ready)
        tasks[machine].append((job, start, duration))
        ready = start + duration
    model.require(makespan >= ready)
for own in tasks.values():
    model.no_overlap([start for _, start, _ in own], [duration for _, _, duration in own])

best = model.minimize(makespan, timeout=10)
assert best is not None
print(f"makespan {best.value}", "(optimal)" if best.is_optimal else "(the best so far)")
for machine, own in tasks.items():
    chart = ["."] * best.value
    for job, start, duration in own:
        chart[best.solution[start] : best.solution[start] + duration] = job * duration
    print(f"{machine:6}", "".join(chart))
