"""Each formula against a case worked out by hand, or against a reference library."""

import math
from collections import Counter

import numpy as np
import pyproj
import pytest
from helpers import EXAMPLES, build_kb, feature_table, wiki_kb
from scipy.stats import entropy
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from denota import Span
from denota.kb import minhash
from denota.kb.ngrams import ngram_vectors
from denota.kb.topics import infer
from denota.pipeline.published import aliases, geometry, topics
from denota.pipeline.registry import GROUPS
from denota.pipeline.validate import score_features
from denota.support.bags import Bags
from denota.support.globe import distance_km, midpoint, unit_vectors
from denota.text.normalize import fold
from denota.train.learners import RISING

PAGES = {
    "Mercury (planet)": "orbit orbit crater [[Sun|star]]",
    "Mercury (element)": "metal metal metal liquid",
    "Sun": "star [[Mercury (planet)|Mercury]] orbit [[Mercury (planet)|Mercury]] [[Venus]]",
    "Venus": "orbit [[Mercury (planet)|mercury]] [[Mercury (element)|Mercury]]",
}
IDF = {
    "orbit": math.log(6 / 4),
    "crater": math.log(6 / 2),
    "star": math.log(6 / 3),
    "mercury": math.log(6 / 3),
}


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    return wiki_kb(tmp_path_factory.mktemp("features"), PAGES, indexes=frozenset({"sketches", "minhash"}))


def cosine(first, second):
    dot = sum(weight * second.get(term, 0) for term, weight in first.items())
    return dot / math.hypot(*first.values()) / math.hypot(*second.values())


def test_priors_and_popularity(kb):
    planet, element = feature_table(kb, "Mercury", [Span(0, 7)], "priors", "popularity").values()
    assert (planet["prior"], element["prior"]) == pytest.approx((2 / 3, 1 / 3))
    assert (planet["prior_folded"], element["prior_folded"]) == (3 / 4, 1 / 4)
    assert (planet["prior_rank"], element["prior_rank"], planet["pagerank_rank"]) == (0, 1, 0)
    assert (planet["is_title"], planet["is_base_name"], planet["exact_key"], planet["known_surname"]) == (
        0,
        1,
        1,
        0,
    )
    assert (planet["links"], planet["length"]) == pytest.approx((math.log(4), math.log(5)))


def test_tf_idf_cosines(kb):
    planet, element = feature_table(kb, "Mercury crater orbit", [Span(0, 7)], "text").values()
    article = {"orbit": (1 + math.log(2)) * IDF["orbit"], "crater": IDF["crater"], "star": IDF["star"]}
    window = {term: IDF[term] for term in ("crater", "orbit")}
    assert planet["body_window"] == pytest.approx(cosine(article, window), abs=1e-3)
    assert planet["body_passage"] == pytest.approx(
        cosine(article, window | {"mercury": IDF["mercury"]}), abs=1e-3
    )
    assert planet["lead_passage"] == planet["body_passage"]
    assert (
        element["body_passage"],
        element["body_rank"],
        element["name_in_article"],
        element["title_in_passage"],
    ) == (0, 1, 0, 0)


def test_sketched_cosines_under_both_weightings(kb):
    groups = "sketches by idf", "sketches by adaptation"
    planet, element = feature_table(kb, "Mercury crater orbit metal", [Span(0, 7)], *groups).values()
    article = {"orbit": 2 * IDF["orbit"], "crater": IDF["crater"], "star": IDF["star"]}
    window = {"crater": IDF["crater"], "orbit": IDF["orbit"], "metal": math.log(3)}
    assert planet["body_window_sketch_idf"] == pytest.approx(cosine(article, window), abs=1e-3)
    # Of the articles that have them, one in three repeats "orbit", all repeat "metal", and none the other words.
    window = {"orbit": 1 / 3, "metal": 1}
    for form in "sketch", "top":
        assert planet[f"body_window_{form}_adaptation"] == pytest.approx(
            cosine({"orbit": 1}, window), abs=1e-3
        )
        assert element[f"body_window_{form}_adaptation"] == pytest.approx(
            cosine({"metal": 1}, window), abs=1e-3
        )
    # The one link to the element stands in "orbit mercury Mercury".
    context, window = (
        {term: IDF[term] for term in ("orbit", "mercury")},
        {"crater": IDF["crater"], "orbit": IDF["orbit"], "metal": math.log(3)},
    )
    assert element["context_window_sketch_idf"] == pytest.approx(cosine(context, window), abs=1e-3)


