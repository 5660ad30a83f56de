"""Access rules over 100,000 memberships from a CSV file, and the reason for one refusal."""

import csv
import random
import tempfile
from pathlib import Path

from logic import KnowledgeBase

RULES = """
may_read(User, Document) :-
    member_of(User, Team),
    shared_with(Document, Team),
    cleared(User, Document),
    \\+ suspended(User).

cleared(User, Document) :-
    clearance(User, Level),
    secrecy(Document, Needed),
    Level >= Needed.

shared_with(roadmap, team_7).
shared_with(menu, _).

secrecy(roadmap, 2).
secrecy(menu, 0).
"""
SUSPENDED = {"u00013"}


def export_memberships(path):
    """What a directory service might export: 50,000 users, in two teams each."""
    rng = random.Random(1)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["User", "Team"])
        for user in range(50_000):
            writer.writerows([f"u{user:05}", f"team_{team}"] for team in rng.sample(range(500), 2))


kb = KnowledgeBase(timeout=1.0)
kb.load(RULES)
with tempfile.TemporaryDirectory() as folder:
    export_memberships(path := Path(folder, "memberships.csv"))
    print(f"{kb.add_facts('member_of', path):,} memberships")


@kb.function
def clearance(user: str) -> int:
    return int(user[1:]) % 4


@kb.predicate
def suspended(user: str) -> bool:
    return user in SUSPENDED


readers = {answer["User"] for answer in kb.query("may_read(User, roadmap)")}
team = [answer["User"] for answer in kb.query("member_of(User, team_7)")]
print(f"{len(readers)} of the {len(team)} in team_7 may read the roadmap")

refused = next(user for user in team if user not in readers)
print(kb.why_not("may_read(User, roadmap)", User=refused))

with kb.what_if():
    kb.remove_facts("secrecy", [("roadmap", 2)])
    kb.add_facts("secrecy", [("roadmap", 0)])
    print("were it not secret:", kb.holds("may_read(User, roadmap)", User=refused))
