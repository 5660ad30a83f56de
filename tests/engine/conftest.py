import os

import pytest

from logic import KnowledgeBase


@pytest.fixture(params=["plain", "collecting"])
def kb(request):
    """An empty knowledge base; the second time, one that collects garbage at every call."""
    made = KnowledgeBase()
    made.program.collect_always = request.param == "collecting"
    return made


@pytest.fixture
def size():
    """How long "very long" is: the uncompiled engine is a thousand times slower."""
    return 2_000 if ("LOGIC_UNCOMPILED" in os.environ) else 1_000_000
