import pytest
import requests
import spacy
import spotlight
from helpers import DATA, denota, json_lines, needs_data
from lxml import etree
from pynif import NIFCollection
from rdflib import Graph

from denota.formats.labelled.corpora import read_gold
from denota.formats.read.nif import ITS, NIF

TEXT = "🎉 Neil Armstrong left NASA for Dallas with Ana Okafor."
DBPEDIA = "http://dbpedia.org/resource/"
URIS = [DBPEDIA + name for name in ("Neil_Armstrong", "NASA", "Dallas")]
PREFIXES = (
    f"@prefix nif: <{NIF}> . @prefix its: <{ITS}> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .\n"
)


def test_pyspotlight(url):
    def found(**options):
        return [each["surfaceForm"] for each in spotlight.annotate(f"{url}/rest/annotate", TEXT, **options)]

    resources = spotlight.annotate(f"{url}/rest/annotate", TEXT)
    assert [(each["URI"], each["offset"]) for each in resources] == list(zip(URIS, (2, 22, 31), strict=True))
    assert found(filters={"types": "DBpedia:Person,Schema:Place"}) == ["Neil Armstrong", "Dallas"]
    assert found(filters={"types": "DBpedia:Person", "policy": "blacklist"}) == ["NASA", "Dallas"]
    assert found(support=resources[2]["support"] + 1) == ["Neil Armstrong", "NASA"]
    with pytest.raises(spotlight.SpotlightException):
        found(confidence=1)
    assert spotlight.candidates(f"{url}/rest/candidates", TEXT)[0]["resource"]["uri"] == "Neil_Armstrong"


@pytest.mark.parametrize(("process", "ids"), [("annotate", URIS), ("candidates", URIS), ("spot", [""] * 4)])
def test_spacy_dbpedia_spotlight(url, process, ids):
    nlp = spacy.blank("en")
    nlp.add_pipe("dbpedia_spotlight", config={"dbpedia_rest_endpoint": f"{url}/rest", "process": process})
    entities = nlp(TEXT).ents
    assert ([each.kb_id_ for each in entities], entities[0].text) == (ids, "Neil Armstrong")
    assert [each.text for each in nlp("He left Dallas.").ents] == ["Dallas"]


def test_spot_then_disambiguate_in_xml(url):
    text, headers = "Ele mora em São Paulo com a mãe.", {"Accept": "text/xml"}
    spotted = requests.get(f"{url}/rest/spot", {"text": text}, headers=headers).content.decode()
    answer = etree.fromstring(
        requests.post(f"{url}/rest/disambiguate", {"text": spotted}, headers=headers).content
    )
    assert [each.get("URI") for each in answer.iterfind("Resources/Resource")] == [
        "http://pt.dbpedia.org/resource/São_Paulo"
    ]


def test_a_script_url_is_never_a_uri(url):
    (resource,) = requests.post(f"{url}/rest/annotate", {"text": "We owe Zorblatt Widgets."}).json()[
        "Resources"
    ]
    assert resource["@URI"] == "urn:denota:x%3C1%3E"


def nif(*spans, text=TEXT):
    phrases = (
        f"<http://e.org/d#char={start},{end}> a nif:Phrase ; nif:referenceContext <http://e.org/d#char=0,54> ; {more}"
        f'nif:beginIndex "{start}"^^xsd:nonNegativeInteger ; nif:endIndex {end} .\n'
        for start, end, more in spans
    )
    return f'{PREFIXES}<http://e.org/d#char=0,54> a nif:Context ; nif:isString """{text}""" .\n{"".join(phrases)}'.encode()


@pytest.mark.parametrize("headers", [{"Content-Type": "application/x-turtle;charset=UTF-8"}, {}])
def test_nif_with_and_without_spans(url, headers):
    def answers(request):
        graph = Graph().parse(
            data=requests.post(f"{url}/nif", request, headers=headers).content, format="turtle"
        )
        assert [str(text) for text in graph.objects(None, NIF.isString)] == [
            TEXT + ' \\"> .'.replace("\\", "")
        ]
        return {
            graph.value(node, NIF.beginIndex).value: str(uri)
            for node, uri in graph.subject_objects(ITS.taIdentRef)
        }

    text = TEXT + ' \\"> .'
    assert answers(nif(text=text)) == dict(
        zip((2, 22, 31, 43), [*URIS, "http://aksw.org/notInWiki/Ana_Okafor"], strict=True)
    )
    assert answers(nif((7, 16, ""), text=text)) == {7: URIS[0]}


