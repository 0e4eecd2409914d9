import shutil

import pytest
from helpers import list_kb, wiki_kb

from denota.cli import app
from denota.kb.catalog.shipped import gazetteer_folder, well_known_folder


@pytest.fixture(scope="session")
def few_places(tmp_path_factory):
    return list_kb(tmp_path_factory.mktemp("places") / "kb", "id,name,type\ngeonames:1,Lisboa,LOC\n")


@pytest.fixture(scope="session")
def one_name(tmp_path_factory):
    return wiki_kb(tmp_path_factory.mktemp("names"), {"Zorb Ek": "A painter."}).folder


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch, few_places, one_name):
    """What a test installs must not become the default of others. Small KBs take the shipped ones' place."""
    monkeypatch.setenv("DENOTA_HOME", str(tmp_path / "home"))
    shutil.copytree(few_places, gazetteer_folder())
    shutil.copytree(one_name, well_known_folder())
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
