import pytest

from logic import KnowledgeBase


@pytest.fixture(params=["plain", "collecting"])
def kb(request):
    """An empty knowledge base; the second time, one that collects garbage at every call."""
    made = KnowledgeBase()
    made.program.collect_always = request.param == "collecting"
    return made


@pytest.fixture
def values():
    """The values of X in a goal's answers, sorted, with any repeats."""
    return lambda kb, goal, **options: sorted(each["X"] for each in kb.query(goal, **options))