def test_coherence_counts_links_with_the_other_names_winners(kb):
    table = feature_table(kb, "Mercury Sun", [Span(0, 7), Span(8, 11)], "coherence", "shared names", "graph")
    planet, element = table["Mercury (planet)"], table["Mercury (element)"]
    assert (planet["links_out"], planet["links_in"], element["links_in"]) == (1, 1, 0)
    assert (planet["shared_names"], planet["shared_names_jaccard"]) == (1, 1)
    assert math.isnan(element["links_out"])
    # The graph: planet → Sun; Sun → planet, Venus; Venus → planet, element; the element jumps anywhere.
    steps = np.array([[0, 0.25, 0.5, 0.5], [0, 0.25, 0, 0.5], [1, 0.25, 0, 0], [0, 0.25, 0.5, 0]])
    expected = np.linalg.solve(np.eye(4) - 0.85 * steps, np.full(4, 0.15))
    assert np.exp([planet["local_pagerank"], element["local_pagerank"]]) == pytest.approx(
        expected[:2], abs=1e-3
    )


def test_name_measures():
    measured = {name: values[0] for name, values in aliases.compare(["new york"], ["new york times"]).items()}
    assert measured == pytest.approx(
        {"equal": 0, "contains": 1, "starts_name": 1, "ends_name": 0, "starts_mention": 0, "ends_mention": 0}
        | {"shared_words": 2, "jaccard": 2 / 3, "levenshtein": 8 / 14, "jaro_winkler": 6 / 7 + 0.4 / 7}
    )
    assert aliases.soft_jaccard("jonh smith", "john smith senior") == 2 / 3
    idf = {"martha": 3, "marhta": 4, "jones": 4, "brown": 3}
    assert aliases.soft_tf_idf("martha jones", "marhta brown", idf) == pytest.approx(
        0.9611 * 12 / 25, abs=1e-4
    )


def test_ngram_cosines_match_scikit_learn():
    keys = ["lisboa", "lisbon", "ab", "sãopaulo"]
    expected = cosine_similarity(CountVectorizer(analyzer="char", ngram_range=(1, 4)).fit_transform(keys))
    assert ngram_vectors(keys).dot(ngram_vectors(keys)) == pytest.approx(expected)


def test_minhash_estimates_the_jaccard_of_shingles():
    words = (EXAMPLES / "wiki.xml").read_text(encoding="utf-8").split()
    first, second = " ".join(words[100:250]), " ".join(words[150:300])
    a, b = ({text[at : at + 5] for at in range(len(text) - 4)} for text in (fold(first), fold(second)))
    agreeing = (minhash.signature(first) == minhash.signature(second)).mean()
    assert agreeing == pytest.approx(len(a & b) / len(a | b), abs=0.13)


def test_topic_inference_and_comparison():
    # Two topics with no word in common, so each takes exactly its own words' counts, plus the prior.
    words = np.array([[0.5, 0], [0.5, 0], [0, 1]], np.float32)
    text = Bags.of([np.array([7, 7, 8, 9, 1234], np.uint32)])
    (mixture,) = infer(text, np.array([7, 8, 9], np.uint32), words)
    assert mixture == pytest.approx([3.1 / 4.2, 1.1 / 4.2])
    article = np.array([0.2, 0.8])
    table = topics.compare(mixture, article[None])
    assert table["topic_divergence"] == pytest.approx(
        (entropy(mixture, article) + entropy(article, mixture)) / 2, abs=1e-6
    )
    assert table["topic_cosine"] == pytest.approx(cosine_similarity([mixture], [article])[0])
    assert (table["same_top_topic"], table["top_topic_of_article"]) == (0, 0.8)


