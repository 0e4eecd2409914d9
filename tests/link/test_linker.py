import pickle

import pytest
from helpers import links, numbered, wiki_kb

from denota import DenotaError, Document, Linker, Span
from denota.kb.implied import implied_keys
from denota.kb.schema import Origin
from denota.pipeline.mentions import Detail
from denota.text.languages import language
from denota.text.normalize import name_key


@pytest.mark.parametrize(
    ("text", "entity"),
    [
        ("Armstrong joined NASA in 1962", "Neil Armstrong"),
        ("Armstrong changed jazz forever", "Louis Armstrong"),
        ("Armstrong won the Tour de France", "Lance Armstrong"),
    ],
)
def test_context_tells_namesakes_apart(wiki, text, entity):
    assert links(wiki.link(text))["Armstrong"] == entity


def test_a_region_after_a_town_decides(world):
    found = links(world.link("She drove from Dallas to Paris, Texas."))
    assert found == {"Dallas": "geonames:4684888", "Paris": "geonames:4717560", "Texas": "geonames:4736286"}
    assert links(world.link("She flew from London to Paris."))["Paris"] == "geonames:2988507"


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("pt", "O astronauta Neil Armstrong trabalhou na NASA."),
        ("es", "El astronauta Neil Armstrong trabajó en la NASA."),
    ],
)
def test_text_and_kb_may_differ_in_language(wiki, lang, text):
    linked = wiki.link(text)
    assert (linked.lang, links(linked)) == (lang, {"Neil Armstrong": "Neil Armstrong", "NASA": "NASA"})


def test_a_portuguese_kb(tmp_path):
    pages = {
        "Lisboa": "'''Lisboa''' é a capital de [[Portugal]], junto ao [[Rio Tejo|Tejo]].",
        "Portugal": "'''Portugal''' é um país. A capital é [[Lisboa]], na foz do [[Rio Tejo|Tejo]].",
    }
    linked = Linker(wiki_kb(tmp_path, pages, "pt").folder).link("Costa visitou Lisboa.")
    assert (linked.lang, links(linked)) == ("pt", {"Costa": None, "Lisboa": "Lisboa"})


def test_a_misspelt_name_is_found(wiki):
    assert links(wiki.link("The jazz singer Ella Fitzgerlad toured.")) == {
        "Ella Fitzgerlad": "Ella Fitzgerald"
    }


def test_another_persons_name_is_no_misspelling(wiki):
    assert links(wiki.link("Jane Armstrong is a dentist.")) == {"Jane Armstrong": None}


def test_a_short_name_follows_its_long_form(wiki):
    text = "Lance Armstrong spoke on Monday. Armstrong said little."
    assert set(links(wiki.link(text)).values()) == {"Lance Armstrong"}
    unknown = wiki.link("Gillian Armstrong directed the film. Armstrong said little.").mentions
    assert [(each.entity, each.cluster) for each in unknown] == [
        (None, wiki.link("Gillian Armstrong spoke.").mentions[0].cluster)
    ] * 2


def test_a_later_full_name_claims_a_short_one_only_in_the_opening(wiki):
    def candidates(text):
        document = Document(text, spans=[Span(at := text.index("Armstrong"), at + 9)])
        return [
            each.entity for each in wiki.link_unclustered(document, Detail(top_k=5))[0].mentions[0].candidates
        ]

    story = "Armstrong joined NASA in 1962. A teacher, Ms. Jane Armstrong, said so."
    assert candidates(story) == []
    assert candidates("It was a long wait. " * 20 + story)[0] == "Neil Armstrong"


@pytest.mark.parametrize(
    ("title", "short"),
    [("Ana Beatriz Ramos", "Ana B. Ramos"), ("Ana Ruiz van der Berg", "Ruiz van der Berg")],
)
def test_a_title_implies_its_shorter_forms(title, short):
    assert name_key(short) in dict(implied_keys(title, "PER", language("es"), Origin.WIKI))


def test_an_outside_entity_is_a_nil_that_clusters_across_documents(wiki):
    texts = ["Miles Davis played the trumpet.", "Jane Okafor sang.", "He heard Miles Davis play jazz."]
    mentions = [doc.mentions[0] for doc in wiki.link_all(texts)]
    assert [each.entity for each in mentions] == [None] * 3
    assert numbered([each.cluster for each in mentions]) == [1, 2, 1]


def test_exactly_the_given_spans_are_linked_in_their_order(wiki):
    text = "🎺 Louis Armstrong\r\nplayed jazz in New Orleans."
    linked = wiki.link(text, spans=[Span(26, 30), Span(2, 17, "PER"), Span(8, 17), Span(17, 18)])
    assert [each.text for each in linked.mentions] == ["jazz", "Louis Armstrong", "Armstrong", "\r"]
    assert [each.entity for each in linked.mentions] == ["Jazz", "Louis Armstrong", "Louis Armstrong", None]
    assert wiki.link(text, spans=[]).mentions == ()


def test_links_do_not_depend_on_other_documents(wiki):
    texts = ["Armstrong joined NASA in 1962", "Armstrong changed jazz forever"]
    assert wiki.link_all(texts) == [wiki.link(text) for text in texts]


def test_a_span_past_the_text_is_refused():
    with pytest.raises(DenotaError, match=r"4–9 ends past the text \(5 characters\)"):
        Document("Paris", spans=[Span(4, 9)])


def test_a_pickled_linker_keeps_its_kb_and_options(example_kb, monkeypatch, tmp_path):
    monkeypatch.chdir(example_kb.folder.parent)
    linker = Linker("kb", top_k=2, explain=True, near="Dallas", min_confidence=0.3, lang="es")
    pickled = pickle.dumps(linker)
    monkeypatch.chdir(tmp_path)
    assert pickle.loads(pickled).link("Armstrong left Paris.") == linker.link("Armstrong left Paris.")
