import pytest
from helpers import denota, json_lines, numbered

from denota import Document, Span
from denota.cluster.clusterer import Clusterer
from denota.cluster.earlier import Remembered
from denota.link.shapes import Unknown


def unknown(name, kind="PER", context=(), outside=None, written=None):
    return Unknown(written or name.lower(), name.lower(), kind, True, name.isupper(), outside, list(context))


def partition(unknowns, method="variants"):
    clusterer = Clusterer(method)
    tickets = [clusterer.add([each])[0] for each in unknowns]
    clusters = clusterer.clusters()
    return numbered([clusters[ticket] for ticket in tickets])


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        (
            "PER",
            [
                "Inês Pereira Okafor",
                "Okafor",
                "I. Okafor",
                "Ines Okafor",
                "Pereira Okafor",
                "Dr. Inês Okafor",
            ],
        ),
        ("ORG", ["Redwater Freight Lines Inc.", "Redwater Freight Lines", "RFL", "Redwater"]),
    ],
)
def test_variants_of_a_name_join(wiki, kind, names):
    documents = [Document(f"{name} spoke.", spans=[Span(0, len(name), kind)]) for name in names]
    assert {each.mentions[0].cluster for each in wiki.link_all(documents)} == {
        wiki.link(documents[0]).mentions[0].cluster
    }


def test_a_surname_joins_one_full_name_and_bridges_none():
    names = ["Ana Costa", "Rui Costa", "Costa", "Rui Costa"]
    assert partition(map(unknown, names)) == [1, 2, 2, 2]
    told = [
        unknown("Ana Costa", context=range(10)),
        unknown("Rui Costa"),
        unknown("Costa", context=range(5)),
        unknown("Rui Costa"),
    ]
    assert partition(told) == [1, 2, 1, 2]


def test_equal_names_merge_unless_the_evidence_conflicts():
    assert partition([unknown("John Lewis"), unknown("John Lewis", "ORG"), unknown("John Lewis")]) == [
        1,
        2,
        1,
    ]
    contexts = [range(40), range(100, 140), range(30, 70), range(200, 203)]
    assert partition([unknown("John Lewis", context=each) for each in contexts]) == [1, 2, 1, 1]


def test_the_winning_outside_entity_joins_and_parts():
    unknowns = [
        unknown("Brasil", "LOC", outside="Brasil"),
        unknown("RFB", "ORG", outside="Brasil"),
        unknown("Brasil", "LOC", outside="Seleção"),
    ]
    assert partition(unknowns) == [1, 1, 2]


def test_the_published_rules():
    unknowns = [
        unknown("Ana Costa"),
        unknown("Ana Costa", written="costa"),
        unknown("X", outside="A"),
        unknown("Y", outside="A"),
    ]
    assert partition(unknowns, "names") == [1, 2, 3, 4]
    assert partition(unknowns, "outside") == [1, 2, 3, 3]


def test_a_name_keeps_its_id_in_any_company_and_no_other_name_has_it(wiki, example_kb):
    texts = [f"{name} spoke on Monday." for name in ("Maria Okafor", "Rui Brandt", "Jane Keller")]
    alone = [wiki.link(text).mentions[0].cluster for text in texts]
    assert len(set(alone)) == 3
    assert [each.mentions[0].cluster for each in wiki.link_all(texts[::-1])] == alone[::-1]
    (linked,) = json_lines(
        denota("link", "--kb", example_kb.folder, "--text", f"Okafor came. {texts[0]}").stdout
    )
    assert [each["cluster"] for each in linked["mentions"]] == alone[:1] * 2


def in_batches(*batches, method="variants"):
    earlier, ids, doubts = Remembered(), [], []
    for batch in batches:
        clusterer = Clusterer(method, earlier)
        tickets = [clusterer.add([each])[0] for each in batch]
        clusters = clusterer.clusters()
        ids += [clusters[ticket] for ticket in tickets]
        doubts += clusterer.doubts()
        earlier.store(clusterer.groups())
    return ids, doubts


def test_an_earlier_cluster_keeps_its_id_when_a_fuller_name_joins_it():
    story = range(40)
    short, full = unknown("Ines Okafor", context=story), unknown("Ines Pereira Okafor", context=story)
    ids, _ = in_batches([short], [full], [full, short])
    assert set(ids) == set(in_batches([short])[0])


def test_a_new_cluster_takes_no_earlier_id():
    ids, _ = in_batches([unknown("John Lewis")], [unknown("John Lewis", "ORG")], [unknown("John Lewis")])
    assert numbered(ids) == [1, 2, 1]
