import pytest
from helpers import denota, json_lines, numbered

from denota import Document, LinkedDocument, Mention, Span
from denota.collection.database import opened, writing
from denota.collection.entities import Entities
from denota.collection.unknowns import Unknowns
from denota.pipeline.tables import Unknown
from denota.resolve.cluster.clusterer import Clusterer
from denota.resolve.cluster.model import shipped_clusterer
from denota.train.clustering.shipped import fingerprint


def unknown(name, kind="PER", context=(), outside=None, written=None):
    wording = (0, 0, 7, 7, 0)
    return Unknown(
        written or name.lower(), name.lower(), kind, True, name.isupper(), outside, context, (), wording
    )


def partition(unknowns, method="variants", **options):
    clusterer = Clusterer(method, **options)
    tickets = [clusterer.add([each])[0] for each in unknowns]
    clusters = clusterer.clusters()
    return numbered([clusters[ticket] for ticket in tickets])


def clusters_of(linker, names, kind, story):
    texts = [story.format(name) for name in names]
    documents = [
        Document(text, spans=[Span(text.index(name), text.index(name) + len(name), kind)])
        for text, name in zip(texts, names, strict=True)
    ]
    return [each.mentions[0].cluster for each in linker.link_all(documents)]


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
def test_variants_of_a_name_join_in_one_story(wiki, kind, names):
    story = "{} sued Tobias Lindqvist over the cargo that was lost at the terminal."
    assert set(clusters_of(wiki, names, kind, story)) == set(clusters_of(wiki, names[:1], kind, story))


@pytest.mark.parametrize(
    "texts",
    [
        [
            "Pope Francis celebrated Mass in Rome on Sunday. Francis thanked the crowd.",
            "Police arrested Paul Francis Floyd, 47, for vandalism on Tuesday.",
            "She was accepted to the Culinary Institute of America last spring.",
            "The Pentagon, the State Department and the CIA are concerned about the plan.",
            "Agents of the Border Patrol detained ten migrants.",
            "Oil major BP raised its dividend after a strong quarter.",
            "Defence Minister Ngo Xuan Lich arrived on Monday.",
            Document("He works for an NGO that digs wells.", spans=[(16, 19)]),
        ],
        [
            "O PSD votou a favor do orçamento.",
            "O PCP votou contra o orçamento.",
            "Falou o líder do PSD/CDS-PP.",
        ],
        ["I met David at lunch.", "David scored twice in the final.", "David Okafor was fined."],
    ],
)
def test_names_with_nothing_else_in_common_stay_apart(gazetteer, texts):
    clusters = [
        {each.cluster for each in linked.mentions if each.cluster} for linked in gazetteer.link_all(texts)
    ]
    assert all(clusters)
    assert sum(map(len, clusters)) == len(set().union(*clusters))


def test_a_surname_joins_whom_the_collection_keeps_naming():
    names = ["Rui Okafor"] * 30 + ["Okafor"] * 20 + ["Ana Okafor"]
    assert partition([unknown(name, context=range(9 * at, 9 * at + 9)) for at, name in enumerate(names)]) == [
        1
    ] * 50 + [2]


def test_a_surname_joins_one_full_name_and_bridges_none():
    names = ["Ana Costa", "Rui Costa", "Costa", "Rui Costa"]
    assert partition(map(unknown, names), judge=lambda pairs: [1.0] * len(pairs)) == [1, 2, 2, 2]


def test_a_doubtful_pair_is_suggested_and_not_merged():
    clusterer = Clusterer(judge=lambda pairs: [0.6] * len(pairs))
    for name in "Rui Costa", "Costa":
        clusterer.add([unknown(name)])
    full, short = clusterer.clusters()
    assert list(clusterer.doubts()) == [(short, full, 0.6, 1)]


def test_equal_names_merge_unless_their_types_conflict():
    kinds = ["PER", "ORG", "PER"]
    told = [unknown("John Lewis", kind, range(40 * at, 40 * at + 40)) for at, kind in enumerate(kinds)]
    assert partition(told) == [1, 2, 1]


def test_a_long_run_groups_its_names_as_it_goes(monkeypatch):
    unknowns = [unknown(name, context=range(20)) for name in ["Okafor", "Rui Brandt", "Ana Okafor"] * 9]
    monkeypatch.setattr("denota.resolve.cluster.clusterer._MOST_WAITING", 4)
    assert partition(unknowns) == [1, 2, 1] * 9


def test_the_shipped_model_is_no_older_than_its_features(world):
    """If this fails, run `make clusterer`."""
    assert fingerprint(shipped_clusterer()) == pytest.approx(shipped_clusterer().fingerprint, rel=1e-4)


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


@pytest.fixture
def in_batches(tmp_path, wiki):
    def clustered(*batches):
        ids = []
        with opened(tmp_path / f"{len(batches)}.db", create=True) as database, writing(database):
            for batch in batches:
                nil = LinkedDocument(None, "en", "x", (Mention(0, 1, "x", "PER", None, 1),))
                linked = [(nil, [each]) for each in batch]
                found = Unknowns(database, Entities(database, wiki, "")).clustered(linked, "variants")
                ids += [each.mentions[0].cluster for each in found]
        return ids

    return clustered


def test_an_earlier_cluster_keeps_its_id_when_a_fuller_name_joins_it(in_batches):
    story = range(40)
    short, full = unknown("Ines Okafor", context=story), unknown("Ines Pereira Okafor", context=story)
    assert set(in_batches([short], [full], [full, short])) == set(in_batches([short]))


def test_a_new_cluster_takes_no_earlier_id(in_batches):
    kinds = ["PER", "ORG", "PER"]
    told = [[unknown("John Lewis", kind, range(40 * at, 40 * at + 40))] for at, kind in enumerate(kinds)]
    assert numbered(in_batches(*told)) == [1, 2, 1]
