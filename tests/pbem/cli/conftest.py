import sys

import pytest

from pbem.cli import main


@pytest.fixture
def pbem(tmp_path, monkeypatch, capsys):
    def run(command, *more, status=0):
        monkeypatch.setattr(sys, "argv", ["pbem", *command.split(), *map(str, more)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        assert (ended.value.code or 0) == status, err
        return err if status else out

    monkeypatch.chdir(tmp_path)
    return run
