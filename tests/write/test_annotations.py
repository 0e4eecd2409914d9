"""CoNLL and Web Annotation, as other programs read them."""

import json

from rdflib import Graph, Namespace, URIRef
from spacy.training.converters import conll_ner_to_docs

from denota import LinkedDocument, Mention
from denota.formats.read.conll import read_conll
from denota.formats.read.own_outputs import is_own_output
from denota.formats.write.documents import write_documents

TEXT = "😀 Ana Sá Rui Paz flew to St. Louis. Yahoo! Japan is anti-Lisbon."
OA = Namespace("http://www.w3.org/ns/oa#")


def mention(name, kind, entity=None, **others):
    return Mention(TEXT.index(name), TEXT.index(name) + len(name), name, kind, entity, 0.9, **others)


MENTIONS = (
    mention("Ana Sá", "PER", cluster="NIL1"),
    mention("Rui Paz", "PER"),
    mention("St. Louis", "LOC", "St. Louis", url="https://en.wikipedia.org/wiki/St._Louis"),
    mention("Yahoo! Japan", "ORG", "y 1"),
    mention("Japan", "LOC", "Japan"),
    mention("Lisbon", "LOC", "Lisbon", qid="Q597"),
)
DOCUMENTS = [LinkedDocument("a b.txt", "en", TEXT, MENTIONS), LinkedDocument(2, "pt", "Nada.", ())]


def test_conll_has_the_same_names_for_spacy_and_for_training(tmp_path):
    write_documents(DOCUMENTS, path := tmp_path / "a.conll", "conll")
    names = [
        ("Ana Sá", "PER"),
        ("Rui Paz", "PER"),
        ("St. Louis", "LOC"),
        ("Yahoo ! Japan", "ORG"),
        ("Lisbon", "LOC"),
    ]
    docs = list(conll_ner_to_docs(path.read_text(), no_print=True))
    assert [[(each.text, each.label_) for each in doc.ents] for doc in docs] == [names, []]
    first, _ = read_conll(path)
    assert [(first.text[each.start : each.end], each.type) for each in first.spans] == names
    assert {"Ana\tNIL1\tB-PER", "Louis\tSt._Louis\tI-LOC", "flew\t_\tO"} <= set(path.read_text().splitlines())
    assert is_own_output(path)


def test_annotations_select_their_text_and_identify_it(tmp_path):
    write_documents(DOCUMENTS, path := tmp_path / "a.jsonld", "annotations")
    page = json.loads(path.read_text())
    for item, own in zip(page["items"], MENTIONS, strict=True):
        quote, position = item["target"]["selector"]
        assert TEXT[position["start"] : position["end"]] == quote["exact"] == own.text
        assert quote["prefix"] + quote["exact"] + quote["suffix"] in TEXT
    assert len({page["id"], *(item["id"] for item in page["items"])}) == 7
    # In place of the W3C's context, which would be fetched.
    page["@context"][0] = {
        "@vocab": OA,
        "id": "@id",
        "type": "@type",
        "source": {"@id": OA.hasSource, "@type": "@id"},
    }
    assert set(Graph().parse(data=json.dumps(page), format="json-ld").objects(None, OA.hasSource)) == {
        *(URIRef(f"urn:denota:{each}") for each in ("document:a%20b.txt", "NIL1", "y%201", "Japan")),
        URIRef("https://en.wikipedia.org/wiki/St._Louis"),
        URIRef("http://www.wikidata.org/entity/Q597"),
    }
    assert is_own_output(path)
