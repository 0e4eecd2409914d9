"""The server follows its KBs and its clients."""

import http.client
import json
import socket

import anyio
import pytest
import requests
from helpers import build_kb, denota, dump_xml, list_kb, wait_until, wiki_kb

from denota import Document
from denota.kb.additions import changing_additions
from denota.pipeline.mentions import Detail
from denota.pipeline.pipeline import Pipeline
from denota.serve.service import Watcher


def test_it_picks_up_removals_additions_and_rebuilds(tmp_path, kb, serve):
    with serve("--kb", kb) as url:

        def ask():
            return requests.post(f"{url}/api/link", json={"text": "Ana Okafor left Dallas for Leeds."})

        def entities():
            return [each["entity"] for each in ask().json()["mentions"]]

        assert entities() == [None, "Dallas", None]
        denota("remove", kb, "Dallas")
        assert entities() == [None, None, None]
        with changing_additions(kb) as additions:
            additions.entries["a"] = {"id": "a", "name": "Ana Okafor"}
        assert entities() == ["a", None, None]
        (tmp_path / "dump.xml").write_bytes(dump_xml({"Leeds": "'''Leeds''' is a city."}))
        build_kb([tmp_path / "dump.xml"], kb)
        assert entities() == ["a", None, "Leeds"]
        assert requests.get(f"{url}/health").json()["kbs"] == [{"lang": "en", "entities": 2}]

        kb.rename(tmp_path / "away")
        assert (ask().status_code, "no KB" in ask().json()["error"]) == (503, True)
        (tmp_path / "away").rename(kb)
        assert entities() == ["a", None, "Leeds"]


def test_a_client_that_leaves_frees_its_place(example_kb, serve):
    # Far more than the server could link while this test waits.
    body = json.dumps([{"text": "Armstrong met Ana Okafor in Dallas.", "lang": "en"}] * 300_000).encode()
    with serve("--kb", example_kb.folder, "--max-queue", 1, "--max-body", len(body)) as url:

        def status():
            return requests.post(f"{url}/api/link", json={"text": "Dallas"}).status_code

        client = http.client.HTTPConnection(url.removeprefix("http://"))
        client.request("POST", "/api/batch", body)
        assert status() == 503
        client.sock.shutdown(socket.SHUT_RDWR)
        client.close()
        wait_until(lambda: status() == 200)


def test_linking_stops_within_a_long_text(example_kb, monkeypatch):
    decide, batches = Pipeline.decide, []

    async def request():
        service = await Watcher([str(example_kb.folder)]).current()
        with anyio.CancelScope() as scope:

            def leave_during(self, batch):
                batches.append(batch)
                anyio.from_thread.run_sync(scope.cancel)
                return decide(self, batch)

            monkeypatch.setattr(Pipeline, "decide", leave_during)
            await anyio.to_thread.run_sync(service.link, [Document("He left Dallas. " * 5000)], Detail())
            pytest.fail("it went on to the end")

    anyio.run(request)
    assert len(batches) == 1


def test_a_text_gets_its_languages_kbs_and_those_that_have_none(tmp_path, example_kb, serve):
    rows = "id,name,type,description\nz,Zorblatt Widgets,ORG,The firm that makes all of our widgets\n"
    clients, portuguese = (
        list_kb(tmp_path / "clients", rows),
        wiki_kb(tmp_path, {"Dallas (Texas)": "Uma cidade."}, "pt"),
    )
    with serve("--kb", clients, "--kb", example_kb.folder, "--kb", portuguese.folder) as url:

        def entities(text):
            return [
                each["entity"]
                for each in requests.post(f"{url}/api/link", json={"text": text}).json()["mentions"]
            ]

        assert entities("The board of Zorblatt Widgets met in Dallas.") == ["z", "Dallas"]
        assert entities("A direção da Zorblatt Widgets reuniu em Dallas.") == ["z", "Dallas (Texas)"]
        assert entities("La dirección de Zorblatt Widgets se reunió en Dallas.") == ["z", None]
        assert requests.get(f"{url}/api/entity?id=NASA").json()["ids"] == ["NASA"]
