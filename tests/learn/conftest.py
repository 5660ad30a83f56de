import pytest

from logic import KnowledgeBase


@pytest.fixture
def kb():
    kb = KnowledgeBase()
    kb.load(":- use_module(library(learn)).")
    return kb
