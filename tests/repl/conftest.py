import io
from pathlib import Path
from types import SimpleNamespace

import pytest

from repl.main import main


@pytest.fixture
def logic(tmp_path, monkeypatch, capfd):
    """Runs the command in this process, in a folder where `program` is the file p.pl."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, program=None, stdin=""):
        if program is not None:
            Path("p.pl").write_text(program, encoding="utf-8")
        monkeypatch.setattr("sys.argv", ["logic", *arguments])
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        try:
            status = main()
        except SystemExit as refusal:
            status = refusal.code
        out, err = capfd.readouterr()
        assert "Traceback" not in err
        return SimpleNamespace(status=status, out=out, err=err)

    return run
