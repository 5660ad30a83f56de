"""Is a regular expression for the binary multiples of three right? Compare it with arithmetic."""

from itertools import islice

from logic.automata import Automaton

remainders = [(rest, bit, (2 * rest + int(bit)) % 3) for rest in range(3) for bit in "01"]
multiples = Automaton(remainders, start=0, finals=[0])

for expression in "(0|11|1001)*", "(0|1(01*0)*1)*":
    word = Automaton.from_regex(expression).counterexample(multiples)
    if word is None:
        print(f"{expression} is right")
    else:
        bits = "".join(word)
        print(f"{expression} is wrong about {bits}, which is {int(bits, 2)}")

odd_multiples = (multiples & Automaton.from_regex("1([01]*1)?")).minimize()
print("odd multiples:", *(int("".join(word), 2) for word in islice(odd_multiples.words(), 8)))
print("3 ** 100000 is one:", odd_multiples.accepts(f"{3**100_000:b}"))
