"""Rules state a Bayes net, the net weighs the evidence, and rules act on what it believes."""

from logic import KnowledgeBase
from logic.probability import BayesNet, add_results

kb = KnowledgeBase()
kb.consult("kb/burglary.pl")
kb.load("""
    advice(call_police) :- belief(burglary, true, P), P > 0.25, !.
    advice(drive_home) :- belief(alarm, true, P), P > 0.5, !.
    advice(stay).
""")
net = BayesNet.from_facts(kb)

evidence = {}
for news in "john", "mary", "earthquake":
    evidence[news] = True
    beliefs = net.posteriors(evidence)
    add_results(kb, "belief", beliefs)
    advice = kb.once("advice(Advice)")["Advice"]
    print(f"{' and '.join(evidence)}: burglary {beliefs['burglary']['true']:.3f}, so {advice}")

learnt = BayesNet.fit(net.sample(50_000, seed=1), net.parents, smoothing=1)
chance = learnt.probability({"john": True}, {"alarm": True})
print(f"from 50,000 nights, John calls at {chance:.2f} of the alarms")
