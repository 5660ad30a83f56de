from logic.engine import dispatch


def test_the_engine_is_compiled_unless_asked_otherwise(request):
    assert dispatch.__file__.endswith(".py") == request.config.getoption("--uncompiled")
