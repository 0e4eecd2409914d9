from contextlib import contextmanager
from subprocess import PIPE

import pytest
import requests
from helpers import EXAMPLES, build_kb, start, wait_until, wiki_kb, wikidata_json

from denota.kb.additions import changing_additions

HOSTILE = {
    "id": "x<1>",
    "name": "Zorblatt Widgets",
    "type": "ORG",
    "description": "</script><img src=x onerror=alert(1)>",
    "url": "javascript:alert(1)",
}


@contextmanager
def serving(*arguments):
    """The address of a real server. It must log nothing but that, after what it says of a list's joins."""
    process = start("serve", "--port", 0, *arguments, stderr=PIPE, stdout=PIPE, text=True)
    try:
        said = next(line for line in process.stderr if "joined to another layer" not in line)
        url = said.split()[3].rstrip("/")

        def answers():
            try:
                return requests.get(f"{url}/health").ok
            except requests.ConnectionError:
                return False

        wait_until(answers)
        yield url
    finally:
        process.terminate()
    assert process.communicate() == ("", "")


@pytest.fixture(scope="session")
def serve():
    return serving


@pytest.fixture(scope="session")
def served_kb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    photo = {
        "claims": {
            "P18": [
                {"rank": "normal", "mainsnak": {"snaktype": "value", "datavalue": {"value": "Big D.jpg"}}}
            ]
        }
    }
    (folder / "items.json").write_text(wikidata_json([("Q1", "enwiki", "Dallas", photo)]))
    kb = build_kb([EXAMPLES / "wiki.xml", folder / "items.json"], folder / "kb")
    with changing_additions(kb.folder) as additions:
        additions.entries[HOSTILE["id"]] = HOSTILE
    return kb.folder


@pytest.fixture(scope="session")
def url(served_kb, tmp_path_factory):
    portuguese = wiki_kb(tmp_path_factory.mktemp("pt"), {"São Paulo": "'''São Paulo''' é uma cidade."}, "pt")
    with serving("--kb", served_kb, "--kb", portuguese.folder) as address:
        yield address
