import http.client
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from helpers import denota, json_lines, wait_until
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from lxml import etree

from denota import Linker

TEXT = "🎉 Armstrong joined NASA in Houston."


def connect(url):
    return http.client.HTTPConnection(url.removeprefix("http://"))


@settings(max_examples=2, phases=[Phase.generate])
@given(
    st.lists(
        st.lists(
            st.sampled_from(
                ["Armstrong", "Ana Okafor", " met ", "jazz", "\r\n", "🎉", "\ud800", ". ", "Paris"]
            )
        ).map("".join),
        min_size=10,
    )
)
def test_the_cli_python_and_http_agree(url, served_kb, texts):
    documents = [
        {"id": number, "lang": "en", "text": text, "more": [1.5]} for number, text in enumerate(texts)
    ]
    in_python = [each.to_dict() for each in Linker(served_kb, top_k=2, explain=True).link_all(documents)]
    lines = "\n".join(map(json.dumps, documents)).encode()
    assert (
        json_lines(denota("link", "--kb", served_kb, "--top-k", 2, "--explain", stdin=lines).stdout)
        == in_python
    )
    assert requests.post(f"{url}/api/batch?top_k=2&explain=true", json=documents).json() == in_python


def test_each_language_goes_to_its_kb(url):
    def entities(text):
        return [
            each["entity"]
            for each in requests.post(f"{url}/api/link", json={"text": text}).json()["mentions"]
        ]

    assert entities(TEXT) == ["Neil Armstrong", "NASA", "Houston"]
    assert entities("Ele mora em São Paulo com a mãe.") == ["São Paulo"]


def test_xml_is_the_same_on_the_command_line_and_stays_text(url, served_kb):
    document = {"id": "a", "text": "<b>&\x01\r\nHe left Dallas."}
    body = requests.post(f"{url}/api/link", json=document, headers={"Accept": "application/xml"}).content
    assert (
        body.decode()
        == denota("link", "--kb", served_kb, "--format", "xml", stdin=json.dumps(document).encode()).stdout
    )
    (linked,) = etree.fromstring(body)
    mention = linked.find("mention")
    assert linked.findtext("text") == document["text"].replace("\x01", "\ufffd")
    assert (
        linked.findtext("text")[int(mention.get("start")) : int(mention.get("end"))]
        == mention.get("entity")
        == "Dallas"
    )


def test_look_up_search_and_description(url):
    assert requests.get(f"{url}/api/entity", {"id": "Paris, Texas"}).json()["population"] == 24476
    for query in "neil arm", "Neil Armstorng":
        assert requests.get(f"{url}/api/search", {"q": query}).json()[0]["id"] == "Neil Armstrong"
    description = requests.get(f"{url}/openapi.json").json()
    assert {"/api/link", "/api/batch", "/health", "/nif"} <= set(description["paths"])
    assert "confidence" in description["components"]["schemas"]["Mention"]["properties"]


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/api/link", "{", 400, "not valid JSON"),
        ("/api/link", "[" * 100_000, 400, "too deep"),
        ("/api/link", "[]", 400, "JSON object"),
        ("/api/link", '{"text": "a", "lang": "xx"}', 400, "'xx'"),
        ("/api/link", '{"text": "a", "mentions": [{"start": 0, "end": 9}]}', 400, "past the text"),
        ("/api/link", '{"text": "a", "mentions": [{"start": 0, "end": 1, "type": [1]}]}', 400, "type"),
        ("/api/link", '{"text": "In Dallas", "near": "\\ud800"}', 400, "near"),
        ("/api/link?top_k=-1", '{"text": "a"}', 400, "top_k"),
        ("/api/batch", '[{"text": "a"}, 5]', 400, "document 2"),
        ("/api/entity?id=Nobody", None, 404, "no entity"),
        ("/nif", "<a> <b>", 400, "Turtle"),
        ("/nif", "", 400, "context"),
        ("/rest/annotate?url=http://127.0.0.1/", None, 400, "never fetches"),
        ("/rest/annotate?text=a&sparql=x", None, 400, "sparql"),
        ("/rest/annotate?text=a&confidence=nan", None, 400, "confidence"),
        (
            "/rest/disambiguate",
            'text=<!DOCTYPE a [<!ENTITY e "x">]><annotation text="%26e;"/>',
            400,
            "entities",
        ),
    ],
    ids=range(16),
)
def test_malformed_input_gets_its_cause(url, path, body, status, cause):
    response = requests.request("GET" if body is None else "POST", url + path, data=body)
    assert response.status_code == status
    assert cause in response.json()["error"]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused_before_it_is_all_sent(url, chunked):
    connection = connect(url)
    connection.putrequest("POST", "/api/link")
    connection.putheader(*(("Transfer-Encoding", "chunked") if chunked else ("Content-Length", 10**9)))
    connection.endheaders(b"%x\r\n%s\r\n" % (1_000_001, b"x" * 1_000_001) if chunked else None)
    assert connection.getresponse().status == 413
    connection.close()


def test_other_origins_and_hosts_are_shut_out(url):
    assert (
        "access-control-allow-origin"
        not in requests.get(f"{url}/health", headers={"Origin": "http://a.test"}).headers
    )
    assert requests.get(f"{url}/api/search?q=a", headers={"Host": "rebound.test"}).status_code == 400


def test_overload_gets_503_while_health_answers(serve, served_kb):
    with serve("--kb", served_kb, "--max-queue", 1, "--cors", "http://a.test") as url:
        with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) as slow:
            slow.sendall(b"POST /api/link HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
            wait_until(lambda: requests.get(f"{url}/api/search?q=a").headers.get("Retry-After") == "1")
            assert requests.get(f"{url}/api/search?q=a").status_code == 503
            health = requests.get(f"{url}/health", headers={"Origin": "http://a.test"})
            assert (health.json()["status"], health.headers["access-control-allow-origin"]) == (
                "ok",
                "http://a.test",
            )
        wait_until(lambda: requests.get(f"{url}/api/search?q=a").ok)


def test_32_clients_get_the_answers_of_one(serve, served_kb):
    texts = [
        f"Armstrong met Ana Okafor over {topic} in {town}."
        for topic in ("jazz", "NASA")
        for town in ("Paris", "Dallas")
    ] * 32
    with serve("--kb", served_kb, "--workers", 2) as url, ThreadPoolExecutor(32) as clients:

        def ask(text):
            return requests.post(f"{url}/api/link", json={"text": text}).json()["mentions"]

        assert list(clients.map(ask, texts)) == [ask(text) for text in texts[:4]] * 32


def test_a_text_in_another_language_is_refused_and_its_batch_goes_on(url):
    french = {
        "text": "Le président a visité Marseille et Lyon hier, avant de rentrer à Paris pour une réunion."
    }
    alone = requests.post(f"{url}/api/link", json=french)
    assert (alone.status_code, "French" in alone.json()["error"]) == (400, True)
    batch = requests.post(f"{url}/api/batch", json=[{"text": TEXT}, french])
    assert [(len(each["mentions"]), "error" in each) for each in batch.json()] == [(3, False), (0, True)]
    assert batch.headers["Denota-Refused"] == "2;lang=fr"


def test_a_batch_that_cannot_be_linked_names_the_document_at_fault(url):
    answer = requests.post(f"{url}/api/batch", json=[{"text": TEXT}, {"text": TEXT, "near": "Zzyzx"}])
    assert answer.status_code == 400 and answer.json()["error"].startswith("document 2: near")


def test_a_mistyped_host_is_explained():
    done = denota("serve", "--host", "127.0..1", "--port", 0)
    assert done.returncode == 2 and "--host" in done.stderr
