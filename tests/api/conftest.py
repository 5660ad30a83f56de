import pytest

from logic import KnowledgeBase


@pytest.fixture
def kb():
    return KnowledgeBase()


@pytest.fixture
def rows_of():
    """The values of each answer, as a tuple."""
    return lambda kb, goal, **options: [tuple(a.values()) for a in kb.query(goal, **options)]
