import json
from functools import partial
from urllib.parse import quote, quote_plus

import pandas as pd
import pytest
import requests
from helpers import list_kb
from reconciler import reconcile

OPEN_REFINE = "http://127.0.0.1:3333"


@pytest.fixture
def service(url):
    return f"{url}/reconcile"


def asked(service, **queries):
    answer = requests.post(service, {"queries": json.dumps(queries)})
    assert answer.json() == requests.get(service, {"queries": json.dumps(queries)}).json()
    return {key: each["result"] for key, each in answer.json().items()}


def test_a_real_client(service):
    found = reconcile(
        pd.Series(["Armstrong, Neil", "LOUIS ARMSTRONG"]), "PER", reconciliation_endpoint=service
    )
    assert found[["id", "match"]].to_numpy().tolist() == [["Neil Armstrong", True], ["Louis Armstrong", True]]


def test_only_a_sure_candidate_is_a_match(service):
    found = asked(
        service,
        sure={"query": "Zorblatt Widgets, Inc.", "type": "ANY", "type_strict": "should"},
        unsure={"query": "Armstrong", "limit": 2},
        other_type={"query": "Zorblatt Widgets", "type": ["PER", "LOC"]},
        blank={"query": " "},
        number={"query": 12, "properties": [{"pid": "city", "v": [{"id": "a", "name": "Faro"}, 3, None]}]},
    )
    assert [(each["id"], each["match"], each["type"][0]["id"]) for each in found["sure"]] == [
        ("x<1>", True, "ORG")
    ]
    assert [each["match"] for each in found["unsure"]] == [False, False]
    assert found["other_type"] == found["blank"] == found["number"] == []


def test_properties_are_context(service):
    found = asked(service, q={"query": "Paris", "properties": [{"pid": "region", "v": "Texas"}]})
    assert found["q"][0]["id"] == "Paris, Texas"


def test_the_manifests_addresses_answer(service):
    manifest = requests.get(service).json()
    assert manifest["versions"] == ["0.2"]

    def fetched(part, **query):
        return requests.get(part["service_url"] + part["service_path"], query).json()

    assert fetched(manifest["suggest"]["entity"], prefix="Neil Arm")["result"][0]["id"] == "Neil Armstrong"
    assert fetched(manifest["suggest"]["type"], prefix="pla")["result"] == [{"id": "LOC", "name": "Place"}]
    assert fetched(manifest["suggest"]["property"], prefix="wikid")["result"][0]["id"] == "qid"
    flyout = service + manifest["suggest"]["entity"]["flyout_service_path"].replace("${id}", "x%3C1%3E")
    assert "&lt;img" in requests.get(flyout).json()["html"]
    proposed = fetched(manifest["extend"]["propose_properties"], type="LOC")["properties"]
    assert {"lat", "lon", "region", "qid"} <= {each["id"] for each in proposed}
    for kind in "preview", "view":
        page = requests.get(manifest[kind]["url"].replace("{{id}}", "x<1>"), allow_redirects=False)
        assert "Zorblatt Widgets" in page.text
        assert "<img" not in page.text
        assert requests.get(manifest[kind]["url"].replace("{{id}}", "nobody")).status_code == 404


def test_an_id_is_read_however_open_refine_wrote_it(serve, tmp_path):
    ids = ["Neil Armstrong", "C++", "C++ Builder", "AT&T Labs", "São Tomé", "100% Pure", "a/b?c=d"]
    rows = "".join(f"{each},Firm {number}\n" for number, each in enumerate([*ids, "A+B", "A B"]))
    # JavaScript's encodeURI in a cell, its encodeURIComponent in a flyout, and Java's URLEncoder in a column of URLs.
    encoders = partial(quote, safe=";/?:@&=+$,!*'()#"), partial(quote, safe=""), quote_plus
    with serve("--kb", list_kb(tmp_path / "firms", f"id,name\n{rows}")) as url:
        for route in "view", "preview", "flyout/entity":
            address = f"{url}/reconcile/{route}?id="
            for number, entity_id in enumerate(ids):
                for encode in encoders:
                    assert f">Firm {number}<" in requests.get(address + encode(entity_id)).text
            assert "A+B<" in requests.get(address + "A+B").text
            assert "A B<" in requests.get(address + "A%20B").text
            assert requests.get(address + "Neil%2BArmstrong").status_code == 404


def test_data_extension(service, wiki):
    wanted = {"ids": ["Dallas", "nobody"], "properties": [{"id": "lat"}, {"id": "qid"}, {"id": "links"}]}
    answer = requests.post(service, {"extend": json.dumps(wanted)}).json()
    assert answer["meta"][0] == {"id": "lat", "name": "Latitude"}
    assert answer["rows"] == {
        "Dallas": {"lat": [{"float": wiki.entity("Dallas").lat}], "qid": [{"str": "Q1"}], "links": []},
        "nobody": {"lat": [], "qid": [], "links": []},
    }


@pytest.mark.parametrize(
    "form", [{"queries": "{"}, {"queries": '{"q": {"limit": -1}}'}, {"extend": "{}"}, {"query": "Paris"}]
)
def test_a_bad_request_says_why(service, form):
    answer = requests.post(service, form)
    assert answer.status_code == 400
    assert answer.json()["error"]


def test_only_open_refine_may_read_it_from_a_page_and_only_there(url, service):
    def allowed(address, origin):
        return requests.get(address, headers={"Origin": origin}).headers.get("Access-Control-Allow-Origin")

    assert allowed(service, OPEN_REFINE) == allowed(f"{service}/suggest/type", OPEN_REFINE) == OPEN_REFINE
    assert allowed(service, "http://127.0.0.1.example.test:3333") is None
    assert allowed(f"{url}/api/search?q=Paris", OPEN_REFINE) is None


def test_search_ranks_the_same_way(url, service):
    first = requests.get(f"{url}/api/search", {"q": "Armstrong, Louis"}).json()[0]
    same = asked(service, q={"query": "Armstrong, Louis"})["q"][0]
    assert (first["id"], 100 * first["score"]) == ("Louis Armstrong", pytest.approx(same["score"]))
