"""From facts to an explained prediction: fit a tree to the irises, and keep it as rules."""

from statistics import mean

from sklearn.datasets import load_iris

from logic import KnowledgeBase
from logic.learn import Dataset, cross_validate, fit

iris = load_iris()
kb = KnowledgeBase()
kb.add_facts("size", [(n, *row) for n, row in enumerate(iris.data)])
kb.add_facts("labelled", enumerate(iris.target_names[iris.target]))

features = ["SepalLength", "SepalWidth", "PetalLength", "PetalWidth"]
goal = f"size(Flower, {', '.join(features)}), labelled(Flower, Species)"
data = Dataset.from_query(kb, goal, features, "Species")
print(f"accuracy on unseen flowers: {mean(cross_validate('tree', data, max_depth=3)):.0%}\n")

rules = fit("tree", data, max_depth=3).rules("species")
print(rules)
kb.load(rules)
kb.load("""
    mistaken(Flower, Guess) :-
        size(Flower, A, B, C, D), species(A, B, C, D, Guess), \\+ labelled(Flower, Guess).
""")
print(kb.why("species(5.9, 3.0, 5.1, 1.8, Species)"))
print("\nmistaken:", [answer["Flower"] for answer in kb.query("mistaken(Flower, _)")])