def test_validation_features():
    winner, table = score_features(np.array([0, 0, 0, 2]), np.array([1.0, 7.0, 4.0, 2.0]), 3)
    assert winner.tolist() == [1, -1, 3]
    assert {name: values[0] for name, values in table.items()} == pytest.approx(
        {"score": 7, "score_mean": 4, "score_deviation": 6**0.5, "score_lead": 3}
        | {"score_lead_deviations": 3 / 6**0.5, "score_margin": 3, "dixon_q": 0.5}
    )


def test_distances_are_within_the_stated_error_of_wgs84():
    random = np.random.default_rng(0)
    lat, lon = random.uniform(-90, 90, (2, 500)), random.uniform(-180, 180, (2, 500))
    expected = pyproj.Geod(ellps="WGS84").inv(lon[0], lat[0], lon[1], lat[1])[2] / 1000
    assert distance_km(*unit_vectors(lat, lon)) == pytest.approx(expected, rel=0.006)


def test_midpoints_across_the_antimeridian_and_the_pole():
    lat, lon = midpoint(np.array([0.0, 0.0]), np.array([179.0, -179.0]))
    assert (lat, abs(lon)) == (0, 180)
    assert midpoint(np.array([80.0, 80.0]), np.array([10.0, -170.0]))[0] == 90


@pytest.mark.parametrize(
    ("lat", "lon"),
    [
        ([0, 0, 4, 4], [0, 4, 4, 0]),
        ([-18, -18, -14, -14], [178, -178, -178, 178]),
        ([86] * 4, [0, 90, 180, -90]),
    ],
)
def test_hull_areas_match_geodesic_polygons(lat, lon):
    expected = abs(pyproj.Geod(ellps="WGS84").polygon_area_perimeter(lon, lat)[0]) / 1e6
    assert geometry.hull_areas(unit_vectors(np.array(lat), np.array(lon)))[0] == pytest.approx(
        expected, rel=0.012
    )


def test_a_concave_hull_leaves_out_the_bay():
    bay = [(y, x) for y in range(8) for x in range(8) if y < 2 or x < 2 or x > 5]
    convex, concave = geometry.hull_areas(unit_vectors(*np.array(bay).T / 10))
    assert 0.3 * convex < concave < 0.5 * convex


def test_geometry_and_the_documents_position(tmp_path):
    kb = build_kb([EXAMPLES / "wiki.xml"], tmp_path / "kb", indexes=frozenset({"minhash"}))
    text = "Paris and Dallas, a large city in the north of Texas, in the United States. Highways lead south to Houston."
    table = feature_table(
        kb, text, [Span(0, 5, "LOC"), Span(10, 16, "LOC")], "geometry", "position", "distances", alone=True
    )
    texan, french = table["Paris, Texas"], table["Paris"]
    assert np.expm1([texan["next_mention_km"], french["best_mean_km"]]) == pytest.approx(
        [152, 7935], rel=0.01
    )
    assert (texan["shared_places"], french["shared_places"], french["missing_places"]) == (1, 0, 1)
    assert texan["document_km"] < french["document_km"]
    assert (texan["within_150km"], french["within_150km"]) == pytest.approx((0.5, 0), abs=0.05)


def test_feature_names_are_unique():
    assert max(Counter(name for group in GROUPS.values() for name in group.features).values()) == 1


def test_every_rising_feature_exists():
    assert RISING - {name for group in GROUPS.values() for name in group.features} == {"draft", "draft_gap"}


def test_a_place_in_a_country_of_the_texts_language(world):
    table = feature_table(world.kb, "Cambridge or Lisbon", [Span(0, 9), Span(13, 19)], "places")
    assert [table[key]["in_country_of_language"] for key in ("geonames:2653941", "geonames:2267057")] == [
        1,
        0,
    ]


def test_an_adjective_is_told_by_the_word_after_it(kb):
    texts = "Mercury orbit", "Mercury and Venus", "Mercury, orbit"
    tables = (feature_table(kb, text, [Span(0, 7)], "mention") for text in texts)
    assert [table["Mercury (planet)"]["modifies"] for table in tables] == [1, 0, 0]
