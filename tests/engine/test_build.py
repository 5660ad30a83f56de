import os

from logic.engine import dispatch


def test_the_engine_is_compiled_unless_asked_otherwise():
    assert dispatch.__file__.endswith(".py") == ("LOGIC_UNCOMPILED" in os.environ)
