import shutil

import pytest
from helpers import list_kb

from denota.cli import app
from denota.kb.catalog.shipped import gazetteer_folder


@pytest.fixture(scope="session")
def few_places(tmp_path_factory):
    return list_kb(tmp_path_factory.mktemp("places") / "kb", "id,name,type\ngeonames:1,Lisboa,LOC\n")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch, few_places):
    """What a test installs must not become the default of others. A small KB takes the gazetteer's place."""
    monkeypatch.setenv("DENOTA_HOME", str(tmp_path / "home"))
    shutil.copytree(few_places, gazetteer_folder())
    return tmp_path / "home"


@pytest.fixture
def run(capsys):
    """Runs a command in this process, and returns what it said."""

    def run(*arguments):
        capsys.readouterr()
        if app(list(map(str, arguments)), standalone_mode=False) == 130:
            raise KeyboardInterrupt
        return capsys.readouterr().err

    return run
