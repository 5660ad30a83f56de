import pytest

from logic import KnowledgeBase

PROGRAM = r"""e(a, b).
e(b, c).
path(X, Y) :- e(X, Y).
path(X, Y) :- e(X, Z), path(Z, Y).
max(X, Y, Z) :- X >= Y, !, Z = X.
max(_, Y, Y).
sink(X) :- e(_, X), \+ e(X, _).
kind(X, K) :- ( e(X, _) -> K = inner ; K = leaf ).
sources(L) :- findall(X, e(X, _), L).
listed(X) :- member(X, [z, b]), maplist(e(a), [X]).
count(0).
count(N) :- N > 0, M is N - 1, count(M).
remote(X) :- m:top(X).
shout(Y) :- e(a, X), upper(X, Y).
down(N), N > 0 => M is N - 1, down(M).
down(_) => true.
"""


@pytest.fixture
def kb():
    kb = KnowledgeBase()
    kb.load(PROGRAM)
    kb.load(":- module(m, []).\ntop(X) :- low(X).\nlow(1).")
    kb.function(lambda text: text.upper(), name="upper")
    return kb
