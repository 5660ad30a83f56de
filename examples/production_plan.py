"""A linear program built from facts: what to make, and what more of each resource is worth."""

from logic import KnowledgeBase

kb = KnowledgeBase()
kb.load("""
    :- use_module(library(optimize)).

    profit(door, 3).  profit(window, 5).
    hours(metal, 4).  hours(wood, 12).  hours(glass, 18).
    takes(door, metal, 1).  takes(door, glass, 3).
    takes(window, wood, 2).  takes(window, glass, 2).

    limit(Shop, sum(Used) =< Hours) :-
        hours(Shop, Hours),
        findall(Time * Item, takes(Item, Shop, Time), Used).

    plan(Amounts, Total, Worth) :-
        findall(Gain * Item, profit(Item, Gain), Gains),
        findall(Shop-Limit, limit(Shop, Limit), Pairs),
        pairs_keys_values(Pairs, Shops, Limits),
        findall(Item >= 0, profit(Item, _), Signs),
        linear_program(max(sum(Gains)), [Limits, Signs], Total, [values(Amounts), duals(Duals)]),
        findall(Shop-Dual, ( nth1(N, Shops, Shop), nth1(N, Duals, Dual) ), Worth).
""")
plan = kb.once("plan(Amounts, Total, Worth)")
print("make", *plan["Amounts"], "for a profit of", plan["Total"])
print("one more hour is worth", *plan["Worth"])
