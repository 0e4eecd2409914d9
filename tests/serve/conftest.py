import pytest
from helpers import EXAMPLES, build_kb, wiki_kb, wikidata_json

from denota.kb.additions import changing_additions

HOSTILE = {
    "id": "x<1>",
    "name": "Zorblatt Widgets",
    "type": "ORG",
    "description": "</script><img src=x onerror=alert(1)>",
    "url": "javascript:alert(1)",
}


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
def url(served_kb, serve, tmp_path_factory):
    portuguese = wiki_kb(tmp_path_factory.mktemp("pt"), {"São Paulo": "'''São Paulo''' é uma cidade."}, "pt")
    with serve("--kb", served_kb, "--kb", portuguese.folder) as address:
        yield address