def test_evaluate_reads_nif(tmp_path, example_kb):
    gold = {
        (22, 26): "National_Aeronautics_and_Space_Administration",
        (31, 37): "Houston",
        (43, 53): "Ana_Okafor",
    }
    (tmp_path / "gold.ttl").write_bytes(
        nif(*((*span, f"its:taIdentRef <{DBPEDIA}{name}> ;") for span, name in gold.items()))
    )
    (scored,) = json_lines(
        denota("evaluate", tmp_path / "gold.ttl", "--kb", example_kb.folder, "--json").stdout
    )
    assert [scored["figures"][name]["denota"]["value"] for name in ("in-KB accuracy", "NIL accuracy")] == [
        50,
        100,
    ]


@needs_data
def test_the_spotlight_corpus():
    gold = read_gold(DATA / "native" / "spotlight-nif.ttl")
    assert sum(label.entity is not None for each in gold for label in each.labels) > 300


@pytest.mark.parametrize("media_type", ["text/turtle", "application/x-turtle"])
def test_spotlight_in_turtle_as_elevant_reads_it(url, media_type):
    answer = requests.post(
        f"{url}/rest/annotate", {"text": TEXT, "confidence": 0.35}, headers={"Accept": media_type}
    )
    (context,) = NIFCollection.loads(answer.text).contexts
    assert (answer.headers["Content-Type"].split(";")[0], context.mention) == (media_type, TEXT)
    assert sorted((each.beginIndex, each.taIdentRef) for each in context.phrases) == list(
        zip((2, 22, 31), URIS, strict=True)
    )


@pytest.mark.parametrize(
    ("accept", "status", "media_type"),
    [
        ("text/html", 406, "application/json"),
        ("application/rdf+xml", 406, "application/json"),
        ("application/xhtml+xml", 406, "application/json"),
        ("nonsense", 406, "application/json"),
        ("", 200, "application/json"),
        ("text/html, image/gif, *; q=.2, */*; q=.2", 200, "application/json"),
        ("application/json;q=0.5, text/xml", 200, "xml"),
    ],
)
def test_a_format_that_is_lacking_gets_406(url, accept, status, media_type):
    for answer in (
        requests.get(f"{url}/rest/annotate", {"text": TEXT}, headers={"Accept": accept}),
        requests.post(f"{url}/api/link", json={"text": TEXT}, headers={"Accept": accept}),
    ):
        assert (answer.status_code, media_type in answer.headers["Content-Type"]) == (status, True)


def test_a_form_in_latin_1_reads_right(url):
    assert requests.get(f"{url}/rest/annotate?text=S%E3o+Paulo").json()["@text"] == "São Paulo"


@pytest.mark.parametrize("given", [False, True])
def test_nif_keeps_the_mentions_of_contexts_that_share_a_base(url, given):
    texts = {"a": "Dallas is hot.", "b": "France is big.", "char=0,6": "Dallas"}
    request = PREFIXES + "".join(
        f'<http://e.org/d#{name}> nif:isString "{text}" .' for name, text in texts.items()
    )
    if given:
        request += "<http://e.org/p> nif:referenceContext <http://e.org/d#a>, <http://e.org/d#b> ;"
        request += "nif:beginIndex 0 ; nif:endIndex 6 ."
    graph = Graph().parse(data=requests.post(f"{url}/nif", request).content, format="turtle")
    assert {
        str(graph.value(node, NIF.referenceContext)).partition("#")[2]: str(uri).removeprefix(DBPEDIA)
        for node, uri in graph.subject_objects(ITS.taIdentRef)
        if (node, NIF.isString, None) not in graph
    } == {"a": "Dallas", "b": "France", "char=0,6": "Dallas"}


def test_two_texts_under_one_uri_are_refused(url):
    answer = requests.post(f"{url}/nif", f'{PREFIXES}<http://e.org/d> nif:isString "Dallas", "Paris" .')
    assert (answer.status_code, "two texts" in answer.text) == (400, True)
